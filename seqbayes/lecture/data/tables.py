"""Finding the table in a grid.

Most cells of a column have one form: a number, a number with one unit, a date, or words. The body starts at the first
row that has the columns' forms, its header stands above it, and a row of new names below it starts another table.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, groupby, islice
from statistics import mode

from seqbayes.errors import LectureError
from seqbayes.lecture.data import header
from seqbayes.lecture.data.cells import Cell, decimal_marks, folded, form, is_date, is_number, is_value, label
from seqbayes.lecture.data.grid import SAMPLE_ROWS, SPACES, Grid, Row
from seqbayes.lecture.messages import count
from seqbayes.lecture.settings.schema import DataSettings

_MAX_COLUMNS = 2_000
_YEAR = re.compile(r"(1[89]|20)\d\d(\W?Q[1-4])?")
Missing = Callable[[Cell], bool]


@dataclass(frozen=True)
class Table:
    names: list[str]  # one for each column; "" where it has none
    units: dict[int, str]  # from a row of them under the names
    used: list[int]  # the columns that hold anything, apart from an unnamed index
    dated: set[int]  # those that hold dates
    rows: Iterator[Row]
    decimal_marks: set[str]
    notes: list[str]  # what was left out, and how a doubtful row was read
    below: list[int]  # the lines after the table. Both lists are whole once `rows` are read


def find_table(grid: Grid, data: DataSettings, is_missing: Missing) -> Table:
    spaced, asked = grid.separator == SPACES, [name for name in (data.x, data.t) if isinstance(name, str)]
    numbered = _numbered(grid.rows, is_missing)
    sample = list(islice(numbered, SAMPLE_ROWS))
    blocks = [[row for _, row in rows] for _, rows in groupby(sample, lambda pair: pair[0])]
    if not blocks:
        raise LectureError(f"There is nothing from line {data.header} on." if data.header else "The file is empty.")
    if max(len(row.cells) for _, row in sample) > _MAX_COLUMNS:
        raise LectureError(f"There are more than {_MAX_COLUMNS:,} columns, which is the limit.")
    chosen, below = 0 if data.header else _choose(blocks, asked, spaced), list[int]()
    rows, rest = (_rest(part, chosen, below, spaced=spaced, stated=bool(data.header)) for part in (sample, numbered))
    return _table(list(rows), rest, grid, data, is_missing, sum(map(len, blocks[:chosen])), below)


def _table(
    rows: list[Row],
    rest: Iterator[Row],
    grid: Grid,
    data: DataSettings,
    is_missing: Missing,
    above: int,
    below: list[int],
) -> Table:
    """From its block's first `rows` and the `rest`."""
    spaced, asked = grid.separator == SPACES, [name for name in (data.x, data.t) if isinstance(name, str)]

    stated = bool(data.header) and data.header not in grid.comments
    if stated and rows[0].line != data.header:
        raise LectureError(f"data.header = {data.header}, but that line is empty.")
    survey = _Survey(rows, spaced, is_missing, stated)
    top = survey.start(None)
    comment = None if data.header == 0 else header.commented(grid, data.header or rows[top].line - 1, survey.width)
    main, doubt = 0 if stated else survey.header(asked) if data.header is None else None, None
    if main is None and not comment and data.header is None:
        main, doubt = (top, None) if data.row else survey.doubtful_header(top)
    start = survey.start(main)

    notes = [doubt] if doubt else []
    body = rows[start:]
    filled = {column for row in body for column, cell in enumerate(row.cells) if cell != ""}
    if main is None:
        names, units, read = comment or [""] * survey.width, dict[int, str](), int(bool(comment))
    else:
        names, units, read = header.names(rows[:start], main, filled, survey.width if spaced else None)
        if len(names) == survey.width - 1 and header.has_row_names(body, grid.separator):
            body, rest = list(map(_without_name, body)), map(_without_name, rest)
    used = [column for column, name in enumerate(names) if name or column in filled]
    if len(used) > 2 and any(names) and not names[used[0]]:  # the index that R and pandas write
        del used[0]
    above += grid.above + start - read
    above += sum(line < rows[start].line for line in grid.comments.keys() - grid.doubtful) if body else 0
    if above:
        notes.insert(0, f"passed over {count(above, 'line')} above the observations")
    dated = {column for column in used if any(is_date(row.cell(column)) for row in body[:3])}
    marks = decimal_marks({cell for row in body for cell in row.cells})
    return Table(names, units, used, dated, chain(body, rest), marks, notes, below)


