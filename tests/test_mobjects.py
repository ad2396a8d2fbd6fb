"""Our mobjects: under Manim's stock camera, and on the fast path."""

import runpy
from dataclasses import dataclass, replace
from pathlib import Path

import manim
import numpy as np
import pytest
from scipy import stats
from with_manim import TINY, by_manim, configured, difference, filmed, frames_of, stock

from seqbayes import Lecture, LectureError
from seqbayes.mobjects import DataMobject, Observe, VarianceMobject, WeightMobject
from seqbayes.mobjects.change import Change
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.paint.shapes import Between, Stroke
from seqbayes.story.beat import Quality
from seqbayes.visuals.tween import CannotMoveError
from seqbayes_core import Prediction


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("SEQBAYES_LECTURE", raising=False)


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
    animation.finish()
    assert plot.n == 3


@pytest.mark.parametrize("kind", [WeightMobject, DataMobject, VarianceMobject])
@pytest.mark.parametrize(("start", "stop"), [(1, 2), (5, 1)])
def test_observing_begins_and_ends_as_plots_made_there(problem, kind, start, stop):
    plot = kind(problem, start)
    animation = Observe(plot, n=stop)
    for step, n in ((animation.begin, start), (animation.finish, stop)):
        step()
        canvas = Canvas(*TINY[:2])
        canvas.paint(replace(kind(problem, n).visual, panel=plot.panel).marks)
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


def test_restyling_and_a_succession_of_observations_work_under_a_stock_camera(problem):
    plot = DataMobject(problem, truth_shown=0.5)

    def construct(scene):
        scene.play(manim.Succession(Observe(plot), manim.ChangeSpeed(Observe(plot, n=4), {0: 1, 1: 0.5})))
        scene.play(plot.animate.restyle(band_shown=1.0, samples_shown=0.0).scale(0.5))

    frames_of(stock(construct))
    assert (plot.n, plot.visual.x.size, plot.visual.belief) == (4, 4, problem.history[4])
    assert (plot.visual.ribbon_shown, plot.visual.samples_shown, plot.visual.truth_shown) == (1, 0, 0.5)


PLAYING = """\
from manim import *

from seqbayes.mobjects import DataMobject, Observe, WeightMobject
from seqbayes.stage.scene import LectureScene


class Playing(LectureScene):
    def construct(self):
        left, right = self.layout.side_by_side()
        weights, data = WeightMobject(self.problem, 1, area=left), DataMobject(self.problem, 1, area=right)
        title = self.paragraph("A title", self.layout.heading, 90)
        self.add(weights, data)
        self.beat("one")
        self.play({})
        self.beat("two")
        self.wait()
"""
RECORDED = [
    "Write(title)",
    "Unwrite(weights), Uncreate(data.samples)",
    "data.drop(3), Observe(Group(weights, data))",
    "Create(title, run_time=2), FadeOut(weights, run_time=0.5)",
    "FadeIn(title, shift=DOWN, scale=0.5)",
    "FadeIn(Group(title), lag_ratio=0.3), FadeOut(Group(weights, data), lag_ratio=0.5)",
    "FadeIn(title, data.ribbon), FadeOut(data.samples)",
    "Indicate(weights), Indicate(data.samples)",
    "weights.animate.scale(0.5).to_corner(UL).set_opacity(0.6), data.animate.restyle(band_shown=1)",
    "Group(weights, data).animate(rate_func=rate_functions.ease_out_back).scale(0.5).arrange(DOWN)",
    "title.animate.set_color(RED), weights.density.animate(rate_func=there_and_back).set_opacity(0)",
    "LaggedStart(Observe(weights), Observe(data, n=4), Write(title), lag_ratio=0.4)",
    "Observe(weights, data, n=0), data.animate.shift(UP), run_time=3",
    "data.drop(self.arrivals[1]), weights.show_likelihood(self.arrivals[1]), Observe(weights, data)",
]
DRAWN = [
    "Rotate(weights, 0.3)",
    "weights.animate.stretch(0.5, 0)",
    "weights.animate(path_arc=1).shift(RIGHT)",
    "Transform(weights, DataMobject(self.problem, 3))",
    "Succession(Observe(weights, data), Observe(weights, data))",
    "Circumscribe(data), Wiggle(weights)",
    "GrowFromCenter(title)",
    "ChangeSpeed(Observe(weights, data, n=9), {0: 1, 1: 0.5})",
    "self.camera.frame.animate.scale(0.3).move_to(weights)",
    "FadeIn(title, Square())",
    "Observe(data), Group(weights, data).animate.shift(UP)",
]


@pytest.mark.parametrize("play", RECORDED + DRAWN)
def test_manims_animations_give_the_same_frames_both_ways_and_the_usual_ones_are_recorded(play):
    Path("playing.py").write_text(PLAYING.format(play))
    film, frames = filmed(Lecture.load().only("playing.py"), quality := Quality(320, 180, 6))
    assert bool(by_manim(film)) == (play in DRAWN)
    assert difference(frames_of(runpy.run_path("playing.py")["Playing"], quality), frames) <= 2
    assert difference([frames[0]] * 6, frames[1:7]) > 30  # something happens


