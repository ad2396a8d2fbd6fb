"""The scores, the kernel, the choice of x and the Student-t, against references that use none of their algebra."""

from itertools import islice

import mpmath
import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import integrate, stats

from seqbayes_core import (
    BASES,
    Belief,
    Forecasts,
    Model,
    Polynomial,
    Prediction,
    Scale,
    StudentPrediction,
    TemperedPath,
    best_next_rows,
    best_next_x,
    best_next_xs,
    student_log_evidence,
)

every_model = pytest.mark.parametrize(("basis", "scaled"), [(b, s) for b in BASES for s in (False, True)])


class World:
    """A random model as a Gaussian process in the user's units: it has a mean and a covariance, and no posterior."""

    def __init__(self, basis, scaled, n=9, size=5):
        rng = np.random.default_rng([len(basis), scaled, n])
        scales = (Scale(1990, 30), Scale(-400, 70)) if scaled else (Scale(), Scale())
        self.model = Model(BASES[basis](size), 12.0, *scales)
        root, self.m0 = rng.normal(size=(size, size)), rng.normal(size=size)
        self.s0 = root @ root.T / size + 0.1 * np.eye(size)
        self.prior = Belief.from_moments(self.m0, self.s0)
        self.x, self.t = scales[0].to_user(rng.uniform(-1, 1, n)), scales[1].to_user(rng.normal(size=n))
        self.range, self.noise = tuple(scales[0].to_user([-1, 1])), scales[1].unit ** 2 / 12

    def mean(self, x):
        return self.model.t_scale.centre + self.model.t_scale.unit * self.model.features(x) @ self.m0

    def covariance(self, x, other):
        return self.model.t_scale.unit**2 * self.model.features(x) @ self.s0 @ self.model.features(other).T

    def joint(self, x):
        return self.covariance(x, x) + self.noise * np.eye(len(x))

    def log_density(self, x, t, inflation=1.0):
        return stats.multivariate_normal.logpdf(t, self.mean(x), inflation * self.joint(x))

    def gains(self, seen, x):
        return np.linalg.solve(self.joint(seen), self.covariance(seen, x)).T

    def doubt_squared(self, seen, x):
        return np.diag(self.covariance(x, x)) - np.sum(self.gains(seen, x) * self.covariance(x, seen), axis=1)

    def over_beta(self, function, weight):
        """The integral of a function of β₀/β under the Gamma prior."""
        prior = stats.gamma(weight / 2, scale=2 / weight)
        return integrate.quad(lambda b: function(1 / b) * prior.pdf(b), 0, np.inf, epsabs=0, epsrel=1e-10, limit=200)[0]

    def student(self, weight, t=None):
        t = self.t if t is None else t
        x, known = self.x[: len(t)], self.model.observe(self.prior, self.x[: len(t)], t)
        forecasts = Forecasts.of(self.model, self.prior, x, t)
        return StudentPrediction.after(Prediction(self.model, known), weight, forecasts.standardised)


