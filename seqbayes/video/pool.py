"""Worker processes. They start from a module of their own, so a caller's script needs no `__main__` guard."""

import os
import pickle
import subprocess
from collections.abc import Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from queue import SimpleQueue
from typing import Self

from seqbayes import children
from seqbayes.errors import RenderError
from seqbayes.video.chunk import Chunk

_ENVIRONMENT = {
    "OPENBLAS_NUM_THREADS": "1",
    "OMP_NUM_THREADS": "1",
    "VECLIB_MAXIMUM_THREADS": "1",
    # Else glibc hands each frame's arrays back to the system, and the next frame faults them in again.
    "MALLOC_MMAP_THRESHOLD_": str(2**25),
    "MALLOC_TRIM_THRESHOLD_": str(2**27),
}


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def usual_jobs() -> int:
    return min(cores(), 16)


class Pool:
    """Workers load on the spare cores while the lecture is planned; the rest start if there is work for them.

    Leaving the `with` ends them at once.
    """

    def __init__(self, jobs: int) -> None:
        self._jobs, self._threads = jobs, ThreadPoolExecutor(jobs)
        self._workers: list[subprocess.Popen[bytes]] = []
        self._idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self._grow_to(cores() - 1)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.kill()
        self._threads.shutdown()
        for worker in self._workers:
            with suppress(OSError), worker:  # closes its pipes and waits for it
                pass

    def encode(self, chunks: Mapping[str, Chunk]) -> Iterator[tuple[str, list[bytes]]]:
        """Yield each key with its packets as it is finished."""
        self._grow_to(len(chunks))
        longest_first = sorted(chunks, key=lambda key: -chunks[key].moving)
        # Only `as_completed` holds the futures, and it lets go of each as it is yielded.
        for future in as_completed({self._threads.submit(self._run, key, chunks[key]) for key in longest_first}):
            yield future.result()

    def _grow_to(self, count: int) -> None:
        while len(self._workers) < min(count, self._jobs):
            self._workers.append(children.start("seqbayes.video.worker", _ENVIRONMENT))
            self._idle.put(self._workers[-1])

    def _run(self, key: str, chunk: Chunk) -> tuple[str, list[bytes]]:
        worker = self._idle.get()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(pickle.dumps(chunk), worker.stdin)  # twice, so that receiving it imports nothing
            worker.stdin.flush()
            result = pickle.load(worker.stdout)
        except EOFError, OSError, pickle.UnpicklingError:
            worker.kill()  # if it is alive but garbled, waiting for it would never end
            raise RenderError(
                f"A worker stopped (status {worker.wait()}). If memory ran out, use fewer --jobs. "
                "The next run resumes from the finished beats."
            ) from None
        finally:
            self._idle.put(worker)
        if isinstance(result, Exception):
            raise result
        return key, result
