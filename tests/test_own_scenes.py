"""Any Manim scene is a lecture scene: what `manim` shows, the film shows."""

import json
import random
import runpy
import wave
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import av
import manim
import numpy as np
import pikepdf
import pytest
from PIL import Image
from running import frames
from with_manim import TINY, by_manim, difference, filmed, frames_of, playing, run_manim

from seqbayes import Lecture, LectureError, plan, render, still
from seqbayes.story.beat import Quality

STOCK = {
    "shapes": """
class Own(Scene):
    def construct(self):
        square = Square(color=BLUE, fill_opacity=0.5)
        self.play(Create(square), Write(Text("Hello").to_edge(UP)))
        self.add(Star(color=YELLOW).shift(3 * LEFT))
        self.play(Transform(square, Circle(color=RED)), run_time=0.7)
        self.wait(0.9)
""",
    "updaters": """
class Own(Scene):
    def construct(self):
        dot, size = Dot(RIGHT, 0.3), ValueTracker(1)
        dot.add_updater(lambda mobject, dt: mobject.rotate(2 * dt, about_point=ORIGIN))
        self.add(dot, TracedPath(dot.get_center, stroke_width=9), always_redraw(lambda: Square(size.get_value())))
        self.play(size.animate.set_value(4))
        self.wait_until(lambda: dot.get_y() < 0)
        dot.clear_updaters()
        self.wait(frozen_frame=True)
""",
    "camera": """
class Own(MovingCameraScene):
    def construct(self):
        self.camera.background_color = "#203040"
        self.add(NumberPlane(), ImageMobject("photo.png").scale_to_fit_height(4))
        self.play(self.camera.frame.animate.scale(0.4).shift(UR))
        self.wait()
""",
    "solid": """
class Own(ThreeDScene):
    def construct(self):
        self.add(Cube())
        self.move_camera(phi=1, theta=0.5)
        self.wait()
""",
    "plots": """
from seqbayes import Lecture
from seqbayes.mobjects import Observe, WeightMobject

class Own(Scene):
    def construct(self):
        self.play(Observe(weights := WeightMobject(Lecture.load("six-points").problem)), run_time=1)
        self.play(Create(Circle(0.3).move_to(weights.c2p(0, 0))))
        self.wait()
""",
}
SUBCLASS = """
from seqbayes.scenes.update import Update

class Own(Update):
    def after_beat(self, beat):
        if beat == "update.prior":
            self.add(square := Square(color=PURE_GREEN, fill_opacity=1))
            self.until_next_beat(square)
        if beat == "update.observe-1":
            self.beat("aside", slide=True)
            self.add(spinner := Square().add_updater(lambda mobject, dt: mobject.rotate(dt)))
            self.play(self.weights.animate.shift(0.2 * UP), Create(Circle()))
            self.until_next_beat(spinner, self.mobjects[-1])
"""
SHORT = {"data.n": 1, "pacing.slow": 0, "pacing.speed": 3}


@pytest.fixture(autouse=True)
def photo(desk):
    Image.fromarray(np.random.default_rng(0).integers(0, 255, (9, 12, 3), np.uint8)).save("photo.png")


def plain_frames(quality=TINY, **attributes):
    with manim.tempconfig({"media_dir": str(Path.cwd().parent / "media")}):  # Manim fails on an apostrophe
        return frames_of(runpy.run_path("own.py")["Own"], quality, **attributes)


@pytest.mark.parametrize("name", STOCK)
def test_a_stock_scene_has_the_same_frames_both_ways(own, name):
    film, ours = filmed(lecture := own(STOCK[name]), quality := Quality(320, 180, 15))
    assert difference(ours, plain_frames(quality)) == 0
    assert len({frame.tobytes() for frame in ours}) > 10
    assert plan(lecture, "l").beats[0].frames == film.beats[0].frames  # where most frames are not drawn


