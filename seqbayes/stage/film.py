"""Plays a lecture's scenes, one after another, into a film."""

import logging
import random
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache, partial
from itertools import count, repeat

import numpy as np
from manim import RendererType, Scene, config, logger

from seqbayes.errors import LectureError
from seqbayes.latex.pieces import plain
from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.messages import within
from seqbayes.lecture.settings.entries import SceneEntry, SceneOptions, read_options
from seqbayes.lecture.settings.keys import nest
from seqbayes.paint.geometry import FRAME, Box
from seqbayes.paint.raster.mask import Pixels
from seqbayes.paint.shapes import Plate
from seqbayes.resources import built_in_scene
from seqbayes.stage.brief import Brief, Predecessor, brief_for
from seqbayes.stage.drawn import Encoder, FrameCollector
from seqbayes.stage.own_code import own_scene
from seqbayes.stage.recorder import Recorder
from seqbayes.stage.scene import LectureScene
from seqbayes.stage.stock_recorder import StockRecorder
from seqbayes.story.beat import Beat, Quality
from seqbayes.story.film import Film, check_length
from seqbayes.story.own_words import check_captions, stray_latex, unused_words
from seqbayes.story.speech import Speaker
from seqbayes.story.story import Story, ToldEnough
from seqbayes.story.timeline import Timeline
from seqbayes.visuals.group import Figure
from seqbayes.visuals.image import bitmap
from seqbayes.visuals.layout import Layout
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.visual import Cast
from seqbayes.wording.language import remarks

# Whatever a configuration file or a scene file says: Manim draws every frame, opaque, and writes nothing.
_FIXED = {
    "format": "none",
    "background_opacity": 1.0,
    "disable_caching": True,
    "progress_bar": "none",
    "input_file": "",
    **dict.fromkeys(("dry_run", "log_to_file", "preview", "save_sections", "show_in_file_browser"), False),
    "from_animation_number": 0,
    "upto_animation_number": -1,
}
_ICON = Box(0, 0, 128, 128)  # for the logo in the files' metadata


def write_film(
    lecture: Lecture,
    quality: Quality,
    only: str | None = None,
    encoder: Encoder | None = None,
    keep: int | None = None,
    speaker: Speaker | None = None,
) -> Film:
    """Play the lecture's scenes. Bad input shows up here, before any drawing of ours.

    With a scene's id, `only` that one is played; with a beat's, only its scene, and no further than that beat.

    What Manim draws goes to the `encoder`. Of those frames, the one whose number is `keep` is also kept as a still.
    Without a `speaker`, nothing is heard.
    """
    top = lecture.problem
    layout = Layout.of(top.settings.view)
    frame = layout.frame
    quality, frames = quality.showing(frame), FrameCollector(quality.fps, encoder, keep)
    timelines: list[Timeline] = []
    beats: list[Beat] = []
    seen: set[str] = set()
    previous = None
    for entry in lecture.entries:
        with lecture.citing(entry), _loaded(entry) as scene:
            brief = brief_for(scene, getattr(scene, "lecture", None) or lecture, entry)
            brief = replace(brief, id=_free_id(brief.name, seen), previous=previous, until=only, speaker=speaker)
            if brief.lecture is not lecture and Layout.of(brief.problem.settings.view).frame != frame:
                raise LectureError(f"{brief.name}: its lecture has another view.aspect than the film.")
            ending: Callable[[], Cast | Pixels] | None = cache(partial(_played_again, entry, brief, quality))
            if only is None or only.partition(".")[0] == brief.id:
                played, timeline = _play(scene, brief, quality, frames, guarded=entry.file is not None)
                timelines.append(timeline)
                beats += timeline.beats()
                ending = repeat(_ending(played, timeline)).__next__ if timeline.story.beats else None
            elif _skips_all(scene, brief, quality):
                ending = None
        check_length(sum(beat.frames for beat in beats) / quality.fps)
        previous = Predecessor(brief, ending) if ending else previous
    with lecture.citing():
        check_captions(timelines, unplayed=seen - {only} if only else set())
        logo = bitmap("logo", top.settings.logo, _ICON).png if top.settings.logo else b""
    if not (beats or only):
        raise LectureError("beats: every beat is skipped.")
    narrated = any(timeline.settings.narrate for timeline in timelines)
    messages = [message for timeline in timelines for message in timeline.story.messages]
    for language in dict.fromkeys(timeline.settings.language for timeline in timelines):
        messages += remarks(language, narrated=narrated)
    if not only:
        messages += unused_words(timelines, lecture.left_out)
        for entry, timeline in zip(lecture.entries, timelines, strict=True):
            messages += stray_latex(timeline.settings, entry.options if entry.source == "slide" else {})
    return Film(
        title=plotter_of(top).title.plain,
        language=plotter_of(top).words.code,
        background=top.colors["background"],
        quality=quality,
        beats=tuple(beats),
        loops=tuple(filter(None, (timeline.loop() for timeline in timelines))),
        messages=tuple(dict.fromkeys(messages)),
        told=tuple(timeline.keys(beat)[0] for timeline in timelines for beat in timeline.story.told),
        narrated=narrated,
        frame=frame,
        author=plain(top.settings.author or ""),
        logo=logo,
        floor=layout.floor / frame.height,
        wording=plotter_of(top).words.tables,
    )


