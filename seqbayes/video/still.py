"""Single frames, and a labelled sheet of every beat."""

import math
import zlib
from functools import lru_cache
from threading import get_ident

from PIL import Image

from seqbayes.paint.geometry import FRAME, Box
from seqbayes.paint.glyphs import Letters
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.paint.shapes import Plate
from seqbayes.paint.typeset import literal, typeset
from seqbayes.story.beat import Beat, DrawnFrames, Quality
from seqbayes.story.film import Film
from seqbayes.visuals.visual import Cast, marks

_STRIP = 110  # frame pixels for a label on the sheet

_canvas = lru_cache(1)(lambda size, thread: Canvas(*size))


def shared_canvas(size: tuple[int, int]) -> Canvas:
    """A thread's next picture repaints only what differs."""
    return _canvas(size, get_ident())


def picture(
    beat: Beat, frame: int, quality: Quality, canvas: Canvas | None = None, *, captioned: bool = False
) -> Image.Image:
    """At the film's size, or at that of a canvas. `captioned` adds a caption whose place the voice has taken."""
    canvas = canvas or shared_canvas(quality[:2])
    move, index = beat.locate(frame)
    if isinstance(move, DrawnFrames):
        drawn = Image.frombytes("RGBA", quality[:2], zlib.decompress(move.stills[index])).convert("RGB")
        return drawn.resize(canvas.pixels.shape[1::-1], Image.Resampling.BOX)
    return painted(move.cast(index) + beat.unshown * captioned, canvas)


def painted(cast: Cast, canvas: Canvas) -> Image.Image:
    canvas.paint(marks(cast))
    return _image(canvas)


def last_picture(beat: Beat, quality: Quality, height: int | None) -> Image.Image:
    """With its caption, and no higher than that."""
    height = min(height or quality.height, quality.height)
    canvas = shared_canvas((round(quality.width * height / quality.height), height))
    return picture(beat, -1, quality, canvas, captioned=True)


def sheet(film: Film) -> Image.Image:
    """The last frame of each beat, a third of its width, under its id."""
    scale = max(film.quality.height / 3, 270) / FRAME.height
    width, height = round(scale * film.frame.width), round(scale * FRAME.height)
    frame, strip = Canvas(width, height), Canvas(width, round(scale * _STRIP), scale)
    columns = min(math.ceil(math.sqrt(len(film.beats))), 6)
    across, down = width + 8, height + len(strip.pixels) + 8
    page = Image.new("RGB", (columns * across + 8, math.ceil(len(film.beats) / columns) * down + 8), (64, 64, 64))
    for index, beat in enumerate(film.beats):
        ((_, name),) = typeset(literal(beat.id)).runs
        backing = Mark(Plate(Box(0, 0, FRAME.width, _STRIP)), Color.parse("#404040"))
        strip.paint([backing, Mark(Letters(name, 10, 80, 80), Color(1, 1, 1))])
        left, top = 8 + index % columns * across, 8 + index // columns * down
        page.paste(_image(strip), (left, top))
        page.paste(picture(beat, -1, film.quality, frame), (left, top + len(strip.pixels)))
    return page


def _image(canvas: Canvas) -> Image.Image:
    return Image.frombytes("RGB", canvas.pixels.shape[1::-1], canvas.pixels.data, "raw", "RGBX")
