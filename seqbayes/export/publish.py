"""Write a rendered lecture to a folder, in the formats asked for."""

import logging
import re
import zlib
from collections.abc import Collection
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path, PurePosixPath

from seqbayes.errors import LectureError, RenderError
from seqbayes.export import index, script, vtt
from seqbayes.export.folder import Delivery, check_folder, checksum, contents, deliver, staging
from seqbayes.export.manifest import RenderedFilm

__all__ = ["FORMATS", "Published", "check_folder", "publish"]

# Each is a module of this package with `write(film, folder)`, which may return a message. It is imported on demand.
OF_THE_FILM = ("mp4", "clips", "pptx", "html", "gif", "pdf")
FORMATS = (*OF_THE_FILM, "handout")
HANDOUT = "handout.pdf"

logging.getLogger("pikepdf").setLevel(logging.WARNING)  # Manim sends every library's chatter to standard output


@dataclass(frozen=True)
class Published:
    files: list[Path]  # every file written
    messages: list[str]  # what the lecturer should know about these, and about other files in the folder
    checksums: dict[str, int]  # by each file's name in the folder


def publish(film: RenderedFilm, formats: Collection[str], folder: Path, handout: bytes = b"") -> Published:
    """Write the film, its subtitles and script, `manifest.json` and `formats`. Nothing changes until all are made.

    Our earlier files in a format that is asked for again are replaced or removed. Those in other formats stay,
    since a quick preview must not cost the lecturer a deck, with a message if they no longer match the film.
    """
    if unknown := sorted(set(formats) - set(FORMATS)):
        raise LectureError(f"unknown format {unknown[0]!r}: choose from {', '.join(FORMATS)}")
    check_folder(folder)
    wanted = [name for name in FORMATS if name in formats or name == "mp4"]
    remarks: list[str | None] = []
    try:
        with staging(folder) as stage:
            for name in wanted:
                if name in OF_THE_FILM:
                    remarks.append(import_module(f"seqbayes.export.{name}").write(film, stage))
                else:
                    (stage / HANDOUT).write_bytes(handout)
            vtt.write(film.manifest, stage)
            if film.manifest.narrated:
                script.write(film.manifest, stage)
            index.write(film.manifest, stage, with_clips="clips" in wanted)

            names = sorted(contents(stage), key=lambda name: name == index.NAME)  # it names the others, so goes last
            checksums = {name: checksum(stage / name) for name in names}
            edition = f"{checksums['lecture.mp4']:08x}{zlib.crc32(ascii(film.manifest).encode()):08x}"
            delivery = deliver(stage, checksums, edition, superseded=lambda name: _format(name) in wanted)
    except OSError as error:
        culprit = f"{error.filename2} (is it open in another program?)" if error.filename2 else f"to {folder}"
        raise RenderError(f"could not write {culprit}: {error.strerror or error}") from error
    return Published([folder / name for name in names], [*filter(None, remarks), *_messages(delivery)], checksums)


def _format(name: str) -> str:
    path = PurePosixPath(name)
    if name == script.NAME:  # it belongs to the film, so a silent one removes it
        return "mp4"
    if path.parts[0] in ("clips", "slides"):
        return "clips"
    return "handout" if name == HANDOUT else path.suffix.removeprefix(".")


def _messages(delivery: Delivery) -> list[str]:
    messages = [f"kept your {name} as {other}" for name, other in delivery.kept.items()]
    if outdated := [name for name in FORMATS if name in map(_format, delivery.outdated)]:
        files = dict.fromkeys(
            "clips/" if _format(name) == "clips" else re.sub("/.*", "/", name) for name in delivery.outdated
        )
        messages.append(
            f"left from an earlier version of the film: {', '.join(files)} (update with --to {','.join(outdated)})"
        )
    return messages
