"""Draws the manual's pictures into docs/gallery."""

import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from seqbayes import Lecture, render, still
from seqbayes.export import gif

GALLERY = Path(__file__).with_name("gallery")
MANY = {"model.basis": "gaussian", "data.truth": "sine", "theme": "light"}
PICTURES: dict[str, tuple[str, str, dict[str, object]]] = {
    "update": ("prml", "update.posterior-2", {}),
    "update-many": ("prml", "update.observe-5", MANY),
    "predictive": ("prml", "predictive.observe-4", {}),
    "proof": ("prml", "proof.equality", {}),
    "overview": ("six-points", "overview.end", {}),
    "compare": ("priors", "compare.observe-2", {"language": "ja"}),
    "title": ("prml", "title.open", {}),
    "recap": ("prml", "recap.summary", {}),
    "prml": ("prml", "update.truth", {}),
    "six-points": ("six-points", "update.posterior-1", {}),
    "priors": ("priors", "compare.end", {}),
    "order": ("order", "compare.observe-4", {}),
    "repeated-x": ("repeated-x", "update.end", {}),
    "outlier": ("outlier", "predictive.observe-5", {}),
    "wrong-model": ("wrong-model", "predictive.end", {}),
}


def main() -> None:
    GALLERY.mkdir(exist_ok=True)
    for name, (preset, beat, changes) in PICTURES.items():
        still(Lecture.load(preset).vary(changes), beat, quality="m").save(GALLERY / f"{name}.webp", quality=88)
    gif.LIMIT = 4_800_000  # so that the whole gallery stays under 6 MB
    short = {"pacing.slow": 0, "pacing.brisk": 3, "pacing.hold": 0.4, "pacing.speed": 1.5, "view.curves": 40}
    with TemporaryDirectory() as folder:
        render(Lecture.load("prml").only("update").vary(short), folder, to="gif", quality="m")
        shutil.copy(Path(folder, "update.gif"), GALLERY)


if __name__ == "__main__":
    main()
