"""What the scenes say and show is true of the lecture in hand."""

import re

import numpy as np
import pytest

from seqbayes import Lecture, LectureError, plan, still
from seqbayes.lecture.lecture import presets
from seqbayes.paint.geometry import Box
from seqbayes.paint.typeset import typeset
from seqbayes.resources import ASSETS, SCENES, names
from seqbayes.story.schedule import arrivals
from seqbayes.visuals.axis import across, axis, date_axis
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.text import Text
from seqbayes.visuals.weight_space import WeightSpace
from seqbayes.wording.language import wording
from seqbayes.wording.words import Words


def film(preset="prml", scene=None, **changes):
    lecture = Lecture.load(preset).vary({key.replace("__", "."): value for key, value in changes.items()})
    return plan(lecture.only(scene) if scene else lecture, "l")


def seconds(film):
    return sum(beat.frames for beat in film.beats) / film.quality.fps


def captions(film):
    return " ".join(beat.caption for beat in film.beats)


def test_the_default_lecture_is_about_twelve_minutes_and_sixty_slides():
    default = film()
    assert 660 <= seconds(default) <= 810
    assert 50 <= sum(beat.starts_slide for beat in default.beats) < 70
    assert all(beat.notes for beat in default.beats if beat.starts_slide)


@pytest.mark.parametrize(
    ("preset", "moral"),
    [
        ("priors", "outvoted"),
        ("order", "same posterior"),
        ("repeated-x", "only one direction"),
        ("outlier", "still narrows"),
        ("wrong-model", "Narrow is not"),
    ],
)
def test_each_short_preset_and_no_other_draws_its_moral(preset, moral):
    assert 45 < seconds(film(preset)) < 80
    others = [name for name in presets() if name not in (preset, "prml", "six-points", "repeated-x")]
    assert moral in captions(film(preset))
    assert not [name for name in others if moral in captions(film(name))]


def test_too_few_data_do_not_outvote_a_prior():
    assert "too few" in film("priors", data__n=5).beats[-1].caption


@pytest.mark.parametrize("changes", [{"model__size": 4}, {"model__basis": "gaussian", "model__size": 2}])
def test_no_caption_calls_a_curve_a_line(changes):
    assert not re.search(r"\blines?\b", captions(film(scene="update", **changes)))


def test_a_thousand_observations_take_little_longer_than_twenty():
    assert seconds(film(scene="update", data__n=1000)) < 1.25 * seconds(film(scene="update"))


@pytest.mark.parametrize(("slow", "brisk"), [(0, 0), (2, 3), (9, 0)])
@pytest.mark.parametrize("n", [0, 1, 2, 6, 7, 1000])
def test_every_observation_arrives_once(n, slow, brisk):
    assert [i for a in arrivals(n, slow, brisk) for i in range(a.seen, a.stop)] == list(range(n))


def test_the_sheet_pairs_each_prior_with_its_own_point():
    problem = Lecture.load("six-points").problem
    cast = film("six-points", "overview").beat("overview.end").cast(-1)
    views = sorted((v for v in cast if isinstance(v, WeightSpace | DataSpace)), key=lambda v: v.panel.box[1::-1])
    priors, data, likelihoods = views[:7], views[7:13], views[13:]
    phi = np.vander(problem.x, 2, increasing=True)
    means = [np.linalg.solve(0.1 / 25 * np.eye(2) + phi[:n].T @ phi[:n], phi[:n].T @ problem.t[:n]) for n in range(7)]
    assert np.allclose([view.belief.mean for view in priors], means)
    assert np.allclose([view.belief.mean for view in data], means[1:])
    for view, row, t in zip(likelihoods, phi, problem.t, strict=True):
        assert view.band([0.1, 0.2]) == pytest.approx(np.exp(-12.5 * (t - row @ (0.1, 0.2)) ** 2))
    assert {axis.range for view in views for axis in (view.panel.x, view.panel.y)} == {(-1, 1)}


def test_captions_are_replaced_or_hidden_by_beat_or_by_step():
    own = {"captions__update__band": "{N} [a|b] $x$", "captions__update__band-2": False}
    beats = {beat.id: beat.caption for beat in film(scene="update", **own).beats}
    assert (beats["update.band-1"], beats["update.band-2"]) == ("{N} [a|b] $x$", "")
    with pytest.raises(LectureError, match=r"update\.prior"):
        film(scene="update", captions__update__pryor="x")


