"""The whole film."""

from pathlib import Path

from seqbayes.export.manifest import RenderedFilm


def write(film: RenderedFilm, folder: Path) -> None:
    film.write_video(film.manifest.beats, folder / "lecture.mp4")
