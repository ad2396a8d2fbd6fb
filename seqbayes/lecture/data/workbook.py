"""A sheet of an xlsx, xls or ods workbook as a grid."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import date
from functools import partial
from itertools import accumulate, islice, takewhile
from xml.etree.ElementTree import Element, ParseError, iterparse

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook

from seqbayes.errors import LectureError
from seqbayes.lecture.data.cells import Cell, is_value
from seqbayes.lecture.data.grid import MAX_LINES, SAMPLE_ROWS, Grid, Row, too_many_rows
from seqbayes.lecture.messages import listing, show, unknown

_MAX_UNPACKED_BYTES = 100_000_000
_MAX_CELLS = 10_000_000
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ROW = re.compile(rb"""row\s[^<>]*?\br=["'](\d{1,12})["'][^<>]*(?<!/)>""")
_FILLED_CELL = re.compile(rb""" r=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_SHARED_TEXT_USE = re.compile(rb"""t=["']s["'][^<>]*>\s*<[\w:]*v>(\d{1,12})<""")


def read_workbook(raw: bytes, wanted: str | int | None, start: int) -> Grid:
    """From row `start` on."""
    try:
        if raw.startswith(b"PK"):  # an xls is not packed, and has at most 256 columns
            _check_size(zipfile.ZipFile(io.BytesIO(raw)))
        sheet = _sheet(CalamineWorkbook.from_filelike(io.BytesIO(raw)), wanted)
    except BaseException as error:
        damage = (zipfile.BadZipFile, zlib.error, CalamineError, ParseError, EOFError, RuntimeError)
        if not isinstance(error, damage) and type(error).__name__ != "PanicException":  # which cannot be imported
            raise
        raise LectureError(
            f"This workbook is damaged or has a password ({error}). Save it again as xlsx or CSV."
        ) from None
    above = sum(1 for _ in takewhile(lambda row: row.line < start, _rows(sheet))) if start > 1 else 0
    return Grid(islice(_rows(sheet), above, None), above)


def _check_size(archive: zipfile.ZipFile) -> None:
    """A sheet is loaded as a full rectangle with every text copied out, so a tiny file could fill the memory."""
    if sum(member.file_size for member in archive.infolist()) > _MAX_UNPACKED_BYTES:
        raise _unpacks_too_far()
    if "xl/workbook.xml" in archive.namelist():
        _check_xlsx(archive)
    elif "content.xml" in archive.namelist():
        _check_ods(archive)
    else:
        raise LectureError("This is not an xlsx or ods workbook. Save it as xlsx or CSV.")


def _unpacks_too_far() -> LectureError:
    return LectureError(f"The workbook unpacks to more than {_MAX_UNPACKED_BYTES / 1e6:.0f} MB. Save it as CSV.")


def _check_span(height: int, width: int) -> None:
    if height > MAX_LINES:
        raise too_many_rows()
    if height * width > _MAX_CELLS:
        raise LectureError(f"A sheet spans more than {_MAX_CELLS:,} cells. Copy the table to a new workbook.")


def _check_ods(archive: zipfile.ZipFile) -> None:
    """A row or a cell says how often it repeats. Empty ones at the end, often a million, are not loaded."""

    def repeats(element: Element, what: str) -> int:
        times = element.get(f"{_ODS}number-{what}-repeated", "1")
        return int(times[:12]) if times.isdecimal() else 1

    row = width = letters = 0
    for _, element in iterparse(archive.open("content.xml")):
        if element.tag == f"{_ODS}table":
            row = width = 0
        elif element.tag == f"{_ODS}table-row":
            row += (copies := repeats(element, "rows"))
            for cell, end in zip(element, accumulate(repeats(cell, "columns") for cell in element), strict=True):
                if len(cell) or any(name.endswith("value-type") for name in cell.attrib):
                    _check_span(row, width := max(width, end))
                    letters += copies * repeats(cell, "columns") * sum(map(len, cell.itertext()))
            if letters > _MAX_UNPACKED_BYTES:
                raise _unpacks_too_far()
            element.clear()


def _check_xlsx(archive: zipfile.ZipFile) -> None:
    parts = {member.filename: archive.read(member) for member in archive.infolist()}
    shared = b"".join(part for name, part in parts.items() if name.lower().endswith("sharedstrings.xml"))
    lengths = dict(enumerate(map(len, re.split(rb"<(?:\w+:)?si\b", shared)[1:])))
    for part in (part for part in parts.values() if b"sheetData" in part):
        columns, height = {b"A"}, 0
        for match in _FILLED_CELL.finditer(part):
            columns.add(match[1])
            height = max(height, int(match[2]))
        height = height or max(map(int, _ROW.findall(part)), default=0)  # cells need not state their place
        _check_span(height, max(map(_column_number, columns)))
        if sum(lengths.get(int(index), 0) for index in _SHARED_TEXT_USE.findall(part)) > _MAX_UNPACKED_BYTES:
            raise _unpacks_too_far()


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
