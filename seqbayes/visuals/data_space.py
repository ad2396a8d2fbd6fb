"""Data space: the observations, and the functions that a belief allows."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Annotated

import numpy as np

from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import CIRCLE, Between, Bundle, Stroke, segment
from seqbayes.visuals.belief_view import BeliefView
from seqbayes.visuals.panel import DASHED, DOTTED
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
    ghost: Prediction | None = None  # an earlier prediction, whose ribbon stays as an outline
    ghost_shown: Level = 0.0
    truth: Array | None = None  # at `panel.grid`
    cursor: Level = 0.0  # an x at which the ribbon is measured
    cursor_shown: Level = 0.0

    @property
    def model(self) -> Model:
        return self.prediction.model

    @property
    def belief(self) -> Belief:
        return self.prediction.belief

    @cached_property
    def samples(self) -> Array:
        return self.draws.weights(self.belief)

    def draw(self) -> Iterator[Mark]:
        panel, look, grid = self.panel, self.panel.look, self.panel.grid
        yield from panel.backing
        yield from faded(self._ribbon(), self.ribbon_shown)
        if self.samples_shown and self.draws.count:
            ink = float(np.clip(3.2 / self.draws.count**0.52 * min(panel.box.height / 500, 1) ** 0.5, 0.03, 0.85))
            width = 2.0 if panel.box.height > 300 else 1.4
            bundle = Bundle(self.model, self.samples, panel.box, panel.x.range, panel.y.range, width, ink)
            yield Mark(bundle, self.color, self.samples_shown)
        if self.ghost is not None and self.ghost_shown:
            yield panel.line(grid, self.ghost.edges(grid, self.ribbon), look.prior, 2.5, DASHED).faded(self.ghost_shown)
        if self.ribbon_shown:
            mean = self.prediction.mean(grid)
            yield panel.line(grid, mean, self.color.mixed(look.text, 0.25), 5.0).faded(self.ribbon_shown)
        if self.truth is not None and self.truth_shown:
            yield panel.line(grid, self.truth, look.truth, 4.5, DASHED).faded(self.truth_shown)
        for weights, color, opacity in self.featured():
            yield panel.line(grid, self.model.curve(weights, grid), color, 5.0).faded(opacity)
        yield from faded(self._cursor(), self.cursor_shown)
        yield from self._observations()
        yield from panel.legend

    @property
    def misses_samples(self) -> bool:
        """Whether there are sampled curves, and fewer than one in twenty of them pass through the panel."""
        heights = self.model.curve(self.samples[:200], self.panel.grid)
        crossing = (heights.max(axis=1) > self.panel.y.low) & (heights.min(axis=1) < self.panel.y.high)
        return bool(20 * crossing.sum() < crossing.size)

    def _ribbon(self) -> Iterator[Mark]:
        panel = self.panel
        edges = self.prediction.edges(panel.grid, self.ribbon)
        upper, lower = panel.down(edges)
        yield Mark(Between(panel.across(panel.grid), upper, lower, panel.box), self.color, 0.22)
        yield panel.line(panel.grid, edges, self.color, 2.0).faded(0.8)

    def _cursor(self) -> Iterator[Mark]:
        panel, look = self.panel, self.panel.look
        yield panel.line(self.cursor, panel.y.range, look.text, 3.0, DOTTED)
        yield panel.line(self.cursor, self.prediction.edges(self.cursor, self.ribbon)[:, 0], look.text, 5.0)

    def _dot(self, count: float) -> tuple[float, float]:
        """The radius and opacity of so many observations: a crowd must not hide the curves."""
        largest = float(np.clip(0.33 * np.sqrt(self.panel.box.width), 5.0, 8.0))
        return max(largest * (25 / max(count, 25)) ** 0.27, 1.5), max((200 / max(count, 200)) ** 0.4, 0.3)

    def _observations(self) -> Iterator[Mark]:
        panel, look = self.panel, self.panel.look
        dot, solid = self._dot(self.settled + self.arrival * (self.x.size - self.settled))
        if self.settled:
            yield from self.dots(panel.points(self.x[: self.settled], self.t[: self.settled]), dot, look.data, solid)
        new = panel.points(self.x[self.settled :], self.t[self.settled :])
        if not len(new) or not self.arrival:
            return
        color = look.data.mixed(look.likelihood, self.fresh)
        if len(new) > 1:
            dot, solid = self._dot(self.x.size)
            yield from self.dots(new, dot, color, self.arrival * solid)
            return
        if self.noise_bar:
            (x, y), reach = new[0], self.noise_bar * np.sqrt(self.prediction.noise_variance) * panel.gain[1]
            caps = [segment(x - 10, end, x + 10, end) for end in (y - reach, y + reach)]
            bar = np.array([segment(x, y - reach, x, y + reach), *caps])
            yield Mark(Stroke(bar, 8.0, panel.box), look.panel, self.fresh)
            yield Mark(Stroke(bar, 4.0, panel.box), look.likelihood, self.fresh)
        radius = dot + self.fresh * (1.35 * self._dot(1)[0] - dot)
        if self.arrival < 1:  # a ring closes in on the spot, to lead the eye there
            ring = Stroke(new + (radius + 70 * (1 - self.arrival)) * CIRCLE, 4.0, panel.box)
            yield Mark(ring, color, phase(self.arrival, 0, 0.3) * (1 - phase(self.arrival, 0.8, 1)))
        yield from self.dots(new, radius, color, phase(self.arrival, 0.4, 1) * max(solid, self.fresh))
        if self.hypothetical:
            yield from self.dots(new, radius / 2, look.panel, phase(self.arrival, 0.4, 1))
