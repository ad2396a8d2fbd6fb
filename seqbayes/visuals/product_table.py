"""prior × likelihood at a few marked weights, as numbers over bars, and the one rescaling that follows."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.look import Look
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Plate
from seqbayes.visuals.text import LEFT, label
from seqbayes.visuals.tween import Level, phase, straight
from seqbayes.visuals.visual import Visual, faded
from seqbayes.wording.phrase import Phrase, number
from seqbayes_core import Array

LETTERS = "ABC"
_ROLES = ("prior", "likelihood", "text", "posterior")


def _shown(values: Array) -> Array:
    return np.array([float(f"{value:.3g}") for value in np.ravel(values)]).reshape(np.shape(values))


@dataclass(frozen=True, eq=False, kw_only=True)
class ProductTable(Visual):
    """A row for each marked point. `filled` counts the columns that have appeared."""

    look: Look
    box: Box
    names: tuple[Phrase, ...]
    heights: Array  # the prior's density and the likelihood, as two columns
    factor: float  # that makes the product a density
    filled: Level = 0.0

    @property
    def numbers(self) -> Array:
        """Its four columns. Each follows from the rounded ones before it."""
        heights = _shown(self.heights)
        product = _shown(heights.prod(axis=1))
        return np.column_stack([heights, product, _shown(product * _shown(np.array(self.factor)))])

    def draw(self) -> Iterator[Mark]:
        look, box, numbers = self.look, self.box, self.numbers
        lefts = box.left + 50 + (box.width - 50) * np.array([0, 0.245, 0.49, 0.82])
        rows, length = box.top + 84 + 76 * np.arange(len(numbers)), 0.175 * (box.width - 50)
        own = np.array([*numbers[:, :2].max(axis=0), *[numbers[:, 2:].max()] * 2])
        longest = np.minimum(numbers.max(), 10 * own)  # one scale, unless that leaves a column too short to see
        bars = length * numbers / longest
        for letter, y in zip(LETTERS, rows, strict=False):
            yield from label(look, Phrase.literal(letter), box.left, y, 34.0, LEFT, "highlight").marks
        signs = [Phrase("", ""), Phrase.math("times", "×"), Phrase.math("=", "="), Phrase.math("->", "→")]
        for column, (role, x) in enumerate(zip(_ROLES, lefts.tolist(), strict=True)):
            u = min(max(self.filled - column, 0), 1)
            marks = list(label(look, self.names[column], x, box.top + 26, 30.0, LEFT, role, 1.25 * length).marks)
            sign_at = x - (62 if column == 3 else 30)
            if column == 3:
                by = Phrase.math("times", "×") + number(self.factor)
                marks += label(look, by, sign_at - 6, box.top + 26, 30.0, role="highlight").marks
            for y, value, bar in zip(rows.tolist(), numbers[:, column], bars, strict=True):
                marks += label(look, signs[column], sign_at, y, 30.0).marks
                marks += label(look, number(value), x, y, 30.0, LEFT, role).marks
                grown = straight(bar[2] if column == 3 else 0, bar[column], phase(u, 0.3, 1))
                marks.append(Mark(Plate(Box(x, y + 10, x + max(grown, 2), y + 24)), look.role(role)))
            yield from faded(marks, phase(u, 0, 0.3))
