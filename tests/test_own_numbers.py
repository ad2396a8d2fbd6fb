"""A lecturer's numbers mean what she takes them to mean, and nothing of the example's data clings to hers."""

import csv
import json
import re
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose

from seqbayes import Lecture, plan
from seqbayes.lecture.lecture import presets
from seqbayes.lecture.report import table

X = np.array([4.0, 7, 8, 9, 10, 12, 13, 15, 17, 18, 19, 20, 22, 23, 24, 25] * 2)
T = np.round(3.8 * X - 15 + np.random.default_rng(1).normal(0, 15, X.size))
CARS = ["--data", "cars.csv", "--x", "speed", "--t", "dist"]


@pytest.fixture(autouse=True)
def cars(desk):
    Path("cars.csv").write_text(
        "id,speed,dist\n" + "".join(f"{k},{x},{t}\n" for k, (x, t) in enumerate(zip(X, T, strict=True)))
    )
    return Lecture.load("prml").with_data("cars.csv", "speed", "dist")


def load(text):
    Path("talk.toml").write_text(f"version = 2\n{text}", encoding="utf-8")
    return Lecture.load("talk.toml")


def report(problem):
    return json.loads(table(problem, [], "json"))


def textbook(phi, mean, covariance, sd=15):
    """(3.50) and (3.51), as they are printed."""
    after = np.linalg.inv(np.linalg.inv(covariance) + phi.T @ phi / sd**2)
    return after @ (np.linalg.solve(covariance, mean) + phi.T @ T / sd**2), np.sqrt(np.diag(after))


@pytest.mark.parametrize(
    ("prior", "mean", "covariance"),
    [
        ({"prior_mean": [0, 3], "prior_covariance": [[400, -9], [-9, 4]]}, [0, 3], [[400, -9], [-9, 4]]),
        ({"prior_mean": [0, 3], "prior_sd": [20, 2]}, [0, 3], np.diag([400, 4])),
        ({"prior_sd": [20, 2, 0.1], "standardize": True}, [0, 0, 0], np.diag([400, 4, 0.01])),
        ({"prior_sd": 5}, [0, 0], 25 * np.eye(2)),
    ],
)
def test_a_stated_prior_is_on_the_coefficients_of_raw_x(cars, prior, mean, covariance):
    found = report(cars.vary({"model": {"noise_sd": 15, **prior}}).problem)
    last = found["steps"][-1]
    expected = textbook(np.vander(X, len(mean), increasing=True), mean, covariance)
    assert_allclose([last["coefficients"]["mean"], last["coefficients"]["sd"]], expected, rtol=1e-9)
    assert "scaled" not in found and last["mean"] == last["coefficients"]["mean"]


def test_a_prior_for_the_line_spares_a_scene_with_a_model_of_its_own(cars):
    scenes = dict(cars.vary({"model.prior_sd": [20, 2]}).scenes)
    assert (scenes["update"].prior.sd.tolist(), scenes["predictive"].alpha) == ([20, 2], 1)
    assert "goes without model.prior_sd" in scenes["predictive"].messages[0]


def test_with_another_basis_it_is_in_the_units_of_t(cars):
    model = {"basis": "gaussian", "width": 5, "prior_mean": [40, 0, 0, 10], "prior_sd": 30, "noise_sd": 15}
    problem = cars.vary({"model": model}).problem
    phi = np.column_stack([X**0, *(np.exp(-((X - centre) ** 2) / 50) for centre in (4, 14.5, 25))])
    assert_allclose([problem.history[-1].mean, problem.history[-1].sd], textbook(phi, [40, 0, 0, 10], 900 * np.eye(4)))
    assert "coefficients" not in report(problem)["steps"][0]


@pytest.mark.parametrize("size", [1, 2, 4])
def test_alpha_is_on_the_scaled_data_and_the_coefficients_are_not(cars, size):
    mean = [5, 3, -0.1, 0.01][:size]
    problem = cars.vary({"model": {"alpha": 4, "prior_mean": mean, "noise_sd": 15}}).problem
    raw, scaled = (np.vander(x, size, increasing=True) for x in (X, (X - 14.5) / 10.5))
    change = T.std() * np.linalg.lstsq(raw, scaled)[0]
    expected = textbook(raw, mean, change @ change.T / 4)
    found = report(problem)
    assert_allclose(list(found["steps"][-1]["coefficients"].values()), expected, rtol=1e-6)
    assert "scaled" in found
    last = list(csv.DictReader(table(problem, [], "csv").splitlines()))[-1]
    assert_allclose([float(last["mean_w0"]), float(last["sd_w0"])], np.array(expected)[:, 0], rtol=1e-6)
    assert f"w0 = {expected[0][0]:.6g} +/- " in table(problem)


