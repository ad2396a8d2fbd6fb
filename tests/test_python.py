"""Every Python example in docs/python.md, run as written."""

import base64
import io
import re
import runpy
from itertools import pairwise
from pathlib import Path

import av
import numpy as np
import pytest
from manim import tempconfig
from PIL import Image
from scipy import stats

from seqbayes import Lecture, plan, render, still

PAGE = (Path(__file__).parents[1] / "docs" / "python.md").read_text(encoding="utf-8")
EXAMPLES = {
    section.partition("\n")[0]: re.findall(r"```python\n(.*?)```", section, re.DOTALL)
    for section in re.split(r"^##+ ", PAGE, flags=re.MULTILINE)[1:]
}


def last_frame(scene_class):
    """The scene and its final picture, from Manim itself."""
    with tempconfig({"pixel_width": 480, "pixel_height": 270, "frame_rate": 2, "format": "png", "verbosity": "ERROR"}):
        scene = scene_class()
        scene.render()
    return scene, scene.renderer.get_frame()[..., :3].astype(int)


def check_rendering(names):
    film = names["film"]
    assert names["mine"].problem.t.tolist() == [10.9, 12.1, 12.8]
    assert "update.posterior-1" in names["ids"] and set(film.redrawn) <= set(names["ids"])
    with Image.open("posterior.png") as image:
        assert image.size == (1920, 1080) and len(image.getcolors(10**6)) > 1000
    with av.open("out/springs/lecture.mp4") as container:
        assert container.streams.video[0].frames == round(film.seconds * 15) > 0
    assert base64.b64encode(film.video.read_bytes()).decode() in film._repr_html_()


def check_slider(names):
    weak, strong = names["after_one_point"](0.1), names["after_one_point"](20.0)
    assert weak.size == (1280, 720) and weak._repr_png_().startswith(b"\x89PNG")
    assert weak.tobytes() != strong.tobytes()
    assert weak.tobytes() == names["after_one_point"](0.1).tobytes()


def check_core(names):
    assert names["mean"] == pytest.approx([-15 / 52, 25 / 52])  # the precision is (2 + 25 × 2) I
    assert names["covariance"] == pytest.approx(np.eye(2) / 52)
    assert names["variance"] == pytest.approx([1 / 25 + 1.25 / 52])
    assert names["drop"] == pytest.approx([1 / 52 - 1 / 77])


def check_subclass(names):
    _, annotated = last_frame(names["Annotated"])
    _, plain = last_frame(type("Plain", (names["Update"],), {"lecture": names["Annotated"].lecture}))
    rows, columns = np.nonzero((annotated != plain).any(axis=2))
    assert rows.size > 20 and rows.max() < 45 and columns.max() < 45


def check_plots(names):
    scene, frame = last_frame(names["Plots"])
    weights, data = (m for m in scene.get_mobject_family_members() if hasattr(m, "visual"))
    problem = Lecture.load("prml").problem
    assert weights.visual.belief.mean == pytest.approx(problem.history[20].mean)
    assert (data.visual.ribbon_shown, data.visual.samples_shown) == (1, 0)
    for x, y, _ in data.c2p(problem.x, problem.t):  # each observation is a white dot where `c2p` says
        assert frame[int(135 - 270 / 8 * y), int(240 + 270 / 8 * x)].min() > 150


def check_scene_file(_):
    lecture = Lecture.load("six-points").only("narrowing.py").vary({"captions": {"narrowing.prior": "Before"}})
    beats = plan(lecture).beats
    assert [(beat.id, beat.caption) for beat in beats] == [("narrowing.prior", "Before"), ("narrowing.posterior", "")]
    before, after = (still(lecture, beat.id, quality="l") for beat in beats)
    assert before.crop((0, 0, 854, 400)).tobytes() != after.crop((0, 0, 854, 400)).tobytes()


def check_pointing(_):
    """The deck's own video shows the arrow as its slide ends."""
    lecture = Lecture.load("prml").vary({"data.n": 2, "pacing.speed": 8})
    ours, mine = (plan(lecture.only(scene), "l").beats for scene in ("update", "pointing.py"))
    assert [(beat.id, beat.caption) for beat in mine] == [(beat.id, beat.caption) for beat in ours]
    render(lecture.only("pointing.py"), "out", to="html", quality="l")
    yellow = []
    for video in re.findall(r"[A-Za-z0-9+/]{2000,}={0,2}", Path("out/lecture.html").read_text(encoding="utf-8")):
        if (data := base64.b64decode(video))[4:8] == b"ftyp":
            with av.open(io.BytesIO(data)) as container:
                *_, last = container.decode(video=0)
            weights = last.to_ndarray(format="rgb24")[92:386, 98:392].astype(int)
            yellow.append(((weights[..., :2].min(axis=2) > 190) & (weights[..., 2] < 150)).sum())
    ids = [beat.id for beat in mine]
    stops = [beat.id for beat, following in pairwise(mine) if following.starts_slide] + ids[-1:]
    later = list(zip(ids, yellow, strict=True))[ids.index("update.posterior-1") :]  # before, the line is yellow
    assert [beat for beat, count in later if count > 200 and beat in stops] == ["update.posterior-1"]


def check_stock_scene(_):
    lecture = Lecture.load("prml").only("bell.py")
    assert [(beat.id, beat.frames) for beat in plan(lecture, "l").beats] == [("bell.axes", 16), ("bell.curve", 30)]
    axes, curve = (np.asarray(still(lecture, beat, quality="l")) for beat in ("bell.axes", "bell.curve"))
    assert axes[100:].any() and not axes[:100].any() and curve[:100].any()


def check_sequences(found):
    phi = np.vander(found["x"], 2, increasing=True)
    joint = phi @ phi.T / 2 + np.eye(3) / 25
    assert found["scores"].sum() == pytest.approx(stats.multivariate_normal.logpdf(found["t"], cov=joint))
    assert found["stems"][0] == pytest.approx(np.linalg.solve(joint, phi @ (1, 0.5) / 2))
    assert found["where"] == 1 and found["student"].freedom == 7 and found["lower"] < found["upper"]


CHECKS = {
    "Scores, kernel, choice and unknown noise": check_sequences,
    "Draw on one of our scenes": check_pointing,
    "Any Manim scene": check_stock_scene,
    "Render from Python": check_rendering,
    "In Jupyter": check_slider,
    "The inference core": check_core,
    "Plain Manim": check_subclass,
    "Our plots in your own scene": check_plots,
    "A scene file of your own": check_scene_file,
}


@pytest.mark.parametrize("heading", [heading for heading, blocks in EXAMPLES.items() if blocks])
def test_the_example_does_what_the_page_says(heading, tmp_path, monkeypatch):
    (code,) = EXAMPLES[heading]
    named = re.match(r"# (\w+\.py)\n", code)
    file = tmp_path / (named[1] if named else "example.py")
    file.write_text(code, encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    CHECKS[heading](runpy.run_path(str(file)))
