"""Visuals made of others, and plain marks."""

from collections.abc import Iterator
from dataclasses import dataclass

from seqbayes.paint.mark import Color, Mark, Shape
from seqbayes.visuals.visual import Visual, faded, phase


@dataclass(frozen=True, eq=False, kw_only=True)
class Group(Visual):
    members: tuple[Visual, ...]

    def draw(self) -> Iterator[Mark]:
        for member in self.members:
            yield from member.marks


@dataclass(frozen=True, eq=False, kw_only=True)
class Swap(Visual):
    """One visual gives way to another, so that the two never overlap."""

    old: Visual
    new: Visual
    progress: float = 0.0

    def draw(self) -> Iterator[Mark]:
        if [mark.coat for mark in self.old.marks] == [mark.coat for mark in self.new.marks]:
            yield from self.new.marks  # nothing to swap, so no blink
            return
        yield from faded(self.old.marks, 1 - phase(self.progress, 0, 0.5))
        yield from faded(self.new.marks, phase(self.progress, 0.5, 1))


@dataclass(frozen=True, eq=False, kw_only=True)
class Figure(Visual):
    """One fixed shape."""

    shape: Shape
    color: Color

    def draw(self) -> Iterator[Mark]:
        yield Mark(self.shape, self.color)


def group(*members: Visual) -> Group:
    return Group(members=members)
