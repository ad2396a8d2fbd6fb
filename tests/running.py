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

# A lecturer's own scene that is quick to draw, and all of it by the workers: a red bar crosses the frame.
OWN_SCENE = """\
from manim import LEFT, RIGHT, FadeIn

from seqbayes.mobjects.base import LectureMobject
from seqbayes.paint.geometry import FRAME
from seqbayes.paint.mark import Color
from seqbayes.paint.shapes import Plate
from seqbayes.stage.scene import LectureScene
from seqbayes.visuals.group import Figure


class Bars(LectureScene):
    def construct(self):
        bar = LectureMobject(Figure(shape=Plate(FRAME), color=Color.parse("#ff0000"))).shift(13 * LEFT)
        self.beat("grow")
        self.play(FadeIn(bar), run_time=0.2)
        self.play(bar.animate.shift(6 * RIGHT), run_time=0.4)
        self.beat("fill")
        self.play(bar.animate.shift(7 * RIGHT), run_time=0.2)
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


def chunks():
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
