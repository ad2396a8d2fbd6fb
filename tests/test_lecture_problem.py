"""The problem that settings pose: generated data, scaling, estimates, variants, and accuracy on raw inputs."""

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from seqbayes.lecture.lecture import Lecture

BASES = ["polynomial", "gaussian", "sigmoid", "fourier"]


@pytest.fixture
def blank(tmp_path):
    (tmp_path / "blank.toml").touch()
    return Lecture.load(tmp_path / "blank.toml")


@pytest.fixture
def on_file(blank, tmp_path):
    def on_file(x, t):
        np.savetxt(tmp_path / "data.txt", np.column_stack([x, t]))
        return blank.with_data(tmp_path / "data.txt")

    return on_file


def test_generated_data_depend_on_the_seed_and_not_on_n_or_the_basis(blank):
    base = blank.problem
    for changes in ({"data.n": 500}, {"model.basis": "gaussian", "model.alpha": 9}, {"model.standardize": True}):
        other = blank.vary(changes).problem
        assert_array_equal([other.x[:20], other.t[:20]], [base.x, base.t])
    assert not np.isin(blank.vary({"seed": 1}).problem.x, base.x).any()


@pytest.mark.parametrize(
    ("changes", "made", "assumed"),
    [({}, 0.2, 0.2), ({"model.beta": 4}, 0.5, 0.5), ({"data.noise_sd": 1, "model.beta": 4}, 1, 0.5)],
)
def test_generated_noise(blank, changes, made, assumed):
    problem = blank.vary({"data": {"truth": "sine", "n": 5000}, **changes}).problem
    assert np.std(problem.t - np.sin(2 * np.pi * problem.x)) == pytest.approx(made, rel=0.05)
    assert problem.model.noise_variance == pytest.approx(assumed**2)
    assert problem.x_range == (0, 1)


