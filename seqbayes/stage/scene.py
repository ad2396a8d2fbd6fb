"""The Manim scene that knows a lecture: its problem, words, layout and beats."""

import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NoReturn, Unpack

import numpy as np
from manim import (
    Animation,
    AnimationGroup,
    CairoRenderer,
    DefaultSectionType,
    FadeIn,
    FadeOut,
    Group,
    Mobject,
    RendererType,
    Scene,
    Wait,
    config,
    linear,
)
from manim.utils.exceptions import EndSceneEarlyException

from seqbayes.errors import LectureError
from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.messages import listing
from seqbayes.lecture.settings.entries import SceneOptions, read_options
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change, Timing
from seqbayes.mobjects.formulas import FormulaMobject
from seqbayes.paint.geometry import Box
from seqbayes.stage.brief import Brief, brief_alone, narrow_video
from seqbayes.stage.camera import LectureCamera
from seqbayes.stage.inheritance import inherit
from seqbayes.stage.recorder import Recorder
from seqbayes.stage.renderer import LectureRenderer
from seqbayes.story.schedule import arrivals
from seqbayes.story.story import Story, StoryBeat
from seqbayes.story.timeline import Timeline
from seqbayes.visuals.formula import formula
from seqbayes.visuals.layout import Layout
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.text import CENTRE, Text, paragraph
from seqbayes.visuals.visual import Cast
from seqbayes.wording.phrase import Phrase
from seqbayes.wording.words import Value
from seqbayes_core.linalg import one_thread

__all__ = ["LectureScene", "Playable", "SceneOptions"]

Playable = object  # an animation, or what `.animate` gives; Manim has no public type for that


class PlayOptions(Timing, total=False):
    subcaption: str
    path_arc: float
    cue: str


