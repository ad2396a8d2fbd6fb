"""What stands around the plots of the lecture's one stage, and how the plots make way for a blackboard."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
from manim import Animation, FadeIn, FadeOut, Mobject

from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.counter import CounterMobject
from seqbayes.mobjects.plots import PlotMobject
from seqbayes.paint.geometry import Box
from seqbayes.paint.shapes import Plate
from seqbayes.sets.blackboard import Blackboard
from seqbayes.stage.scene import LectureScene, Playable
from seqbayes.visuals.group import Figure, Group, group
from seqbayes.visuals.legend import Swatch, key
from seqbayes.visuals.panel import TITLE, Panel, title_over
from seqbayes.visuals.text import CENTRE, LEFT, RIGHT, Text, label
from seqbayes.visuals.visual import Visual
from seqbayes.wording.phrase import Phrase, number
from seqbayes.wording.words import Value
from seqbayes_core import Polynomial

Entry = tuple[Swatch, str, Phrase]


class Dressing:
    """A header for the formula in hand, the model in one corner and its constants in the other, and titles."""

    def __init__(self, scene: LectureScene, n: int = 0, *, beside_header: bool = False) -> None:
        """The counter stands over the right-hand plot, unless it is to stand `beside_header`."""
        self._beside_header = beside_header
        self._scene, plotter, basis = scene, scene.plotter, scene.model.basis
        line = isinstance(basis, Polynomial) and basis.size == 2
        self.form = "constant" if basis.size == 1 else "line" if line else "any"
        self.header: LectureMobject[Any] = LectureMobject(group())
        self.count = CounterMobject(partial(self._counter, "count"), n)
        self.model = LectureMobject(self._model())
        self.constants = [self.in_corner(phrase, row) for row, phrase in enumerate(plotter.constants(named=True))]

    def in_corner(self, phrase: Phrase, row: int, side: float = RIGHT) -> LectureMobject[Text]:
        layout = self._scene.layout
        x = layout.safe.left + side * layout.safe.width
        return LectureMobject(
            label(self._scene.look, phrase, x, layout.corners[row], 32.0, side, "muted", layout.corner_width)
        )

    def say(self, name: str | None, **values: Value) -> Animation:
        """The header becomes one of the wording's labels, or nothing."""
        scene, area = self._scene, self._scene.layout.header
        words = name and label(scene.look, scene.words(name, **values), area.middle, 108, 44.0, room=area.width)
        return self.header.swap_for(words or group())

    def state(self, source: str, n: int | None = None, role: str = "prior", size: float = 40) -> Animation:
        """The header becomes a formula."""
        board = Blackboard(self._scene, self._scene.layout.header, n, role)
        return self.header.swap_for(board.line(source, board.at(0.575), size, "centre").visual)

    def count_next(self, n: int) -> Animation:
        """The counter gives N + 1, where N is to stay what it was."""
        return self.count.swap_for(self._counter("count-next", n))

    @property
    def ribbon(self) -> Entry:
        """For a legend."""
        words, view = self._scene.words, self._scene.settings.view
        share = view.percent and words("ribbon-share", share=number(view.percent, 6))
        return "area", "muted", share or words("ribbon", width=view.ribbon)

    def explain(self, ribbon: Phrase | None = None) -> Animation:
        """The header says what the ribbon is, and what x and t stand for."""
        scene, (swatch, role, name) = self._scene, self.ribbon
        area, letters = scene.layout.header, scene.plotter.letters
        lines = [key(scene.look, swatch, role, ribbon or name, area.middle, 80 if letters else 108, CENTRE, 32.0)]
        second = [label(scene.look, letters, area.middle, 126, 32.0, role="muted", room=area.width)] if letters else []
        return self.header.swap_for(group(*lines, *second))

    def title(self, name: str, area: Box) -> LectureMobject[Text]:
        return LectureMobject(title_over(self._scene.look, self._scene.words(name), area))

    def keys(self, right: float, y: float, *entries: Entry) -> list[Group]:
        """In a row that ends at `right`, from the last to the first."""
        keys = []
        for entry in reversed(entries):
            keys.append(key(self._scene.look, *entry, right, y, RIGHT, room=self._scene.layout.corner_width))
            right = keys[-1].bounds.left - 28
        return keys

    def legend(self, area: Box, title: LectureMobject[Text], *entries: Entry, data: Panel | None = None) -> Group:
        """Over a plot, after its title and before the counter, which the panel of the `data` has.

        An entry that has no room there stands inside the plot, in the corner where it hides the fewest observations.
        """
        look, layout = self._scene.look, self._scene.layout
        counter = 172 + 19 * len(str(self._scene.problem.n)) if data is not None and not layout.narrow else 0
        row = self.keys(area.right - counter, area.top - TITLE, *entries)
        shown: list[Visual] = [each for each in row if each.bounds.left > title.visual.bounds.right + 16]
        left_over, points = entries[: len(entries) - len(shown)], np.empty((0, 2))
        if data is not None:
            points = data.points(self._scene.problem.x, self._scene.problem.t)

        def inside(x: float, top: float, anchor: float) -> list[Group]:
            return [key(look, *e, x, top + 42 * k, anchor, room=area.width - 30) for k, e in enumerate(left_over)]

        def hidden(keys: list[Group]) -> int:
            boxes = (each.bounds.grown(18) for each in keys)
            return sum(int(((points >= box[:2]) & (points <= box[2:])).all(axis=1).sum()) for box in boxes)

        tops = area.top + 38, area.bottom + 20 - 42 * len(left_over)
        corners = (
            inside(x, y, anchor) for x, anchor in ((area.right - 14, RIGHT), (area.left + 14, LEFT)) for y in tops
        )
        for each in min(corners, key=hidden):
            shown += [Figure(shape=Plate(each.bounds.grown(7)), color=look.panel), each]
        return group(*shown)

    def _counter(self, name: str, n: int) -> Text:
        """Over the right-hand plot or, where that is narrow, between the corners."""
        layout, text = self._scene.layout, self._scene.plotter.text
        if layout.narrow:
            return text(name, layout.frame.middle, layout.corners[1], 36.0, CENTRE, "text", 240, n=n)
        y = layout.corners[0] if self._beside_header else layout.plots.top - TITLE
        return text(name, layout.plots.right, y, 36.0, RIGHT, "text", 240, n=n)

    def _model(self) -> Group:
        scene, (upper, lower) = self._scene, self._scene.layout.corners
        left, room, text = scene.layout.safe.left, scene.layout.corner_width, scene.plotter.text
        lines = [text(f"model-{self.form}", left, upper, 34.0, LEFT, "muted", room)]
        if note := "-".join(["size"] * (self.form == "any") + ["rescaled"] * scene.problem.standardized):
            lines.append(text(note, left, lower, 32.0, LEFT, "muted", room, size=scene.model.basis.size))
        return group(*lines)


