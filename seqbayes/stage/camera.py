"""The camera of a lecture scene."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import groupby, takewhile
from typing import Any, Self

import numpy as np
from manim import Mobject, MovingCamera

from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.hooks import color_of
from seqbayes.paint.geometry import FRAME, UNIT, UNMOVED, Box, Placement
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.paint.shapes import Plate
from seqbayes.visuals.group import Figure
from seqbayes.visuals.visual import Cast, Visual, marks


class LectureCamera(MovingCamera):
    """Paints our mobjects on a canvas, which repaints only what changed, and leaves the others to Manim.

    The whole of the layout is in view, whatever the shape of the video.
    """

    def __init__(self, **options: Any) -> None:
        self.caption: Cast = ()  # in front of everything, and fixed to the screen
        self.ours_behind = False  # whether our mobjects lie behind others of the same z_index
        self._layout = FRAME
        super().__init__(frame_width=FRAME.width / UNIT, frame_height=FRAME.height / UNIT, **options)
        self.show(FRAME)

    def show(self, frame: Box) -> None:
        """Take in that part of the 16:9 frame."""
        if frame != self._layout:
            self._layout = frame
            self.frame.stretch_to_fit_width(frame.width / UNIT).stretch_to_fit_height(frame.height / UNIT)
            self.resize_frame_shape()
        self._home, width, height = self.frame.points.copy(), self.pixel_width, self.pixel_height
        fits = abs(width / height * frame.height / frame.width - 1) < 0.005  # as 854 × 480 does
        self._canvas = Canvas(width, height, None if fits else min(width / frame.width, height / frame.height))
        self._screen = UNMOVED if fits else self._through_frame()
        self.pixel_array = np.broadcast_to(np.uint8(0), (height, width, 4))  # until a frame is captured

    @property
    def whole(self) -> Box:
        """All that is in view, on the layout."""
        x, y, zoom = self._screen
        return self._canvas.view.placed(-x / zoom, -y / zoom, 1 / zoom)

    @property
    def at_home(self) -> bool:
        return np.array_equal(self.frame.points, self._home)

    @property
    def backdrop(self) -> Figure:
        return _backdrop(color_of(self.background_color))

    def resize_frame_shape(self, fixed_dimension: int = 0) -> None:
        super().resize_frame_shape(
            int(self.pixel_width / self.pixel_height > 1.005 * self._layout.width / self._layout.height)
        )

    def init_background(self) -> None:
        """The backdrop is painted with the rest."""

    def reset(self) -> Self:
        return self

    def in_order(self, mobjects: Iterable[Mobject]) -> list[Mobject]:
        """Those that show, back to front."""
        shown = [mobject for mobject in members(mobjects) if mobject.get_num_points() and mobject is not self.frame]
        return sorted(shown, key=lambda m: (m.z_index, self.ours_behind and not isinstance(m, LectureMobject)))

    def capture_mobjects(self, mobjects: Iterable[Mobject], **options: Any) -> None:
        """Paint a whole frame."""
        shown = [(m, m.picture if isinstance(m, LectureMobject) else None) for m in self.in_order(mobjects)]
        behind = [picture for _, picture in takewhile(lambda pair: pair[1], shown) if picture]
        view = self._screen if self.at_home else self._through_frame()
        under = [Mark(Plate(self._canvas.view), self.backdrop.color, self.background_opacity), *_seen(behind, view)]
        caption = _seen(self.caption, self._screen)
        if len(behind) == len(shown):
            self._canvas.paint([*under, *caption])
            self.pixel_array = self._canvas.pixels
            return
        self._canvas.paint(under)
        self.pixel_array = self._canvas.pixels.copy()
        for ours, run in groupby(shown[len(behind) :], lambda pair: pair[1] is not None):
            some, pictures = zip(*run, strict=True)
            if ours:
                self._canvas.paint_over(self.pixel_array, _seen(pictures, view))
            else:
                super().capture_mobjects(some, include_submobjects=False)
        self._canvas.paint_over(self.pixel_array, caption)

    def _through_frame(self) -> Placement:
        """From the layout to the canvas, as the camera's frame now stands."""
        (x, y, _), view = UNIT * self.frame_center, self._canvas.view
        zoom = view.width / (UNIT * self.frame_width)
        left, top = view.middle - zoom * (FRAME.middle + x), view.waist - zoom * (FRAME.waist - y)
        return Placement(float(left), float(top), float(zoom))


def members(mobjects: Iterable[Mobject]) -> list[Mobject]:
    """With their families, each at the last place where it occurs. It is Manim's order, found ten times faster."""
    every = [member for top in mobjects for member in (top.get_family() if top.submobjects else (top,))]
    return list(dict.fromkeys(reversed(every)))[::-1]


@lru_cache(8)
def _backdrop(color: Color) -> Figure:
    return Figure(shape=Plate(FRAME), color=color)


def _seen(visuals: Iterable[Visual], view: Placement) -> list[Mark]:
    return marks(visuals) if view == UNMOVED else [mark.placed(view) for mark in marks(visuals)]
