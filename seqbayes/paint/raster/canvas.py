"""A frame that repaints only where its marks changed."""

from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cached_property

import cairo
import numpy as np
from PIL import Image

from seqbayes.paint.geometry import FRAME, Box
from seqbayes.paint.mark import Color, Mark, Shape
from seqbayes.paint.pictures import Flattened
from seqbayes.paint.raster.ink import Ink
from seqbayes.paint.raster.mask import Mask, Pixels
from seqbayes.paint.raster.rasterise import rasterise
from seqbayes.paint.raster.tile import Tile

_Cover = Mask | Tile | Box | None


class _Stencil:
    """A shape's pixels. It stands for the shape's key, which is slow to hash, for as long as the shape stays."""

    def __init__(self, cover: _Cover) -> None:
        self.cover = cover
        self.box = cover.box if isinstance(cover, Mask | Tile) else cover or Box(0, 0, 0, 0)
        self.parts = (isinstance(cover, Mask) and cover.parts) or [self.box]


_Coat = tuple[_Stencil, Color, float]
_Stencils = dict[Hashable, _Stencil]


class Canvas:
    """After `paint`, `pixels` depends on those marks alone. It is premultiplied RGBA, or has the channels of an `ink`.

    With no `scale`, it shows the whole height of the frame, and as much of its middle as there is room for.
    """

    def __init__(self, width: int, height: int, scale: float | None = None, ink: Ink | None = None) -> None:
        self._ink = ink
        self._scale = scale or max(width / FRAME.width, height / FRAME.height)
        self._left = 0 if scale else round((self._scale * FRAME.width - width) / 2)  # pixels out of view
        self._whole = Box(0, 0, width, height)
        self._coats: list[_Coat] = []
        self._stencils: _Stencils = {}
        self._borrowed: _Stencils = {}

    @cached_property
    def pixels(self) -> Pixels:
        """Made when first needed: the camera of a scene that is only recorded never paints."""
        return np.zeros((int(self._whole.height), int(self._whole.width), 4), np.uint8)

    @cached_property
    def _pen(self) -> cairo.Context[cairo.ImageSurface]:
        return pen_for(self.pixels)

    @property
    def view(self) -> Box:
        """The part of the frame that it shows."""
        return self._whole.placed(self._left / self._scale, 0, 1 / self._scale)

    def paint(self, marks: Iterable[Mark]) -> list[Box]:
        """Paint the marks, back to front. Returns the boxes of pixels that may have changed; their edges are even."""
        coats, self._stencils = self._rasterised(marks, self._stencils)
        dirty, self._coats = self._dirty(coats), coats
        for box in dirty:
            self._repaint(box)
        return dirty

    def paint_over(self, pixels: Pixels, marks: Iterable[Mark]) -> None:
        """Paint onto another picture of the same size. Only the masks of the latest call are kept."""
        coats, self._borrowed = self._rasterised(marks, self._borrowed)
        self._lay(pen_for(pixels), coats, self._whole)

    def _rasterised(self, marks: Iterable[Mark], known: _Stencils) -> tuple[list[_Coat], _Stencils]:
        coats, stencils = [], _Stencils()
        for shape, color, opacity in marks:
            key = shape.key
            stencil = stencils[key] = known.get(key) or stencils.get(key) or _Stencil(self._cover(shape))
            coats.append((stencil, color, opacity))
        return coats, stencils

    def _cover(self, shape: Shape) -> _Cover:
        if isinstance(shape, Flattened):
            sheet = Canvas(int(self._whole.width), int(self._whole.height), self._scale, self._ink)
            sheet._left = self._left
            sheet.paint(shape.marks)
            return Tile(self._whole, sheet.pixels)
        cover = rasterise(shape, self._scale, self._whole.placed(self._left, 0, 1))
        if isinstance(cover, Tile) and self._ink:
            cover = Tile(cover.box, self._ink.pixels(cover.pixels))
        if isinstance(cover, Mask):
            cover.parts = [part.placed(-self._left, 0, 1) for part in cover.parts]
        if isinstance(cover, Mask | Tile):
            cover.box = cover.box.placed(-self._left, 0, 1)
        return cover.placed(-self._left, 0, 1) if isinstance(cover, Box) else cover

    def _dirty(self, coats: list[_Coat]) -> list[Box]:
        changed = {coat for coat, _ in Counter(coats).items() ^ Counter(self._coats).items()}
        if [coat for coat in coats if coat not in changed] != [coat for coat in self._coats if coat not in changed]:
            return [self._whole]  # the same marks in another order
        dirty: list[Box] = []
        for left, top, right, bottom in {part for stencil, _, _ in changed for part in stencil.parts}:
            box = Box(left // 2 * 2, top // 2 * 2, right + right % 2, bottom + bottom % 2) & self._whole
            while touching := [other for other in dirty if other.meets(box)]:
                for other in touching:
                    dirty.remove(other)
                    box |= other
            if not box.empty:
                dirty.append(box)
        return dirty

    def _repaint(self, box: Box) -> None:
        left, top, right, bottom = box
        coats = []
        for coat in reversed(self._coats):
            edges = coat[0].box
            if edges[0] < right and left < edges[2] and edges[1] < bottom and top < edges[3]:
                coats.append(coat)
                if coat[0].cover is edges and coat[2] == 1 and edges & box == box:  # it hides all that is under it
                    break
        else:
            self.pixels[int(top) : int(bottom), int(left) : int(right)] = 0
        self._lay(self._pen, reversed(coats), box)

    def _lay(self, pen: cairo.Context[cairo.ImageSurface], coats: Iterable[_Coat], within: Box) -> None:
        pen.reset_clip()
        pen.rectangle(within.left, within.top, within.width, within.height)
        pen.clip()
        for stencil, color, opacity in coats:
            cover, (left, top, right, bottom) = stencil.cover, stencil.box
            red, green, blue = self._ink.color(color) if self._ink else color
            pen.set_source_rgba(blue, green, red, opacity)  # cairo stores BGRA
            if isinstance(cover, Mask):
                pen.mask_surface(cover.surface, left, top)
            elif isinstance(cover, Tile):
                pen.set_source_surface(cover.surface, left, top)
                pen.paint_with_alpha(opacity)
            elif not stencil.box.empty:
                pen.rectangle(left, top, right - left, bottom - top)
                pen.fill()


def unpremultiplied(pixels: Pixels) -> Pixels:
    """A copy in the RGBA of image files."""
    return np.array(Image.frombytes("RGBa", pixels.shape[1::-1], pixels.tobytes()).convert("RGBA"))


def pen_for(pixels: Pixels) -> cairo.Context[cairo.ImageSurface]:
    height, width, _ = pixels.shape
    return cairo.Context(cairo.ImageSurface.create_for_data(pixels.data, cairo.FORMAT_ARGB32, width, height))
