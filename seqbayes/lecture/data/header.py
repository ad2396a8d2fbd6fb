"""The names and units of a table's columns, from the rows or the comment above it."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import accumulate

from seqbayes.lecture.data.cells import Cell, is_date, is_number, label
from seqbayes.lecture.data.grid import SPACES, Grid, Row
from seqbayes.lecture.data.textfile import split

_UNIT = re.compile(r"[(\[（](.*)[)\]）]|-?")
_BARE_UNIT = re.compile(
    r"[%°℃$€£¥].{0,2}|\w{1,4}[/²³]\w{0,3}[²³]?|[kcmµμn]?[mgsLlVAJW]"
    r"|k?Pa|k?Hz|kWh|mph|ft|in|lbs?|min|hr?|sec|days|years|ppm"
)


def is_units(row: Row, *, bare: bool = False) -> bool:
    """Whether it holds only units: in brackets or, if they may be `bare`, common ones."""
    return all(_UNIT.fullmatch(text) or (bare and _BARE_UNIT.fullmatch(text)) for text in map(label, row.cells))


def without_lead(cells: list[Cell], width: int | None) -> list[Cell]:
    """Between spaces, a word such as "Data:" may stand before the names."""
    return cells[1:] if len(cells) - 1 == width and str(cells[0]).endswith(":") else cells


def names(
    above: list[Row], main: int, filled: Collection[int], width: int | None
) -> tuple[list[str], dict[int, str], int]:
    """The columns' names, their units, and how many of the rows `above` the body these came from.

    Row `main` names them if it can. If it leaves some of the `filled` ones unnamed or alike, the header is stacked:
    from its lowest row upward, each row adds to the names that are still unclear.
    """
    found = [label(cell) for cell in without_lead(above[main].cells, width)]
    unit_rows = [row for row in above[main + 1 :] if is_units(row, bare=True) and len(row.cells) == len(found)][:1]
    units = {c: label(cell).strip("([（）])- ") for row in unit_rows for c, cell in enumerate(row.cells)}
    stack = [row for row in above if len(row.cells) == len(found) and row.reach > 1 and row not in unit_rows]
    if width or len(stack) < 2 or not _unclear(found, filled):
        return found, units, 1 + len(unit_rows)
    found, read = [label(cell) for cell in stack.pop().cells], 1
    while stack and (unclear := _unclear(found, filled)):
        upper = [label(cell) for cell in stack.pop().cells]
        # Of the cells that a merged one spans, all but the first are empty.
        merged: list[str] = list(accumulate(upper, lambda left, cell: cell or left, initial=""))[1:]
        for c in unclear:
            found[c] = f"{merged[c]} {found[c]}".strip() if found[c] else upper[c]
        read += 1
    return found, units, read + len(unit_rows)


def _unclear(names: list[str], filled: Collection[int]) -> list[int]:
    uses = Counter(names)
    return [c for c, name in enumerate(names) if c in filled and (not name or uses[name] > 1)]


def commented(grid: Grid, line: int, width: int) -> list[str] | None:
    """The names in the comment on this line, if it has one for each column."""
    comment, separator = grid.comments.get(line, ""), grid.separator or SPACES
    for words in (split(comment, separator), split(comment.rstrip(separator), SPACES)):
        if len(words) == width and all(words[1:]) and not any(is_number(word) or is_date(word) for word in words):
            return [label(word) for word in words]
    return None


def has_row_names(body: list[Row], separator: str | None) -> bool:
    """R's write.table starts each row with a name that the header has no cell for."""
    firsts = [str(row.cell(0)) for row in body]
    if separator == "," and firsts[0].isdigit():  # unless they count the rows, these may be split decimal commas
        return firsts == [str(number) for number in range(1, len(body) + 1)]
    return len(set(firsts)) == len(firsts) and all(first.isdigit() or not is_number(first) for first in firsts)
