"""Which of a table's rows are observations."""

from collections import defaultdict
from typing import NamedTuple

from seqbayes.errors import LectureError
from seqbayes.lecture.data import cells, summaries
from seqbayes.lecture.data.cells import Cell
from seqbayes.lecture.data.columns import describe
from seqbayes.lecture.data.grid import SPACES, too_many_rows
from seqbayes.lecture.data.tables import Missing, Table
from seqbayes.lecture.messages import count
from seqbayes.lecture.settings.kinds import MAX_ROWS

Skipped = dict[str, list[int]]
"""The lines that are left out, by reason."""

SUMMARIES = "of totals, statistics or notes"
_MAX_FOOTER = 100


class Pair(NamedTuple):
    line: int
    x: Cell
    t: Cell
    title: str  # a word such as "mean", if one heads the row
    misfit: Cell | None  # the row's first cell, if it has the wrong number of them
    length: int

    def is_prose(self) -> bool:
        """A cell with a digit may be a mistyped number, which has to be reported."""
        return not any(map(str.isdigit, f"{self.x}{self.t}" if self.misfit is None else str(self.misfit)))


def usable(
    table: Table, separator: str | None, chosen: tuple[int, int], is_missing: Missing
) -> tuple[list[Pair], Skipped]:
    width, pairs = len(table.names), list[Pair]()
    header = tuple(table.names[column] for column in chosen)
    leading = list(dict.fromkeys([*table.used[:3], *chosen, table.used[-1]]))  # where a summary's title may stand
    skipped: Skipped = defaultdict(list)
    for row in table.rows:
        (x, t), length = map(row.cell, chosen), row.reach
        # Between spaces an empty cell leaves no trace, so a short row has its cells in unknown columns.
        misfit = row.cells[0] if (separator and length > width) or (separator == SPACES and length < width) else None
        title = summaries.title(map(row.cell, leading))
        if misfit is None and (is_missing(x) or is_missing(t)):
            skipped["with an empty cell, NA, NaN or data.missing"].append(row.line)
        elif (x, t) == header:
            skipped["repeating the header"].append(row.line)
        elif title and not (cells.is_value(x) and cells.is_value(t)):
            skipped[SUMMARIES].append(row.line)
        else:
            pairs.append(Pair(row.line, x, t, title, misfit, length))
        if len(pairs) > MAX_ROWS + _MAX_FOOTER:
            raise too_many_rows()
    if footer := summaries.footer([pair.title for pair in pairs], [pair.is_prose() for pair in pairs[-_MAX_FOOTER:]]):
        skipped[SUMMARIES] += [pair.line for pair in pairs[-footer:]]
        del pairs[-footer:]
    if bad := next((pair for pair in pairs if pair.misfit is not None), None):
        raise LectureError(
            f"Line {bad.line} has {count(bad.length, 'cell')}, but the table has {count(width, 'column')}. "
            "Write NA for a missing value, and put quotes around a cell that holds the separator."
        )
    if len(pairs) > MAX_ROWS:
        raise too_many_rows()
    if not pairs:
        raise LectureError(f"No row has both {' and '.join(f'column {describe(table, c)}' for c in chosen)}.")
    return pairs, skipped
