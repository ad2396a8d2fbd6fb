"""Render a lecture or take a still, from Python. The command line is a thin layer over these."""

import base64
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING
from weakref import WeakSet

from PIL.Image import Image

from seqbayes.errors import LectureError
from seqbayes.export.folder import write_whole
from seqbayes.export.publish import FORMATS, check_folder, publish
from seqbayes.lecture.files import expanded
from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.messages import unknown
from seqbayes.paint.vector.svg import svg
from seqbayes.planning import Progress, has_own_code, narrator_for, opened_cache, planned, played, rehearsed, with_still
from seqbayes.receipts import Receipt, Receipts
from seqbayes.resources import import_with_manim
from seqbayes.store import Store
from seqbayes.story.beat import QUALITIES, Beat, Quality
from seqbayes.story.film import Film
from seqbayes.video.figure import cut_out, kinds_of, last_with, pages, whole
from seqbayes.video.pool import Pool, usual_jobs
from seqbayes.video.still import picture, sheet
from seqbayes.visuals.layout import Layout

if TYPE_CHECKING:
    from seqbayes.video.encoded_film import EncodedFilm

_browsed: WeakSet[Lecture] = WeakSet()  # the lectures of which a still has been taken


@dataclass(frozen=True)
class Rendered:
    """What `render` made. In Jupyter it shows as the film."""

    video: Path
    files: tuple[Path, ...]
    seconds: float  # of playing time
    redrawn: tuple[str, ...]  # the beats that were not wholly in the cache
    messages: tuple[str, ...]  # about what the film lacks, and other files in the folder

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.video.read_bytes()).decode()
        return f'<video controls style="max-width: 100%" src="data:video/mp4;base64,{data}"></video>'


def render(
    lecture: Lecture,
    folder: str | Path | None = None,
    *,
    to: str | Iterable[str] = "mp4",
    quality: str = "h",
    jobs: int | None = None,
    cache: bool = True,
    idle: bool = False,
    narrate: bool | None = None,
    progress: Progress | None = None,
    speaking: Progress | None = None,
) -> Rendered:
    """Write the film and the formats `to` into `folder` (default: out/<lecture name>).

    `idle` adds each scene's idle loop to the clips, and `narrate` overrides the lecture's setting of that name.
    `progress` is called with the frames drawn and the frames to draw; `speaking`, before that, with the sentences.
    """
    formats = {name.strip().lower() for name in (to.split(",") if isinstance(to, str) else to)}
    if idle:
        formats.add("clips")
    for name in formats - set(FORMATS):
        raise unknown("format", name, FORMATS)
    if jobs is not None and not 1 <= jobs <= 256:
        raise LectureError(f"jobs: expected a number from 1 to 256, not {jobs}.")
    lecture = lecture if narrate is None else lecture.vary({"narrate": narrate})
    folder = expanded(Path(folder or Path("out", lecture.name)))
    check_folder(folder)
    size, jobs = _quality(quality).showing(Layout.of(lecture.problem.settings.view).frame), jobs or usual_jobs()
    with opened_cache(used=cache) as store:
        receipts, redrawn, remarks = (
            Receipts(store, lecture, folder, (sorted(formats), size, idle)),
            list[str](),
            list[str](),
        )
        if not (made := receipts.find()):
            handout = import_with_manim("seqbayes.handout.document").handout(lecture) if "handout" in formats else b""
            with _encoded(lecture, size, store, jobs, idle, progress, speaking) as (encoded, redrawn):
                published, film = publish(encoded, formats, folder, handout), encoded.film
            made = Receipt(published.checksums, sum(beat.frames for beat in film.beats) / size.fps, [*film.messages])
            if not (remarks := published.messages):  # those are about the folder, which has to be looked at again
                receipts.keep(made)
    files = tuple(folder / name for name in made.checksums)
    return Rendered(folder / "lecture.mp4", files, made.seconds, tuple(redrawn), (*made.messages, *remarks))


