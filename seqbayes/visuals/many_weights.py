"""What a model with more than two weights also needs: its basis functions, and every weight's error bar."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Dots, Plate, Stroke
from seqbayes.visuals.panel import Plot
from seqbayes.visuals.tween import Level, Tint, phase
from seqbayes.visuals.weight_space import CROSS
from seqbayes_core import Array, Belief, Model
from seqbayes_core.tempering import tempered


@dataclass(frozen=True, eq=False, kw_only=True)
class BasisPlot(Plot):
    """Each φ_j(x), drawn from left to right, one after another, as `drawn` goes to 1."""

    model: Model
    featured: tuple[int, ...] = ()
    drawn: Level = 0.0

    def draw(self) -> Iterator[Mark]:
        panel, look = self.panel, self.panel.look
        functions = self.model.features(panel.grid).T
        yield from panel.backing
        for j, values in enumerate(functions):
            start = 0.7 * j / len(functions)
            if (count := round(phase(self.drawn, start, start + 0.3) * values.size)) > 1:
                color, width = (look.highlight, 5.0) if j in self.featured else (look.muted, 3.0)
                yield panel.line(panel.grid[:count], values[:count], color, width)
        yield from panel.legend


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightBars(Plot):
    """Each weight's mean ± 1σ against its index, with the `featured` ones picked out."""

    belief: Annotated[Belief, tempered]
    color: Tint
    featured: tuple[int, ...]
    truth: Array | None = None
    truth_shown: Level = 0.0

    def draw(self) -> Iterator[Mark]:
        panel, look, belief = self.panel, self.panel.look, self.belief
        index, pitch = np.arange(belief.size), float(panel.gain[0])
        yield from panel.backing
        for j in self.featured:
            yield Mark(
                Plate(Box(*panel.points(j - 0.4, panel.y.high), *panel.points(j + 0.4, panel.y.low))), look.text, 0.13
            )
        ends = belief.mean[:, None] + belief.sd[:, None] * (-1, 1)
        yield panel.line(index[:, None], ends, self.color, min(5.0, pitch / 3))
        yield Mark(Dots(panel.points(index, belief.mean), min(6.5, pitch / 2.8), panel.box), self.color)
        if self.truth is not None:
            crosses = panel.points(index, self.truth)[:, None, None] + min(7.0, pitch / 3) * CROSS
            yield Mark(Stroke(crosses.reshape(-1, 2, 2), 3.0, panel.box), look.truth, self.truth_shown)
        yield from panel.legend
