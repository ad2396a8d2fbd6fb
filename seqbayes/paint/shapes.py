"""Plates, lines, areas and dots."""

from dataclasses import dataclass

import cairo
import numpy as np

from seqbayes.paint.geometry import FRAME, Box, clip_polyline
from seqbayes.paint.mark import Mask, Shape
from seqbayes_core import Array


@dataclass(frozen=True, eq=False)
class Plate(Shape):
    """A filled rectangle with crisp edges."""

    box: Box

    def rasterise(self, scale: float) -> Box:
        return self.box.snapped(scale)


@dataclass(frozen=True, eq=False)
class Stroke(Shape):
    """A polyline (P, 2), or several of equal length (K, P, 2), cut off at the edge of `clip`."""

    points: Array
    width: float
    clip: Box = FRAME
    dash: tuple[float, ...] = ()

    def rasterise(self, scale: float) -> Mask | None:
        lines = self.points if self.points.ndim == 3 else self.points[None]
        runs = [run for line in lines for run in clip_polyline(line, self.clip.grown(self.width))]
        if not runs:
            return None
        box = Box.around(np.vstack(runs)).grown(self.width).covering(scale) & self.clip.snapped(scale)
        if box.empty:
            return None
        mask = Mask(box)
        pen = mask.pen(scale)
        for run in runs:
            _trace(pen, run)
        pen.set_line_width(self.width)
        pen.set_line_cap(cairo.LINE_CAP_ROUND)
        pen.set_line_join(cairo.LINE_JOIN_BEVEL if lines.shape[1] > 8 else cairo.LINE_JOIN_ROUND)
        pen.set_dash(self.dash)
        pen.stroke()
        return mask


@dataclass(frozen=True, eq=False)
class Between(Shape):
    """The area between two graphs y(x), given at increasing x, inside `clip`."""

    x: Array
    upper: Array
    lower: Array
    clip: Box

    def rasterise(self, scale: float) -> Mask | None:
        extent = Box(self.x[0], self.upper.min() - 1, self.x[-1], self.lower.max() + 1) & self.clip
        box = extent.snapped(scale)
        if box.empty:
            return None
        mask = Mask(box)
        columns, _ = mask.centres(scale)
        rows = np.arange(box.height, dtype=np.float32)[:, None]
        upper, lower = (
            np.clip(np.interp(columns, self.x, edge) * scale - box.top, -1, box.height + 1).astype(np.float32)
            for edge in (self.upper, self.lower)
        )
        cover = np.minimum(255 * (rows + 1), 255 * lower)
        cover -= np.maximum(255 * rows, 255 * upper)
        mask.alpha[:] = np.clip(cover, 0, 255, out=cover)
        return mask


@dataclass(frozen=True, eq=False)
class Dots(Shape):
    """Discs at `centres` (K, 2), cut off at the edge of `clip`."""

    centres: Array
    radius: float
    clip: Box = FRAME

    def rasterise(self, scale: float) -> Mask | None:
        reach = self.clip.grown(self.radius)
        centres = self.centres[((self.centres > reach[:2]) & (self.centres < reach[2:])).all(axis=1)] * scale
        if not centres.size or self.radius <= 0:
            return None
        radius = self.radius * scale
        steps = np.arange(int(np.ceil(2 * radius + 1)))
        corners = np.floor(centres - radius + 0.5).astype(np.intp)
        left, top = corners.min(axis=0).tolist()
        right, bottom = (corners.max(axis=0) + steps.size).tolist()
        box = Box(left, top, right, bottom) & self.clip.snapped(scale)
        if box.empty:
            return None
        offsets = ((corners + 0.5 - centres)[:, :, None] + steps).astype(np.float32) ** 2
        distance = np.sqrt(offsets[:, 0, None, :] + offsets[:, 1, :, None])
        cover = (255 * np.clip(radius + 0.5 - distance, 0, 1)).astype(np.uint8)
        sheet = np.zeros((bottom - top, right - left), np.uint8)
        first = (corners[:, 1] - top) * sheet.shape[1] + corners[:, 0] - left
        patch = (steps[:, None] * sheet.shape[1] + steps).ravel()
        np.maximum.at(sheet.ravel(), (first[:, None] + patch).ravel(), cover.ravel())
        mask = Mask(box)
        mask.alpha[:] = sheet[box.top - top : box.bottom - top, box.left - left : box.right - left]
        return mask


def segment(x0: float, y0: float, x1: float, y1: float) -> Array:
    return np.array([(x0, y0), (x1, y1)])


_ANGLES = np.linspace(0, 2 * np.pi, 97)
CIRCLE: Array = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def _trace(pen: "cairo.Context[cairo.ImageSurface]", points: Array) -> None:
    pen.new_sub_path()
    for x, y in points.tolist():
        pen.line_to(x, y)