def test_the_two_commands_give_the_same_video(own, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    own("config.background_color = DARK_BLUE\n" + STOCK["shapes"])
    assert run_manim("-ql", "own.py").returncode == 0
    cli("render", "--scene", "own.py", "-q", "l", "-o", "out")
    with av.open("media/videos/own/480p15/Own.mp4") as container:
        theirs = [frame.to_ndarray(format="rgb24") for frame in container.decode(video=0)]
    errors = [np.mean((a.astype(float) - b) ** 2) for a, b in zip(frames("out"), theirs, strict=True)]
    assert 10 * np.log10(255**2 / max(errors)) > 36


def test_a_subclass_has_the_same_frames_both_ways_and_only_its_own_beats_are_slow(own):
    film, ours = filmed(own(SUBCLASS).vary(SHORT))
    assert difference(ours, plain_frames(lecture=Lecture.load().vary(SHORT))) == 0
    ids = [beat.id for beat in film.beats]
    aside = ids.index("update.aside")
    assert by_manim(film) == ["update.prior", "update.ellipse", *ids[aside : aside + 2]]
    ends = np.cumsum([beat.frames for beat in film.beats]) - 1
    green = [beat for beat, end in zip(ids, ends, strict=True) if ours[end][90, 160].tolist() == [0, 255, 0, 255]]
    assert green == ["update.prior"] and film.beat("ellipse").starts_slide


def test_a_subclass_has_its_parents_settings_and_variants(own):
    for scene in ("predictive", "compare"):
        name = scene.capitalize()
        mine = own(f"from seqbayes.scenes.{scene} import {name}\nclass Own({name}): pass")
        pictures = [still(lecture, f"{scene}.end", quality="l") for lecture in (mine, mine.only(scene))]
        assert pictures[0] == pictures[1]


@pytest.mark.parametrize("base", ["Scene", "LectureScene"])
@pytest.mark.parametrize("before", ["pass", "self.play(FadeIn(Dot(UP)))", "self.wait()"])
def test_what_is_added_and_never_played_is_shown(own, base, before):
    lecture = own(playing(before, "self.add(Square(color=PURE_RED, fill_opacity=1))", base=base))
    assert still(lecture, "own.beat-1", quality="l").getpixel((427, 240)) == (255, 0, 0)
    assert filmed(lecture)[1][-1][90, 160].tolist() == [255, 0, 0, 255]


def test_it_goes_into_every_format_between_our_scenes(own, cli):
    own(
        playing(
            "self.play(FadeIn(Square(9, color=PURE_RED, fill_opacity=1)))",
            "self.next_section()",
            "self.clear()",
            "self.wait(2)",
        )
    )
    scenes = ["--scene", "title", "--scene", "own.py", "--scene", "recap"]
    cli("render", *scenes, "-q", "l", "--set", "pacing.speed=4", "--to", "clips,pptx,html,gif,pdf", "-o", "out")
    beats = json.loads(Path("out/manifest.json").read_text())["beats"]
    assert [beat["id"] for beat in beats] == ["title.open", "own.beat-1", "own.beat-2", "recap.summary"]
    film, end = frames("out"), beats[0]["frames"] + beats[1]["frames"]
    assert film[end - 1][240, 427].tolist() == pytest.approx([255, 0, 0], abs=3) and film[end].max() < 3
    with pikepdf.open("out/lecture.pdf") as pdf:
        (image,) = pdf.pages[1].get_images().values()
        assert pikepdf.PdfImage(image).as_pil_image().getpixel((427, 240)) == (255, 0, 0)
    with zipfile.ZipFile("out/lecture.pptx") as deck:
        assert len([name for name in deck.namelist() if name.endswith(".mp4")]) == 4
    assert Path("out/own.gif").exists()
    cli("still", *scenes, "-q", "l", "-o", "sheet.png")
    assert (np.asarray(Image.open("sheet.png")) == (255, 0, 0)).all(axis=2).sum() > 10_000


def test_any_frame_can_be_a_still_and_a_long_run_decodes(own):
    lecture = own(
        playing(
            "self.add(dot := Dot(6 * LEFT, 0.5))",
            "self.wait(2.5)",
            "self.play(dot.animate.shift(12 * RIGHT), run_time=13)",
        )
    )
    _, drawn = filmed(lecture, Quality(854, 480, 15))
    for frame in (0, 20, 130, -2, -1):
        assert np.array_equal(still(lecture, "own.beat-1", quality="l", frame=frame), drawn[frame][..., :3])
    render(lecture, "out", quality="l")
    assert max(np.abs(a.astype(int) - b[..., :3]).mean() for a, b in zip(frames("out"), drawn, strict=True)) < 0.1


@pytest.mark.parametrize("base", ["Scene", "LectureScene"])
def test_sections_are_beats_and_unnamed_or_repeated_ones_are_numbered(own, base):
    names = ["'Step one'", "'step one'", "", "'../Step one'", "'gone', skip_animations=True", "'idle'"]
    lines = [line for name in names for line in (f"self.next_section({name})", "self.wait(0.5)")]
    film = plan(own(playing("self.wait(0.5)", *lines, base=base)), "l")
    steps = ["beat-1", "Step-one", "step-one-2", "beat-4", "Step-one-3", "idle-2"]
    assert [beat.id for beat in film.beats] == [f"own.{step}" for step in steps]


def test_a_repeated_beat_gives_a_whole_film(own):
    lecture = own(
        playing("for seconds in (1, 2):", "    self.beat('again')", "    self.wait(seconds)", base="LectureScene")
    )
    render(lecture.only("own.py", "own.py"), "out", quality="l", jobs=1)
    beats = json.loads(Path("out/manifest.json").read_text())["beats"]
    assert [beat["id"] for beat in beats] == ["own.again", "own.again-2", "own2.again", "own2.again-2"]
    assert len(frames("out")) == 2 * (16 + 31)


def test_a_stock_scene_takes_captions_and_pacing(own):
    lecture = own(playing("self.play(Create(Circle()), run_time=2)", "self.wait(2)"))
    lengths = [
        plan(lecture.vary(changes), "l").beats[0].frames for changes in ({}, {"pacing.speed": 2}, {"pacing.hold": 0})
    ]
    assert lengths == [60, 30, 31]
    text = "A caption that takes longer to read than the scene takes to play, by far, is waited for."
    captioned = lecture.vary({"captions.own.beat-1": text})
    (beat,) = plan(captioned, "l").beats
    assert beat.caption == text and beat.frames > 60
    plain, shown = (np.asarray(still(each, beat.id, quality="l")) for each in (lecture, captioned))
    assert np.array_equal(plain[:420], shown[:420]) and shown[420:].any() and not plain[420:].any()


@pytest.mark.parametrize("theme", ["dark", "light"])
@pytest.mark.parametrize("background", ["BLACK", "WHITE"])
def test_a_caption_can_be_read_on_the_scenes_own_background(own, theme, background):
    lecture = own(playing(f"self.camera.background_color = {background}", "self.wait()"))
    picture = still(lecture.vary({"theme": theme, "captions.own.beat-1": "Words"}), "own.beat-1").convert("L")
    assert np.ptp(picture) > 220


def test_a_scene_of_another_shape_is_fitted_and_its_settings_stay_its_own(own):
    Path("manim.cfg").write_text("[CLI]\npixel_width = 600\npixel_height = 600\nbackground_color = WHITE\n")
    lecture = own(playing("self.add(Square(7.8, color=PURE_RED, fill_opacity=1))"))
    settings, state = dict(manim.config), (random.getstate(), np.random.get_state()[1].tolist())
    picture = np.asarray(still(lecture, "own.beat-1", quality="l"))
    rows, columns = np.nonzero((picture == (255, 0, 0)).all(axis=2))
    assert np.ptp(rows) == np.ptp(columns) == pytest.approx(468, abs=3) and picture[0, 0].tolist() == [255] * 3
    plan(lecture.only("title"), "l")
    assert (dict(manim.config), (random.getstate(), np.random.get_state()[1].tolist())) == (settings, state)


OPTIONS = """
from seqbayes.stage.scene import LectureScene, SceneOptions

class Own(LectureScene):
    class Options(SceneOptions):
        seconds: float = 1

    def construct(self):
        self.wait(self.options.seconds * self.problem.alpha)
"""


def test_a_scene_declares_its_options(own, tmp_path):
    def length(lines, *scenes):
        Path("lecture.toml").write_text(f'[[scene]]\nname = "own.py"\n{lines}')
        return plan(Lecture.load(trust=not scenes).only(*scenes), "l").beats[0].frames

    own(OPTIONS)
    assert [length(""), length("seconds = 3"), length("seconds = 3\nmodel.alpha = 1", "own.py")] == [31, 91, 46]
    assert run_manim("-ql", "--media_dir", tmp_path / "media", "own.py").returncode == 0
    with av.open(tmp_path / "media/videos/own/480p15/Own.mp4") as container:
        assert container.streams.video[0].frames == 46
    with pytest.raises(LectureError, match="Did you mean seconds"):
        length("secnods = 3")
    with pytest.raises(LectureError, match="seconds: Input should be a valid number"):
        length('seconds = "long"')
    Path("lecture.toml").write_text('[[scene]]\nname = "update"\nseconds = 3')
    with pytest.raises(LectureError, match='scene 1: There is no setting "seconds"'):
        Lecture.load()


@pytest.mark.parametrize(
    ("before", "same"), [("recap", True), ("predictive", False), ("stock.py", True), ("mixed.py", True)]
)
def test_a_scene_knows_the_one_before_and_can_open_on_its_last_picture(own, before, same):
    own(STOCK["shapes"], "stock.py")
    own(playing("self.play(Create(Square()))", base="LectureScene"), "mixed.py")
    lines = (
        "self.beat(f'{self.previous.name}-{self.previous.has_problem(self.problem)}')",
        "self.add(self.previous.last_picture())",
    )
    lecture = own(playing(*lines, "self.wait()", base="LectureScene")).only(before, "own.py")
    lecture = lecture.vary({f"captions.{name}.beat-1": "Words" for name in ("stock", "mixed")})
    *_, last, mine = (beat.id for beat in plan(lecture, "l").beats)
    assert mine == f"own.{Path(before).stem}-{same}"
    theirs, ours = (np.asarray(still(lecture, beat, quality="l"), int) for beat in (last, mine))
    assert np.abs(theirs - ours)[:425].mean() < 0.3
    assert before == "recap" or np.ptp(ours[428:], axis=(0, 1)).max() < 3  # no caption; the recap's own words are there


def test_sound_is_not_dropped_in_silence(own):
    with wave.open("beep.wav", "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(800))
    done = render(own(playing("self.add_sound('beep.wav')", "self.wait(0.2)")), quality="l", jobs=1)
    assert "sounds" in done.messages[0]


def test_threads_can_take_stills_at_once():
    def taken(quality):
        return still(Lecture.load("six-points"), "update.posterior-1", quality=quality, frame=30)

    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(taken, "lmlm" * 2)) == [taken("l"), taken("m")] * 4


def test_a_file_that_only_shares_a_scenes_name_gets_none_of_its_words(desk):
    (desk / "noise.py").write_text(
        "from seqbayes.stage.scene import LectureScene\n"
        "class Mine(LectureScene):\n"
        "    def construct(self):\n"
        "        self.beat('end')\n"
        "        self.wait()\n"
    )
    (beat,) = plan(Lecture.load("course").only("noise.py"), "l").beats
    assert (beat.id, beat.chapter, beat.caption) == ("noise.end", "noise", "")
