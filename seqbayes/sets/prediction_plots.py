"""The shadow, data space and the predictive variance at one x: the set of `predictive` and of `proof`."""

from dataclasses import replace
from typing import Any

from seqbayes.mobjects import DataMobject, VarianceMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.shadow import ShadowMobject
from seqbayes.mobjects.variance import ReadoutMobject
from seqbayes.paint.geometry import Box
from seqbayes.sets.dressing import Dressing
from seqbayes.stage.scene import LectureScene
from seqbayes.story.step import telling_step
from seqbayes.visuals.framing import variance_axis
from seqbayes.visuals.group import Group
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.readout import DROP, VARIANCE, readout
from seqbayes.wording.phrase import Phrase, coordinate, last_place
from seqbayes_core import Prediction


class PredictionPlots:
    """After n observations. They start side by side; `upper` and `lower` are where data and variance are stacked."""

    def __init__(self, scene: LectureScene, n: int, *, wide: bool = False, compared: bool = False) -> None:
        self._scene, self.step, self.dressing = scene, telling_step(scene.problem), Dressing(scene, n)
        problem, layout = self.step.problem, scene.layout
        plotter = plotter_of(problem)
        left, self.right = layout.side_by_side()
        self.left = left._replace(bottom=left.top + left.width)
        self.upper, self.lower = layout.stacked(layout.plots if wide else self.right)
        self.shadow = ShadowMobject(self.step, self.left, compared=compared)
        self.cut = self.shadow.visual.cursor
        heights = [*self.step.heights, plotter.prediction(n).edges(self.cut, 1.8)]
        self.data = DataMobject(problem, n, visual=plotter.data_space(self.right, n, () if wide else heights))
        self.variance = VarianceMobject(problem, n, area=self.lower)
        grid = self.variance.panel.grid
        self.sweep = self.as_shown(grid[7]), self.as_shown(grid[-8])  # as far as a cursor can go, clear of the edges
        self.titles = (
            self.dressing.title("two-heights" if self.shadow.heights else "weight-space", self.left),
            self.dressing.title("data-space", self.right),
        )
        self.legend = self.data_legend()
        self.readouts: list[ReadoutMobject] = []
        self.place_cursor(self.cut)

    def move_cursor(self, x: float) -> list[Change[Any]]:
        """In the plots that are on stage."""
        return [change for change in self._cursors(x) if change.mobject in self._scene.mobjects]

    def place_cursor(self, x: float) -> None:
        for change in self._cursors(x):
            change.at_once()

    def _cursors(self, x: float) -> list[Change[Any]]:
        plots = self.data.move_cursor(x), self.shadow.move_cursor(x), self.variance.move_cursor(x)
        return [*plots, *(numbers.move_cursor(x) for numbers in self.readouts)]

    def go(self, *stops: float, run_time: float = 2.0) -> None:
        """Play the cursor's way through these x."""
        for x in stops:
            self._scene.play(*self.move_cursor(x), run_time=run_time)
            self.place_cursor(x)  # also in the plots that are still to come

    def readout(self, area: Box, *, drop: bool = False) -> ReadoutMobject:
        """The variance's parts at the cursor or, with `drop`, what the step takes off it."""
        scene, plot = self._scene, self.variance.visual
        if drop:
            plot = replace(plot, prediction=Prediction(scene.model, self.step.before))
        numbers = readout(scene.look, scene.words, DROP if drop else VARIANCE, area, plot)
        self.readouts.append(ReadoutMobject(replace(numbers, new_x=self.step.x if drop else None)))
        return self.readouts[-1]

    def data_legend(self, *, truth: bool = False) -> LectureMobject[Group]:
        words, entries = self._scene.words, [self.dressing.margins.ribbon]
        if truth and self._scene.problem.truth:
            entries.append(("dashed", "truth", words("truth")))
        return LectureMobject(
            self.dressing.margins.legend(self.right, self.titles[1].visual, *entries, data=self.data.panel)
        )

    def name_of(self, x: float, digits: int = 3) -> Phrase:
        return coordinate(x, self.data.panel.x.span, digits, dated=self.data.panel.x.dated)

    def as_shown(self, x: float) -> float:
        """Rounded as a readout gives it, so that the numbers beside it can be checked."""
        step = last_place(self.data.panel.x.span, 3)
        return float(round(x / step) * step)

    def variance_view(self, n: int) -> Panel:
        problem, panel = self.step.problem, self.variance.panel
        return replace(panel, y=variance_axis(problem, problem.history[n], panel.x, panel.box))

    def closer_view(self) -> Panel | None:
        """Of the variance as it now is, if it has sunk out of sight and there is still something to see."""
        problem, now, n = self._scene.problem, self.variance.panel.y, self.variance.n
        closer = self.variance_view(n)
        worth_seeing = closer.y.high > 1.3 * problem.model.noise_variance or now.high > 4 * closer.y.high
        return closer if worth_seeing and closer.y.span < (0.5 if n == problem.n else 0.25) * now.span else None
