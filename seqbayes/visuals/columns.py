"""Variants side by side: weight space over data space in a column each, on shared axes where that has a meaning."""

from collections.abc import Callable, Hashable

import numpy as np

from seqbayes.lecture.problem import Problem
from seqbayes.paint.geometry import SAFE, Box
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.framing import extent, needs_reframing
from seqbayes.visuals.group import Group, group
from seqbayes.visuals.legend import key
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.text import CENTRE, LEFT, RIGHT, Text, label
from seqbayes.visuals.views import Views
from seqbayes.visuals.weight_space import WeightSpace
from seqbayes.wording.phrase import Phrase, numbers
from seqbayes_core import BASES, Array, Belief

_LEFT, _GAP = 222, 116
_ASPECTS: dict[str, Callable[[Problem], Hashable]] = {
    "basis": lambda p: (type(p.model.basis), p.prior.size, p.settings.model.width),
    "prior": lambda p: (p.model.x_scale, p.model.t_scale, (p.prior.rows + 0.0).tobytes()),
    "noise": lambda p: f"{p.model.noise_variance:.9g}",
    "order": lambda p: (p.x.tobytes(), p.t.tobytes()),
}


class Columns:
    def __init__(self, problem: Problem) -> None:
        self._base, self.variants = Views(problem), [Views(variant) for variant in problem.variants]
        self._differing = [name for name, aspect in _ASPECTS.items() if len(set(map(aspect, problem.variants))) > 1]
        self._shared = len({(p.model.basis, p.model.x_scale, p.model.t_scale) for p in problem.variants}) == 1
        if self._shared:
            for views in self.variants:
                views.shown = self.variants[0].shown

    @property
    def difference(self) -> str:
        """The basis, if the variants differ in it; else the one thing in which they do, "same", or "" for several."""
        first, *others = self._differing or ["same"]
        return first if first == "basis" or not others else ""

    def weight_spaces(self) -> list[WeightSpace]:
        """On shared axes, the first column's belief is outlined in the others."""
        first, *others = (self._weight_space(c, self._extents(c, 0, 0, 2.6)) for c in range(len(self.variants)))
        outline = {"ghost_color": self._base.look.text, "ghost_shown": float(self._shared)}
        return [first, *(view.but(**outline, ghost=self.reference(0)) for view in others)]

    def reference(self, n: int) -> Belief | None:
        return self.variants[0].problem.history[n] if self._shared else None

    def reference_key(self) -> Group:
        base = self._base
        return (
            key(base.look, "dashed", "text", base.words("first-column"), SAFE.middle, 78, CENTRE)
            if self._shared
            else group()
        )

    def better_views(self, panels: list[Panel], seen: int, stop: int) -> list[Panel] | None:
        """Views of the step from `seen` to `stop` observations, if a present one is too wide or misses part of it."""
        better = [
            self._weight_space(column, self._extents(column, seen, stop, 2.6)).panel for column in range(len(panels))
        ]
        musts = [np.vstack(self._extents(column, seen, stop, 1.0)) for column in range(len(panels))]
        fixed = self._base.problem.settings.view.weight_range
        return (
            better
            if not fixed and any(needs_reframing(*each, 0.55) for each in zip(panels, better, musts, strict=True))
            else None
        )

    def closer_views(self, panels: list[Panel]) -> list[Panel] | None:
        """A view of each final posterior on its own, if shared axes leave one of them too small to see."""
        own = [
            self._weight_space(column, [extent(views.problem.history[-1], views.shown, 5.0)]).panel
            for column, views in enumerate(self.variants)
        ]
        tiny = any(
            close.x.span < 0.25 * wide.x.span and close.y.span <= wide.y.span
            for close, wide in zip(own, panels, strict=True)
        )
        return own if tiny and not self._base.problem.settings.view.weight_range else None

    def data_spaces(self) -> list[DataSpace]:
        spaces = []
        for column, views in enumerate(self.variants):
            box = self._box(column, 590, 868)
            common, own = self._base.data_space(box), views.data_space(box)
            panel = common.panel.named(views.x_name, None if column else views.t_name)
            spaces.append(own.but(panel=panel, truth=common.truth))
        return spaces

    def headings(self) -> Group:
        boxes = [self._box(column, 0, 0) for column in range(len(self.variants))]
        look = self._base.look
        names = zip(map(self._name, self.variants), boxes, strict=True)
        return group(
            *(
                label(look, name, box.middle, 138, 38.0, room=min(box.width + _GAP - 24, 2 * (SAFE.right - box.middle)))
                for name, box in names
            )
        )

    def count(self, n: int) -> Text:
        return label(self._base.look, self._base.words("count", n=n), SAFE.left, 80, 40.0, LEFT)

    def truth_key(self) -> Group:
        base = self._base
        return (
            key(base.look, "dashed", "truth", base.words("truth"), SAFE.right, 78, RIGHT)
            if base.problem.truth
            else group()
        )

    def _name(self, views: Views) -> Phrase:
        """Its own label, or else what sets it apart."""
        problem, words = views.problem, views.words
        if problem.label:
            return Phrase.literal(problem.label)
        family = next(name for name, kind in BASES.items() if isinstance(problem.model.basis, kind))
        basis = words("family", name=words(f"basis-{family}"), size=problem.prior.size)
        if problem.settings.model.width:
            basis += words("width", value=problem.settings.model.width)
        noise, *alpha = views.constants()
        prior = alpha[0] if alpha else words("own-prior", n=self.variants.index(views) + 1)
        if problem.prior.mean.any():
            prior += words("prior-mean", values=numbers(problem.settings.model.prior_mean or ()))
        parts = {"basis": basis, "prior": prior, "noise": noise, "order": words(f"order-{problem.settings.data.order}")}
        estimated = "noise" if problem.noise_estimated else ""
        first, *others = [parts[name] for name in self._differing if name != estimated] or [prior]
        return sum((Phrase.literal(", ") + other for other in others), first)

    def _extents(self, column: int, seen: int, stop: int, sds: float) -> list[Array]:
        """What a column has to show: its own beliefs, and the others' if it shares their axes."""
        variants = self.variants if self._shared else [self.variants[column]]
        return [extent(views.problem.history[n], views.shown, sds) for views in variants for n in (seen, stop)]

    def _weight_space(self, column: int, needed: list[Array]) -> WeightSpace:
        views = self.variants[column]
        view = views.weight_space(self._box(column, 158, 488), needed=needed)
        names = [views.weight_name(j) for j in views.shown]
        if len(names) == 2 and column:  # there is no room beside this panel for a name
            names = names[:1] if self._shared else [views.words("across-up", across=names[0], up=names[1])]
        return view.but(panel=view.panel.named(*names), dot=2.2)

    def _box(self, column: int, top: float, bottom: float) -> Box:
        pitch = (SAFE.right - _LEFT + _GAP) / len(self.variants)
        left = _LEFT + column * pitch
        return Box(round(left), top, round(left + pitch - _GAP), bottom)
