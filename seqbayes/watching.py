"""Waits until one of a lecture's files is saved."""

import logging
import os
import sys
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from watchfiles import watch

from seqbayes.resources import is_installed, running_own_code

logging.getLogger("watchfiles").setLevel(logging.WARNING)  # Manim sends every library's chatter to standard output


class Watcher:
    """Besides the files that it is given, it watches those that a lecturer's own scene imports or reads."""

    def __init__(self) -> None:
        self._started = 0.0
        self._read: set[Path] = set()
        self._written: set[Path] = set()
        sys.addaudithook(self._note)

    def start(self) -> None:
        """From now on a save counts, also one that comes before `wait`."""
        self._started = time.time()

    def wait(self, named: Iterable[Path]) -> None:
        given = {*named, *(path for path in self._read - self._written if _is_editable(path))}
        files = {form for path in given for form in (path.absolute().parent.resolve() / path.name, path.resolve())}
        folders = {next(folder for folder in path.parents if folder.is_dir()) for path in files}
        for changes in watch(
            *folders,
            watch_filter=lambda _, path: Path(path) in files,
            recursive=False,
            ignore_permission_denied=True,
            yield_on_timeout=True,
            rust_timeout=500,
        ):
            if changes or any(map(self._was_saved, files)):
                return

    def _was_saved(self, path: Path) -> bool:
        with suppress(OSError):
            status = path.stat()
            return any(self._started <= moment <= time.time() for moment in (status.st_mtime, status.st_ctime))
        return False

    def _note(self, event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open" and running_own_code.get() and isinstance(arguments[0], str | Path):
            writing = arguments[2] & (os.O_WRONLY | os.O_RDWR)
            (self._written if writing else self._read).add(Path(arguments[0]).absolute())


def _is_editable(path: Path) -> bool:
    """Not a library's, and none of the system's own, which always look new."""
    return not is_installed(path) and not any(map(path.is_relative_to, ("/dev", "/proc", "/sys")))
