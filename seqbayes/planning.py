"""From a lecture to its film's beats, with whatever has to be spoken or drawn by Manim on the way."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import RLock
from typing import TYPE_CHECKING

from seqbayes.errors import LectureError, RenderError
from seqbayes.export.folder import check_folder
from seqbayes.lecture.lecture import Lecture
from seqbayes.resources import import_with_manim
from seqbayes.store import Store, cache_cap, cache_folder
from seqbayes.story.beat import Beat, DrawnFrames, Quality
from seqbayes.story.film import Film
from seqbayes.video.pool import usual_jobs

if TYPE_CHECKING:
    from seqbayes.sound.narrator import Narrator
    from seqbayes.stage.drawn import Encoder

Progress = Callable[[int, int], None]  # how many are done, of how many

_playing = RLock()  # Manim's settings are global
_ELSEWHERE = "SEQBAYES_CACHE names another folder."


def planned(lecture: Lecture, quality: Quality, only: str | None, *, timed: bool, keep: int | None = None) -> Film:
    """With no video. Unless the beats must be `timed`, nothing new is spoken: their ends do not depend on it."""
    if not narrates(lecture):
        return (played if has_own_code(lecture) else _remembered)(lecture, quality, only, keep=keep)
    with opened_cache(used=True) as store:
        narrator = narrator_for(lecture, store)
        if narrator and not has_own_code(lecture):
            return rehearsed(lecture, quality, only, narrator, usual_jobs() if timed else 0)
        return played(lecture, quality, only, keep=keep, narrator=narrator)


def with_still(lecture: Lecture, quality: Quality, only: str | None, beat: Beat, frame: int, *, timed: bool) -> Beat:
    """A beat that was `planned` in this way, played again if it has no picture of that frame."""
    if beat.has_picture(frame):
        return beat
    move, index = beat.locate(frame)
    assert isinstance(move, DrawnFrames)
    return planned(lecture, quality, only, timed=timed, keep=move.start + index).beat(beat.id)


def played(
    lecture: Lecture,
    quality: Quality,
    only: str | None = None,
    *,
    encoder: Encoder | None = None,
    keep: int | None = None,
    narrator: Narrator | None = None,
) -> Film:
    with _playing:
        write_film = import_with_manim("seqbayes.stage.film").write_film
        film: Film = write_film(lecture, quality, only, encoder, keep, narrator)
    return replace(film, messages=(*film.messages, *narrator.messages), credits=narrator.credits) if narrator else film


_remembered = lru_cache(4)(played)


def rehearsed(
    lecture: Lecture,
    quality: Quality,
    only: str | None,
    narrator: Narrator,
    jobs: int,
    progress: Progress | None = None,
) -> Film:
    """A rehearsal finds the sentences that the cache lacks, so that they can be spoken side by side."""
    with narrator.rehearsal() as unspoken:
        film = played(lecture, quality, only, narrator=narrator)
    if not (unspoken and jobs):
        return film
    for done, _ in enumerate(narrator.speak_all(unspoken, jobs), 1):
        if progress:
            progress(done, len(unspoken))
    return played(lecture, quality, only, narrator=narrator)


def narrator_for(lecture: Lecture, store: Store) -> Narrator | None:
    if not narrates(lecture):
        return None
    from seqbayes.sound.narrator import Narrator

    narrator = Narrator(store)
    for _, problem in lecture.scenes:
        if problem.settings.narrate:
            narrator.prepare(problem.settings)
    return narrator


def has_own_code(lecture: Lecture) -> bool:
    return any(entry.file for entry in lecture.entries)


def narrates(lecture: Lecture) -> bool:
    return any(lecture.settings_of(entry).get("narrate") for entry in lecture.entries)


@contextmanager
def opened_cache(*, used: bool) -> Iterator[Store]:
    """If it is not to be `used`, an empty one for the while."""
    cap = cache_cap()
    try:
        place = nullcontext(cache_folder()) if used else TemporaryDirectory(prefix="seqbayes-")
    except RuntimeError:
        raise LectureError(f"cache: there is no home folder to keep it in. {_ELSEWHERE}") from None
    with place as folder:
        store = Store(Path(folder))
        try:
            check_folder(store.folder)
        except LectureError as error:
            raise LectureError(f"cache: {error}. {_ELSEWHERE}") from error
        try:
            yield store
            store.trim(cap)
        except OSError as error:
            raise RenderError(f"cache: could not write to {folder}: {error.strerror or error}. {_ELSEWHERE}") from error
