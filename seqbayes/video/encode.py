"""Draws a piece and encodes it as H.264 that plays everywhere: High profile, 8-bit 4:2:0, limited-range BT.709."""

from collections.abc import Hashable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from itertools import groupby
from typing import NamedTuple, cast

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from seqbayes.paint.canvas import Canvas
from seqbayes.paint.fields import Bundle, Glow
from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Pixels, Shape
from seqbayes.stage.beat import Cast, Move, Quality, marks
from seqbayes.video.piece import Piece
from seqbayes.video.quantiser import FINEST, coarsest_quantiser

# One reference frame, no reordering and no look-ahead: each frame comes out as it goes in, and a "nothing changed"
# frame differs from the next only in a counter that wraps at 16. x264 keeps quantisers between those of its P and B
# frames, so `pbratio` makes room for the coarser ones although there are no B frames. The tags describe our pixels:
# sRGB, with each chroma sample at the centre of its 2 × 2 block.
_X264 = (
    f"qp={FINEST}:ipratio=1:pbratio=4:keyint=infinite:scenecut=0:bframes=0:ref=1:weightp=0:threads=1:cabac=1:8x8dct=1:"
    "deblock=2,2:partitions=i8x8:colorprim=bt709:transfer=iec61966-2-1:colormatrix=bt709:fullrange=off:chromaloc=1"
)
_COUNTER = 16
_TILE = 16  # conversions are rounded out to tiles, so that few sizes recur and their converters can be kept


def encode(piece: Piece) -> list[bytes]:
    """One packet for each frame. The first is a key frame."""
    canvas, picture = _easel(piece.quality.width, piece.quality.height)

    def draw(move: Move, frame: int) -> Pixels:
        picture.update(canvas.pixels, canvas.paint(marks(move.cast(frame))))
        return picture.planes[0]

    shots = list(_shots(piece))
    busy = [(move, start, stop) for move, start, stop in piece.spans if _changes(move, Bundle)]
    samples = [(move, frame) for move, start, stop in busy for frame in {start, (start + stop) // 2, stop - 1}]
    quantiser = min(coarsest_quantiser(draw(*sample)) for sample in [*samples, shots[0][:2]])
    # Motion search below a pixel saves a third of the bytes of moving curves, but costs 1.5 ms in every frame.
    codec = _codec(piece.quality, f":zones={_zones(shots, quantiser)}:subme={int(bool(busy))}")
    packets: list[bytes] = []
    for shot in shots:
        draw(shot.move, shot.frame)
        for _ in range(shot.encoded):
            picture.frame.pts = len(packets)
            (packet,) = codec.encode(picture.frame)
            packets.append(bytes(packet))
        packets += [_repeats(piece.quality)[(len(packets) + n) % _COUNTER] for n in range(shot.reused)]
    return packets


class _Shot(NamedTuple):
    """One picture: so many frames through the encoder, then so many of packets that say "as before"."""

    move: Move
    frame: int
    encoded: int
    reused: int


def _shots(piece: Piece) -> Iterator[_Shot]:
    pictures: list[tuple[Move, int, int]] = []
    for move, start, stop in piece.spans:
        if move.before is not None:
            pictures += [(move, frame, 0) for frame in range(start, stop)]
        elif pictures and _looks(pictures[-1][0].after) == _looks(move.after):
            pictures[-1] = (*pictures[-1][:2], pictures[-1][2] + stop - start)
        else:
            pictures.append((move, start, stop - start - 1))
    for move, frame, repeats in pictures[:-1]:  # whole turns only, so that the encoder's own counter stays in step
        yield _Shot(move, frame, 1 + repeats % _COUNTER, repeats - repeats % _COUNTER)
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
    return move.before is not None and _looks(move.before, kind) != _looks(move.after, kind)


class _Picture:
    """A YUV frame that is converted from RGB only where that changed."""

    def __init__(self, width: int, height: int) -> None:
        self.frame = av.VideoFrame(width, height, "yuv420p")
        self.planes, self._whole = _planes(self.frame), Box(0, 0, width, height)

    def update(self, rgba: Pixels, dirty: list[Box]) -> None:
        for box in dirty:
            left, top, right, bottom = map(int, box.covering(1 / _TILE).placed(0, 0, _TILE) & self._whole)
            source = rgba[top : bottom + 2, left:right]  # the converter rounds its last two rows differently
            part = _converter(source.shape).reformat(
                av.VideoFrame.from_numpy_buffer(source, "rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,  # each 2 × 2 block on its own, so a part converts as the whole would
                threads=1,
            )
            for plane, new, step in zip(self.planes, _planes(part), (1, 2, 2), strict=True):
                plane[top // step : bottom // step, left // step : right // step] = new[: (bottom - top) // step]


@lru_cache(32)
def _converter(shape: tuple[int, ...]) -> VideoReformatter:
    return VideoReformatter()


def _planes(frame: av.VideoFrame) -> list[Pixels]:
    return [
        np.frombuffer(cast(bytes, p), np.uint8).reshape(-1, p.line_size)[: p.height, : p.width] for p in frame.planes
    ]


@cache
def _easel(width: int, height: int) -> tuple[Canvas, _Picture]:
    return Canvas(width, height), _Picture(width, height)


def _codec(quality: Quality, settings: str = "") -> av.VideoCodecContext:
    codec = av.CodecContext.create("libx264", "w")
    assert isinstance(codec, av.VideoCodecContext)
    codec.width, codec.height, codec.pix_fmt = quality.width, quality.height, "yuv420p"
    codec.framerate, codec.time_base, codec.thread_count = Fraction(quality.fps), Fraction(1, quality.fps), 1
    codec.options = {"preset": "ultrafast", "tune": "zerolatency", "profile": "high", "x264-params": _X264 + settings}
    return codec


@cache
def _repeats(quality: Quality) -> list[bytes]:
    """For each value of the frame counter, a packet that says "as before", whatever came before."""
    codec, grey = _codec(quality), av.VideoFrame(quality.width, quality.height, "yuv420p")
    for plane in _planes(grey):
        plane[:] = 128
    packets = []
    for grey.pts in range(_COUNTER + 1):
        packets += [bytes(packet) for packet in codec.encode(grey)]
    return [packets[_COUNTER], *packets[1:_COUNTER]]
