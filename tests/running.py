"""Running seqbayes as a user does, on films that take a moment."""

import json
import os
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import av

COMMAND = [sys.executable, "-P", "-m", "seqbayes"]
QUICK = ["-q", "l", "--set", "pacing.speed=100", "--set", "data.n=1", "--scene", "update"]

# A lecturer's own scene, with a visual of its own. Drawing its second beat waits for as long as a file "gate" exists.
OWN_SCENE = """\
import time
from dataclasses import dataclass
from pathlib import Path

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Plate
from seqbayes.stage.scene import LectureScene
from seqbayes.stage.script import Script
from seqbayes.visuals.visual import Visual


@dataclass(frozen=True, eq=False, kw_only=True)
class Bar(Visual):
    length: float

    def draw(self):
        while self.length > 1000 and Path("gate").exists():
            time.sleep(0.05)
        yield Mark(Plate(Box(0, 0, self.length, 1080)), Color.parse("#ff0000"))


class BarScript(Script):
    def write(self):
        bar = self.add(Bar(length=100.0))
        self.beat("grow")
        self.play(bar.show(), seconds=0.2)
        self.play(bar.to(length=900.0), seconds=0.4)
        self.beat("fill")
        self.play(bar.to(length=1920.0), seconds=0.2)


class Bars(LectureScene):
    script = BarScript
"""
OWN = ["-q", "l", "--scene", "bars.py"]


def run(*command, **options):
    return subprocess.run(command, capture_output=True, text=True, timeout=300, **options)


@contextmanager
def started(*arguments, **options):
    """The command as a terminal's foreground job, with its messages in stderr.txt."""
    with Path("stderr.txt").open("a") as errors:
        options = {"stdout": subprocess.DEVNULL, "stderr": errors} | options
        with subprocess.Popen([*COMMAND, *arguments], start_new_session=True, **options) as process:
            try:
                yield process
            finally:
                process.kill()


def messages():
    return Path("stderr.txt").read_text()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)


def pieces():
    return list(Path(os.environ["SEQBAYES_CACHE"]).glob("pieces/*.piece"))


def snapshot(folder):
    return {path.relative_to(folder): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def frames(folder):
    """The film in an output folder, decoded, once it has proved as long as its manifest says."""
    with av.open(str(Path(folder, "lecture.mp4"))) as container:
        decoded = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    beats = json.loads(Path(folder, "manifest.json").read_text(encoding="utf-8"))["beats"]
    assert len(decoded) == sum(beat["frames"] for beat in beats)
    return decoded
