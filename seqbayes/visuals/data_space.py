"""Data space: the observations, and the functions that a belief allows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import numpy as np

from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import CIRCLE, Between, Bundle, Stroke
from seqbayes.visuals import cut
from seqbayes.visuals.belief_view import BeliefView
from seqbayes.visuals.panel import DASHED
from seqbayes.visuals.tween import Level, by_itself, phase, straight
from seqbayes.visuals.visual import faded
from seqbayes_core import Array, Belief, Model, Prediction


@dataclass(frozen=True, eq=False, kw_only=True)
class DataSpace(BeliefView):
    """In the user's units. The samples show the doubt about y(x); the ribbon adds the noise to it."""

    prediction: Annotated[Prediction, by_itself]
    x: Array = field(default_factory=lambda: np.empty(0))
    t: Annotated[Array, straight] = field(default_factory=lambda: np.empty(0))
    settled: int = 0  # the observations after these are the newest
    arrival: Level = 1.0  # how far the newest have come in
    fresh: Level = 0.0  # how much they stand out, in the likelihood's colour
    hypothetical: bool = False  # whether the newest is drawn hollow
    noise_bar: Level = 0.0  # the newest one's error bar, in noise standard deviations
    ribbon: float = 1.0  # the half-width of the prediction, in standard deviations
    ribbon_shown: Level = 0.0
    centred: bool = False  # each ribbon is drawn less its mean
    ghost: Prediction | None = None  # an earlier prediction, whose ribbon stays as an outline
    ghost_shown: Level = 0.0
    truth: Array | None = None  # its graph: a row of x, and a row of heights
    painted: Annotated[Array | None, straight] = None  # the range of x that has a ribbon so far, if not all
    cursor: Level = 0.0  # an x at which the bundle is cut
    cursor_shown: Level = 0.0
    spread_shown: Level = 0.0  # there, the prediction as a bar
    spread_share: Level = 1.0  # of the ribbon, that the bar spans
    doubt_shown: Level = 0.0  # there, its part that is not noise
    crossings_shown: Level = 0.0  # where the samples cross the cut
    piled: Level = 0.0  # how far those have moved aside, into a histogram
    bell_shown: Level = 0.0
    bell_area: float = 0.0  # its standard deviation times its peak in panel widths; negative if it points left
    noise_added: Level = 0.0  # the share of the noise's variance by which the bell is widened

    @property
    def model(self) -> Model:
        return self.prediction.model

    @property
    def belief(self) -> Belief:
        return self.prediction.belief

    @cached_property
    def samples(self) -> Array:
        return self.draws.weights(self.belief)

    def content(self) -> Iterator[Mark]:
        panel, look, grid = self.panel, self.panel.look, self.panel.grid
        yield from faded(self._ribbon(), self.ribbon_shown)
        if self.samples_shown and self.draws.count:
            ink = float(np.clip(3.2 / self.draws.count**0.52 * min(panel.box.height / 500, 1) ** 0.5, 0.03, 0.85))
            width = float(np.interp(panel.box.height, (220, 400), (1.4, 2.0)))
            bundle = Bundle(self.model, self.samples, panel.box, panel.x.range, panel.y.range, width, ink)
            yield Mark(bundle, self.color, self.samples_shown)
        if self.ghost is not None and self.ghost_shown:
            yield panel.line(grid, self._edges(self.ghost, grid), look.prior, 2.5, DASHED).faded(self.ghost_shown)
        if self.ribbon_shown and not self.centred:
            x = self._painted
            yield panel.line(x, self.prediction.mean(x), self.color.mixed(look.text, 0.25), 5.0).faded(
                self.ribbon_shown
            )
        if self.truth is not None and self.truth_shown:
            yield panel.line(self.truth[0], self.truth[1], look.truth, 4.5, DASHED).faded(self.truth_shown)
        for weights, color, opacity in self.featured():
            yield from faded(cut.cased(panel.points(grid, self.model.curve(weights, grid)), 5.0, color, panel), opacity)
        yield from cut.marks(self)
        yield from self._observations()

    @property
    def misses_samples(self) -> bool:
        """Whether there are sampled curves, and fewer than one in twenty of them pass through the panel."""
        heights = self.model.curve(self.samples[:200], self.panel.grid)
        crossing = (heights.max(axis=1) > self.panel.y.low) & (heights.min(axis=1) < self.panel.y.high)
        return bool(20 * crossing.sum() < crossing.size)

    @property
    def _painted(self) -> Array:
        grid = self.panel.grid
        return grid if self.painted is None else np.clip(grid, self.painted[0], self.painted[1])

    def _edges(self, prediction: Prediction, x: Array) -> Array:
        return np.outer([1, -1], prediction.reach(x, self.ribbon)) if self.centred else prediction.edges(x, self.ribbon)

    def _ribbon(self) -> Iterator[Mark]:
        panel, x = self.panel, self._painted
        edges = self._edges(self.prediction, x)
        upper, lower = panel.down(edges)
        yield Mark(Between(panel.across(x), upper, lower, panel.box), self.color, 0.22)
        yield panel.line(x, edges, self.color, 2.0).faded(0.8)

    def _dot(self, count: float) -> tuple[float, float]:
        """The radius and opacity of so many observations: a crowd must not hide the curves."""
        largest = float(np.clip(0.33 * np.sqrt(self.panel.box.width), 5.0, 8.0))
        return max(largest * (25 / max(count, 25)) ** 0.27, 1.5), max((200 / max(count, 200)) ** 0.4, 0.3)

    def _observations(self) -> Iterator[Mark]:
        panel, look = self.panel, self.panel.look
        dot, solid = self._dot(self.settled + self.arrival * (self.x.size - self.settled))
        # The newest lie over the others only while they stand out. After that, rims no longer cut into neighbours.
        old = self.settled if self.arrival < 1 or self.fresh or self.hypothetical else self.x.size
        if old:
            yield from self.dots(panel.points(self.x[:old], self.t[:old]), dot, look.data, solid)
        new = panel.points(self.x[old:], self.t[old:])
        if not len(new) or not self.arrival:
            return
        color = look.data.mixed(look.likelihood, self.fresh)
        if len(new) > 1:
            dot, solid = self._dot(self.x.size)
            yield from self.dots(new, dot, color, self.arrival * solid)
            return
        if self.noise_bar:
            (x, y), reach = new[0], self.noise_bar * np.sqrt(self.prediction.noise_variance) * panel.gain[1]
            yield from faded(cut.cased(cut.error_bar(x, y - reach, y + reach), 4.0, look.likelihood, panel), self.fresh)
        radius = dot + self.fresh * (1.35 * self._dot(1)[0] - dot)
        if self.arrival < 1:  # a ring closes in on the spot, to lead the eye there
            ring = Stroke(new + (radius + 70 * (1 - self.arrival)) * CIRCLE, 4.0, panel.box)
            yield Mark(ring, color, phase(self.arrival, 0, 0.3) * (1 - phase(self.arrival, 0.8, 1)))
        yield from self.dots(new, radius, color, phase(self.arrival, 0.4, 1) * max(solid, self.fresh))
        if self.hypothetical:
            yield from self.dots(new, radius / 2, look.panel, phase(self.arrival, 0.4, 1))
