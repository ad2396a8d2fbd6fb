"""Playing scenes with Manim itself, and the frames that a film holds of them."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import manim
import numpy as np

from seqbayes.paint.raster.canvas import Canvas
from seqbayes.stage.film import write_film
from seqbayes.story.beat import DrawnFrames, Quality
from seqbayes.visuals.visual import marks

ROOT = Path(__file__).parents[1]
TINY = Quality(320, 180, 2)


def configured(quality, **more):
    size = dict(zip(("pixel_width", "pixel_height", "frame_rate"), quality, strict=True))
    return manim.tempconfig(size | {"verbosity": "ERROR", "progress_bar": "none"} | more)


def frames_of(scene_class, quality=TINY, **attributes):
    """Each frame that Manim hands to its file writer."""
    frames = []
    with configured(quality, format="none", disable_caching=True):
        scene = scene_class()
        vars(scene).update(attributes)
        scene.renderer.file_writer.write_frame = lambda pixels, repeat: frames.extend([pixels] * repeat)
        scene.render()
    return frames


def stock(construct):
    return type("Own", (manim.Scene,), {"construct": construct})


class Unencoded:
    """In an encoder's place."""

    def __init__(self):
        self.frames = []

    def add(self, pixels, repeat):
        self.frames += [pixels.copy()] * repeat

    def cut(self):
        return ()


def filmed(lecture, quality=TINY):
    """A lecture's film, and each of its frames before encoding."""
    film = write_film(lecture, quality, encoder=(drawn := Unencoded()))
    canvas, frames = Canvas(*quality[:2]), []
    for move in (move for beat in film.beats for move in beat.moves):
        if isinstance(move, DrawnFrames):
            frames += drawn.frames[move.start : move.start + move.frames]
            continue
        for frame in range(move.frames):
            canvas.paint(marks(move.cast(frame)))
            frames.append(canvas.pixels.copy())
    return film, frames


def by_manim(film):
    """The ids of the beats of which Manim drew some part."""
    return [beat.id for beat in film.beats if any(isinstance(move, DrawnFrames) for move in beat.moves)]


def difference(one, other):
    """The largest, over two films of equal length."""
    return max(np.abs(a.astype(int) - b).max() for a, b in zip(one, other, strict=True))


def run_manim(*arguments, **environment):
    shutil.copy(ROOT / "manim.cfg", ".")
    command = [sys.executable, "-m", "manim", "--silent", "--progress_bar", "none", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)


def playing(*lines, base="Scene"):
    """The source of a scene with these lines in its `construct`."""
    head = "from seqbayes.stage.scene import *\n" * (base != "Scene")
    return f"{head}class Own({base}):\n    def construct(self):\n" + "".join(f"        {line}\n" for line in lines)
