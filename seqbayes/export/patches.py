"""The frames of a GIF, each a patch over the one before."""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray
from PIL import GifImagePlugin, Image

Indices = NDArray[np.uint8]

CLEAR = 255  # the transparent index, which a palette must leave free
SHORTEST, LONGEST = 2, 65_535  # delays in hundredths of a second; browsers stretch a shorter one to ten


def indexed(picture: Image.Image, palette: Image.Image) -> Indices:
    """Without dithering, which would speckle flat colours and defeat compression."""
    return np.asarray(picture.quantize(palette=palette, dither=Image.Dither.NONE))


def patch(before: Indices | None, after: Indices, delay: int) -> bytes:
    """One GIF frame that turns `before` into `after`, shown for `delay` hundredths of a second."""
    changed = np.ones(after.shape, bool) if before is None else before != after
    left, top, right, bottom = Image.fromarray(changed).getbbox() or (0, 0, 1, 1)
    # Pixels are redrawn eight at a time: unbroken runs compress better than the changed pixels alone.
    runs = np.packbits(changed[top:bottom, left:right], axis=1) > 0
    mask = runs.repeat(8, axis=1)[:, : right - left]
    image = Image.fromarray(np.where(mask, after[top:bottom, left:right], np.uint8(CLEAR)))
    duration = 10 * min(max(delay, SHORTEST), LONGEST)
    return b"".join(GifImagePlugin.getdata(image, (left, top), duration=duration, transparency=CLEAR, disposal=1))


def encode(pictures: Iterable[tuple[int, Image.Image]], end: int, palette: Image.Image) -> Iterator[bytes]:
    """A looping GIF, piece by piece, from pictures with their times. Times are in hundredths of a second."""
    frames = ((time, indexed(picture, palette)) for time, picture in pictures)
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
