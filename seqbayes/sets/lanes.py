"""Data spaces side by side on the same axes, for the scenes in which several learners meet one problem."""

from collections.abc import Sequence
from dataclasses import replace

from seqbayes.lecture.problem import Problem
from seqbayes.mobjects import DataMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.paint.geometry import Box
from seqbayes.stage.scene import LectureScene
from seqbayes.visuals.panel import TITLE, Panel
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.text import LEFT, Text, label
from seqbayes.wording.phrase import Phrase


def lanes(problems: Sequence[Problem], boxes: Sequence[Box], common: Panel, n: int = 0) -> list[DataMobject]:
    """Each with its ribbon after n observations, on the `common` axes."""
    made = []
    for problem, panel in zip(problems, in_a_row(common, boxes), strict=True):
        view = replace(plotter_of(problem).data_space(panel.box, n), panel=panel, samples_shown=0.0, ribbon_shown=1.0)
        made.append(DataMobject(problem, n, visual=view))
    return made


def in_a_row(first: Panel, boxes: Sequence[Box]) -> list[Panel]:
    """The same axes in each box. Only the first has numbers up its side."""
    moved = first.moved_to(boxes[0])
    return [replace(moved, box=box, numbered=(first.numbered[0], float(box == boxes[0]))) for box in boxes]


def heading(
    scene: LectureScene, name: Phrase, box: Box, role: str = "text", size: float = 36.0, share: float = 1.0
) -> LectureMobject[Text]:
    """Over a lane, within a `share` of its width."""
    return LectureMobject(label(scene.look, name, box.left, box.top - TITLE, size, LEFT, role, share * box.width))
