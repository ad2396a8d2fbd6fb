"""Plays a script through Manim's own `Scene.render()`: plain `manim`, and Jupyter's `%%manim`."""

import os
from collections.abc import Iterable
from typing import Any, ClassVar, Self

from manim import Animation, Camera, Mobject, Scene, config

from seqbayes.lecture.lecture import Lecture
from seqbayes.paint.canvas import Canvas
from seqbayes.resources import SCENES, names
from seqbayes.stage.beat import Cast, Move, marks
from seqbayes.stage.script import Script


class Stage(Mobject):
    """All that a script has on screen."""

    cast: Cast = ()

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self  # an animation copies its mobject; the cast is immutable


class LectureCamera(Camera):
    """Draws a stage with numpy, and only where it changed. Manim draws any other mobjects over it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(**options)
        self.canvas = Canvas(self.pixel_width, self.pixel_height)
        self.stage = Stage()

    def reset(self) -> Self:
        if not hasattr(self, "stage"):
            return super().reset()
        self.canvas.paint(marks(self.stage.cast))
        self.set_pixel_array(self.canvas.pixels)
        return self

    def set_frame_to_background(self, background: Any) -> None:
        self.reset()

    def capture_mobjects(self, mobjects: Iterable[Mobject], **options: Any) -> None:
        super().capture_mobjects((mobject for mobject in mobjects if mobject is not self.stage), **options)


class Play(Animation):
    def __init__(self, stage: Stage, move: Move, fps: float) -> None:
        # Manim samples 0, 1/fps, … up to the run time, and rounding can add a frame: stop half a frame short.
        super().__init__(stage, run_time=max(move.frames - 0.5, 1) / fps)
        self.stage, self.move, self.fps = stage, move, fps

    def interpolate(self, alpha: float) -> None:
        self.stage.cast = self.move.cast(min(round(alpha * self.run_time * self.fps), self.move.frames - 1))


class LectureScene(Scene):
    """A Manim scene that plays `script` for the lecture named by SEQBAYES_LECTURE, else ./lecture.toml, else `prml`."""

    script: ClassVar[type[Script]]

    def __init__(self, lecture: Lecture | None = None, **options: Any) -> None:
        super().__init__(camera_class=LectureCamera, **options)
        self.lecture = lecture or Lecture.load(os.environ.get("SEQBAYES_LECTURE") or None)

    def construct(self) -> None:
        name = type(self).__name__.lower()
        lecture = self.lecture.only(name) if name in names(SCENES, ".py") else self.lecture
        problem = lecture.scenes[0][1] if lecture is not self.lecture else lecture.problem
        camera, fps = self.renderer.camera, config.frame_rate
        assert isinstance(camera, LectureCamera), "seqbayes needs Manim's Cairo renderer"
        cached, config.disable_caching = config.disable_caching, True  # its hash cannot see a cast
        try:
            for beat in self.script(problem, name, round(fps)).beats:
                self.next_section(beat.id)
                for move in beat.moves:
                    self.play(Play(camera.stage, move, fps))
        finally:
            config.disable_caching = cached
