"""Data space, and the basis functions."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Self, TypedDict, Unpack

import numpy as np
from manim import linear

from seqbayes.lecture.problem import Problem
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.layer import Layer
from seqbayes.mobjects.plots import WIDE, SampledMobject, checked
from seqbayes.paint.geometry import Box
from seqbayes.story.schedule import Arrival
from seqbayes.story.story import Easing
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.many_weights import BasisPlot
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.tween import phase
from seqbayes_core import Belief, Prediction


class DataStyle(TypedDict, total=False):
    samples_shown: float
    truth_shown: float
    band_shown: float  # of the ribbon


class DataMobject(SampledMobject[DataSpace]):
    """Data space: the observations, sampled curves, and the ribbon of the prediction.

    It fills an `area` of the layout, or else is centred.
    """

    def __init__(
        self,
        problem: Problem,
        n: int = 0,
        *,
        area: Box | None = None,
        visual: DataSpace | None = None,
        **style: Unpack[DataStyle],
    ) -> None:
        checked(n, problem)
        made = visual or plotter_of(problem).data_space(area or WIDE, n)
        super().__init__(problem, n, made, centred=not (area or visual))
        self.restyle(**style)

    def restyle(
        self, *, samples_shown: float | None = None, truth_shown: float | None = None, band_shown: float | None = None
    ) -> Self:
        """Set the opacities of layers. It can follow `.animate`."""
        now = self.visual
        self.visual = replace(
            now,
            samples_shown=now.samples_shown if samples_shown is None else samples_shown,
            truth_shown=now.truth_shown if truth_shown is None else truth_shown,
            ribbon_shown=now.ribbon_shown if band_shown is None else band_shown,
        )
        return self

    def hide_axes(self) -> Self:
        self.visual = replace(self.visual, panel=self.panel.bare())
        return self

    def hide_observations(self) -> Self:
        """Until they are dropped again."""
        self.visual = replace(self.visual, settled=0, arrival=0.0)
        return self

    @property
    def ribbon(self) -> Layer[DataSpace]:
        """The predictive mean, and the spread about it."""
        return Layer(self, lambda visual, opacity: replace(visual, ribbon_shown=opacity))

    @property
    def outline(self) -> Layer[DataSpace]:
        """The ribbon that `show_outline` has left."""
        return Layer(self, lambda visual, opacity: replace(visual, ghost_shown=opacity))

    @property
    def cursor(self) -> Layer[DataSpace]:
        """The x at which the bundle is cut. The next four layers are there."""
        return Layer(self, lambda visual, opacity: replace(visual, cursor_shown=opacity))

    @property
    def crossings(self) -> Layer[DataSpace]:
        return Layer(self, lambda visual, opacity: replace(visual, crossings_shown=opacity))

    @property
    def bell(self) -> Layer[DataSpace]:
        return Layer(self, lambda visual, opacity: replace(visual, bell_shown=opacity))

    @property
    def spread(self) -> Layer[DataSpace]:
        """A bar across the ribbon."""
        return Layer(self, lambda visual, opacity: replace(visual, spread_shown=opacity))

    def spread_to(self, sds: float) -> Change[DataSpace]:
        """That bar comes to reach so many standard deviations either way."""
        return Change(self, lambda visual: replace(visual, spread_share=sds / visual.ribbon))

    @property
    def doubt(self) -> Layer[DataSpace]:
        """A bar of the mean ± the doubt, and another for the outline's."""
        return Layer(self, lambda visual, opacity: replace(visual, doubt_shown=opacity))

    def pile_crossings(self, share: float = 1.0) -> Change[DataSpace]:
        """They move aside into a histogram, on the side that has more room. That sets the size of the bell."""

        def sized(visual: DataSpace) -> DataSpace:
            panel = visual.panel
            ahead = (np.append(visual.x, panel.x.range) - visual.cursor) / panel.x.span
            in_the_way = np.append(np.ones(visual.x.size), [1e6, 1e6])  # the observations, and the panel's edges
            side = min((1, -1), key=lambda side: in_the_way[np.abs(side * ahead - 0.12) < 0.12].sum())
            return replace(visual, bell_area=0.19 * side * float(visual.prediction.doubt(visual.cursor)[0]))

        return Change(self, lambda visual: replace(visual, piled=share), start=sized)

    def add_noise(self) -> Change[DataSpace]:
        """The bell widens from the doubt to the whole prediction."""
        return Change(self, lambda visual: replace(visual, noise_added=1.0))

    def paint_to(self, x: float) -> Change[DataSpace]:
        """The cursor moves, and leaves the ribbon wherever it has been."""

        def painted(visual: DataSpace) -> DataSpace:
            ends = np.append(visual.cursor if visual.painted is None else visual.painted, x)
            return replace(visual, cursor=x, painted=np.array([ends.min(), ends.max()]))

        return Change(self, painted)

    def suppose(self, belief: Belief) -> Change[DataSpace]:
        """Predict from a belief that is not one of the lecture's."""
        return Change(self, lambda visual: replace(visual, prediction=replace(visual.prediction, belief=belief)))

    def predict(self, prediction: Prediction) -> Change[DataSpace]:
        """Move to another prediction of the same kind."""
        return Change(self, lambda visual: replace(visual, prediction=prediction))

    def drop(self, arrival: Arrival | int, *, marked: bool = True) -> Change[DataSpace]:
        """These observations come in. If `marked`, they have the likelihood's colour until `settle`."""
        seen, stop, _ = self.announce(arrival)
        return Change(
            self,
            lambda visual: replace(visual, arrival=1.0),
            start=lambda visual: replace(self._awaiting(visual, seen, stop), fresh=float(marked)),
        )

    def show_noise(self, sds: float = 1.0) -> Change[DataSpace]:
        """The newest observation grows an error bar."""
        return Change(self, lambda visual: replace(visual, noise_bar=sds))

    def settle(self) -> Change[DataSpace]:
        """The newest observations join the others."""
        return Change(self, lambda visual: replace(visual, fresh=0.0))

    def drag(self, t: float) -> Change[DataSpace]:
        """Move the newest observation to another height."""
        return Change(self, lambda visual: replace(visual, t=np.append(visual.t[:-1], t)))

    def show_outline(self) -> Change[DataSpace]:
        """Outline the present ribbon, which then stays behind as the prediction moves."""
        return Change(self, lambda v: replace(v, ghost_shown=1.0), start=lambda v: replace(v, ghost=v.prediction))

    def move_cursor(self, x: float) -> Change[DataSpace]:
        return Change(self, lambda visual: replace(visual, cursor=x))

    def believing(self, visual: DataSpace, n: int) -> DataSpace:
        return replace(visual, prediction=replace(visual.prediction, belief=self.problem.history[n]))

    def evidence(self, fewer: int, more: int, way: Easing) -> Iterator[Change[DataSpace]]:
        x, t, n = self.problem.x, self.problem.t, more if way(1) else fewer
        yield Change(
            self,
            lambda visual: replace(visual, arrival=1.0),
            start=lambda visual: self._awaiting(visual, fewer, more),
            rest=lambda visual: replace(visual, x=x[:n], t=t[:n], settled=n, arrival=1.0),
            rate_func=lambda u: phase(way(u), 0, 0.3),
        )
        yield Change(
            self,
            lambda visual: replace(visual, fresh=0.0),
            start=lambda visual: replace(visual, fresh=1.0),
            rest=lambda visual: replace(visual, fresh=0.0),
            rate_func=lambda u: phase(way(u), 0.85, 1),
        )

    def _awaiting(self, visual: DataSpace, seen: int, stop: int) -> DataSpace:
        x, t = self.problem.x[:stop], self.problem.t[:stop]
        return replace(visual, x=x, t=t, settled=seen, arrival=0.0, noise_bar=0.0)


class BasisMobject(LectureMobject[BasisPlot]):
    """Axes for the basis functions."""

    def scale_functions(self, panel: Panel) -> Change[BasisPlot]:
        """And move to axes that have room for them."""
        return Change(self, lambda visual: replace(visual, scaled=1.0, panel=panel))

    def stack_functions(self) -> Change[BasisPlot]:
        return Change(self, lambda visual: replace(visual, stacked=1.0), rate_func=linear)
