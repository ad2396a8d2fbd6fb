"""One state of the lecture as pictures. Only as much of it is played as has been asked for."""

from collections.abc import Callable, Sequence
from itertools import groupby

from PIL.Image import Image

from seqbayes.lecture.lecture import Lecture
from seqbayes.paint.geometry import Box
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.planning import narrates, planned, played, with_still
from seqbayes.story.beat import Beat, Quality
from seqbayes.story.film import Film
from seqbayes.story.story import abandoning
from seqbayes.video.still import picture
from seqbayes.visuals.layout import Layout


class Preview:
    def __init__(self, lecture: Lecture, quality: Quality) -> None:
        self.lecture, self._quality = lecture, quality
        self.fault: str | None = None  # why it has no pictures, once that has been found
        self.film: Film | None = None  # once all of it has been played
        self.outline: list[dict[str, object]] = []
        self._beats: dict[str, Beat | None] = {}  # None for one that is skipped
        self._alone: dict[str, Beat] = {}  # played with no other scene before them
        self._begun: set[str] = set()
        self._whole: set[str] = set()

    def play_all(self, unless: Callable[[], bool]) -> None:
        """`unless` is asked between plays. A silent lecture is played with its scripts, though with no voice."""
        with abandoning(unless):
            if narrates(self.lecture):
                self.film = planned(self.lecture, self._quality, None, timed=False)
            else:
                self.film = played(self.lecture.vary({"narrate": True}), self._quality)
            self._note(self.film, self.film.beats)
            self.outline = _outline(self.film)

    def first_beat(self) -> str:
        if not self.film and not (entry := self.lecture.entries[0]).file:
            self._play(entry.source, entry.source)
        if not any(self._beats.values()):
            self.play_all(lambda: False)
        return next(id for id, beat in self._beats.items() if beat)

    def beat(self, ids: Sequence[str]) -> Beat | None:
        """The first of these beats that the lecture has, unless it is skipped."""
        for id in ids:
            scene = id.partition(".")[0]
            while not (id in self._beats or self.film or scene in self._whole):
                self._play(scene, scene if scene in self._begun else id)
            if id in self._beats:
                return self._beats[id]
        return None

    def with_beat(self, id: str) -> Preview:
        return Preview(self.lecture.vary({f"beats.{id}.skip": False}), self._quality)

    def picture(self, beat: Beat, share: float, canvas: Canvas) -> Image:
        frame = round(share * (beat.frames - 1))
        if not beat.has_picture(frame):  # of a lecturer's own scene, which then has to run again
            if beat.id not in self._alone:
                self._alone[beat.id] = planned(self.lecture, self._quality, beat.id, timed=False).beat(beat.id)
            beat = with_still(self.lecture, self._quality, beat.id, self._alone[beat.id], frame, timed=False)
        return picture(beat, frame, self._quality.showing(self.frame), canvas)

    @property
    def frame(self) -> Box:
        return Layout.of(self.lecture.problem.settings.view).frame

    def _play(self, scene: str, only: str) -> None:
        """Where a scene stops early, its first beat lacks the picture of the scene before."""
        film = planned(self.lecture, self._quality, only, timed=False)
        self._note(film, film.beats[only != scene and film.told[:1] != (only,) :])
        self._begun.add(scene)
        if only == scene:
            self._whole.add(scene)

    def _note(self, film: Film, beats: Sequence[Beat]) -> None:
        skipped = set(film.told) - {beat.id for beat in film.beats}
        self._beats |= dict.fromkeys(skipped) | {beat.id: beat for beat in beats}


def _outline(film: Film) -> list[dict[str, object]]:
    """Its scenes, each with its beats. One that is skipped has only its id."""
    beats = {beat.id: beat for beat in film.beats}

    def row(id: str) -> dict[str, object]:
        if not (beat := beats.get(id)):
            return {"id": id, "seconds": 0}
        words = {"caption": beat.caption, "notes": f"{beat.notes} {beat.question}".strip(), "say": beat.script}
        return {"id": id, "seconds": beat.frames / film.quality.fps, **words}

    chapters = {beat.scene: beat.chapter for beat in film.beats}
    scenes = groupby(film.told, lambda id: id.partition(".")[0])
    return [{"id": scene, "chapter": chapters.get(scene, ""), "beats": [*map(row, ids)]} for scene, ids in scenes]