def _skips_all(scene: type[Scene], brief: Brief, quality: Quality) -> bool:
    """Of a scene that is not wanted. If the lecturer skips all of it, the next one follows the one before."""
    edits = nest(brief.lecture.settings_of(brief.entry)).get("beats", {})
    keys = (key for key, edit in edits.items() if edit.get("skip"))
    if not any(key.startswith(brief.name) or "*" in key.partition(".")[0] for key in keys):
        return False
    guarded = brief.entry.file is not None
    return not _play(scene, brief, quality, FrameCollector(quality.fps), guarded=guarded)[1].story.beats


def _free_id(name: str, seen: set[str]) -> str:
    """The second `update` is update2."""
    found = next(id for k in count(1) if (id := f"{name}{k if k > 1 else ''}").lower() not in seen)
    seen.add(found.lower())
    return found


@contextmanager
def _loaded(entry: SceneEntry) -> Iterator[type[Scene]]:
    """A scene's class. What it does to Manim's settings, or Manim to the random numbers, is undone afterwards."""
    level, states = logger.level, (random.getstate(), np.random.get_state())
    logger.setLevel(logging.WARNING)
    try:
        with own_scene(entry.file, entry.class_name) if entry.file else _ours(entry.source) as scene:
            logger.setLevel(logging.WARNING)  # manim.cfg may have said otherwise
            yield scene
    finally:
        logger.setLevel(level)
        random.setstate(states[0])
        np.random.set_state(states[1])


@contextmanager
def _ours(name: str) -> Iterator[type[Scene]]:
    """Manim's `tempconfig` takes as long as playing the scene, so only what `_play` sets is put back."""
    settings = {key: config[key] for key in (*_FIXED, "pixel_width", "pixel_height", "frame_rate", "frame_width")}
    try:
        yield built_in_scene(name)
    finally:
        config.update(settings)


def _play(
    kind: type[Scene], brief: Brief, quality: Quality, frames: FrameCollector, *, guarded: bool
) -> tuple[Scene, Timeline]:
    shape = config.pixel_width / config.pixel_height
    config.update(_FIXED | {"pixel_width": quality.width, "pixel_height": quality.height, "frame_rate": quality.fps})
    if config.renderer != RendererType.CAIRO:
        raise LectureError(f"{brief.name}: only Manim's Cairo renderer can draw for a film, and OpenGL is set.")
    scene: Scene
    layout = Layout.of(brief.problem.settings.view)
    if issubclass(kind, LectureScene):
        config.frame_width = config.frame_height * layout.frame.width / layout.frame.height
        scene = kind()
        scene.brief, scene.renderer = brief, Recorder(scene, frames, guarded=guarded)
        _render(scene)
        timeline = scene.renderer.timeline
    else:
        with within(brief.name):
            read_options(SceneOptions, brief.entry.options)
        settings, story = brief.problem.settings, Story(brief.name, brief.id, brief.name, until=brief.until)
        timeline = Timeline(story, settings, plotter_of(brief.problem).look, layout, quality.fps, brief.speaker)
        if abs(shape * quality.height / quality.width - 1) > 0.01:
            config.pixel_width = min(quality.width, round(quality.height * shape))
            config.pixel_height = min(quality.height, round(quality.width / shape))
        config.frame_rate = quality.fps / settings.pacing.speed
        scene = kind()
        scene.renderer = StockRecorder(scene, timeline, frames, quality, brief.previous)
        _render(scene)
    if not timeline.story.told:
        raise LectureError(f"{brief.name}: every section of this scene is skipped.")
    writer = scene.renderer.file_writer
    if writer.includes_sound or writer.subcaptions:
        timeline.story.messages.append(f"{brief.id}: Manim's sounds and subcaptions are not part of the film.")
    return scene, timeline


def _render(scene: Scene) -> None:
    with suppress(ToldEnough):
        scene.render()


def _ending(scene: Scene, timeline: Timeline) -> Cast | Pixels:
    if (closing := timeline.story.beats[-1].closing) is not None:
        return closing
    if left_over := timeline.story.left_over:
        return (Figure(shape=Plate(FRAME), color=timeline.look.background), *left_over)
    assert isinstance(scene.renderer, Recorder | StockRecorder)
    return scene.renderer.without_caption(scene)


def _played_again(entry: SceneEntry, brief: Brief, quality: Quality) -> Cast | Pixels:
    """For a still of the scene after it, which need not wait for a scene whose ending nobody asks about."""
    with _loaded(entry) as kind:
        return _ending(*_play(kind, brief, quality, FrameCollector(quality.fps), guarded=entry.file is not None))
