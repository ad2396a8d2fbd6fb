"""Finding the table in a grid: where its observations start, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice

from seqbayes.errors import LectureError
from seqbayes.lecture.cells import Cell, decimal_marks, is_number, is_value
from seqbayes.lecture.grid import SAMPLE_ROWS, SPACES, Grid, Row
from seqbayes.lecture.textfile import split

_MAX_COLUMNS = 2_000
_UNIT = re.compile(r"[(\[（].*[)\]）]|-?")


@dataclass(frozen=True)
class Table:
    names: list[str]  # one for each column; "" where it has none
    used: list[int]  # the columns that hold anything, apart from an unnamed index
    rows: Iterator[Row]
    passed_over: int  # lines of titles and units
    decimal_marks: set[str]


def label(cell: Cell) -> str:
    """A header cell as one line of text."""
    text = f"{cell:.15g}" if isinstance(cell, float) else unicodedata.normalize("NFC", cell)
    return "".join(letter for letter in " ".join(text.split()) if unicodedata.category(letter) != "Cc")


def folded(cell: Cell) -> str:
    """What is compared when a column is asked for by name."""
    return unicodedata.normalize("NFKC", label(cell)).casefold()


def find_table(grid: Grid, asked: Sequence[str], is_missing: Callable[[Cell], bool]) -> Table:
    """`asked` are names that the header is expected to hold."""
    sample = list(islice(grid.rows, SAMPLE_ROWS))
    if not sample:
        raise LectureError("The file is empty.")
    if max(row.reach for row in sample) > _MAX_COLUMNS:
        raise LectureError(f"There are more than {_MAX_COLUMNS:,} columns, which is the limit.")
    values = [{i for i, cell in enumerate(row.cells) if is_value(cell)} for row in sample]
    words = [
        {i for i, cell in enumerate(row.cells) if not is_missing(cell)} - found
        for row, found in zip(sample, values, strict=True)
    ]
    if not any(values):
        raise LectureError("The file has no rows of numbers.")
    enough = min(2, max(map(len, values)))
    rich = [index for index, found in enumerate(values) if len(found) >= enough]
    votes = Counter(column for index in rich for column in values[index])
    votes.subtract(column for index in rich for column in words[index])
    numeric = {column for column, vote in votes.items() if vote > 0}
    first = next((index for index in rich if not words[index] & numeric), rich[0])
    width = Counter(sample[index].reach for index in rich).most_common(1)[0][0]
    if grid.separator != SPACES:  # the last column may be mostly empty
        width = min(
            max(sample[index].reach for index in rich), Counter(len(sample[i].cells) for i in rich).most_common(1)[0][0]
        )

    def belongs(index: int) -> bool:
        """Whether a row above the first clean observation is an observation too, with a gap or a slip in it."""
        fits = len(sample[index].cells) == width or grid.separator != SPACES
        return fits and (bool(values[index] & numeric) or not words[index] & numeric)

    wanted = {folded(name) for name in asked if not is_number(name)}
    above = [index for index in range(first) if wanted & set(map(folded, sample[index].cells))]
    above = [index for index in above if _could_head(sample[index], width, grid.separator, 2)]
    header = above[-1] if above else None
    if header is None:
        heads = [
            i
            for i in range(first)
            if not belongs(i) and _could_head(sample[i], width, grid.separator, len(numeric) / 2)
        ]
        heads = [i for i in heads if not all(_UNIT.fullmatch(label(cell)) for cell in sample[i].cells)]
        header = heads[-1] if heads else None
    if header is None:
        start = first
        while start and belongs(start - 1) and sample[start - 1].reach > 1:
            start -= 1
        names = _commented_header(grid, sample[start].line, width) or [""] * width
    else:
        start = next(index for index in range(header + 1, first + 1) if index == first or belongs(index))
        names = [label(cell) for cell in sample[header].cells]

    body, rows = sample[start:], chain(sample[start:], grid.rows)
    if header is not None and len(names) == width - 1 and _has_row_names(body, grid.separator):
        body, rows = [Row(row.line, row.cells[1:]) for row in body], chain(Row(row.line, row.cells[1:]) for row in rows)
    filled = {column for row in body for column, cell in enumerate(row.cells) if cell != ""}
    index = {0} if any(names) and not names[0] and len(filled) > 2 else set()
    used = [column for column, name in enumerate(names) if (name or column in filled) and column not in index]
    marks = decimal_marks(cell for row in body for cell in row.cells)
    return Table(names, used, rows, start - (header is not None), marks)


def _could_head(row: Row, width: int, separator: str | None, least: float) -> bool:
    if separator == SPACES:
        return len(row.cells) in (width, width - 1)
    return sum(cell != "" for cell in row.cells) >= max(least, 2) or (len(row.cells) == width == 2 and row(0) == "")


def _commented_header(grid: Grid, first_line: int, width: int) -> list[str] | None:
    """The names in the comment just above the observations, if it has one for each column."""
    comment = grid.comments.get(first_line - 1, "")
    separator = grid.separator or SPACES
    for names in (split(comment, separator), split(comment.rstrip(separator), SPACES)):
        if len(names) == width and all(names[1:]) and not any(map(is_value, names)):
            return [label(name) for name in names]
    return None


def _has_row_names(body: list[Row], separator: str | None) -> bool:
    """R's write.table starts each row with a name that the header has no cell for."""
    firsts = [str(row(0)) for row in body]
    if separator == "," and firsts[0].isdigit():  # unless they count the rows, these may be split decimal commas
        return firsts == [str(number) for number in range(1, len(body) + 1)]
    return len(set(firsts)) == len(firsts) and all(first.isdigit() or not is_number(first) for first in firsts)
