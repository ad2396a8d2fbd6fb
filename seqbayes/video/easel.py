"""Marks painted for the encoder, with no conversion from RGB."""

from collections.abc import Iterable

import av
import cairo
import numpy as np

from seqbayes.paint.mark import Mark
from seqbayes.paint.raster.canvas import Canvas, pen_for
from seqbayes.paint.raster.ink import Ink
from seqbayes.paint.raster.mask import Pixels
from seqbayes.video.h264 import planes

Patch = tuple[Pixels, Pixels]  # a part of a plane, and what it is to hold

_RED, _BLUE = 0.2126, 0.0722  # their shares in the luma of BT.709
# Painting is linear, so the channels can be luma, red and blue. Chroma itself would not do: eight bits of it are too
# coarse to paint in, and a glow would get coloured rings. All three have the limited range, from 16 to 235.
_INK = Ink(219 / 255 * np.array([(_RED, 1 - _RED - _BLUE, _BLUE), (1, 0, 0), (0, 0, 1)]), 16 / 255)
_GAINS = {channel: round(256 * 112 / 219 / (1 - share)) for channel, share in ((2, _BLUE), (1, _RED))}  # Cb, Cr


class Easel:
    """Its `frame` shows the marks that were painted last. Only what has changed is written into it."""

    def __init__(self, width: int, height: int) -> None:
        self.frame, self._canvas = av.VideoFrame(width, height, "yuv420p"), Canvas(width, height, ink=_INK)
        self.luma, *self._chroma = planes(self.frame)
        self._words = self._canvas.pixels.view("<u4")[..., 0]
        self._half = np.zeros((height // 2, width // 2, 4), np.uint8)
        self._halving = pen_for(self._half)
        source = cairo.SurfacePattern(pen_for(self._canvas.pixels).get_target())
        source.set_matrix(cairo.Matrix(2, 0, 0, 2))
        source.set_filter(cairo.FILTER_BILINEAR)  # at half the size, the mean of each 2 × 2 block
        self._halving.set_source(source)
        self._halving.set_operator(cairo.OPERATOR_SOURCE)

    def paint(self, marks: Iterable[Mark]) -> None:
        self.show(self.prepare(marks))

    def prepare(self, marks: Iterable[Mark]) -> list[Patch]:
        """What turns the picture that was prepared before into that of these marks. Each has to be shown, in order."""
        patches = []
        for box in self._canvas.paint(marks):
            left, top, right, bottom = map(int, box)
            patches.append((self.luma[top:bottom, left:right], self._words[top:bottom, left:right].astype(np.uint8)))
            left, top, right, bottom = left // 2, top // 2, right // 2, bottom // 2
            self._halving.rectangle(left, top, right - left, bottom - top)
            self._halving.fill()
            words = self._half.view("<u4")[top:bottom, left:right, 0]
            luma = words.astype(np.int16)
            luma &= 255
            for plane, (channel, gain) in zip(self._chroma, _GAINS.items(), strict=True):
                value = (words >> 8 * channel).astype(np.int16)
                value &= 255
                value -= luma
                value *= gain
                value += np.int16(128 - 2**15)  # to round, and to add 128 to the upper byte
                value >>= 8
                patches.append((plane[top:bottom, left:right], value.astype(np.uint8)))
        return patches

    def show(self, patches: list[Patch]) -> None:
        for place, values in patches:
            place[:] = values
