"""A column of cells as numbers. One that could be read two ways is asked about, never guessed."""

import math
from collections.abc import Iterable
from itertools import islice
from statistics import mode
from typing import NamedTuple

from seqbayes.errors import LectureError
from seqbayes.lecture.data.cells import Cell, Column, is_date, is_number, number, singular, with_unit
from seqbayes.lecture.data.dates import years
from seqbayes.lecture.messages import show


class Usual(NamedTuple):
    """What a file shows of its decimal mark."""

    marks: set[str]
    separator: str | None

    def mark(self, cells: Iterable[Cell], unit: str) -> str | None:
        """For 1.234 and 1,234. Failing other cells, 1.234 is near 1 except between semicolons or as a sum of money."""
        if not self.marks and any(sign in unit for sign in "$£¥￥₹円"):
            return "."
        if not self.marks and self.separator != ";" and "€" not in unit and not any("," in str(cell) for cell in cells):
            return "."
        return next(iter(self.marks)) if len(self.marks) == 1 else None


class Reading(NamedTuple):
    values: list[float]
    unit: str = ""
    dated: bool = False


def are_dates(column: Column) -> bool:
    sample = list(islice(column.values(), 100))
    return 2 * sum(map(is_date, sample)) > len(sample)


def read(column: Column, decimal: str | None, usual: Usual, dates: str | None = None, dated: bool = False) -> Reading:
    """A whole column. `decimal` and `dates` are the decimal mark and the date format, if the lecturer states them."""
    return Reading(years(column, dates), dated=True) if dated else _numbers(column, decimal, usual)


def _numbers(column: Column, stated: str | None, usual: Usual) -> Reading:
    """One unit and one decimal mark serve a whole column."""
    column, unit = (column, "") if all(map(is_number, column.values())) else _without_unit(column)
    readings = {mark: [number(cell, mark) for cell in column.values()] for mark in stated or ".,"}
    whole = {mark: values for mark, values in readings.items() if None not in values}
    if not whole:
        raise _unreadable(column, min(readings.values(), key=lambda values: values.count(None)), stated)
    if len(whole) == 2 and whole["."] != whole[","]:
        if (mark := usual.mark(column.values(), unit)) is None:
            place, cell = next(item for item, a, b in zip(column.items(), *whole.values(), strict=True) if a != b)
            raise LectureError(
                f"{show(cell)} {place} could be {number(cell, '.'):g} or {number(cell, ','):g}. "
                'Set data.decimal to the decimal mark, "." or ",".'
            )
        whole = {mark: whole[mark]}
    values = [value for value in next(iter(whole.values())) if value is not None]
    for place, value in zip(column, values, strict=True):
        if not math.isfinite(value):
            raise LectureError(f"{show(column[place])} {place} is not a finite number.")
    return Reading(values, unit)


def _without_unit(column: Column) -> tuple[Column, str]:
    parts = {place: with_unit(cell) for place, cell in column.items()}
    # A bare 0 is the same in any unit.
    units = {place: unit for place, (cell, unit) in parts.items() if is_number(cell) and (unit or cell not in ("0", 0))}
    unit = mode(units.values()) if units else ""
    if odd := next((place for place, other in units.items() if singular(other) != singular(unit)), None):
        like = next(place for place, other in units.items() if other == unit)
        raise LectureError(
            f"{show(column[odd])} {odd} does not have the unit of {show(column[like])} {like}. Give a column one unit."
        )
    return {place: cell for place, (cell, _) in parts.items()}, unit


def _unreadable(column: Column, values: list[float | None], stated: str | None) -> LectureError:
    unread = [(place, cell) for (place, cell), value in zip(column.items(), values, strict=True) if value is None]
    place, cell = next((item for item in unread if not is_number(item[1])), unread[0])
    if is_number(cell):
        other = "data.decimal" if stated else "the rest of the column"
        return LectureError(f"{show(cell)} {place} has a different decimal mark from {other}.")
    cure = "Correct it or, if it marks a missing value, add it to data.missing"
    if len(unread) == len(column) > 1:
        cure = "Nor is any other cell of the column, and only x can be a date"
    return LectureError(f"{show(cell)} {place} is not a finite number. {cure}.")
