"""Draws the manual's pictures into docs/gallery."""

import shutil
import subprocess
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import sync_playwright

from seqbayes import Lecture, render, still
from seqbayes.export import gif

GALLERY = Path(__file__).with_name("gallery")
EXAMPLE = str(Path(__file__).with_name("example") / "lecture.toml")
MANY = {"model.basis": "gaussian", "data.truth": "sine", "theme": "light"}
PICTURES: dict[str, tuple[str, str, dict[str, object]]] = {
    "question": ("prml", "question.wonder", {}),
    "update": ("prml", "update.rescale", {}),
    "update-numbers": ("prml", "update.mean", {}),
    "update-many": ("prml", "update.observe-5", MANY),
    "predictive": ("prml", "predictive.variance", {}),
    "predictive-short": ("prml", "predictive2.observe-2", {}),
    "proof": ("prml", "proof.fall", {}),
    "derivation": ("prml", "proof.equality", {}),
    "overview": ("six-points", "overview.end", {}),
    "compare": ("priors", "compare.observe-2", {"language": "ja"}),
    "ridge": ("course", "compare.ridge", {}),
    "choose": ("course", "choose.bend", {}),
    "kernel": ("course", "kernel.add", {}),
    "evidence": ("course", "evidence.land", {}),
    "noise": ("course", "noise.factor", {}),
    "course": ("course", "evidence.verdict", {}),
    "title": ("prml", "title.open", {}),
    "slide": (EXAMPLE, "slide.line-4", {"view.aspect": "16:9"}),
    "example": (EXAMPLE, "update.posterior-2", {}),
    "recap": ("prml", "recap.summary", {}),
    "prml": ("prml", "update.truth", {}),
    "six-points": ("six-points", "update.posterior-1", {}),
    "priors": ("priors", "compare.end", {}),
    "order": ("order", "compare.observe-4", {}),
    "repeated-x": ("repeated-x", "update.end", {}),
    "outlier": ("outlier", "predictive.observe-5", {}),
    "wrong-model": ("wrong-model", "predictive.end", {}),
}
EXCERPT = """
from seqbayes.scenes.proof import Proof

class Excerpt(Proof):
    thinking = 0.0

    def beat(self, step, number=None, /, **words):
        if step in ("recall", "observe", "slide", "inside", "shadows", "graze"):
            super().beat(step, number, **words)
        else:
            self.next_section(step, skip_animations=True)
"""


def photograph_the_studio() -> None:
    def save(name: str) -> None:
        page.wait_for_selector("#canvas[aria-busy=false]")
        Image.open(BytesIO(page.screenshot())).save(GALLERY / f"{name}.webp", quality=88)

    command = [sys.executable, "-m", "seqbayes", "studio", "prml", "--no-browser"]
    with TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1440, "height": 810})
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as studio:
            try:
                page.goto(studio.stdout.readline())
                page.click('[data-beat="update.posterior-2"]')
                save("studio")
                page.click("#to-live")
                page.click("#clear")
                box = page.locator("#surface").bounding_box()
                for across, down in ((0.9, 0.35), (0.65, 0.6)):
                    page.mouse.click(box["x"] + across * box["width"], box["y"] + down * box["height"])
                save("live")
            finally:
                studio.terminate()


def main() -> None:
    GALLERY.mkdir(exist_ok=True)
    for name, (preset, beat, changes) in PICTURES.items():
        still(Lecture.load(preset).vary(changes), beat, quality="m").save(GALLERY / f"{name}.webp", quality=88)
    photograph_the_studio()
    gif.LIMIT = 1_900_000
    with TemporaryDirectory() as folder:
        Path(folder, "excerpt.py").write_text(EXCERPT, encoding="utf-8")
        lecture = Lecture.load("prml").only(str(Path(folder, "excerpt.py")))
        render(lecture.vary({"pacing.speed": 1.15}), Path(folder, "out"), to="gif", quality="m")
        shutil.copy(Path(folder, "out", "proof.gif"), GALLERY / "shadow.gif")


if __name__ == "__main__":
    main()
