"""One looping GIF a scene, in real time, as large and smooth as its size limit allows."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby
from pathlib import Path
from typing import NamedTuple

import numpy as np
from PIL import Image

from seqbayes.errors import RenderError
from seqbayes.export.manifest import Entry, RenderedFilm
from seqbayes.export.palette import fit_palette
from seqbayes.export.patches import Indexer, Pixels, encode, patch

LIMIT = 10_000_000  # bytes
_STILLS, _STEPS = 32, 100  # the most samples of a scene from which its palette is fitted, and its size forecast


class Grade(NamedTuple):
    width: int
    rate: float  # frames a second, at most
    colors: int

    @property
    def bulk(self) -> float:
        """In proportion to a GIF's size, roughly. The powers are fitted to our scenes."""
        return float(self.width**1.6 * self.rate**0.9 * self.colors**0.25)


# Best first. Text stays readable for as long as possible, at the cost of smoothness.
GRADES = (
    Grade(960, 20, 255),
    Grade(960, 15, 128),
    Grade(800, 15, 96),
    Grade(800, 10, 64),
    Grade(720, 10, 48),
    Grade(640, 10, 32),
    Grade(640, 7.5, 32),
    Grade(640, 5, 32),
    Grade(480, 5, 32),
    Grade(480, 2, 32),
    Grade(480, 0.5, 32),
    Grade(320, 0.1, 32),
)


def write(film: RenderedFilm, folder: Path) -> None:
    for name, beats in groupby(film.manifest.beats, lambda beat: beat.scene):
        (folder / f"{name}.gif").write_bytes(_Scene(film, list(beats)).best())


class _Scene:
    def __init__(self, film: RenderedFilm, beats: Sequence[Entry]) -> None:
        self._film, self._beats, self._moving = film, beats, [film.moving(beat) for beat in beats]
        self._starts = list(accumulate((beat.frames for beat in beats), initial=0))
        height = round(film.manifest.height * GRADES[0].width / film.manifest.width)
        self._stills = [film.last_frame(beat, height) for beat in _spread(beats, _STILLS)]

    def best(self) -> bytes:
        """A grade is encoded only if a guess from the one before, and then a forecast of its own, say that it fits."""
        grades, size, bulk = list(map(self._possible, GRADES)), 0.0, 1.0
        for grade in grades:
            if size * grade.bulk / bulk < LIMIT or grade == grades[-1]:
                palette = fit_palette(self._stills, grade.colors)
                size, bulk = 1.15 * self._forecast(grade, palette), grade.bulk  # a second try costs more than caution
                if size < LIMIT or grade == grades[-1]:
                    gif = b"".join(encode(self._timed(grade), self._time(self._starts[-1]), palette))
                    if (size := len(gif)) < LIMIT:
                        return gif
        raise RenderError(f"scene {self._beats[0].scene} is too long for a GIF of {LIMIT / 1e6:g} MB")

    def _possible(self, grade: Grade) -> Grade:
        width, fps = self._film.manifest.width, self._film.manifest.fps
        return grade._replace(width=min(grade.width, width), rate=fps / max(1, round(fps / grade.rate)))

    def _shown(self, grade: Grade) -> list[list[int]]:
        """Of each beat, the first frame and the last moving one of every so many, so that a pause shows its own."""
        stride = round(self._film.manifest.fps / grade.rate)
        return [sorted({0, *{index // stride: index for index in moving}.values()}) for moving in self._moving]

    def _forecast(self, grade: Grade, palette: Image.Image) -> float:
        """From a sample of its steps."""
        shown = zip(self._beats, self._shown(grade), strict=True)
        steps = [(beat, frames[k : k + 2]) for beat, frames in shown for k in range(len(frames) - 1)]
        sizes = []
        for beat, pair in _spread(steps, min(len(steps) // 8 + 4, _STEPS)):
            before, after = map(Indexer(palette), self._film.frames(beat, pair, grade.width))
            sizes.append(len(patch(before, after, 0)))
        return len(steps) * float(np.mean(sizes or 0))

    def _timed(self, grade: Grade) -> Iterator[tuple[int, Pixels]]:
        for beat, start, shown in zip(self._beats, self._starts, self._shown(grade), strict=False):
            times = (self._time(start + index) for index in shown)
            yield from zip(times, self._film.frames(beat, shown, grade.width), strict=True)

    def _time(self, frame: int) -> int:
        """In hundredths of a second from the start, so that rounding never adds up."""
        return round(100 * frame / self._film.manifest.fps)


def _spread[T](items: Sequence[T], most: int) -> list[T]:
    count = min(len(items), most)
    return [items[(2 * k + 1) * len(items) // (2 * count)] for k in range(count)]
