"""Workbooks: sheets, typed cells, and small files that would fill the memory."""

import zipfile
from datetime import date

import pytest
import xlsxwriter
import xlwt

from seqbayes.errors import LectureError
from seqbayes.lecture.lecture import Lecture

TABLE = [["speed", "dist"], [4.5, 8.04], [7, "2.5"], [None, 3], [12, -1]]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "book.xlsx"


def write(path, corner=(0, 0), **sheets):
    with xlsxwriter.Workbook(path, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for index, row in enumerate(rows):
                sheet.write_row(corner[0] + index, corner[1], row)


def read(path, x=None, t=None, sheet=None):
    return Lecture.load("prml").with_data(path, x, t).vary({"data.sheet": sheet}).problem


def test_a_table_anywhere_on_the_only_sheet_of_numbers(path):
    write(path, (2, 1), Notes=[["Read me"]], Data=[["Braking"], [], *TABLE])
    for problem in (read(path), read(path, 2, 3)):
        assert (problem.x.tolist(), problem.t.tolist()) == ([4.5, 7, 12], [8.04, 2.5, -1])
        assert problem.x_header == "speed"
        assert "line 8" in problem.messages[0]


def test_several_tables_need_a_sheet(path):
    write(path, Dry=TABLE, Wet=[[1, 2], [3, 4]])
    assert read(path, sheet="wet").x.tolist() == read(path, sheet=2).x.tolist() == [1, 3]
    with pytest.raises(LectureError, match=r'data\.sheet.*"Dry", "Wet"'):
        read(path)
    with pytest.raises(LectureError, match='Did you mean "Wet"'):
        read(path, sheet="Wett")


def test_dates_are_dates_and_booleans_are_not_numbers(path):
    write(path, Data=[["day", "level", "dry"], [date(2024, 1, 1), 1, True], [date(2024, 7, 2), 2, False]])
    assert read(path, "day", "level").x.tolist() == [2024.0, 2024.5]
    with pytest.raises(LectureError, match='"True" on line 2'):
        read(path, "day", "dry")


def test_a_damaged_workbook(path):
    write(path, Data=TABLE)
    path.write_bytes(path.read_bytes()[:-200])
    with pytest.raises(LectureError, match=r"book\.xlsx.*damaged"):
        read(path)


@pytest.mark.parametrize(("row", "column", "message"), [(1_048_575, 0, "100,000 rows"), (90_000, 16_383, "cells")])
def test_a_far_cell_is_refused(path, row, column, message):
    with xlsxwriter.Workbook(path) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, 1)
        sheet.write(row, column, 1)
    with pytest.raises(LectureError, match=message):
        read(path)


def test_what_unpacks_too_far_is_refused(path):
    write(path, Data=[["a" * 32_000] * 100] * 40)
    with pytest.raises(LectureError, match="unpacks"):
        read(path)
    write(path, Data=TABLE)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        archive.writestr("xl/padding.xml", bytes(101_000_000))
    with pytest.raises(LectureError, match="unpacks"):
        read(path)


def write_ods(path, rows):
    """`rows` is the XML of a sheet's rows."""
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:document-content {names}><office:body><office:spreadsheet><table:table table:name="Data">{rows}'
            "</table:table></office:spreadsheet></office:body></office:document-content>",
        )


def ods_row(*values, down=1, across=1):
    kinds = {str: 'office:value-type="string"', type(None): ""}
    cells = "".join(
        f'<table:table-cell table:number-columns-repeated="{across}" '
        + kinds.get(type(value), f'office:value-type="float" office:value="{value}"')
        + ("/>" if value is None else f"><text:p>{value}</text:p></table:table-cell>")
        for value in values
    )
    return f'<table:table-row table:number-rows-repeated="{down}">{cells}</table:table-row>'


def write_xls(path, rows):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for line, row in enumerate(rows):
        for column, value in enumerate(row):
            sheet.write(line, column, value)
    book.save(path)


@pytest.mark.parametrize("suffix", [".xls", ".ods"])
def test_other_workbooks_read_as_xlsx_does(tmp_path, suffix):
    path, rows = tmp_path / f"book{suffix}", [["Braking"], [None], *TABLE]
    if suffix == ".xls":
        write_xls(path, rows)
    else:  # LibreOffice pads a sheet to its full size
        write_ods(path, "".join(ods_row(*row) for row in rows) + ods_row(None, down=1_048_000, across=1024))
    for problem in (read(path), Lecture.load("prml").with_data(path).vary({"data.header": 3}).problem):
        assert (problem.x.tolist(), problem.t.tolist(), problem.x_header) == ([4.5, 7, 12], [8.04, 2.5, -1], "speed")
        assert "line 6" in problem.messages[0]
    path.write_bytes(path.read_bytes()[:600])
    with pytest.raises(LectureError, match="damaged"):
        read(path)


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (ods_row(1, 2, down=10**9), "100,000 rows"),
        (ods_row(1, down=5000, across=5000), "cells"),
        (ods_row("a" * 10_000, down=1000, across=1000), "unpacks"),
    ],
    ids=["down", "across", "text"],
)
def test_repeats_in_an_ods_count_toward_the_limits(tmp_path, rows, message):
    write_ods(tmp_path / "book.ods", rows)
    with pytest.raises(LectureError, match=message):
        read(tmp_path / "book.ods")
