"""The lecture file in the studio: its changes, undoing them, and saving."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from seqbayes.errors import LectureError
from seqbayes.export.folder import write_whole
from seqbayes.lecture.files import parse_toml, read_text
from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.settings.document import Document, locate
from seqbayes.lecture.settings.draft import Draft, relative_to
from seqbayes.lecture.settings.keys import Layer, checked
from seqbayes.lecture.settings.writing import fresh, patched
from seqbayes.studio.folder import free_name, new_lecture_file

_MOST_UNDONE = 200


class Revision(NamedTuple):
    draft: Draft
    text: str  # of the file that it grew from
    key: str = ""  # the setting whose change made it
    gesture: str = ""  # all the changes of one drag, or of one spell of typing, are undone together


class Conflict(LectureError):
    """The file cannot be written without asking."""


class Editor:
    """A preset is saved as a new file in the working folder. The command line's changes are the first to be undone."""

    now: Revision

    def __init__(
        self, source: str | None, changes: Mapping[str, object], scenes: Sequence[str], *, trust: bool
    ) -> None:
        document = Document.read(locate(source))
        self.lecture = Lecture.load(source, trust=trust).only(*scenes)
        self.path = free_name(Path.cwd(), "lecture.toml") if document.is_preset else document.path
        self.folder = self.path.parent
        self.is_old = document.version == 1
        self._on_disk = self._asked_about = _contents(self.path)
        first = _revision(document.path, of_preset=document.is_preset)
        self._saved, self._undone, self._past = first.draft, list[Revision](), list[Revision]()
        self._stamps: dict[Path, int | None] = {}  # of the files that it names, as they were when first named
        self._take(first)
        self.change(first.draft.everywhere(relative_to(self.folder, checked(changes))))
        self._safe = self.draft  # what can be had again without the studio

    @property
    def draft(self) -> Draft:
        return self.now.draft

    @property
    def state(self) -> dict[str, object]:
        return {
            "name": self.path.name,
            "status": "changed" if self.draft != self._saved else "new" if self._on_disk is None else "saved",
            "undo": bool(self._past),
            "redo": bool(self._undone),
        }

    @property
    def unsaved(self) -> Layer:
        """What the pages have changed since. None stands for a setting that has been taken out."""
        changes: Layer = {}
        layers = zip((self._safe.top, *self._safe.scenes), (self.draft.top, *self.draft.scenes), strict=False)
        for number, (old, new) in enumerate(layers):
            place = f"scene {number}: " * bool(number)
            changes |= {place + key: new.get(key) for key in old | new if old.get(key) != new.get(key)}
        return changes

    def lecture_of(self, draft: Draft, *, reread: bool = False) -> Lecture:
        return self.lecture.restated(Document.of(draft.table, self.path), reread=reread)

    def change(self, draft: Draft, key: str = "", gesture: str = "") -> None:
        if draft != self.draft:
            self._advance(Revision(draft, self.now.text, key, gesture))

    def undo(self) -> None:
        self._step(self._past, self._undone)

    def redo(self) -> None:
        self._step(self._undone, self._past)

    def save(self, *, overwrite: bool = False, name: str | None = None) -> None:
        """To `overwrite` is the answer to the latest `Conflict`, and holds only for the file as it then was."""
        path = self.path if name is None else new_lecture_file(self.folder, name)
        try:
            text = patched(self.now.text, self.draft)
        except LectureError as error:
            if name is None:
                raise Conflict(f"{error} Save them under another name, without its comments.") from None
            text = fresh(self.draft)
        found = _contents(path)
        if found not in (None, self._on_disk, self._asked_about if overwrite else None):
            self._asked_about = found
            raise Conflict(f"{path.name} has changed on disk since it was opened here.")
        data = text.encode("utf-8-sig" if (found or b"").startswith("\ufeff".encode()) else "utf-8")
        write_whole(Path(os.path.realpath(path)), data)
        self.path, self.is_old = path, False
        self._in_step(data)
        self.now = self.now._replace(draft=replace(self.draft, of_preset=False), gesture="")

    def load(self) -> None:
        """Take the file as it now is. That can be undone."""
        found, version = _contents(self.path), Document.read(self.path).version
        self._advance(_revision(self.path))
        self.is_old = version == 1
        self._in_step(found)

    def look_again(self) -> None:
        """Follow what has been saved elsewhere: the files that the lecture names, and its own unless it is changed."""
        if (
            self.draft == self._saved
            and self._on_disk is not None
            and _contents(self.path) not in (None, self._on_disk)
        ):
            self.load()
        if (stamps := {file: _modified(file) for file in self._stamps}) != self._stamps:
            self.lecture, self._stamps = self.lecture_of(self.draft, reread=True), stamps

    def _in_step(self, on_disk: bytes | None) -> None:
        self._on_disk, self._saved, self._safe = on_disk, self.draft, self.draft

    def _advance(self, revision: Revision) -> None:
        before = self.now
        self._take(revision)
        if not revision.gesture or revision.gesture != before.gesture:
            self._past = [*self._past[1 - _MOST_UNDONE :], before._replace(gesture="")]
        self._undone.clear()

    def _step(self, source: list[Revision], other: list[Revision]) -> None:
        if source:
            before = self.now
            self._take(source[-1])
            other.append(before._replace(gesture=""))
            source.pop()

    def _take(self, revision: Revision) -> None:
        lecture = self.lecture_of(revision.draft)
        self.entries = lecture.entries  # a scene file that is not trusted is refused here
        self.lecture, self.now = lecture, revision
        self._stamps = {file: _modified(file) for file in lecture.files[1:]} | self._stamps


def _revision(path: Path, *, of_preset: bool = False) -> Revision:
    text = read_text(path)
    return Revision(Draft.of(parse_toml(text), of_preset=of_preset).in_current_format(), text)


def _contents(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return None
    except OSError as error:
        raise LectureError(f"Cannot read {path.name}: {error.strerror}.") from None


def _modified(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None
