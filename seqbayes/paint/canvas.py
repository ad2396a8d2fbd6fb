"""A frame that repaints only where its marks changed."""

from collections import Counter
from collections.abc import Hashable, Iterable

import cairo
import numpy as np

from seqbayes.paint.geometry import FRAME, Box
from seqbayes.paint.mark import Color, Mark, Mask, Pixels

_Coat = tuple[Hashable, Color, float]


class Canvas:
    """`pixels` is premultiplied RGBA. After `paint` it depends on those marks alone, not on any painted before."""

    def __init__(self, width: int, height: int, scale: float | None = None) -> None:
        self.pixels: Pixels = np.zeros((height, width, 4), np.uint8)
        self._scale = scale or max(width / FRAME.width, height / FRAME.height)
        self._whole = Box(0, 0, width, height)
        self._pen = cairo.Context(
            cairo.ImageSurface.create_for_data(self.pixels.data, cairo.FORMAT_ARGB32, width, height)
        )
        self._coats: list[_Coat] = []
        self._masks: dict[Hashable, Mask | Box | None] = {}

    def paint(self, marks: Iterable[Mark]) -> list[Box]:
        """Paint the marks, back to front. Returns the boxes of pixels that may have changed; their edges are even."""
        coats, masks = [], {}
        for mark in marks:
            key = mark.shape.key
            if key not in masks:
                masks[key] = self._masks[key] if key in self._masks else mark.shape.rasterise(self._scale)
            coats.append(mark.coat)
        dirty = self._dirty(coats, self._masks | masks)
        self._coats, self._masks = coats, masks
        layers = [(_extent(masks[key]), masks[key], color, opacity) for key, color, opacity in coats]
        for box in dirty:
            self._repaint(box, layers)
        return dirty

    def _dirty(self, coats: list[_Coat], masks: dict[Hashable, Mask | Box | None]) -> list[Box]:
        before, after = Counter(self._coats), Counter(coats)
        changed = {coat for coat, _ in before.items() ^ after.items()}
        if [coat for coat in coats if coat not in changed] != [coat for coat in self._coats if coat not in changed]:
            return [self._whole]  # the same marks in another order
        dirty: list[Box] = []
        for mask in (masks[key] for key, _, _ in changed):
            box = _extent(mask).covering(0.5).placed(0, 0, 2) & self._whole
            while touching := [other for other in dirty if other.meets(box)]:
                for other in touching:
                    dirty.remove(other)
                    box |= other
            if not box.empty:
                dirty.append(box)
        return dirty

    def _repaint(self, box: Box, layers: list[tuple[Box, Mask | Box | None, Color, float]]) -> None:
        left, top, right, bottom = box
        coats = [(mask, extent & box, color, opacity) for extent, mask, color, opacity in layers if extent.meets(box)]
        hiding = [
            i
            for i, (mask, part, _, opacity) in enumerate(coats)
            if isinstance(mask, Box) and opacity == 1 and part == box
        ]
        if not hiding:
            self.pixels[int(top) : int(bottom), int(left) : int(right)] = 0
        pen = self._pen
        for mask, part, color, opacity in coats[max(hiding, default=0) :]:
            pen.reset_clip()
            pen.rectangle(part.left, part.top, part.width, part.height)
            pen.clip()
            pen.set_source_rgba(color.blue, color.green, color.red, opacity)  # cairo stores BGRA
            if isinstance(mask, Mask):
                pen.mask_surface(mask.surface, mask.box.left, mask.box.top)
            else:
                pen.paint()


def _extent(mask: Mask | Box | None) -> Box:
    return mask.box if isinstance(mask, Mask) else mask or Box(0, 0, 0, 0)
