"""The studio's live view, against the textbook's formulas and in a browser."""

import random
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect
from random_lectures import random_lecture
from studios import field, picture

from seqbayes import Lecture
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.studio import live as live_module
from seqbayes.studio.editor import Editor
from seqbayes.studio.keeping import kept
from seqbayes.studio.live import Live
from seqbayes.video.still import painted
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.framing import crosses, in_view
from seqbayes.visuals.shadow import ShadowPlot
from seqbayes.visuals.weight_space import WeightSpace


@pytest.fixture
def wait(monkeypatch):
    """Time passes only when told to."""
    now = [0.0]
    monkeypatch.setattr(live_module, "monotonic", lambda: now[0])
    return lambda seconds=10: now.append(now.pop() + seconds)


def posterior(points, alpha=2.0, beta=25.0, shares=1.0):
    """(3.53) and (3.54) for a line. An observation may count for only a share of itself."""
    x, t = np.reshape(points, (-1, 2)).T
    phi, weight = np.column_stack([np.ones_like(x), x]), beta * np.broadcast_to(shares, x.shape)
    covariance = np.linalg.inv(alpha * np.eye(2) + phi.T @ (weight[:, None] * phi))
    return covariance @ phi.T @ (weight * t), covariance


def is_belief(belief, expected):
    return np.allclose(belief.mean, expected[0]) and np.allclose(belief.covariance, expected[1])


def shown(live, kind):
    (found,) = (visual for visual in live.cast() if isinstance(visual, kind))
    return found


def over(live, x, y, panel=None):
    frame, (across, down) = live.picture.layout.frame, (panel or live.picture.data_axes).points(x, y)
    live.point(((across - frame.left) / frame.width, down / frame.height))


def click(live, x, t):
    over(live, x, t)
    live.press()
    live.release()


POINTS = [[-0.5, -0.6], [0.8, 0.1], [0.1, -0.2]]


@pytest.fixture
def live(wait):
    return Live(Lecture.load("prml").vary({"data.points": POINTS, "model.noise_sd": 0.2, "view.t_range": [-2, 2]}))


def test_a_click_brings_its_band_and_then_true_posteriors_all_the_way(live, wait):
    click(live, 0.4, 0.9)
    points, shares = [*POINTS, [0.4, 0.9]], []
    while live.moving:
        weights = shown(live, WeightSpace)
        gain = np.linalg.inv(weights.belief.covariance) - np.linalg.inv(posterior(POINTS)[1])
        shares.append(gain[0, 0] / 25)
        assert is_belief(weights.belief, posterior(points, shares=[1, 1, 1, shares[-1]]))
        assert weights.band_shown == 1 or shares[-1] < 1e-9
        wait(0.05)
    assert np.all(np.diff(shares) > -1e-9) and np.ptp(shares) == pytest.approx(1) and len(set(np.round(shares, 6))) > 20
    assert is_belief(weights.ghost, posterior(POINTS)) and is_belief(shown(live, DataSpace).belief, posterior(points))
    for w in np.random.default_rng(0).normal(size=(9, 2)):
        assert weights.band(w) == pytest.approx(np.exp(-12.5 * (0.9 - w[0] - 0.4 * w[1]) ** 2))


def test_dragging_removing_tuning_and_undoing(live, wait):
    over(live, 0.8, 0.1)
    live.press()
    for x, t in ((0.7, 0.5), (0.2, 1.5), (-0.9, 1.0)):
        over(live, x, t)
        moved = [POINTS[0], [x, t], POINTS[2]]
        assert is_belief(shown(live, WeightSpace).belief, posterior(moved))
    live.release()
    assert is_belief(shown(live, WeightSpace).ghost, posterior(POINTS[::2]))
    live.tune(30.0, 0.5)
    assert is_belief(shown(live, DataSpace).belief, posterior(moved, 30, 4))
    for act, points in ((live.remove, POINTS[::2]), (live.undo, moved), (live.undo, POINTS)):
        act()
        wait()
        assert is_belief(shown(live, DataSpace).belief, posterior(points, 30, 4))
        assert sorted(shown(live, DataSpace).t) == sorted(t for _, t in points)
    assert not live.state["undo"]


