"""The predictive variance σ²_N(x) over its floor 1/β."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Between, Dots, Stroke, segment
from seqbayes.visuals.panel import DASHED, DOTTED, Plot
from seqbayes.visuals.text import RIGHT, Text
from seqbayes.visuals.tween import Level, Tint, by_itself
from seqbayes.visuals.visual import faded
from seqbayes_core import Array, Prediction


@dataclass(frozen=True, eq=False, kw_only=True)
class VariancePlot(Plot):
    prediction: Annotated[Prediction, by_itself]
    color: Tint
    floor_name: Text | None
    curve_shown: Level = 1.0
    within: tuple[float, float] = (-np.inf, np.inf)  # the x over which curves are drawn
    ghosts: tuple[Prediction, ...] = ()  # earlier predictions, whose curves stay faintly
    before: Prediction | None = None  # the prediction one observation earlier
    before_shown: Level = 0.0
    remembered: Level = 0.0  # its curve as one more ghost
    gap_shown: Level = 0.0  # the area between its curve and this one
    gap_color: Color | None = None
    new_x: float = 0.0
    new_shown: Level = 0.0
    cursor: Level = 0.0
    split_shown: Level = 0.0  # at the cursor: the noise, and what the weights add
    drop_shown: Level = 0.0  # at the cursor: the gap

    @cached_property
    def bounds(self) -> Box:
        """The floor is named over the panel."""
        return super().bounds._replace(top=self.panel.box.top - 38)

    def content(self) -> Iterator[Mark]:
        panel, look, grid = self.panel, self.panel.look, self.panel.grid.clip(*self.within)
        now = self.prediction.variance(grid)
        for ghost in self.ghosts:
            yield panel.line(grid, ghost.variance(grid), look.prior, 2.0).faded(0.55)
        yield self._upright(self.new_x, look.likelihood).faded(self.new_shown)
        if self.before is not None:
            before = self.before.variance(grid)
            gap = Between(panel.across(grid), panel.down(before), panel.down(now), panel.box)
            yield Mark(gap, self.gap_color or look.highlight, 0.8 * self.gap_shown)
            yield panel.line(grid, before, look.prior, 3.5, DASHED).faded(self.before_shown)
            yield panel.line(grid, before, look.prior, 2.0).faded(0.55 * self.remembered)
        yield from faded(self._floor(), self.curve_shown)
        yield panel.line(grid, now, self.color, 5.0).faded(self.curve_shown)
        yield from faded(self._split(), self.split_shown)
        yield from faded(self._drop(), self.drop_shown)

    def _floor(self) -> Iterator[Mark]:
        panel, floor = self.panel, self.prediction.noise_variance
        yield panel.line(panel.x.range, floor, panel.look.likelihood, 3.0, DASHED)
        if self.floor_name is None:
            return
        name = replace(self.floor_name, x=panel.box.right, anchor=RIGHT, y=panel.box.top - 11)
        sample = segment(name.x - name.width - 56, name.y - 8, name.x - name.width - 10, name.y - 8)
        yield Mark(Stroke(sample, 3.0, dash=DASHED), panel.look.likelihood)
        yield from name.marks

    def _upright(self, x: float, color: Color) -> Mark:
        return self.panel.line(x, (self.prediction.noise_variance, self.panel.y.high), color, 3.5, DOTTED)

    def _at_cursor(self, prediction: Prediction) -> float:
        return float(prediction.variance(self.cursor)[0])

    def _bar(self, low: float, high: float, color: Color, opacity: float = 1.0) -> Mark:
        x: Array = self.panel.across(self.cursor) + np.array([-8, 8])
        return Mark(Between(x, self.panel.down([high] * 2), self.panel.down([low] * 2), self.panel.box), color, opacity)

    def _split(self) -> Iterator[Mark]:
        look, floor = self.panel.look, self.prediction.noise_variance
        yield self._upright(self.cursor, look.text)
        yield self._bar(0, floor, look.likelihood)
        yield self._bar(floor, self._at_cursor(self.prediction), self.color)

    def _drop(self) -> Iterator[Mark]:
        look, ends = (
            self.panel.look,
            (self._at_cursor(self.prediction), self._at_cursor(self.before or self.prediction)),
        )
        yield self._upright(self.cursor, look.text)
        yield self._bar(*ends, look.highlight)
        yield Mark(Dots(self.panel.points(self.cursor, ends[:1]), 6.0, self.panel.box), look.text)
