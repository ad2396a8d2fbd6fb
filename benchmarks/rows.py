"""What is measured, and against which targets. Each function is a group of rows that can be run by name."""

import json
import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import mean, median
from typing import NamedTuple

from deck import opening_times
from measure import (
    HERE,
    Run,
    Work,
    cold,
    folder,
    output,
    own_under_manim,
    plain_manim,
    probe,
    python,
    seqbayes,
    stock_manim,
    tuned_matplotlib,
    warm,
)

PRML = Work()
MOVING = PRML.vary({"pacing.hold": 0})
LINE = replace(MOVING, scene="update").vary({"data.n": 6, "model.alpha": 2.0, "model.noise_sd": 0.2})
GAUSSIAN = LINE.vary({"model.basis": "gaussian", "model.size": 10, "data.truth": "sine"})
CASES = {"line": LINE, "gaussian": GAUSSIAN}


class Row(NamedTuple):
    work: str
    value: float
    unit: str
    least: float | None = None  # what it must reach,
    most: float | None = None  # or must stay within
    aim: float | None = None
    detail: str = ""
    run: Run | None = None  # for its peak memory


Rows = Iterator[Row]


def _observations(work: Work, brisk: int = 6) -> Work:
    """Only the beats that the baselines also draw."""
    return replace(work, scene=str(HERE / "observations.py")).vary({"pacing.slow": 0, "pacing.brisk": brisk})


def _pace(run: Run) -> str:
    return f"{run.frames:,} frames in {run.seconds:.1f} s"


def _drawing(work: Work) -> float:
    """Seconds a frame, without what a render costs even when nothing is drawn."""
    return max(cold(work).seconds - warm(work).seconds, 1e-3) / cold(work).frames


def _versions(case: str) -> Iterator[tuple[str, Run, str]]:
    """Three ways to count our frames per second."""
    for name, work in (("whole", CASES[case]), ("observations only", _observations(CASES[case]))):
        run, changing = cold(work), probe("changing", work)
        yield f"`update`, {case}, {name}", run, f"{_pace(run)}; {changing:,} of them change"
        if name == "whole":
            yield f"`update`, {case}, whole, counting only frames that change", run._replace(frames=changing), ""


def _against(name: str, baseline: Callable[[str], Run], least: float, aim: float) -> Rows:
    for case in CASES:
        theirs = baseline(case)
        yield Row(f"{name}, {case}", theirs.rate, " frames/s", detail=_pace(theirs), run=theirs)
        for work, ours, _ in _versions(case):
            yield Row(f"{work}: over {name}", ours.rate / theirs.rate, "×", least=least, aim=aim)


def update() -> Rows:
    """Six observations, 100 curves, no pauses."""
    for case in CASES:
        for work, run, detail in _versions(case):
            yield Row(work, run.rate, " frames/s", detail=detail, run=run)


def stock() -> Rows:
    """The same over stock Manim; several minutes."""
    return _against("stock Manim", stock_manim, 10, 20)


def matplotlib() -> Rows:
    """The same over tuned matplotlib; two minutes or so."""
    return _against("tuned matplotlib", tuned_matplotlib, 5, 10)


def manim() -> Rows:
    """Our scene under plain manim, over stock Manim."""
    ours = plain_manim(LINE)
    ratio = ours.rate / stock_manim("line").rate
    yield Row("`update`, line, under plain `manim`: over stock Manim", ratio, "×", 3, None, 5, _pace(ours), ours)


def own() -> Rows:
    """Scenes that Manim draws for a film."""
    ours, theirs = cold(Work(f"{HERE / 'own_scenes.py'}:Stock")), own_under_manim("Stock")
    detail = f"{_pace(ours)}; `manim`: {_pace(theirs)}"
    yield Row(
        "a stock Manim scene: `seqbayes render` over `manim`", ours.rate / theirs.rate, "×", 1, None, 2, detail, ours
    )
    run = cold(replace(LINE, scene=f"{HERE / 'own_scenes.py'}:Starred"))
    yield Row(
        "`update`, line, with a Manim mobject on stage throughout", run.rate, " frames/s", detail=_pace(run), run=run
    )


