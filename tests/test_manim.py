"""Our scenes under plain Manim, and our mobjects under its stock camera."""

import json
import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path

import av
import manim
import numpy as np
import pytest
from PIL import Image
from seqbayes.scenes.update import Update

from seqbayes import Lecture, LectureError
from seqbayes.mobjects import DataMobject, Observe, VarianceMobject, WeightMobject
from seqbayes.paint.canvas import Canvas
from seqbayes.resources import SCENES, names
from seqbayes.stage.beat import Quality, marks
from seqbayes.stage.film import write_film
from seqbayes.stage.scene import LectureScene
from seqbayes.stage.script import Script
from seqbayes.video.still import picture
from seqbayes.visuals.group import group

ROOT = Path(__file__).parents[1]
TINY = Quality(320, 180, 2)
SHORT = "[data]\ntruth = [-0.3, 0.5]\nn = 1\n[pacing]\nslow = 0\nspeed = 20\n"


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEQBAYES_LECTURE", raising=False)


def configured(quality, **more):
    size = dict(zip(("pixel_width", "pixel_height", "frame_rate"), quality, strict=True))
    return manim.tempconfig(size | {"verbosity": "ERROR", "progress_bar": "none"} | more)


def frames_of(scene_class, quality=TINY, **attributes):
    """Each frame that Manim hands to its file writer."""
    frames = []
    with configured(quality, format="none", disable_caching=True):
        scene = scene_class()
        vars(scene).update(attributes)
        scene.renderer.file_writer.write_frame = lambda pixels, repeat: frames.extend([pixels] * repeat)
        scene.render()
    return frames


def stock(construct):
    return type("Own", (manim.Scene,), {"construct": construct})


def drawn(film):
    canvas = Canvas(*film.quality[:2])
    for beat in film.beats:
        for frame in range(beat.frames):
            canvas.paint(marks(beat.cast(frame)))
            yield canvas.pixels


def run_manim(*arguments, **environment):
    shutil.copy(ROOT / "manim.cfg", ".")
    command = [sys.executable, "-m", "manim", "--silent", "--progress_bar", "none", *map(str, arguments)]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("name", names(SCENES, ".py"))
def test_manim_draws_the_same_frames(name):
    lecture = Lecture.load("prml").vary({"data.n": 3, "pacing.slow": 1, "pacing.speed": 3})
    scene_class = getattr(import_module(f"seqbayes.scenes.{name}"), name.capitalize())
    pairs = zip(frames_of(scene_class, lecture=lecture), drawn(write_film(lecture.only(name), TINY)), strict=True)
    assert {np.array_equal(*pair) for pair in pairs} == {True}


@pytest.mark.parametrize("fps", [15, 60])
def test_no_length_of_move_or_pause_gains_or_loses_a_frame(fps):
    lengths = [1, 2, 23, 29, 30, 31, 62, 111, 123, 125]

    class Lengths(Script):
        def write(self):
            actor = self.add(group())
            for length in lengths:
                self.beat("step", length)
                self.play(actor.show(), seconds=length / fps)
                self.hold(length / fps)

    frames = frames_of(type("Own", (LectureScene,), {"script": Lengths}), Quality(32, 18, fps))
    assert len(frames) == sum(1 + 2 * length for length in lengths)


def test_a_lecturers_mobject_stays_on_top_and_leaves_no_trace():
    class Marked(Update):
        def construct(self):
            *beats, last = self.beats()
            self.add(square := manim.Square(1, color=manim.PURE_GREEN, fill_opacity=1))
            for beat in beats:
                self.play_beat(beat)
            self.remove(square)
            self.play_beat(last)

    Path("lecture.toml").write_text(SHORT)
    film = write_film(Lecture.load().only("update"), TINY)
    marked = sum(beat.frames for beat in film.beats[:-1])
    for index, (frame, plain) in enumerate(zip(frames_of(Marked), drawn(film), strict=True)):
        assert np.array_equal(frame[:, :140], plain[:, :140])
        assert frame[90, 160].tolist() == [0, 255, 0, 255] if index < marked else np.array_equal(frame, plain)


def test_the_command_writes_the_film_in_sections_with_true_colours():
    Path("lecture.toml").write_text(SHORT + '[colors]\nbackground = "#009e73"\n')
    done = run_manim("-ql", "--save_sections", ROOT / "scenes" / "update.py")
    assert done.returncode == 0, done.stderr
    film, folder = write_film(Lecture.load().only("update"), Quality(854, 480, 15)), Path("media/videos/update/480p15")
    sections = json.loads((folder / "sections" / "Update.json").read_text())
    assert [(s["name"], int(s["nb_frames"])) for s in sections] == [(beat.id, beat.frames) for beat in film.beats]
    with av.open(folder / "Update.mp4") as container:
        frames = list(container.decode(video=0))
    assert len(frames) == sum(beat.frames for beat in film.beats)
    assert frames[-1].colorspace == 6  # BT.601, which is what Manim converts by
    assert frames[-1].to_ndarray(format="rgb24")[4, 4].tolist() == pytest.approx([0, 158, 115], abs=3)


