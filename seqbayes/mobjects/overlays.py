"""Marks that lie over a plot, in its units. They stay where they are made, whatever the plot then does."""

import numpy as np
from numpy.typing import ArrayLike

from seqbayes.mobjects.base import LectureMobject
from seqbayes.paint.mark import Mark
from seqbayes.visuals.group import Figure, Group, group
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.pointer import Pointer, pointer
from seqbayes.wording.phrase import Phrase

Side = tuple[float, float]  # on screen: to the right, and down


def arrow(
    panel: Panel, start: ArrayLike, end: ArrayLike, name: Phrase, role: str, side: Side | None = None
) -> LectureMobject[Pointer]:
    """Its name follows the tip, or stands to one `side` of the middle."""
    return LectureMobject(pointer(panel, np.array([start, end], np.float64), name, role, side))


def tag(panel: Panel, point: ArrayLike, name: Phrase, role: str, side: Side) -> LectureMobject[Pointer]:
    return arrow(panel, point, point, name, role, side)


def figure(*marks: Mark) -> LectureMobject[Group]:
    return LectureMobject(
        group(*(Figure(shape=shape, color=color, opacity=opacity) for shape, color, opacity in marks))
    )
