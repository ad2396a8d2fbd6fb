"""Rows of a name and a number under each of several lanes, and a bar for a probability."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from manim import Animation

from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.paint.geometry import Box
from seqbayes.stage.scene import LectureScene
from seqbayes.visuals.group import Gauge, group
from seqbayes.visuals.text import LEFT, RIGHT, label
from seqbayes.visuals.tween import late
from seqbayes.wording.phrase import Phrase, fixed

PITCH = 44  # from row to row


class Scoreboard:
    """`rows` gives the wording's label for each, with its role. They stand under the axes of the `plots`."""

    def __init__(self, scene: LectureScene, plots: Sequence[Box], rows: Mapping[str, str]) -> None:
        boxes = [plot._replace(top=plot.bottom + 90) for plot in plots]
        self._scene, self._boxes, self._roles = scene, boxes, dict(rows)
        self._cells: dict[str, list[tuple[LectureMobject[Any], ...]]] = {
            name: [(LectureMobject(group()), LectureMobject(group())) for _ in boxes] for name in rows
        }
        top = boxes[0].top + PITCH * len(rows) + 2
        bars = (box._replace(top=top, bottom=top + 20) for box in boxes)
        self.bars = [
            LectureMobject(Gauge(box=bar, color=scene.look.posterior, backing=scene.look.panel)) for bar in bars
        ]

    def wipe(self, *rows: str) -> list[Animation]:
        """By default, all of them."""
        return [cell.swap_for(group()) for row in rows or self._roles for pair in self._cells[row] for cell in pair]

    def write(self, row: str, values: Sequence[Phrase]) -> list[Animation]:
        scene, role, moves = self._scene, self._roles[row], list[Animation]()
        for (name, cell), box, value in zip(self._cells[row], self._boxes, values, strict=True):
            y = box.top + PITCH * list(self._roles).index(row) + 30
            number = label(scene.look, value, box.right, y, 34.0, RIGHT, role)
            word = scene.plotter.text(row, box.left, y, 30.0, LEFT, "muted", box.width - number.width - 12)
            moves += [name.swap_for(word, rate_func=late), cell.swap_for(number, rate_func=late)]
        return moves

    def fill(self, row: str, shares: Sequence[float]) -> list[Animation]:
        """The bars, and their percentages in a row: with a decimal, if only that makes them add up."""

        places = next((k for k in (0, 1) if sum(round(10 ** (k + 2) * s) for s in shares) == 10 ** (k + 2)), 0)

        def percent(share: float) -> Phrase:
            name = "percent-under" if share < 0.005 else "percent-over" if share > 0.995 else "percent"
            return self._scene.words(name, share=fixed(100 * share, places))

        def filled(bar: LectureMobject[Gauge], share: float) -> Animation:
            return Change(bar, lambda gauge: replace(gauge, share=share))

        return [*self.write(row, list(map(percent, shares))), *map(filled, self.bars, shares, strict=True)]