def test_the_command_saves_the_last_frame_of_an_edited_copy_at_full_size():
    Path("lecture.toml").write_text("not a lecture")
    Path("named.toml").write_text(SHORT)
    source = (SCENES / "update.py").read_text(encoding="utf-8")
    Path("update.py").write_text(source.replace("        self.the_end()\n", ""), encoding="utf-8")
    done = run_manim("-s", "update.py", SEQBAYES_LECTURE="named.toml")
    assert done.returncode == 0, done.stderr
    film = write_film(Lecture.load("named.toml").only("update.py"), Quality(1920, 1080, 60))
    assert film.beats[-1].id != "update.truth"
    (path,) = Path("media/images").rglob("*.png")
    with Image.open(path) as image:
        assert np.array_equal(image.convert("RGB"), picture(film.beats[-1].cast(-1), film.quality))


def test_a_bad_lecture_is_one_message_from_the_command_and_an_exception_in_python():
    Path("lecture.toml").write_text("[model]\nalfa = 2\n")
    done = run_manim(ROOT / "scenes" / "update.py")
    assert done.returncode == 2
    assert done.stderr.startswith("seqbayes: ") and "model.alpha" in done.stderr
    assert "Traceback" not in done.stdout + done.stderr
    with pytest.raises(LectureError, match=r"model\.alpha"):
        frames_of(Update)


@pytest.fixture(scope="module")
def problem():
    return Lecture.load("six-points").problem


def test_observing_passes_through_true_posteriors(problem):
    plot, powers = WeightMobject(problem, 1), []
    (before, after), animation = (problem.history[n] for n in (1, 3)), Observe(plot, n=3)
    start, end = (np.linalg.solve(b.covariance, np.column_stack([np.eye(2), b.mean])) for b in (before, after))
    animation.begin()
    for alpha in np.linspace(0, 1, 11):
        animation.interpolate(alpha)
        belief = plot.visual.belief
        natural = np.linalg.solve(belief.covariance, np.column_stack([np.eye(2), belief.mean]))
        powers.append((natural - start)[0, 0] / (end - start)[0, 0])
        assert natural == pytest.approx(start + powers[-1] * (end - start))
    assert len(set(np.round(powers, 6))) > 5 and np.all(np.diff(powers) > -1e-9)
    assert plot.n == 3


@pytest.mark.parametrize("kind", [WeightMobject, DataMobject, VarianceMobject])
@pytest.mark.parametrize(("start", "stop"), [(1, 2), (5, 1)])
def test_observing_begins_and_ends_as_plots_made_there(problem, kind, start, stop):
    plot = kind(problem, start)
    animation = Observe(plot, n=stop)
    for step, n in ((animation.begin, start), (animation.finish, stop)):
        step()
        canvas = Canvas(*TINY[:2])
        canvas.paint(kind(problem, n, panel=plot.visual.panel).visual.marks)
        made = canvas.pixels.copy()
        canvas.paint(plot.visual.marks)
        assert made.any() and np.array_equal(canvas.pixels, made)


def test_a_plot_fades_moves_and_is_redrawn_when_enlarged(problem):
    plot = DataMobject(problem, 6)

    def construct(scene):
        scene.play(manim.FadeIn(plot))
        scene.wait(0.5)
        scene.play(plot.animate.shift(2 * manim.RIGHT * 8 / 9), Observe(plot, n=6), run_time=0.5)
        scene.wait(0.5)

    nothing, half, whole, _, moved = (frame[..., :3].astype(int) for frame in frames_of(stock(construct)))
    assert not nothing.any() and whole.max() > 200
    assert np.abs(half - whole / 2).max() <= 4
    assert np.abs(moved - np.roll(whole, 40, axis=1)).max() <= 1
    with configured(TINY):
        small, large = plot.get_pixel_array(), plot.scale(3).get_pixel_array()
    assert large.shape[:2] == pytest.approx(3 * np.array(small.shape[:2]), abs=3)


def test_manims_cache_tells_lectures_apart():
    def segments(changes):
        plot = DataMobject(Lecture.load("prml").vary({"view.t_range": [-1, 1]} | changes).problem)
        with configured(TINY, disable_caching=False):
            scene = stock(lambda scene: scene.play(Observe(plot), run_time=1))()
            scene.render()
        return scene.renderer.animations_hashes

    changes = [{}, {"data.truth": [0.1, 0.2]}, {"model.alpha": 3}, {"view.curves": 5}]
    assert len({key for change in changes for key in segments(change)}) == len(changes)


def test_observing_beyond_the_data_says_how_many_there_are(problem):
    with pytest.raises(LectureError, match="has 6 observations"):
        Observe(WeightMobject(problem, 6)).begin()