def scenes() -> Rows:
    """Every other scene, without pauses."""
    for name in sorted({path.stem for path in (HERE.parent / "scenes").glob("[!_]*.py")} - {"update"}):
        run = cold(work := replace(MOVING, scene=name))
        detail = f"{_pace(run)}; {1 / _drawing(work):.0f} frames/s after start-up"
        yield Row(f"`{name}`, no pauses", run.rate, " frames/s", least=60, aim=120, detail=detail, run=run)


def _speed(name: str, work: Work, fps: int, least: float | None = None, aim: float | None = None) -> Row:
    run = cold(work)
    detail = f"{run.frames / fps:.0f} s of film in {run.seconds:.1f} s"
    return Row(f"{name}: playing time over rendering time", run.rate / fps, "×", least, None, aim, detail, run)


def prml() -> Rows:
    """The whole lecture, its size, and rendering it again unchanged."""
    yield _speed("`prml`", PRML, 60, 2, 5)
    yield Row("`prml`: size of the MP4", (output(PRML) / "lecture.mp4").stat().st_size / 1e6, " MB", most=60)
    yield Row("`prml` again, unchanged", warm(PRML).seconds, " s", most=2.5, run=warm(PRML))


def preview() -> Rows:
    """The whole lecture at -q l, in English and in Japanese."""
    yield _speed("`prml -q l`", low := replace(PRML, quality="l"), 15, 15, 30)
    yield _speed("`prml -q l` in Japanese", low.vary({"language": "ja"}), 15, 15, 30)


def narrated() -> Rows:
    """The whole lecture with a voice, over the same without."""
    cold(Work("title", quality="l").vary({"narrate": True}))  # to have the voice downloaded
    for name, silent in (("`prml`", PRML), ("`prml -q l`", replace(PRML, quality="l"))):
        theirs, ours = cold(silent), cold(spoken := silent.vary({"narrate": True}))
        detail = f"{_pace(ours)}; silent: {_pace(theirs)}"
        most = 2 if silent is PRML else None
        yield Row(
            f"{name}: narrated over silent", ours.seconds / theirs.seconds, "×", most=most, detail=detail, run=ours
        )
        if silent is PRML:
            again, detail = warm(spoken), f"silent: {warm(silent).seconds:.1f} s"
            yield Row("`prml` narrated again, unchanged", again.seconds, " s", detail=detail, run=again)


def psnr() -> Rows:
    """The whole lecture's likeness to what was drawn."""
    cold(PRML)
    values = probe("psnr", PRML)
    yield Row("`prml`: worst luma PSNR", min(values), " dB", least=44, detail=f"of {len(values):,} sampled frames")
    yield Row("`prml`: mean luma PSNR", mean(values), " dB", least=44)


def exports() -> Rows:
    """Each format of the whole lecture, from cached beats."""
    files = {"clips": "clips/*", "pptx": "**/*.pptx", "pdf": "lecture.pdf", "handout": "handout.pdf"}
    for name in ("clips", "pptx", "html", "pdf", "handout", "gif"):
        run = warm(PRML, name)
        size = sum(path.stat().st_size for path in output(PRML).glob(files.get(name, f"*.{name}")))
        yield Row(f"`prml --to {name}`, beats cached", run.seconds, " s", detail=f"{size / 1e6:.1f} MB", run=run)


def deck() -> Rows:
    """The HTML deck in Chromium, over a slow line."""
    warm(PRML, "html")
    for name, seconds in opening_times(output(PRML) / "lecture.html", megabits=20).items():
        yield Row(f"`lecture.html` at 20 Mbit/s: {name}", seconds, " s")


def studio() -> Rows:
    """The studio in Chromium, at 720p."""
    for name, changes, lecture in (
        ("`prml`", 24, ["prml"]),
        ("`course` in Gaussians", 12, ["course", "--set=model.basis=gaussian"]),
        ("100,000 rows", 4, ["prml", "--data=large.csv"]),
    ):
        found = json.loads(python(folder(name), HERE / "studio.py", str(changes), *lecture).output)
        yield Row(f"studio, {name}: the first picture", found["first"], " s", most=3)
        for what, times in (("a changed setting", found["settings"]), ("a scrub", found["scrubs"])):
            over = sum(time > 0.15 for time in times)
            late = f"median of {len(times)}; {over} over 0.15 s, the slowest {max(times):.2f} s"
            yield Row(f"studio, {name}: {what}", median(times), " s", most=0.15, detail=late)
        flood = f"{found['pictures']} pictures were drawn"
        yield Row(f"studio, {name}: the last of 300 quick changes", found["lag"], " s", detail=flood)
        yield Row(f"studio, {name}: a dragged point", found["drag"], " frames/s", least=30)


