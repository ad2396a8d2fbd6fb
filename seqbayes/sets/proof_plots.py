"""One update of the lecture's own model, plotted beside the algebra: the set of the `proof` scene."""

from dataclasses import replace
from typing import Any, Literal

import numpy as np
from manim import Animation, FadeIn
from numpy.typing import ArrayLike

from seqbayes.mobjects import DataMobject, Observe, VarianceMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.variance import ReadoutMobject
from seqbayes.paint.geometry import Box
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.story.schedule import Arrival
from seqbayes.visuals.framing import telling_step
from seqbayes.visuals.legend import key
from seqbayes.visuals.readout import readout
from seqbayes.visuals.text import LEFT, RIGHT, label
from seqbayes_core import Array
from seqbayes_core.linalg import root_between


class ProofPlots:
    """From N observations to N + 1. With no data, the new point is hypothetical."""

    def __init__(self, scene: LectureScene) -> None:
        problem, plotter, model, look, words = scene.problem, scene.plotter, scene.model, scene.look, scene.words
        board, upper, lower = scene.layout.beside_algebra()
        self._model, self.hypothetical, n = model, not problem.n, telling_step(problem)
        self.before, self._arrival = problem.history[n], Arrival(n, n + 1)
        if self.hypothetical:
            x = np.array([np.dot(problem.x_range, (0.25, 0.75))])
            t = model.curve(self.before.mean, x) + 0.5 * np.sqrt(model.variance(self.before, x))
            problem = replace(problem, x=x, t=t)
        self._problem, self.x, self.t = problem, float(problem.x[n]), float(problem.t[n])

        plot = replace(plotter.variance_plot(lower, n), color=look.prior, curve_shown=0.0)
        self.variance, self.grid = VarianceMobject(problem, n, visual=plot), plot.panel.grid
        spread = problem.settings.view.band * np.median(np.sqrt(model.variance(self.before, self.grid)))
        middle = np.median(model.curve(self.before.mean, self.grid))
        data = plotter.data_space(upper, n, also=[middle + np.array([-spread, spread]), np.array(self.t)])
        panel = replace(data.panel, names=(), numbered=(False, True))
        data = replace(data, panel=panel, color=look.prior, hypothetical=self.hypothetical, cursor=self.x)
        self.data = DataMobject(problem, n, visual=data)

        head, between = upper.top - 18, lower.top - 22
        self.title = LectureMobject(label(look, plotter.t_name, upper.left, head, 34.0, LEFT, room=220))
        self.count = LectureMobject(plotter.text("count", upper.right, head, 34.0, RIGHT, n=n))
        counted = words("hypothetical" if self.hypothetical else "count-next", n=n, next=n + 1)
        self._counted = label(look, counted, upper.right, head, 34.0, RIGHT, room=205)
        self.before_key = LectureMobject(key(look, "thin", "prior", words.symbols["var0"].phrase, lower.left, between))
        after = key(look, "line", "posterior", words.symbols["var1"].phrase, lower.right, between, RIGHT)
        self._after_key = LectureMobject(after)
        rows = {"x": "text", "variance-before": "prior", "drop": "highlight", "variance-after": "posterior"}
        numbers = readout(look, words, rows, Box(board.right - 284, 430, board.right + 10, 580), plot)
        self.readout = ReadoutMobject(replace(numbers, new_x=self.x))

    def arrive(self) -> list[Animation]:
        return [self.data.drop(self._arrival), self.variance.expect(self._arrival), self.count.swap_for(self._counted)]

    def update(self) -> list[Animation]:
        return [self.data.show_outline(), Observe(self.data, self.variance), FadeIn(self._after_key)]

    @property
    def sweep(self) -> tuple[float, float]:
        """How far the probe can go and stay clear of the panel's edges."""
        return float(self.grid[4]), float(self.grid[-5])

    @property
    def gap_is_visible(self) -> bool:
        """Whether the two curves are anywhere further apart than they are thick."""
        return bool(self._drops(self.grid).max() * -self.variance.panel.gain[1] > 4)

    @property
    def gap_shape(self) -> Literal["", "level", "constant"]:
        drops = self._drops(np.linspace(*self.sweep, 200))
        change = np.ptp(drops) / max(drops.max(), 1e-300)
        return "" if change > findings.VISIBLE else "level" if change > 1e-9 else "constant"

    @property
    def mean_follows(self) -> bool:
        """Whether the mean can be seen to move when the new point does."""
        return findings.pull(self._problem, self.before, self.x) > findings.VISIBLE

    def _drops(self, x: Array) -> Array:
        return self._model.variance_drop(self.before, x, self.x)

    def move_cursor(self, x: float) -> list[Change[Any]]:
        return [self.variance.move_cursor(x), self.readout.move_cursor(x)]

    def narrowest(self) -> float:
        """The x at which the variance drops least."""
        x = np.linspace(*self.sweep, 200)
        return float(x[np.argmin(self._drops(x))])

    def untouched(self) -> float | None:
        """The x in view, nearest the new point, at which the variance does not drop at all."""
        model, grid, new = self._model, self.grid, self._model.features(self.x)

        def covariance(x: ArrayLike) -> Array:
            return self.before.function_covariance(model.features(x), new)[:, 0]

        signs = np.sign(covariance(grid))
        if not (changes := np.flatnonzero(signs[:-1] != signs[1:])).size:
            return None
        nearest = changes[np.argmin(np.abs(grid[changes] - self.x))]
        ends = grid[nearest : nearest + 2]
        at_ends = [float(covariance(end)[0]) for end in ends]  # one at a time, rounding may leave them with one sign
        if np.sign(at_ends[0]) == np.sign(at_ends[1]):
            return float(ends[np.argmin(np.abs(at_ends))])
        return root_between(lambda x: float(covariance(x)[0]), *ends)

    def drag(self, share: float | None) -> Animation:
        """Move the new point to a share of the panel's height, or back to where it was observed."""
        heights = self.data.panel.y
        return self.data.drag(self.t if share is None else heights.low + share * heights.span)
