"""Worker processes. They start from a module of their own, so a caller's script needs no `__main__` guard."""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator, Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from queue import SimpleQueue

import cloudpickle

from seqbayes.errors import RenderError
from seqbayes.video.piece import Piece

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


def encode_all(pieces: Mapping[str, Piece], jobs: int) -> Generator[tuple[str, list[bytes]], None, None]:
    """Yield each key with its packets as it is finished. Closing the iterator ends the workers at once."""
    workers = [_start() for _ in range(min(jobs, len(pieces)))]
    idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
    for worker in workers:
        idle.put(worker)

    def run(key: str) -> tuple[str, list[bytes]]:
        worker = idle.get()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump(cloudpickle.dumps(pieces[key]), worker.stdin)  # by value for a lecturer's own visuals
            worker.stdin.flush()
            result = pickle.load(worker.stdout)
        except (EOFError, OSError, pickle.UnpicklingError):
            worker.kill()  # if it is alive but garbled, waiting for it would never end
            raise RenderError(
                f"A worker stopped (status {worker.wait()}). If memory ran out, use fewer --jobs. "
                "The next run resumes from the finished beats."
            ) from None
        finally:
            idle.put(worker)
        if isinstance(result, Exception):
            raise result
        return key, result

    threads = ThreadPoolExecutor(max(len(workers), 1))
    try:
        longest_first = sorted(pieces, key=lambda key: -pieces[key].moving)
        # Only `as_completed` holds the futures, and it lets go of each as it is yielded.
        for future in as_completed({threads.submit(run, key) for key in longest_first}):
            yield future.result()
    finally:
        threads.shutdown(wait=False, cancel_futures=True)
        for worker in workers:
            worker.kill()
        threads.shutdown()
        for worker in workers:
            with suppress(OSError), worker:  # closes its pipes and waits for it
                pass


def _start() -> "subprocess.Popen[bytes]":
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "seqbayes.video.worker"],  # -P: the lecturer's folder cannot shadow a module
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | _ENVIRONMENT,
        start_new_session=True,  # Ctrl-C is for the parent, which ends them
    )
