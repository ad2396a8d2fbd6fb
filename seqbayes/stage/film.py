"""A lecture, written out as beats."""

import re
import runpy
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from importlib import import_module
from pathlib import Path

from seqbayes.errors import LectureError
from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.messages import unknown
from seqbayes.stage.beat import Beat, Quality
from seqbayes.stage.script import Script
from seqbayes.visuals.views import Views
from seqbayes.wording.words import wording

LONGEST = 3600  # seconds


@dataclass(frozen=True, eq=False)
class Film:
    title: str
    language: str
    background: str
    quality: Quality
    beats: tuple[Beat, ...]
    loops: tuple[Beat, ...]
    own_code: str  # the source of the lecturer's own scene files

    def beat(self, beat_id: str) -> Beat:
        """By its id, or by the part after the scene's name where only one beat has it."""
        beats = (*self.beats, *self.loops)
        found = [beat for beat in beats if beat_id in (beat.id, beat.id.partition(".")[2])]
        if len(found) != 1:
            raise unknown("beat", beat_id, [beat.id for beat in found or self.beats])
        return found[0]


def write_film(lecture: Lecture, quality: Quality, only: str | None = None) -> Film:
    """Run the lecture's scripts, or `only` those of one name. Bad input shows up here, before any drawing."""
    scripts: list[Script] = []
    seen: Counter[str] = Counter()
    beats: tuple[Beat, ...] = ()
    own_code = ""
    for source, problem in lecture.scenes:
        name = re.sub(r"\W", "_", Path(source).stem)
        if only not in (None, name):
            continue
        seen[name] += 1
        scripts.append(_script(source)(problem, name, quality.fps, f"{name}{seen[name] if seen[name] > 1 else ''}"))
        own_code += Path(source).read_text(encoding="utf-8") if source.endswith(".py") else ""
        beats += tuple(scripts[-1].beats)
        if (seconds := sum(beat.frames for beat in beats) / quality.fps) > LONGEST:
            raise LectureError(
                f"pacing: the film would run for {seconds / 60:.0f} minutes or more; the limit is {LONGEST // 60}. "
                "Raise pacing.speed, or lower pacing.hold, pacing.slow or pacing.brisk."
            )
    _check_captions(scripts, beats)
    top = lecture.problem
    title = Views(top).title.plain
    loops = tuple(script.idle for script in scripts if script.idle)
    return Film(title, top.settings.language, top.colors["background"], quality, beats, loops, own_code)


def _script(source: str) -> type[Script]:
    """The script of the Manim scene in one of our scene files, or in a lecturer's own."""
    if source.endswith(".py"):
        defined = runpy.run_path(source, run_name="_own_scene")  # an import could take stale bytecode
    else:
        defined = vars(import_module(f"seqbayes.scenes.{source}"))
    for value in defined.values():
        if isinstance(value, type) and value.__module__ == defined["__name__"] and "script" in vars(value):
            script: type[Script] = vars(value)["script"]
            return script
    raise LectureError(f"{source}: it defines no LectureScene with a script.")


def _check_captions(scripts: list[Script], beats: tuple[Beat, ...]) -> None:
    """A caption may name any step, also of a scene that is not played or that has too few observations for it."""
    ours = {key.partition("/")[0] for table in ("captions", "notes") for key in wording("en")[table]}
    steps = ours | {beat.id for beat in beats}
    scenes = {step.partition(".")[0] for step in steps}
    for key in sorted({key for script in scripts for key in script.settings.captions} - steps):
        general = re.sub(r"\d+(?=\.)|-\d+$", "", key)
        scene, dot, _ = general.partition(".")
        of_own_scene = dot and not get_close_matches(scene, scenes, 1, 0.8)
        if general not in steps and not of_own_scene:
            raise LectureError(f"captions: {unknown('beat', key, sorted(steps))}")
