"""prior × likelihood at a few marked weights, as numbers over bars, and the one rescaling that follows."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.look import Look
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Plate
from seqbayes.visuals.text import LEFT, SMALLEST, label
from seqbayes.visuals.tween import Level, phase, straight
from seqbayes.visuals.visual import Visual, faded
from seqbayes.wording.phrase import Phrase, number, significant
from seqbayes_core import Array

LETTERS = "ABC"
_SIZE = 30.0
_GAPS = np.array([42, 36, 36, 44])  # before each column, at least
_ROLES = ("prior", "likelihood", "text", "posterior")


def _shown(values: Array, digits: int) -> Array:
    return np.array([significant(value, digits) for value in np.ravel(values)]).reshape(np.shape(values))


@dataclass(frozen=True, eq=False, kw_only=True)
class ProductTable(Visual):
    """A row for each marked point. `filled` counts the columns that have appeared."""

    look: Look
    box: Box
    names: tuple[Phrase, ...]
    heights: Array  # the prior's density and the likelihood, as two columns
    factor: float  # that makes the product a density
    filled: Level = 0.0

    @cached_property
    def numbers(self) -> Array:
        """Its four columns, to as many digits as there is room for. Each follows from the rounded ones before it."""
        for digits in (3, 2, 1):
            heights = _shown(self.heights, digits)
            product = _shown(heights.prod(axis=1), digits)
            numbers = np.column_stack([heights, product, _shown(product * _shown(np.array(self.factor), 3), digits)])
            if self._widths(numbers).sum() <= self.box.width - _GAPS.sum():
                break
        return numbers

    def _widths(self, numbers: Array) -> Array:
        return np.array([max(label(self.look, number(v), 0, 0, _SIZE).width for v in column) for column in numbers.T])

    def draw(self) -> Iterator[Mark]:
        look, box, numbers = self.look, self.box, self.numbers
        widths = self._widths(numbers)
        gaps = _GAPS + np.clip(box.width - _GAPS.sum() - widths.sum() - 140, 0, 300) * np.array([0.03, 0.1, 0.1, 0.25])
        widths = _filled(widths, box.width - gaps.sum())
        lefts = box.left + np.cumsum(gaps + widths) - widths
        rooms = np.diff([*lefts, box.right + 10]) - 10
        rows = box.top + 88 + 72 * np.arange(len(numbers))
        own = np.array([*numbers[:, :2].max(axis=0), *[numbers[:, 2:].max()] * 2])
        longest = np.minimum(numbers.max(), 10 * own)  # one scale, unless that leaves a column too short to see
        bars = widths.min() * numbers / longest
        for letter, y in zip(LETTERS, rows.tolist(), strict=False):
            yield from label(look, Phrase.literal(letter), box.left, y, 34.0, LEFT, "highlight").marks
        signs = [Phrase("", ""), Phrase.math("times", "×"), Phrase.math("=", "="), Phrase.math("->", "→")]
        for column, (role, x) in enumerate(zip(_ROLES, lefts.tolist(), strict=True)):
            u, sign_at = min(max(self.filled - column, 0), 1), float(x - gaps[column] / 2)
            marks = list(label(look, self.names[column], x, box.top + 20, _SIZE, LEFT, role, rooms[column]).marks)
            if column == 3:
                by = Phrase.math("times", "×") + number(self.factor)
                marks += label(look, by, sign_at, box.top + 55, SMALLEST, role="highlight").marks
            for y, value, bar in zip(rows.tolist(), numbers[:, column], bars, strict=True):
                marks += label(look, signs[column], sign_at, y, _SIZE).marks
                marks += label(look, number(value), x, y, _SIZE, LEFT, role).marks
                grown = straight(bar[2] if column == 3 else 0, bar[column], phase(u, 0.3, 1))
                marks.append(Mark(Plate(Box(x, y + 10, x + max(grown, 2), y + 24)), look.role(role)))
            yield from faded(marks, phase(u, 0, 0.3))


def _filled(widths: Array, total: float) -> Array:
    """With the narrowest raised to one level, so that they add up to a total."""
    ordered = np.sort(widths)[::-1]
    level = min((total - ordered[:k].sum()) / (ordered.size - k) for k in range(ordered.size))
    return np.asarray(np.maximum(widths, level))
