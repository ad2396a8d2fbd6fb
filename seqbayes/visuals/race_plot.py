"""The largest doubt of two learners against their number of observations, and the line that they race to."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Dots, Polygon
from seqbayes.visuals.axis import across, axis, log_axis, up
from seqbayes.visuals.legend import key
from seqbayes.visuals.panel import DASHED, Panel, Plot
from seqbayes.visuals.plotter import Plotter
from seqbayes.visuals.text import CENTRE, LEFT, label
from seqbayes.visuals.tween import phase, straight
from seqbayes.visuals.visual import faded
from seqbayes.wording.phrase import Phrase, number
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
    scale_name: Phrase

    @property
    def writing(self) -> list[str]:
        return [self.line_name.plain]

    def content(self) -> Iterator[Mark]:
        panel, look, box = self.panel, self.panel.look, self.panel.box
        level = float(panel.down(self.line))
        yield panel.line(panel.x.range, self.line, look.muted, 3.0, DASHED)
        yield from key(
            look, "dashed", "muted", self.line_name, box.left + 12, box.bottom - 14, room=box.width - 24
        ).marks
        yield from label(
            look, self.scale_name, box.left + 12, box.bottom - 52, 28.0, LEFT, "muted", box.width - 24
        ).marks
        for doubts, run, role in zip(self.doubts, self.run.tolist(), ROLES, strict=True):
            n = np.append(np.arange(int(run) + 1), run)
            heights, color = np.interp(n, np.arange(doubts.size), doubts), look.role(role)
            marked = panel.points(n, heights)[0 if doubts.size <= _MOST_MARKED else -1 :]
            yield panel.line(n, heights, color, 3.5)
            if role == ROLES[0]:
                yield Mark(Dots(marked, 6.0, box), color)
            else:
                yield from (Mark(Polygon(at + _DIAMOND, box), color) for at in marked)
            if doubts[-1] <= self.line:  # its count: over the line and to the right, or under it
                (x, y), text = panel.points(doubts.size - 1, doubts[-1]).tolist(), Phrase.literal(str(doubts.size - 1))
                x, y, anchor = (x + 12, level - 12, LEFT) if role == ROLES[0] else (x, y + 42, CENTRE)
                yield from faded(
                    label(look, text, x, y, 34.0, anchor, role).marks, phase(run, doubts.size - 1.3, doubts.size - 1)
                )


def race_plot(plotter: Plotter, box: Box, doubts: tuple[Array, Array], line: float) -> RacePlot:
    """At the start, with room for each learner's count and, underneath, for the line's name."""
    words, logs, most = plotter.words, (np.log10(doubts[0]), np.log10(doubts[1])), max(*map(len, doubts), 2) - 1
    low, high = min(each[-1] for each in logs), max(logs[0][0], np.log10(line))
    room = max(high - low, 0.02)
    x = axis(-0.05 * most, (1.1 + 0.07 * len(str(most))) * most, across(box), whole=True)
    panel = Panel(plotter.look, box, x, log_axis(low - 0.33 * room, high + 0.1 * room, up(box)))
    return RacePlot(
        panel=panel.named(words.symbols["N"].phrase),
        doubts=logs,
        run=np.zeros(2),
        line=float(np.log10(line)),
        line_name=words("finish-line", value=number(line, 2)),
        scale_name=words("log-scale"),
    )
