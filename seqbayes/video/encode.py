"""Draws a piece and encodes it as H.264 that plays everywhere: High profile, 8-bit 4:2:0, limited-range BT.709."""

from fractions import Fraction
from functools import cache, lru_cache

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from seqbayes.paint.canvas import Canvas
from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Pixels
from seqbayes.video.piece import Piece
from seqbayes.stage.beat import Quality, marks

# One reference frame, no reordering and no look-ahead: each frame comes out as it goes in, and a "nothing changed"
# frame differs from the next only in a counter that wraps at 16. A constant quantiser keeps pieces alike.
_X264 = (
    "qp=21:ipratio=1.2:keyint=infinite:scenecut=0:bframes=0:ref=1:weightp=0:threads=1:cabac=1:8x8dct=1:deblock=0,0:"
    "partitions=i8x8:colorprim=bt709:transfer=bt709:colormatrix=bt709:fullrange=off"
)
_COUNTER = 16
_TILE = 16  # conversions are rounded out to tiles, so that few sizes recur and their converters can be kept


def encode(piece: Piece) -> list[bytes]:
    """One packet for each frame. The first is a key frame."""
    width, height, _ = piece.quality
    canvas, picture, codec = *_easel(width, height), _codec(piece.quality)
    packets: list[bytes] = []
    owed = 0  # frames that repeat the last one

    def emit() -> None:
        picture.frame.pts = len(packets)
        (packet,) = codec.encode(picture.frame)
        packets.append(bytes(packet))

    def repeat(count: int) -> None:
        packets.extend(_repeats(piece.quality)[n % _COUNTER] for n in range(len(packets), len(packets) + count))

    for move, start, stop in piece.spans:
        drawn = range(start, stop) if move.before is not None else range(start, start + 1)
        for frame in drawn:
            dirty = canvas.paint(marks(move.cast(frame)))
            if packets and not dirty:
                owed += 1
                continue
            for _ in range(owed % _COUNTER):  # so that the encoder's own counter stays in step
                emit()
            repeat(owed - owed % _COUNTER)
            owed = 0
            picture.update(canvas.pixels, dirty)
            emit()
        owed += stop - start - len(drawn)
    repeat(owed)
    return packets


class _Picture:
    """A YUV frame that is converted from RGB only where that changed."""

    def __init__(self, width: int, height: int) -> None:
        self.frame = av.VideoFrame(width, height, "yuv420p")
        self._planes, self._whole = _planes(self.frame), Box(0, 0, width, height)

    def update(self, rgba: Pixels, dirty: list[Box]) -> None:
        for box in dirty:
            left, top, right, bottom = map(int, box.covering(1 / _TILE).placed(0, 0, _TILE) & self._whole)
            part = _converter(right - left, bottom - top).reformat(
                av.VideoFrame.from_numpy_buffer(rgba[top:bottom, left:right], "rgba"),
                format="yuv420p",
                dst_colorspace=Colorspace.ITU709,
                dst_color_range=ColorRange.MPEG,
                interpolation=Interpolation.AREA,  # each 2 × 2 block on its own, so a part converts as the whole would
                threads=1,
            )
            for plane, new, step in zip(self._planes, _planes(part), (1, 2, 2), strict=True):
                plane[top // step : bottom // step, left // step : right // step] = new


@lru_cache(32)
def _converter(width: int, height: int) -> VideoReformatter:
    return VideoReformatter()


def _planes(frame: av.VideoFrame) -> list[Pixels]:
    return [np.frombuffer(p, np.uint8).reshape(-1, p.line_size)[: p.height, : p.width] for p in frame.planes]


@cache
def _easel(width: int, height: int) -> tuple[Canvas, _Picture]:
    return Canvas(width, height), _Picture(width, height)


def _codec(quality: Quality) -> av.VideoCodecContext:
    codec = av.CodecContext.create("libx264", "w")
    assert isinstance(codec, av.VideoCodecContext)
    codec.width, codec.height, codec.pix_fmt = quality.width, quality.height, "yuv420p"
    codec.framerate, codec.time_base, codec.thread_count = Fraction(quality.fps), Fraction(1, quality.fps), 1
    codec.options = {"preset": "ultrafast", "tune": "zerolatency", "profile": "high", "x264-params": _X264}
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
