"""The lecture's folder, which is all that the page can name."""

import os
import re
from collections.abc import Iterator
from itertools import chain, count, islice
from pathlib import Path

from seqbayes.errors import LectureError
from seqbayes.export.folder import write_whole
from seqbayes.lecture.messages import listing, show
from seqbayes.lecture.settings.keys import Layer
from seqbayes.lecture.settings.kinds import is_toml_file
from seqbayes.lecture.settings.layers import anchored, paths

DATA_FILES = (".csv", ".tsv", ".txt", ".dat", ".xlsx", ".xls", ".ods")
_MOST_LOOKED_AT, _MOST_LISTED = 5_000, 200


def check_inside(folder: Path, changes: Layer) -> None:
    for key, path in paths(anchored(changes, folder)).items():
        if not _is_inside(folder, path):
            raise LectureError(f"{key} must lie in the lecture's folder. Copy it there, or name it in the file itself.")


def _is_inside(folder: Path, path: Path) -> bool:
    """A link counts as what it leads to. On Windows, even following another machine's path would contact it."""
    return path.is_relative_to(folder) and Path(os.path.realpath(path)).is_relative_to(os.path.realpath(folder))


def data_files(folder: Path) -> list[str]:
    """In the folder, or in one of its own."""
    found = islice(chain(folder.glob("[!.]*"), folder.glob("[!.]*/[!.]*")), _MOST_LOOKED_AT)
    tables = (path for path in found if path.suffix.lower() in DATA_FILES and _is_inside(folder, path))
    names = (path.relative_to(folder).as_posix() for path in tables if path.is_file())
    return sorted(islice(filter(str.isprintable, names), _MOST_LISTED), key=str.casefold)


def keep_upload(folder: Path, name: str, data: bytes) -> str:
    """The name that it gets. No other file is overwritten, and the same one is not kept twice."""
    if not _plain(name).lower().endswith(DATA_FILES):
        raise LectureError(f"data.file: the name of an upload must end in one of {listing(DATA_FILES)}.")
    for path in _numbered(folder / name):
        if not os.path.lexists(path):
            write_whole(path, data)
        elif path.is_symlink() or not path.is_file() or path.stat().st_size != len(data) or path.read_bytes() != data:
            continue
        break
    return path.name


def free_name(folder: Path, name: str) -> Path:
    return next(path for path in _numbered(folder / name) if not os.path.lexists(path))


def new_lecture_file(folder: Path, name: str) -> Path:
    path = folder / _plain(name if is_toml_file(name) else f"{name}.toml")
    if os.path.lexists(path):
        raise LectureError(f"{path.name} already exists and is left as it is. Choose another name.")
    return path


def _plain(name: str) -> str:
    if not name.isprintable() or len(name.encode()) > 200 or re.search(r'^\.|[<>:"/\\|?*]', name):
        raise LectureError(f"{show(name)} is no plain name for a file in the lecture's folder.")
    return name


def _numbered(path: Path) -> Iterator[Path]:
    return chain([path], (path.with_stem(f"{path.stem}-{number}") for number in count(2)))
