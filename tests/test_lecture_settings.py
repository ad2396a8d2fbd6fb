"""Lecture files and changes to them: what wins, what is dropped, and what is refused."""

import pickle
from pathlib import Path

import numpy as np
import pytest

from seqbayes.errors import LectureError
from seqbayes.lecture.lecture import Lecture, parse_setting, presets

TWO_SCENES = """
[model]
size = 4
alpha = 3
noise_sd = 0.5

[[scene]]
name = "update"

[[scene]]
name = "predictive"
model = { basis = "gaussian", beta = 100 }
data = { truth = "sine", n = 25 }
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("cars.csv").write_text("speed,dist\n" + "".join(f"{i},{3 * i + i % 4}\n" for i in range(30)))


def load(text, name="talk.toml"):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")
    return Lecture.load(name)


def names(lecture):
    return [name for name, _ in lecture.scenes]


def test_the_default_lecture():
    assert Lecture.load().name == "prml"
    load("", "lecture.toml")
    assert (Lecture.load().name, names(Lecture.load())) == ("lecture", ["update", "predictive", "proof"])


@pytest.mark.parametrize("preset", presets())
@pytest.mark.parametrize("basis", ["polynomial", "gaussian", "sigmoid", "fourier"])
def test_every_preset_takes_any_basis_and_other_data(preset, basis):
    lecture = Lecture.load(preset).vary({"model.basis": basis})
    assert {problem.settings.model.basis for _, problem in lecture.scenes} == {basis}
    for _, problem in lecture.with_data("cars.csv").scenes:
        assert (problem.n, problem.x_range, problem.truth, problem.alpha) == (30, (0, 29), None, 1)
        assert problem.standardized
        assert problem.noise_estimated
        assert problem.settings.view.x_range is problem.settings.view.weight_range is None


def test_set_wins_over_a_scene_which_wins_over_the_top_level():
    lecture = load(TWO_SCENES)
    assert [(p.prior.size, p.alpha, p.model.beta, p.n) for _, p in lecture.scenes] == [(4, 3, 4, 20), (10, 3, 100, 25)]
    varied = lecture.vary({"model.noise_sd": 1, "data": {"n": np.int64(7)}})
    assert [(p.model.beta, p.n) for _, p in varied.scenes] == [(1, 7), (1, 7)]
    assert lecture.problem.n == 20


def test_a_later_change_replaces_its_rival():
    lecture = load(TWO_SCENES).vary({"model.beta": 9}).vary({"model.noise_sd": 2, "model.prior_covariance": np.eye(4)})
    assert (lecture.problem.model.beta, lecture.problem.alpha) == (0.25, None)
    assert lecture.vary({"model.alpha": 5, "model.size": None}).problem.prior.size == 2


def test_only_a_new_basis_drops_the_size():
    lecture = load(TWO_SCENES)
    assert lecture.vary({"model.basis": "polynomial"}).problem.prior.size == 4
    assert lecture.vary({"model.basis": "fourier"}).problem.prior.size == 7
    assert lecture.vary({"model.size": 5}).vary({"model.basis": "fourier"}).problem.prior.size == 5


def test_an_own_file_keeps_what_it_states_under_other_data():
    problem = (
        load("model = { alpha = 3, noise_sd = 5 }\ndata.n = 4\nview.t_range = [0, 9]").with_data("cars.csv").problem
    )
    assert (problem.alpha, problem.n, problem.settings.view.t_range) == (3, 30, (0, 9))
    assert problem.model.noise_variance == pytest.approx(25)


def test_set_wins_over_data_in_either_order():
    changes, prml = (
        {"data.x": 2, "data.t": 1, "data.n": 5, "data.truth": [0, 0.3], "model.alpha": 7},
        Lecture.load("prml"),
    )
    for lecture in (prml.vary(changes).with_data("cars.csv", 1, 2), prml.with_data("cars.csv", 1, 2).vary(changes)):
        assert {(p.x_header, p.n, p.alpha) for _, p in lecture.scenes} == {("dist", 5, 7)}


def test_a_scene_can_generate_data_in_a_lecture_on_a_file():
    lecture = load('data.file = "cars.csv"\n' + TWO_SCENES).vary({"data.x": "speed"})
    assert [(p.n, p.standardized) for _, p in lecture.scenes] == [(30, True), (25, False)]


def test_picking_scenes():
    Path("mine.py").touch()
    lecture = load(TWO_SCENES).only("predictive", "proof", "mine.py")
    assert [(name, p.prior.size) for name, p in lecture.scenes] == [("predictive", 10), ("proof", 4), ("mine.py", 4)]
    with pytest.raises(LectureError, match='Did you mean "update"'):
        lecture.only("updat")
    with pytest.raises(LectureError, match=r"no scene file other\.py"):
        lecture.only("other.py")


def test_paths_are_relative_to_where_they_are_given(tmp_path):
    lecture = load('theme = "mine.toml"\ncolors.data = "#0F0"\ndata.file = "d.csv"', "week/talk.toml")
    assert lecture.files == tuple(tmp_path / "week" / name for name in ("talk.toml", "d.csv", "mine.toml"))
    Path("week/mine.toml").write_text('prior = "#123456"\ndata = "#111111"')
    problem = lecture.vary({"data.file": Path("cars.csv")}).problem
    assert problem.n == 30
    assert problem.colors == Lecture.load("prml").problem.colors | {"prior": "#123456", "data": "#00ff00"}


def test_data_are_read_once_and_again_by_a_fresh_load():
    lecture = load('data.file = "cars.csv"')
    assert lecture.problem.n == 30
    Path("cars.csv").write_text("1,2\n")
    assert lecture.vary({"seed": 1}).problem.n == 30
    assert Lecture.load("talk.toml").problem.n == 1


def test_a_lecture_and_its_problems_can_be_sent_to_a_worker():
    lecture = load(TWO_SCENES)
    problem = lecture.scenes[1][1]
    copy = pickle.loads(pickle.dumps(lecture)).scenes[1][1]
    assert np.array_equal(copy.t, problem.t)
    assert {copy.truth} == {problem.truth}


def test_the_name_is_safe_as_a_folder():
    assert load("", "...toml").name == "lecture"
    assert load("", "o'brien 講義.toml").name == "o'brien 講義"


def test_captions_are_flat_however_they_are_written():
    lecture = load('[captions]\n"update.prior" = "A"\nproof.goal = false\n[captions.update]\nband-1 = "B"')
    varied = lecture.vary(dict([parse_setting("captions.update.prior=2024")]))
    assert varied.problem.settings.captions == {"update.prior": "2024", "proof.goal": "", "update.band-1": "B"}


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("model.alpha=1e-3", 0.001),
        ("model.alpha = evidence", "evidence"),
        ("data.truth=[1, 2]", [1, 2]),
        ("title=2024", "2024"),
        ("title=1.50", "1.50"),
        ("title=[draft]", "[draft]"),
        ("title=true", "true"),
        ('title="quoted"', "quoted"),
        ('title="Bayes" #1', '"Bayes" #1'),
        ('title=cost $5 <b> #1 "x" a=b 講義', 'cost $5 <b> #1 "x" a=b 講義'),
        ("colors.prior=#ff0000", "#ff0000"),
        ("captions.update.prior=false", False),
    ],
)
def test_parse_setting(text, value):
    assert parse_setting(text) == (text.partition("=")[0].strip(), value)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("model.alpah = 1", "Did you mean model.alpha"),
        ("model.prior_std = 1", "Did you mean model.prior_sd"),
        ("model.Noise-SD = 1", "Did you mean model.noise_sd"),
        ("model = { alpha = 1, prior_sd = 1 }", "model.alpha and model.prior_sd conflict"),
        ("model = { size = 3, prior_sd = [1, 1] }", "model.prior_sd needs 3"),
        ("model.prior_sd = [1, 0]", "model.prior_sd must be"),
        ("model.prior_sd = 1e-320", "model.prior_sd"),
        ("modle.alpha = 1", "Did you mean model.alpha"),
        ("alpha = 1", "Did you mean model.alpha"),
        ("[model]\nseed = 1", "Did you mean seed"),
        ("model = 3", "model is a table"),
        ('model.basis = "gausian"', 'model.basis must be.*Did you mean "gaussian"'),
        ('data.truth = "sin"', 'Did you mean "sine"'),
        ('theme = "ligth"', 'Did you mean "light"'),
        ('theme = "none.toml"', r"none\.toml: Cannot read"),
        ('language = "fr"', "language must be"),
        ("model.alpha = 0", "model.alpha must be a positive"),
        ("model.alpha = nan", "model.alpha must be"),
        ("model.size = true", "model.size must be"),
        ("model.size = 65", "model.size.*1 to 64"),
        ("view.curves = 5001", "view.curves.*5,000"),
        ("data.n = 100001", "data.n.*100,000"),
        ("data.points = [[0, 1], [1, inf]]", "data.points.*pair 2"),
        ("data.x_range = [1, 1]", "data.x_range.*low must be below high"),
        ("view.weights = [1, 1]", "view.weights must be two different"),
        ("view.weights = [0, 2]", "view.weights names weight 2"),
        ('colors.prior = "red"', "colors.prior must be a colour"),
        (f'title = "{"a" * 81}"', "title.*80 characters.*81"),
        (f'captions.update.prior = "{"a" * 121}"', "captions.update.prior.*120"),
        ('view.x_label = "a\\nb"', "view.x_label.*control character"),
        ("model = { beta = 1, noise_sd = 1 }", "model.noise_sd and model.beta conflict"),
        ('data = { points = [], file = "cars.csv" }', "data.points and data.file conflict"),
        ('data.x = "speed"', "data.x describes a data file"),
        ('data.file = "."', "not a file"),
        ("model = { size = 3, prior_mean = [0, 0] }", "model.prior_mean needs 3"),
        ("model.prior_covariance = [[1, 2], [2, 1]]", "model.prior_covariance.*not positive definite"),
        ("model.prior_covariance = [[1, 0], [1]]", "model.prior_covariance needs 2 rows"),
        ('model.alpha = "evidence"\ndata.n = 0', "at least one observation"),
        ("model.size = 64\ndata.x_range = [0, 1e9]", "overflow.*model.size"),
        ("model.noise_sd = 1e-200", "model.noise_sd"),
        ("model.alpha = 1e-300", "model.alpha"),
        ("data.truth = [1e308, 1e308]", "data.truth"),
        ("version = 3", "version 3.*Upgrade"),
        ("title = Bayes", r"talk\.toml.*line 1.*quotes"),
        (r'data.file = "C:\Users\me\cars.csv"', "Windows path"),
        (r'data.file = "data\cars.csv"', "Windows path"),
        ("model.standardize = True", "lower case"),
        ("title = “Bayes”", "straight quotes"),
        ('[scene]\nname = "update"', "double brackets"),
        ('[[scenes]]\nname = "update"', "Did you mean scene"),
        ("[[scene]]", "scene 1: It needs a name"),
        ('[[scene]]\nname = "prof"', 'Did you mean "proof"'),
        ('[[scene]]\nname = "mine.py"', "cannot run code"),
        ('[[scene]]\nname = "update"\nview.curvs = 1', "scene 1.*Did you mean view.curves"),
        ('[[variant]]\nlabel = "alone"', "2 to 4"),
        ("[[variant]]\n[[variant]]\nalpha = 1", "variant 2.*Did you mean model.alpha"),
    ],
    ids=lambda value: value[:30],
)
def test_bad_input_is_named(text, message):
    with pytest.raises(LectureError, match=message):
        _ = load(text).scenes


@pytest.mark.parametrize(
    "key",
    [
        "model.tau",
        "model.theta",
        "model.noise_var",
        "model.order",
        "model.noise",
        "model.sigma",
        "data.y",
        "view.y_range",
    ],
)
def test_no_guess_changes_a_settings_meaning(key):
    with pytest.raises(LectureError, match="Choose from") as error:
        Lecture.load("prml").vary({key: 2})
    assert "Did you mean" not in str(error.value)


@pytest.mark.parametrize("key", ['captions."update.prior"', "captions.'update.prior'", '"captions".update."prior"'])
def test_a_key_may_be_quoted_as_in_toml(key):
    for changes in ({key: "1.50"}, dict([parse_setting(f"{key}=1.50")])):
        assert Lecture.load("prml").vary(changes).problem.settings.captions == {"update.prior": "1.50"}


@pytest.mark.parametrize(
    ("text", "nearer"),
    [
        ('colors.background = "#fff"', "light"),
        ('colors.background = "#fdf6e3"', "light"),
        ('theme = "light"\ncolors.background = "#002"', "dark"),
        ('theme = "paper.toml"', "light"),
    ],
)
def test_unstated_colours_come_from_the_theme_with_the_nearer_background(text, nearer):
    Path("paper.toml").write_text('background = "#eeeeee"')
    found, theme = load(text).problem.colors, load(f'theme = "{nearer}"').problem.colors
    assert [name for name in theme if found[name] != theme[name]] in (["background"], [])


def test_a_misspelt_preset_and_a_setting_without_a_value():
    with pytest.raises(LectureError, match='Did you mean "six-points"'):
        Lecture.load("sixpoints")
    with pytest.raises(LectureError, match="KEY=VALUE"):
        parse_setting("model.alpha")
