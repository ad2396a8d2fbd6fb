"""What is measured, and against which targets. Each function is a group of rows that can be run by name."""

import json
from collections.abc import Callable, Iterator
from dataclasses import replace
from statistics import median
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
    probe,
    python,
    render,
    seqbayes,
    stock_manim,
    tuned_matplotlib,
    warm,
    write_large,
)

PRML = Work()
NARRATED = PRML.vary({"narrate": True})
LINE = Work("update").vary({"pacing.hold": 0, "pacing.slow": 0, "model.alpha": 2.0, "model.noise_sd": 0.2})
CASES = {"line": LINE, "gaussian": LINE.vary({"model.basis": "gaussian", "model.size": 10, "data.truth": "sine"})}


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


def _pace(run: Run) -> str:
    return f"{run.frames:,} frames in {run.seconds:.1f} s"


def _extra(few: Run, many: Run) -> float:
    """Frames a second, of those that more observations add."""
    return (many.frames - few.frames) / (many.seconds - few.seconds)


def _ours(work: Work, attempt: int) -> float:
    return _extra(*(cold(work.vary({"data.n": n, "pacing.brisk": n}), attempt) for n in (4, 20)))


def frames() -> Rows:
    """The same frames, over stock Manim and over tuned matplotlib."""
    for case, work in CASES.items():
        ours, peers = [_ours(work, 0)], []  # ours before, between and after theirs, since the machine's speed drifts
        for baseline in (stock_manim, tuned_matplotlib):
            peers.append(_extra(baseline(case, 1), baseline(case, 5)))
            ours.append(_ours(work, len(ours)))
        for name, theirs, least, aim in (("stock Manim", peers[0], 20, 30), ("tuned matplotlib", peers[1], 10, 15)):
            detail = f"{median(ours):.0f} frames/s ({min(ours):.0f} to {max(ours):.0f}) against {theirs:.1f}"
            yield Row(f"Same frames over {name}, {case}", median(ours) / theirs, "×", least, None, aim, detail)


def own() -> Rows:
    """Somebody else's Manim scene, over plain manim."""
    ours, theirs = cold(Work(f"{HERE / 'own_scenes.py'}:Stock")), own_under_manim("Stock")
    name, detail = (
        "A stock Manim scene: `seqbayes render` over `manim`",
        f"{_pace(ours)}, against {theirs.seconds:.1f} s",
    )
    yield Row(name, ours.rate / theirs.rate, "×", 1, None, 2, detail, ours)


def prml() -> Rows:
    """The default lecture: its time, size and likeness to what was drawn, and its GIFs."""
    run, preview, psnr = cold(PRML), cold(replace(PRML, quality="l")), probe("psnr", PRML)
    minutes = run.frames / 3600
    yield Row(
        "`prml`", run.seconds, " s", detail=f"{minutes:.1f} minutes of film; `-q l`: {preview.seconds:.0f} s", run=run
    )
    yield Row("`prml`: a minute of MP4", (output(PRML) / "lecture.mp4").stat().st_size / 1e6 / minutes, " MB", most=15)
    yield Row("`prml`: worst luma PSNR", min(psnr), " dB", least=44, detail=f"of {len(psnr):,} sampled frames")
    gifs = warm(PRML, "gif")
    detail = f"{gifs.seconds:.0f} s, start-up and the MP4 included"
    yield Row(
        "`prml`: all its GIFs over its cold render", gifs.seconds / run.seconds, "", None, 0.5, 0.25, detail, gifs
    )


def again() -> Rows:
    """Rendering it again, silent and narrated."""
    cold(Work("title", quality="l").vary({"narrate": True}))  # to have the voice downloaded
    manim = median(python(folder("import"), "-c", "import manim").seconds for _ in range(3))
    yield Row(
        "`prml`, narrated", (run := cold(NARRATED)).seconds, " s", detail=f"{run.frames / 3600:.1f} minutes", run=run
    )
    for name, work in (("`prml`", PRML), ("`prml`, narrated", NARRATED)):
        same = median(warm(work).seconds for _ in range(3))
        edited = render(
            work.vary({"captions.update.prior": "Before any data", "beats.update.prior.say": "None yet."}), folder(work)
        )
        render(work, folder(work))
        detail = f"{same:.1f} s against {manim:.1f} s; with one beat's words changed, {edited.seconds:.1f} s"
        yield Row(f"{name}, unchanged, less `import manim`", same - manim, " s", most=1.5, detail=detail)


def memory() -> Rows:
    """Peak memory for a minute of film, and for an hour."""
    scenes = ("question", "update", "predictive", "proof", "recap")
    tables = (f'[[scene]]\nname = "{name}"\nseed = {seed}\n' for seed in range(5) for name in scenes)
    (folder("hour") / "hour.toml").write_text("".join(tables), encoding="utf-8")
    minute, hour = cold(Work("choose")), render(Work(lecture="hour.toml"), folder("hour"))
    for run in (minute, hour):
        yield Row(
            f"Peak memory, {run.frames / 3600:.0f} min of film", run.megabytes, " MB", most=400, detail=_pace(run)
        )


def studio() -> Rows:
    """The studio in Chromium, at 720p."""
    for name, changes, lecture in (
        ("`prml`", 24, ["prml"]),
        ("`course` in Gaussians", 12, ["course", "--set=model.basis=gaussian"]),
        ("100,000 rows", 4, ["prml", "--data=large.csv", "--x=x", "--t=t"]),
    ):
        write_large(folder(name) / "large.csv")
        found = json.loads(python(folder(name), HERE / "studio.py", str(changes), *lecture).output)
        yield Row(f"studio, {name}: the first picture", found["first"], " s", most=3)
        for what, times in (("a changed setting", found["settings"]), ("a scrub", found["scrubs"])):
            over = sum(time > 0.15 for time in times)
            late = f"median of {len(times)}; {over} over 0.15 s, the slowest {max(times):.2f} s"
            yield Row(f"studio, {name}: {what}", median(times), " s", most=0.15, detail=late)
        flood = f"{found['pictures']} pictures were drawn"
        yield Row(f"studio, {name}: the last of 300 quick changes", found["lag"], " s", detail=flood)
        yield Row(f"studio, {name}: a dragged point", found["drag"], " frames/s", least=30)


def deck() -> Rows:
    """The HTML deck in Chromium, over a slow line."""
    warm(PRML, "html")
    for name, seconds in opening_times(output(PRML) / "lecture.html", megabits=20).items():
        yield Row(f"`lecture.html` at 20 Mbit/s: {name}", seconds, " s")


def commands() -> Rows:
    """--help, table and a still."""
    for arguments in (["--help"], ["table"], ["still", "--beat", "update.posterior-2", "-o", "still.png"]):
        _, run, _ = sorted(seqbayes(folder((arguments[0], attempt)), *arguments) for attempt in range(3))
        yield Row(f"`seqbayes {arguments[0]}`", run.seconds, " s", detail="median of 3", run=run)


_ALL = frames, own, prml, again, memory, studio, deck, commands
GROUPS: dict[str, Callable[[], Rows]] = {group.__name__: group for group in _ALL}
