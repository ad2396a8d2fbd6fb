"""Visuals made of others, and plain marks."""

from collections.abc import Iterator
from dataclasses import dataclass

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color, Mark, Shape
from seqbayes.paint.shapes import Plate
from seqbayes.visuals.tween import Level, phase
from seqbayes.visuals.visual import Cast, Visual, faded, marks, writing


@dataclass(frozen=True, eq=False, kw_only=True)
class Group(Visual):
    members: tuple[Visual, ...]

    def draw(self) -> Iterator[Mark]:
        for member in self.members:
            yield from member.marks

    @property
    def writing(self) -> list[str]:
        return writing(self.members)


@dataclass(frozen=True, eq=False, kw_only=True)
class Swap(Visual):
    """Some visuals give way to others, so that the two never overlap."""

    old: Cast
    new: Cast
    progress: Level = 0.0

    def draw(self) -> Iterator[Mark]:
        old, new = marks(self.old), marks(self.new)
        if [mark.coat for mark in old] == [mark.coat for mark in new]:
            yield from new  # nothing to swap, so no blink
            return
        yield from faded(old, 1 - phase(self.progress, 0, 0.5))
        yield from faded(new, phase(self.progress, 0.5, 1))

    @property
    def writing(self) -> list[str]:
        return writing(self.new if self.progress > 0.5 else self.old)


@dataclass(frozen=True, eq=False, kw_only=True)
class Figure(Visual):
    """One fixed shape."""

    shape: Shape
    color: Color

    def draw(self) -> Iterator[Mark]:
        yield Mark(self.shape, self.color)


@dataclass(frozen=True, eq=False, kw_only=True)
class Gauge(Visual):
    """A bar that fills a share of its box."""

    box: Box
    color: Color
    backing: Color
    share: Level = 0.0

    def draw(self) -> Iterator[Mark]:
        yield Mark(Plate(self.box), self.backing)
        yield Mark(Plate(self.box._replace(right=self.box.left + self.share * self.box.width)), self.color)


def group(*members: Visual) -> Group:
    return Group(members=members)