@pytest.mark.parametrize("move", ["scale(0.7).shift(0.4 * DL)", "scale(2.5)"])
def test_a_moved_plot_has_its_observations_where_c2p_says(move):
    play = f"Observe(data, n=6), FadeOut(weights, data.samples), data.animate.{move}"
    Path("playing.py").write_text(PLAYING.format(play).replace("self.wait()", "type(self).plot = data"))
    scene, lecture = runpy.run_path("playing.py")["Playing"], Lecture.load("six-points")
    last = frames_of(scene, Quality(960, 540, 1), lecture=lecture)[-1]
    x, y, _ = 540 / 8 * scene.plot.c2p(lecture.problem.x, lecture.problem.t).T
    seen = (abs(x) < 480) & (abs(y) < 270)
    assert seen.sum() > 2 and last[(270 - y[seen]).astype(int), (480 + x[seen]).astype(int), :3].min() > 200


@pytest.mark.parametrize("animation", [manim.Wiggle, manim.Indicate, lambda plot: manim.Indicate(plot.density)])
def test_a_plot_is_as_it_was_after_being_indicated(problem, animation):
    plot = WeightMobject(problem, 2)

    def construct(scene):
        scene.add(plot).wait(0.25)
        scene.play(animation(plot), run_time=1)
        scene.wait(0.25)

    first, _, _, middle, _, last = frames_of(stock(construct), Quality(320, 180, 4))
    assert difference([first], [last]) <= 1 < 50 < difference([first], [middle])


def test_a_layer_is_where_it_is_drawn_and_refuses_what_it_cannot_do(problem):
    plot = WeightMobject(problem, 6).scale(0.7).shift(manim.LEFT)
    belief = problem.history[6]
    assert plot.truth.get_center() == pytest.approx(plot.c2p(-0.3, 0.5))
    assert plot.density.get_corner(manim.UR) == pytest.approx(
        plot.c2p(*(belief.mean + belief.sd)) + (4 / 135) * manim.UR, abs=0.02
    )
    for slip in (lambda: plot.samples.shift(manim.UP), lambda: plot.samples.animate.set_color(manim.RED)):
        with pytest.raises(TypeError, match="A layer"):
            slip()
    with pytest.raises(TypeError, match="n=NUMBER"):
        Observe(plot, 3)
    with pytest.raises(TypeError, match=r"lecture\.problem"):
        WeightMobject(Lecture.load())


def test_zooming_far_in_rasterises_only_what_is_on_screen():
    Path("playing.py").write_text(PLAYING.format("data.animate.scale(3000), weights.animate.scale(3000)"))
    film, frames = filmed(Lecture.load().only("playing.py"))  # whole masks would take hundreds of gigabytes
    assert not by_manim(film) and frames[-1].shape == (180, 320, 4)


@pytest.mark.parametrize(
    "edit",
    [{"settled": 0}, {"x": np.zeros(1)}, {"t": np.zeros(5)}, {"probe": np.zeros(2)}, {"hypothetical": True}],
    ids=str,
)
def test_a_field_that_cannot_move_is_an_error_and_no_jump(problem, edit):
    with pytest.raises(CannotMoveError, match=f"DataSpace.{next(iter(edit))}"):
        Change(DataMobject(problem, 1), lambda visual: replace(visual, **edit)).begin()


@dataclass(frozen=True)
class StudentT(Prediction):
    def variance(self, x):
        return 3 * super().variance(x)

    def edges(self, x, sds):
        reach = stats.t(3).ppf(stats.norm.cdf(sds)) * np.sqrt(super().variance(x))
        return self.mean(x) + np.array([reach, -reach])


def test_the_plots_draw_whatever_prediction_they_are_given(problem):
    data, variance = DataMobject(problem, 2, band_shown=1), VarianceMobject(problem, 2)
    for plot in (data, variance):
        plot.visual = replace(plot.visual, prediction=StudentT(problem.model, problem.history[2]))
    Observe(data, variance).at_once()
    belief, phi = problem.history[3], np.vander(data.panel.grid, 2, increasing=True)
    squared = 1 / 25 + np.einsum("ij,jk,ik->i", phi, belief.covariance, phi)
    (ribbon,) = (mark.shape for mark in data.visual.marks if isinstance(mark.shape, Between))
    upper = stats.t(3, phi @ belief.mean, np.sqrt(squared)).ppf(stats.norm.cdf(1))
    assert ribbon.upper == pytest.approx(data.panel.down(upper))
    (curve,) = (m.shape for m in variance.visual.marks if isinstance(m.shape, Stroke) and m.shape.width == 5)
    assert curve.points[:, 1] == pytest.approx(variance.panel.down(3 * squared))