def test_coefficients_too_large_for_a_float_are_null():
    problem = load("model.size = 64\ndata.points = [[1e9, 1], [1000000001, 2]]").problem
    assert None in json.loads(table(problem, [], "json"), parse_constant=pytest.fail)["steps"][0]["coefficients"]["sd"]


def test_prior_units_governs_what_is_stated_beside_it():
    text = 'data = { file = "cars.csv", x = 2, t = 3 }\n'
    text += 'model = { prior_mean = [0, 1], prior_sd = 2, prior_units = "scaled" }\n'
    lecture = load(text + '[[scene]]\nname = "update"\nmodel.prior_mean = [0, 3]')
    top, ((_, scene),) = lecture.problem, lecture.scenes
    assert top.standardized and scene.standardized
    assert_allclose([top.prior.mean, top.prior.sd, scene.prior.sd], [[0, 1], [2, 2], [2, 2]])
    assert_allclose(scene.model.curve(scene.prior.mean, [0, 10]), [0, 30], atol=1e-12)
    assert not lecture.vary({"model.prior_sd": 2}).problem.standardized
    assert not lecture.vary({"model.prior_units": "data"}).problem.standardized


@pytest.mark.parametrize("units", ["data", "scaled"])
def test_default_variants_keep_the_priors_units(cars, units):
    ((_, base),) = cars.vary({"model": {"prior_sd": [20, 2], "prior_units": units}}).only("compare").scenes
    for variant, ratio in zip(base.variants, (1, 30, 1 / 30), strict=True):
        assert variant.standardized == (units == "scaled")
        assert_allclose(variant.prior.sd**2 * ratio, [400, 4])


@pytest.mark.parametrize("x", [np.arange(2000, 2024, 4), np.linspace(0, 1, 6)], ids=["far x", "far t"])
@pytest.mark.parametrize("source", ["own", "prml", "six-points"])
def test_typed_points_far_from_the_origin_are_treated_as_a_file(x, source):
    points = np.column_stack([x, [369.7, 377.7, 385.8, 394.1, 404.4, 414.2]])
    np.savetxt("same.txt", points)
    lecture = (load("") if source == "own" else Lecture.load(source)).only("compare")
    typed, read = (each.scenes[0][1] for each in (lecture.vary({"data.points": points}), lecture.with_data("same.txt")))
    assert [report(p) for p in (typed, *typed.variants)] == [report(p) for p in (read, *read.variants)]
    assert report(typed)["steps"][-1]["coefficients"]["mean"][1] == pytest.approx(np.polyfit(*points.T, 1)[0], rel=0.01)


def test_a_prior_stated_for_far_points_applies_to_them_as_they_are():
    problem = load("model.alpha = 3\ndata.points = [[2000, 370], [2010, 391], [2020, 414]]").problem
    assert not problem.standardized and "model.standardize" in problem.messages[-1]


@pytest.mark.parametrize("alpha", [1, "evidence"])
@pytest.mark.parametrize("sd", [1e-2, 1e-6])
def test_small_noise_is_estimated_and_not_floored(alpha, sd):
    x = np.arange(10.0, 400, 10)
    t = 2 * x + np.random.default_rng(0).normal(0, sd, x.size)
    problem = (
        load("").vary({"data.points": np.column_stack([x, t]), "model": {"alpha": alpha, "standardize": True}}).problem
    )
    residual = np.polyfit(x, t, 1, full=True)[1][0]
    assert problem.model.noise_variance == pytest.approx(residual / (x.size - 2), rel=1e-3, abs=0)
    assert "floor" not in "".join(problem.messages) + table(problem)


def test_without_any_scatter_the_noise_is_called_a_floor():
    problem = load("data.points = [[1, 3], [2, 6], [3, 9], [4.1, 12.3]]").problem
    assert problem.model.noise_variance == pytest.approx(np.var(problem.t) / 1e4)
    assert "floor" in problem.messages[0] and "estimated" not in problem.messages[0] + table(problem)


@pytest.mark.parametrize("preset", ["six-points", "outlier", "repeated-x"])
def test_a_truth_is_only_drawn_over_a_presets_points(preset):
    before, after = Lecture.load(preset).problem, Lecture.load(preset).vary({"data.truth": [1, -1]}).problem
    assert report(after) == report(before) and after.truth_weights.tolist() == [1, -1]


def uncomment_the_file():
    text = Path("lecture.toml").read_text(encoding="utf-8")
    for key, value in {"file": "cars.csv", "x": "speed", "t": "dist"}.items():
        text = re.sub(rf"(?m)^# {key} = .*", f'{key} = "{value}"', text)
    Path("lecture.toml").write_text(text, encoding="utf-8")
    return Lecture.load()


