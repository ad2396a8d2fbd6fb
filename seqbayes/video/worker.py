"""A worker process: chunks in on standard input, packets or an error out on standard output."""

import gc
import os
import pickle
import traceback
from queue import SimpleQueue
from threading import Thread

from seqbayes.children import pipes
from seqbayes.errors import LectureError, RenderError


def main() -> None:
    pipe, results = pipes()
    jobs: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(pipe))
        finally:
            os._exit(0)  # the pipe closes when the parent ends, however it ends

    Thread(target=listen, daemon=True).start()
    from seqbayes.video.encode import encode  # slow to import, so after the listener has started

    gc.freeze()
    gc.set_threshold(50_000)  # a frame makes thousands of objects, and hardly a cycle
    while True:
        result: list[bytes] | Exception
        try:
            result = encode(pickle.loads(jobs.get()))
        except LectureError as error:
            result = error
        except Exception:
            result = RenderError(f"A frame could not be drawn.\n{traceback.format_exc().rstrip()}")
        pickle.dump(result, results)
        results.flush()


if __name__ == "__main__":
    main()
