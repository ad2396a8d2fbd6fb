"""What stands between rendering and exporting."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from PIL.Image import Image

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Entry:
    """One beat. Its first frame is the last frame of the beat before it in the same scene."""

    id: str  # "<scene>.<step>", such as "update.band-1"; unique, and safe in a file name
    scene: str  # "update"; a second scene of that kind is "update2"
    chapter: str  # the scene's heading, in the lecture's language
    frames: int
    caption: str  # drawn, unless a voice speaks instead; empty where there is none
    notes: str  # what to point at and to discuss; may be empty
    starts_slide: bool  # whether a presenter would click before it; true of each scene's first beat
    script: str = ""  # what there is to say, in a narrated lecture
    speech: str = ""  # what is heard of that
    # The same, each sentence with its start and end in seconds. None if the beat is left to its caption.
    sentences: tuple[tuple[str, float, float], ...] | None = None
    question: str = ""  # for the class, before it plays
    resting: int = 0  # the frames at its end in which nothing moves


@dataclass(frozen=True)
class Manifest:
    title: str
    language: str
    background: str  # "#rrggbb"
    fps: int
    width: int
    height: int
    beats: tuple[Entry, ...]
    loops: tuple[Entry, ...] = ()  # seamless idle loops, on request; each starts from its scene's last frame
    narrated: bool = False  # whether its videos have sound
    credit: str = ""  # of its voices
    author: str = ""
    logo: bytes = b""  # a small PNG
    floor: float = 1.0  # the share of the frame's height that lies over its captions


class RenderedFilm(Protocol):
    """A rendered lecture."""

    @property
    def manifest(self) -> Manifest: ...

    @property
    def labels(self) -> Mapping[str, str]:
        """The wording of the HTML deck's controls and messages."""

    def written(self, beat: Entry) -> list[str]:
        """The text and formulas that it brings onto the picture, besides its caption."""

    def description(self, beat: Entry) -> str:
        """Its caption and all of that, in words alone."""

    def write_video(self, beats: Sequence[Entry], path: Path) -> None:
        """Join beats into one MP4 without re-encoding, with a chapter for each scene if there are several."""

    def first_frame(self, beat: Entry) -> Image:
        """The frame as drawn, losslessly, in RGB."""

    def last_frame(self, beat: Entry, height: int | None = None) -> Image:
        """The same as a slide, at most so high: with its caption also where the film has a voice instead."""

    def moving(self, beat: Entry) -> Sequence[int]:
        """The frames that may differ from the one before, and its first."""

    def frames(self, beat: Entry, indices: Sequence[int], width: int) -> Iterator[NDArray[np.uint8]]:
        """In rising order, so wide, and captioned as a slide is. Each is RGBX, and good only until the next."""

    def pages(self) -> bytes:
        """Each beat's last frame as a page of a PDF, in vectors and searchable text."""
