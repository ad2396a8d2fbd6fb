"""The inference core against the book's formulas written out directly, on seeded random models."""

from types import SimpleNamespace

import numpy as np
import pytest
from numpy.linalg import inv
from numpy.testing import assert_allclose
from scipy.special import expit
from scipy.stats import multivariate_normal
from threadpoolctl import threadpool_info, threadpool_limits

from seqbayes_core import (
    BASES,
    Belief,
    Fourier,
    Gaussian,
    History,
    Model,
    Polynomial,
    Scale,
    Sigmoid,
    TemperedPath,
    integrated_likelihood,
    log_evidence,
    maximise_evidence,
    maximise_noise_precision,
)


@pytest.fixture(params=range(20))
def case(request):
    """Every basis with 1, 2, 3, 6 and 12 weights, under a correlated prior with a mean."""
    rng = np.random.default_rng(request.param)
    size = (1, 2, 3, 6, 12)[request.param % 5]
    basis = list(BASES.values())[request.param % 4](size)
    factor = rng.normal(size=(size, size))
    m0, s0 = rng.normal(size=size), factor @ factor.T / size + 0.1 * np.eye(size)
    return SimpleNamespace(
        rng=rng,
        size=size,
        m0=m0,
        s0=s0,
        prior=Belief.from_moments(m0, s0),
        phi=basis(rng.uniform(-1, 1, 9)),
        t=rng.normal(size=9),
        beta=10 ** rng.uniform(-1, 2),
        grid=basis(np.linspace(-1.2, 1.2, 25)),
        shown=rng.permutation(size)[:2].tolist(),
    )


def direct(case, n=None, power=1.0):
    """(3.50) and (3.51), with the likelihood raised to a power."""
    phi, t, beta = case.phi[:n], case.t[:n], power * case.beta
    covariance = inv(inv(case.s0) + beta * phi.T @ phi)
    return covariance @ (inv(case.s0) @ case.m0 + beta * phi.T @ t), covariance


def posterior(case, n=None):
    return case.prior.update(case.phi[:n], case.t[:n], case.beta)


def assert_moments(belief, mean, covariance):
    assert_allclose(belief.mean, mean, rtol=1e-8, atol=1e-9)
    assert_allclose(belief.covariance, covariance, rtol=1e-8, atol=1e-9)


def test_bases_at_a_point():
    assert_allclose(Polynomial(4)(2.0), [[1, 2, 4, 8]])
    assert_allclose(Gaussian(3, (0, 1), 0.5)(0.0), [[1, 1, np.exp(-2)]])
    assert_allclose(Sigmoid(3, (0, 1), 0.5)(0.0), [[1, 0.5, expit(-2)]])
    assert_allclose(Fourier(5, (0, 4))(1.0), [[1, 1, 0, 0, -1]], atol=1e-15)


def test_one_update_by_hand():
    assert_moments(Belief.isotropic(1, 1.0).update([1.0], 2.0, 3.0), [1.5], [[0.25]])


def test_batch_equals_the_book(case):
    assert_moments(case.prior, case.m0, case.s0)
    assert_moments(posterior(case), *direct(case))


def test_sequential_equals_batch_in_any_order(case):
    for order in (range(9), case.rng.permutation(9)):
        belief = case.prior
        for index in order:
            belief = belief.update(case.phi[index], case.t[index], case.beta)
        assert_moments(belief, *direct(case))


def test_history_gives_the_same_beliefs_in_any_order_of_asking(case):
    case.phi, case.t = np.tile(case.phi, (30, 1)), case.rng.normal(size=270)
    forwards, backwards = (History(case.prior, case.phi, case.t, case.beta) for _ in range(2))
    steps = [0, 1, 127, 128, 129, 256, 270]
    late_first = {n: backwards[n] for n in reversed(steps)}
    for n in steps:
        assert_moments(forwards[n], *direct(case, n))
        assert np.array_equal(forwards[n].rows, late_first[n].rows)


