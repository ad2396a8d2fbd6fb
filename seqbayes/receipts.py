"""A note in the cache of what a render has made. While that is intact, the same render has nothing to do."""

import json
import sys
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple

import seqbayes_core
from seqbayes.export.folder import unchanged_files
from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.problem import Problem
from seqbayes.paint.typeset import installed_fonts
from seqbayes.planning import has_own_code
from seqbayes.resources import ASSETS, SCENES
from seqbayes.store import Store
from seqbayes.visuals.plotter import plotter_of


class Receipt(NamedTuple):
    checksums: dict[str, int]  # of the files that it wrote
    seconds: float
    messages: list[str]


class Receipts:
    """For one lecture and the render's `options`. With a scene of her own there are none: it may read anything."""

    def __init__(self, store: Store, lecture: Lecture, folder: Path, options: object) -> None:
        self._store, self._lecture, self._folder, self._options = store, lecture, folder, options
        self._key = None if has_own_code(lecture) else self._of_all_that_is_read()

    def find(self) -> Receipt | None:
        if self._key and (kept := self._store.get(self._key)):
            receipt = Receipt(*json.loads(kept[0]))
            with suppress(OSError):
                return receipt if receipt.checksums.items() <= unchanged_files(self._folder).items() else None
        return None

    def keep(self, receipt: Receipt) -> None:
        """Unless a file was saved during the render."""
        if self._key and self._key == self._of_all_that_is_read():
            self._store.put(self._key, [json.dumps(receipt).encode()])

    def _of_all_that_is_read(self) -> str:
        lecture = self._lecture
        libraries = sorted(path.name for place in sys.path for path in Path(place).glob("*.dist-info"))
        scenes = [(entry.source, entry.options) for entry in lecture.entries], sorted(lecture.left_out)
        digest = sha256(ascii((self._options, libraries, installed_fonts(), scenes)).encode())
        problems = [lecture.problem, *(problem for _, problem in lecture.scenes)]
        for problem in problems:
            digest.update(b"".join(map(_as_read, (problem, *problem.variants))))
        ours = Path(__file__).parent, Path(seqbayes_core.__file__).parent, SCENES, ASSETS
        for named in (*ours, *lecture.files[1:]):
            for path in (named, *sorted(named.rglob("*"))):
                with suppress(OSError):
                    if path.is_file() and path.suffix != ".pyc":
                        with path.open("rb") as file:
                            digest.update(file_digest(file, "sha256").digest())
        return digest.hexdigest()[:32]


def _as_read(problem: Problem) -> bytes:
    """A lecture holds on to its data, colours and wording, even if their files have changed since."""
    plotter = plotter_of(problem)
    words = plotter.x_name, plotter.t_name, plotter.words.tables, problem.x_is_date, problem.messages
    numbers = problem.x, problem.t, problem.prior.rows
    return ascii((problem.settings, problem.model, problem.colors, words)).encode() + b"".join(
        a.tobytes() for a in numbers
    )