@contextmanager
def _encoded(
    lecture: Lecture,
    size: Quality,
    store: Store,
    jobs: int,
    idle: bool,
    progress: Progress | None,
    speaking: Progress | None,
) -> Iterator[tuple[EncodedFilm, list[str]]]:
    """The film, with the beats that had to be drawn. What Manim has drawn is kept only meanwhile."""
    with ExitStack() as meanwhile:
        with Pool(jobs) as pool:
            from seqbayes.video.drawn_encoder import DrawnEncoder  # slow to import, and a still needs no encoder
            from seqbayes.video.encoded_film import EncodedFilm

            narrator, drawn = narrator_for(lecture, store), None
            if has_own_code(lecture):
                drawn = Store(Path(meanwhile.enter_context(TemporaryDirectory(prefix="seqbayes-"))))
                with DrawnEncoder(size, drawn) as encoder:
                    film = played(lecture, size, encoder=encoder, narrator=narrator)
            else:
                film = rehearsed(lecture, size, None, narrator, jobs, speaking) if narrator else played(lecture, size)
            encoded = EncodedFilm(film, store, drawn=drawn, idle=idle)
            redrawn = encoded.render(pool, progress)
        yield encoded, redrawn


def still(
    lecture: Lecture, beat: str | None = None, *, quality: str = "h", frame: int = -1, panel: str | None = None
) -> Image:
    """A frame of a beat, by default its last; without a beat, a labelled sheet of every beat's last frame.

    With a `panel`, "weights", "data" or "variance", only that plot, on a transparent ground.
    """
    size = _quality(quality)
    if beat is None and panel is None:
        return sheet(planned(lecture, size, None, timed=False))
    film, found = _found(lecture, beat, panel, size, frame)
    if panel is not None:
        return cut_out(found, panel, frame).image(size.height / film.frame.height)
    return picture(found, frame, film.quality)


def save_still(
    lecture: Lecture,
    file: str | Path,
    beat: str | None = None,
    *,
    quality: str = "h",
    frame: int = -1,
    panel: str | None = None,
) -> Path:
    """Write a `still` as PNG, or in vectors as SVG or PDF. A PDF with no beat and no panel has a page for each beat."""
    path, size = expanded(Path(file)), _quality(quality)
    if (kind := path.suffix.lower()) == ".png":
        still(lecture, beat, quality=quality, frame=frame, panel=panel).save(made := BytesIO(), "PNG", compress_level=3)
        data = made.getvalue()
    elif kind not in (".svg", ".pdf"):
        raise LectureError(f"{path}: a still's name must end in .png, .svg or .pdf")
    elif beat is not None or panel is not None:
        film, found = _found(lecture, beat, panel, size, frame)
        shown = whole(film, found, frame) if panel is None else cut_out(found, panel, frame)
        data = svg(*shown).encode() if kind == ".svg" else pages(film, [shown], shown.view)
    elif kind == ".pdf":
        film = planned(lecture, size, None, timed=False)
        data = pages(film, (whole(film, each) for each in film.beats))
    else:
        raise LectureError(f"{path}: an SVG holds one picture. Name it with --beat or --panel.")
    write_whole(path, data)
    return path


def _found(lecture: Lecture, beat: str | None, panel: str | None, size: Quality, frame: int) -> tuple[Film, Beat]:
    if panel is not None:
        kinds_of(panel)
    if beat is None:
        assert panel is not None
        beat = last_with(planned(lecture, size, None, timed=False), panel).id
    only = None
    if "." in beat:  # the other scenes need not be played, nor the rest of this one unless more stills seem likely
        only = beat.partition(".")[0] if lecture in _browsed and not has_own_code(lecture) else beat
        _browsed.add(lecture)
    film = planned(lecture, size, only, timed=frame not in (0, -1))
    found = (film if film.beats else planned(lecture, size, None, timed=False)).beat(beat)
    if not -found.frames <= frame < found.frames:
        raise LectureError(f"frame: {found.id} has frames 0 to {found.frames - 1}, not {frame}.")
    return film, with_still(lecture, size, only, found, frame, timed=True)


def plan(lecture: Lecture, quality: str = "h", scene: str | None = None) -> Film:
    """The lecture's beats, or one scene's, with no video made. Scene files of the lecturer's own are run each time."""
    return planned(lecture, _quality(quality), scene, timed=True)


def _quality(name: str) -> Quality:
    if name not in QUALITIES:
        raise unknown("quality", name, QUALITIES)
    return QUALITIES[name]
