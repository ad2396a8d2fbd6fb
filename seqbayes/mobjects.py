"""Our visuals as mobjects, for a scene of one's own with Manim's stock camera."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from operator import or_
from typing import Any, Self

import numpy as np
from manim import Animation, Group, Mobject, Scene, config, linear
from manim.mobject.types.image_mobject import AbstractImageMobject
from numpy.typing import NDArray
from PIL import Image

from seqbayes.errors import LectureError
from seqbayes.lecture.problem import Problem
from seqbayes.paint.canvas import Canvas
from seqbayes.paint.geometry import FRAME, Box
from seqbayes.video.fingerprint import Fingerprints
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.views import Views
from seqbayes.visuals.visual import Visual, blend, phase
from seqbayes_core import Array

__all__ = ["DataMobject", "Observe", "PlotMobject", "VarianceMobject", "VisualMobject", "WeightMobject"]

_SQUARE, _WIDE = Box(160, 20, 820, 680), Box(160, 20, 920, 680)
_FINEST = 6.0  # pixels to a frame pixel; a mobject enlarged beyond it is stretched

_canvas = lru_cache(4)(Canvas)  # shared, since what a canvas shows does not depend on what it showed before


@dataclass(frozen=True, eq=False, slots=True)
class _Content:
    """What copies of a mobject share. Slots keep it from Manim's hash, which reads `fingerprint` in its place."""

    visual: Visual
    views: Views | None = None

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self


class VisualMobject(AbstractImageMobject):
    """Any visual, cropped to what it draws. It is redrawn at the size it has on screen, so it stays sharp."""

    def __init__(self, visual: Visual) -> None:
        self._content, self.opacity = _Content(visual), 1.0
        self.fingerprint = Fingerprints().key(visual)
        drawn = Canvas(int(FRAME.width), int(FRAME.height)).paint(visual.marks)
        self._box = reduce(or_, drawn or [FRAME]).grown(2) & FRAME
        super().__init__(int(FRAME.height))

    @property
    def visual(self) -> Visual:
        return self._content.visual

    def restyle(self, **fields: Any) -> Self:
        """Change fields of the visual, as in `restyle(band_shown=1.0)`. It can follow `.animate`."""
        self._content = replace(self._content, visual=self.visual.but(**fields))
        self.fingerprint = Fingerprints().key(self.visual)
        return self

    def reset_points(self) -> Self:
        half = np.array([self._box.width, self._box.height, 0]) * config.frame_height / FRAME.height / 2
        self.points = half * [(-1, 1, 0), (1, 1, 0), (-1, -1, 0), (1, -1, 0)]
        return self

    def get_pixel_array(self) -> NDArray[Any]:
        box, sides = self._box, np.linalg.norm(self.points[1:3] - self.points[0], axis=1)
        scale = max(sides / (box.width, box.height)) * config.pixel_height / config.frame_height
        scale = round(float(np.clip(scale, 0.05, _FINEST)), 6)
        left, top, right, bottom = map(int, box.snapped(scale))
        canvas = _canvas(right + 1, bottom + 1, scale)
        canvas.paint(self.visual.marks)
        crop = canvas.pixels[top : max(bottom, top + 1), left : max(right, left + 1)]
        pixels = np.array(Image.frombytes("RGBa", crop.shape[1::-1], crop.tobytes()).convert("RGBA"))
        if self.opacity < 1:
            pixels[..., 3] = pixels[..., 3] * max(self.opacity, 0.0)
        return pixels

    def set_opacity(self, alpha: float) -> Self:
        self.opacity = alpha
        return self

    def fade(self, darkness: float = 0.5, family: bool = True) -> Self:
        self.opacity *= 1 - darkness
        return super().fade(darkness, family)

    def interpolate_color(self, mobject1: Mobject, mobject2: Mobject, alpha: float) -> Self:
        assert isinstance(mobject1, VisualMobject) and isinstance(mobject2, VisualMobject)
        self.opacity = mobject1.opacity + alpha * (mobject2.opacity - mobject1.opacity)
        if mobject1.visual is not mobject2.visual:  # else an `Observe` may be changing it meanwhile
            self._content = replace(self._content, visual=blend(mobject1.visual, mobject2.visual, alpha))
            self.fingerprint = mobject2.fingerprint
        return self