def test_predictive_distribution(case):
    mean, covariance = direct(case)
    belief = posterior(case)
    assert_allclose(belief.predictive_mean(case.grid), case.grid @ mean, atol=1e-8)
    expected = 1 / case.beta + np.diag(case.grid @ covariance @ case.grid.T)
    assert_allclose(belief.predictive_variance(case.grid, case.beta), expected, rtol=1e-8)


def test_variance_never_rises_and_ignores_t(case):
    def variances(t):
        history = History(case.prior, case.phi, t, case.beta)
        return np.array([history[n].predictive_variance(case.grid, case.beta) for n in range(10)])

    found = variances(case.t)
    assert (found[1:] <= found[:-1] * (1 + 1e-12)).all()
    assert (found > 1 / case.beta).all()
    assert_allclose(variances(1e3 * case.t[::-1]), found, rtol=1e-10)


def test_the_drop_is_the_difference_of_variances(case):
    before, after = (np.diag(case.grid @ direct(case, n)[1] @ case.grid.T) for n in (3, 4))
    assert_allclose(posterior(case, 3).variance_drop(case.grid, case.phi[3], case.beta), before - after, atol=1e-8)


@pytest.mark.parametrize("n", [1, 9])
def test_band_times_prior_is_proportional_to_the_posterior(case, n):
    shown, block = case.shown, np.ix_(case.shown, case.shown)
    mean, covariance = direct(case, n)
    after = multivariate_normal(mean[shown], covariance[block])
    before = multivariate_normal(case.m0[shown], case.s0[block])
    band = integrated_likelihood(case.prior, shown, case.phi[:n], case.t[:n], case.beta)
    w = after.rvs(12, random_state=case.rng).reshape(12, -1)
    assert np.ptp(np.log(band(w)) + before.logpdf(w) - after.logpdf(w)) < 1e-7
    assert band(band.crest(w[0])) == pytest.approx(1)
    assert len(band.normals) <= n
    assert_moments(posterior(case, n).marginal(shown), mean[shown], covariance[block])


@pytest.mark.parametrize("n", [1, 9])
def test_the_tempered_path_is_prior_times_a_power_of_the_likelihood(case, n):
    path = TemperedPath(case.prior, posterior(case, n))
    for tau in (0, 0.01, 0.5, 1):
        assert_moments(path.at(tau), *direct(case, n, tau))


def test_easing_moves_the_sd_evenly_for_one_observation(case):
    path, progress = TemperedPath(case.prior, posterior(case, 1)), np.linspace(0, 1, 7)
    sd = [np.sqrt(case.phi[0] @ direct(case, 1, path.tau(p))[1] @ case.phi[0]) for p in progress]
    assert_allclose(sd, np.linspace(sd[0], sd[-1], 7), rtol=1e-7)
    assert (path.tau(0), path.tau(1)) == (0, 1)


def test_easing_moves_the_log_determinant_evenly_for_a_batch(case):
    path = TemperedPath(case.prior, posterior(case))
    spreads = [np.linalg.slogdet(direct(case, 9, path.tau(p))[1])[1] for p in np.linspace(0, 1, 7)]
    if case.size == 1:  # one direction only, so it eases as one observation does
        spreads = np.exp(np.array(spreads) / 2)
    assert_allclose(spreads, np.linspace(spreads[0], spreads[-1], 7), atol=1e-6)


def test_samples_have_the_right_covariance_and_glide(case):
    mean, covariance = direct(case)
    offsets = posterior(case).sample(np.eye(case.size)) - mean
    assert_allclose(offsets.T @ offsets, covariance, atol=1e-8)
    path, z = TemperedPath(case.prior, posterior(case, 1)), case.rng.normal(size=(5, case.size))
    track = np.array([path.at(path.tau(p)).sample(z) for p in np.linspace(0, 1, 101)])
    steps = np.abs(np.diff(track, axis=0)).max(axis=(1, 2))
    assert steps.max() < 0.1 * steps.sum()


