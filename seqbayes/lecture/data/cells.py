"""What one cell of a table holds: a number, perhaps with a unit, a date, words or nothing."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping

Cell = str | float
Column = Mapping[str, Cell]
"""Cells under their places, such as "on line 4"."""

_MISSING = ("", "na", "n/a", "#n/a", "<na>", "nan", "null")
TO_ASCII = str.maketrans("０１２３４５６７８９．，＋－−–／：\u00a0\u202f\u2009’", "0123456789.,+---/:   '")
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}([{group} '])\d{{3}}(?:\1\d{{3}})*)"
        rf"(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][+-]?\d+)?",
        re.ASCII,
    )
    for mark, group in (".,", ",.")
}
_MONEY = "$€£¥￥₹₩₽₺₪"
_WITH_UNIT = re.compile(
    rf"(?P<sign>[+-]?)(?P<before>[A-Z]{{0,2}}[{_MONEY}]|(?:USD|EUR|GBP|JPY|CHF)(?= ))? ?"
    r"(?P<number>[+-]?[\d.,' ]*\d(?:[eE][+-]?\d+)?) ?"
    rf"(?P<after>(?:[^\W\d_²³¹⁰-⁹¼-¾]|[%％‰°℃℉/{_MONEY}])[^\s\d,;]{{0,11}}(?:[23]| [a-z]{{2,3}})?)?"
)
_QUARTER = re.compile(r"(?P<year>\d{4})[- ]?Q(?P<quarter>[1-4])|Q(?P<first>[1-4])[-/ ]?(?P<then>\d{4})", re.I)
_CLOCK = re.compile(r"([01]?\d|2[0-4])(?=[: ap])(?::([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?)?(?: ?([ap])m)?", re.I)
_DATE = "a date"
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE_LIKE = re.compile(
    rf"\d{{1,4}}([-/.])\d\d?\1\d{{1,4}}(?:[ T]\d.*)?|\d{{4}}[-/年]\d\d?(?:月.*)?"
    rf"|(?:\d\d?[- ])?{_MONTH}[- ][\d, ]+(?::[\d:]+(?: [ap]m)?)?",
    re.I,
)


def number(cell: Cell, mark: str) -> float | None:
    """The cell's value with this decimal mark, if it has one. Digits may be grouped in threes."""
    if isinstance(cell, float):
        return cell
    text = cell if cell.isascii() else cell.translate(TO_ASCII)
    if not (match := _NUMBER[mark].fullmatch(text)):
        return None
    return float((text.replace(match[1], "") if match[1] else text).replace(mark, "."))


def is_number(cell: Cell) -> bool:
    return number(cell, ".") is not None or number(cell, ",") is not None


def is_date(cell: Cell) -> bool:
    return isinstance(cell, str) and _DATE_LIKE.fullmatch(cell.translate(TO_ASCII)) is not None


def with_unit(cell: Cell) -> tuple[Cell, str]:
    """A cell such as "150 cm" or "$98,000" as its number and its unit. Quarters become years, and times hours."""
    if isinstance(cell, float) or len(cell) > 60 or is_number(cell):
        return cell, ""
    text = cell.translate(TO_ASCII)
    if match := _QUARTER.fullmatch(text):
        return int(match["year"] or match["then"]) + (int(match["quarter"] or match["first"]) - 1) / 4, ""
    if match := _CLOCK.fullmatch(text):
        hours = int(match[1]) % 12 + 12 * (match[4] in "pP") if match[4] else int(match[1])
        return hours + int(match[2] or 0) / 60 + float(match[3] or 0) / 3600, "h"
    owed = text.startswith("(") and text.endswith(")")  # as accountants write a negative sum
    match = _WITH_UNIT.fullmatch(text[1:-1] if owed else text)
    if match and (match["before"] or (match["after"] and not owed)):
        digits = ("-" if owed else match["sign"]) + match["number"]
        if is_number(digits):
            return digits, (match["before"] or "") + (match["after"] or "")
    return cell, ""


def form(cell: Cell) -> str | None:
    """What a value has in common with the others of its column: its unit, "" or being a date. None for words."""
    if is_number(cell):
        return ""
    if not any(map(str.isdigit, str(cell)[:20])):
        return None
    if is_date(cell):
        return _DATE
    value, unit = with_unit(cell)
    return None if value is cell else singular(unit)


def singular(unit: str) -> str:
    return unit.removesuffix("s") if len(unit) > 3 and unit.isalpha() else unit  # days, but not ms


def is_value(cell: Cell) -> bool:
    return form(cell) is not None


def label(cell: Cell) -> str:
    """A cell as one line of text."""
    text = f"{cell:.15g}" if isinstance(cell, float) else unicodedata.normalize("NFC", cell)
    return "".join(letter for letter in " ".join(text.split()) if unicodedata.category(letter) != "Cc")


def folded(cell: Cell) -> str:
    """What is compared when a column or a row is asked for by name."""
    return unicodedata.normalize("NFKC", label(cell)).casefold()


def missing_test(markers: Iterable[str] = ()) -> Callable[[Cell], bool]:
    """Whether a cell is empty, NA or one of the markers. The marker -99.9 also matches -99.90 and -99,9."""
    words = {*_MISSING, *(marker.strip().casefold() for marker in markers)}
    values = {_plain_number(word) for word in words} - {None}
    return lambda cell: str(cell).casefold() in words or (bool(values) and _plain_number(cell) in values)


def _plain_number(cell: Cell) -> float | None:
    return number(cell.replace(",", ".") if isinstance(cell, str) else cell, ".")


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """The marks that these cells prove to be in use, as 1,5 does and 1,500 does not."""
    readable = ([mark for mark in ".," if number(cell, mark) is not None] for cell, _ in map(with_unit, cells))
    return {marks[0] for marks in readable if len(marks) == 1}
