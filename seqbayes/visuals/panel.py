"""A pair of axes on screen."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, Any, Self

import numpy as np
from numpy.typing import ArrayLike

from seqbayes.paint.geometry import Box
from seqbayes.paint.glyphs import Style
from seqbayes.paint.look import Look
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Plate, Stroke
from seqbayes.paint.typeset import typeset
from seqbayes.visuals.axis import Axis, across, up
from seqbayes.visuals.text import CENTRE, LEFT, RIGHT, SMALLEST, Text, label
from seqbayes.visuals.tween import at_once, by_field, straight
from seqbayes.visuals.visual import Visual, faded
from seqbayes.wording.phrase import Phrase
from seqbayes_core import Array

DASHED = (11.0, 11.0)
DOTTED = (0.1, 9.0)
_GAP = 12  # between the panel and its ticks
_NAME_OFFSET = 114  # from the panel to the baseline of a turned axis name
TITLE = 18  # from the panel up to the baseline of a title or legend


def title_over(look: Look, name: Phrase, box: Box) -> Text:
    return label(look, name, box.left, box.top - TITLE, 36.0, LEFT, room=0.5 * box.width)


def _pairwise(a: tuple[float, float], b: tuple[float, float], u: float) -> tuple[float, float]:
    return straight(a[0], b[0], u), straight(a[1], b[1], u)


@dataclass(frozen=True, eq=False)
class Panel:
    """Maps values to the frame, and draws the backing, grid, ticks and axis names."""

    look: Look
    box: Annotated[Box, Box.toward]
    x: Annotated[Axis, Axis.toward]
    y: Annotated[Axis, Axis.toward]
    names: Annotated[tuple[Phrase | None, Phrase | None], at_once] = (None, None)
    numbered: Annotated[tuple[float, float], _pairwise] = (1.0, 1.0)  # the opacity of each axis's numbers and name
    backed: bool = True

    def named(self, x: Phrase | None = None, y: Phrase | None = None) -> Self:
        return replace(self, names=(x, y))

    def moved_to(self, box: Box, *, x_numbered: bool = True) -> Self:
        """The same ranges in another box, with as many ticks as have room there."""
        x, y = self.x.within(across(box)), self.y.within(up(box))
        return replace(self, box=box, x=x, y=y, numbered=(float(x_numbered), self.numbered[1]))

    def bare(self) -> Self:
        """With nothing of its own to see."""
        look = replace(self.look, panel=self.look.background)  # for the rims of dots
        return replace(self, look=look, backed=False, x=Axis(*self.x.range), y=Axis(*self.y.range)).named()

    def across(self, x: ArrayLike) -> Array:
        return self.box.left + (np.asarray(x, np.float64) - self.x.low) * (self.box.width / self.x.span)

    def down(self, y: ArrayLike) -> Array:
        return self.box.bottom - (np.asarray(y, np.float64) - self.y.low) * (self.box.height / self.y.span)

    def points(self, x: ArrayLike, y: ArrayLike) -> Array:
        """Frame positions, with a last axis of length 2."""
        across, down = self.across(x), self.down(y)
        points = np.empty((*np.broadcast(across, down).shape, 2))
        points[..., 0], points[..., 1] = across, down
        return points

    def values(self, point: Array) -> Array:
        """The inverse of `points`."""
        return np.asarray((self.x.low, self.y.low) + (point - (self.box.left, self.box.bottom)) / self.gain)

    @property
    def clear(self) -> Box:
        """Where a name can stand: under the y axis's note, if it has one."""
        return self.box._replace(top=self.box.top + 40) if self.y.note else self.box

    @property
    def gain(self) -> Array:
        """Frame pixels for one unit along each axis."""
        return np.array([self.box.width / self.x.span, -self.box.height / self.y.span])

    @cached_property
    def grid(self) -> Array:
        """Values of x, close enough together to draw a smooth graph through."""
        return np.linspace(self.x.low, self.x.high, int(self.box.width / 3))

    def line(self, x: ArrayLike, y: ArrayLike, color: Color, width: float, dash: tuple[float, ...] = ()) -> Mark:
        return Mark(Stroke(self.points(x, y), width, self.box, dash), color)

    @cached_property
    def backing(self) -> tuple[Mark, ...]:
        """What lies under the plot."""
        box, look = self.box, self.look
        marks = [Mark(Plate(box), look.panel)] * self.backed
        for at, _ in self._shown(self.x, self.across):
            marks.append(Mark(Plate(Box(at - 1, box.top, at + 1, box.bottom) & box), look.muted, 0.11 * self.x.clarity))
        for at, _ in self._shown(self.y, self.down):
            marks.append(Mark(Plate(Box(box.left, at - 1, box.right, at + 1) & box), look.muted, 0.11 * self.y.clarity))
        return tuple(marks)

    @cached_property
    def legend(self) -> tuple[Mark, ...]:
        """What stands around the plot."""
        (x_shown, y_shown), x_name = self.numbered, self._x_name
        return (
            *faded(self._x_numbers(), x_shown * self.x.clarity),
            *faded(self._y_numbers(), y_shown * self.y.clarity),
            *faded(x_name.marks if x_name else (), x_shown),
            *faded(self._y_name(), y_shown),
        )

    @cached_property
    def _x_name(self) -> Text | None:
        box, name = self.box, self.names[0]
        room = box.width * (0.4 if self.x.note else 1)
        return label(self.look, name, box.middle, box.bottom + 76, 36.0, room=room) if name else None

    def _y_name(self) -> Iterator[Mark]:
        """One that is longer than a symbol is turned."""
        if phrase := self.names[1]:
            name = label(self.look, phrase, self.box.left - _NAME_OFFSET, self.box.waist, 36.0, room=self.box.height)
            level = replace(name, x=name.x + 8, y=name.y + 9, anchor=RIGHT)
            yield from (level if name.width < 41 else replace(name, upright=False)).marks

    def _x_numbers(self) -> Iterator[Mark]:
        box = self.box
        free = -np.inf
        for at, markup in self._shown(self.x, self.across):
            text = self._number(markup, at, box.bottom + 34, CENTRE)
            x = min(max(at, box.left + text.width / 2 - 8), box.right - text.width / 2)
            if x - text.width / 2 > free:  # one that the edge pushes into its neighbour is left out
                free = x + text.width / 2 + 6
                yield from replace(text, x=x).marks
        if self.x.note:
            note = self._number(self.x.note, box.right, box.bottom + 74, RIGHT)
            beside_name = self._x_name and self._x_name.width / 2 + note.width < box.width / 2 - 8
            yield from note.marks if beside_name else replace(note, x=box.right - 8, y=box.bottom - 14).on_a_plate()

    def _y_numbers(self) -> Iterator[Mark]:
        box = self.box
        for at, markup in self._shown(self.y, self.down):
            yield from self._number(
                markup, box.left - _GAP, min(max(at + 9, box.top + 16), box.bottom + 2), RIGHT
            ).marks
        if self.y.note:
            yield from self._number(self.y.note, box.left + 8, box.top + 34, LEFT).on_a_plate()

    def _number(self, markup: str, x: float, y: float, anchor: float) -> Text:
        lettering = typeset(markup, Style(comma=self.look.style.comma))
        return Text(look=self.look, lettering=lettering, x=x, y=y, size=SMALLEST, color=self.look.muted, anchor=anchor)

    @staticmethod
    def _shown(axis: Axis, place: Any) -> list[tuple[float, str]]:
        slack = 1e-6 * axis.span
        return [(float(place(v)), text) for v, text in axis.ticks if axis.low - slack <= v <= axis.high + slack]


@dataclass(frozen=True, eq=False, kw_only=True)
class Plot(Visual):
    """What is drawn on a pair of axes. The fields that end in `_shown` are opacities of its layers."""

    panel: Annotated[Panel, by_field]

    @abstractmethod
    def content(self) -> Iterator[Mark]:
        """Its marks but for the panel's own."""

    def draw(self) -> Iterator[Mark]:
        yield from self.panel.backing
        yield from self.content()
        yield from self.panel.legend

    @cached_property
    def bounds(self) -> Box:
        """With the same room for numbers and names, whatever they are, so that plots side by side line up."""
        left, top, right, bottom = self.panel.box
        return Box(left - _NAME_OFFSET - 34, top - 12, right + 4, bottom + 92)
