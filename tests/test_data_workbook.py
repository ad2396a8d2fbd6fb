"""Workbooks: sheets, typed cells, and small files that would fill the memory."""

import zipfile
from datetime import date

import pytest
import xlsxwriter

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