class PlotMobject(VisualMobject):
    """A panel that shows a problem after its first `n` observations. Other arguments are fields, as for `restyle`."""

    def __init__(self, problem: Problem, n: int = 0, **fields: Any) -> None:
        views = Views(problem)
        super().__init__(self._view(views, _checked(n, problem)).but(**fields))
        self._content, self.n = _Content(self.visual, views), n
        self._box |= _SQUARE._replace(top=0, bottom=_SQUARE.bottom + 100)  # so that plots side by side line up
        self.reset_points()
        self.problem_fingerprint = Fingerprints().key((problem.x, problem.t, problem.prior, problem.model, views.look))

    def coords_to_point(self, x: float, y: float) -> Array:
        """Where a point of the plot is in the scene, as for Manim's `Axes`."""
        panel: Panel = vars(self.visual)["panel"]
        share = (panel.points(x, y) - self._box[:2]) / (self._box.width, self._box.height)
        return np.asarray(self.points[0] + share @ (self.points[1:3] - self.points[0]))

    c2p = coords_to_point

    def interpolate_color(self, mobject1: Mobject, mobject2: Mobject, alpha: float) -> Self:
        if isinstance(mobject1, PlotMobject) and isinstance(mobject2, PlotMobject) and mobject1.n != mobject2.n:
            self.n = mobject2.n
        return super().interpolate_color(mobject1, mobject2, alpha)

    @property
    def _views(self) -> Views:
        assert self._content.views
        return self._content.views

    def _view(self, views: Views, n: int) -> Visual:
        raise NotImplementedError

    def _evidence(self, fewer: int, more: int, u: float) -> dict[str, Any]:
        """The fields that show the observations themselves, a share u of the way from `fewer` to `more` of them."""
        return {}

    def _observe(self, start: int, stop: int, u: float) -> None:
        """The observations come in first; then the belief moves through prior × likelihood^τ. Or the same backwards."""
        views, history = self._views, self._views.problem.history
        fewer, more, way = (start, stop, u) if start <= stop else (stop, start, 1 - u)
        moved = phase(way, 0.3, 0.9)
        visual = self.visual.but(
            belief=blend(history[fewer], history[more], moved),
            color=blend(views.color(fewer), views.color(more), moved),
            **self._evidence(fewer, more, way) if fewer < more else {},
        )
        self._content, self.n = replace(self._content, visual=visual), stop if u >= 1 else start


class WeightMobject(PlotMobject):
    """Weight space: the density of the shown weights, and samples of them."""

    def _view(self, views: Views, n: int) -> Visual:
        return views.weight_space(_SQUARE, n)

    def _evidence(self, fewer: int, more: int, u: float) -> dict[str, Any]:
        return {"band": self._views.likelihood(fewer, more), "band_shown": phase(u, 0.1, 0.3) - phase(u, 0.85, 1)}


class DataMobject(PlotMobject):
    """Data space: the observations, sampled curves and, with `band_shown=1.0`, the predictive band."""

    def _view(self, views: Views, n: int) -> Visual:
        return views.data_space(_WIDE, n)

    def _evidence(self, fewer: int, more: int, u: float) -> dict[str, Any]:
        problem, arrival = self._views.problem, phase(u, 0, 0.3)
        there = more if arrival else fewer
        fresh = 1 - phase(u, 0.85, 1)
        return {"x": problem.x[:there], "t": problem.t[:there], "settled": fewer, "arrival": arrival, "fresh": fresh}


class VarianceMobject(PlotMobject):
    """The predictive variance over its floor 1/β."""

    def _view(self, views: Views, n: int) -> Visual:
        return views.variance_plot(_WIDE, n)


class Observe(Animation):
    """Take plots to the belief after `n` observations, by default one more than each has seen.

    Every frame on the way is a true posterior.
    """

    def __init__(self, *plots: PlotMobject, n: int | None = None, run_time: float = 2.0, **options: Any) -> None:
        options.setdefault("rate_func", linear)  # each phase eases itself
        super().__init__(Group(*plots), run_time=run_time, introducer=True, **options)
        self._plots, self._n = plots, n
        self._steps: Iterable[tuple[PlotMobject, int, int]] = ()

    def _setup_scene(self, scene: Scene) -> None:
        """Add only the plots that are missing: the group would come in front of what is drawn over them."""
        scene.add(*(plot for plot in self._plots if plot not in scene.get_mobject_family_members()))

    def begin(self) -> None:
        self._steps = [
            (plot, plot.n, _checked(plot.n + 1 if self._n is None else self._n, plot._views.problem))
            for plot in self._plots
        ]
        super().begin()

    def interpolate_mobject(self, alpha: float) -> None:
        for plot, start, stop in self._steps:
            plot._observe(start, stop, self.rate_func(alpha))


def _checked(n: int, problem: Problem) -> int:
    if not 0 <= n <= problem.n:
        raise LectureError(f"n: the lecture has {problem.n} observations, so n is from 0 to {problem.n}, not {n}.")
    return n