class Detour:
    """The plots move to other panels while everything else leaves, and later it is all put back."""

    def __init__(self, scene: LectureScene, panels: Mapping[PlotMobject[Any], Panel], *also: Animation) -> None:
        self._scene, self._homes = scene, {plot: plot.panel for plot in panels}
        self._others: list[Mobject] = [mobject for mobject in scene.mobjects if mobject not in panels]
        scene.play(*map(FadeOut, self._others), *also, run_time=0.4)
        move(scene, panels)

    def end(self, *also: Playable) -> None:
        scene = self._scene
        scene.play(*(FadeOut(mobject) for mobject in scene.mobjects if mobject not in self._homes), run_time=0.4)
        move(scene, self._homes)
        scene.play(*map(FadeIn, self._others), *also, run_time=0.4)


def move(scene: LectureScene, panels: Mapping[PlotMobject[Any], Panel]) -> None:
    """A plot that changes sides does so while it is small, and the others are under it."""
    middle, left = scene.layout.frame.middle, scene.layout.plots.left
    staying = [plot.zoom(panel) for plot, panel in panels.items()]
    for order, (plot, end) in enumerate(panels.items()):
        start = plot.panel
        if start.box.right < middle < end.box.left:
            way = end.moved_to(end.box.placed(left - end.box.left, 0))
            scene.play(plot.zoom(way), *staying[:order], *staying[order + 1 :], run_time=0.9)
            scene.play(staying[order], run_time=0.7)
            return
        if end.box.right < middle < start.box.left:
            scene.play(plot.glide(start.box.placed(left - start.box.left, 0)), run_time=0.7)
    scene.play(*staying, run_time=0.9)