def _numbered(rows: Iterable[Row], is_missing: Missing) -> Iterator[tuple[int, Row]]:
    """Each row, after the number of its block. A block starts where different words stand under all the values."""
    block, last, seen = 0, None, set[tuple[Cell, ...]]()
    for row in rows:
        if any(map(is_value, row.cells)):
            last = row
        elif (words := tuple(row.cells[: row.reach])) not in seen:
            seen.add(words)
            under = [word for word, cell in zip(words, last.cells, strict=False) if is_value(cell)] if last else []
            are_names = all(not is_missing(word) and any(map(str.isalpha, str(word))) for word in under)
            if under and are_names and len(words) > 1 and len(set(under)) == len(under):
                block, last = block + 1, None
        yield block, row


def _holds_data(row: Row, spaced: bool) -> bool:
    values = sum(map(is_value, row.cells))
    return values >= 2 and (not spaced or 2 * values >= len(row.cells))


def _opens_with_value(row: Row) -> bool:
    return is_value(next(cell for cell in row.cells if cell != ""))


def _choose(blocks: list[list[Row]], asked: Sequence[str], spaced: bool) -> int:
    """The one block with the names asked for, or else the first that is not a title: small, and of another shape."""
    data = [[row for row in block if _holds_data(row, spaced)] for block in blocks]
    wanted = {folded(name) for name in asked if not is_number(name)}
    named = [
        index
        for index, block in enumerate(blocks)
        if wanted and data[index] and any(wanted <= set(map(folded, row.cells)) for row in block)
    ]
    if len(named) == 1:
        return named[0]
    largest, shapes = max(data, key=len), [[[*map(form, row.cells)] for row in rows[-1:]] for rows in data]
    titles = (
        len(rows) <= max(len(largest) / 5, 1) and shape != shapes[data.index(largest)]
        for rows, shape in zip(data, shapes, strict=True)
    )
    return next(index for index, is_title in enumerate(titles) if not is_title)


def _rest(
    numbered: Iterable[tuple[int, Row]], chosen: int, below: list[int], *, spaced: bool, stated: bool
) -> Iterator[Row]:
    """The rows of the chosen block. Later lines go to `below`; if they are a table, the header must be stated."""
    last = None
    for block, row in numbered:
        if block == chosen:
            yield (last := row)
        elif block > chosen:
            is_note = last is not None and _opens_with_value(last) and not _opens_with_value(row)
            if not (stated or is_note) and _holds_data(row, spaced):
                raise LectureError(
                    f"Line {below[-1]} seems to start another table. Set data.header to the line that names the "
                    "columns you want or, if it marks missing values, add them to data.missing."
                )
            below.append(row.line)


