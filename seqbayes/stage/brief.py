"""What a scene is told before it plays."""

import inspect
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from manim import ImageMobject, Mobject, config

from seqbayes.errors import LectureError, tell
from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.problem import Problem
from seqbayes.lecture.settings.entries import SceneEntry
from seqbayes.mobjects.base import LectureMobject
from seqbayes.paint.geometry import FRAME, Box
from seqbayes.paint.raster.mask import Pixels
from seqbayes.resources import SCENES, names
from seqbayes.stage.drawn import as_picture
from seqbayes.store import Store, cache_folder
from seqbayes.story.beat import Quality
from seqbayes.story.speech import Speaker
from seqbayes.visuals.group import group
from seqbayes.visuals.layout import Layout
from seqbayes.visuals.visual import Cast
from seqbayes_core import Model


@dataclass(frozen=True, eq=False)
class Brief:
    name: str  # the kind of scene
    id: str
    lecture: Lecture
    entry: SceneEntry
    previous: Predecessor | None = None
    until: str | None = None  # the id of the last beat that is wanted
    speaker: Speaker | None = None

    @property
    def problem(self) -> Problem:
        return self.lecture.problem_of(self.entry)


@dataclass(frozen=True, eq=False)
class Predecessor:
    """The scene that plays just before."""

    _brief: Brief
    ending: Callable[
        [], Cast | Pixels
    ]  # its last frame without the caption: visuals on a backdrop, unless Manim drew it

    def last_picture(self) -> Mobject:
        if isinstance(ending := self.ending(), tuple):
            return LectureMobject(group(*ending[1:]))
        return ImageMobject(ending, scale_to_resolution=len(ending))

    def last_seen(self, frame: Box) -> Cast:
        return ending if isinstance(ending := self.ending(), tuple) else as_picture(ending, frame)

    @property
    def previous(self) -> Predecessor | None:
        return self._brief.previous

    @property
    def name(self) -> str:
        return self._brief.name

    @property
    def model(self) -> Model:
        return self._brief.problem.model

    def has_problem(self, problem: Problem) -> bool:
        """Whether it has the same model, prior and observations."""
        own = self._brief.problem
        arrays = zip((own.x, own.t, own.prior.rows), (problem.x, problem.t, problem.prior.rows), strict=True)
        return own.model == problem.model and all(np.array_equal(*pair) for pair in arrays)


def name_of(scene: type, file: Path | None) -> str:
    """The first part of its beats' ids: what the class or its parent declares, else its file's name."""
    return re.sub(r"\W", "_", getattr(scene, "scene_name", "") or (file.stem if file else scene.__name__.lower()))


def brief_for(scene: type, lecture: Lecture, entry: SceneEntry) -> Brief:
    """A subclass of one of our scenes has that scene's settings, unless the lecture gives it some of its own."""
    name = name_of(scene, entry.file)
    if name != entry.source and getattr(scene, "scene_name", "") in names(SCENES, ".py"):
        standard = lecture.only(name).entries[0]
        entry = standard._replace(
            settings=entry.settings or standard.settings, options=entry.options or standard.options
        )
    return Brief(name, name, lecture, entry)


def narrow_video(lecture: Lecture | None) -> None:
    """Under plain Manim, before its renderer is made: a 16:9 video takes the lecture's aspect."""
    with suppress(LectureError):  # the scene says what is wrong, once it reads its brief
        frame = Layout.of((lecture or _usual_lecture()).problem.settings.view).frame
        if frame != FRAME and abs(config.pixel_width / config.pixel_height - FRAME.width / FRAME.height) < 0.01:
            config.pixel_width = Quality(config.pixel_width, config.pixel_height, 0).showing(frame).width
            config.frame_width = config.frame_height * frame.width / frame.height


def _usual_lecture() -> Lecture:
    return Lecture.load(os.environ.get("SEQBAYES_LECTURE") or None)


def brief_alone(scene: type, lecture: Lecture | None) -> Brief:
    """Under plain Manim. By default the lecture is the one in SEQBAYES_LECTURE, else ./lecture.toml, else `prml`."""
    lecture = lecture or _usual_lecture()
    file = Path(getattr(inspect.getmodule(scene), "__file__", None) or "")
    on_disk = file.suffix == ".py" and file.is_file()  # not so in a notebook
    entry = lecture.only(f"{file}:{scene.__name__}").entries[0] if on_disk else SceneEntry("", {}, {})
    brief = brief_for(scene, lecture, entry)
    if not brief.problem.settings.narrate:
        return brief
    from seqbayes.sound.narrator import Narrator

    (narrator := Narrator(Store(cache_folder()))).prepare(brief.problem.settings)
    tell(*narrator.messages)
    return replace(brief, speaker=narrator)
