"""The observations in a lecturer's own data file."""

import re
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np

from seqbayes.errors import LectureError
from seqbayes.lecture import cells
from seqbayes.lecture.cells import Cell, Column
from seqbayes.lecture.files import read_bytes
from seqbayes.lecture.grid import SPACES, Grid, Row, too_many_rows
from seqbayes.lecture.kinds import MAX_ROWS
from seqbayes.lecture.layout import Table, find_table, folded, label
from seqbayes.lecture.messages import listing, show, suggestion, within
from seqbayes.lecture.observations import Observations
from seqbayes.lecture.schema import DataSettings
from seqbayes.lecture.textfile import read_text

_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|mean|average|合計|平均|計):?", re.I)


def read_observations(data: DataSettings) -> Observations:
    assert data.file is not None
    path = Path(data.file)
    with within(path):
        grid, is_missing = _grid(read_bytes(path), data), cells.missing_test(data.missing)
        table = find_table(grid, [name for name in (data.x, data.t) if isinstance(name, str)], is_missing)
        x, t = _choose(table, data)
        rows, skipped = _usable(table, grid, (x, t), is_missing)
        x_cells, t_cells = ({row.line: row(column) for row in rows} for column in (x, t))
        dated = bool(data.date_format) or 2 * sum(map(cells.is_date, list(x_cells.values())[:100])) > min(
            len(rows), 100
        )
        with within(f"column {_describe(table, x)}"):
            xs = cells.years(x_cells, data.date_format) if dated else _numbers(x_cells, data, table, grid)
        with within(f"column {_describe(table, t)}"):
            ts = _numbers(t_cells, data, table, grid)
    notes = [f"skipped {_count(len(lines), 'row')} {why} ({_lines(lines)})" for why, lines in skipped.items()]
    if table.passed_over:
        notes.append(f"passed over {_count(table.passed_over, 'line')} of text above the observations")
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


def _choose(table: Table, data: DataSettings) -> tuple[int, int]:
    """Columns that are not given must be obvious: there are only two, or they are called x and t or y."""
    names = [folded(name) for name in table.names]
    if len(table.used) < 2:
        raise LectureError("There is only one column; x and t need two, with a comma, semicolon, tab or space between.")
    x, t = (None if asked is None else _column(table, key, asked) for key, asked in (("x", data.x), ("t", data.t)))
    targets = [column for column, name in enumerate(names) if name in ("t", "y")]
    if names.count("x") == 1 and len(targets) == 1 and x in (None, names.index("x")) and t in (None, targets[0]):
        return names.index("x"), targets[0]
    spare = [column for column in table.used if column not in (x, t)]
    if len(spare) == (x, t).count(None):
        x = spare.pop(0) if x is None else x
        t = spare.pop(0) if t is None else t
    if x is None or t is None:
        raise LectureError(f"Say which columns to use, with --x and --t (or data.x and data.t). {_choices(table)}")
    if x == t:
        raise LectureError(f"data.x and data.t are both column {_describe(table, x)}. {_choices(table)}")
    return x, t


def _column(table: Table, key: str, asked: str | int) -> int:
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


def _describe(table: Table, column: int) -> str:
    return f"{column + 1} {show(table.names[column], 40)}" if table.names[column] else str(column + 1)


def _choices(table: Table) -> str:
    if not any(table.names):
        return f"The columns have no names; their numbers are 1 to {len(table.names)}."
    return f"The columns are: {listing(_describe(table, column) for column in table.used)}."


def _usable(
    table: Table, grid: Grid, chosen: tuple[int, int], is_missing: Callable[[Cell], bool]
) -> tuple[list[Row], dict[str, list[int]]]:
    """The rows that are observations, and the lines of those that are not, by reason."""
    width, kept, misshapen = len(table.names), [], {}
    skipped: dict[str, list[int]] = defaultdict(list)
    totals: set[int] = set()
    for count, row in enumerate(table.rows, 1):
        if count > MAX_ROWS + 100:  # leaving room for notes below the table
            raise too_many_rows()
        pair = [row(column) for column in chosen]
        if grid.separator and (row.reach > width or (grid.separator == SPACES and row.reach < width)):
            misshapen[row.line] = row.reach
        if row.line not in misshapen and any(map(is_missing, pair)):
            skipped["with a missing value (empty, NA, NaN or data.missing)"].append(row.line)
        elif pair == [table.names[column] for column in chosen]:
            skipped["repeating the header"].append(row.line)
        else:
            if _SUMMARY.fullmatch(str(row(table.used[0]))):
                totals.add(row.line)
            kept.append(Row(row.line, row.cells[: max(chosen) + 1]))
    footer: list[int] = []
    while (
        len(kept) > 1
        and len(totals) < len(kept)
        and (kept[-1].line in totals or _is_note(kept[-1], kept[-1].line in misshapen, chosen))
    ):
        footer.insert(0, kept.pop().line)
    if footer:
        skipped["of notes or totals at the end"] = footer
    for row in kept:
        if row.line in misshapen:
            cure = "Write NA for a missing value, and put quotes around a cell that holds the separator"
            raise LectureError(
                f"Line {row.line} has {_count(misshapen[row.line], 'cell')}, but the table has {_count(width, 'column')}. {cure}."
            )
    if len(kept) > MAX_ROWS:
        raise too_many_rows()
    if not kept:
        raise LectureError(
            f"No row has values in both column {' and column '.join(_describe(table, c) for c in chosen)}."
        )
    if remarks := [line for line in grid.comments if line > kept[0].line]:
        skipped["starting with #"] = remarks
    return kept, skipped


def _is_note(row: Row, misshapen: bool, chosen: tuple[int, int]) -> bool:
    """Whether a last row is prose. A cell with a digit in it may be a mistyped number, which has to be reported."""
    if misshapen:
        return not re.search(r"\d", str(row(0)))
    return not any(re.search(r"\d", str(row(column))) for column in chosen)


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
