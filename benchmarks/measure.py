"""Runs and times whole processes. It imports nothing heavy, because a child's peak memory starts from its parent's."""

import json
import os
import random
import subprocess
import sys
import time
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile, mkdtemp
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
_SCRATCH = TemporaryDirectory(prefix="seqbayes-bench-")  # removed at exit


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak resident memory of its largest process
    output: str
    frames: int = 0

    @property
    def rate(self) -> float:
        return self.frames / self.seconds


@dataclass(frozen=True)
class Work:
    """What `seqbayes render` is asked for: a lecture, or one scene on its settings."""

    scene: str | None = None
    settings: tuple[tuple[str, str | float], ...] = ()
    quality: str = "h"
    lecture: str = "prml"

    def vary(self, changes: Mapping[str, str | float]) -> Work:
        return replace(self, settings=tuple(sorted({**dict(self.settings), **changes}.items())))

    @property
    def assignments(self) -> list[str]:
        return [f"{key}={json.dumps(value)}" for key, value in self.settings]

    @property
    def arguments(self) -> list[str]:
        scene = [f"--scene={self.scene}"] if self.scene else []
        return [self.lecture, *scene, *(f"--set={assignment}" for assignment in self.assignments), "-q", self.quality]


@cache
def folder(owner: object) -> Path:
    """A working folder, empty at first, that also holds the cache of what is run in it."""
    return Path(mkdtemp(dir=_SCRATCH.name))


def write_large(path: Path) -> None:
    """As many rows as a data file may have. Half are in each `group`."""
    chance = random.Random(0)
    rows = (
        f"{'ab'[k % 2]},{(x := chance.uniform(0, 50)):.4f},{x * x / 9 + chance.gauss(0, 20):.3f}"
        for k in range(100_000)
    )
    path.write_text("\n".join(["group,x,t", *rows]), encoding="utf-8")


def python(place: Path, *arguments: str | Path, **environment: str) -> Run:
    command = [sys.executable, *map(str, arguments)]
    variables = os.environ | {"SEQBAYES_CACHE": str(place / "cache")} | environment
    with TemporaryFile("w+") as output, TemporaryFile("w+") as errors:
        started = time.perf_counter()
        with subprocess.Popen(command, cwd=place, env=variables, stdout=output, stderr=errors) as process:
            _, status, usage = os.wait4(process.pid, 0)
            seconds, process.returncode = time.perf_counter() - started, os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{' '.join(command)} ended with status {process.returncode}:\n{errors.read()[-2000:]}")
        return Run(seconds, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e6, output.read())


def seqbayes(place: Path, *arguments: str) -> Run:
    return python(place, "-m", "seqbayes", *arguments)


def output(work: Work) -> Path:
    return folder(work) / "out"


def render(work: Work, place: Path, formats: str = "mp4") -> Run:
    run = seqbayes(place, "render", *work.arguments, f"--to={formats}", "-o", "out")
    manifest = json.loads((place / "out" / "manifest.json").read_text(encoding="utf-8"))
    return run._replace(frames=sum(beat["frames"] for beat in manifest["beats"]))


@cache
def cold(work: Work, attempt: int = 0) -> Run:
    return render(work, folder((work, attempt) if attempt else work))


def warm(work: Work, formats: str = "mp4") -> Run:
    """With every beat in the cache."""
    cold(work)
    return render(work, folder(work), formats)


@cache
def probe(question: str, work: Work) -> Any:
    """The answer of a function in probes.py."""
    return json.loads(python(folder(work), HERE / "probes.py", question, json.dumps(vars(work))).output)


def _manim(place: Path, file: Path, *options: str, **environment: str) -> Run:
    run = python(place, "-m", "manim", "--silent", "-qh", "-o", place / "film.mp4", *options, file, **environment)
    return _counted(run, place)


def _counted(run: Run, place: Path) -> Run:
    count = "import av; print(av.open('film.mp4').streams.video[0].frames)"
    return run._replace(frames=int(python(place, "-c", count).output))


def stock_manim(case: str, observations: int) -> Run:
    """Away from our manim.cfg, so with Manim's own defaults."""
    place, file = folder(("stock", case, observations)), HERE / "baselines" / "stock_manim.py"
    return _manim(place, file, "--disable_caching", CASE=case, OBSERVATIONS=str(observations))


def own_under_manim(name: str) -> Run:
    """A class of own_scenes.py, with Manim's own defaults."""
    place = folder(("own", name))
    run = python(place, "-m", "manim", "--silent", "-qh", "-o", place / "film.mp4", HERE / "own_scenes.py", name)
    return _counted(run, place)


def tuned_matplotlib(case: str, observations: int) -> Run:
    place, file = folder(("matplotlib", case, observations)), HERE / "baselines" / "tuned_matplotlib.py"
    return _counted(python(place, file, "film.mp4", CASE=case, OBSERVATIONS=str(observations)), place)
