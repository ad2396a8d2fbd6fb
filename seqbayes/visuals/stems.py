"""The equivalent kernel: a stem at each observation, and the weighted departures that add up to the mean."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated

import numpy as np
from numpy.typing import ArrayLike

from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Dots, Stroke
from seqbayes.visuals.axis import axis, padded, up
from seqbayes.visuals.panel import DASHED, DOTTED, Panel, Plot
from seqbayes.visuals.plotter import Plotter
from seqbayes.visuals.pointer import beside
from seqbayes.visuals.text import label
from seqbayes.visuals.tween import Level, by_field, by_itself, phase
from seqbayes.visuals.visual import faded
from seqbayes.wording.phrase import Phrase
from seqbayes_core import Array, Prediction


@dataclass(frozen=True, eq=False, kw_only=True)
class Stems(Plot):
    """For the prediction at x = `cursor`. The departures are drawn on the panel of the data, `over` this one."""

    prediction: Annotated[Prediction, by_itself]
    start: Prediction  # the prior's
    x: Array
    t: Array
    cursor: Level
    probe_name: Phrase
    axes_shown: Level = 1.0
    grown: Level = 1.0  # the stems
    curve_shown: Level = 0.0  # the kernel at every x′
    marked: int = -1  # one observation, to follow with the eye
    marked_shown: Level = 0.0
    over: Annotated[Panel | None, by_field] = None
    start_shown: Level = 0.0
    departures_shown: Level = 0.0
    weighted: Level = 0.0  # how far each departure has been multiplied by its stem
    stacked: Level = 0.0  # how many of them stand on the one before, as a share

    @cached_property
    def heights(self) -> Array:
        return self._kernel(self.x)

    @cached_property
    def steps(self) -> Array:
        """Where each departure begins and ends, as rows, from left to right."""
        order = np.argsort(self.x, kind="stable")
        base = self.start.mean(self.x)
        lengths = ((self.t - base) * (1 + self.weighted * (self.heights - 1)))[order]
        lifted = self.start.mean(self.cursor) + np.cumsum(lengths) - lengths
        turns = np.linspace(0, 0.75, order.size)
        feet = base[order] + np.array([phase(self.stacked, turn, turn + 0.25) for turn in turns]) * (
            lifted - base[order]
        )
        return np.column_stack([feet, feet + lengths])

    def axes_for(self, probes: ArrayLike = ()) -> Panel:
        """With room for its stems, and for those of other probes."""
        heights = self.prediction.model.kernel(self.prediction.belief, np.append(probes, self.cursor), self.x)
        return replace(self.panel, y=axis(*padded(np.append(heights, 0), 0.18), up(self.panel.box)))

    def draw(self) -> Iterator[Mark]:
        yield from faded(super().draw(), self.axes_shown)
        if self.over is not None:
            yield from self._over_the_data(self.over)

    def content(self) -> Iterator[Mark]:
        panel, look = self.panel, self.panel.look
        yield panel.line(panel.x.range, 0.0, look.muted, 2.0)
        yield panel.line(self.cursor, panel.y.range, look.text, 3.0, DOTTED)
        if self.over is None:  # or else the probe is the dot on the mean
            top = np.array([panel.across(self.cursor), panel.clear.top + 22])
            name = label(look, self.probe_name, 0, 0, 28.0, room=200)
            yield from beside(name, top, np.array([1.0, 0.0]), panel.clear).marks
        if self.curve_shown:
            yield panel.line(panel.grid, self._kernel(panel.grid), look.posterior, 2.0).faded(0.6 * self.curve_shown)
        yield from self._stems(slice(None), look.posterior, self._width)
        yield from faded(self._stems([self.marked], look.likelihood, self._width + 2), self.marked_shown)

    @property
    def _width(self) -> float:
        return float(np.interp(self.x.size, (25, 150), (5.0, 2.5)))

    def _kernel(self, x: Array) -> Array:
        return np.asarray(self.prediction.model.kernel(self.prediction.belief, self.cursor, x)[0])

    def _stems(self, some: slice | list[int], color: Color, width: float) -> Iterator[Mark]:
        if (x := self.x[some]).size and self.grown:
            stems = self.panel.points(x[:, None], np.outer(self.grown * self.heights[some], (0, 1)))
            yield Mark(Stroke(stems, width, self.panel.box), color)
            yield Mark(Dots(stems[:, 1], 1.5 * width, self.panel.box), color)

    def _over_the_data(self, panel: Panel) -> Iterator[Mark]:
        look, x, mean = panel.look, np.sort(self.x), self.prediction.mean(self.cursor)
        yield panel.line(panel.grid, self.start.mean(panel.grid), look.prior, 3.0, DASHED).faded(self.start_shown)
        yield panel.line(self.cursor, panel.y.range, look.text, 3.0, DOTTED)
        if self.departures_shown:
            treads = np.column_stack([np.append(panel.x.low, x), np.append(x, panel.x.high)])
            levels = np.append(self.steps[0, 0], self.steps[:, 1])[:, None]
            joined = self.departures_shown * phase(self.stacked, 0.85, 1)
            yield panel.line(treads, levels, look.highlight, 2.0).faded(0.8 * joined)
            yield panel.line((x[-1], self.cursor), mean, look.highlight, 2.5, DASHED).faded(joined)
            yield panel.line(x[:, None], self.steps, look.highlight, self._width).faded(self.departures_shown)
        at = panel.points(self.cursor, mean)
        yield Mark(Dots(at, 14.0, panel.box), look.panel)
        yield Mark(Dots(at, 11.0, panel.box), look.posterior)
        if self.marked_shown and self.grown:
            point = panel.points(self.x[[self.marked]], self.t[[self.marked]])
            yield Mark(Dots(point, 8.0, panel.box), look.likelihood, self.marked_shown * self.grown)


def stems_at(plotter: Plotter, panel: Panel, n: int, cursor: float) -> Stems:
    """After n observations, over the x axis of a panel."""
    problem, named = plotter.problem, panel.named(plotter.x_name, plotter.words("stem"))
    now, start = plotter.prediction(n), plotter.prediction(0)
    stems = Stems(
        panel=named,
        prediction=now,
        start=start,
        x=problem.x[:n],
        t=problem.t[:n],
        cursor=cursor,
        probe_name=plotter.words("probe"),
    )
    return replace(stems, panel=stems.axes_for())