@every_model
@pytest.mark.parametrize("n", [1, 9, 300])
def test_the_scores_sum_to_the_joint_density_in_any_order(basis, scaled, n):
    world = World(basis, scaled, n)
    for order in (np.arange(n), np.argsort(world.x), np.random.default_rng(1).permutation(n)):
        x, t = world.x[order], world.t[order]
        evidence = Forecasts.of(world.model, world.prior, x, t).log_evidence
        assert evidence[0] == 0 and evidence[-1] == pytest.approx(world.log_density(world.x, world.t), rel=1e-9)
        for k in {1, n // 2 + 1}:
            assert evidence[k] == pytest.approx(world.log_density(x[:k], t[:k]), rel=1e-9)


def test_one_score_by_hand():
    forecasts = Forecasts.of(Model(Polynomial(1), 1.0), Belief.isotropic(1, 1.0), [0, 0], [2.0, 4.0])
    assert_allclose([forecasts.surprises, forecasts.variances], [[2, 3], [2, 1.5]])
    assert forecasts.scores[0] == pytest.approx(-1 - np.log(4 * np.pi) / 2)


def test_the_scores_keep_their_digits_under_a_flat_prior_on_raw_years():
    x, t = np.linspace(1900, 2020, 25), np.random.default_rng(2).normal(10, 0.3, 25)
    found = Forecasts.of(Model(Polynomial(3), 11.0), Belief.isotropic(3, 1e-10), x, t).log_evidence[-1]
    with mpmath.workdps(80):
        phi, target = mpmath.matrix([[mpmath.mpf(v) ** j for j in range(3)] for v in x]), mpmath.matrix(t)
        joint = phi * phi.T * mpmath.mpf(10) ** 10 + mpmath.eye(25) / 11
        exact = -(mpmath.log(mpmath.det(2 * mpmath.pi * joint)) + (target.T * mpmath.lu_solve(joint, target))[0]) / 2
    assert found == pytest.approx(float(exact), abs=1e-6)


@every_model
def test_the_kernels_weighted_departures_add_up_to_the_mean(basis, scaled):
    world = World(basis, scaled)
    model, x = world.model, np.linspace(*world.range, 7)
    belief = model.observe(world.prior, world.x, world.t)
    kernel = model.kernel(belief, x, world.x)
    assert_allclose(kernel, world.gains(world.x, x), atol=1e-10)
    assert_allclose(world.mean(x) + kernel @ (world.t - world.mean(world.x)), Prediction(model, belief).mean(x))


@every_model
def test_the_proofs_gap_is_the_newest_kernel_value_squared(basis, scaled):
    world = World(basis, scaled)
    x, old, new = np.linspace(*world.range, 7), world.x[:-1], world.x[-1:]
    newest = world.model.kernel(world.model.observe(world.prior, world.x, world.t), x, new)[:, 0]
    gap = world.doubt_squared(old, x) - world.doubt_squared(world.x, x)
    assert_allclose((world.noise + world.doubt_squared(old, new)) * newest**2, gap, atol=1e-10 * world.noise)


def test_the_kernel_sums_to_one_only_under_a_flat_prior():
    model, x = Model(Polynomial(3), 25.0), np.linspace(-1, 1, 6)
    flat, firm = (model.kernel(model.observe(Belief.isotropic(3, a), x, x), 0.3, x).sum() for a in (1e-10, 50))
    assert flat == pytest.approx(1) and firm < 0.9


@every_model
def test_each_chosen_x_beats_a_grid(basis, scaled):
    world = World(basis, scaled)
    chosen = np.array(list(islice(best_next_xs(world.model, world.prior, world.range), 12)))
    grid = np.linspace(*world.range, 1500)
    assert world.range[0] <= chosen.min() and chosen.max() <= world.range[1]
    for n in range(1, 12):
        assert (
            world.doubt_squared(chosen[:n], chosen[n:][:1]) >= (1 - 1e-8) * world.doubt_squared(chosen[:n], grid).max()
        )


def test_a_line_wants_each_end_in_turn():
    model, prior = Model(Polynomial(2), 25.0), Belief.isotropic(2, 2.0)
    assert list(islice(best_next_xs(model, prior, (-1, 1)), 6)) == [-1, 1] * 3
    assert best_next_x(model, prior, (-1, 3)) == 3


@every_model
def test_each_chosen_row_is_the_best_that_remains(basis, scaled):
    world = World(basis, scaled, 40)
    rows = list(best_next_rows(world.model, world.prior, world.x))
    assert sorted(rows) == list(range(40))
    for n in range(1, 40):
        doubts = world.doubt_squared(world.x[rows[:n]], world.x[rows[n:]])
        assert doubts[0] >= (1 - 1e-8) * doubts.max()


@pytest.mark.parametrize(("basis", "scaled", "weight"), [("polynomial", False, 4), ("gaussian", True, 1.5)])
def test_the_student_t_is_the_integral_over_beta(basis, scaled, weight):
    world = World(basis, scaled, 4)
    prediction, at = world.student(weight), world.x[:1] + 0.3 * world.model.x_scale.unit

    def likelihood(inflation):
        return np.exp(world.log_density(world.x, world.t, inflation))

    evidence = world.over_beta(likelihood, weight)

    def average(function):
        return world.over_beta(lambda inflation: function(inflation) * likelihood(inflation), weight) / evidence

    mean = (world.mean(at) + world.gains(world.x, at) @ (world.t - world.mean(world.x))).item()
    known = world.noise + world.doubt_squared(world.x, at).item()
    assert prediction.mean(at) == pytest.approx(mean)
    assert prediction.variance(at) == pytest.approx(average(lambda inflation: inflation * known))
    assert prediction.noise_variance + prediction.doubt(at) ** 2 == pytest.approx(prediction.variance(at))
    for sds in (1, 2.5):
        upper = prediction.edges(at, sds)[0, 0]
        below = average(lambda inflation, upper=upper: stats.norm.cdf(upper, mean, (inflation * known) ** 0.5))
        assert below == pytest.approx(stats.norm.cdf(sds))
    t = mean + 3 * known**0.5
    assert prediction.density(at, t) == pytest.approx(average(lambda f: stats.norm.pdf(t, mean, (f * known) ** 0.5)))
    given = prediction.given_noise(2 * world.noise**0.5).density(at, t)
    assert given == pytest.approx(stats.norm.pdf(t, mean, 2 * known**0.5))
    forecasts = Forecasts.of(world.model, world.prior, world.x, world.t)
    assert student_log_evidence(forecasts, weight)[[0, -1]] == pytest.approx([0, np.log(evidence)])
    sd = 2.5 * world.noise**0.5  # β is β₀/6.25, and |dβ/dσ| is 2β/σ
    density = stats.gamma.pdf(0.16, weight / 2, scale=2 / weight) * likelihood(6.25) / evidence * 0.32 / sd
    assert prediction.noise_density(sd) == pytest.approx(density)


def test_a_surprise_can_raise_its_variance():
    model, prior, at = Model(Polynomial(1), 1.0), Belief.isotropic(1, 1.0), [0.0]
    before = StudentPrediction(model, prior, 4, 4)
    after = StudentPrediction.after(Prediction(model, model.observe(prior, 0, 6)), 4, np.array([6 / 2**0.5]))
    assert before.variance(at) == pytest.approx(2 * 4 / 2) and after.variance(at) == pytest.approx(1.5 * 22 / 3)
    assert StudentPrediction(model, prior, 2, 2).variance(at) == np.inf


@pytest.mark.parametrize("progress", [0.2, 0.7])
def test_between_two_student_predictions_lie_true_posteriors(progress):
    world = World("gaussian", True)
    before, after = world.student(4, world.t[:-1]), world.student(4)
    moved = np.append(np.zeros(8), 300)
    dragged, exact = (
        after.toward(world.student(4, world.t + moved), progress),
        world.student(4, world.t + progress * moved),
    )
    assert_allclose(dragged.edges(world.x, 1), exact.edges(world.x, 1))

    tau, tempered = TemperedPath(before.belief, after.belief).tau(progress), before.toward(after, progress)
    misses, joint = world.t - world.mean(world.x), world.joint(world.x)
    joint[-1, -1] += world.noise * (1 / tau - 1)
    assert (tempered.freedom, tempered.misfit) == pytest.approx((12 + tau, 4 + misses @ np.linalg.solve(joint, misses)))
