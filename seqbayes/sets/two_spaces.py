"""Weight space and data space side by side, under Bayes' rule: the set of the `update` scene."""

from typing import Any

import numpy as np
from manim import Animation, FadeOut, Mobject

from seqbayes.mobjects import DataMobject, WeightMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.counter import CounterMobject
from seqbayes.mobjects.data import BasisMobject
from seqbayes.mobjects.formulas import BayesRuleMobject
from seqbayes.mobjects.plots import PlotMobject
from seqbayes.mobjects.weights import WeightBarsMobject
from seqbayes.paint.geometry import Box, clip_polyline
from seqbayes.stage.scene import LectureScene
from seqbayes.story.schedule import Arrival
from seqbayes.visuals.bayes_rule import BayesRule, bayes_rule
from seqbayes.visuals.framing import extent, in_view, needs_reframing, view_of
from seqbayes.visuals.group import Group, group
from seqbayes.visuals.legend import Swatch, key
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.text import LEFT, RIGHT, Text, label
from seqbayes.wording.phrase import number
from seqbayes_core import Array, Belief, Likelihood, Polynomial


class TwoSpaces:
    """With more than two weights, some are `hidden`, and a row of error bars under weight space shows them all."""

    def __init__(self, scene: LectureScene) -> None:
        self._scene, self._problem, self._plotter = scene, scene.problem, scene.plotter
        problem, plotter, basis = scene.problem, scene.plotter, scene.model.basis
        self.shown, self.hidden = plotter.shown, basis.size > 2
        self.form = (
            "constant" if basis.size == 1 else "line" if isinstance(basis, Polynomial) and basis.size == 2 else "any"
        )
        self._left, self._right = left, right = scene.layout.side_by_side()
        self._head = head = left.top - 18  # the baseline of the panels' titles
        self.weights = WeightMobject(problem, area=left._replace(bottom=left.bottom - 220) if self.hidden else left)
        self.data = DataMobject(problem, area=right)
        stages = [arrival.stop for arrival in scene.arrivals]
        self.bars = [WeightBarsMobject(problem, left._replace(top=left.bottom - 122), stages)] if self.hidden else []
        self.plots: list[PlotMobject[Any]] = [self.weights, self.data, *self.bars]
        self.home = self.weights.panel

        self.rule = BayesRuleMobject(self.rule_for(scene.arrivals[0] if scene.arrivals else Arrival(0, 1)))
        self.weight_title = LectureMobject(self._weight_title(self.home))
        self.data_title = LectureMobject(plotter.text("data-space", right.left, head, 36.0, LEFT))
        self.count = CounterMobject(lambda n: plotter.text("count", right.right, head, 36.0, RIGHT, n=n))
        self.summary = LectureMobject(self._summary())
        self._weight_key, self._data_key = LectureMobject(group()), LectureMobject(group())

    @property
    def probes(self) -> list[Mobject]:
        return [self.weights.probe, self.data.probe]

    def move_probe(self, weights: Array) -> list[Change[Any]]:
        return [self.weights.move_probe(weights), self.data.move_probe(weights)]

    def place_probe(self, weights: Array) -> None:
        for change in self.move_probe(weights):
            change.at_once()

    def basis(self) -> BasisMobject:
        """In the place of data space."""
        return BasisMobject(self._plotter.basis_plot(self.data.panel, self.shown))

    def rule_for(self, arrival: Arrival) -> BayesRule:
        scene = self._scene
        return bayes_rule(scene.look, scene.words, scene.layout.frame.middle, arrival.seen, arrival.stop)

    def weight_legend(self, swatch: Swatch, role: str, name: str) -> Animation:
        scene = self._scene
        legend = key(scene.look, swatch, role, scene.words(name), self._left.right, self._head, RIGHT)
        return self._weight_key.swap_for(legend)

    def contour_legend(self) -> Animation:
        one_axis = len(self.shown) == 1
        return self.weight_legend(*(("area", "muted", "peak") if one_axis else ("rings", "muted", "contours")))

    def outline_legend(self) -> Animation:
        return self.weight_legend("dashed", "prior", "prior" if len(self.shown) == 1 else "old-prior")

    def data_legend(self, swatch: Swatch, role: str, name: str) -> Animation:
        words = self._scene.words(name, count=self._plotter.draws.count)
        legend = key(self._scene.look, swatch, role, words, self._right.right - 233, self._head, RIGHT)
        return self._data_key.swap_for(legend)

    def framed(self, needed: list[Array]) -> Panel:
        return self._plotter.weight_space(self.home.box, needed=needed).panel

    def tour_view(self, start: Array, stops: list[Array]) -> Panel:
        """The usual view, unless the tour would leave it or be too small in it."""
        shown, home = list(self.shown), self.home
        close = self.framed([start[shown] + 1.7 * (w - start)[shown] * side for w in stops for side in (1, -1)])
        astray = not all(self.sees(w[shown]) for w in (start, *stops))
        return close if astray or close.x.span < home.x.span / 2 or close.y.span < home.y.span / 8 else home

    def better_view(self, seen: int, stop: int, also: list[Array]) -> Panel | None:
        """A view of the step from `seen` to `stop` observations, if the present one is too wide or misses some."""
        history = self._problem.history
        now, then = history[seen], history[stop]
        must = np.vstack([extent(now, self.shown, 0), extent(then, self.shown, 1.5), *also])
        reach = extent(now, self.shown, 3.6)
        if seen:  # a long ridge need not fit whole, if that would leave where the next band crosses it too small
            reach = np.vstack([np.clip(reach, *extent(then, self.shown, 8)), extent(now, self.shown, 0.2)])
        later = np.clip(extent(history[-1], self.shown, 2.5), *extent(now, self.shown, 6))
        panel = self.framed([reach, extent(then, self.shown, 2.6), later, *also])
        fixed = self._problem.settings.view.weight_range
        return (
            panel
            if not fixed and needs_reframing(self.weights.panel, panel, must, 0.4 if seen < stop else 0.7)
            else None
        )

    def zoom(self, panel: Panel) -> None:
        """Outline the smaller of the two views, then move to the new one."""
        play, weights = self._scene.play, self.weights
        play(weights.show_viewfinder(min(weights.panel, panel, key=lambda p: p.x.span)), run_time=0.3)
        play(weights.zoom(panel), self.weight_title.swap_for(self._weight_title(panel)), run_time=1.2)
        play(FadeOut(weights.viewfinder), run_time=0.25)

    def tour(self) -> list[Array]:
        """Weights to visit, one changing at a time and then both, with their functions staying in view."""
        problem, data, shown = self._problem, self.data.panel, list(self.shown)
        model, fixed = problem.model, problem.settings.view.weight_range

        def seen(belief: Belief) -> float:
            heights = model.curve(belief.mean, data.grid)
            return min(float(np.mean((data.y.low < heights) & (heights < data.y.high))), 0.5)

        guide = max(problem.prior, problem.history[-1], key=seen)
        start, reach = guide.mean[shown], 1.5 * problem.prior.sd[shown]
        if fixed:
            low, high = view_of(self.home, len(shown))
            start = np.clip(start, low + 0.15 * (high - low), high - 0.15 * (high - low))
            reach = np.minimum(reach, 0.9 * np.minimum(start - low, high - start))
        base, steps = guide.conditional_mean(shown, start), []
        for step in np.diag(reach):
            moved = model.curve(guide.conditional_mean(shown, start + step), data.grid)
            rise = np.abs(moved - model.curve(base, data.grid)).max()
            steps.append(step * min(1, 0.27 * data.y.span / max(rise, 1e-300)))
        way = [
            0 * steps[0],
            -steps[0],
            *([-steps[0] + steps[1], -steps[0] - steps[1]] if len(shown) > 1 else [steps[0]]),
        ]
        return [guide.conditional_mean(shown, start + offset) for offset in (*way, 0.3 * np.sum(steps, axis=0))]

    def sees(self, weights: Array) -> bool:
        """Whether weight space shows this point of the shown weights."""
        return in_view(self.weights.panel, weights)

    def sees_belief(self, n: int) -> bool:
        """Whether the belief after n observations reaches into weight space. Only fixed axes can miss it."""
        (low, high), view = extent(self._problem.history[n], self.shown, 2.0), view_of(self.home, len(self.shown))
        return not self._problem.settings.view.weight_range or bool(((low < view[1]) & (high > view[0])).all())

    def sees_band(self, band: Likelihood) -> bool:
        """Whether the crest of one observation's likelihood passes through weight space."""
        low, high = view_of(self.weights.panel, len(self.shown))
        return bool(
            (np.abs(band.normals @ (low + high) / 2 - band.offsets) <= np.abs(band.normals) @ (high - low) / 2).all()
        )

    def track(self, band: Likelihood) -> Array | None:
        """The two ends of the band's crest that are well inside the panel, if there are any."""
        panel = self.weights.panel
        if len(self.shown) == 1 or len(band.normals) != 1:
            return None
        view = view_of(panel, 2)
        centre, half = view.mean(axis=0), np.diff(view, axis=0)[0] / 2
        along = band.normals[0, ::-1] * (-1, 1)
        along *= 3 / np.abs(along / half).max() * (1 if along[1] >= 0 else -1)
        line = band.crest(centre) + np.array([-along, along])
        runs = clip_polyline((line - centre) / half, Box(-0.8, -0.8, 0.8, 0.8))
        return centre + half * runs[0] if runs else None

    def picks(self) -> tuple[int, ...]:
        """Three samples that lie far apart, among those that both panels show best."""
        samples, data = self.data.visual.samples[:200], self.data.panel
        curves = self._problem.model.curve(samples, data.grid)
        view, points = view_of(self.weights.panel, len(self.shown)), samples[:, self.shown]
        visible = ((curves > data.y.low) & (curves < data.y.high)).mean(axis=1)
        visible *= ((points > view[0]) & (points < view[1])).all(axis=1)
        best = [int(i) for i in np.argsort(-visible, kind="stable")[:12] if visible[i] > 0.6 * visible.max()]
        picks = best[:1]
        while len(picks) < min(3, len(best)):
            picks.append(max(best, key=lambda i: np.linalg.norm(points[picks] - points[i], axis=1).min()))
        return tuple(picks)

    def _weight_title(self, panel: Panel) -> Text:
        factor = float(f"{self.home.x.span / panel.x.span:.2g}")
        title = self._scene.words("weight-space" if factor < 1.5 else "weight-space-zoomed", factor=number(factor, 2))
        return label(self._scene.look, title, self._left.left, self._head, 36.0, LEFT, room=self._left.width / 2)

    def _summary(self) -> Group:
        """The model in one top corner, and its fixed numbers in the other."""
        scene, safe = self._scene, self._scene.layout.safe
        lines = [self._plotter.text(f"model-{self.form}", safe.left, 80, 34.0, LEFT, "muted")]
        if note := "-".join(["size"] * (self.form == "any") + ["rescaled"] * self._problem.standardized):
            words = scene.words(note, size=scene.model.basis.size)
            lines.append(label(scene.look, words, safe.left, 126, 32.0, LEFT, "muted", 440))
        for y, phrase in zip((80, 126), self._plotter.constants(named=True), strict=False):
            lines.append(label(scene.look, phrase, safe.right, y, 32.0, RIGHT, "muted", room=410))
        return group(*lines)
