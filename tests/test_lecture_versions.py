"""Format 1 files keep their numbers. format1/numbers.json is what seqbayes 0.1 computed from the files beside it."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from numpy.testing import assert_allclose

from seqbayes import Lecture

STORED = Path(__file__).parent / "format1"
NUMBERS = json.loads((STORED / "numbers.json").read_text())


def problems(lecture):
    return [lecture.problem, *(each for _, scene in lecture.scenes for each in (scene, *scene.variants))]


def told(lecture):
    return [message for message in lecture.problem.messages if "version" in message or "seqbayes 0.1" in message]


@pytest.fixture
def load(desk):
    shutil.copy(STORED / "braking.csv", desk)

    def load(text):
        Path("talk.toml").write_text(text)
        return Lecture.load("talk.toml")

    return load


@pytest.mark.parametrize("name", NUMBERS)
def test_stored_files_keep_their_numbers_in_every_scene_and_variant(name):
    stored = problems(Lecture.load(STORED / name))
    estimates = [
        pytest.approx(problem.model.noise_variance, rel=1e-14) for problem in stored if problem.noise_estimated
    ]
    for problem, (n, *expected) in zip(stored, NUMBERS[name], strict=True):
        if problem.model.noise_variance in estimates:
            # 0.1 compared heights on the flat top of the evidence, so rounding chose the eighth digit of its estimate.
            assert problem.model.noise_variance == pytest.approx(expected[0], rel=5e-8)
            problem = replace(problem, model=replace(problem.model, beta=problem.model.t_scale.unit**2 / expected[0]))
        final = problem.history[-1]
        assert problem.n == n
        found = [problem.model.noise_variance, *final.mean, *final.sd]
        assert_allclose(found, expected, rtol=1e-12, atol=1e-13)


@pytest.mark.parametrize("name", [name for name in NUMBERS if name.startswith("init-") and name != "init-prml.toml"])
def test_a_file_that_means_the_same_in_both_formats_draws_no_remark_and_plays_as_its_preset(name):
    stored, preset = Lecture.load(STORED / name), Lecture.load(name.removeprefix("init-").removesuffix(".toml"))
    assert not [message for problem in problems(stored) for message in problem.messages]
    for old, new in zip(problems(stored), problems(preset), strict=True):
        assert old.history[-1].rows.tolist() == new.history[-1].rows.tolist()
        assert (old.x_range, old.truth, old.settings.view) == (new.x_range, new.truth, new.settings.view)


def test_a_stored_list_of_scenes_and_its_seed_outlast_the_presets():
    stored = Lecture.load(STORED / "init-prml.toml")
    assert [name for name, _ in stored.scenes] == ["title", "update", "predictive", "proof", "recap"]
    assert {problem.settings.seed for problem in problems(stored)} == {616}
    assert not [message for problem in problems(stored) for message in problem.messages]


@pytest.mark.parametrize(
    ("text", "subject"),
    [
        ('data.file = "braking.csv"\nmodel.prior_mean = [0, 3]', "the prior"),
        ("data.points = [[2000, 370], [2010, 391], [2020, 414]]", "typed points"),
        ("data = { points = [[0, 0], [0.5, 0.4], [1, 1]], noise_sd = 0.3 }", "data.noise_sd"),
    ],
)
def test_one_line_names_the_way_to_the_other_format(load, text, subject):
    old, bare, new = (load(f"{version}\n{text}") for version in ("version = 1", "", "version = 2"))
    ((to_new,), (to_old,)) = told(old), told(bare)
    assert subject in to_new and "version = 2" in to_new
    assert subject in to_old and "version = 1" in to_old
    assert not told(new)
    first, second, third = (each.problem.model.variance(each.problem.history[-1], 0.0) for each in (old, bare, new))
    assert first != second == third


@pytest.mark.parametrize("text", ["model.prior_mean = [0, 3]", 'data.file = "braking.csv"\nmodel.alpha = 3'])
@pytest.mark.parametrize("version", ["version = 1", ""])
def test_nothing_is_said_where_the_formats_agree(load, version, text):
    assert not told(load(f"{version}\n{text}"))


def test_changes_to_an_old_file_are_in_the_current_format(load):
    old = load('version = 1\ndata.file = "braking.csv"\nmodel.prior_mean = [0, 1]')
    changed = old.vary({"model.prior_mean": [0, 3]}).problem
    assert_allclose(changed.model.curve(changed.prior.mean, [0, 10]), [0, 30], atol=1e-12)
    mixed = old.vary({"model.prior_sd": 5}).problem  # the old mean stays on the scaled data
    assert_allclose(
        mixed.model.curve(mixed.prior.mean, [0, 10]), old.problem.model.curve(old.problem.prior.mean, [0, 10])
    )
    assert_allclose(mixed.prior.sd, 5)
    typed = load("version = 1\ndata.points = [[2000, 370], [2010, 391], [2020, 414]]")
    assert (typed.problem.alpha, typed.with_data("braking.csv").problem.alpha) == (2, 1)


def test_the_run_says_so_when_the_old_noise_floor_no_longer_holds(load):
    Path("fine.csv").write_text("10,20.01\n20,39.98\n30,60.015\n40,80\n50,99.99\n")
    (line,) = told(load('version = 1\ndata.file = "fine.csv"'))
    assert "other numbers" in line and "1%" in line
    assert not told(load('version = 2\ndata.file = "fine.csv"'))
