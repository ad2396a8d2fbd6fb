"""Plays a script through Manim's own `Scene.render()`: plain `manim`, and Jupyter's `%%manim`."""

import os
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Any, ClassVar, Self

from manim import Animation, Camera, Mobject, Scene, config
from numpy.typing import NDArray

from seqbayes.errors import LectureError
from seqbayes.lecture.lecture import Lecture
from seqbayes.paint.canvas import Canvas
from seqbayes.resources import SCENES, names
from seqbayes.stage.beat import Beat, Cast, Quality, marks
from seqbayes.stage.film import write_film
from seqbayes.stage.script import Script

_LONG_PAUSE = 30  # frames; freezing a shorter one saves less than the encoder that it opens costs


class Stage(Mobject):
    """All that a script has on screen."""

    cast: Cast = ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # an animation copies its mobject; the cast is immutable


class LectureCamera(Camera):
    """Repaints the stage only where it changed, and lends Manim the canvas itself unless it has more to draw on top."""

    pixel_array: NDArray[Any]

    def __init__(self, **options: Any) -> None:
        self.stage = Stage()
        self._lent = False
        super().__init__(**options)
        self._canvas, self._own = Canvas(self.pixel_width, self.pixel_height), self.pixel_array

    def reset(self) -> Self:
        if not self.stage.cast:
            return super().reset()
        self._canvas.paint(marks(self.stage.cast))
        self.pixel_array, self._lent = self._canvas.pixels, True
        return self

    def set_pixel_array(self, pixel_array: Any, convert_from_floats: bool = False) -> None:
        if self._lent:
            self.pixel_array, self._lent = self._own, False
        super().set_pixel_array(pixel_array, convert_from_floats)

    def capture_mobjects(self, mobjects: Iterable[Mobject], **options: Any) -> None:
        if others := [mobject for mobject in mobjects if mobject is not self.stage]:
            if self._lent:
                self.set_pixel_array(self._canvas.pixels)
            super().capture_mobjects(others, **options)


class Play(Animation):
    """Every frame of a beat, its last included."""

    def __init__(self, stage: Stage, beat: Beat) -> None:
        # Manim samples 0, 1/fps, … short of the run time, and rounding can add a frame: stop half a frame early.
        super().__init__(stage, run_time=max(beat.frames - 0.5, 1) / config.frame_rate, name=beat.id)
        self._stage, self._beat = stage, beat

    def interpolate(self, alpha: float) -> None:
        frame = round(alpha * self.run_time * config.frame_rate) if alpha < 1 else -1
        self._stage.cast = self._beat.cast(frame)


class LectureScene(Scene):
    """Plays `script` for `lecture`: by default the one named by SEQBAYES_LECTURE, else ./lecture.toml, else `prml`.

    Each beat is a section. Mobjects that a subclass adds are drawn over the script's picture.
    """

    script: ClassVar[type[Script]]
    lecture: Lecture | None = None

    def __init__(self, *arguments: Any, **options: Any) -> None:
        options.setdefault("camera_class", LectureCamera)
        super().__init__(*arguments, **options)

    def construct(self) -> None:
        for beat in self.beats():
            self.play_beat(beat)

    def beats(self) -> Sequence[Beat]:
        """Those of `seqbayes render --scene`. Under the `manim` command, bad input ends it with one message."""
        try:
            return self._write()
        except LectureError as error:
            if Path(config.input_file or "").suffix != ".py":
                raise
            print(f"seqbayes: {error}", file=sys.stderr)
            raise SystemExit(2) from None

    def play_beat(self, beat: Beat) -> None:
        camera = self.renderer.camera
        assert isinstance(camera, LectureCamera)
        self.next_section(beat.id)
        self.bring_to_back(camera.stage)  # Manim redraws only what lies in front of the first moving mobject
        restless = self.updaters or any(mobject.get_family_updaters() for mobject in self.mobjects)
        cached, config.disable_caching = config.disable_caching, True  # its hash cannot see a cast
        try:
            for frozen, moves in groupby(
                beat.moves, lambda move: move.before is None and move.frames >= _LONG_PAUSE and not restless
            ):
                part = replace(beat, moves=tuple(moves))
                if frozen:
                    camera.stage.cast = part.cast(0)
                    self.wait((part.frames + 0.5) / config.frame_rate, frozen_frame=True)  # here Manim rounds down
                else:
                    self.play(Play(camera.stage, part))
        finally:
            config.disable_caching = cached

    def _write(self) -> Sequence[Beat]:
        if not isinstance(self.renderer.camera, LectureCamera):
            raise LectureError("These scenes need Manim's Cairo renderer; leave out --renderer opengl.")
        owner = next((cls for cls in type(self).__mro__ if "script" in vars(cls)), None)
        if owner is None:
            raise LectureError(f"{type(self).__name__} has no script. Give it one, as in `script = MyScript`.")
        lecture = self.lecture or Lecture.load(os.environ.get("SEQBAYES_LECTURE") or None)
        quality = Quality(config.pixel_width, config.pixel_height, round(config.frame_rate))
        file = Path(getattr(sys.modules.get(owner.__module__), "__file__", None) or owner.__name__.lower())
        if file.resolve().parent == SCENES.resolve():
            return write_film(lecture.only(file.stem), quality).beats
        edited_copy = file.stem in names(SCENES, ".py")
        problem = lecture.only(file.stem).scenes[0][1] if edited_copy else lecture.problem
        return self.script(problem, file.stem, quality.fps).beats
