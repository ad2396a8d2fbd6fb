"""The largest doubt of two learners against their number of observations, and the line that they race to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Dots, Polygon
from seqbayes.visuals.panel import DASHED, Plot
from seqbayes.visuals.text import LEFT, label
from seqbayes.visuals.tween import phase, straight
from seqbayes.visuals.visual import faded
from seqbayes.wording.phrase import Phrase
from seqbayes_core import Array

ROLES = ("text", "highlight")  # of the one that takes the points as they come, and of the one that chooses
_DIAMOND = 9 * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)])
_MOST_MARKED = 25


@dataclass(frozen=True, eq=False, kw_only=True)
class RacePlot(Plot):
    """Heights are logarithms to base 10."""

    doubts: tuple[Array, Array]  # from N = 0
    run: Annotated[Array, straight]  # how far each has come
    line: float
    line_name: Phrase

    def content(self) -> Iterator[Mark]:
        panel, look, box = self.panel, self.panel.look, self.panel.box
        level = float(panel.down(self.line))
        yield panel.line(panel.x.range, self.line, look.muted, 3.0, DASHED)
        yield from label(
            look, self.line_name, box.left + 12, box.bottom - 14, 30.0, LEFT, "muted", box.width - 24
        ).marks
        ends = [float(panel.across(doubts.size - 1)) for doubts in self.doubts]
        for doubts, run, role, end in zip(self.doubts, self.run.tolist(), ROLES, ends, strict=True):
            n = np.append(np.arange(int(run) + 1), run)
            heights, color = np.interp(n, np.arange(doubts.size), doubts), look.role(role)
            marked = panel.points(n, heights)[0 if doubts.size <= _MOST_MARKED else -1 :]
            yield panel.line(n, heights, color, 3.5)
            if role == ROLES[0]:
                yield Mark(Dots(marked, 6.0, box), color)
            else:
                yield from (Mark(Polygon(at + _DIAMOND, box), color) for at in marked)
            if doubts[-1] <= self.line:  # its count, which makes way for the other's
                x = end + np.sign(end - np.mean(ends) or ROLES.index(role) - 0.5) * max(30 - np.ptp(ends) / 2, 0)
                x, y = np.clip(x, box.left + 30, box.right - 30), max(marked[-1, 1], level) + 42
                count = label(look, Phrase.literal(str(doubts.size - 1)), float(x), float(y), 34.0, role=role)
                yield from faded(count.marks, phase(run, doubts.size - 1.3, doubts.size - 1))
