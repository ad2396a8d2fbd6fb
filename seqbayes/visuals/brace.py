"""Braces and frames that point at part of a formula."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Stroke
from seqbayes.visuals.group import Figure
from seqbayes.visuals.visual import Visual

DEPTH = 18.0  # from a brace's ends to its tip
_QUARTER = np.linspace(0, np.pi / 2, 7)


@dataclass(frozen=True, eq=False, kw_only=True)
class Brace(Visual):
    """From `left` to `right` at height y, pointing down (`side` 1) or up (−1) at its label.

    `source` is what the brace asserts, in the words of a formula; it is empty where the label is prose.
    """

    left: float
    right: float
    y: float
    side: int
    color: Color
    label: Visual
    source: str = ""

    def draw(self) -> Iterator[Mark]:
        half, r = (self.right - self.left) / 2, DEPTH / 2
        across = np.concatenate([r - r * np.cos(_QUARTER), half - r + r * np.sin(_QUARTER)])
        down = self.y + self.side * np.concatenate([r * np.sin(_QUARTER), 2 * r - r * np.cos(_QUARTER)])
        halves = [np.column_stack([x, down]) for x in (self.left + across, self.right - across)]
        yield Mark(Stroke(np.array(halves), 2.5), self.color)
        yield from self.label.marks


def frame(box: Box, color: Color, width: float = 3.0) -> Figure:
    return Figure(shape=Stroke(box.outline, width), color=color)
