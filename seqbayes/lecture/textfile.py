"""CSV, TSV and whitespace-separated text as a grid."""

import csv
import re
from collections.abc import Iterator
from itertools import islice

import charset_normalizer

from seqbayes.errors import LectureError
from seqbayes.lecture.cells import is_value
from seqbayes.lecture.grid import MAX_LINES, SAMPLE_ROWS, SPACES, Grid, Row, too_many_rows
from seqbayes.lecture.messages import show

# Offered more, the detector misreads short files; without "ascii", it does not favour valid UTF-8.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp932", "cp1252"]
_MAX_LINE_LENGTH = 100_000
_COMMENT = re.compile(r"\s*#(?!N/A|[A-Z/0]+[!?])")  # but not a spreadsheet's #N/A or #DIV/0!
_BLANK_OR_RULED = re.compile(r"[\s\x1a]*|(?=.*(?:---|===))[-=+|:\s]+")
# Quoted text, a trailing comment, or a bare word; a name keeps its unit, as in: speed (mph)
_WORD = re.compile(r'"((?:[^"\\]|\\.)*)"|(#\s.*)|([^\W\d]\w* [(\[][^\s)\]]*[)\]]|[^ \t\u3000]+)')
_END = "\0"


def read_text(raw: bytes, encoding: str | None) -> Grid:
    text = _decode(raw, encoding).removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_LINES:
        raise too_many_rows()
    lines, comments = {}, {}
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > _MAX_LINE_LENGTH:
            raise LectureError(f"Line {number} has more than {_MAX_LINE_LENGTH:,} characters, which is the limit.")
        if _COMMENT.match(line):
            comments[number] = line.lstrip().lstrip("#")
        elif not _BLANK_OR_RULED.fullmatch(line):
            lines[number] = line
    separator = _separator([line[:2000] for line in islice(lines.values(), SAMPLE_ROWS)])
    return Grid((row for row in _rows(lines, separator) if row.reach), comments, separator)


def _decode(raw: bytes, encoding: str | None) -> str:
    if encoding:
        try:
            text = raw.decode(encoding)
        except (LookupError, ValueError):
            raise LectureError(f"The file cannot be read with data.encoding = {show(encoding)}.") from None
    else:
        match = charset_normalizer.from_bytes(raw, cp_isolation=_ENCODINGS, threshold=1.0).best()
        text = _END if match is None else str(match)
    if _END in text:
        raise LectureError(
            "This is binary, or text in an unusual encoding. Save it as CSV or xlsx, or set data.encoding."
        )
    return text


def split(line: str, separator: str) -> list[str]:
    if separator == SPACES:
        return [quoted or bare for quoted, comment, bare in _WORD.findall(line) if not comment]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _separator(lines: list[str]) -> str:
    """The one that cuts most lines into at least two values.

    Commas and spaces also occur inside values, so they are chosen only when nothing else comes close.
    """
    tables = {mark: [split(line, mark) for line in lines] for mark in (";", "|", "\t", ",", SPACES)}
    counts = {mark: [sum(map(is_value, row)) for row in rows if len(row) > 1] for mark, rows in tables.items()}
    scores = {mark: sum(1 + min(count, 2) for count in found) for mark, found in counts.items()}
    close = [mark for mark in tables if scores[mark] > 0.8 * max(scores.values())] or [","]

    def ragged(mark: str) -> bool:
        return len({len(row) for row in tables[mark] if any(map(is_value, row))}) > 1

    def purity(mark: str) -> float:
        return sum(counts[mark]) / max(sum(cell != "" for row in tables[mark] for cell in row), 1)

    if close[0] == "\t" and SPACES in close and ragged("\t") and not ragged(SPACES):
        return SPACES  # tabs that only line the columns up
    return close[0] if close[0] != "," else max(close, key=purity)


def _rows(lines: dict[int, str], separator: str) -> Iterator[Row]:
    if separator == SPACES:
        yield from (Row(number, [*split(line, SPACES)]) for number, line in lines.items())
        return
    numbers, start = list(lines), 0
    reader = csv.reader([*(f"{line}\n" for line in lines.values()), _END], delimiter=separator, skipinitialspace=True)
    try:
        for cells in reader:
            if start == len(numbers):
                return
            if reader.line_num > start + 1 and any(_swallows_rows(cell, separator) for cell in cells):
                raise csv.Error
            yield Row(numbers[start], [cell.strip() for cell in cells])
            start = reader.line_num
    except csv.Error:
        raise LectureError(f'A quotation mark (") on line {numbers[start]} is not closed.') from None


def _swallows_rows(cell: str, separator: str) -> bool:
    """A quoted cell may run over several lines, but not over other observations or the end of the file."""
    return _END in cell or any(sum(map(is_value, line.split(separator))) > 1 for line in cell.split("\n")[1:])