@pytest.mark.parametrize("beat", ["recap.summary", "proof.open", "title.open", "update2.band-1", "mine.grow"])
def test_a_caption_for_a_scene_that_is_not_played_is_no_obstacle(beat):
    lecture = Lecture.load("prml").vary({f"captions.{beat}": "Mine"})
    assert still(lecture, "update.prior", quality="l").size == (854, 480)
    with pytest.raises(LectureError, match=r"update\.prior"):
        still(lecture.vary({"captions.updat.prior": "Mine"}), "update.prior")


@pytest.mark.parametrize("language", names(ASSETS / "wording"))
def test_every_language_has_all_the_wording(language):
    for name, english in wording("en").items():
        table = wording(language)[name]
        if name == "respellings":  # which are its voice's own
            continue
        assert table.keys() == english.keys()
        if name != "notes":
            used = [{k: set(re.findall(r"\{(\w+?)s?}", text)) for k, text in t.items()} for t in (table, english)]
            assert used[0] == used[1]
    assert set(wording(language)["headings"]) == set(names(SCENES, ".py")) - {"title", "slide"}


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [(-1.06, 1.06, [-1, -0.5, 0, 0.5, 1]), (1890, 2015, [1900, 1920, 1940, 1960, 1980, 2000]), (0, 3e9, None)],
)
def test_ticks_are_round(low, high, expected):
    ticked = axis(low, high, across(Box(0, 0, 780, 1)))
    assert [tick.value for tick in ticked.ticks] == pytest.approx(expected or np.arange(7) * 5e8)
    assert (not ticked.note) == bool(expected)


def test_a_short_span_of_dates_is_ticked_on_the_first_of_a_month():
    ticks = date_axis(2023.0, 2023.5, across(Box(0, 0, 1200, 1))).ticks
    assert [round((tick.value - 2023) * 365) for tick in ticks] == [0, 31, 59, 90, 120, 151, 181]


def test_the_wrong_model_is_sliced_where_its_ribbon_misses_the_truth():
    (data,) = (v for v in film("wrong-model").beat("predictive.slice").cast(-1) if isinstance(v, DataSpace))
    upper, lower = data.prediction.edges(data.cursor, 2)[:, 0]
    assert not lower < np.sin(2 * np.pi * data.cursor) < upper


def test_compared_columns_share_one_scale_for_both_weights():
    for beat in film("order").beats[1:]:
        gains = [np.abs(v.panel.gain) for v in beat.cast(-1) if isinstance(v, WeightSpace)]
        assert len(gains) == 2 and np.ptp(gains) < 1e-9 * np.max(gains)


def test_a_prior_never_has_the_posteriors_colour():
    views = [v for beat in film().beats for v in beat.cast(-1) if isinstance(v, DataSpace) and v.samples_shown]
    priors = [view for view in views if not view.x.size]
    assert len(priors) > 8 and all(view.color == view.panel.look.prior for view in priors)


def test_the_recap_shows_points_and_has_room_for_a_caption():
    cast = film(scene="recap", data__order="sorted", captions__recap__summary="Wide " * 20).beats[0].cast(-1)
    assert next(v for v in cast if isinstance(v, DataSpace)).x.size > 1
    assert max(visual.bounds.bottom for visual in cast[1:-1]) < cast[-1].bounds.top


def test_a_column_with_a_covariance_is_named_by_its_spread():
    variants = [{"model": {"prior_covariance": [[1, 0], [0, 4]]}}, {"model": {"alpha": 25}}]
    cast = film("priors", variant=variants).beat("compare.start").cast(-1)
    drawn = {text.lettering for visual in cast for text in getattr(visual, "members", ()) if isinstance(text, Text)}
    assert typeset(Words(Lecture.load("priors").problem)("prior-sd", values="(1, 2)").markup) in drawn


@pytest.mark.parametrize(("name", "value"), [("proof", "true"), ("update", '"very"')])
def test_short_is_refused_where_it_means_nothing(desk, name, value):
    (desk / "talk.toml").write_text(f'version = 2\n[[scene]]\nname = "{name}"\nshort = {value}')
    with pytest.raises(LectureError, match="short"):
        plan(Lecture.load("talk.toml"), "l")


def test_a_second_kernel_speaks_of_another_problem_only_if_it_has_one():
    assert "another problem" in captions(film("course", "kernel"))
    assert "another problem" not in captions(plan(Lecture.load("prml").only("kernel", "kernel"), "l"))
