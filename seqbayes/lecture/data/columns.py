"""Which of a table's columns are x and t."""

from seqbayes.errors import LectureError
from seqbayes.lecture.data.cells import folded, label
from seqbayes.lecture.data.tables import Table
from seqbayes.lecture.messages import listing, show, suggestion
from seqbayes.lecture.settings.schema import DataSettings

WHICH_COLUMNS = "Say which columns to use"


def choose(table: Table, data: DataSettings) -> tuple[int, int]:
    """Columns that are not given must be obvious: there are only two, or they are called x and t or y."""
    names = [folded(name) for name in table.names]
    x, t = (None if asked is None else find(table, key, asked) for key, asked in (("x", data.x), ("t", data.t)))
    targets = [column for column, name in enumerate(names) if name in ("t", "y")]
    if names.count("x") == 1 and len(targets) == 1 and x in (None, names.index("x")) and t in (None, targets[0]):
        return names.index("x"), targets[0]
    spare = [column for column in table.used if column not in (x, t)]
    spare.sort(key=lambda column: column not in table.dated)  # only x can be a date
    if len(spare) == (x, t).count(None):
        x = spare.pop(0) if x is None else x
        t = spare.pop(0) if t is None else t
    if x is None or t is None:
        raise LectureError(f"{WHICH_COLUMNS}, with --x and --t (or data.x and data.t). {_choices(table)}")
    if x == t:
        raise LectureError(f"data.x and data.t are both column {describe(table, x)}. {_choices(table)}")
    return x, t


def find(table: Table, key: str, asked: str | int) -> int:
    """The column that the setting data.`key` asks for, by name or else by number."""
    if isinstance(asked, str):
        matches = [column for column, name in enumerate(table.names) if name and name == label(asked)]
        matches = matches or [
            column for column, name in enumerate(table.names) if name and folded(name) == folded(asked)
        ]
        if len(matches) > 1:
            raise LectureError(
                f"Several columns are called {show(asked)}; give data.{key} as a number. {_choices(table)}"
            )
        if matches:
            return matches[0]
    numbers = {str(column + 1): column for column in range(len(table.names))}
    if (column := numbers.get(folded(str(asked)))) is None:
        offer = suggestion(str(asked), filter(None, table.names))
        raise LectureError(f"There is no column {show(asked)} for data.{key}.{offer} {_choices(table)}")
    return column


def describe(table: Table, column: int) -> str:
    return f"{column + 1} {show(table.names[column], 40)}" if table.names[column] else str(column + 1)


def _choices(table: Table) -> str:
    if not any(table.names):
        return f"The columns have no names; their numbers are 1 to {len(table.names)}."
    return f"The columns are: {listing(describe(table, column) for column in table.used)}."