def commands() -> Rows:
    """--help, table and stills."""
    still = ["still", "prml", "--beat", "update.posterior-2", "-o", "still.png"]
    for name, arguments, most, aim in (
        ("`--help`", ["--help"], 0.3, None),
        ("`table`", ["table", "prml"], 1.2, None),
        ("one `still`", still, 3, 2),
        ("one `still` as PDF", [*still[:-1], "still.pdf"], 3, 2),
        ("one `still` in Japanese", [*still, "--set", "language=ja"], 3, 2),
    ):
        _, median, _ = sorted(seqbayes(folder((name, attempt)), *arguments) for attempt in range(3))
        yield Row(name, median.seconds, " s", most=most, aim=aim, detail="median of 3", run=median)
    for name, seconds in zip(("another beat", "another α"), probe("further_stills", PRML), strict=True):
        yield Row(f"a further still from Python: {name}", seconds, " s", most=0.15, aim=0.05, detail="median")


def _growth(name: str, small: Work, large: Work, most: float) -> Row:
    detail = f"{_pace(cold(large))}; {_drawing(large) / _drawing(small):.2f}× after start-up"
    return Row(f"{name}, a frame", cold(small).rate / cold(large).rate, "×", most=most, detail=detail, run=cold(large))


def growth() -> Rows:
    """More curves, observations and weights, on the beats in which everything moves."""
    for case, work in CASES.items():
        few = _observations(work)
        yield _growth(f"1,000 curves over 100, {case}", few, few.vary({"view.curves": 1000}), 3)
    hundred, many = (_observations(LINE, brisk=1).vary({"data.n": n}) for n in (100, 10_000))
    yield _growth("10,000 observations over 100", hundred, many, 2)
    ten = _observations(GAUSSIAN)
    yield _growth("50 weights over 10", ten, ten.vary({"model.size": 50}), 2)


def uhd() -> Rows:
    """4K."""
    large = replace(small := _observations(LINE), quality="k")
    yield _growth("4K over 1080p", small, large, 4.5)
    yield Row("peak memory a process at 4K", cold(large).megabytes, " MB", most=1200)


def memory() -> Rows:
    """Peak memory for a short film and a long one."""
    for name, work in (("a short film", _observations(LINE)), ("`prml`", PRML)):
        run = cold(work)
        yield Row(f"peak memory a process, {name}", run.megabytes, " MB", most=400, detail=f"{run.frames:,} frames")


def workers() -> Rows:
    """Two workers against one."""
    one = replace(LINE, jobs=1)
    detail = f"one: {_pace(cold(one))}; {_drawing(one) / _drawing(LINE):.2f}× after start-up"
    yield Row("two workers over one, `update`", cold(LINE).rate / cold(one).rate, "×", least=1.7, detail=detail)


def chunks() -> Rows:
    """Whether the work is cut finely enough for sixteen workers."""
    for name, work in (("`prml`", PRML), ("`update`", LINE)):
        lengths = probe("chunk_lengths", work)
        detail = f"{len(lengths)} chunks; enough for {math.floor(sum(lengths) / max(lengths))} workers"
        share = 100 * max(lengths) / sum(lengths)
        yield Row(f"{name}: the longest chunk's share of the moving frames", share, "%", most=100 / 16, detail=detail)


_ALL = (
    update,
    stock,
    matplotlib,
    manim,
    own,
    scenes,
    prml,
    preview,
    narrated,
    psnr,
    exports,
    deck,
    studio,
    commands,
    growth,
    uhd,
    memory,
    workers,
    chunks,
)
GROUPS: dict[str, Callable[[], Rows]] = {group.__name__: group for group in _ALL}