class _Survey:
    """What a block's rows show. Rows are known by their place in it.

    `numeric` are the columns that mostly hold values. In them, a row's cells that are not missing either `fit` the
    column's form or are `strays`. `first` is the first row without strays.
    """

    def __init__(self, rows: list[Row], spaced: bool, is_missing: Missing, headed: bool) -> None:
        self.rows, self.spaced = rows, spaced
        self.forms = [{c: form(cell) for c, cell in enumerate(row.cells) if not is_missing(cell)} for row in rows]
        values = [sum(shape is not None for shape in forms.values()) for forms in self.forms]
        if not (most := max(values[headed:], default=0)):
            raise LectureError("The file has no rows of numbers.")
        rich = [index for index in range(headed, len(rows)) if values[index] >= min(2, most)]
        columns = range(max(len(rows[index].cells) for index in rich))
        votes = {c: Counter(self.forms[i][c] for i in reversed(rich) if c in self.forms[i]) for c in columns}
        usual = {
            c: (v - Counter({None: v[None]})).most_common(1)[0][0] for c, v in votes.items() if 2 * v[None] < v.total()
        }
        self.numeric = set(usual)
        self.fit = [{c for c in usual if forms.get(c) == usual[c]} for forms in self.forms]
        self.strays = [(forms.keys() & self.numeric) - fit for forms, fit in zip(self.forms, self.fit, strict=True)]
        self.first = next((index for index in rich if not self.strays[index]), rich[0])
        self.width = min(mode(len(rows[index].cells) for index in rich), max(rows[index].reach for index in rich))

    def header(self, asked: Sequence[str]) -> int | None:
        """The last row above the observations that holds a name asked for or, failing that, a name for most columns."""
        above = [index for index in reversed(range(self.first)) if self._could_head(self.rows[index])]
        wanted = set(map(folded, asked)) - {str(number) for number in range(1, self.width + 1)}
        named = (index for index in above if wanted & set(map(folded, self.rows[index].cells)))
        wordy = (index for index in above if not self._is_observation(index) and self._names_most(index))
        # In "country,2019,2020" only the names asked for tell the header from an observation.
        numbers = len(wanted) == 2 and wanted <= set(map(folded, self.rows[self.first].cells))
        return next(chain(named, wordy), self.first if numbers and self.rows[self.first + 1 :] else None)

    def doubtful_header(self, top: int) -> tuple[int | None, str | None]:
        """Whether a first row with numbers in it, as "country,2019,2020", is a header, and what to say about it."""
        row, below, fit, strays = self.rows[top], self.rows[top + 1 :], self.fit[top], self.strays[top]
        years = len({row.cell(column) for column in fit if _is_year(row.cell(column))}) == len(fit) > 0
        over_others = years and all(2 * sum(_is_year(other.cell(c)) for other in below) < len(below) for c in fit)
        if over_others or (len(fit) > 1 and strays and not any(strays & later for later in self.strays[top + 1 :])):
            return top, f"took line {row.line} for the header (if it is an observation, set data.header = 0)"
        if years or None in self.forms[top].values():
            return None, f"took line {row.line} for an observation (if it is the header, set data.header = {row.line})"
        return None, None

    def start(self, header: int | None) -> int:
        """The first observation, which may come before `first` if it has a gap or a slip in it."""
        if header is not None:
            return next(filter(self._is_observation, range(header + 1, self.first)), max(self.first, header + 1))
        start = self.first
        while start and self._is_observation(start - 1) and self._could_continue(start - 1):
            start -= 1
        return start

    def _is_observation(self, index: int) -> bool:
        fits = len(self.rows[index].cells) == self.width or not self.spaced or None not in self.forms[index].values()
        return fits and bool(self.fit[index] or not self.strays[index])

    def _could_continue(self, index: int) -> bool:
        """A title, such as "Updated,2024-06-28", may have no stray only because it stops short."""
        return self.rows[index].reach > max(1, min(self.numeric, default=0))

    def _could_head(self, row: Row) -> bool:
        if self.spaced:
            return len(header.without_lead(row.cells, self.width)) in (self.width, self.width - 1)
        return row.reach > 1

    def _names_most(self, index: int) -> bool:
        under_names = index > 0 and self.rows[index - 1].line + 1 == self.rows[index].line and self._is_wordy(index - 1)
        return self._is_wordy(index) and not header.is_units(self.rows[index], bare=under_names)

    def _is_wordy(self, index: int) -> bool:
        return self._could_head(self.rows[index]) and 2 * len(self.strays[index]) >= len(self.numeric)


def _is_year(cell: Cell) -> bool:
    return _YEAR.fullmatch(label(cell)) is not None


def _without_name(row: Row) -> Row:
    return Row(row.line, row.cells[1:])
