"""A model's bet on the next observation: a bell, and its height where the observation lands."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Plate, Polygon, segment
from seqbayes.visuals.cut import cased
from seqbayes.visuals.panel import DOTTED, Panel
from seqbayes.visuals.tween import Level
from seqbayes.visuals.visual import Visual
from seqbayes_core import Array


@dataclass(frozen=True, eq=False, kw_only=True)
class Bet(Visual):
    """It lies over a plot of the data."""

    panel: Panel
    x: float
    t: float
    mean: float
    sd: float
    gain: float  # pixels to the right for a density of 1; the same for all bets that are compared
    raised: Level = 0.0  # the bell
    read: Level = 0.0  # the stick that measures it

    def _across(self, t: Array | float) -> Array:
        density = np.exp(-0.5 * ((t - self.mean) / self.sd) ** 2) / (self.sd * np.sqrt(2 * np.pi))
        return np.asarray(self.panel.across(self.x) + self.raised * self.gain * density)

    def draw(self) -> Iterator[Mark]:
        panel, look = self.panel, self.panel.look
        t = np.union1d(
            np.linspace(*panel.y.range, 40), np.clip(self.mean + self.sd * np.linspace(-4, 4, 81), *panel.y.range)
        )
        bell, (foot, level) = np.column_stack([self._across(t), panel.down(t)]), panel.points(self.x, self.t)
        yield Mark(Polygon(np.vstack([bell, panel.points(self.x, t[[-1, 0]])]), panel.box), look.posterior, 0.35)
        yield from cased(bell, 4.0, look.posterior, panel)
        yield panel.line(self.x, panel.y.range, look.text, 3.0, DOTTED)
        if self.read:
            tip = foot + self.read * (float(self._across(self.t)) - foot)
            yield Mark(Plate(Box(min(foot, tip), level - 5, max(foot, tip), level + 5) & panel.box), look.highlight)
            yield from cased(segment(tip, level - 12, tip, level + 12), 3.0, look.highlight, panel)
