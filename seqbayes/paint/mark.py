"""A mark is a shape in one colour. A shape is rasterised on its own, so it looks the same whatever else is redrawn."""

from abc import ABC, abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import cairo
import numpy as np
from numpy.typing import NDArray

from seqbayes.paint.geometry import Box

Pixels = NDArray[np.uint8]


class Color(NamedTuple):
    red: float
    green: float
    blue: float

    @classmethod
    def parse(cls, code: str) -> "Color":
        """From "#rrggbb"."""
        return cls(*(channel / 255 for channel in bytes.fromhex(code[1:])))

    def mixed(self, other: "Color", share: float) -> "Color":
        return Color(*(a + share * (b - a) for a, b in zip(self, other, strict=True)))


@dataclass
class Mask:
    """How much of each output pixel in `box` a shape covers, from 0 to 255."""

    box: Box
    alpha: Pixels = field(init=False)
    surface: cairo.ImageSurface = field(init=False)

    def __post_init__(self) -> None:
        width, height = int(self.box.width), int(self.box.height)
        rows = np.zeros((height, cairo.ImageSurface.format_stride_for_width(cairo.FORMAT_A8, width)), np.uint8)
        self.alpha = rows[:, :width]
        self.surface = cairo.ImageSurface.create_for_data(rows.data, cairo.FORMAT_A8, width, height)

    def pen(self, scale: float) -> "cairo.Context[cairo.ImageSurface]":
        """A context that draws into the mask in frame coordinates."""
        context = cairo.Context(self.surface)
        context.translate(-self.box.left, -self.box.top)
        context.scale(scale, scale)
        return context

    def centres(self, scale: float) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """The frame x of each column's centre, and the frame y of each row's."""
        left, top, right, bottom = self.box
        return (np.arange(left, right) + 0.5) / scale, (np.arange(top, bottom) + 0.5) / scale


@dataclass(frozen=True, eq=False)
class Shape(ABC):
    @abstractmethod
    def rasterise(self, scale: float) -> Mask | Box | None:
        """At `scale` output pixels to a frame pixel: a mask, a box that is wholly covered, or None if nothing shows."""

    @cached_property
    def key(self) -> Hashable:
        """Equal for shapes that draw the same."""
        values = (getattr(self, name) for name in self.__dataclass_fields__)
        return (type(self), *(value.tobytes() if isinstance(value, np.ndarray) else value for value in values))


class Mark(NamedTuple):
    shape: Shape
    color: Color
    opacity: float = 1.0

    @property
    def coat(self) -> tuple[Hashable, Color, float]:
        """Equal for marks that look the same."""
        return self.shape.key, self.color, self.opacity

    def faded(self, opacity: float) -> "Mark":
        return Mark(self.shape, self.color, self.opacity * opacity)
