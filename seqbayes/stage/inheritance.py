"""What a scene takes over from the last picture of the one before."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from manim import Mobject

from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.visuals.group import group
from seqbayes.visuals.handover import Handover, can_hand_over
from seqbayes.visuals.panel import Plot
from seqbayes.visuals.visual import Cast, Visual


def inherit(ending: Cast, backdrop: Visual, heirs: Sequence[LectureMobject[Any]]) -> tuple[Mobject, list[Change[Any]]]:
    """What no heir takes over, and the changes that give each of the heirs that do its own look back."""
    same_backdrop = [mark.coat for mark in ending[0].marks] == [mark.coat for mark in backdrop.marks]
    rest, changes = list(ending[1:] if same_backdrop else ending), []
    for heir in heirs:
        old = next((visual for visual in rest if can_hand_over(visual, heir.visual)), None)
        if isinstance(old, Plot):
            rest.remove(old)
            changes.append(_hand_over(heir, old))
    return LectureMobject(group(*rest)), changes


def _hand_over(heir: LectureMobject[Any], old: Plot) -> Change[Any]:
    own = heir.visual
    heir.visual = Handover(old=old, new=own)
    return Change(heir, lambda visual: replace(visual, progress=1.0), rest=lambda _: own)
