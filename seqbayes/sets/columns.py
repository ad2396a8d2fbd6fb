"""Variants side by side: weight space over data space in a column each, on shared axes where that has a meaning."""

from dataclasses import replace

import numpy as np
from manim import Animation

from seqbayes.mobjects import DataMobject, WeightMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.counter import CounterMobject
from seqbayes.paint.geometry import Box
from seqbayes.sets.variant_names import differing, listed, traits
from seqbayes.stage.scene import LectureScene
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.framing import extent, needs_reframing
from seqbayes.visuals.group import Group, group
from seqbayes.visuals.legend import key
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.plotter import Plotter
from seqbayes.visuals.text import CENTRE, LEFT, RIGHT, label
from seqbayes.visuals.weight_space import WeightSpace
from seqbayes.wording.phrase import Phrase
from seqbayes_core import Array, Belief

_GAP = 116


class Columns:
    def __init__(self, scene: LectureScene) -> None:
        problem, self._safe, self._left = scene.problem, scene.layout.safe, scene.layout.plots.left
        self._edge, self._bottom = scene.layout.spread(488), scene.layout.plots.bottom  # of the two rows
        self._base, self._variants = scene.plotter, [Plotter(variant) for variant in problem.variants]
        self._differing = differing(problem.variants)
        self._shared = len({(p.model.basis, p.model.x_scale, p.model.t_scale) for p in problem.variants}) == 1
        if self._shared:
            for plotter in self._variants:
                plotter.shown = self._variants[0].shown
        pairs = zip(problem.variants, self._weight_spaces(), self._data_spaces(), strict=True)
        made = [(WeightMobject(p, visual=weights), DataMobject(p, visual=data)) for p, weights, data in pairs]
        self.weights, self.data = [weights for weights, _ in made], [data for _, data in made]
        base = self._base
        self.count = CounterMobject(lambda n: base.text("count", self._safe.left, 80, 40.0, LEFT, n=n))

    @property
    def difference(self) -> str:
        """The basis, if the variants differ in it; else the one thing in which they do, "same", or "" for several."""
        first, *others = self._differing or ["same"]
        return first if first == "basis" or not others else ""

    def _weight_spaces(self) -> list[WeightSpace]:
        """On shared axes, the first column's belief is outlined in the others."""
        first, *others = (self._weight_space(c, self._extents(c, 0, 0, 2.0)) for c in range(len(self._variants)))
        ghost, color = self._reference(0), self._base.look.text
        return [
            first,
            *(replace(view, ghost=ghost, ghost_color=color, ghost_shown=float(self._shared)) for view in others),
        ]

    def follow_first_column(self, n: int) -> list[Animation]:
        """Its outline in the others moves on to the belief after n observations."""
        reference = self._reference(n)
        return [weights.move_outline(reference) for weights in self.weights[1:]] if reference else []

    def _reference(self, n: int) -> Belief | None:
        return self._variants[0].problem.history[n] if self._shared else None

    def reference_key(self) -> LectureMobject[Group]:
        legend = key(self._base.look, "dashed", "text", self._base.words("first-column"), self._safe.middle, 78, CENTRE)
        return LectureMobject(legend if self._shared else group())

    def better_views(self, seen: int, stop: int) -> list[Panel] | None:
        """Views of the step from `seen` to `stop` observations, if a present one is too wide or misses part of it."""
        panels = [weights.panel for weights in self.weights]
        better = [
            self._weight_space(column, self._extents(column, seen, stop, 2.0)).panel for column in range(len(panels))
        ]
        musts = [np.vstack(self._extents(column, seen, stop, 1.0)) for column in range(len(panels))]
        fixed = self._base.problem.settings.view.weight_range
        return (
            better
            if not fixed and any(needs_reframing(*each, 0.55) for each in zip(panels, better, musts, strict=True))
            else None
        )

    def closer_views(self) -> list[Panel] | None:
        """A view of each final posterior on its own, if shared axes leave one of them too small to see."""
        own = [
            self._weight_space(column, [extent(plotter.problem.history[-1], plotter.shown, 5.0)]).panel
            for column, plotter in enumerate(self._variants)
        ]
        tiny = any(
            close.x.span < 0.25 * wide.x.span and close.y.span <= wide.y.span
            for close, wide in zip(own, (weights.panel for weights in self.weights), strict=True)
        )
        return own if tiny and not self._base.problem.settings.view.weight_range else None

    def _data_spaces(self) -> list[DataSpace]:
        spaces = []
        for column, plotter in enumerate(self._variants):
            box = self._box(column, self._edge + 102, self._bottom)
            common, own = self._base.data_space(box), plotter.data_space(box)
            panel = common.panel.named(plotter.x_name, None if column else plotter.t_name)
            spaces.append(replace(own, panel=panel, truth=common.truth))
        return spaces

    def headings(self) -> LectureMobject[Group]:
        names = []
        for column, plotter in enumerate(self._variants):
            box = self._box(column, 0, 0)
            room = min(box.width + _GAP - 24, 2 * (self._safe.right - box.middle))
            names.append(label(self._base.look, self._name(plotter), box.middle, 138, 38.0, room=room))
        return LectureMobject(group(*names))

    def truth_key(self) -> LectureMobject[Group]:
        legend = key(self._base.look, "dashed", "truth", self._base.words("truth"), self._safe.right, 78, RIGHT)
        return LectureMobject(legend if self._base.problem.truth else group())

    def _name(self, plotter: Plotter) -> Phrase:
        """Its own label, or else what sets it apart."""
        problem, parts = plotter.problem, traits(plotter)
        if problem.label:
            return Phrase.typed(problem.label)
        estimated = "noise" if problem.noise_estimated else ""
        return listed([parts[name] for name in self._differing if name != estimated] or [parts["prior"]])

    def _extents(self, column: int, seen: int, stop: int, sds: float) -> list[Array]:
        """What a column has to show: its own beliefs, and the others' if it shares their axes."""
        variants = self._variants if self._shared else [self._variants[column]]
        return [extent(plotter.problem.history[n], plotter.shown, sds) for plotter in variants for n in (seen, stop)]

    def _weight_space(self, column: int, needed: list[Array]) -> WeightSpace:
        plotter = self._variants[column]
        view = plotter.weight_space(self._box(column, 158, self._edge), needed=needed)
        names = [plotter.weight_name(j) for j in plotter.shown]
        if len(names) == 2 and column:  # there is no room beside this panel for a name
            names = names[:1] if self._shared else [plotter.words("across-up", across=names[0], up=names[1])]
        return replace(view, panel=view.panel.named(*names))

    def _box(self, column: int, top: float, bottom: float) -> Box:
        pitch = (self._safe.right - self._left + _GAP) // len(self._variants)
        left = self._left + column * pitch
        return Box(left, top, left + pitch - _GAP, bottom)
