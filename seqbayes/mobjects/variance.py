"""The predictive variance, and its numbers at one x."""

from dataclasses import replace

from seqbayes.lecture.problem import Problem
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.layer import Layer
from seqbayes.mobjects.plots import WIDE, PlotMobject, checked
from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color
from seqbayes.story.schedule import Arrival
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.readout import Readout
from seqbayes.visuals.variance_plot import VariancePlot
from seqbayes_core import Belief

_REMEMBERED = 12  # earlier curves


class VarianceMobject(PlotMobject[VariancePlot]):
    """The predictive variance over its floor 1/β. It fills an `area` of the layout, or else is centred."""

    def __init__(
        self, problem: Problem, n: int = 0, *, area: Box | None = None, visual: VariancePlot | None = None
    ) -> None:
        checked(n, problem)
        made = visual or plotter_of(problem).variance_plot(area or WIDE, n)
        super().__init__(problem, n, made, centred=not (area or visual))

    @property
    def curve(self) -> Layer[VariancePlot]:
        """With the floor under it."""
        return Layer(self, lambda visual, opacity: replace(visual, curve_shown=opacity))

    @property
    def earlier(self) -> Layer[VariancePlot]:
        """The curve that `expect` has left."""
        return Layer(self, lambda visual, opacity: replace(visual, before_shown=opacity))

    @property
    def gap(self) -> Layer[VariancePlot]:
        """The area between the curve and the one that `expect` has left."""
        return Layer(self, lambda visual, opacity: replace(visual, gap_shown=opacity))

    @property
    def parts_at_cursor(self) -> Layer[VariancePlot]:
        """The noise, and what the weights add."""
        return Layer(self, lambda visual, opacity: replace(visual, split_shown=opacity))

    @property
    def gap_at_cursor(self) -> Layer[VariancePlot]:
        return Layer(self, lambda visual, opacity: replace(visual, drop_shown=opacity))

    def expect(self, arrival: Arrival | int, *, marked: bool = True) -> Change[VariancePlot]:
        """Leave the present curve behind for comparison. If `marked`, a single observation's x is shown."""
        x = self.problem.x[self.announce(arrival).new]
        return Change(
            self,
            lambda visual: replace(visual, new_shown=float(marked and x.size == 1), before_shown=1.0),
            start=lambda visual: replace(visual, before=visual.prediction, new_x=x[0] if x.size else 0, remembered=0.0),
        )

    def settle(self) -> Change[VariancePlot]:
        """The curve that was left behind joins the earlier ones."""

        def remembered(visual: VariancePlot) -> VariancePlot:
            earlier = (*visual.ghosts, visual.before) if visual.before else visual.ghosts
            return replace(visual, ghosts=earlier[-_REMEMBERED:], before=None)

        return Change(
            self,
            lambda visual: replace(visual, before_shown=0.0, gap_shown=0.0, new_shown=0.0, remembered=1.0),
            rest=remembered,
        )

    def move_cursor(self, x: float) -> Change[VariancePlot]:
        return Change(self, lambda visual: replace(visual, cursor=x))

    def suppose(self, belief: Belief) -> Change[VariancePlot]:
        return Change(self, lambda visual: replace(visual, prediction=replace(visual.prediction, belief=belief)))

    def believing(self, visual: VariancePlot, n: int) -> VariancePlot:
        return replace(visual, prediction=replace(visual.prediction, belief=self.problem.history[n]))

    def colored(self, visual: VariancePlot, color: Color) -> VariancePlot:
        return replace(visual, color=color)


class ReadoutMobject(LectureMobject[Readout]):
    def move_cursor(self, x: float) -> Change[Readout]:
        return Change(self, lambda visual: replace(visual, cursor=x))
