"""A whole lecture, ready to be drawn."""

from dataclasses import dataclass, field

from seqbayes.errors import LectureError
from seqbayes.lecture.messages import unknown
from seqbayes.paint.geometry import FRAME, Box
from seqbayes.story.beat import Beat, Quality
from seqbayes.wording.language import Tables

LONGEST = 3 * 3600  # seconds


@dataclass(frozen=True, eq=False)
class Film:
    title: str
    language: str
    background: str
    quality: Quality
    beats: tuple[Beat, ...]
    loops: tuple[Beat, ...]
    messages: tuple[str, ...]  # about what a scene has that the film lacks
    narrated: bool = False
    credits: tuple[str, ...] = ()  # of its voices
    frame: Box = FRAME  # the part of the 16:9 frame that it shows
    author: str = ""
    logo: bytes = b""  # a small PNG
    floor: float = 1.0  # the share of the frame's height that lies over its captions
    wording: Tables = field(default_factory=dict)
    told: tuple[str, ...] = ()  # the ids of its beats and of those that the lecturer skips, in order

    def beat(self, beat_id: str) -> Beat:
        """By its id, or by the part after the scene's name where only one beat has it."""
        beats = (*self.beats, *self.loops)
        found = [beat for beat in beats if beat_id in (beat.id, beat.id.partition(".")[2])]
        if not found and any(beat_id in (full, full.partition(".")[2]) for full in self.told):
            raise LectureError(f"beats: {beat_id} is skipped, so the film has no picture of it.")
        if len(found) != 1:
            raise unknown("beat", beat_id, [beat.id for beat in found or self.beats])
        return found[0]


def check_length(seconds: float) -> None:
    if seconds > LONGEST:
        raise LectureError(
            f"pacing: the film would run for {seconds / 60:.0f} minutes or more; the limit is {LONGEST // 60}. "
            "Raise pacing.speed, or lower pacing.hold, pacing.slow or pacing.brisk."
        )
