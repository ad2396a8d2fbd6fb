"""One MP4 and poster a beat, and the JSON with which manim-slides presents and converts them."""

import json
from pathlib import Path

from seqbayes.export.index import clip_names
from seqbayes.export.manifest import Manifest, RenderedFilm
from seqbayes.export.slides import slides
from seqbayes.export.stills import compressed


def write(film: RenderedFilm, folder: Path) -> None:
    names = clip_names(film.manifest)
    (folder / "clips").mkdir()
    for (beat, name), poster in zip(names.items(), compressed(map(film.first_frame, names)), strict=True):
        film.write_video([beat], folder / f"{name}.mp4")
        (folder / f"{name}.png").write_bytes(poster)
    (folder / "slides").mkdir()
    (folder / "slides/lecture.json").write_text(json.dumps(_presentation(film.manifest), indent=2), encoding="utf-8")


def _presentation(manifest: Manifest) -> dict[str, object]:
    """The beats of one slide run on into each other, so the same clips serve, with one click a slide."""
    names = clip_names(manifest)
    return {
        "slides": [
            {
                "file": f"{names[beat]}.mp4",
                "rev_file": f"{names[beat]}.mp4",
                "loop": slide.loop,
                "auto_next": beat != slide.beats[-1],
                "notes": slide.notes,
            }
            for slide in slides(manifest)
            for beat in slide.beats
        ],
        "resolution": [manifest.width, manifest.height],
        "background_color": manifest.background,
    }
