"""Other channels than red, green and blue for a canvas to hold."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from seqbayes.paint.mark import Color
from seqbayes.paint.raster.mask import Pixels
from seqbayes_core import Array


@dataclass(frozen=True, eq=False)
class Ink:
    """channels = matrix · (red, green, blue) + black"""

    matrix: Array
    black: float

    def color(self, color: Color) -> Color:
        return _converted(self, color)

    def pixels(self, premultiplied: Pixels) -> Pixels:
        colors, alpha = np.split(premultiplied.astype(np.float32), [3], axis=2)
        channels = colors @ self.matrix.T.astype(np.float32) + self.black * alpha
        return np.concatenate([channels + 0.5, alpha], axis=2).astype(np.uint8)


@lru_cache(256)
def _converted(ink: Ink, color: Color) -> Color:
    """To the nearest byte, where cairo would round down."""
    return Color(*(np.round(255 * (ink.matrix @ color + ink.black)) / 255).tolist())
