"""Weight space and data space side by side, moved together: the set of the `update` scene."""

from typing import Any

import numpy as np

from seqbayes.paint.geometry import SAFE, Box, clip_polyline
from seqbayes.stage.actor import Actor, Change
from seqbayes.stage.schedule import Arrival
from seqbayes.stage.script import Script
from seqbayes.visuals.framing import extent, in_view, needs_reframing, view_of
from seqbayes.visuals.group import Group, group
from seqbayes.visuals.legend import Swatch, key
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.text import LEFT, RIGHT, Text, label
from seqbayes.visuals.visual import Visual
from seqbayes.wording.phrase import number
from seqbayes_core import Array, Belief, Likelihood, Polynomial

_HEAD = 190.0  # the baseline of the panels' titles
_DATA = Box(1060, 208, SAFE.right, 868)
_WEIGHTS, _PAIR, _BARS = Box(222, 208, 882, 868), Box(222, 208, 882, 648), Box(222, 746, 882, 868)


class Twin:
    def __init__(self, script: Script, arrivals: list[Arrival]) -> None:
        self._script, self._problem, views = script, script.problem, script.views
        self.shown, self.hidden = views.shown, script.problem.prior.size > 2
        basis = script.model.basis
        self.form = (
            "constant" if basis.size == 1 else "line" if isinstance(basis, Polynomial) and basis.size == 2 else "any"
        )
        self.weights = script.add(views.weight_space(_PAIR if self.hidden else _WEIGHTS))
        self.data = script.add(views.data_space(_DATA))
        self.bars = script.add(views.weight_bars(_BARS, [a.stop for a in arrivals])) if self.hidden else None
        self.home = self.weights.now.panel
        self.weight_title = script.add(self._weight_title(self.home))
        self.data_title = script.add(script.text("data-space", _DATA.left, _HEAD, 36.0, LEFT))
        self.count = script.add(self._count(0))
        self.summary = script.add(self._summary())
        self.weight_key: Actor[Visual] = script.add(group())
        self.data_key: Actor[Visual] = script.add(group())
        for actor in (self.weight_key, self.data_key):
            actor.set(opacity=1.0)

    def set(self, **fields: Any) -> None:
        self.weights.set(**fields)
        self.data.set(**fields)

    def to(
        self, weights: dict[str, Any] | None = None, data: dict[str, Any] | None = None, **both: Any
    ) -> list[Change]:
        """Move fields of both views, and others of just one."""
        changes = [self.weights.to(**both, **weights or {}), self.data.to(**both, **data or {})]
        if self.bars and (shared := {k: both[k] for k in ("belief", "color", "truth_shown") if k in both}):
            changes.append(self.bars.to(**shared))
        return changes

    def counted(self, n: int) -> Change:
        return self.count.become(self._count(n))

    def weight_legend(self, swatch: Swatch, role: str, name: str) -> Change:
        legend = key(self._script.look, swatch, role, self._script.words(name), _WEIGHTS.right, _HEAD, RIGHT)
        return self.weight_key.become(legend)

    def contours(self) -> Change:
        """The legend of the density itself."""
        one_axis = len(self.shown) == 1
        return self.weight_legend(*(("area", "muted", "peak") if one_axis else ("rings", "muted", "contours")))

    def old_prior(self) -> Change:
        return self.weight_legend("dashed", "prior", "prior" if len(self.shown) == 1 else "old-prior")

    def data_legend(self, swatch: Swatch, role: str, name: str) -> Change:
        legend = key(
            self._script.look,
            swatch,
            role,
            self._script.words(name, count=self.data.now.draws.count),
            1610,
            _HEAD,
            RIGHT,
        )
        return self.data_key.become(legend)

    def framed(self, needed: list[Array]) -> Panel:
        return self._script.views.weight_space(self.home.box, needed=needed).panel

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
            if not fixed and needs_reframing(self.weights.now.panel, panel, must, 0.4 if seen < stop else 0.7)
            else None
        )

    def zoom(self, panel: Panel) -> None:
        """Outline the smaller of the two views, then move to the new one."""
        script, old = self._script, self.weights.now.panel
        inner = min(old, panel, key=lambda p: p.x.span)
        self.weights.set(target=Box(inner.x.low, inner.y.low, inner.x.high, inner.y.high))
        script.play(self.weights.to(target_shown=1.0), seconds=0.3)
        script.play(self.weights.to(panel=panel), self.weight_title.become(self._weight_title(panel)), seconds=1.2)
        script.play(self.weights.to(target_shown=0.0), seconds=0.25)

    def tour(self) -> list[Array]:
        """Weights to visit, one changing at a time and then both, with their functions staying in view."""
        problem, data, shown = self._problem, self.data.now.panel, list(self.shown)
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
        return in_view(self.weights.now.panel, weights)

    def sees_belief(self, n: int) -> bool:
        """Whether the belief after n observations reaches into weight space. Only fixed axes can miss it."""
        (low, high), view = extent(self._problem.history[n], self.shown, 2.0), view_of(self.home, len(self.shown))
        return not self._problem.settings.view.weight_range or bool(((low < view[1]) & (high > view[0])).all())

    def sees_band(self, band: Likelihood) -> bool:
        """Whether the crest of one observation's likelihood passes through weight space."""
        low, high = view_of(self.weights.now.panel, len(self.shown))
        return bool(
            (np.abs(band.normals @ (low + high) / 2 - band.offsets) <= np.abs(band.normals) @ (high - low) / 2).all()
        )

    def track(self, band: Likelihood) -> Array | None:
        """The two ends of the band's crest that are well inside the panel, if there are any."""
        panel = self.weights.now.panel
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
        samples, data = self.data.now.samples[:200], self.data.now.panel
        curves = self._problem.model.curve(samples, data.grid)
        view, points = view_of(self.weights.now.panel, len(self.shown)), samples[:, self.shown]
        visible = ((curves > data.y.low) & (curves < data.y.high)).mean(axis=1)
        visible *= ((points > view[0]) & (points < view[1])).all(axis=1)
        best = [int(i) for i in np.argsort(-visible, kind="stable")[:12] if visible[i] > 0.6 * visible.max()]
        picks = best[:1]
        while len(picks) < min(3, len(best)):
            picks.append(max(best, key=lambda i: np.linalg.norm(points[picks] - points[i], axis=1).min()))
        return tuple(picks)

    def _weight_title(self, panel: Panel) -> Text:
        factor = float(f"{self.home.x.span / panel.x.span:.2g}")
        name = "weight-space" if factor < 1.5 else "weight-space-zoomed"
        title = self._script.words(name, factor=number(factor, 2))
        return label(self._script.look, title, _WEIGHTS.left, _HEAD, 36.0, LEFT, room=330)

    def _count(self, n: int) -> Text:
        return self._script.text("count", SAFE.right, _HEAD, 36.0, RIGHT, n=n)

    def _summary(self) -> Group:
        """The model in one top corner, and its fixed numbers in the other."""
        script, basis = self._script, self._problem.model.basis
        lines = [script.text(f"model-{self.form}", SAFE.left, 80, 34.0, LEFT, "muted")]
        if note := "-".join(["size"] * (self.form == "any") + ["rescaled"] * self._problem.standardized):
            lines.append(
                label(script.look, script.words(note, size=basis.size), SAFE.left, 126, 32.0, LEFT, "muted", 440)
            )
        for y, phrase in zip((80, 126), script.views.constants(named=True), strict=False):
            lines.append(label(script.look, phrase, SAFE.right, y, 32.0, RIGHT, "muted", room=410))
        return group(*lines)
