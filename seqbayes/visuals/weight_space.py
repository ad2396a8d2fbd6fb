"""Weight space: the belief about one or two weights, and the likelihood that meets it."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Annotated

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import CIRCLE, Between, Dots, Glow, Stroke
from seqbayes.visuals.belief_view import BeliefView
from seqbayes.visuals.panel import DASHED
from seqbayes.visuals.tween import Level, straight
from seqbayes.visuals.visual import faded
from seqbayes_core import Array, Belief, Likelihood
from seqbayes_core.tempering import tempered

THINNEST = 1.5  # frame pixels: no standard deviation is drawn smaller, or a razor-thin ridge would vanish
GLOW, BAND = 0.8, 0.5  # the opacity of a density and of a likelihood at their peaks
CROSS = np.array([[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]], float)

marginal = lru_cache(16)(Belief.marginal)


@dataclass(frozen=True, eq=False, kw_only=True)
class WeightSpace(BeliefView):
    """The marginal of the weights `shown`. Colour is relative to each density's own peak."""

    belief: Annotated[Belief, tempered]
    belief_shown: Level = 1.0
    shown: tuple[int, ...]
    dot: float = 4.5  # the largest radius of a sample
    ghost: Annotated[Belief | None, tempered] = None  # the prior, left behind as an outline
    ghost_color: Color | None = None
    ghost_shown: Level = 0.0
    band: Likelihood | None = None
    band_shown: Level = 0.0
    band_peak: float = BAND
    band_width: Level = 1.0  # as a share of its true width, while the noise grows from nothing
    track: Annotated[Array | None, straight] = None  # a segment, as two points in the shown weights
    track_shown: Level = 0.0
    target: Box | None = None  # the ranges about to be zoomed to: lows, then highs
    target_shown: Level = 0.0
    truth: Array | None = None

    @cached_property
    def samples(self) -> Array:
        return self.draws.weights(self.belief)

    def draw(self) -> Iterator[Mark]:
        panel, look = self.panel, self.panel.look
        belief = marginal(self.belief, self.shown)
        yield from panel.backing
        if self.band is not None and len(self.band.normals):
            yield from faded(self._band(self.band), self.band_shown)
        yield from faded(self._density(belief), self.belief_shown)
        if self.ghost is not None and self.ghost_shown:
            outline = Stroke(self._outline(marginal(self.ghost, self.shown)), 3.0, panel.box, DASHED)
            yield Mark(outline, self.ghost_color or look.prior, 0.85 * self.ghost_shown)
        if self.samples_shown and self.draws.count:
            radius = float(np.clip(11 / self.draws.count**0.25, 1.3, self.dot))
            cloud = Dots(self._cloud(), radius, panel.box)
            yield Mark(cloud, self.color.mixed(look.text, 0.65), 0.9 * self.samples_shown)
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
        yield from panel.legend

    def _place(self, weights: Array) -> Array:
        return self.panel.points(weights[..., 0], weights[..., 1])

    def _cloud(self) -> Array:
        return self._place(self.samples[:, self.shown])

    def _ellipse(self, belief: Belief) -> tuple[Array, Array]:
        """On screen: the centre, and the two half-axes of the 1σ ellipse as rows."""
        directions, lengths, _ = np.linalg.svd(self.panel.gain[:, None] * belief.factor)
        return self._place(belief.mean), (directions * np.maximum(lengths, THINNEST)).T

    def _outline(self, belief: Belief) -> Array:
        """The 2σ ellipse, from a start that depends on nothing but its shape, so that dashes stay put."""
        centre, axes = self._ellipse(belief)
        return np.asarray(centre + 2 * CIRCLE @ _symmetric(axes))

    def _density(self, belief: Belief) -> Iterator[Mark]:
        centre, axes = self._ellipse(belief)
        box, ring = self.panel.box, CIRCLE @ axes
        yield Mark(Glow(axes / np.sum(axes**2, axis=1, keepdims=True), centre, box), self.color, GLOW)
        yield Mark(Stroke(centre + np.array([ring, 2 * ring]), 2.5, box), self.color)

    def _band(self, band: Likelihood) -> Iterator[Mark]:
        panel, color = self.panel, self.panel.look.likelihood
        _, strengths, directions = np.linalg.svd(band.normals / panel.gain, full_matrices=False)
        widths = np.maximum(self.band_width / strengths, THINNEST)
        middle = np.array([panel.x.low + panel.x.span / 2, panel.y.low + panel.y.span / 2])
        crest = self._place(band.crest(middle))
        yield Mark(Glow(directions / widths[:, None], crest, panel.box), color, self.band_peak)
        if len(widths) == 1:
            across = directions[0]
            nearest = crest + (self._place(middle) - crest) @ (np.eye(2) - np.outer(across, across))
            along = np.array([[-1], [1]]) * across[::-1] * (1, -1) * (panel.box.width + panel.box.height)
            contour = nearest + np.array([along - widths[0] * across, along + widths[0] * across])
        else:
            contour = crest + CIRCLE @ (directions * widths[:, None])
        yield Mark(Stroke(contour, 2.5, panel.box), color, 0.9)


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

    def _band(self, band: Likelihood) -> Iterator[Mark]:
        bell = self._bell(band.crest(np.zeros(1))[0], self.band_width / abs(band.normals[0, 0]))
        return self._filled(bell, self.panel.look.likelihood, self.band_peak / 2)


def _symmetric(axes: Array) -> Array:
    """The symmetric matrix that maps the unit circle onto the ellipse with these half-axes."""
    return np.asarray((axes / np.linalg.norm(axes, axis=1, keepdims=True)).T @ axes)
