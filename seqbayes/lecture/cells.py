"""The numbers and dates in a table's cells. A cell that could be read two ways is asked about, never guessed."""

import math
import re
from collections.abc import Callable, Iterable, Mapping
from datetime import UTC, datetime

from seqbayes.errors import LectureError
from seqbayes.lecture.messages import show

Cell = str | float
Column = Mapping[int, Cell]
"""Cells under their line numbers."""

_MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null")
_TO_ASCII = str.maketrans("０１２３４５６７８９．，＋－−–／：\u00a0\u202f\u2009’", "0123456789.,+---/:   '")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}([{group} '])\d{{3}}(?:\1\d{{3}})*)"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_LIKE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?:[ T]\d.*)?|\d{{4}}[-/年]\d\d?(?:月.*)?|(?:\d\d?[- ])?{_MONTH}[- ][\d, ]+",
    re.I,
)
_DAYS = (
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y年%m月%d日", "%Y-%m", "%Y/%m", "%Y年%m月"),
    *("%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d-%m-%Y", "%m-%d-%Y"),
    *(form.replace("%b", month) for month in ("%b", "%B") for form in ("%d %b %Y", "%d-%b-%Y", "%b %d, %Y", "%b %Y")),
)
_TIMES = ("", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p")


def number(cell: Cell, mark: str) -> float | None:
    """The cell's value with this decimal mark, if it has one. Digits may be grouped in threes."""
    if isinstance(cell, float):
        return cell
    text = cell if cell.isascii() else cell.translate(_TO_ASCII)
    if not (match := _NUMBER[mark].fullmatch(text)):
        return None
    return float((text.replace(match[1], "") if match[1] else text).replace(mark, "."))


def is_number(cell: Cell) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def is_date(cell: Cell) -> bool:
    return isinstance(cell, str) and _DATE_LIKE.fullmatch(cell.translate(_TO_ASCII)) is not None


def is_value(cell: Cell) -> bool:
    return is_number(cell) or is_date(cell)


def missing_test(markers: Iterable[str] = ()) -> Callable[[Cell], bool]:
    """Whether a cell is empty, NA or one of the markers. The marker -99.9 also matches -99.90 and -99,9."""
    words = {*_MISSING, *(marker.strip().casefold() for marker in markers)}
    values = {_plain_number(word) for word in words} - {None}
    return lambda cell: str(cell).casefold() in words or (bool(values) and _plain_number(cell) in values)


def _plain_number(cell: Cell) -> float | None:
    return number(cell.replace(",", ".") if isinstance(cell, str) else cell, ".")


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """The marks that these cells prove to be in use, as 1,5 does and 1,500 does not."""
    readable = ([mark for mark in ".," if number(cell, mark) is not None] for cell in cells)
    return {marks[0] for marks in readable if len(marks) == 1}


def numbers(column: Column, stated: str | None, usual: str | None) -> list[float]:
    """One decimal mark serves a whole column. Where either would do, it is `usual`, if there is one."""
    readings = {mark: [number(cell, mark) for cell in column.values()] for mark in stated or ".,"}
    whole = {mark: values for mark, values in readings.items() if None not in values}
    if not whole:
        raise _unreadable(column, min(readings.values(), key=lambda values: values.count(None)), stated)
    if len(whole) == 2 and whole["."] != whole[","]:
        if usual is None:
            line, cell = next(item for item, a, b in zip(column.items(), *whole.values(), strict=True) if a != b)
            raise LectureError(
                f"{show(cell)} on line {line} could be {number(cell, '.'):g} or {number(cell, ','):g}. "
                'Set data.decimal to the decimal mark, "." or ",".'
            )
        whole = {usual: whole[usual]}
    values = [value for value in next(iter(whole.values())) if value is not None]
    for line, value in zip(column, values, strict=True):
        if not math.isfinite(value):
            raise LectureError(f"{show(column[line])} on line {line} is not a finite number.")
    return values


def _unreadable(column: Column, values: list[float | None], stated: str | None) -> LectureError:
    unread = [(line, cell) for (line, cell), value in zip(column.items(), values, strict=True) if value is None]
    line, cell = next((item for item in unread if not is_number(item[1])), unread[0])
    if is_number(cell):
        other = "data.decimal" if stated else "the rest of the column"
        return LectureError(f"{show(cell)} on line {line} has a different decimal mark from {other}.")
    cure = "Correct it or, if it marks a missing value, add it to data.missing"
    if len(unread) == len(column) > 1:
        cure = "Nor is any other cell of the column; units belong in the header, and only x can be a date"
    return LectureError(f"{show(cell)} on line {line} is not a finite number. {cure}.")


def years(column: Column, stated: str | None) -> list[float]:
    """Dates as decimal years. One format serves a whole column."""
    texts = {line: str(cell).removesuffix(".0").translate(_TO_ASCII) for line, cell in column.items()}
    readings: list[list[float]] = []
    furthest = next(iter(column))
    for form in (stated,) if stated else (None, *_DAYS):
        reading = []
        for line, text in texts.items():
            if (moment := _moment(text, form)) is None:
                furthest = max(furthest, line)
                break
            reading.append(_decimal_year(moment))
        else:
            if form is None:
                return reading
            readings.append(reading)
    if not readings:
        like = f"of the form {show(stated)}" if stated else "written like the others, with a four-digit year"
        raise LectureError(
            f"{show(column[furthest])} on line {furthest} is not a date {like}. "
            'Correct it, or set data.date_format, as in "%d/%m/%y".'
        )
    for line, first, last in zip(column, readings[0], readings[-1], strict=True):
        if first != last:
            mark = "/" if "/" in texts[line] else "-"
            raise LectureError(
                f"{show(column[line])} on line {line} could have the day or the month first. "
                + 'Set data.date_format to "%d/%m/%Y" or "%m/%d/%Y".'.replace("/", mark)
            )
    return readings[0]


def _moment(text: str, form: str | None) -> datetime | None:
    """With no form, the text is ISO 8601. Any form may be followed by a time of day."""
    for time in _TIMES if form and ":" in text else ("",):
        try:
            moment = datetime.strptime(text, form + time) if form else datetime.fromisoformat(text)
            return moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        except (ValueError, OverflowError, re.error):
            continue
    return None


def _decimal_year(moment: datetime) -> float:
    start = datetime(moment.year, 1, 1)
    days = (datetime(moment.year, 12, 31) - start).days + 1
    return moment.year + (moment - start).total_seconds() / (86_400 * days)
