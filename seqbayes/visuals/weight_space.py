"""Weight space: the belief about one or two weights, and the likelihood that meets it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Between, Stroke
from seqbayes.visuals.belief_view import BeliefView
from seqbayes.visuals.gaussians import BAND, THINNEST, Ellipse, band_marks
from seqbayes.visuals.panel import DASHED, Panel
from seqbayes.visuals.tween import Level, phase, straight
from seqbayes.visuals.visual import faded
from seqbayes_core import Array, Belief, Likelihood
from seqbayes_core.tempering import tempered

CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]], float)

marginal = lru_cache(16)(Belief.marginal)


@lru_cache(8)
def _ellipse(panel: Panel, belief: Belief) -> Ellipse:
    return Ellipse.of(panel, belief.mean, belief.factor)


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightSpace(BeliefView):
    """The marginal of the weights `shown`. Colour is relative to each density's own peak."""

    belief: Annotated[Belief, tempered]
    belief_shown: Level = 1.0
    shown: tuple[int, ...]
    ellipse_shown: Level = 1.0
    ghost: Annotated[Belief | None, tempered] = None  # the prior, left behind as an outline
    ghost_color: Color | None = None
    ghost_shown: Level = 0.0
    band: Likelihood | None = None
    band_shown: Level = 0.0
    band_peak: float = BAND
    band_width: Level = 1.0  # as a share of its true width, while the noise grows from nothing
    pile: tuple[Likelihood, ...] = ()  # the single bands of a batch
    piled: Level = 0.0  # how many of them have come
    pile_shown: Level = 0.0
    track: Annotated[Array | None, straight] = None  # a segment, as two points in the shown weights
    track_shown: Level = 0.0
    target: Box | None = None  # the ranges about to be zoomed to: lows, then highs
    target_shown: Level = 0.0
    truth: Array | None = None

    @cached_property
    def samples(self) -> Array:
        return self.draws.weights(self.belief)

    def content(self) -> Iterator[Mark]:
        panel, look = self.panel, self.panel.look
        belief = marginal(self.belief, self.shown)
        for order, single in enumerate(self.pile):
            yield from faded(
                self._band(single, min(1, 2 / len(self.pile))), self.pile_shown * phase(self.piled, order, order + 1)
            )
        if self.band is not None and len(self.band.normals):
            yield from faded(self._band(self.band), self.band_shown)
        yield from faded(self._density(belief), self.belief_shown)
        if self.samples_shown and self.draws.count:
            yield self.cloud(self._cloud()).faded(self.samples_shown)
        yield from faded(self._rim(belief), self.belief_shown * self.ellipse_shown)
        if self.ghost is not None and self.ghost_shown:
            outline = Stroke(self._outline(marginal(self.ghost, self.shown)), 3.5, panel.box, DASHED)
            yield Mark(outline, self.ghost_color or look.prior, self.ghost_shown)
        if self.track is not None:
            yield Mark(Stroke(self._place(self.track), 5.0, panel.box), look.likelihood, self.track_shown)
        for weights, color, opacity in self.featured():
            yield from self.dots(self._place(weights[list(self.shown)]), 10.0, color, opacity)
        if self.truth is not None:
            cross = self._place(self.truth[list(self.shown)]) + 13 * CROSS
            yield Mark(Stroke(cross, 11.0, panel.box), look.panel, self.truth_shown)
            yield Mark(Stroke(cross, 5.0, panel.box), look.truth, self.truth_shown)
        if self.target is not None:
            yield Mark(Stroke(panel.points(*self.target.outline.T), 3.0, panel.box), look.text, self.target_shown)

    def _place(self, weights: Array) -> Array:
        return self.panel.points(weights[..., 0], weights[..., 1])

    def _cloud(self) -> Array:
        return self._place(self.samples[:, self.shown])

    def _outline(self, belief: Belief) -> Array:
        return _ellipse(self.panel, belief).outline

    def _density(self, belief: Belief) -> Iterator[Mark]:
        yield _ellipse(self.panel, belief).glow(self.panel, self.color)

    def _rim(self, belief: Belief) -> Iterator[Mark]:
        yield from _ellipse(self.panel, belief).rim(self.panel, self.color)

    def _band(self, band: Likelihood, strength: float = 1.0) -> Iterator[Mark]:
        yield from band_marks(self.panel, band, strength * self.band_peak, self.band_width)


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightLine(WeightSpace):
    """With one weight, weight space is one axis, and densities are graphs over it, each scaled to its peak."""

    def _place(self, weights: Array) -> Array:
        return self.panel.points(weights[..., 0], 0.0)

    def _cloud(self) -> Array:
        rows = np.linspace(self.panel.y.low * 0.8, self.panel.y.low * 0.2, self.draws.count)
        return self.panel.points(self.samples[:, 0], rows)

    def _bell(self, centre: float, width: float) -> Array:
        width = max(width, THINNEST / self.panel.gain[0])
        x = np.union1d(self.panel.grid, np.clip(centre + width * np.linspace(-4, 4, 49), *self.panel.x.range))
        return self.panel.points(x, np.exp(-0.5 * ((x - centre) / width) ** 2))

    def _outline(self, belief: Belief) -> Array:
        return self._bell(belief.mean[0], belief.sd[0])

    def _filled(self, bell: Array, color: Color, opacity: float) -> Iterator[Mark]:
        x, y = bell.T
        yield Mark(Between(x, y, np.full_like(y, self.panel.down(0.0)), self.panel.box), color, opacity)
        yield Mark(Stroke(bell, 3.5, self.panel.box), color)

    def _density(self, belief: Belief) -> Iterator[Mark]:
        return self._filled(self._outline(belief), self.color, 0.4)

    def _rim(self, belief: Belief) -> Iterator[Mark]:
        yield self.panel.line(belief.mean[0] + belief.sd[0] * np.array([-1, 1]), np.exp(-0.5), self.color, 4.0)

    def _band(self, band: Likelihood, strength: float = 1.0) -> Iterator[Mark]:
        bell = self._bell(band.crest(np.zeros(1))[0], self.band_width / abs(band.normals[0, 0]))
        return self._filled(bell, self.panel.look.likelihood, strength * self.band_peak / 2)
