"""Draws a chunk, and encodes it as finely as each part of it needs."""

from collections.abc import Hashable, Iterator
from functools import cache
from itertools import batched, groupby
from typing import NamedTuple

from seqbayes.paint.mark import Shape
from seqbayes.paint.shapes import Bundle, Glow
from seqbayes.story.beat import Move
from seqbayes.video.chunk import Chunk
from seqbayes.video.easel import Easel
from seqbayes.video.h264 import COUNTER, Stream
from seqbayes.video.quantiser import FINEST, coarsest_quantiser
from seqbayes.visuals.visual import Cast, marks

_BATCH = 12  # frames that take each step together, since one step drives the others out of the processor's cache
_easel = cache(Easel)


def encode(chunk: Chunk) -> list[bytes]:
    """One packet for each frame. The first is a key frame."""
    try:
        return _encoded(chunk, _easel(chunk.quality.width, chunk.quality.height))
    except BaseException:
        _easel.cache_clear()  # it may have been left between two pictures
        raise


def _encoded(chunk: Chunk, easel: Easel) -> list[bytes]:
    shots = list(_shots(chunk))

    def estimate(move: Move, frame: int) -> int:
        easel.paint(marks(move.cast(frame)))
        return coarsest_quantiser(easel.luma)

    busy = [(move, start, stop) for move, start, stop in chunk.spans if _changes(move, Bundle)]
    samples = [(move, frame) for move, start, stop in busy for frame in {(start + stop) // 2, stop - 1}]
    quantiser = min(estimate(*sample) for sample in [*samples, shots[0][:2]])
    stream = Stream(chunk.quality, f":zones={_zones(shots, quantiser)}")
    for batch in batched(shots, _BATCH, strict=False):
        drawn = [marks(shot.move.cast(shot.frame)) for shot in batch]
        for shot, patches in zip(batch, [*map(easel.prepare, drawn)], strict=True):
            easel.show(patches)
            stream.add(easel.frame, shot.encoded, shot.reused)
    return stream.packets


class _Shot(NamedTuple):
    """One picture: so many frames through the encoder, then so many of packets that say "as before"."""

    move: Move
    frame: int
    encoded: int
    reused: int


def _shots(chunk: Chunk) -> Iterator[_Shot]:
    pictures: list[tuple[Move, int, int]] = []
    for move, start, stop in chunk.spans:
        if move.tracks:
            pictures += [(move, frame, 0) for frame in range(start, stop)]
        elif pictures and _looks(pictures[-1][0].after) == _looks(move.after):
            pictures[-1] = (*pictures[-1][:2], pictures[-1][2] + stop - start)
        else:
            pictures.append((move, start, stop - start - 1))
    for move, frame, repeats in pictures[:-1]:
        yield _Shot(move, frame, 1 + repeats % COUNTER, repeats - repeats % COUNTER)
    yield _Shot(*pictures[-1][:2], 1, pictures[-1][2])


def _looks(visuals: Cast, kind: type[object] = Shape) -> list[Hashable]:
    return [mark.coat for mark in marks(visuals) if isinstance(mark.shape, kind)]


def _zones(shots: list[_Shot], moving: int) -> str:
    """x264's list of quantisers by frame; later entries win.

    A frame that is held is studied, so it is encoded finely enough to clear what the motion left behind. A gradient
    shows blocks sooner than curves do, and costs less, so it is encoded more finely while it changes on its own.
    """
    fine, index = max(moving - 4, FINEST), 0
    zones = []
    for move, run in groupby(shots, lambda shot: shot.move):
        start, held = index, []
        for shot in run:
            if shot.encoded + shot.reused > 1 or (shot is shots[-1] and shot.frame == move.frames - 1):
                held.append((index, index, FINEST))
            index += shot.encoded
        smooth = _changes(move, Glow) and not _changes(move, Bundle)
        zones += [(start, index - 1, fine if smooth else moving), *[(0, 0, fine + 1)] * (start == 0), *held]
    return "/".join(f"{first},{last},q={quantiser}" for first, last, quantiser in zones)


def _changes(move: Move, kind: type[Shape]) -> bool:
    return bool(move.tracks) and _looks(move.before, kind) != _looks(move.after, kind)
