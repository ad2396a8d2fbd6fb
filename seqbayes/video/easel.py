"""Marks painted for the encoder, with no conversion from RGB."""

from collections.abc import Iterable

import av
import cairo
import numpy as np

from seqbayes.paint.mark import Mark
from seqbayes.paint.raster.canvas import Canvas, pen_for
from seqbayes.paint.raster.ink import Ink
from seqbayes.video.h264 import planes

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
        for box in self._canvas.paint(marks):
            left, top, right, bottom = map(int, box)
            self.luma[top:bottom, left:right] = self._words[top:bottom, left:right]  # their lowest bytes
            left, top, right, bottom = left // 2, top // 2, right // 2, bottom // 2
            self._halving.rectangle(left, top, right - left, bottom - top)
            self._halving.fill()
            half = self._half.view("<u4")[top:bottom, left:right, 0]
            luma = half.astype(np.uint8)
            for plane, (channel, gain) in zip(self._chroma, _GAINS.items(), strict=True):
                difference = np.subtract((half >> 8 * channel).astype(np.uint8), luma, dtype=np.int16)
                difference *= gain
                difference += 128
                difference >>= 8
                np.add(difference, 128, out=plane[top:bottom, left:right], casting="unsafe")
