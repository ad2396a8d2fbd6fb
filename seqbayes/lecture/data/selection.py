"""The rows that a lecturer asks for, with `data.where` and `data.row`."""

import re
from collections.abc import Iterator
from dataclasses import replace

from seqbayes.errors import LectureError
from seqbayes.lecture.data import cells, values
from seqbayes.lecture.data.cells import folded, label
from seqbayes.lecture.data.columns import describe, find
from seqbayes.lecture.data.grid import Row
from seqbayes.lecture.data.tables import Missing, Table
from seqbayes.lecture.messages import count, listing, show, suggestion, within
from seqbayes.lecture.settings.schema import DataSettings


def matching(table: Table, data: DataSettings, usual: values.Usual, is_missing: Missing) -> Table:
    """The table with only the rows that meet `data.where`."""
    for name, wanted in (data.where or {}).items():
        column = find(table, "where", name)
        table = replace(table, rows=_meeting(table, column, wanted, data, usual, is_missing))
    return table


def _meeting(
    table: Table,
    column: int,
    wanted: float | tuple[float, float] | tuple[str, ...],
    data: DataSettings,
    usual: values.Usual,
    is_missing: Missing,
) -> Iterator[Row]:
    rows = list(table.rows)
    given = wanted if isinstance(wanted, tuple) else (wanted, wanted)
    texts = {folded(item) for item in given if isinstance(item, str)}
    present = {f"on line {row.line}": cell for row in rows if not is_missing(cell := row.cell(column))}
    if texts:
        kept = [row for row in rows if folded(row.cell(column)) in texts]
    else:
        valued = {place: cell for place, cell in present.items() if any(map(str.isdigit, str(cell)))}
        dated = values.are_dates(valued)
        with within(f"column {describe(table, column)}"):
            numbers = values.read(valued, data.decimal, usual, data.date_format if dated else None, dated).values
        inside = {
            place for place, value in zip(valued, numbers, strict=True) if float(given[0]) <= value <= float(given[-1])
        }
        kept = [row for row in rows if f"on line {row.line}" in inside]
    held = list(dict.fromkeys(map(label, present.values())))
    condition = f"{table.names[column] or column + 1} = {show(given[0] if len(given) == 1 else wanted)}"
    if not kept:
        offer = suggestion(str(given[0]), held[:1000]) if texts else ""
        raise LectureError(f"No row meets data.where: {condition}.{offer} The column holds: {listing(held, 10)}.")
    if len(kept) < len(rows):
        table.notes.append(f"left out {count(len(rows) - len(kept), 'row')} by data.where: {condition}")
    yield from kept


def turned(table: Table, wanted: str) -> Table:
    """One row of a wide table, as a table of two columns: the header's values, and the row's. Its lines are columns."""
    heads = {c: head for c in table.used if (head := _value_in(table.names[c]))}
    names, found = dict[str, None](), list[Row]()
    for row in table.rows:
        names[label(row.cell(table.used[0]))] = None
        words = [cell for c, cell in enumerate(row.cells) if c not in heads]
        found += [row] * (folded(wanted) in map(folded, words))
    if not found:
        offer = suggestion(wanted, list(names)[:1000])
        raise LectureError(f"There is no row {show(wanted)} for data.row.{offer} The rows are: {listing(names, 10)}.")
    if len(found) > 1:
        lines = listing((str(row.line) for row in found), 5)
        raise LectureError(f"Several rows hold {show(wanted)} (lines {lines}). Single one out with data.where.")
    (row,) = found
    if not heads:
        raise LectureError("data.row takes x from the header, which holds no numbers or dates. Check data.header.")
    if others := [describe(table, c) for c in table.used if c not in heads and cells.is_value(row.cell(c))]:
        table.notes.append(f"left out column{'s' * (len(others) > 1)} {listing(others, 5)}, not headed by a value")
    name = next(label(cell) for cell in row.cells if folded(cell) == folded(wanted))
    rows = (Row(c + 1, [head, row.cell(c)]) for c, head in heads.items())
    return replace(table, names=["", name], units={}, used=[0, 1], dated=set(), rows=rows)


def _value_in(name: str) -> str | None:
    """A column's name if it is a value, or else the year in a name such as "X2019" or "2019 [YR2019]"."""
    found = re.fullmatch(r"[A-Za-z]{0,4} ?((?:1[89]|20)\d\d)(?: \[YR\1])?", name)
    return name if cells.is_value(name) else found[1] if found else None
