"""H.264 that plays everywhere: High profile, 8-bit 4:2:0, limited-range BT.709."""

from collections.abc import Iterable, Iterator, Sequence
from fractions import Fraction
from functools import cache
from itertools import chain, islice
from typing import cast

import av
import numpy as np
from av.video.reformatter import ColorRange, Colorspace, Interpolation, VideoReformatter

from seqbayes.paint.raster.mask import Pixels
from seqbayes.story.beat import Quality
from seqbayes.video.quantiser import FINEST

# One reference frame, no reordering and no look-ahead: each frame comes out as it goes in, and a "nothing changed"
# frame differs from the next only in a counter that wraps at 16. x264 keeps quantisers between those of its P and B
# frames, so `pbratio` makes room for the coarser ones although there are no B frames. The tags describe our pixels:
# sRGB, with each chroma sample at the centre of its 2 × 2 block.
_X264 = (
    f"qp={FINEST}:ipratio=1:pbratio=4:keyint=infinite:scenecut=0:bframes=0:ref=1:weightp=0:threads=1:cabac=0:8x8dct=1:"
    "deblock=2,2:partitions=i8x8:colorprim=bt709:transfer=iec61966-2-1:colormatrix=bt709:fullrange=off:chromaloc=1"
)
COUNTER = 16


class Stream:
    """The packets of one chunk, which opens with a key frame. `settings` are x264's, and may not touch its headers."""

    def __init__(self, quality: Quality, settings: str) -> None:
        self._quality, self._codec = quality, _codec(quality, settings)
        self.packets: list[bytes] = []

    def add(self, frame: av.VideoFrame, encoded: int, reused: int) -> None:
        """So many frames through the encoder, then so many of packets that say "as before".

        Unless the chunk ends there, the latter must be whole turns of the counter, so that the encoder stays in step.
        """
        for _ in range(encoded):
            frame.pts = len(self.packets)
            (packet,) = self._codec.encode(frame)
            self.packets.append(bytes(packet))
        self.packets += [_repeats(self._quality)[(len(self.packets) + n) % COUNTER] for n in range(reused)]


def from_rgba(pixels: Pixels, converter: VideoReformatter) -> av.VideoFrame:
    return converter.reformat(
        av.VideoFrame.from_numpy_buffer(pixels, "rgba"),
        format="yuv420p",
        dst_colorspace=Colorspace.ITU709,
        dst_color_range=ColorRange.MPEG,
        interpolation=Interpolation.AREA,  # each 2 × 2 block on its own
        threads=1,
    )


def is_repeat(packet: bytes, quality: Quality) -> bool:
    """Whether it says no more than "as before"."""
    return len(packet) <= max(map(len, _repeats(quality))) + 1


def decoded(packets: Iterable[bytes], indices: Sequence[int], size: tuple[int, int]) -> Iterator[Pixels]:
    """Some of their frames, as RGBA of that size."""
    codec, scaler, wanted = av.CodecContext.create("h264", "r"), VideoReformatter(), set(indices)
    assert isinstance(codec, av.VideoCodecContext)
    frames = (frame for packet in chain(map(av.Packet, packets), [None]) for frame in codec.decode(packet))
    for index, frame in enumerate(islice(frames, max(indices, default=-1) + 1)):
        if index in wanted:
            yield np.ascontiguousarray(scaler.reformat(frame, *size, "rgba", interpolation="AREA").to_ndarray())


def planes(frame: av.VideoFrame) -> list[Pixels]:
    return [
        np.frombuffer(cast(bytes, p), np.uint8).reshape(-1, p.line_size)[: p.height, : p.width] for p in frame.planes
    ]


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
    for plane in planes(grey):
        plane[:] = 128
    packets = []
    for grey.pts in range(COUNTER + 1):
        packets += [bytes(packet) for packet in codec.encode(grey)]
    return [packets[COUNTER], *packets[1:COUNTER]]
