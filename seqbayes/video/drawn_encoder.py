"""Encodes the frames that Manim draws as they come, on a thread of its own, into chunks like any others."""

from collections import deque
from concurrent.futures import Future, ThreadPoolExecutor
from itertools import count
from typing import Self

from av.video.reformatter import VideoReformatter

from seqbayes.errors import RenderError
from seqbayes.paint.raster.mask import Pixels
from seqbayes.store import Store
from seqbayes.story.beat import Quality
from seqbayes.video.chunk import MOST_MOVING
from seqbayes.video.h264 import COUNTER, Stream, from_rgba

_SETTINGS = f":zones=0,{COUNTER * MOST_MOVING},q=18:subme=1"  # what comes next is unknown, so it is fine throughout
_WAITING = 3  # frames, of 8 MB each at 1080p


class DrawnEncoder:
    def __init__(self, quality: Quality, store: Store) -> None:
        self._quality, self._store = quality, store
        self._converter = VideoReformatter()
        self._thread = ThreadPoolExecutor(1)
        self._waiting: deque[Future[None]] = deque()
        self._stream: Stream | None = None
        self._pictures, self._numbers = 0, count()
        self._keys: list[str] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.shutdown(cancel_futures=True)

    def add(self, pixels: Pixels, repeat: int) -> None:
        self._waiting.append(self._thread.submit(self._encode, pixels, repeat))
        if len(self._waiting) > _WAITING:
            self._waiting.popleft().result()

    def cut(self) -> tuple[str, ...]:
        while self._waiting:
            self._waiting.popleft().result()
        self._finish_chunk()
        keys, self._keys = self._keys, []
        return tuple(keys)

    def _encode(self, pixels: Pixels, repeat: int) -> None:
        if self._pictures == MOST_MOVING:
            self._finish_chunk()
        self._stream = self._stream or Stream(self._quality, _SETTINGS)
        turns, rest = divmod(repeat - 1, COUNTER)
        self._stream.add(from_rgba(pixels, self._converter), 1 + rest, turns * COUNTER)
        self._pictures += 1

    def _finish_chunk(self) -> None:
        if self._stream:
            self._keys.append(key := str(next(self._numbers)))
            try:
                self._store.put(key, self._stream.packets)
            except OSError as error:  # no fault of the scene's
                raise RenderError(f"could not write to {self._store.folder}: {error.strerror or error}") from error
        self._stream, self._pictures = None, 0
