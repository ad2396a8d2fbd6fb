"""A prediction at one x as a sideways bell, and its height where an observation lands."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Dots, Plate, Polygon
from seqbayes.visuals.cut import cased
from seqbayes.visuals.panel import DOTTED, Panel
from seqbayes.visuals.tween import Level
from seqbayes.visuals.visual import Visual
from seqbayes_core import Array, Prediction


def bell_gain(panel: Panel, x: float, tallest: float) -> float:
    """Pixels for a density of 1, so that the `tallest` has room on the wider side of x."""
    return float(np.copysign(0.45 * panel.box.width / tallest, np.mean(panel.x.range) - x))


@dataclass(frozen=True, eq=False, kw_only=True)
class Bet(Visual):
    """It lies over a plot of the data."""

    panel: Panel
    prediction: Prediction
    x: float
    gain: float  # pixels to the right for a density of 1; the same for all bets that are compared
    color: Color
    raised: Level = 1.0
    parts: tuple[Prediction, ...] = ()  # some of the bells of which it is the average
    parts_shown: Level = 0.0
    t: float = 0.0
    read: Level = 0.0  # the stick that measures it at t

    def draw(self) -> Iterator[Mark]:
        panel, look = self.panel, self.panel.look
        if self.raised:
            bell = self._bell(self.prediction, self.raised)
            yield Mark(
                Polygon(np.vstack([bell, panel.points(self.x, panel.y.range[::-1])]), panel.box), self.color, 0.35
            )
        if self.parts_shown:
            for part in self.parts:
                for mark in cased(self._bell(part, 1.0), 2.5, look.likelihood, panel):
                    yield mark.faded(self.parts_shown)
        if self.raised:
            yield from cased(bell, 4.0, self.color, panel)
        yield panel.line(self.x, panel.y.range, look.text, 3.0, DOTTED)
        if self.read:
            foot, level = point = panel.points(self.x, self.t)
            tip = foot + self.read * self.gain * self.prediction.density(self.x, self.t).item()
            yield Mark(Plate(Box(min(foot, tip), level - 5, max(foot, tip), level + 5) & panel.box), look.highlight)
            yield Mark(Dots(point[None], 8.0, panel.box), look.likelihood, self.read)

    def _bell(self, prediction: Prediction, share: float) -> Array:
        close = prediction.mean(self.x) + prediction.reach(self.x, 1) * np.linspace(-5, 5, 101)
        t = np.union1d(np.linspace(*self.panel.y.range, 60), np.clip(close, *self.panel.y.range))
        points = self.panel.points(self.x, t)
        points[:, 0] += share * self.gain * prediction.density(self.x, t)
        return points