def test_conditional_mean(case):
    shown, values = case.shown, case.rng.normal(size=len(case.shown))
    expected = case.m0 + case.s0[:, shown] @ inv(case.s0[np.ix_(shown, shown)]) @ (values - case.m0[shown])
    assert_allclose(case.prior.conditional_mean(shown, values), expected, atol=1e-9)


def test_evidence_is_the_marginal_density_of_t(case):
    def density(beta):
        covariance = np.eye(9) / beta + case.phi @ case.s0 @ case.phi.T
        return multivariate_normal(case.phi @ case.m0, covariance).logpdf(case.t)

    assert log_evidence(case.prior, case.phi, case.t, case.beta) == pytest.approx(density(case.beta))
    best = maximise_noise_precision(case.prior, case.phi, case.t, (1e-3, 1e3))
    assert density(best) >= max(map(density, np.logspace(-3, 3, 25))) - 1e-9


@pytest.mark.parametrize("name", BASES)
def test_the_maximum_of_the_evidence_is_the_books_fixed_point(name):
    rng = np.random.default_rng(1)
    phi = BASES[name](5)(rng.uniform(-1, 1, 60))
    t = phi @ rng.normal(size=5) + 0.3 * rng.normal(size=60)
    alpha, beta = maximise_evidence(phi, t)
    eigenvalues = np.linalg.eigvalsh(beta * phi.T @ phi)
    gamma = np.sum(eigenvalues / (alpha + eigenvalues))  # (3.91)
    mean = beta * inv(alpha * np.eye(5) + beta * phi.T @ phi) @ phi.T @ t
    assert alpha == pytest.approx(gamma / (mean @ mean), rel=1e-11)  # (3.92)
    assert 1 / beta == pytest.approx(np.sum((t - phi @ mean) ** 2) / (60 - gamma), rel=1e-11)  # (3.95)


def test_blas_has_one_thread_while_it_solves_and_the_callers_number_afterwards(monkeypatch):
    def threads():
        return {library["num_threads"] for library in threadpool_info() if library["user_api"] == "blas"}

    during = []
    monkeypatch.setattr("seqbayes_core.linalg.solve_triangular", lambda *_, **__: during.append(threads()) or [0, 0])
    with threadpool_limits(2):
        _ = Belief.isotropic(2, 1.0).mean
        assert (during, threads()) == ([{1}], {2})


@pytest.mark.parametrize("sharpness", [1e-3, 1e6, 1e14])
def test_a_batch_eases_evenly_however_sharp_and_in_both_directions(sharpness):
    prior = Belief.isotropic(3, 1.0)
    after = prior.update(Polynomial(3)([-1, 0.2, 0.9]), [1, 2, 3], sharpness)
    for path in (TemperedPath(prior, after), *[TemperedPath(after, prior)] * (sharpness < 1e8)):
        volumes = [np.log(np.diag(path.at(path.tau(p)).root)).sum() for p in np.linspace(0, 1, 9)]
        assert_allclose(volumes, np.linspace(volumes[0], volumes[-1], 9), atol=1e-6)


def test_a_model_answers_in_the_users_units():
    model = Model(Polynomial(2), 4.0, Scale(10, 5), Scale(100, 20))
    prior = Belief.isotropic(2, 1.0)
    after = model.observe(prior, 15, 120)  # φ = (1, 1) and t = 1 once scaled
    assert_allclose(model.curve(after.mean, 15), 100 + 20 * 8 / 9)
    assert_allclose(model.variance(after, 15), 400 * (1 / 4 + 2 / 9))
    assert_allclose(model.variance_drop(prior, 15, 15), 400 * (2 - 2 / 9))


@pytest.mark.parametrize("covariance", [[[1, 2], [2, 1]], [[1, 0.5], [0, 1]], [[1, 0], [0, np.nan]], [[1]]])
def test_a_bad_covariance_is_refused(covariance):
    with pytest.raises(ValueError, match="covariance"):
        Belief.from_moments([0, 0], covariance)
