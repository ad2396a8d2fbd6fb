"""How a measurement comes about: a bell that stands on a curve, and sprays points as it moves along."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Dots
from seqbayes.visuals.cut import cased, sideways_bell
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.tween import Level
from seqbayes.visuals.visual import Visual
from seqbayes_core import Array, Model

_POINTS, _PEAK = 70, 90.0
_SEED = 105  # whose noise is typical: centred, and of its stated size


@dataclass(frozen=True, eq=False, kw_only=True)
class Measuring(Visual):
    """Lies over data space. The bell is at `x`, and there are points to the left of it."""

    panel: Panel
    model: Model
    weights: Array
    x: Level

    def draw(self) -> Iterator[Mark]:
        panel, color, sd = self.panel, self.panel.look.likelihood, self.model.noise_variance**0.5
        x = np.linspace(*panel.x.range, _POINTS + 2)[1:-1]
        t = self.model.curve(self.weights, x) + sd * np.random.default_rng(_SEED).standard_normal(_POINTS)
        if (passed := x < self.x - 0.07 * panel.x.span).any():
            yield Mark(Dots(panel.points(x[passed], t[passed]), 5.5, panel.box), panel.look.data, 0.75)
        bell = sideways_bell(panel, self.x, float(self.model.curve(self.weights, self.x)[0]), sd, _PEAK)
        yield from cased(bell[[0, -1]], 2.0, color, panel)
        yield from cased(bell, 4.5, color, panel)
