"""Finding the table in a grid: where its observations start, and what its columns are called."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from statistics import mode

from seqbayes.errors import LectureError
from seqbayes.lecture.cells import Cell, decimal_marks, is_number, is_value
from seqbayes.lecture.grid import SAMPLE_ROWS, SPACES, Grid, Row
from seqbayes.lecture.textfile import split

_MAX_COLUMNS = 2_000
_YEAR = re.compile(r"(1[89]|20)\d\d")
_UNIT = re.compile(r"[(\[（].*[)\]）]|-?")


@dataclass(frozen=True)
class Table:
    names: list[str]  # one for each column; "" where it has none
    used: list[int]  # the columns that hold anything, apart from an unnamed index
    rows: Iterator[Row]
    passed_over: int  # lines of titles and units
    decimal_marks: set[str]
    doubt: str | None  # how the first row was read, if it could be a header or an observation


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
    survey = _Survey(sample, grid.separator == SPACES, is_missing)
    header = survey.header(asked)
    top = survey.start(None)
    commented, doubt = _commented_header(grid, sample[top].line, survey.width), None
    if header is None and not commented:
        header, doubt = survey.doubtful_header(top)
    start = survey.start(header)
    body, rest = sample[start:], grid.rows
    if header is None:
        names = commented or [""] * survey.width
    else:
        names = [label(cell) for cell in sample[header].cells]
        if len(names) == survey.width - 1 and _has_row_names(body, grid.separator):
            body, rest = list(map(_without_name, body)), map(_without_name, rest)
    filled = {column for row in body for column, cell in enumerate(row.cells) if cell != ""}
    used = [column for column, name in enumerate(names) if name or column in filled]
    if len(used) > 2 and any(names) and not names[used[0]]:  # the index that R and pandas write
        del used[0]
    marks = decimal_marks(cell for row in body for cell in row.cells)
    return Table(names, used, chain(body, rest), start - (header is not None), marks, doubt)


class _Survey:
    """What the first rows show. Rows are known by their place in the sample.

    `numeric` are the columns that mostly hold values, and `first` is the first row with no words in them.
    """

    def __init__(self, rows: list[Row], spaced: bool, is_missing: Callable[[Cell], bool]) -> None:
        if not rows:
            raise LectureError("The file is empty.")
        if max(len(row.cells) for row in rows) > _MAX_COLUMNS:
            raise LectureError(f"There are more than {_MAX_COLUMNS:,} columns, which is the limit.")
        self.rows, self.spaced = rows, spaced
        self.values = [{column for column, cell in enumerate(row.cells) if is_value(cell)} for row in rows]
        self.words = [
            {column for column, cell in enumerate(row.cells) if column not in values and not is_missing(cell)}
            for row, values in zip(rows, self.values, strict=True)
        ]
        if not any(self.values):
            raise LectureError("The file has no rows of plain numbers.")
        enough = min(2, max(map(len, self.values)))
        rich = [index for index, values in enumerate(self.values) if len(values) >= enough]
        votes = Counter(column for index in rich for column in self.values[index])
        votes.subtract(column for index in rich for column in self.words[index])
        self.numeric = {column for column, vote in votes.items() if vote > 0}
        self.first = next((index for index in rich if not self.words[index] & self.numeric), rich[0])
        self.width = min(mode(len(rows[index].cells) for index in rich), max(rows[index].reach for index in rich))

    def header(self, asked: Sequence[str]) -> int | None:
        """The last row above the observations that holds a name asked for or, failing that, a name for most columns."""
        above = [index for index in reversed(range(self.first)) if self._could_head(self.rows[index])]
        wanted = set(map(folded, asked)) - {str(number) for number in range(1, self.width + 1)}
        # In "country,2019,2020" only the names asked for tell the header from an observation.
        years = [0] if self.first == 0 and len(wanted) == 2 and all(map(is_number, wanted)) and self.rows[1:] else []
        named = (index for index in above + years if wanted & set(map(folded, self.rows[index].cells)))
        wordy = (index for index in above if not self._is_observation(index) and self._names_most(index))
        return next(chain(named, wordy), None)

    def doubtful_header(self, top: int) -> tuple[int | None, str | None]:
        """Whether a first row with numbers in it, as "country,2019,2020", is a header, and what to say about it."""
        row, below, values = self.rows[top], self.rows[top + 1 :], self.values[top]
        years = len({row.cell(column) for column in values if _is_year(row.cell(column))}) == len(values) > 0
        if years and all(2 * sum(_is_year(other.cell(column)) for other in below) < len(below) for column in values):
            return top, f"took line {row.line} for the header (if it is an observation, add a header above it)"
        if years or self.words[top]:
            return None, f"took line {row.line} for an observation (if it is the header, give x and t by their names)"
        return None, None

    def start(self, header: int | None) -> int:
        """The first observation, which may come before `first` if it has a gap or a slip in it."""
        if header is not None:
            return next(filter(self._is_observation, range(header + 1, self.first)), max(self.first, header + 1))
        start = self.first
        while start and self._is_observation(start - 1) and self.rows[start - 1].reach > 1:
            start -= 1
        return start

    def _is_observation(self, index: int) -> bool:
        fits = len(self.rows[index].cells) == self.width or not self.spaced or not self.words[index]
        return fits and (bool(self.values[index] & self.numeric) or not self.words[index] & self.numeric)

    def _could_head(self, row: Row) -> bool:
        if self.spaced:
            return len(row.cells) in (self.width, self.width - 1)
        return row.reach > 1

    def _names_most(self, index: int) -> bool:
        is_units = all(_UNIT.fullmatch(label(cell)) for cell in self.rows[index].cells)
        return not is_units and 2 * len(self.words[index]) >= len(self.numeric)


def _is_year(cell: Cell) -> bool:
    return _YEAR.fullmatch(label(cell)) is not None


def _without_name(row: Row) -> Row:
    return Row(row.line, row.cells[1:])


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
    firsts = [str(row.cell(0)) for row in body]
    if separator == "," and firsts[0].isdigit():  # unless they count the rows, these may be split decimal commas
        return firsts == [str(number) for number in range(1, len(body) + 1)]
    return len(set(firsts)) == len(firsts) and all(first.isdigit() or not is_number(first) for first in firsts)
