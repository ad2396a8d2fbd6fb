"""The posterior under the prior N(0, I/α) as α changes, and the path of its mean."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Dots, Stroke
from seqbayes.visuals.cut import cased
from seqbayes.visuals.gaussians import Ellipse
from seqbayes.visuals.panel import DASHED, Panel
from seqbayes.visuals.text import RIGHT, label
from seqbayes.visuals.tween import Level, phase
from seqbayes.visuals.visual import Visual, faded
from seqbayes.wording.phrase import Phrase, number, significant
from seqbayes_core import Array, Belief, Model


def ridge_belief(rows: Array, log_alpha: float) -> Belief:
    """`rows` are the likelihood's, in the form of `Belief.rows`."""
    return Belief.from_rows(np.vstack([Belief.isotropic(rows.shape[1] - 1, np.exp(log_alpha)).rows, rows]))


class Reading(NamedTuple):
    """A number that follows its name: factor × α^power."""

    name: Phrase
    right: float
    baseline: float
    power: float = 1.0
    factor: float = 1.0


@dataclass(frozen=True, eq=False, kw_only=True)
class RidgePath(Visual):
    """It lies over a plot of the weights `shown`, and one of the data."""

    weights: Panel
    data: Panel
    shown: tuple[int, ...]
    model: Model
    rows: Array
    log_alpha: Level
    trail: Array  # rows of ln α, falling, and then the mean
    readings: tuple[Reading, Reading]  # the prior's, and the penalty
    law_shown: Level = 0.0  # the misses, and the penalty
    observations: Array  # rows of x and t

    @cached_property
    def belief(self) -> Belief:
        return ridge_belief(self.rows, self.log_alpha)

    def draw(self) -> Iterator[Mark]:
        weights, data, look, mean = self.weights, self.data, self.weights.look, self.belief.mean
        if len(self.shown) == 2:
            circle = Ellipse.of(weights, np.zeros(2), np.exp(-self.log_alpha / 2) * np.eye(2))
            if np.abs(circle.axes).max() < 1e4:
                yield Mark(Stroke(circle.outline, 3.5, weights.box, DASHED), look.prior)
            rim = self._ellipse(self.belief).rim(weights, look.posterior)
            yield from faded(rim, 1 - self.outgrown(self.belief))
        path = self.place(np.vstack([self.trail[self.trail[:, 0] > self.log_alpha, 1:], mean, mean]))
        yield Mark(Stroke(path, 4.0, weights.box), look.highlight, 0.7)
        yield Mark(Dots(path[-1:], 8.0, weights.box), look.highlight)
        if self.law_shown:
            x, t = self.observations.T
            misses = np.column_stack([t, self.model.curve(mean, x)])
            yield data.line(x[:, None], misses, look.likelihood, 2.5).faded(self.law_shown)
        yield from cased(data.points(data.grid, self.model.curve(mean, data.grid)), 5.0, look.highlight, data)
        own = self.readings[0].power
        alpha = significant(np.exp(own * self.log_alpha), 2) ** (1 / own)  # the others follow from what the first shows
        for (name, right, baseline, power, factor), shown in zip(self.readings, (1, self.law_shown), strict=True):
            text = label(look, name + number(factor * alpha**power), right, baseline, 34.0, RIGHT, "prior")
            yield from faded(text.on_a_plate() if baseline > weights.box.top else text.marks, shown)

    def outgrown(self, belief: Belief) -> float:
        """From 0 to 1, as its ellipse gets too large for the plot."""
        if len(self.shown) < 2:
            return 0.0
        return phase(float(np.linalg.norm(self._ellipse(belief).axes[0])) / self.weights.box.width, 0.4, 0.6)

    def _ellipse(self, belief: Belief) -> Ellipse:
        pair = belief.marginal(self.shown)
        return Ellipse.of(self.weights, pair.mean, pair.factor)

    def place(self, weights: Array) -> Array:
        """One weight alone lies on the axis."""
        shown = weights[..., self.shown]
        return self.weights.points(shown[..., 0], shown[..., 1] if len(self.shown) == 2 else 0.5)