def test_n_keeps_the_first_after_ordering(blank):
    lecture = blank.vary({"data.points": [[3, 30], [1, 10], [4, 41], [2, 20]], "data.n": 2})
    for order, x in {"given": [3, 1], "sorted": [1, 2], "reversed": [2, 4]}.items():
        problem = lecture.vary({"data.order": order}).problem
        assert (problem.x.tolist(), (problem.t // 10).tolist(), problem.x_range) == (x, x, (1, 4))
        assert problem.model.beta == lecture.problem.model.beta
    shuffled = blank.vary({"data.order": "shuffled"}).problem.x.tolist()
    assert sorted(shuffled) == sorted(blank.problem.x) != shuffled != blank.problem.x.tolist()


@pytest.mark.parametrize("standardize", [False, True])
@pytest.mark.parametrize(
    ("basis", "size", "truth", "expressible"),
    [
        ("polynomial", 4, [1, -2, 0.5], True),
        ("polynomial", 2, [1, -2, 0], True),
        ("polynomial", 2, [1, -2, 0.5], False),
        ("gaussian", 5, [3], True),
        ("gaussian", 64, "sine", False),
        ("fourier", 7, "sine", True),
        ("fourier", 3, "sine", False),
        ("polynomial", 2, "abs", True),
        ("sigmoid", 4, "step", True),
    ],
)
def test_true_weights_exist_only_where_they_draw_the_truth(blank, standardize, basis, size, truth, expressible):
    model = {"basis": basis, "size": size, "standardize": standardize}
    problem = blank.vary({"model": model, "data": {"truth": truth, "x_range": [1, 3]}}).problem
    assert (problem.truth_weights is not None) == expressible
    if expressible:
        assert_allclose(problem.model.curve(problem.truth_weights, problem.x), problem.truth(problem.x), atol=1e-9)


@pytest.mark.parametrize("basis", BASES)
@pytest.mark.parametrize("unit", [1e-9, 1e9])
def test_a_change_of_units_changes_nothing_else(on_file, basis, unit):
    rng = np.random.default_rng(0)
    x = rng.uniform(0, 5, 200)
    t = 2 * x + rng.normal(size=200)
    plain, scaled = (on_file(k * (x + 7), k * t).vary({"model.basis": basis}).problem for k in (1, unit))
    assert_allclose(scaled.history[200].mean, plain.history[200].mean, atol=1e-6)
    assert scaled.model.noise_variance == pytest.approx(unit**2 * plain.model.noise_variance, rel=1e-5, abs=0)
    assert_allclose(scaled.model.x_scale.to_model(scaled.x_range), [-1, 1])
    assert_allclose([scaled.history.t.mean(), scaled.history.t.std()], [0, 1], atol=1e-12)


def test_the_noise_is_estimated_down_to_a_floor(on_file):
    x = np.linspace(0, 10, 2000)
    noisy = on_file(x, 3 * x + np.random.default_rng(0).normal(0, 2, 2000)).problem
    assert noisy.model.noise_variance**0.5 == pytest.approx(2, rel=0.05)
    assert "estimated" in noisy.messages[0]
    assert on_file(x, 3 * x).problem.model.noise_variance ** 0.5 == pytest.approx(0.01 * np.std(3 * x))


def test_alpha_by_evidence_is_the_books_fixed_point(blank):
    problem = blank.vary({"model.alpha": "evidence"}).problem
    final = problem.history[20]
    gamma = 2 - problem.alpha * np.trace(final.covariance)
    assert problem.alpha == pytest.approx(gamma / (final.mean @ final.mean), rel=1e-5)


@pytest.mark.parametrize("basis", BASES)
@pytest.mark.parametrize(
    ("x", "t"), [([2], [5]), ([0], [0]), ([1e9] * 4, [1, 2, 3, 4]), ([1, 2, 3], [0.1] * 3), ([1e-9] * 3, [1e-9] * 3)]
)
def test_degenerate_data_still_pose_a_problem(blank, on_file, basis, x, t):
    for lecture in (on_file(x, t), blank.vary({"data.points": np.column_stack([x, t])})):
        problem = lecture.vary({"model.basis": basis}).problem
        low, high = problem.x_range
        assert low <= min(x) <= max(x) <= high != low
        assert 0 < problem.model.variance(problem.history[-1], x[0])[0] < np.inf


@pytest.mark.parametrize("data", [{"n": 0}, {"points": []}])
def test_no_observations(blank, data):
    problem = blank.vary({"data": data, "model.standardize": True}).problem
    assert (problem.n, problem.x_range) == (0, (-1, 1))
    assert_allclose(problem.history[-1].covariance, np.eye(2) / 2)


def test_a_fourier_basis_on_months_has_a_period_of_twelve(on_file):
    months = np.tile(np.arange(1, 13), 3)
    lecture = on_file(months, np.cos(months)).vary({"model.basis": "fourier"})
    assert_allclose(lecture.problem.model.features(1), lecture.problem.model.features(13), atol=1e-12)
    stated = lecture.vary({"data.x_range": [1, 12]}).problem.model
    assert_allclose(stated.features(1), stated.features(12), atol=1e-12)


def test_width_is_in_the_units_of_x(on_file):
    problem = on_file([100, 150, 300], [1, 2, 4]).vary({"model": {"basis": "gaussian", "width": 20}}).problem
    assert problem.model.features(120)[0, 1] == pytest.approx(np.exp(-0.5))


@pytest.mark.parametrize("prior", [{"alpha": 3}, {"prior_mean": [1, 2], "prior_covariance": [[2, 1], [1, 2]]}])
def test_default_variants_differ_only_in_the_priors_strength(on_file, prior):
    lecture = on_file([1, 2, 3, 4], [1, 3, 2, 5]).vary({"model": prior}).only("compare", "update")
    (_, base), (_, update) = lecture.scenes
    assert update.variants == ()
    for variant, ratio in zip(base.variants, (1, 30, 1 / 30), strict=True):
        assert_allclose(variant.prior.covariance * ratio, base.prior.covariance)
        assert_allclose(variant.prior.mean, base.prior.mean)
        assert variant.model.beta == pytest.approx(base.model.beta)


def test_variants_share_the_observations(blank):
    variants = [{"label": "Noisy", "model": {"noise_sd": 2}}, {"order": "reversed", "model": {"basis": "fourier"}}]
    for data in ({}, {"points": [[0, 1], [1, 0], [2, 5], [3, 3]], "n": 3}):
        ((_, base),) = blank.vary({"variant": variants, "data": data}).only("compare").scenes
        noisy, backwards = base.variants
        assert (noisy.label, noisy.model.noise_variance, backwards.prior.size) == ("Noisy", pytest.approx(4), 7)
        assert_array_equal([noisy.x, noisy.t], [base.x, base.t])
        assert_array_equal([backwards.x[::-1], backwards.t[::-1]], [base.x, base.t])


def exact_mean(x, t, size, alpha, beta):
    with mpmath.workdps(100):
        phi = mpmath.matrix([[mpmath.mpf(value) ** j for j in range(size)] for value in x])
        precision = alpha * mpmath.eye(size) + beta * (phi.T * phi)
        return np.array(list(mpmath.lu_solve(precision, beta * (phi.T * mpmath.matrix(t)))), dtype=float)


@pytest.mark.parametrize(
    ("span", "n", "size", "curve", "sd", "digits"),
    [
        ((-9, -3), 82, 11, lambda x: 0.85 + 0.07 * np.tanh(2 * (x + 6.5)), 3e-3, 6),
        ((0, 1000), 36, 2, lambda x: x - 0.3, 0.9, 10),
        ((1.5e5, 3e6), 40, 3, lambda x: 7e-4 + 7e-7 * x - 3e-15 * x**2, 2e-4, 10),
    ],
    ids=["like Filip", "like Norris", "like Pontius"],
)
def test_digits_kept_on_ill_conditioned_raw_inputs(blank, span, n, size, curve, sd, digits):
    rng = np.random.default_rng(0)
    x = rng.uniform(*span, n)
    t = curve(x) + rng.normal(0, sd, n)
    model = {"size": size, "alpha": 1e-12, "beta": sd**-2}
    found = blank.vary({"model": model, "data.points": np.column_stack([x, t])}).problem.history[n].mean
    assert_allclose(found, exact_mean(x.tolist(), t.tolist(), size, 1e-12, sd**-2), rtol=10.0**-digits)


def test_spread_begins_far_apart_and_keeps_every_point():
    points = [[x / 20, x % 3 / 10] for x in range(-20, 21)]
    given, spread = (
        Lecture.load("prml").vary({"data.points": points, "data.order": o}).problem for o in ("given", "spread")
    )
    assert spread.x[:3].tolist() == [1, -1, 0] and sorted(spread.x[3:5]) == [-0.5, 0.5]
    assert sorted(zip(spread.x, spread.t, strict=True)) == list(zip(given.x, given.t, strict=True))
    assert np.ptp(np.sign(np.diff(spread.x[8:16]))) == 2  # the rest do not sweep from one side to the other


@pytest.mark.parametrize("points", [[], [[0.5, 0]], [[0.5, 0], [0.5, 1]]])
def test_spread_takes_points_that_cannot_be_spread(points):
    assert Lecture.load("prml").vary({"data.points": points, "data.order": "spread"}).problem.n == len(points)


@pytest.mark.parametrize(("step", "order", "suggested"), [(1, None, True), (7, None, False), (1, "given", False)])
def test_spread_is_suggested_for_a_sorted_file_that_states_no_order(desk, step, order, suggested):
    (desk / "rows.csv").write_text("".join(f"{k * step % 20},{k % 3}\n" for k in range(20)))
    problem = Lecture.load("prml").with_data("rows.csv").vary({"data.order": order}).problem
    assert any('data.order = "spread"' in message for message in problem.messages) == suggested
