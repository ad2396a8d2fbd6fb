"""Compress stills on other threads while the next is being drawn."""

import io
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

from PIL.Image import Image

THREADS = 3


def png(image: Image) -> bytes:
    file = io.BytesIO()
    image.save(file, "PNG", compress_level=2)
    return file.getvalue()


def compressed(images: Iterable[Image], compress: Callable[[Image], bytes] = png) -> Iterator[bytes]:
    """In order. Unlike `Executor.map`, this holds only a few images at a time."""
    pending: deque[Future[bytes]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for image in images:
            pending.append(pool.submit(compress, image))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
