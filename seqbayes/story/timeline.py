"""Lays a story out in time, from the pacing, the time to read or to speak, and the lecturer's edits."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

import numpy as np

from seqbayes.latex.pieces import plain
from seqbayes.lecture.messages import within
from seqbayes.lecture.settings.schema import BeatEdit, Settings
from seqbayes.paint.look import Look
from seqbayes.paint.pictures import Flattened
from seqbayes.story.beat import Beat, DrawnFrames, Move, Track
from seqbayes.story.film import check_length
from seqbayes.story.speech import Delivery, Speaker
from seqbayes.story.story import Easing, Hold, Motion, Pause, Story, StoryBeat
from seqbayes.visuals.group import Figure, Swap
from seqbayes.visuals.layout import Layout
from seqbayes.visuals.text import Text, paragraph
from seqbayes.visuals.tween import Tween, smooth
from seqbayes.visuals.visual import Cast, marks
from seqbayes.wording.language import question_in
from seqbayes.wording.phrase import SILENCE, Phrase
from seqbayes.wording.script import Script, joined, literal
from seqbayes_core import Array

SWAP = 0.4  # seconds in which one caption gives way to the next
DISSOLVE = 0.6  # and one picture to another, after a skip
HURRY = 1.5  # how much faster a narrated beat plays if it only repeats what has been said

_UNEDITED = BeatEdit.model_construct()


@dataclass(frozen=True, eq=False)
class Timeline:
    """Each beat opens on its first picture, brings up its caption, plays its steps, and waits for its words to end.

    A beat is timed from itself and the one before, so Manim can also ask as it plays.
    """

    story: Story
    settings: Settings
    look: Look
    layout: Layout
    fps: float
    speaker: Speaker | None = None

    def skips(self, beat: StoryBeat, last_seen: Callable[[], Cast]) -> bool:
        """Whether the lecturer leaves a beat out. The next to play then dissolves from what was `last_seen`."""
        story, edit = self.story, self.edit(beat)
        if edit.skip:
            story.told.append(beat)
            story.left_over = story.left_over or last_seen()
            story.owes_stop |= beat.starts_slide or bool(edit.stop)
        return bool(edit.skip)

    def begin(self, beat: StoryBeat) -> None:
        self.story.begin(beat)
        if not (self.settings.narrate and (speaker := self.speaker)):
            return
        script, recording = self.script(len(self.story.beats) - 1), self.edit(beat).audio
        if recording:
            parts = [(speaker.hear(recording), tuple(sentence._replace(cues=()) for sentence in script))]
        elif speaker.has_voice(self.settings):
            parts = [(sound, (s,)) for s in script if (sound := speaker.speak(s.text, self.settings)).seconds]
        else:
            return
        beat.delivery = Delivery(parts, self.settings.pacing, beat.script)

    def beats(self) -> list[Beat]:
        return [self._beat(index) for index in range(len(self.story.beats))]

    def loop(self) -> Beat | None:
        story = self.story
        if story.idle is None or story.left_over or not story.beats:
            return None
        last = len(story.beats) - 1
        moves = (self._move(story.idle, self.caption(last), None),)
        return replace(self._beat(last), id=f"{story.id}.idle", moves=moves, question="", script="", speech=None)

    def moving(self, seconds: float, beat: StoryBeat | None) -> int:
        """The frames of a motion."""
        return max(round(seconds / self.speed(beat) * self.fps), 1)

    def still(self, seconds: float, beat: StoryBeat | None) -> int:
        """The frames of a pause."""
        return max(round(seconds * self.settings.pacing.hold / self.speed(beat) * self.fps), 0)

    def until(self, cue: str, beat: StoryBeat) -> int:
        """The frames that pass before the voice gets to a cue."""
        return round(beat.delivery.cue(cue, beat.played / self.fps) * self.fps) if beat.delivery else 0

    def rest(self, index: int) -> int:
        """The frames that a beat still needs after all that is played in it: for its words, and the lecturer's hold."""
        return self._for_words(index) + round((self.edit(self.story.beats[index]).hold or 0) * self.fps)

    def _for_words(self, index: int) -> int:
        beat, caption = self.story.beats[index], self.words(index).plain
        if beat.delivery and (beat.delivery.parts or not self.caption(index)):
            return max(math.ceil(beat.delivery.end * self.fps) - beat.played, 0)
        if caption == self.words(index - 1).plain:
            return 0
        return self.still(reading_time(caption) + self.story.thinking - SWAP - beat.seconds, beat)

    def script(self, index: int) -> Script:
        """The lecturer's own words for a beat, or else the scene's. A beat that has neither says her caption."""
        beat = self.story.beats[index]
        if (own := self.edit(beat).say) is not None:
            return literal(plain(own))
        return beat.script or (() if beat.repeats else literal(self.words(index).plain))

    def edit(self, beat: StoryBeat) -> BeatEdit:
        """What `[beats]` says of it. An id overrides a pattern, and a later pattern an earlier."""
        if not (edits := self.settings.beats):
            return _UNEDITED
        keys = self.keys(beat)
        found = [key for key in edits if "*" in key and self.matches(key, beat)] + [*reversed(keys)]
        stated = (edits[key].model_dump(exclude_none=True) for key in found if key in edits)
        return BeatEdit.model_construct(**{name: value for part in stated for name, value in part.items()})

    def matches(self, key: str, beat: StoryBeat) -> bool:
        """A pattern goes by the beat's own id, so that it can tell two scenes of a kind apart."""
        pattern, keys = re.sub(r"[?[]", r"[\g<0>]", key), self.keys(beat)
        return key in keys or any(fnmatchcase(own, pattern) for own in keys[:2])

    def words(self, index: int) -> Phrase:
        """A beat's caption: the lecturer's own for this beat, or for all of its kind, or else the scene's."""
        if index < 0:
            return SILENCE
        beat, own = self.story.beats[index], self.settings.captions
        phrase = next((Phrase.typed(own[key]) for key in self.keys(beat) if key in own), beat.caption)
        return phrase if phrase.plain else SILENCE

    def keys(self, beat: StoryBeat) -> tuple[str, ...]:
        """The ids that a lecture file can give for a beat, the most particular first."""
        story = self.story
        return f"{story.id}.{beat.step}", f"{story.id}.{beat.general}", f"{story.name}.{beat.general}"

    def caption(self, index: int) -> Cast:
        """As it is drawn."""
        stated = self.settings.view.captions
        shown = index >= 0 and (not self.story.beats[index].delivery if stated is None else stated)
        return self._typeset(index) if shown else ()

    def lead_in(self, index: int, picture: Cast = ()) -> Move | None:
        """What lies over a beat's first picture gives way to the beat's own caption, if there is any difference."""
        old, new, veil = self.caption(index - 1), self.caption(index), self._veil(index)
        if not veil and bool(old) == bool(new) and (not new or self.words(index) == self.words(index - 1)):
            return None
        swap = Swap(old=old, new=new)
        ends = [*((over, replace(over, opacity=0.0)) for over in veil), (swap, replace(swap, progress=1.0))]
        changes = tuple((place, Tween.between(*pair), smooth) for place, pair in enumerate(ends, len(picture)))
        return self._move(Motion((*picture, *veil, swap), DISSOLVE if veil else SWAP, changes), (), None)

    def cover(self, index: int) -> Cast:
        """What lies over a beat's picture in its first frame."""
        return *self._veil(index), *self.caption(index - 1)

    def _veil(self, index: int) -> Cast:
        seen = self.story.beats[index].left_over
        return (Figure(shape=Flattened(tuple(marks(seen))), color=self.look.background),) if seen else ()

    def _typeset(self, index: int) -> Cast:
        if index not in self._captions:
            phrase = self.words(index)
            own = [key for key in self.keys(self.story.beats[index]) if key in self.settings.captions]
            with within(f'captions."{own[0]}"') if own else nullcontext():
                self._captions[index] = (_caption(self.look, phrase, self.layout),) if phrase.plain else ()
        return self._captions[index]

    @cached_property
    def _captions(self) -> dict[int, Cast]:
        return {}

    def speed(self, beat: StoryBeat | None) -> float:
        hurried = beat and beat.repeats and beat.delivery and not beat.delivery.parts
        return self.settings.pacing.speed * (HURRY if hurried else 1) * ((beat and self.edit(beat).speed) or 1)

    def _beat(self, index: int) -> Beat:
        story, beat = self.story, self.story.beats[index]
        moves = tuple(move for move in self._moves(index, beat) if move.frames)
        stop, own = self.edit(story.beats[index - 1]).stop if index else True, self.edit(beat).notes
        notes, question = question_in(beat.notes if own is None else plain(own), self.settings.language)
        starts_slide = beat.starts_slide or bool(question) if stop is None else stop
        told = self.words(index).plain, notes, starts_slide, moves
        silent = Beat(self.keys(beat)[0], story.id, story.chapter, *told, question=question)
        if not self.settings.narrate:
            return silent
        replaced = beat.delivery and self.settings.view.captions is None
        speech, unshown = beat.delivery.speech() if beat.delivery else None, self._typeset(index) if replaced else ()
        return replace(silent, script=joined(s.text for s in self.script(index)), speech=speech, unshown=unshown)

    def _moves(self, index: int, beat: StoryBeat) -> Iterator[Move | DrawnFrames]:
        caption = self.caption(index)
        if beat.opening is not None:
            yield Move((*beat.opening, *self.cover(index)), 1)
            if lead_in := self.lead_in(index, beat.opening):
                yield lead_in
        for step in beat.steps:
            yield step if isinstance(step, DrawnFrames) else self._move(step, caption, beat)
        if beat.closing is not None:
            yield Move((*beat.closing, *caption), self.rest(index))

    def _move(self, step: Motion | Pause | Hold, caption: Cast, beat: StoryBeat | None) -> Move:
        if not isinstance(step, Motion):
            frames = step.frames if isinstance(step, Hold) else self.still(step.seconds, beat)
            return Move((*step.picture, *caption), frames)
        frames = self.moving(step.seconds, beat)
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


def reading_time(caption: str) -> float:
    """Twenty letters a second; a kana or kanji counts as two and a half."""
    return 0.6 + (len(caption) + 1.5 * len(re.findall("[\u3040-\u9fff]", caption))) / 20 if caption else 0.0
