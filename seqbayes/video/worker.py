"""A worker process: pieces in on standard input, packets out on standard output."""

import os
import pickle
import sys
from queue import SimpleQueue
from threading import Thread


def main() -> None:
    results, sys.stdout = sys.stdout.buffer, sys.stderr
    jobs: SimpleQueue[bytes] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                jobs.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the pipe closes when the parent ends, however it ends

    Thread(target=listen, daemon=True).start()
    from seqbayes.video.encode import encode  # slow to import, so after the listener has started

    while True:
        pickle.dump(encode(pickle.loads(jobs.get())), results)
        results.flush()


if __name__ == "__main__":
    main()
