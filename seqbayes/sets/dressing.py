"""What stands around the plots of the lecture's one stage, and how the plots make way for a blackboard."""

from collections.abc import Mapping
from typing import Any

from manim import Animation, FadeIn, FadeOut, Mobject

from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.counter import CounterMobject
from seqbayes.mobjects.plots import PlotMobject
from seqbayes.paint.geometry import Box
from seqbayes.sets.blackboard import Blackboard
from seqbayes.stage.scene import LectureScene, Playable
from seqbayes.visuals.group import Group, group
from seqbayes.visuals.legend import Swatch, key
from seqbayes.visuals.panel import TITLE, Panel
from seqbayes.visuals.text import LEFT, RIGHT, Text, label
from seqbayes.wording.phrase import Phrase
from seqbayes.wording.words import Value
from seqbayes_core import Polynomial

Entry = tuple[Swatch, str, Phrase]
_CORNER = (80.0, 126.0)  # baselines


class Dressing:
    """A header for the formula in hand, the model in one corner and its constants in the other, and titles."""

    def __init__(self, scene: LectureScene, n: int = 0) -> None:
        self._scene, plotter, basis, plots = scene, scene.plotter, scene.model.basis, scene.layout.plots
        line = isinstance(basis, Polynomial) and basis.size == 2
        self.form = "constant" if basis.size == 1 else "line" if line else "any"
        self.header: LectureMobject[Any] = LectureMobject(group())
        self.count = CounterMobject(
            lambda n: plotter.text("count", plots.right, plots.top - TITLE, 36.0, RIGHT, n=n), n
        )
        self.model = LectureMobject(self._model())
        right = scene.layout.safe.right
        self.constants = [
            LectureMobject(label(scene.look, phrase, right, y, 32.0, RIGHT, "muted", room=410))
            for y, phrase in zip(_CORNER, plotter.constants(named=True), strict=False)
        ]

    def say(self, name: str | None, **values: Value) -> Animation:
        """The header becomes one of the wording's labels, or nothing."""
        scene, area = self._scene, self._scene.layout.header
        words = name and label(scene.look, scene.words(name, **values), area.middle, 108, 44.0, room=area.width)
        return self.header.swap_for(words or group())

    def state(self, source: str, n: int | None = None, role: str = "prior") -> Animation:
        """The header becomes a formula."""
        return self.header.swap_for(
            Blackboard(self._scene, self._scene.layout.header, n, role).line(source, 3.22, 40, "centre").visual
        )

    def count_next(self, n: int) -> Animation:
        """The counter gives N + 1, where N is to stay what it was."""
        plots = self._scene.layout.plots
        return self.count.swap_for(
            self._scene.plotter.text("count-next", plots.right, plots.top - TITLE, 36.0, RIGHT, n=n)
        )

    def title(self, name: str, area: Box) -> LectureMobject[Text]:
        return LectureMobject(self._scene.plotter.text(name, area.left, area.top - TITLE, 36.0, LEFT))

    def legend(self, right: float, top: float, *entries: Entry) -> Group:
        """In a row over a plot."""
        keys = []
        for entry in reversed(entries):
            keys.append(key(self._scene.look, *entry, right, top - TITLE, RIGHT))
            right = keys[-1].bounds.left - 28
        return group(*keys)

    def _model(self) -> Group:
        scene, left = self._scene, self._scene.layout.safe.left
        lines = [scene.plotter.text(f"model-{self.form}", left, _CORNER[0], 34.0, LEFT, "muted")]
        if note := "-".join(["size"] * (self.form == "any") + ["rescaled"] * scene.problem.standardized):
            words = scene.words(note, size=scene.model.basis.size)
            lines.append(label(scene.look, words, left, _CORNER[1], 32.0, LEFT, "muted", 420))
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
