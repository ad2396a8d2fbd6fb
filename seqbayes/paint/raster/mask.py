"""What a shape covers. Each is rasterised on its own, so it looks the same whatever else is redrawn."""

from dataclasses import dataclass, field
from typing import Any

import cairo
import numpy as np
from numpy.typing import NDArray

from seqbayes.paint.geometry import Box

Pixels = NDArray[Any]  # of bytes, which Manim's annotations call int64


@dataclass
class Mask:
    """How much of each output pixel in `box` a shape covers, from 0 to 255."""

    box: Box
    parts: list[Box] = field(default_factory=list)  # if it covers nothing outside these
    alpha: Pixels = field(init=False)
    surface: cairo.ImageSurface = field(init=False)

    def __post_init__(self) -> None:
        width, height = int(self.box.width), int(self.box.height)
        rows = np.zeros((height, cairo.ImageSurface.format_stride_for_width(cairo.FORMAT_A8, width)), np.uint8)
        self.alpha = rows[:, :width]
        self.surface = cairo.ImageSurface.create_for_data(rows.data, cairo.FORMAT_A8, width, height)

    def pen(self, scale: float) -> cairo.Context[cairo.ImageSurface]:
        """A context that draws into the mask in frame coordinates."""
        context = cairo.Context(self.surface)
        context.translate(-self.box.left, -self.box.top)
        context.scale(scale, scale)
        return context

    def centres(self, scale: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The frame x of each column's centre, and the frame y of each row's."""
        left, top, right, bottom = self.box
        return (np.arange(left, right) + 0.5) / scale, (np.arange(top, bottom) + 0.5) / scale
