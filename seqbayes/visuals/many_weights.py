"""What a model with more than two weights also needs: its basis functions, and every weight's error bar."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Dots, Plate, Stroke
from seqbayes.visuals.panel import Plot
from seqbayes.visuals.tween import Level, Tint, phase, straight
from seqbayes.visuals.weight_space import CROSS
from seqbayes_core import Array, Belief, Model
from seqbayes_core.tempering import tempered


@dataclass(frozen=True, eq=False, kw_only=True)
class BasisPlot(Plot):
    """Each φ_j(x) is `scaled` by its weight, and `stacked` onto the sum of those before."""

    model: Model
    weights: Array
    lanes: Array  # the height about which each is drawn, and last that of their sum
    gains: tuple[float, float] = (1.0, 1.0)  # by which a function is drawn larger in its lane, and in the sum
    scaled: Level = 0.0
    stacked: Level = 0.0

    def content(self) -> Iterator[Mark]:
        panel, look, grid = self.panel, self.panel.look, self.panel.grid
        pieces = self.model.features(grid).T * straight(1, self.weights, self.scaled)[:, None]
        sums = self.lanes[-1] + self.gains[1] * np.vstack([0 * grid, np.cumsum(pieces, axis=0)])
        own, done = self.lanes[:-1, None] + self.gains[0] * pieces, self.stacked * len(pieces)
        for j, heights in enumerate(own):
            yield panel.line(grid, heights, look.text, 3.0).faded(0.85 - 0.45 * phase(done, j, j + 1))
        if done:
            j = min(int(done), len(pieces) - 1)
            rising = phase(done, j, j + 1)
            yield panel.line(grid, sums[j], look.highlight, 5.0).faded((j > 0) * (1 - phase(done, j + 0.6, j + 1)))
            lifted = straight(own[j], sums[j + 1], rising)
            yield panel.line(grid, lifted, look.highlight, 3 + 2 * rising).faded(phase(done, j, j + 0.3))


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightBars(Plot):
    """Each weight's mean ± 1σ against its index, with the `featured` ones picked out."""

    belief: Annotated[Belief, tempered]
    color: Tint
    featured: tuple[int, ...]
    truth: Array | None = None
    truth_shown: Level = 0.0

    def content(self) -> Iterator[Mark]:
        panel, look, belief = self.panel, self.panel.look, self.belief
        index, pitch = np.arange(belief.size), float(panel.gain[0])
        for j in self.featured:
            yield Mark(
                Plate(Box(*panel.points(j - 0.4, panel.y.high), *panel.points(j + 0.4, panel.y.low))), look.text, 0.13
            )
        ends = belief.mean[:, None] + belief.sd[:, None] * (-1, 1)
        yield panel.line(index[:, None], ends, self.color, min(5.0, pitch / 3))
        yield Mark(Dots(panel.points(index, belief.mean), min(4.5, pitch / 2.8), panel.box), self.color)
        if self.truth is not None:
            crosses = panel.points(index, self.truth)[:, None, None] + min(7.0, pitch / 3) * CROSS
            yield Mark(Stroke(crosses.reshape(-1, 2, 2), 3.0, panel.box), look.truth, self.truth_shown)
