"""The whole film."""

from pathlib import Path

from seqbayes.export.manifest import Footage


def write(footage: Footage, folder: Path) -> None:
    footage.write_video(footage.manifest.beats, folder / "lecture.mp4")
