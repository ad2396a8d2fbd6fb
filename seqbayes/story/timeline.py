"""Lays a story out in time, from the pacing, the time to read, and the lecturer's own captions."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from seqbayes.lecture.settings.schema import Settings
from seqbayes.paint.look import Look
from seqbayes.story.beat import Beat, DrawnFrames, Move, Track
from seqbayes.story.film import check_length
from seqbayes.story.story import Easing, Motion, Pause, Story, StoryBeat
from seqbayes.visuals.group import Swap
from seqbayes.visuals.layout import Layout
from seqbayes.visuals.text import Text, paragraph
from seqbayes.visuals.tween import Tween, smooth
from seqbayes.visuals.visual import Cast
from seqbayes.wording.phrase import SILENCE, Phrase
from seqbayes_core import Array

SWAP = 0.4  # seconds in which one caption gives way to the next


@dataclass(frozen=True, eq=False)
class Timeline:
    """Each beat opens on its first picture, brings up its caption, plays its steps, and waits until that is read.

    A beat is timed from itself and the one before, so Manim can also ask as it plays.
    """

    story: Story
    settings: Settings
    look: Look
    layout: Layout
    fps: float

    def beats(self) -> list[Beat]:
        return [self._beat(index) for index in range(len(self.story.beats))]

    def loop(self) -> Beat | None:
        story = self.story
        if story.idle is None:
            return None
        last = len(story.beats) - 1
        return replace(self._beat(last), id=f"{story.id}.idle", moves=(self._move(story.idle, self.caption(last)),))

    def moving(self, seconds: float) -> int:
        """The frames of a motion."""
        return max(round(seconds / self.settings.pacing.speed * self.fps), 1)

    def still(self, seconds: float) -> int:
        """The frames of a pause."""
        pacing = self.settings.pacing
        return max(round(seconds * pacing.hold / pacing.speed * self.fps), 0)

    def words(self, index: int) -> Phrase:
        """A beat's caption: the lecturer's own for this beat, or for all of its kind, or else the scene's."""
        if index < 0:
            return SILENCE
        beat, own = self.story.beats[index], self.settings.captions
        phrase = next((Phrase.literal(own[key]) for key in self.keys(beat) if key in own), beat.caption)
        return phrase if phrase.plain else SILENCE

    def keys(self, beat: StoryBeat) -> tuple[str, ...]:
        """The ids that a lecture file can give for a beat, the most particular first."""
        story = self.story
        return f"{story.id}.{beat.step}", f"{story.id}.{beat.general}", f"{story.name}.{beat.general}"

    def caption(self, index: int) -> Cast:
        phrase = self.words(index)
        return (_caption(self.look, phrase, self.layout),) if phrase.plain else ()

    def lead_in(self, index: int, picture: Cast = ()) -> Move | None:
        """The caption before giving way to a beat's own, if they differ."""
        if self.words(index).plain == self.words(index - 1).plain:
            return None
        swap = Swap(old=self.caption(index - 1), new=self.caption(index))
        tween = Tween.between(swap, replace(swap, progress=1.0))
        return self._move(Motion((*picture, swap), SWAP, ((len(picture), tween, smooth),)), ())

    def unread(self, index: int) -> float:
        """The seconds that a new caption still needs, after what has been played in its beat."""
        caption = self.words(index).plain
        if caption == self.words(index - 1).plain:
            return 0.0
        return max(_reading_time(caption) + self.story.thinking - SWAP - self.story.beats[index].seconds, 0.0)

    def _beat(self, index: int) -> Beat:
        story, beat = self.story, self.story.beats[index]
        moves = tuple(move for move in self._moves(index, beat) if move.frames)
        words, starts_slide = self.words(index).plain, beat.starts_slide or not index
        return Beat(f"{story.id}.{beat.step}", story.id, story.chapter, words, beat.notes, starts_slide, moves)

    def _moves(self, index: int, beat: StoryBeat) -> Iterator[Move | DrawnFrames]:
        caption = self.caption(index)
        if beat.opening is not None:
            yield Move((*beat.opening, *self.caption(index - 1)), 1)
            if lead_in := self.lead_in(index, beat.opening):
                yield lead_in
        for step in beat.steps:
            yield step if isinstance(step, DrawnFrames) else self._move(step, caption)
        if beat.closing is not None:
            yield self._move(Pause(beat.closing, self.unread(index)), caption)

    def _move(self, step: Motion | Pause, caption: Cast) -> Move:
        if isinstance(step, Pause):
            return Move((*step.picture, *caption), self.still(step.seconds))
        frames = self.moving(step.seconds)
        check_length(frames / self.fps)
        tracks = (Track(place, tween, _shares(easing, frames)) for place, tween, easing in step.changes)
        return Move((*step.picture, *caption), frames, tuple(tracks))


@lru_cache(512)
def _shares(easing: Easing, frames: int) -> Array:
    """A motion's last frame is its end."""
    return np.array([easing(frame / frames) for frame in range(1, frames + 1)], np.float64)


@lru_cache(64)
def _caption(look: Look, phrase: Phrase, layout: Layout) -> Text:
    return paragraph(look, phrase, layout.caption, 42.0)


def _reading_time(caption: str) -> float:
    """Twenty letters a second; a kana or kanji counts as two and a half."""
    return 0.6 + (len(caption) + 1.5 * len(re.findall("[\u3040-\u9fff]", caption))) / 20 if caption else 0.0
