"""What stands around the plots of the lecture's one stage, and how the plots make way for a blackboard."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from manim import Animation, FadeIn, FadeOut, Mobject

from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.counter import CounterMobject
from seqbayes.mobjects.plots import PlotMobject
from seqbayes.paint.geometry import Box
from seqbayes.sets.blackboard import Blackboard
from seqbayes.stage.scene import LectureScene, Playable
from seqbayes.visuals.group import group
from seqbayes.visuals.legend import key
from seqbayes.visuals.margins import Margins
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.text import CENTRE, RIGHT, Text, label
from seqbayes.wording.phrase import Phrase
from seqbayes.wording.words import Value


class Dressing:
    """A header for the formula in hand, the model in one corner and its constants in the other, and titles."""

    def __init__(self, scene: LectureScene, n: int = 0, *, beside_header: bool = False) -> None:
        """The counter stands over the right-hand plot, unless it is to stand `beside_header`."""
        self._scene, self.margins = scene, Margins(scene.plotter, scene.layout)
        self._counter, self.form = partial(self.margins.counter, beside_header=beside_header), self.margins.form
        self.header: LectureMobject[Any] = LectureMobject(group())
        self.count = CounterMobject(partial(self._counter, "count"), n)
        self.model = LectureMobject(self.margins.model())
        self.constants = [LectureMobject(text) for text in self.margins.constants()]

    def in_corner(self, phrase: Phrase, row: int, side: float = RIGHT) -> LectureMobject[Text]:
        return LectureMobject(self.margins.in_corner(phrase, row, side))

    def say(self, name: str | None, **values: Value) -> Animation:
        """The header becomes one of the wording's labels, or nothing."""
        return self.header.swap_for(self.margins.heading(name, **values) if name else group())

    def state(self, source: str, n: int | None = None, role: str = "prior", size: float = 40) -> Animation:
        """The header becomes a formula."""
        board = Blackboard(self._scene, self._scene.layout.header, n, role)
        return self.header.swap_for(board.line(source, board.at(0.575), size, "centre").visual)

    def count_next(self, n: int) -> Animation:
        """The counter gives N + 1, where N is to stay what it was."""
        return self.count.swap_for(self._counter("count-next", n))

    def explain(self, ribbon: Phrase | None = None) -> Animation:
        """The header says what the ribbon is, and what x and t stand for."""
        scene, (swatch, role, name) = self._scene, self.margins.ribbon
        area, letters = scene.layout.header, scene.plotter.letters
        lines = [key(scene.look, swatch, role, ribbon or name, area.middle, 80 if letters else 108, CENTRE, 32.0)]
        second = [label(scene.look, letters, area.middle, 126, 32.0, role="muted", room=area.width)] if letters else []
        return self.header.swap_for(group(*lines, *second))

    def title(self, name: str, area: Box) -> LectureMobject[Text]:
        return LectureMobject(self.margins.title(name, area))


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
