"""Arrows and measures that lie over a plot, with a name beside them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Polygon
from seqbayes.visuals.cut import cased
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.text import Text, label
from seqbayes.visuals.visual import Visual
from seqbayes.wording.phrase import Phrase
from seqbayes_core import Array


def arrow(panel: Panel, start: Array, end: Array, color: Color, width: float = 4.5) -> Iterator[Mark]:
    """Between two points of the frame. Its tip is exactly at the end."""
    if (length := float(np.linalg.norm(end - start))) > 0.5:
        back = (start - end) * min(20 / length, 0.6)
        side = 0.45 * back[::-1] * (1, -1)
        yield from cased(np.array([start, end + 0.8 * back]), width, color, panel)
        yield Mark(Polygon(end + np.array([0 * back, back + side, back - side]), panel.box), color)


def beside(name: Text, point: Array, direction: Array, within: Box, gap: float = 14.0) -> Text:
    """A name moved to stand clear of a point, in a direction from it, but inside a box."""
    half = np.array([name.width / 2, 0.45 * name.size])
    direction = direction / max(float(np.abs(direction).max()), 1e-300)
    low, high = within[:2] + half + 8, within[2:] - half - 8
    centre = np.clip(point + (half + gap) * direction, low, high)
    if direction.any() and (np.abs(centre - point) < half + gap / 2).all():  # the edge has pushed it onto the point
        centre[1] = point[1] + (half[1] + gap) * (1 if point[1] - half[1] - gap < low[1] else -1)
    x, y = centre.tolist()
    return replace(name, x=x, y=y + 0.28 * name.size, anchor=0.5)


@dataclass(frozen=True, eq=False, kw_only=True)
class Pointer(Visual):
    """An arrow, or only a name if its ends are the same."""

    panel: Panel
    ends: Array
    color: Color
    name: Text

    def draw(self) -> Iterator[Mark]:
        yield from arrow(self.panel, self.ends[0], self.ends[1], self.color)
        yield from self.name.on_a_plate()


def pointer(panel: Panel, points: Array, name: Phrase, role: str, side: tuple[float, float] | None) -> Pointer:
    """Between two points in a panel's units. The name follows the tip, or stands to one `side` of the middle."""
    ends = np.clip(panel.points(points[:, 0], points[:, 1]), panel.box[:2], panel.box[2:])
    at, away = (ends[1], ends[1] - ends[0]) if side is None else (ends.mean(axis=0), np.array(side))
    text = beside(label(panel.look, name, 0, 0, 32.0, role=role, room=panel.box.width - 20), at, away, panel.clear, 20)
    return Pointer(panel=panel, ends=ends, color=panel.look.role(role), name=text)
