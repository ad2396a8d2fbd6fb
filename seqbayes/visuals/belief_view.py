"""What weight space and data space have in common: they are two views of one belief."""

import colorsys
from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Annotated

import numpy as np

from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Dots
from seqbayes.visuals.panel import Plot
from seqbayes.visuals.tween import Level, Tint, by_field, phase, straight
from seqbayes_core import Array, Belief
from seqbayes_core.linalg import frozen


@dataclass(frozen=True, eq=False)
class Draws:
    """Standard normal draws, made once so that samples glide. A `turn` from 0 to 1 wanders through others and back."""

    seed: int
    count: int
    turn: Level = 0.0

    def weights(self, belief: Belief) -> Array:
        return _sampled(belief, self.seed, self.count, self.turn % 1)


@lru_cache(8)  # the plots of one frame share them, and so do the frames of a fade
def _sampled(belief: Belief, seed: int, count: int, turn: float) -> Array:
    z, angle = _normals(seed, count, belief.size), 2 * np.pi * turn
    return frozen(belief.sample(np.cos(angle) * z[:, 0] + np.sin(angle) * z[:, 1]))


@lru_cache(8)
def _normals(seed: int, count: int, size: int) -> Array:
    return np.random.default_rng([seed, 3111]).standard_normal((count, 2, size))


@dataclass(frozen=True, eq=False, kw_only=True)
class BeliefView(Plot):
    color: Tint
    draws: Annotated[Draws, by_field]
    samples_shown: Level = 1.0
    probe: Annotated[Array | None, straight] = None  # one vector of weights, to follow with the eye
    probe_shown: Level = 0.0
    picks: tuple[int, ...] = ()  # samples that are paired across the views by colour
    picked: Level = 0.0  # how many of them have lit up
    picks_shown: Level = 1.0
    truth_shown: Level = 0.0

    @property
    @abstractmethod
    def samples(self) -> Array:
        """Weights drawn from the belief, as rows."""

    def featured(self) -> Iterator[tuple[Array, Color, float]]:
        """The weights that are singled out, with their colour and opacity."""
        look = self.panel.look
        if self.probe is not None and self.probe_shown:
            yield self.probe, look.highlight, self.probe_shown
        hue, _, saturation = colorsys.rgb_to_hls(*look.highlight)
        colors = look.highlight, look.text, Color(*colorsys.hls_to_rgb((hue + 0.42) % 1, 0.62, saturation))
        for order, (index, color) in enumerate(zip(self.picks, colors, strict=False)):
            if opacity := self.picks_shown * phase(self.picked, order, order + 1):
                yield self.samples[index], color, opacity

    def cloud(self, centres: Array) -> Mark:
        """The samples, as dots."""
        radius = min(11 / self.draws.count**0.25, 0.13 * self.panel.box.height**0.5)
        return Mark(Dots(centres, max(radius, 1.3), self.panel.box), self.color.mixed(self.panel.look.text, 0.55), 0.85)

    def dots(self, centres: Array, radius: float, color: Color, opacity: float = 1.0) -> Iterator[Mark]:
        """Dots with a rim that sets them off from whatever lies behind."""
        centres, box = np.atleast_2d(centres), self.panel.box
        if radius > 3:
            yield Mark(Dots(centres, radius + 2.5, box), self.panel.look.panel, opacity * phase(radius, 3, 4.5))
        yield Mark(Dots(centres, radius, box), color, opacity)
