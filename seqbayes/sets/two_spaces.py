"""Weight space and data space side by side, under Bayes' rule: the set of the `update` scene."""

from typing import Any, Literal

import numpy as np
from manim import Animation, FadeOut, Mobject

from seqbayes.mobjects import DataMobject, WeightMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.formulas import BayesRuleMobject
from seqbayes.mobjects.overlays import figure
from seqbayes.mobjects.plots import PlotMobject
from seqbayes.mobjects.weights import WeightBarsMobject
from seqbayes.paint.geometry import Box, clip_polyline
from seqbayes.sets.dressing import Dressing
from seqbayes.stage.scene import LectureScene
from seqbayes.story.schedule import Arrival
from seqbayes.visuals.bayes_rule import BayesRule, bayes_rule
from seqbayes.visuals.framing import crosses, extent, in_view, needs_reframing, view_of
from seqbayes.visuals.group import group
from seqbayes.visuals.margins import Entry
from seqbayes.visuals.panel import Panel
from seqbayes_core import Array, Belief, Likelihood


class TwoSpaces:
    """With more than two weights, some are `hidden`, and a row of error bars under weight space shows them all."""

    def __init__(self, scene: LectureScene) -> None:
        self._scene, self._problem, self._plotter = scene, scene.problem, scene.plotter
        problem, self.dressing = scene.problem, Dressing(scene)
        self.shown, self.hidden = scene.plotter.shown, problem.prior.size > 2
        self._left, self._right = left, right = scene.layout.side_by_side()
        upper, lower = scene.layout.over_bars(left)
        self.weights = WeightMobject(problem, area=upper if self.hidden else left)
        self.data = DataMobject(problem, area=right)
        stages = [arrival.stop for arrival in scene.arrivals]
        self.bars = [WeightBarsMobject(problem, lower, stages)] if self.hidden else []
        self.plots: list[PlotMobject[Any]] = [self.weights, self.data, *self.bars]
        self.home = self.weights.panel

        self.rule = BayesRuleMobject(self.rule_for(scene.arrivals[0] if scene.arrivals else Arrival(0, 1)))
        self.titles = self.dressing.title("weight-space", left), self.dressing.title("data-space", right)
        self._weight_key, self._data_key = LectureMobject(group()), LectureMobject(group())

    @property
    def probes(self) -> list[Mobject]:
        return [self.weights.probe, self.data.probe]

    def move_probe(self, weights: Array) -> list[Change[Any]]:
        return [self.weights.move_probe(weights), self.data.move_probe(weights)]

    def place_probe(self, weights: Array) -> None:
        for change in self.move_probe(weights):
            change.at_once()

    def rule_for(self, arrival: Arrival) -> BayesRule:
        scene = self._scene
        return bayes_rule(scene.look, scene.words, scene.layout.frame.middle, arrival.seen, arrival.stop)

    def weight_legend(self, *, outline: bool = False) -> Animation:
        margins = self.dressing.margins
        entries = margins.outlines(with_prior=outline)
        return self._weight_key.swap_for(margins.legend(self._left, self.titles[0].visual, *entries))

    def data_legend(self, name: Literal["samples", "truth"] | None = None) -> Animation:
        margins, truth = self.dressing.margins, self._scene.words("truth")
        entries: list[Entry] = [("dashed", "truth", truth)] if name == "truth" else margins.samples() if name else []
        return self._data_key.swap_for(
            margins.legend(self._right, self.titles[1].visual, *entries, data=self.data.panel)
        )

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
            if not fixed and needs_reframing(self.weights.panel, panel, must, 0.62 if seen < stop else 0.7)
            else None
        )

    def zoom(self, panel: Panel) -> None:
        """Outline the smaller of the two views, then move to the new one."""
        play, weights = self._scene.play, self.weights
        play(weights.show_viewfinder(min(weights.panel, panel, key=lambda p: p.x.span)), run_time=0.3)
        play(weights.zoom(panel), run_time=1.2)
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

    def bands_in(self, batch: Arrival, most: int) -> list[Array]:
        """Points that a view needs, for the first bands of a batch to cross it with room on both sides."""
        mean, points = self._problem.history[batch.seen].mean[list(self.shown)], []
        for n in range(batch.seen, batch.stop)[:most]:
            if len((band := self.weights.likelihood(Arrival(n, n + 1))).normals):
                points.append(band.crest(mean) + np.outer((-3.5, 3.5), np.linalg.pinv(band.normals)))
        low, high = view_of(self.home, len(self.shown))
        reach = extent(self._problem.history[batch.seen], self.shown, 9)
        return [
            np.clip(ends, np.maximum(reach[0], np.minimum(low, mean)), np.minimum(reach[1], np.maximum(high, mean)))
            for ends in points
        ]

    def sees(self, weights: Array) -> bool:
        """Whether weight space shows this point of the shown weights."""
        return in_view(self.weights.panel, weights)

    def sees_belief(self, n: int) -> bool:
        """Whether the belief after n observations reaches into weight space. Only fixed axes can miss it."""
        (low, high), view = extent(self._problem.history[n], self.shown, 2.0), view_of(self.home, len(self.shown))
        return not self._problem.settings.view.weight_range or bool(((low < view[1]) & (high > view[0])).all())

    def sees_band(self, band: Likelihood) -> bool:
        return crosses(self.weights.panel, band)

    def misses_band(self, arrival: Arrival) -> bool:
        """Whether hidden weights make the likelihood of these observations wider than weight space, every way."""
        panel, normals = self.weights.panel, self.weights.likelihood(arrival).normals
        return self.hidden and bool(np.linalg.norm(normals / panel.gain) < 2 / panel.box.height)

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

    def along_track(self, track: Array) -> Mobject:
        """A few dots on the track, and their curves."""
        weights, data, color = self.weights.visual, self.data.panel, self._plotter.look.highlight
        dots = np.linspace(track[0], track[1], 7)[1:-1]
        curves = self._problem.model.curve(
            np.array([self._problem.prior.conditional_mean(self.shown, dot) for dot in dots]), data.grid
        )
        return figure(
            data.line(data.grid, curves, color, 2.0).faded(0.7),
            *weights.dots(weights.panel.points(*dots.T), 5.5, color),
        )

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