@pytest.mark.parametrize("way", ["--data", "uncommented", "init --data"])
def test_the_starter_lecture_on_her_file_is_hers_in_every_scene(cli, cars, way):
    cli("init", *(CARS if way == "init --data" else []))
    lecture = uncomment_the_file() if way == "uncommented" else Lecture.load()
    lecture = lecture.with_data("cars.csv", "speed", "dist") if way == "--data" else lecture
    assert len(lecture.scenes) == 6
    for _, problem in lecture.scenes:
        assert report(problem) == report(cars.problem)
        assert (problem.truth, problem.messages) == (None, cars.problem.messages)


@pytest.mark.parametrize("preset", presets())
def test_a_presets_data_go_with_their_noise_truth_and_axes(cli, preset):
    cli("init", preset)
    cli("init", preset, *CARS, "-o", "week 3/talk.toml")
    assert 'file = "../cars.csv"' in Path("week 3/talk.toml").read_text(encoding="utf-8")
    for lecture in (Lecture.load().with_data("cars.csv", 2, 3), Lecture.load("week 3/talk.toml")):
        for _, problem in lecture.scenes:
            view = problem.settings.view
            assert (problem.n, problem.truth, problem.noise_estimated, problem.x_range) == (32, None, True, (4, 25))
            assert view.x_range is view.t_range is view.weight_range is None


def test_a_file_named_beside_a_presets_truth_is_never_paired_with_it_in_silence(cli):
    cli("init", "wrong-model")
    assert "first delete" in Path("lecture.toml").read_text(encoding="utf-8")
    assert "data.truth and data.noise_sd to describe cars.csv" in uncomment_the_file().problem.messages[0]


def test_init_writes_nothing_for_a_file_that_it_cannot_read(cli):
    assert "--x and --t" in cli("init", "--data", "cars.csv", status=2)
    assert not Path("lecture.toml").exists()
    cli("init", *CARS, "--set", "data.where.speed=[20, 30]")
    assert Lecture.load().problem.n == 10


def test_one_line_says_what_her_file_kept_for_other_data():
    lecture = load('model = { alpha = 3, noise_sd = 5 }\ndata.truth = "sine"\nview.x_unit = "s"')
    assert not lecture.problem.messages
    problem = lecture.with_data("cars.csv", 2, 3).problem
    assert (problem.alpha, problem.model.noise_variance, problem.truth) == (3, pytest.approx(25), None)
    assert problem.messages == (
        'With other data, talk.toml kept model.alpha = 3.0, model.noise_sd = 5.0, view.x_unit = "s"; '
        "left out data.truth.",
    )


def test_each_choice_of_data_has_a_folder_of_its_own():
    lecture = Lecture.load("prml")
    choices = [lecture, *(lecture.with_data(name) for name in ("a.csv", "b.csv", "a.xlsx", "1/a.csv", "2/a.csv"))]
    choices += [lecture.with_data("a.csv", 1, t) for t in ("u", "v", "long " * 9 + "u", "long " * 9 + "v")]
    choices += [choices[1].vary({"data": data}) for data in ({"row": "A"}, {"sheet": 2}, {"where": {"k": "A"}})]
    choices += [lecture.vary({"data.file": "c.csv"}), lecture.vary({"data.points": [[0, 0]]})]
    names = [choice.name for choice in choices]
    assert names[:2] == ["prml", "prml-a"] and len(set(names)) == len(names)


def test_a_second_film_does_not_replace_the_first(cli):
    for name in ("a.csv", "b.csv"):
        Path(name).write_text("1,2\n2,5\n")
        cli("render", "--data", name, "--scene", "title", "-q", "l", "--set", "pacing.speed=100", "--jobs", 1)
    assert sorted(path.parent.name for path in Path("out").glob("*/lecture.mp4")) == ["prml-a", "prml-b"]


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {"view": {"x_unit": "mph", "t_unit": "ft"}},
            r"intercept (\S+) ± (\S+) ft at x = 0, slope (\S+) ± (\S+) ft per mph",
        ),
        ({"data.truth": [-15, 3.8]}, r"intercept (\S+) ± (\S+) at x = 0, slope (\S+) ± (\S+) per unit of speed"),
    ],
)
def test_update_ends_on_the_intercept_and_slope_in_her_units(cars, changes, words):
    model = {"prior_mean": [0, 3], "prior_sd": [20, 2], "noise_sd": 15}
    caption = plan(cars.vary({"model": model, **changes}).only("update"), "l").beats[-1].caption
    shown = [float(text.replace("−", "-")) for text in re.search(words, caption).groups()]
    (w0, w1), (sd0, sd1) = textbook(np.vander(X, 2, increasing=True), [0, 3], np.diag([400, 4]))
    assert shown == [round(w0, 1), round(sd0, 1), round(w1, 2), round(sd1, 2)]
