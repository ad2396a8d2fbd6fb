"""Manim's renderer, keeping to a lecture's timeline. This is what plays under plain `manim`."""

from collections.abc import Iterator
from typing import Any

from manim import Animation, CairoRenderer, Scene, Wait, config
from manim.utils.iterables import list_update

from seqbayes.paint.raster.canvas import unpremultiplied
from seqbayes.paint.raster.mask import Pixels
from seqbayes.stage.camera import LectureCamera
from seqbayes.stage.drawn import as_picture
from seqbayes.stage.section_writer import SectionWriter
from seqbayes.story.story import StoryBeat, go_on_if_wanted
from seqbayes.story.timeline import SWAP, Timeline
from seqbayes.visuals.visual import Cast


class LectureRenderer(CairoRenderer):
    """Gives each play the frames that the timeline allows it, and adds the captions, the voice and their time."""

    camera: LectureCamera
    timeline: Timeline

    def __init__(self, **options: Any) -> None:
        super().__init__(SectionWriter, **options)
        self.frames_due = 0  # in the play in hand
        self._beat: StoryBeat | None = None  # None in a section that is skipped
        self._opened = True
        self._began = 0.0  # the time at which that beat did
        self._captions: Iterator[Cast] = iter(())  # for the next frames, while the caption changes

    def begin_beat(self, beat: StoryBeat, *, skipped: bool) -> None:
        self._beat, self._opened = None if skipped else beat, skipped
        if not skipped:
            self._began = self.time
            self.timeline.begin(beat)

    def end_beat(self, scene: Scene) -> None:
        self._open(scene)
        if self._beat:
            self.close(scene, self._timed(self._beat))
            self.sound(self._beat)
        self._beat = None

    def last_seen(self, scene: Scene) -> Cast:
        """The picture at the end of the latest beat."""
        closing = self.timeline.story.beats[-1].closing
        return closing or as_picture(self.without_caption(scene), self.camera.whole)

    def without_caption(self, scene: Scene) -> Pixels:
        """The picture as the scene has left it."""
        self.camera.caption = ()
        self.update_frame(scene)
        return self.get_frame()

    def cue(self, scene: Scene, name: str) -> None:
        if self._beat and self._beat.delivery:
            self._open(scene)
            self.hold(scene, self.timeline.until(name, self._timed(self._beat)))

    def play(self, scene: Scene, *animations: Any, **options: Any) -> None:
        go_on_if_wanted()
        compiled = scene.compile_animations(*animations, **options)
        if not compiled:
            raise ValueError("Called Scene.play with no animations")
        seconds = scene.get_run_time(compiled)
        self._open(scene)
        if self._beat:
            self._beat.seconds += seconds
        self.perform(scene, compiled, seconds)

    def open(self, scene: Scene, beat: StoryBeat) -> None:
        """The first frame of a beat, and its caption coming up."""
        index = len(self.timeline.story.beats) - 1
        swap = self.timeline.lead_in(index)
        captions = [self.timeline.cover(index), *(map(swap.cast, range(swap.frames)) if swap else ())]
        self._captions = iter(captions)
        self.draw(scene, [Wait(SWAP if swap else 1e-9, frozen_frame=False)], len(captions))
        self._captions, self.camera.caption = iter(()), self.timeline.caption(index)

    def perform(self, scene: Scene, animations: list[Animation], seconds: float) -> None:
        self.draw(scene, animations, self.frames_of(animations, seconds))

    def close(self, scene: Scene, beat: StoryBeat) -> None:
        """Wait until the words have been read or said."""
        self.hold(scene, self.timeline.rest(len(self.timeline.story.beats) - 1))

    def hold(self, scene: Scene, frames: int) -> None:
        if frames:
            self.draw(scene, [Wait(frames / self.timeline.fps * self.timeline.settings.pacing.speed)], frames)

    def sound(self, beat: StoryBeat) -> None:
        if beat.delivery and not self.skip_animations:
            assert isinstance(self.file_writer, SectionWriter)
            self.file_writer.add_speech(beat.delivery.speech(), self._began)

    def frames_of(self, animations: list[Animation], seconds: float) -> int:
        return (self.timeline.still if is_pause(animations) else self.timeline.moving)(seconds, self._beat)

    def draw(self, scene: Scene, animations: list[Animation], frames: int) -> None:
        if frames:
            self.frames_due = frames
            cached, config.disable_caching = config.disable_caching, True  # Manim's hash cannot see the timeline
            try:
                super().play(scene, *animations)
            finally:
                config.disable_caching = cached

    def _timed(self, beat: StoryBeat) -> StoryBeat:
        beat.played = round((self.time - self._began) * self.timeline.fps)
        return beat

    def _open(self, scene: Scene) -> None:
        """A beat opens at its first play, so that it shows what is added just before."""
        if self._beat and not self._opened:
            self._opened = True
            self.open(scene, self._beat)

    # What follows is Manim's own interface. The camera paints every frame whole, so there is no static image.

    def update_frame(self, scene: Scene, *_: Any, **__: Any) -> None:
        self.camera.capture_mobjects(list_update(scene.mobjects, scene.foreground_mobjects))

    def save_static_frame_data(self, scene: Scene, static_mobjects: Any) -> None:
        pass

    def render(self, scene: Scene, time: float, moving_mobjects: Any = None) -> None:
        self.camera.caption = next(self._captions, self.camera.caption)
        self.shoot(scene, time)

    def shoot(self, scene: Scene, time: float) -> None:
        if not self.skip_animations:
            super().render(scene, time)

    def get_frame(self) -> Pixels:
        pixels = self.camera.pixel_array
        return unpremultiplied(pixels) if self.camera.background_opacity < 1 else pixels.copy()

    def freeze_current_frame(self, duration: float) -> None:
        self.add_frame(self.get_frame(), self.frames_due)


def is_pause(animations: list[Animation]) -> bool:
    return len(animations) == 1 and isinstance(animations[0], Wait) and animations[0].stop_condition is None
