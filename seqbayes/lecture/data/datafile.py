"""The observations in a lecturer's own data file."""

import re
from pathlib import Path

import numpy as np

from seqbayes.errors import LectureError
from seqbayes.lecture.data import cells, rows, selection, summaries, values
from seqbayes.lecture.data.columns import choose, describe
from seqbayes.lecture.data.grid import Grid, Row
from seqbayes.lecture.data.tables import Missing, Table, find_table
from seqbayes.lecture.data.textfile import read_text
from seqbayes.lecture.files import read_bytes
from seqbayes.lecture.messages import count, runs, within
from seqbayes.lecture.observations import Observations
from seqbayes.lecture.settings.schema import DataSettings

_WORKBOOKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DATE_NAME = re.compile("dat[eu]|day|time|fecha|日", re.I)
_UNREAD = {
    "an SPSS file": ".sav .zsav .por",
    "a Stata file": ".dta",
    "an R data file": ".rda .rdata .rds",
    "a SAS file": ".sas7bdat .xpt",
    "a MATLAB file": ".mat",
    "a NumPy file": ".npy .npz",
    "a Parquet or Arrow file": ".parquet .feather .arrow",
    "an HDF5 or netCDF file": ".h5 .hdf5 .nc",
    "a Numbers document": ".numbers",
    "a JSON file": ".json .jsonl",
    "a document": ".pdf .doc .docx .html",
    "a compressed archive": ".zip .gz .bz2 .xz",
}


def read_observations(data: DataSettings) -> Observations:
    assert data.file is not None
    path, is_missing = Path(data.file), cells.missing_test(data.missing)
    with within(path):
        grid, table = _open(path, data, is_missing)
        usual = values.Usual(table.decimal_marks, grid.separator)
        table = selection.matching(table, data, usual, is_missing)
        if data.row is not None:
            if data.x is not None or data.t is not None:
                raise LectureError("data.row takes x from the header and t from the row, so give no column for them.")
            table = selection.turned(table, data.row)
        x, t = chosen = choose(table, data)
        pairs, skipped = rows.usable(table, None if data.row else grid.separator, chosen, is_missing)
        noun, line, place = ("column", "column", "in") if data.row else ("row", "line", "on")
        with within("the header" if data.row else f"column {describe(table, x)}"):
            column = {f"{place} {line} {pair.line}": pair.x for pair in pairs}
            xs = values.read(
                column, data.decimal, usual, data.date_format, bool(data.date_format) or values.are_dates(column)
            )
        with within(f"row {data.row}" if data.row else f"column {describe(table, t)}"):
            ts = values.read({f"{place} {line} {pair.line}": pair.t for pair in pairs}, data.decimal, usual)

    points = np.column_stack([xs.values, ts.values])
    with np.errstate(all="ignore"):
        certain, doubtful = summaries.among(points, {k: pair.title for k, pair in enumerate(pairs) if pair.title})
    points = np.delete(points, certain, axis=0)
    skipped[rows.SUMMARIES] += [pairs[k].line for k in certain]
    notes = [f"skipped {count(len(at), noun)} {why} ({runs(line, at)})" for why, at in skipped.items() if at]
    if doubtful:
        notes.append(f"kept {runs(line, [pairs[k].line for k in doubtful])} (if that is a summary, delete it)")
    if any(reading.unit == "h" and ":" in str(cell) for reading, cell in ((xs, pairs[0].x), (ts, pairs[0].t))):
        notes.append("took times such as 6:30 for hours and minutes since one midnight")
    if _DATE_NAME.search(table.names[x]) and 20_000 < min(xs.values) <= max(xs.values) < 60_000:
        notes.append(
            "took x for plain numbers (if they are a spreadsheet's dates, format them as dates and save again)"
        )
    notes += [*_comments(grid, pairs[0].line if data.row is None else None), *table.notes]
    if table.below:
        notes.append(f"left out {count(len(table.below), 'line')} below the table ({runs('line', table.below)})")
    return Observations(
        points[:, 0].copy(),
        points[:, 1].copy(),
        x_header=table.names[x] or None,
        t_header=table.names[t] or None,
        x_unit=xs.unit or table.units.get(x) or None,
        t_unit=ts.unit or table.units.get(t) or None,
        x_is_date=xs.dated,
        messages=(f"{path.name}: read {count(len(points), noun)}; {'; '.join(notes)}.",) if notes else (),
    )


def column_heads(data: DataSettings) -> dict[int, tuple[str, str]]:
    """The name, if any, and the first cell of each column that holds anything, by its number from 1."""
    assert data.file is not None
    _, table = _open(Path(data.file), data, cells.missing_test(data.missing))
    first = next(table.rows, Row(0, []))
    return {column + 1: (table.names[column], cells.label(first.cell(column))) for column in table.used}


def _open(path: Path, data: DataSettings, is_missing: Missing) -> tuple[Grid, Table]:
    raw = read_bytes(path)
    kind = next((name for name, suffixes in _UNREAD.items() if path.suffix.lower() in suffixes.split()), None)
    try:
        if raw.startswith(_WORKBOOKS):
            from seqbayes.lecture.data.workbook import read_workbook  # slow to import, and seldom needed

            grid = read_workbook(raw, data.sheet, data.header or 1)
        else:
            grid = read_text(raw, data.encoding, data.header or 1, data.comment)
        table = find_table(grid, data, is_missing)
        if len(table.used) < 2:
            raise LectureError(
                "There is only one column; x and t need two, with a comma, semicolon, tab or space between."
            )
    except LectureError:
        if kind:  # only now, since instruments also give such endings to plain tables
            raise LectureError(f"This is {kind}, which seqbayes does not read. Export the table as CSV.") from None
        raise
    return grid, table


def _comments(grid: Grid, first: int | None) -> list[str]:
    notes = []
    if grid.doubtful:
        notes.append(
            f"skipped {count(len(grid.doubtful), 'row')} of numbers starting with # ({runs('line', grid.doubtful)}; "
            "if they are observations, set data.comment = false)"
        )
    if plain := [line for line in grid.comments.keys() - grid.doubtful if line >= (first or 0)]:
        notes.append(f"skipped {count(len(plain), 'comment')} ({runs('line', plain)})")
    return notes
