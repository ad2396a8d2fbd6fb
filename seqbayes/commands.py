"""What each command does. Each imports only what it needs: `table` must not wait for Manim."""

import sys
import time
from argparse import Namespace
from pathlib import Path

import seqbayes
from seqbayes.errors import LectureError, RenderError, silence, tell
from seqbayes.lecture.files import expanded, write_new
from seqbayes.lecture.lecture import Lecture, locate, parse_setting, presets
from seqbayes.lecture.settings.kinds import is_toml_file
from seqbayes.resources import SCENES, names


def run_render(options: Namespace) -> None:
    if options.watch:
        _watch(options)
    else:
        _render(_lecture(options), options)


def run_studio(options: Namespace) -> None:
    from seqbayes.studio.editor import Editor
    from seqbayes.studio.serving import serve

    changes = _changes(options) | ({"narrate": True} if options.narrate else {})
    editor = Editor(options.lecture, changes, options.scene, trust=options.trust)
    serve(editor, options.quality, options.port, announce=_print, browse=not options.no_browser)


def run_still(options: Namespace) -> None:
    _tell_findings(lecture := _lecture(options))
    _print(seqbayes.save_still(lecture, options.output, options.beat, quality=options.quality, panel=options.panel))


def run_table(options: Namespace) -> None:
    from seqbayes.lecture.report import table

    lecture = _lecture(options)
    if len(options.scene) > 1:
        raise LectureError("--scene: a table reports one scene")
    scene, problem = lecture.scenes[0] if options.scene else ("", lecture.problem)
    text = table(problem, options.at, options.format, unknown_noise=scene == "noise")
    tell(*problem.messages)
    _print(text.rstrip("\n"))


def run_init(options: Namespace) -> None:
    from seqbayes.lecture.settings.template import write_template

    if options.wording:
        _write_wording(options)
        return
    if changes := _changes(
        options
    ):  # whatever is wrong with them is said now, and no file is left to block a second try
        tell(*Lecture.load(options.preset or "prml").vary(changes).problem.messages)
    write_template(options.preset, path := expanded(options.output), changes)
    _print(path)


def run_list(options: Namespace) -> None:
    if not (
        options.lecture or options.scene or options.set or options.data or options.x or options.t or options.narrate
    ):
        _print("Presets:", *(f"  {name:12} {summary}" for name, summary in presets().items()))
        _print("Scenes:", *(f"  {name:12} {_summary(name)}" for name in names(SCENES, ".py")))
        return
    lecture = _lecture(options)
    _tell_findings(lecture)
    film, frame = seqbayes.plan(lecture, options.quality), 0
    tell(*film.messages)
    for beat in film.beats:
        words = beat.caption if beat.speech is None else beat.script
        _print(f"{_clock(frame / film.quality.fps)} {beat.frames / film.quality.fps:5.1f} s  {beat.id:24} {words}")
        frame += beat.frames
    _print(f"{_clock(frame / film.quality.fps)} in all")


def _write_wording(options: Namespace) -> None:
    from seqbayes.wording.language import to_translate

    if options.preset or options.set or options.data or options.output != Path("lecture.toml"):
        raise LectureError("--wording writes only the wording. Run init again without it for a lecture file.")
    if not is_toml_file(options.wording.name):
        raise LectureError(f"--wording: the name must end in .toml, as in de.toml, not {options.wording}")
    write_new(path := expanded(options.wording), to_translate(path))
    _print(path)


def _changes(options: Namespace) -> dict[str, object]:
    """For a lecture file to state."""
    given = {"data.file": options.data, "data.x": options.x, "data.t": options.t}
    return {key: value for key, value in given.items() if value is not None} | dict(map(parse_setting, options.set))


def _lecture(options: Namespace) -> Lecture:
    lecture = Lecture.load(options.lecture, trust=options.trust)
    changes = dict(map(parse_setting, options.set)) | ({"narrate": True} if options.narrate else {})
    if options.data:
        lecture = lecture.with_data(options.data, options.x, options.t)
    else:
        changes |= {key: column for key, column in (("data.x", options.x), ("data.t", options.t)) if column is not None}
    return lecture.vary(changes).only(*options.scene)


def _tell_findings(lecture: Lecture) -> None:
    """What reading the lecture found."""
    tell(*dict.fromkeys(message for _, problem in lecture.scenes for message in problem.messages))


def _render(lecture: Lecture, options: Namespace) -> None:
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TimeRemainingColumn

    started = time.perf_counter()
    columns = "{task.description}", BarColumn(), TaskProgressColumn(), TimeRemainingColumn(), "left"
    console = Console(stderr=True)
    bar = Progress(*columns, console=console, transient=True, refresh_per_second=4, disable=not console.is_terminal)
    _tell_findings(lecture)
    with bar:
        task = bar.add_task("Rendering", total=None)
        done = seqbayes.render(
            lecture,
            options.output,
            to=",".join(options.to or ["mp4"]),
            quality=options.quality,
            jobs=options.jobs,
            cache=not options.no_cache,
            idle=options.idle,
            progress=lambda drawn, total: bar.update(task, description="Rendering", completed=drawn, total=total),
            speaking=lambda said, total: bar.update(task, description="Speaking", completed=said, total=total),
        )
    took = time.perf_counter() - started
    tell(*done.messages, f"{_clock(done.seconds).strip()} of film in {took:.1f} s; {len(done.redrawn)} beats drawn")
    folder = done.video.parent
    _print(*dict.fromkeys(folder / path.relative_to(folder).parts[0] for path in done.files))


def _watch(options: Namespace) -> None:
    """Render, wait for a save, and again; a bad edit is reported and the last good film stays."""
    from seqbayes.watching import Watcher

    watcher = Watcher()
    files: tuple[Path, ...] = (locate(options.lecture),)
    while True:
        watcher.start()
        try:
            lecture = _lecture(options)
            files = lecture.files
            _render(lecture, options)
        except (LectureError, RenderError) as error:
            tell(str(error))
        tell("watching for changes; Ctrl-C stops")
        watcher.wait(files)


def _summary(scene: str) -> str:
    return (SCENES / f"{scene}.py").read_text(encoding="utf-8").partition("\n")[0].strip('"')


def _clock(seconds: float) -> str:
    minutes, tenths = divmod(round(seconds * 10), 600)
    return f"{minutes:2}:{tenths / 10:04.1f}"


def _print(*lines: object) -> None:
    """Print results. A reader may leave early, as `head` does; any other failure to write is one."""
    try:
        print(*lines, sep="\n", flush=True)
    except OSError as error:
        silence(sys.stdout)
        if not isinstance(error, BrokenPipeError):
            raise RenderError(f"could not write the output: {error.strerror or error}") from error
