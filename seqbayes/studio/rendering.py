"""A render of the draft, in a process of its own: it can be cancelled, and the page stays quick meanwhile."""

import _thread
import json
import os
import pickle
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from seqbayes import children
from seqbayes.errors import described

Report = dict[str, Any]
_PATIENCE = 10  # seconds


class Rendering:
    """Its `report` has a stage: starting, speaking, drawing and writing, then done, failed or cancelled."""

    def __init__(self, order: tuple[object, ...], changed: Callable[[], None]) -> None:
        self.report: Report = {"stage": "starting"}
        self._process = children.start(__name__, {})
        self._thread = threading.Thread(target=self._follow, args=(pickle.dumps(order), changed), daemon=True)
        self._cancelled = False
        self._thread.start()

    @property
    def running(self) -> bool:
        return self.report["stage"] not in ("done", "failed", "cancelled")

    def cancel(self) -> None:
        """As by Ctrl-C: earlier outputs stay whole, and the next render resumes from the finished beats."""
        assert self._process.stdin
        self._cancelled = True
        with suppress(OSError):
            self._process.stdin.close()
        (timer := threading.Timer(_PATIENCE, self._process.kill)).daemon = True
        timer.start()

    def end(self) -> None:
        self.cancel()
        self._thread.join()

    def _follow(self, order: bytes, changed: Callable[[], None]) -> None:
        process, last = self._process, None
        assert process.stdin and process.stdout
        with suppress(OSError, ValueError):  # it has been cancelled already
            pickle.dump(order, process.stdin)
            process.stdin.flush()
        for report in map(json.loads, process.stdout):
            if report["stage"] in ("done", "failed"):
                last = report
            else:
                self.report = report
                changed()
        with suppress(OSError), process:  # closes its pipes and waits for it
            pass
        stopped = {"stage": "failed", "messages": [f"The render stopped (status {process.returncode})."]}
        self.report = last or ({"stage": "cancelled"} if self._cancelled else stopped)
        changed()


def _main() -> None:
    orders, reports = children.pipes()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if hasattr(os, "nice"):
        os.nice(10)

    def interrupt() -> None:
        os.read(orders.fileno(), 1)  # the pipe closes to cancel, or when the studio ends
        if hasattr(signal, "pthread_kill"):
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGINT)
        else:
            _thread.interrupt_main()

    def report(stage: str, **more: object) -> None:
        with suppress(OSError):
            os.write(reports.fileno(), json.dumps({"stage": stage, **more}).encode() + b"\n")

    with suppress(KeyboardInterrupt, EOFError, pickle.UnpicklingError):
        order = pickle.load(orders)
        threading.Thread(target=interrupt, daemon=True).start()
        try:
            _render(report, *pickle.loads(order))
        except Exception as error:
            report("failed", messages=[described(error)])
        signal.signal(signal.SIGINT, signal.SIG_IGN)


def _render(report: Callable[..., None], lecture: Any, folder: Path, formats: list[str], quality: str) -> None:
    from seqbayes.api import render

    done = render(
        lecture,
        folder,
        to=formats,
        quality=quality,
        progress=lambda drawn, total: report("drawing" if drawn < total else "writing", share=drawn / max(total, 1)),
        speaking=lambda said, total: report("speaking", share=said / total),
    )
    report("done", files=[path.relative_to(folder).as_posix() for path in done.files], messages=done.messages)


if __name__ == "__main__":
    _main()
