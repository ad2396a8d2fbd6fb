"""A film as beats and moves: plain values from which any frame follows, given its index."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from seqbayes.paint.geometry import FRAME, Box
from seqbayes.story.speech import Speech
from seqbayes.visuals.tween import Tween
from seqbayes.visuals.visual import Cast
from seqbayes_core import Array


class Quality(NamedTuple):
    width: int
    height: int
    fps: int

    def showing(self, frame: Box) -> Quality:
        """At the same height, with the shape of a layout's frame."""
        return self if frame == FRAME else self._replace(width=2 * round(self.height * frame.width / frame.height / 2))


QUALITIES = {
    "l": Quality(854, 480, 15),
    "m": Quality(1280, 720, 30),
    "h": Quality(1920, 1080, 60),
    "k": Quality(3840, 2160, 60),
}


class Track(NamedTuple):
    """How one visual of a cast changes."""

    place: int
    tween: Tween
    shares: Array  # how far it has got in each frame


@dataclass(frozen=True, eq=False)
class Move:
    """What becomes of a picture over some frames. With no tracks, a pause."""

    before: Cast
    frames: int
    tracks: tuple[Track, ...] = ()

    def cast(self, frame: int) -> Cast:
        cast = list(self.before)
        for place, tween, shares in self.tracks:
            cast[place] = tween.apply(cast[place], float(shares[frame]))
        return tuple(cast)

    @cached_property
    def after(self) -> Cast:
        """Its last frame."""
        return self.cast(-1)


@dataclass(frozen=True, eq=False)
class DrawnFrames:
    """Frames that Manim's renderer drew, captions included. They exist only as video, and as a few stills."""

    frames: int
    start: int  # how many frames Manim had drawn for the film before these
    stills: Mapping[int, bytes]  # RGBA through zlib, by frame: the first, the last, and any that was asked for
    chunks: tuple[str, ...]  # the keys of the video, if it was wanted


@dataclass(frozen=True, eq=False)
class Beat:
    """A named step of a scene. Its first frame repeats the last one of the beat before."""

    id: str
    scene: str
    chapter: str
    caption: str
    notes: str
    starts_slide: bool
    moves: tuple[Move | DrawnFrames, ...]
    script: str = ""  # what there is to say, in a narrated lecture
    speech: Speech | None = None  # what is heard, unless the beat is left to its caption
    question: str = ""  # for the class, before it plays
    unshown: Cast = ()  # its caption, if the voice has taken the place of that

    @property
    def frames(self) -> int:
        return sum(move.frames for move in self.moves)

    @property
    def resting(self) -> int:
        """The frames at its end in which nothing moves."""
        pauses = takewhile(lambda move: isinstance(move, Move) and not move.tracks, reversed(self.moves))
        return sum(move.frames for move in pauses)

    def locate(self, frame: int) -> tuple[Move | DrawnFrames, int]:
        """The move that a frame belongs to, and its index there. A negative index counts from the end."""
        frame = range(self.frames)[frame]
        for move in self.moves:
            if frame < move.frames:
                break
            frame -= move.frames
        return move, frame

    def has_picture(self, frame: int) -> bool:
        """Not if Manim drew that frame, and no still of it was kept."""
        move, index = self.locate(frame)
        return isinstance(move, Move) or index in move.stills

    def cast(self, frame: int) -> Cast:
        """What is on screen at a frame, unless Manim drew it."""
        move, frame = self.locate(frame)
        if isinstance(move, DrawnFrames):
            raise ValueError(f"Manim drew this part of {self.id}, so there are only pixels")
        return move.cast(frame)
