"""The observations in a lecturer's own data file."""

import re
from collections import defaultdict
from collections.abc import Callable
from itertools import takewhile
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seqbayes.errors import LectureError
from seqbayes.lecture import cells
from seqbayes.lecture.cells import Cell, Column
from seqbayes.lecture.columns import choose, describe
from seqbayes.lecture.files import read_bytes
from seqbayes.lecture.grid import SPACES, Grid, too_many_rows
from seqbayes.lecture.kinds import MAX_ROWS
from seqbayes.lecture.layout import Table, find_table
from seqbayes.lecture.messages import listing, within
from seqbayes.lecture.observations import Observations
from seqbayes.lecture.schema import DataSettings
from seqbayes.lecture.textfile import read_text

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|合計|平均|計):?", re.I)
_MAX_FOOTER = 100


class _Pair(NamedTuple):
    line: int
    x: Cell
    t: Cell
    opening: Cell  # the row's first cell
    misfit: int  # the row's number of cells, if that is wrong for the table

    def is_note(self) -> bool:
        """Whether it is a total or prose. A cell with a digit may be a mistyped number, which has to be reported."""
        text = str(self.opening) if self.misfit else f"{self.x}{self.t}"
        return _SUMMARY.fullmatch(str(self.opening)) is not None or not any(map(str.isdigit, text))


def read_observations(data: DataSettings) -> Observations:
    assert data.file is not None
    path = Path(data.file)
    with within(path):
        grid, is_missing = _grid(read_bytes(path), data), cells.missing_test(data.missing)
        table = find_table(grid, [name for name in (data.x, data.t) if isinstance(name, str)], is_missing)
        x, t = choose(table, data)
        rows, skipped = _usable(table, grid.separator, (x, t), is_missing)
        x_cells, t_cells = {row.line: row.x for row in rows}, {row.line: row.t for row in rows}
        dated = bool(data.date_format) or 2 * sum(cells.is_date(row.x) for row in rows[:100]) > len(rows[:100])
        with within(f"column {describe(table, x)}"):
            xs = cells.years(x_cells, data.date_format) if dated else _numbers(x_cells, data, table, grid)
        with within(f"column {describe(table, t)}"):
            ts = _numbers(t_cells, data, table, grid)
    if remarks := [line for line in grid.comments if line > rows[0].line]:
        skipped["starting with #"] = remarks
    notes = [f"skipped {_count(len(lines), 'row')} {why} ({_lines(lines)})" for why, lines in skipped.items()]
    if table.passed_over:
        notes.append(f"passed over {_count(table.passed_over, 'line')} of text above the observations")
    if table.doubt:
        notes.append(table.doubt)
    return Observations(
        np.array(xs),
        np.array(ts),
        x_header=table.names[x] or None,
        t_header=table.names[t] or None,
        x_is_date=dated,
        messages=(f"{path.name}: read {_count(len(rows), 'row')}; {'; '.join(notes)}.",) if notes else (),
    )


def _grid(raw: bytes, data: DataSettings) -> Grid:
    if raw.startswith(b"PK\x03\x04"):
        from seqbayes.lecture.workbook import read_workbook  # slow to import, and seldom needed

        return read_workbook(raw, data.sheet)
    if raw.startswith(b"\xd0\xcf\x11\xe0"):
        raise LectureError("This is an old .xls workbook, or one with a password. Save it as xlsx or CSV.")
    return read_text(raw, data.encoding)


def _usable(
    table: Table, separator: str | None, chosen: tuple[int, int], is_missing: Callable[[Cell], bool]
) -> tuple[list[_Pair], dict[str, list[int]]]:
    """The rows that are observations, and the lines of those that are not, by reason."""
    width, pairs = len(table.names), []
    header = tuple(table.names[column] for column in chosen)
    skipped: dict[str, list[int]] = defaultdict(list)
    for count, row in enumerate(table.rows):
        if count >= MAX_ROWS + _MAX_FOOTER:
            raise too_many_rows()
        x, t = map(row.cell, chosen)
        # Between spaces an empty cell leaves no trace, so a short row has its cells in unknown columns.
        misfit = row.reach if (separator and row.reach > width) or (separator == SPACES and row.reach < width) else 0
        if not misfit and (is_missing(x) or is_missing(t)):
            skipped["with an empty cell, NA, NaN or data.missing"].append(row.line)
        elif (x, t) == header:
            skipped["repeating the header"].append(row.line)
        else:
            pairs.append(_Pair(row.line, x, t, row.cell(table.used[0]), misfit))
    footer = list(takewhile(_Pair.is_note, reversed(pairs)))
    if 0 < len(footer) < len(pairs):
        skipped["of notes or totals at the end"] = [pair.line for pair in reversed(footer)]
        del pairs[-len(footer) :]
    if bad := next((pair for pair in pairs if pair.misfit), None):
        raise LectureError(
            f"Line {bad.line} has {_count(bad.misfit, 'cell')}, but the table has {_count(width, 'column')}. "
            "Write NA for a missing value, and put quotes around a cell that holds the separator."
        )
    if len(pairs) > MAX_ROWS:
        raise too_many_rows()
    if not pairs:
        raise LectureError(f"No row has both {' and '.join(f'column {describe(table, c)}' for c in chosen)}.")
    return pairs, skipped


def _numbers(column: Column, data: DataSettings, table: Table, grid: Grid) -> list[float]:
    """1.234 and 1,234 follow the file's other cells. Failing those, 1.234 is near 1 except between semicolons."""
    marks = table.decimal_marks
    if not marks and grid.separator != ";" and not any("," in str(cell) for cell in column.values()):
        marks = {"."}
    return cells.numbers(column, data.decimal, next(iter(marks)) if len(marks) == 1 else None)


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def _lines(lines: list[int]) -> str:
    return f"line{'s' * (len(lines) > 1)} {listing(map(str, lines), 5)}"