def test_an_outliers_band_comes_into_view_and_other_data_do_not_lose_the_points(wait):
    live = Live(lecture := Lecture.load("prml"))
    click(live, 0.0, 1.0)
    wait()
    weights = shown(live, WeightSpace)
    assert crosses(weights.panel, weights.band)
    assert Live(lecture.vary({"model.alpha": 5}), live).experiment.problem.n == 21
    (live := Live(lecture.vary({"data.n": 3}), live)).undo()
    assert live.experiment.problem.t[20] == 1


def test_the_pointer_shows_a_line_in_weight_space_and_the_shadow_along_x(live, wait):
    over(live, -0.25, 0.45, shown(live, WeightSpace).panel)
    assert shown(live, DataSpace).probe == pytest.approx([-0.25, 0.45])
    over(live, -0.9, 1.5)
    shadow, data = shown(live, ShadowPlot), shown(live, DataSpace)
    doubt = np.sqrt([1, -0.9] @ posterior(POINTS)[1] @ [1, -0.9])
    assert np.linalg.norm(np.diff(shadow.shadow(shadow.belief), axis=0)) / shadow.pixels_per_height == pytest.approx(
        2 * doubt
    )
    assert data.cursor == -0.9 and data.ribbon_shown == 1
    live.shadow = False
    assert shown(live, WeightSpace) and not shown(live, DataSpace).ribbon_shown


@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_done_can_be_drawn_and_the_belief_stays_in_view(seed, wait, desk):
    chance, live, canvas = random.Random(seed), Live(lecture := random_lecture(seed)), Canvas(480, 270)
    acts = [live.press, live.press, live.release, live.remove, live.undo, lambda: live.choose_next(1)]
    acts += [lambda: live.start_again(empty=True), lambda: live.tune(live.precision * 3, live.noise_sd / 2)]
    for _ in range(25):
        live.point((chance.uniform(0.1, 1), chance.uniform(0.2, 0.9)))
        chance.choice(acts)()
        wait(chance.random())
        painted(live.cast(), canvas)
        wait()
        for plot in live.cast():
            if isinstance(plot, ShadowPlot):
                ends = plot.shadow(plot.belief)
                assert ((plot.panel.box[:2] <= ends) & (ends <= plot.panel.box[2:])).all()
            elif isinstance(plot, WeightSpace) and not lecture.problem.settings.view.weight_range:
                assert in_view(plot.panel, plot.belief.mean[list(plot.shown)])
        assert not live.moving and live.state["said"]


@pytest.mark.parametrize(
    ("changes", "stated"),
    [
        ({}, set()),
        ({"data.truth": "sine", "data.n": 5, "model.basis": "fourier", "data.order": "sorted"}, {"data.x_range"}),
        ({"model.prior_sd": [1, 3], "model.prior_mean": [0.5, 0]}, set()),
        ({"data.truth": [40, 3], "data.n": 5, "data.x_range": [10, 20], "model.basis": "gaussian"}, {"data.x_range"}),
    ],
)
def test_kept_points_give_the_film_the_posterior_that_was_on_show(changes, stated, wait, desk):
    editor = Editor("prml", changes, [], trust=False)
    live = Live(editor.lecture)
    live.point((0.7, 0.3))
    live.press()
    live.tune(4.0, 0.3)
    editor.change(kept(editor, live.experiment.problem, live.settings))
    editor.save()
    problem, then = Lecture.load().problem, live.experiment
    assert np.array_equal([problem.x, problem.t], [then.problem.x, then.problem.t]) and not problem.truth
    assert is_belief(problem.history[-1], (then.after.mean, then.after.covariance))
    assert editor.draft.top.keys() & {"data.x_range", "model.standardize"} == stated


