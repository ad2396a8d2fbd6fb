"""One scene's plot becoming the next scene's: the panel stays, and only what is on it dissolves."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from seqbayes.paint.geometry import UNMOVED
from seqbayes.paint.mark import Mark
from seqbayes.visuals.panel import Plot
from seqbayes.visuals.tween import Level, by_field, phase
from seqbayes.visuals.visual import Visual, faded


@dataclass(frozen=True, eq=False, kw_only=True)
class Handover(Visual):
    old: Plot
    new: Plot
    progress: Level = 0.0

    def draw(self) -> Iterator[Mark]:
        u = self.progress
        panel = by_field(self.old.panel, self.new.panel, u)
        yield from panel.backing
        for plot, opacity in ((self.old, 1 - phase(u, 0.2, 0.9)), (self.new, phase(u, 0.1, 0.8))):
            yield from faded(replace(plot, panel=panel).content(), opacity)
        yield from panel.legend


def can_hand_over(old: Visual, new: Visual) -> bool:
    """Whether both are plots of the same space, in the same colours, where they were made."""
    if not (isinstance(old, Plot) and isinstance(new, Plot) and old.placement == UNMOVED and old.opacity == 1):
        return False
    return (old.panel.names, old.panel.look) == (new.panel.names, new.panel.look) and any(new.panel.names)
