"""What happens in a scene, in what order, and which words go with it. Lengths are the scene's own, in seconds."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field
from itertools import chain, count, takewhile
from typing import NamedTuple

from seqbayes.story.beat import DrawnFrames
from seqbayes.story.speech import Delivery
from seqbayes.visuals.tween import Tween
from seqbayes.visuals.visual import Cast
from seqbayes.wording.phrase import SILENCE, Phrase
from seqbayes.wording.script import Script

LONG_SILENCE = 3.5  # seconds

Easing = Callable[[float], float]

_unwanted: ContextVar[Callable[[], bool]] = ContextVar("unwanted", default=lambda: False)


class Motion(NamedTuple):
    picture: Cast
    seconds: float
    changes: tuple[tuple[int, Tween, Easing], ...]  # each acts on the visual at that place in the picture


class Pause(NamedTuple):
    picture: Cast
    seconds: float


class Hold(NamedTuple):
    """The picture waits for the voice."""

    picture: Cast
    frames: int


@dataclass(eq=False)
class StoryBeat:
    step: str  # the part of its id after the scene's
    general: str  # the same without a number, which all the beats of that kind share
    caption: Phrase = SILENCE
    notes: str = ""
    starts_slide: bool = False
    script: Script = ()
    repeats: bool = False  # whether it has no script because all of that has been said
    delivery: Delivery | None = None  # of its speech, if it is narrated
    played: int = 0  # the frames that it has taken so far
    seconds: float = 0.0  # of all that is played in it
    steps: list[Motion | Pause | Hold | DrawnFrames] = field(default_factory=list)
    # The pictures under a caption as it comes up, and while it is read to the end. None where Manim has drawn those.
    opening: Cast | None = None
    closing: Cast | None = None
    left_over: Cast = ()  # after a skip: the picture that was last seen, which dissolves


class ToldEnough(BaseException):
    """Stops a scene once the only beat that is wanted is over. No `except Exception` of the scene's catches it."""


class Abandoned(BaseException):
    """Stops a whole film between two plays."""


@contextmanager
def abandoning(when: Callable[[], bool]) -> Iterator[None]:
    """Whatever is played inside ends there, and so does the block, as soon as that is true."""
    with _unwanted.set(when), suppress(Abandoned):
        yield


def go_on_if_wanted() -> None:
    if _unwanted.get()():
        raise Abandoned


@dataclass(eq=False)
class Story:
    name: str  # the kind of scene, as "update"
    id: str  # "update2" for the second of that kind
    chapter: str
    thinking: float = 0.0  # seconds that each new caption stays, beyond the time to read it
    until: str | None = None  # the id of the last beat that is wanted
    beats: list[StoryBeat] = field(default_factory=list)
    told: list[StoryBeat] = field(default_factory=list)  # with those that the lecturer skips
    left_over: Cast = ()  # while beats are being skipped: the picture that was last seen
    owes_stop: bool = False  # whether a slide would have ended among them
    idle: Motion | None = None  # a loop from the last picture
    messages: list[str] = field(default_factory=list)
    _taken: set[str] = field(default_factory=set)

    def begin(self, beat: StoryBeat) -> None:
        if self.beats and f"{self.id}.{self.beats[-1].step}" == self.until:
            raise ToldEnough
        beat.left_over, beat.starts_slide = self.left_over, beat.starts_slide or self.owes_stop
        self.left_over, self.owes_stop = (), False
        self.beats.append(beat)
        self.told.append(beat)

    def not_again(self, script: Script, reprise: Script) -> Script:
        """A run of brisk beats has one sentence. Only if the rest has long gone by in silence is there a `reprise`."""
        if not script or all(beat.script != script for beat in self.beats):
            return script
        silent = sum(beat.seconds for beat in takewhile(lambda beat: beat.repeats, reversed(self.beats)))
        return reprise if silent > LONG_SILENCE else ()

    def free_step(self, name: str) -> str:
        """A name as part of an id, safe in a file's name. One that is repeated or empty is numbered."""
        name = re.sub(r"[^\w-]+", "-", name).strip("-")[:40]
        numbered = (f"{name}-{k}" for k in count(2)) if name else (f"beat-{k}" for k in count(len(self._taken) + 1))
        step = next(step for step in chain([name], numbered) if step and step.lower() not in {*self._taken, "idle"})
        self._taken.add(step.lower())
        return step