@pytest.mark.parametrize(
    "model",
    [
        {},
        {"basis": "gaussian", "size": 6},
        {"basis": "fourier"},
        {"prior_sd": [2, 1], "prior_units": "scaled"},
        {"prior_sd": 9},
    ],
)
def test_other_points_on_a_scaled_model_keep_the_prediction_that_was_on_show(model, wait, desk):
    Path("a.csv").write_text("x,t\n4,2\n9,10\n14,36\n19,46\n24,120\n")
    editor = Editor("prml", {"data.file": "a.csv", "model": model}, [], trust=False)
    (live := Live(editor.lecture)).start_again(empty=True)
    for x, t in ((8, 31), (11, 54), (14, 40)):
        click(live, x, t)
    editor.change(kept(editor, live.experiment.problem, live.settings))
    now, then, x = editor.lecture.problem, live.experiment, np.linspace(0, 30, 7)
    assert now.n == 3 and now.model.variance(now.history[3], x) == pytest.approx(
        then.problem.model.variance(then.after, x), 1e-4
    )
    assert now.model.curve(now.history[3].mean, x) == pytest.approx(
        then.problem.model.curve(then.after.mean, x), abs=0.01
    )


def test_points_kept_from_a_file_keep_its_axes_and_its_scaling(wait, desk):
    Path("a.csv").write_text("load (g),length\n50,11.9\n200,17.4\n100,14.2\n250,19.9\n")
    editor = Editor("prml", {"data.file": "a.csv"}, [], trust=False)
    live = Live(editor.lecture)
    editor.change(kept(editor, live.experiment.problem, live.settings))
    problem, then = editor.lecture.problem, live.experiment.after
    assert problem.settings.data.file is None and problem.standardized
    assert (problem.settings.view.x_label, problem.settings.view.t_label) == ("load (g)", "length")
    assert is_belief(problem.history[-1], (then.mean, then.covariance))


def test_in_a_browser_with_the_mouse_and_the_keyboard_and_a_second_tab(studio, visit):
    page, projector = (visit(f"{address}#live") for address in [studio("--set", "view.t_range=[-1, 1]").address] * 2)
    said = page.locator("#said")
    expect(said).to_contain_text("N = 20,")
    page.click("#clear")
    expect(said).to_have_text("N = 0, w₀ = 0.00 ± 0.71, w₁ = 0.00 ± 0.71")
    empty, box = picture(page), page.locator("#surface").bounding_box()

    def place(across, down):
        return box["x"] + across * box["width"], box["y"] + down * box["height"]

    def chosen(count):
        expect(said).to_contain_text(f"N = {count}, point")
        return [float(value) for value in re.search(r"\((.*), (.*)\)", said.inner_text().replace("−", "-")).groups()]

    page.mouse.click(*place(0.9, 0.3))
    first = chosen(1)
    page.mouse.down()
    page.mouse.move(*place(0.65, 0.7), steps=8)
    page.mouse.up()
    expect(said).to_contain_text(re.compile(r"\([-−]0\.\d+, [-−]"))
    assert min(first) > 0 and not np.array_equal(picture(page), empty)
    page.mouse.click(*place(0.65, 0.7), button="right")
    expect(said).to_contain_text("N = 0,")

    page.mouse.move(0, 0)
    page.keyboard.press("Enter")
    assert chosen(1) == pytest.approx([0, 0], abs=0.01)
    for key in ["ArrowRight"] * 12 + ["Enter"]:
        page.keyboard.press(key)
    assert chosen(2)[0] > 0.2
    for key in (",", "Shift+ArrowUp", ".", "Delete", "Control+z"):
        page.keyboard.press(key)
    page.locator("#live-precision").fill("70")
    expect(projector.locator("#precision-value")).to_have_text("20")
    page.click("#keep")
    page.keyboard.press("Control+s")
    expect(page.locator("#notice")).to_have_text("Saved lecture.toml")
    saved = tomllib.loads(Path("lecture.toml").read_text())
    points = saved["data"]["points"]
    assert saved["model"]["alpha"] == 20 and len(points) == 2 and points[0][1] > 0.01
    mean, covariance = posterior(points, alpha=20)
    expect(projector.locator("#said")).to_contain_text(
        f"w₁ = {mean[1]:z.2f} ± {covariance[1, 1] ** 0.5:.2f}".replace("-", "−")
    )
    page.keyboard.press("l")
    expect(field(page, "model.alpha")).to_have_value("20.0")
