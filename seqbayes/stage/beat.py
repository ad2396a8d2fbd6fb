"""Beats and moves: plain values from which any frame follows, given its index."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from seqbayes.paint.mark import Mark
from seqbayes.visuals.visual import Visual, blend, smooth

Cast = tuple[Visual, ...]


class Quality(NamedTuple):
    width: int
    height: int
    fps: int


QUALITIES = {
    "l": Quality(854, 480, 15),
    "m": Quality(1280, 720, 30),
    "h": Quality(1920, 1080, 60),
    "k": Quality(3840, 2160, 60),
}


@dataclass(frozen=True, eq=False)
class Move:
    """Each visual of `before` turns into its counterpart in `after`, the last frame. With no `before`, a pause."""

    after: Cast
    frames: int
    before: Cast | None = None
    eased: bool = True

    def cast(self, frame: int) -> Cast:
        if self.before is None:
            return self.after
        u = (frame + 1) / self.frames
        return tuple(blend(a, b, smooth(u) if self.eased else u) for a, b in zip(self.before, self.after, strict=True))


@dataclass(frozen=True, eq=False)
class Beat:
    """A named step of a scene. Its first frame repeats the last one of the beat before."""

    id: str
    scene: str
    chapter: str
    caption: str
    notes: str
    starts_slide: bool
    moves: tuple[Move, ...]

    @property
    def frames(self) -> int:
        return sum(move.frames for move in self.moves)

    def cast(self, frame: int) -> Cast:
        """What is on screen at a frame; a negative index counts from the end."""
        frame = range(self.frames)[frame]
        for move in self.moves:
            if frame < move.frames:
                break
            frame -= move.frames
        return move.cast(frame)


def marks(cast: Iterable[Visual]) -> list[Mark]:
    return [mark for visual in cast for mark in visual.marks]