class LectureScene(Scene):
    """Tells its story in `construct`, like any scene. Captions, speech and the pacing are added for it."""

    scene_name: ClassVar[str] = ""  # the first part of its beats' ids; by default its file's name
    thinking: ClassVar[float] = 0.0  # seconds that each new caption stays, beyond the time to read it
    Options: ClassVar[type[SceneOptions]] = SceneOptions  # what its [[scene]] table may state besides settings
    lecture: Lecture | None = None  # to play this one, whatever the command line names

    renderer: LectureRenderer

    def __init__(self, renderer: CairoRenderer | None = None, **options: Any) -> None:
        if config.renderer != RendererType.CAIRO:
            _refuse(LectureError("These scenes need Manim's Cairo renderer; leave out --renderer opengl."))
        if not isinstance(renderer, LectureRenderer):
            if _under_command():
                narrow_video(self.lecture)
            renderer = LectureRenderer(
                camera_class=LectureCamera, skip_animations=options.get("skip_animations", False)
            )
        super().__init__(renderer=renderer, **options)
        self.brief: Brief | None = None
        self._step: str | None = None  # of the beat in hand, until `after_beat` has had its turn
        self._begun = self._hook_acted = False
        self._plays = 0
        self._seen: set[Mobject] = set()  # what was on stage after the latest play
        self._leaving: list[Mobject] = []
        self._idle: tuple[Animation, ...] = ()

    def render(self, preview: bool = False) -> bool:
        try:
            with one_thread():
                self._read_brief()  # here too, since a subclass's `setup` need not call ours
                return super().render(preview)
        except LectureError as error:
            _refuse(error)

    def setup(self) -> None:
        self._read_brief()

    def _read_brief(self) -> None:
        if hasattr(self, "_story"):
            return
        brief = self.brief or brief_alone(type(self), self.lecture)
        self.problem, self.previous = brief.problem, brief.previous
        self.settings, self.model, self.plotter = self.problem.settings, self.problem.model, plotter_of(self.problem)
        self.look, self.words, self.layout = self.plotter.look, self.plotter.words, Layout.of(self.settings.view)
        self.colors = self.problem.colors
        self.options: Any = read_options(self.Options, brief.entry.options)
        self.arrivals = list(arrivals(self.problem.n, self.settings.pacing.slow, self.settings.pacing.brisk))
        self._name = brief.name
        self._story = Story(brief.name, brief.id, self.heading.plain, self.thinking, brief.until)
        renderer = self.renderer
        fps = renderer.camera.frame_rate
        renderer.timeline = Timeline(self._story, self.settings, self.look, self.layout, fps, brief.speaker)
        renderer.camera.background_color = self.colors["background"]  # type: ignore[assignment]
        renderer.camera.show(self.layout.frame)
        renderer.camera.ours_behind = bool(self.scene_name)

    @cached_property
    def heading(self) -> Phrase:
        """The name of the chapter."""
        template = self.words.tables["headings"].get(self.scene_name)
        return Phrase.literal(self._name) if template is None else self.words.fill(template, {})

    def beat(
        self, step: str, number: int | None = None, /, *, case: str = "", slide: bool = False, **values: Value
    ) -> None:
        """Begin a beat. Its caption and its speech are the wording's "scene.step/case", filled with `values`."""
        key, tables = f"{self.scene_name}.{step}", self.words.tables
        caption, notes, speech = (
            tables[name].get(f"{key}/{case}", tables[name].get(key, "")) for name in ("captions", "notes", "speech")
        )
        self._end_beat()
        numbered = self._story.free_step(step if number is None else f"{step}-{number}")
        beat = StoryBeat(numbered, step, self.words.fill(caption, values), self.words.fill(notes, values).plain, slide)
        if speech and self.settings.narrate:
            beat.script = self.words.script(speech, {"heading": self.heading.plain} | values)
            if number is not None and not slide:
                reprise = self.words.script(tables["speech"]["reprise"], {"n": number})
                beat.script = self._story.not_again(beat.script, reprise)
                beat.repeats = not beat.script
        self._begin_beat(beat)

    def cue(self, name: str) -> None:
        """Wait until the voice gets to the marker of that name in the beat's script. In a silent film, do nothing."""
        self.renderer.cue(self, name)

    def next_section(
        self, name: str = "unnamed", section_type: str = DefaultSectionType.NORMAL, skip_animations: bool = False
    ) -> None:
        """A section is a beat that starts a slide."""
        self._end_beat()
        step = self._story.free_step("" if name == "unnamed" else name)
        self._begin_beat(StoryBeat(step, step, starts_slide=True), section_type, skip_animations)

    def after_beat(self, beat: str) -> None:
        """Called as each beat ends, with an id such as "update.prior". What it plays or adds is part of that beat."""

    def until_next_beat(self, *mobjects: Mobject) -> None:
        """These stay to the end of the beat, where a slide then stops. They fade out as the next beat begins."""
        self._leaving += Group(*mobjects)

    def open(self, *animations: Animation) -> None:
        """The first beat: the scene before dissolves into the chapter's name, which gives way to the animations."""
        self.dissolve("open", card := self.paragraph(self.heading, self.layout.card, 84))
        self.wait(1.0)
        self.play(FadeOut(card), run_time=0.4)
        self.play(*animations, run_time=0.6)

    def carry_on(self, *mobjects: LectureMobject[Any]) -> None:
        """The first beat: plots of the scene before turn into these, under the chapter's name. The rest dissolves."""
        heading = self.paragraph(self.heading, self.layout.heading._replace(bottom=130), 60)
        self.dissolve("open", heading, heirs=mobjects)
        if new := [mobject for mobject in mobjects if mobject not in self.mobjects]:
            self.play(FadeIn(*new), run_time=0.6)
        self.wait(1.6)
        self.until_next_beat(heading)

    def dissolve(self, step: str, first: Mobject, heirs: Sequence[LectureMobject[Any]] = (), **values: Value) -> None:
        """Begin the first beat on the last picture of the scene before, if any, and let that give way to `first`."""
        left_over, handovers = self._inherit(step, heirs)
        self.add(*(change.mobject for change in handovers), first if left_over is None else left_over)
        self.beat(step, **values)  # type: ignore[arg-type]
        if left_over is not None:
            self.play(FadeOut(left_over), run_time=0.5)
            self.play(FadeIn(first), *handovers, run_time=1.3 if handovers else 0.4)

    def follows(self, name: str, *, directly: bool = False) -> bool:
        """Whether a scene of that name has been played, on the same problem."""
        earlier = self.previous
        while earlier and not directly and not (earlier.name == name and earlier.has_problem(self.problem)):
            earlier = earlier.previous
        return bool(earlier and earlier.name == name and earlier.has_problem(self.problem))

    def _inherit(self, step: str, heirs: Sequence[LectureMobject[Any]]) -> tuple[Mobject | None, list[Change[Any]]]:
        """The last picture of the scene before, unless Manim drew it or only another beat than the first is wanted."""
        story, previous = self._story, self.previous
        if not previous or story.until not in (None, story.id, f"{story.id}.{step}"):
            return None, []
        if not isinstance(ending := previous.ending(), tuple):
            return None, []
        return inherit(ending, self.renderer.camera.backdrop, heirs if previous.has_problem(self.problem) else ())

    def loop(self, *animations: Animation) -> None:
        """Offer an idle loop from the scene's last picture: animations that end as they began."""
        self._idle = animations

    def paragraph(self, text: Phrase | str, area: Box, size: float, role: str = "text") -> LectureMobject[Text]:
        """Text in the lecture's type and colours, shrunk or wrapped to fit an area of the layout."""
        phrase = Phrase.literal(text) if isinstance(text, str) else text
        return LectureMobject(paragraph(self.look, phrase, area, float(size), role))

    def formula(self, source: str, area: Box, size: float) -> FormulaMobject:
        """In the lecture's notation, standing in the middle of an area."""
        return FormulaMobject(
            formula(self.look, self.words.symbols, source, area.middle, area.bottom, float(size), CENTRE)
        )

    def play(self, *animations: Any, **options: Unpack[PlayOptions]) -> None:  # type: ignore[override]
        if not self._begun:
            self.next_section()
        if cue := options.pop("cue", None):
            self.cue(cue)
        super().play(*animations, **options)
        self._plays += 1
        self._seen = set(self.mobjects)

    def tear_down(self) -> None:
        with suppress(EndSceneEarlyException):  # as under `manim -n 0,5`
            if not self._begun:
                self.next_section()
            self._end_beat(last=True)
        if type(self).after_beat is not LectureScene.after_beat and not self._hook_acted:
            ids = listing((f"{self._name}.{beat.step}" for beat in self._story.told), 40)
            self._story.messages.append(f"after_beat played and added nothing. It was called with: {ids}.")
        if self._idle and isinstance(self.renderer, Recorder):
            idle = self.compile_animations(*self._idle, run_time=8.0, rate_func=linear)
            present: list[Any] = self.get_mobject_family_members()
            if all(part.mobject in present for part in idle) and self.renderer.can_record(self, idle):
                self._story.idle = self.renderer.record(self, idle)

    def _begin_beat(self, beat: StoryBeat, kind: str = DefaultSectionType.NORMAL, skipped: bool = False) -> None:
        self._begun, self._step = True, beat.step
        beat.starts_slide |= bool(self._leaving)
        skipped = skipped or self.renderer.timeline.skips(beat, self._last_seen)
        super().next_section(f"{self._story.id}.{beat.step}", kind, skipped)
        self.renderer.begin_beat(beat, skipped=skipped)
        if leaving := [mobject for mobject in self._leaving if mobject in self.get_mobject_family_members()]:
            self.play(*map(FadeOut, leaving), run_time=0.3)
        self._leaving = []

    def _last_seen(self) -> Cast:
        if self._story.beats:
            return self.renderer.last_seen(self)
        return self.previous.last_seen(self.layout.frame) if self.previous else ()

    def _end_beat(self, *, last: bool = False) -> None:
        if not last:  # what has been added since the latest play is for the next beat
            self._seen = set(self.mobjects)
        while (step := self._step) is not None:  # `after_beat` may begin beats of its own
            self._step = None
            before = self._plays, self.mobjects[:]
            self.after_beat(f"{self._name}.{step}")
            self._hook_acted |= before != (self._plays, self.mobjects)
        if not self._seen.issuperset(self.mobjects):
            # A second in which to see it. It is no plain pause, which pacing.hold could take away.
            self.play(AnimationGroup(Wait(), introducer=True))
        self.renderer.end_beat(self)

    # Every play takes the frames that the timeline gives it, however short, and its last frame is its end.

    @classmethod
    def validate_run_time(
        cls, run_time: float, method: Callable[[Any], Any], parameter_name: str = "run_time"
    ) -> float:
        return run_time if run_time > 0 else super().validate_run_time(run_time, method, parameter_name)

    def get_time_progression(self, run_time: float, *arguments: Any, **options: Any) -> Any:
        progression = super().get_time_progression(run_time, *arguments, **options)
        if not self.renderer.skip_animations:
            progression.total = frames = self.renderer.frames_due
            progression.iterable = run_time * (np.arange(1, frames + 1) / frames)
        return progression


def _under_command() -> bool:
    return Path(config.input_file or "").suffix == ".py"


def _refuse(error: LectureError) -> NoReturn:
    """Under the `manim` command, bad input ends it with one message."""
    if not _under_command():
        raise error
    print(f"seqbayes: {error}", file=sys.stderr)
    raise SystemExit(2) from None
