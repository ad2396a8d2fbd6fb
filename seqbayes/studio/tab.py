"""One open page: what it wants to see, and what it has been sent."""

import json
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from io import BytesIO

from PIL.Image import Image

from seqbayes.paint.geometry import FRAME, Box
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.story.beat import Quality

_FRAME, _SETTLED = 1 / 60, 0.35  # seconds


class Tab:
    """It is sent a picture only once it has shown the one before, and then the latest: none waits in a queue.

    A picture goes as JPEG, and again as PNG if it stays.
    """

    def __init__(self, send: Callable[[str | bytes], object]) -> None:
        self._send = send
        self.view, self.size = "hidden", Quality(1280, 720, 0)
        self.scene, self.beat, self.share = 0, "", 1.0
        self.heard = 0  # how many messages it has sent
        self.stale, self.ready = True, True
        self._known: dict[str, object] = {}
        self._canvas: Canvas | None = None
        self._rough: Image | None = None
        self._sent, self._pictures = 0.0, 0

    @property
    def due_in(self) -> float:
        """Seconds until there is something to send."""
        if self.view == "hidden" or not (self.ready and (self.stale or self._rough)):
            return float("inf")
        return max(self._sent + (_FRAME if self.stale else _SETTLED) - time.monotonic(), 0)

    @property
    def final_picture(self) -> int | None:
        """The number of the latest that was sent, if no other is to follow."""
        return None if self.stale or self._rough else self._pictures

    def among[T](self, scenes: Sequence[T]) -> T:
        return scenes[min(max(self.scene, 0), len(scenes) - 1)]

    def look_at(self, view: str, height: int, best: Quality) -> None:
        """Pictures have the screen's own pixels, but no more than the film, and none beyond 1080p."""
        height = max(min(height, 1080), 180)
        self.size = best if height >= best.height else Quality(round(height * FRAME.width / FRAME.height), height, 0)
        self.view, self.stale = view, True

    def canvas(self, frame: Box) -> Canvas:
        width, height, _ = self.size.showing(frame)
        if self._canvas is None or self._canvas.pixels.shape[:2] != (height, width):
            self._canvas = Canvas(width, height)
        return self._canvas

    def say(self, **news: object) -> None:
        self._post(json.dumps(news))

    def update(self, state: dict[str, object]) -> None:
        """Send the parts that have changed."""
        if news := {name: part for name, part in state.items() if name not in self._known or self._known[name] != part}:
            self._known |= news
            self.say(**news)

    def show(self, make: Callable[[], Image | None]) -> None:
        if not self.stale:
            assert self._rough
            self._picture(self._rough, "PNG", compress_level=1)
            self._rough = None
            return
        self._sent, self.stale = time.monotonic(), False
        self._rough = make()
        if self._rough:
            self._picture(self._rough, "JPEG", quality=85, subsampling=0)

    def _picture(self, image: Image, kind: str, **options: int) -> None:
        """After a line that says which it is."""
        data, self._pictures = BytesIO(), self._pictures + 1
        data.write(json.dumps({"view": self.view, "heard": self.heard, "number": self._pictures}).encode() + b"\n")
        image.save(data, kind, **options)
        self.ready = False
        self._post(data.getvalue())

    def _post(self, message: str | bytes) -> None:
        with suppress(RuntimeError):  # the server has ended
            self._send(message)
