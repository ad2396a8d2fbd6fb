"""A sheet of an xlsx workbook as a grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from functools import partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from seqbayes.errors import LectureError
from seqbayes.lecture.cells import Cell, is_value
from seqbayes.lecture.grid import MAX_LINES, SAMPLE_ROWS, Grid, Row, too_many_rows
from seqbayes.lecture.messages import listing, show, unknown

_MAX_UNPACKED_BYTES = 100_000_000
_MAX_CELLS = 10_000_000
_ROW = re.compile(rb"""row\s[^<>]*?\br=["'](\d{1,12})["'][^<>]*(?<!/)>""")
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<[\w:]*v>(\d{1,12})<""")


def read_workbook(raw: bytes, wanted: str | int | None) -> Grid:
    try:
        _check_size(zipfile.ZipFile(io.BytesIO(raw)))
        sheet = _sheet(CalamineWorkbook.from_filelike(io.BytesIO(raw)), wanted)
    except (zipfile.BadZipFile, zlib.error, CalamineError, EOFError, RuntimeError) as error:
        raise LectureError(f"This workbook is damaged ({error}). Save it again as xlsx or CSV.") from None
    return Grid(_rows(sheet), {})


def _check_size(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle with every text copied out, so a tiny file could fill the memory."""
    if "xl/workbook.xml" not in archive.namelist():
        raise LectureError("This is not an xlsx workbook. Save it as xlsx or CSV.")
    too_large = LectureError(f"The workbook unpacks to more than {_MAX_UNPACKED_BYTES / 1e6:.0f} MB. Save it as CSV.")
    if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
        raise too_large
    parts = {member.filename: archive.read(member) for member in archive.infolist()}
    shared = b"".join(part for name, part in parts.items() if name.lower().endswith("sharedstrings.xml"))
    lengths = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si\b", shared)[1:])))
    for part in (part for part in parts.values() if b"sheetData" in part):
        columns, height = {b"A"}, 0
        for match in _FILLED_CELL.finditer(part):
            columns.add(match[1])
            height = max(height, int(match[2]))
        height = height or max(map(int, _ROW.findall(part)), default=0)  # cells need not state their place
        if height > MAX_LINES:
            raise too_many_rows()
        if height * max(map(_column_number, columns)) > _MAX_CELLS:
            raise LectureError(f"A sheet spans more than {_MAX_CELLS:,} cells. Copy the table to a new workbook.")
        if sum(lengths.get(int(index), 0) for index in _SHARED_TEXT_USE.findall(part)) > _MAX_UNPACKED_BYTES:
            raise too_large


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("@")) * int(26**place) for place, letter in enumerate(letters.upper()[::-1]))


def _sheet(book: CalamineWorkbook, wanted: str | int | None) -> CalamineSheet:
    names, load = book.sheet_names, partial(book.get_sheet_by_name, load_merged_cells=False)
    if wanted is None:
        tables = [name for name in names if len(names) == 1 or _holds_table(load(name))]
        if len(tables) > 1:
            raise LectureError(f"Several sheets hold tables. Set data.sheet to one of: {listing(map(show, tables))}.")
        if not tables:
            raise LectureError("No sheet holds a table of numbers.")
        return load(tables[0])
    choices = {str(number): name for number, name in enumerate(names, 1)}
    if isinstance(wanted, str):
        choices |= {name.casefold(): name for name in names}
    if (name := choices.get(str(wanted).casefold())) is None:
        raise unknown("sheet", str(wanted), names)
    return load(name)


def _holds_table(sheet: CalamineSheet) -> bool:
    return any(sum(is_value(_cell(value)) for value in row) > 1 for row in sheet.to_python(nrows=SAMPLE_ROWS))


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    if sheet.start is None:
        return
    margin: list[Cell] = [""] * sheet.start[1]  # so that column A is always column 1
    for line, values in enumerate(sheet.iter_rows(), 1):
        row = Row(line, [*margin, *map(_cell, values)])
        if row.reach:
            yield row


def _cell(value: object) -> Cell:
    if isinstance(value, int | float) and not isinstance(value, bool):
        return float(value)
    return value.isoformat() if isinstance(value, date) else str(value).strip()
