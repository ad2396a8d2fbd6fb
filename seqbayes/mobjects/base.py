"""A visual as a mobject."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple, Self, Unpack

import numpy as np
from manim import (
    PURE_YELLOW,
    Animation,
    Mobject,
    ParsableManimColor,
    config,
    linear,
    straight_path,
)
from manim.mobject.types.image_mobject import AbstractImageMobject
from manim.typing import PathFuncType

from seqbayes.mobjects.change import Change, Timing
from seqbayes.mobjects.hooks import AnsweringMobject, color_of
from seqbayes.mobjects.shared import Shared
from seqbayes.paint.geometry import FRAME, UNIT, UNMOVED, Box, Placement
from seqbayes.paint.raster.canvas import Canvas, unpremultiplied
from seqbayes.paint.raster.mask import Pixels
from seqbayes.visuals.group import Swap
from seqbayes.visuals.tween import CannotMoveError, Tween, phase
from seqbayes.visuals.visual import Emphasis, Visual
from seqbayes_core import Array

_FINEST = 6.0  # pixels to a frame pixel; under a stock camera, a mobject enlarged beyond it is stretched
_STRAIGHT = straight_path()
# Where the frame's top left corner is in the scene, and the steps there for one pixel right and one down.
_AT_HOME = np.array([[-FRAME.middle, FRAME.waist, 0], [1, 0, 0], [0, -1, 0]]) / UNIT

_canvas = lru_cache(4)(Canvas)  # shared, since what a canvas shows does not depend on what it showed before


class _Corners(NamedTuple):
    box: Box
    lent: Array  # the array that Manim has been given
    known: Array  # what was in it when it was last looked at


class LectureMobject[V: Visual](AnsweringMobject, AbstractImageMobject):
    """Starts where its visual is drawn on the frame. It is redrawn at its size on screen, so it stays sharp."""

    def __init__(self, visual: V) -> None:
        self._visual = Shared(visual)
        self._known_axes: Array = _AT_HOME
        self._corners: _Corners | None = None
        self._origin: Shared[V] | None = None  # in a target, the visual that it was made from
        super().__init__(int(FRAME.height))

    @property
    def visual(self) -> V:
        return self._visual.value

    @visual.setter
    def visual(self, visual: V) -> None:
        self._visual = Shared(visual)

    @property
    def placement(self) -> Placement | None:
        """How it has been moved and scaled. None if it has been turned, flipped or stretched."""
        if self._axes is _AT_HOME:
            return UNMOVED
        (x, y, _), right, down = np.round(UNIT * self._axes, 8).tolist()
        upright = right[0] >= 0 and right[1:] == [0, 0] and down == [0, -right[0], 0]
        return Placement(x + FRAME.middle, FRAME.waist - y, right[0]) if upright else None

    @property
    def picture(self) -> Visual | None:
        """Its visual where the mobject is, if it is upright."""
        placement = self.placement
        return self.visual if placement == UNMOVED else placement and _placed(self.visual, placement)

    def in_scene(self, pixels: Array) -> Array:
        """Where points of its visual are in the scene."""
        return np.asarray(self._axes[0] + pixels @ self._axes[1:])

    def swap_for(self, new: Visual, **timing: Unpack[Timing]) -> Change[Any]:
        """Fade out, and in again as something else."""
        return self.through(lambda old: Swap(old=(replace(old, opacity=1.0),), new=(new,)), new, **timing)

    def through(self, transition: Callable[[Any], Any], new: Visual, **timing: Unpack[Timing]) -> Change[Any]:
        """Become `new` by way of a visual, made from the present one, whose `progress` runs from 0 to 1."""
        return Change(
            self,
            lambda visual: replace(visual, progress=1.0),
            start=lambda visual: replace(transition(visual), opacity=visual.opacity),
            rest=lambda visual: replace(new, opacity=visual.opacity),
            **timing,
        )

    def fading(self, inward: bool, **timing: Unpack[Timing]) -> Animation:
        if not inward:
            timing["remover"] = True
            return Change(self, lambda visual: replace(visual, opacity=0.0), **timing)
        full = self.visual.opacity
        return Change(self, lambda v: replace(v, opacity=full), start=lambda v: replace(v, opacity=0.0), **timing)

    def writing(self, inward: bool, **timing: Unpack[Timing]) -> Animation:
        timing.setdefault("rate_func", linear)
        if not inward:
            timing["remover"] = True
            return Change(self, lambda visual: replace(visual, written=0.0), **timing)
        return Change(self, lambda v: replace(v, written=1.0), start=lambda v: replace(v, written=0.0), **timing)

    def indicating(self, emphasis: Emphasis, **timing: Unpack[Timing]) -> Animation:
        return Change(
            self,
            lambda visual: replace(visual, emphasis=emphasis, emphasised=1.0),
            start=lambda visual: visual if visual.emphasised else replace(visual, emphasis=emphasis),
            **timing,
        )

    # What follows is what Manim asks of any mobject.

    @property
    def points(self) -> Array:
        """Its corners, which follow the visual. Manim may also write into the array."""
        axes, box = self._axes, self._box
        if self._corners is None or self._corners.box != box:
            left, top, right, bottom = box
            corners = axes[0] + np.array([(left, top), (right, top), (left, bottom), (right, bottom)]) @ axes[1:]
            self._corners = _Corners(box, corners, corners.copy())
        return self._corners.lent

    @points.setter
    def points(self, corners: Array) -> None:
        self._axes = _axes_through(self._box, corners)

    @property
    def _axes(self) -> Array:
        if (corners := self._corners) and not np.array_equal(corners.lent, corners.known):
            self._known_axes, corners.known[:] = _axes_through(corners.box, corners.lent), corners.lent
        return self._known_axes

    @_axes.setter
    def _axes(self, axes: Array) -> None:
        self._known_axes, self._corners = axes, None

    @property
    def _box(self) -> Box:
        return self.visual.bounds.grown(2)

    def reset_points(self) -> Self:
        self._axes = _AT_HOME
        return self

    def generate_target(self, use_deepcopy: bool = False) -> Self:
        target = super().generate_target(use_deepcopy)
        target._origin = self._visual
        return target

    def tween_from(self, start: LectureMobject[Any]) -> Tween | None:
        """What changes on the way here, if anything lies between.

        For a target that is only what has been done to it, so `.animate` can share a play with other changes.
        """
        is_target = self._origin is not None and getattr(start.target, "_origin", None) is self._origin
        return _tween_between(self._origin.value if self._origin and is_target else start.visual, self.visual)

    def get_num_points(self) -> int:
        return 4

    def get_pixel_array(self) -> Pixels:
        box = self._box
        own = np.linalg.norm(self._axes[1:], axis=1).max() * config.pixel_width / config.frame_width
        scale = round(float(np.clip(own, 0.05, _FINEST)), 6)
        canvas = _canvas(max(round(scale * box.width), 1), max(round(scale * box.height), 1), scale)
        canvas.paint(replace(self.visual, opacity=1.0, placement=Placement(-box.left, -box.top)).marks)
        pixels = unpremultiplied(canvas.pixels)
        if self.visual.opacity < 1:
            pixels[..., 3] = pixels[..., 3] * max(self.visual.opacity, 0.0)
        return pixels

    def set_opacity(self, alpha: float) -> Self:
        self.visual = replace(self.visual, opacity=float(alpha))
        return self

    def fade(self, darkness: float = 0.5, family: bool = True) -> Self:
        self.set_opacity(self.visual.opacity * (1 - darkness))
        return super().fade(darkness, family)

    def set_color(self, color: ParsableManimColor = PURE_YELLOW, alpha: Any = None, family: bool = True) -> Self:
        self.visual = replace(self.visual, emphasis=Emphasis(color_of(color)), emphasised=1.0)
        return self

    def interpolate(
        self, mobject1: Mobject, mobject2: Mobject, alpha: float, path_func: PathFuncType = _STRAIGHT
    ) -> Self:
        assert isinstance(mobject1, LectureMobject) and isinstance(mobject2, LectureMobject)
        if mobject2.tween_from(mobject1) is None:
            return super().interpolate(mobject1, mobject2, alpha, path_func)
        # The frame's corners, not its own: those may change with the visual.
        ends = (mobject.in_scene(np.array([(0, 0), (1, 0), (0, 1)])) for mobject in (mobject1, mobject2))
        corners = np.asarray(path_func(next(ends), next(ends), alpha))
        self._axes = np.vstack([corners[0], corners[1:] - corners[0]])
        return self.interpolate_color(mobject1, mobject2, alpha)

    def interpolate_color(self, mobject1: Mobject, mobject2: Mobject, alpha: float) -> Self:
        """Where there is nothing between two visuals, one fades out and the other in."""
        assert isinstance(mobject1, LectureMobject) and isinstance(mobject2, LectureMobject)
        if tween := mobject2.tween_from(mobject1):
            self.visual = tween.apply(self.visual, alpha)
        else:
            corners, shown = self.points, (mobject1 if alpha < 0.5 else mobject2).visual
            self.visual = replace(shown, opacity=shown.opacity * phase(abs(alpha - 0.5), 0, 0.5))
            self.points = corners
        return self


def _axes_through(box: Box, corners: Array) -> Array:
    steps = (corners[1:3] - corners[0]) / [[box.width], [box.height]]
    return np.vstack([corners[0] - box[:2] @ steps, steps])


@lru_cache(64)
def _tween_between(start: Visual, end: Visual) -> Tween | None:
    try:
        return Tween.between(start, end)
    except CannotMoveError:
        return None


@lru_cache(64)
def _placed(visual: Visual, placement: Placement) -> Visual:
    return replace(visual, placement=placement)
