"""The frames of a GIF, each a patch over the one before."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

Pixels = NDArray[np.uint8]  # RGBX
Indices = NDArray[np.uint8]

CLEAR = 255  # the transparent index, which a palette must leave free
SHORTEST, LONGEST = 2, 65_535  # delays in hundredths of a second; browsers stretch a shorter one to ten


class Indexer:
    """Gives pictures in a palette, without dithering, which would speckle flat colours and defeat compression."""

    def __init__(self, palette: Image.Image) -> None:
        self._palette = palette
        self._last: tuple[NDArray[np.uint32], Indices] | None = None

    def __call__(self, pixels: Pixels) -> Indices:
        """Only the part that differs from the picture before is looked up."""
        words = pixels.view(np.uint32)[..., 0]
        known, indices = self._last or (~words, np.empty(words.shape, np.uint8))
        part, indices = _around(known != words), indices.copy()
        known[part] = words[part]
        picture = Image.frombytes("RGB", words[part].shape[::-1], words[part].tobytes(), "raw", "RGBX")
        indices[part] = np.asarray(picture.quantize(palette=self._palette, dither=Image.Dither.NONE))
        self._last = known, indices
        return indices


def _around(changed: NDArray[np.bool_]) -> tuple[slice, slice]:
    """The rows and columns that hold every change, or else one pixel."""
    if not (rows := np.flatnonzero(changed.any(axis=1))).size:
        return slice(0, 1), slice(0, 1)
    columns = np.flatnonzero(changed[rows[0] : rows[-1] + 1].any(axis=0))
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def patch(before: Indices | None, after: Indices, delay: int) -> bytes:
    """One GIF frame that turns `before` into `after`, shown for `delay` hundredths of a second."""
    changed = np.ones(after.shape, bool) if before is None else before != after
    rows, columns = part = _around(changed)
    # Pixels are redrawn eight at a time: unbroken runs compress better than the changed pixels alone.
    kept = np.where(np.packbits(changed[part], axis=1) > 0, np.uint8(0), np.uint8(CLEAR))
    image = Image.fromarray(after[part] | kept.repeat(8, axis=1)[:, : columns.stop - columns.start])
    left, top = columns.start, rows.start
    duration = 10 * min(max(delay, SHORTEST), LONGEST)
    return b"".join(GifImagePlugin.getdata(image, (left, top), duration=duration, transparency=CLEAR, disposal=1))


def encode(pictures: Iterable[tuple[int, Pixels]], end: int, palette: Image.Image) -> Iterator[bytes]:
    """A looping GIF, piece by piece, from pictures with their times. Times are in hundredths of a second."""
    indexed = Indexer(palette)
    frames = ((time, indexed(picture)) for time, picture in pictures)
    shown, (since, pending) = None, next(frames)
    screen = Image.new("P", (pending.shape[1], pending.shape[0]))
    screen.putpalette(bytes(palette.getpalette() or []).ljust(768, b"\0"))
    yield from GifImagePlugin.getheader(screen, info={"loop": 0})[0]
    for time, frame in frames:
        if time - since >= SHORTEST and not np.array_equal(frame, pending):
            yield patch(shown, pending, time - since)
            shown, since = pending, time
        pending = frame
    yield patch(shown, pending, end - since)
    yield b";"
