"""A belief's ellipse, and its shadow on a ruler."""

from dataclasses import replace

import numpy as np

from seqbayes.mobjects.change import Change
from seqbayes.mobjects.layer import Layer
from seqbayes.mobjects.plots import SampledMobject
from seqbayes.paint.geometry import Box
from seqbayes.story.step import Step
from seqbayes.visuals.framing import x_axis
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.shadow import ShadowPlot
from seqbayes_core import Array, Belief


def _round_x(grid: Array) -> Array:
    """Round values well inside a range, with room on their right."""
    pitch = 10.0 ** np.floor(np.log10(np.ptp(grid) / 12))
    return np.asarray(np.unique(np.round(grid[4:-8] / pitch)) * pitch)


class ShadowMobject(SampledMobject[ShadowPlot]):
    """Of the belief before a step, which may be `compared` with the one after it."""

    def __init__(self, step: Step, area: Box, *, compared: bool = True) -> None:
        self._grid = np.linspace(*x_axis(step.problem, area).range, 41)
        visual = plotter_of(step.problem).shadow_plot(area, step.n, step.before, step.x, step.t, compared=compared)
        self.heights = visual.heights
        cursor = (step.partly_correlated_x if self.heights else step.evenly_unsure_x)(_round_x(self._grid))
        super().__init__(step.problem, step.n, replace(visual, cursor=cursor))
        self.frame(step.before).at_once()

    def frame(self, belief: Belief, x: float | None = None) -> Change[ShadowPlot]:
        """Zoom to axes with room for the ruler around a belief, at one x or at any."""
        return self.zoom(self.visual.framed(belief, self._grid if x is None else x))

    def fit(self, belief: Belief, *others: Belief, margin: float = 0.2) -> Change[ShadowPlot]:
        """Zoom to axes that these ellipses fill, but for a `margin` of their reach."""
        return self.zoom(self.visual.fitted(belief, *others, margin=margin))

    @property
    def ellipse(self) -> Layer[ShadowPlot]:
        return Layer(self, lambda visual, opacity: replace(visual, ellipse_shown=opacity))

    @property
    def outline(self) -> Layer[ShadowPlot]:
        """The ellipse that `show_outline` has left, with its shadow."""
        return Layer(self, lambda visual, opacity: replace(visual, ghost_shown=opacity))

    @property
    def band(self) -> Layer[ShadowPlot]:
        return Layer(self, lambda visual, opacity: replace(visual, band_shown=opacity))

    @property
    def ruler(self) -> Layer[ShadowPlot]:
        """With any shadows on it."""
        return Layer(self, lambda visual, opacity: replace(visual, ruler_shown=opacity))

    @property
    def reading(self) -> Layer[ShadowPlot]:
        """Half the shadow, as a number."""
        return Layer(self, lambda visual, opacity: replace(visual, reading_shown=opacity))

    @property
    def step(self) -> Layer[ShadowPlot]:
        """From the centre to the outline."""
        return Layer(self, lambda visual, opacity: replace(visual, step_shown=opacity))

    @property
    def cost(self) -> Layer[ShadowPlot]:
        """Of that step, as a sum."""
        return Layer(self, lambda visual, opacity: replace(visual, cost_shown=opacity))

    @property
    def touching(self) -> Layer[ShadowPlot]:
        return Layer(self, lambda visual, opacity: replace(visual, touch_shown=opacity))

    def drop_samples(self) -> Change[ShadowPlot]:
        return Change(self, lambda visual: replace(visual, dropped=1.0))

    def cast(self) -> Change[ShadowPlot]:
        return Change(self, lambda visual: replace(visual, cast=1.0))

    def move_cursor(self, x: float) -> Change[ShadowPlot]:
        return Change(self, lambda visual: replace(visual, cursor=x))

    def turn_step(self, half_turns: float) -> Change[ShadowPlot]:
        """To an angle from along the band."""
        return Change(self, lambda visual: replace(visual, step_angle=half_turns))

    def show_outline(self) -> Change[ShadowPlot]:
        return Change(self, lambda v: replace(v, ghost_shown=1.0), start=lambda v: replace(v, ghost=v.belief))

    def suppose(self, belief: Belief) -> Change[ShadowPlot]:
        return Change(self, lambda visual: replace(visual, belief=belief))

    def drag(self, t: float) -> Change[ShadowPlot]:
        """The band moves as if the observation had this height."""
        return Change(self, lambda visual: replace(visual, new_t=t))

    def believing(self, visual: ShadowPlot, n: int) -> ShadowPlot:
        return replace(visual, belief=self.problem.history[n])
