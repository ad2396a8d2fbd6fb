"""The pen that a scene is written with: add visuals, name beats, play moves, pause."""

import re
from abc import ABC, abstractmethod
from dataclasses import replace
from typing import Any

from seqbayes.lecture.problem import Problem
from seqbayes.paint.geometry import FRAME, SAFE, Box
from seqbayes.paint.shapes import Plate
from seqbayes.stage.actor import Actor, Change, V
from seqbayes.stage.beat import Beat, Cast, Move
from seqbayes.visuals.group import Figure, group
from seqbayes.visuals.text import CENTRE, Text, label, paragraph
from seqbayes.visuals.views import Views
from seqbayes.visuals.visual import Visual
from seqbayes.wording.phrase import Phrase
from seqbayes.wording.words import Value

CAPTION = Box(SAFE.left, 966, SAFE.right, SAFE.bottom)
_CARD = Box(240, 340, 1680, 700)


class Script(ABC):
    """Subclasses tell a story in `write`. Nothing is drawn meanwhile: the result is `beats`."""

    thinking = 0.0  # seconds that each new caption stays, beyond the time to read it

    def __init__(self, problem: Problem, name: str, fps: int, scene_id: str | None = None) -> None:
        self.problem, self.settings, self.model = problem, problem.settings, problem.model
        self.views = Views(problem)
        self.look, self.words = self.views.look, self.views.words
        self.idle: Beat | None = None
        self.beats: list[Beat] = []
        self._name, self._id, self._fps = name, scene_id or name, fps
        self._actors: list[Actor[Any]] = [Actor(Figure(shape=Plate(FRAME), color=self.look.background))]
        self._caption: Actor[Visual] = Actor(group())
        self._unread = 0.0  # seconds for which the caption must still stay
        self.write()
        self._finish_beat()

    @abstractmethod
    def write(self) -> None:
        """The scene, from its first beat to its last."""

    @property
    def heading(self) -> Phrase:
        """The name of the chapter."""
        return self.words.fill(self.words.tables["headings"].get(self._name, self._name), {})

    def add(self, visual: V) -> Actor[V]:
        """Put a visual in front of the others, invisible until it is shown."""
        self._actors.append(actor := Actor(visual.but(opacity=0.0)))
        return actor

    def text(
        self,
        key: str,
        x: float,
        y: float,
        size: float = 34.0,
        anchor: float = CENTRE,
        role: str = "text",
        /,
        **values: Value,
    ) -> Text:
        """One of the wording's labels."""
        return label(self.look, self.words(key, **values), x, y, size, anchor, role)

    def beat(
        self, step: str, number: int | None = None, *, case: str = "", slide: bool = False, **values: Value
    ) -> None:
        """Begin a beat, and bring up its caption: the wording's "scene.step/case", filled with `values`."""
        self._finish_beat()
        key, suffix = f"{self._name}.{step}", "" if number is None else f"-{number}"
        tables, own = self.words.tables, self.settings.captions
        caption, notes = (
            self.words.fill(table.get(f"{key}/{case}", table.get(key, "")), values)
            for table in (tables["captions"], tables["notes"])
        )
        beat_id = f"{self._id}.{step}{suffix}"
        for name in (key, f"{self._id}.{step}", beat_id):
            caption = Phrase.literal(own[name]) if name in own else caption
        shown = self.beats[-1].caption if self.beats else ""
        first = Move(self._cast(), 1)
        self.beats.append(
            Beat(beat_id, self._id, self.heading.plain, caption.plain, notes.plain, slide or not self.beats, (first,))
        )
        if caption.plain != shown:
            self._unread = _reading_time(caption.plain) + self.thinking
            self.play(self._caption.become(paragraph(self.look, caption, CAPTION, 42.0)), seconds=0.4)

    def open(self, *changes: Change) -> None:
        """The first beat: the chapter's name, which gives way to the changes."""
        card = self.add(paragraph(self.look, self.heading, _CARD, 84.0))
        card.set(opacity=1.0)
        self.beat("open")
        self.hold(1.0)
        self.play(card.hide(), seconds=0.4)
        self.play(*changes, seconds=0.6)

    def play(self, *changes: Change, seconds: float = 1.0, eased: bool = True) -> None:
        """Make the changes together. An actor takes part in at most one of them."""
        if changes:
            self._record(self._move(changes, seconds, eased))
            self._unread -= seconds
            for change in changes:
                change.actor.now = change.rest

    def hold(self, seconds: float) -> None:
        """A still pause."""
        self._unread -= seconds
        if frames := round(seconds * self.settings.pacing.hold / self.settings.pacing.speed * self._fps):
            self._record(Move(self._cast(), frames))

    def loop(self, *changes: Change, seconds: float = 8.0) -> None:
        """Offer an idle loop from the present picture: changes that end as they began."""
        self.idle = replace(self.beats[-1], id=f"{self._id}.idle", moves=(self._move(changes, seconds, eased=False),))

    def _move(self, changes: tuple[Change, ...], seconds: float, eased: bool) -> Move:
        ends = {change.actor: (change.start, change.end) for change in changes}
        assert len(ends) == len(changes), "an actor takes part in two changes"
        pairs = [ends.get(actor, (actor.now, actor.now)) for actor in (*self._actors, self._caption)]
        before, after = zip(*(pair for pair in pairs if pair[0].opacity or pair[1].opacity), strict=True)
        return Move(after, max(round(seconds / self.settings.pacing.speed * self._fps), 1), before, eased)

    def _cast(self) -> Cast:
        return tuple(actor.now for actor in (*self._actors, self._caption) if actor.now.opacity)

    def _record(self, move: Move) -> None:
        self.beats[-1] = replace(self.beats[-1], moves=(*self.beats[-1].moves, move))

    def _finish_beat(self) -> None:
        if self.beats and self._unread > 0:
            self.hold(self._unread)


def _reading_time(caption: str) -> float:
    """Twenty letters a second; a kana or kanji counts as two and a half."""
    return 0.6 + (len(caption) + 1.5 * len(re.findall("[\u3040-\u9fff]", caption))) / 20 if caption else 0.0
