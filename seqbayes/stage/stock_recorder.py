"""Plays any other Manim scene for a film. Manim draws all of it, and its sections are the beats."""

from dataclasses import replace
from typing import Any

import numpy as np
from manim import CairoRenderer, Scene, Section, config

from seqbayes.mobjects.hooks import color_of
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.paint.raster.mask import Pixels
from seqbayes.stage.brief import Predecessor
from seqbayes.stage.drawn import FrameCollector, as_picture
from seqbayes.story.beat import Quality
from seqbayes.story.story import StoryBeat, go_on_if_wanted
from seqbayes.story.timeline import Timeline
from seqbayes.visuals.visual import Cast, marks

_ALONE = 2.0  # seconds for which a scene that plays nothing is shown


class StockRecorder(CairoRenderer):
    """Takes over from the renderer that a scene made for itself, with the same camera.

    Manim never draws the end of an animation, so a beat that ends on one gets that frame as well.
    """

    def __init__(
        self, scene: Scene, timeline: Timeline, frames: FrameCollector, quality: Quality, previous: Predecessor | None
    ) -> None:
        super().__init__(camera_class=lambda: scene.renderer.camera)  # type: ignore[arg-type]
        self.init_scene(scene, scene.session_spec, scene.file_writer_settings)
        self._timeline, self._frames, self._canvas = timeline, frames, Canvas(quality.width, quality.height)
        self._previous = previous
        self._section: Section | None = None
        self._captions: list[Cast] = []  # for the next frames, while the caption changes
        self._end: Pixels | None = None  # how the latest play left the picture
        self._end_shown = self._open = False  # the latter until the beat in hand has had its last frames

    def play(self, scene: Scene, *animations: Any, **options: Any) -> None:
        go_on_if_wanted()
        self._follow_sections()
        super().play(scene, *animations, **options)
        if not self.skip_animations:
            self._timeline.story.beats[-1].seconds += scene.duration
            self._look_at_end(scene)

    def scene_finished(self, scene: Scene) -> None:
        """What is added after the last play shows too, as under `manim -s`."""
        if not self._timeline.story.told:
            scene.wait(_ALONE)
        elif self.file_writer.sections[-1] is self._section and not self.skip_animations:
            self._look_at_end(scene)
        self._close()

    def render(self, scene: Scene, time: float, moving_mobjects: Any = None) -> None:
        if self._frames.wants_next:
            super().render(scene, time, moving_mobjects)
        else:
            self.add_frame(None)
        self._end, self._end_shown = None, False

    def freeze_current_frame(self, duration: float) -> None:
        frames = int(duration * self._timeline.settings.pacing.hold / (1 / self.camera.frame_rate))
        self._end, self._end_shown = self.get_frame(), frames > 0
        self.add_frame(self._end, frames)

    def add_frame(self, frame: Pixels | None, num_frames: int = 1) -> None:
        if not self.skip_animations:
            self.time += num_frames / self.camera.frame_rate
            self._show(frame, num_frames)

    def without_caption(self, scene: Scene) -> Pixels:
        """The picture as the scene has left it."""
        return np.asarray(self._dressed(self._end, ()))

    def _follow_sections(self) -> None:
        section = self.file_writer.sections[-1]
        if section is self._section or section.skip_animations:
            return
        self._close()
        self._section, story = section, self._timeline.story
        step = story.free_step("" if section.name in ("unnamed", "autocreated") else section.name)
        if self._timeline.skips(beat := StoryBeat(step, step, starts_slide=True), self._last_seen):
            section.skip_animations = True
            return
        self._timeline.begin(beat)
        self._open = True
        config.frame_rate = self.camera.frame_rate = self._timeline.fps / self._timeline.speed(beat)
        look, behind = self._timeline.look, sum(color_of(self.camera.background_color))
        if abs(sum(look.text) - behind) < abs(sum(look.background) - behind):  # as for a light theme on Manim's black
            self._timeline = replace(self._timeline, look=replace(look, text=look.background, background=look.text))
        swap = self._timeline.lead_in(len(story.beats) - 1)
        self._captions = [swap.cast(frame) for frame in range(swap.frames)] if swap else []

    def _last_seen(self) -> Cast:
        if self._timeline.story.beats:
            return as_picture(np.asarray(self._dressed(self._end, ())), self._canvas.view)
        return self._previous.last_seen(self._canvas.view) if self._previous else ()

    def _look_at_end(self, scene: Scene) -> None:
        self.static_image = None
        self.update_frame(scene)
        end = self.get_frame()
        self._end_shown &= self._end is not None and np.array_equal(end, self._end)
        self._end = end

    def _close(self) -> None:
        if self._open:
            self._open, beats = False, self._timeline.story.beats
            rest = self._timeline.rest(len(beats) - 1)
            self._show(self._end, max(rest, len(self._captions) + (bool(self._captions) or not self._end_shown)))
            beats[-1].steps += self._frames.cut()

    def _show(self, frame: Pixels | None, repeat: int) -> None:
        self._timeline.story.beats[-1].played += repeat
        changing, self._captions = self._captions[:repeat], self._captions[repeat:]
        for caption in changing:
            self._frames.add(self._dressed(frame, caption))
        caption = self._timeline.caption(len(self._timeline.story.beats) - 1)
        self._frames.add(self._dressed(frame, caption), repeat - len(changing))

    def _dressed(self, frame: Pixels | None, caption: Cast) -> Pixels | None:
        """Centred on the film's frame if it has another shape, and under its caption."""
        if frame is None or (frame.shape == self._canvas.pixels.shape and not caption):
            return frame
        whole = np.empty_like(self._canvas.pixels)
        if frame.shape != whole.shape:
            whole[:] = np.asarray(self.camera.background)[0, 0]
        top, left, _ = np.subtract(whole.shape, frame.shape) // 2
        whole[top : top + frame.shape[0], left : left + frame.shape[1]] = frame
        self._canvas.paint_over(whole, marks(caption))
        return whole
