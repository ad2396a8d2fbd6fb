"""Render a lecture or take a still, from Python. The command line is a thin layer over these."""

import base64
from collections.abc import Callable, Iterable, Iterator
from contextlib import chdir, contextmanager, nullcontext
from dataclasses import dataclass
from functools import lru_cache
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL.Image import Image

from seqbayes.errors import LectureError, RenderError
from seqbayes.export.publish import FORMATS, check_folder, publish
from seqbayes.lecture.files import expanded
from seqbayes.lecture.lecture import Lecture
from seqbayes.lecture.messages import unknown
from seqbayes.resources import ASSETS
from seqbayes.stage.beat import QUALITIES
from seqbayes.stage.film import Film, write_film
from seqbayes.video.pool import Pool, cores
from seqbayes.video.still import picture, sheet
from seqbayes.video.store import Store, cache_cap, cache_folder

_ELSEWHERE = "SEQBAYES_CACHE names another folder."


@dataclass(frozen=True)
class Rendered:
    """What `render` made. In Jupyter it shows as the film."""

    video: Path
    files: tuple[Path, ...]
    seconds: float  # of playing time
    redrawn: tuple[str, ...]  # the beats that were not wholly in the cache
    messages: tuple[str, ...]  # about other files in the folder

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
    progress: Callable[[int, int], None] | None = None,
) -> Rendered:
    """Write the film and the formats `to` into `folder` (default: out/<lecture name>).

    `idle` adds each scene's idle loop to the clips. `progress` is called with the frames drawn and the frames to draw.
    """
    from seqbayes.video.footage import Reel  # a still needs no encoder

    formats = {name.strip().lower() for name in (to.split(",") if isinstance(to, str) else to)}
    if idle:
        formats.add("clips")
    for name in formats - set(FORMATS):
        raise unknown("format", name, FORMATS)
    if jobs is not None and not 1 <= jobs <= 256:
        raise LectureError(f"jobs: expected a number from 1 to 256, not {jobs}.")
    folder = expanded(Path(folder or Path("out", lecture.name)))
    check_folder(folder)
    with _store(cache) as store:
        with Pool(jobs or min(cores(), 16)) as pool:
            film = plan(lecture, quality)
            reel = Reel(film, store, idle=idle)
            redrawn = reel.render(pool, progress)
        published = publish(reel, formats, folder)
    seconds = sum(beat.frames for beat in film.beats) / film.quality.fps
    return Rendered(folder / "lecture.mp4", tuple(published.files), seconds, tuple(redrawn), tuple(published.messages))


def still(lecture: Lecture, beat: str | None = None, *, quality: str = "h", frame: int = -1) -> Image:
    """A frame of a beat, by default its last; without a beat, a labelled sheet of every beat's last frame."""
    if beat is None:
        return sheet(plan(lecture, quality))
    scene = beat.partition(".")[0]
    alone = "." in beat and scene in (name for name, _ in lecture.scenes)  # then the other scenes need not be written
    film = plan(lecture, quality, scene if alone else None)
    found = film.beat(beat)
    if not -found.frames <= frame < found.frames:
        raise LectureError(f"frame: {found.id} has frames 0 to {found.frames - 1}, not {frame}.")
    return picture(found.cast(frame), film.quality)


@lru_cache(4)
def plan(lecture: Lecture, quality: str = "h", scene: str | None = None) -> Film:
    """The lecture's beats, or one scene's, with nothing drawn yet."""
    if quality not in QUALITIES:
        raise unknown("quality", quality, QUALITIES)
    # Manim reads ./manim.cfg as it is imported. Nothing in it applies to our frames, and a stranger's may be broken.
    with chdir(ASSETS) if Path("manim.cfg").exists() else nullcontext():
        import_module("seqbayes.stage.scene")
    return write_film(lecture, QUALITIES[quality], scene)


@contextmanager
def _store(cache: bool) -> Iterator[Store]:
    cap = cache_cap()
    try:
        place = nullcontext(cache_folder()) if cache else TemporaryDirectory(prefix="seqbayes-")
    except RuntimeError:
        raise LectureError(f"cache: there is no home folder to keep it in. {_ELSEWHERE}") from None
    with place as folder:
        store = Store(Path(folder))
        try:
            check_folder(store.folder)
        except LectureError as error:
            raise LectureError(f"cache: {error}. {_ELSEWHERE}") from error
        try:
            store.folder.mkdir(parents=True, exist_ok=True)
            yield store
            store.trim(cap)
        except OSError as error:
            raise RenderError(f"cache: could not write to {folder}: {error.strerror or error}. {_ELSEWHERE}") from error
