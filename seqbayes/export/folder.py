"""The output folder: files are staged, then moved into place, and nothing of the lecturer's is lost.

A hidden record holds a checksum of each file that we wrote. Only a file that matches it is replaced or removed.
Paths always come from listing the folder and never from the record, so a doctored record cannot lead outside.
"""

import json
import os
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple
from uuid import uuid4

from filelock import FileLock

from seqbayes.errors import LectureError

RECORD = ".seqbayes.json"
LOCK = ".seqbayes.lock"
STAGING = ".seqbayes-staging"
SUBFOLDERS = ("clips", "slides", "pptx")


class Stamp(NamedTuple):
    """A file as we wrote it."""

    size: int
    modified: int  # nanoseconds; while it is unchanged, the file need not be read
    checksum: int
    edition: str  # equal for files made from the same film


@contextmanager
def scratch_file(folder: Path) -> Iterator[Path]:
    """An empty hidden file. In a folder that Windows protects, `tempfile` would try two billion other names."""
    path = folder / f".seqbayes-{uuid4().hex}"
    path.touch(exist_ok=False)
    try:
        yield path
    finally:
        path.unlink(missing_ok=True)


def write_whole(path: Path, data: bytes) -> None:
    """All of it, or else the file stays as it was."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with scratch_file(path.parent) as whole:
            whole.write_bytes(data)
            if path.is_file():
                shutil.copymode(path, whole)
            whole.replace(path)
    except OSError as error:
        raise LectureError(f"could not write {path}: {error.strerror or error}") from error


def check_folder(folder: Path) -> None:
    """Refuse a folder that cannot be made or written to. Nothing is left behind."""
    try:
        nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.lexists(path))
        with scratch_file(nearest):
            pass
    except (OSError, ValueError) as error:
        raise LectureError(f"cannot write to {folder}: {getattr(error, 'strerror', error)}") from error


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb") as file:
        while block := file.read(1 << 18):
            total = zlib.crc32(block, total)
    return total


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty hidden folder inside `folder`. Another render into the same folder waits for its turn."""
    folder.mkdir(parents=True, exist_ok=True)
    stage = folder / STAGING
    with FileLock(folder / LOCK):  # the system releases it if we are killed
        if stage.is_symlink() or stage.is_file():
            stage.unlink()
        shutil.rmtree(stage, ignore_errors=True)
        stage.mkdir()
        try:
            yield stage
        finally:
            shutil.rmtree(stage, ignore_errors=True)


class Delivery(NamedTuple):
    kept: dict[str, str]  # names that held something of the lecturer's, and where that is now
    outdated: list[str]  # our files that remain from another edition


def deliver(stage: Path, checksums: dict[str, int], edition: str, superseded: Callable[[str], bool]) -> Delivery:
    """Move the staged files named in `checksums` into place, in that order, and remove our `superseded` ones."""
    folder = stage.parent
    ours = _ours(folder)
    new = {name: _stamp(stage / name, total, edition) for name, total in checksums.items()}
    stale = [name for name in ours if name not in new and superseded(name)]
    remaining = {name: stamp for name, stamp in ours.items() if name not in new and name not in stale}

    # All writing comes before the first move, so a full disk changes nothing. While files move, the record
    # lists both versions of each, so after a kill neither is mistaken for the lecturer's.
    _write_record(stage / "during", [*ours.items(), *new.items()])
    _write_record(stage / "after", [*remaining.items(), *new.items()])
    (stage / "during").replace(folder / RECORD)

    kept = {}
    for name in SUBFOLDERS:
        if (stage / name).exists():
            if os.path.lexists(folder / name) and not _is_folder(folder / name):
                kept[name] = _set_aside(folder, name)
            (folder / name).mkdir(exist_ok=True)
    for name in new:
        if os.path.lexists(folder / name) and name not in ours:
            kept[name] = _set_aside(folder, name)
        (stage / name).replace(folder / name)
    for name in stale:
        (folder / name).unlink()
    (stage / "after").replace(folder / RECORD)
    return Delivery(kept, [name for name, stamp in remaining.items() if stamp.edition != edition])


def contents(folder: Path) -> list[str]:
    """The plain files in a folder and in our subfolders, as sorted relative names. Links are not followed."""
    places = [folder, *filter(_is_folder, (folder / name for name in SUBFOLDERS))]
    paths = (path for place in places for path in place.iterdir() if not path.is_symlink() and path.is_file())
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def unchanged_files(folder: Path) -> dict[str, int]:
    """The checksums of those that are still as we wrote them."""
    return {name: stamp.checksum for name, stamp in _ours(folder).items()}


def _is_folder(path: Path) -> bool:
    return not path.is_symlink() and path.is_dir()


def _stamp(path: Path, total: int, edition: str) -> Stamp:
    status = path.stat()
    return Stamp(status.st_size, status.st_mtime_ns, total, edition)


def _ours(folder: Path) -> dict[str, Stamp]:
    """The files that are still as we wrote them."""
    present = set(contents(folder))
    try:
        rows = json.loads((folder / RECORD).read_bytes()) if RECORD in present else []
        stamps = [(name, Stamp(*fields)) for name, *fields in rows if name in present]
    except ValueError, TypeError, RecursionError:  # without a record, everything counts as the lecturer's
        return {}
    return {name: stamp for name, stamp in stamps if _matches(folder / name, stamp)}


def _matches(path: Path, stamp: Stamp) -> bool:
    status = path.stat()
    return status.st_size == stamp.size and (status.st_mtime_ns == stamp.modified or checksum(path) == stamp.checksum)


def _write_record(path: Path, stamps: list[tuple[str, Stamp]]) -> None:
    path.write_text(json.dumps([[name, *stamp] for name, stamp in stamps]), encoding="utf-8")


def _set_aside(folder: Path, name: str) -> str:
    path = folder / name
    candidates = (path.with_name(f"{path.stem}.kept-{number}{path.suffix}") for number in count(1))
    free = next(candidate for candidate in candidates if not os.path.lexists(candidate))
    return path.rename(free).relative_to(folder).as_posix()
