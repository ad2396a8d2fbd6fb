"""A data file as rows of cells, before anything is known about what they mean."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from seqbayes.errors import LectureError
from seqbayes.lecture.data.cells import Cell
from seqbayes.lecture.settings.kinds import MAX_ROWS

SPACES = " "
SAMPLE_ROWS = 500  # the layout is judged from this many; the rest stream past
MAX_LINES = 4 * MAX_ROWS  # blank lines and comments included


class Row(NamedTuple):
    line: int
    cells: list[Cell]

    def cell(self, column: int) -> Cell:
        return self.cells[column] if column < len(self.cells) else ""

    @property
    def reach(self) -> int:
        """The number of cells up to the last that is not empty."""
        reach = len(self.cells)
        while reach and self.cells[reach - 1] == "":
            reach -= 1
        return reach


@dataclass(frozen=True)
class Grid:
    rows: Iterator[Row]  # none is empty or a comment
    above: int = 0  # lines that hold something, above the stated header
    separator: str | None = None  # None in a workbook
    comments: dict[int, str] = field(default_factory=dict)  # under their line numbers, without the #
    doubtful: frozenset[int] = frozenset()  # the comments that could be observations


def too_many_rows() -> LectureError:
    return LectureError(f"There are more than {MAX_ROWS:,} rows, which is the limit. Keep a sample of them.")
