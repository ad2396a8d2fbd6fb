"""What a lecture's numbers bear out. A caption that claims something is chosen by one of these measures."""

from collections.abc import Sequence
from itertools import permutations
from typing import Literal

import numpy as np

from seqbayes.lecture.problem import Problem
from seqbayes_core import Array, Belief

SURPRISING = 4  # predictive standard deviations
VISIBLE = 0.02  # the least share by which a length must change for the eye to see it


def surprise(problem: Problem, seen: int) -> float:
    """How many standard deviations the next observation lies from its prediction."""
    model, before, x = problem.model, problem.history[seen], problem.x[seen]
    return float((np.abs(problem.t[seen] - model.curve(before.mean, x)) / np.sqrt(model.variance(before, x)))[0])


def fits(problem: Problem, n: int) -> bool:
    """Whether the mean after n observations misses them by less than twice the noise, in root mean square."""
    errors = problem.t[:n] - problem.model.curve(problem.history[n].mean, problem.x[:n])
    return bool(np.mean(errors**2) < 4 * problem.model.noise_variance)


def pinches(problem: Problem, n: int, x: Array) -> bool:
    """Whether the prediction after n observations is, at some of these x, twice as wide as at any observation."""
    model, belief = problem.model, problem.history[n]
    return bool(model.variance(belief, x).max() > 4 * model.variance(belief, problem.x[:n]).max())


def pull(problem: Problem, belief: Belief, x: float) -> float:
    """The share of the way to an observation at x by which the mean would move: doubt, over doubt and noise."""
    return 1 - problem.model.noise_variance / float(problem.model.variance(belief, x)[0])


def narrowing(before: Belief, after: Belief, shown: Sequence[int]) -> float:
    """The share of its width that the belief about the shown weights loses, in the direction where that is most."""
    return 1 - 1 / float(np.linalg.norm(after.marginal(shown).root @ before.marginal(shown).factor, 2))


def pins_down(problem: Problem, x: float) -> bool:
    """Whether the observations at least halve the doubt about the height at x."""
    before, after = (problem.history[n].function_variance(problem.model.features(x))[0] for n in (0, -1))
    return bool(after < before / 4)


def sinking(problem: Problem, before: Belief, after: Belief, x: Array) -> float:
    """The largest share of the predictive variance that is lost at any of these x."""
    return float((1 - problem.model.variance(after, x) / problem.model.variance(before, x)).max())


def agree(variants: Sequence[Problem], n: int) -> bool:
    """Whether, after n observations, the variants predict nearly alike.

    For every weighted sum of heights of the curve, the means are within one standard deviation of each other, and the
    standard deviations are within a quarter. The variants share a basis, but may scale the data differently.
    """
    for one, other in permutations(variants, 2):
        a, b = one.history[n], other.history[n]
        points = np.vstack([b.mean, b.mean + b.factor.T])
        if (one.model.x_scale, one.model.t_scale) != (other.model.x_scale, other.model.t_scale):
            points = one.model.weights_to_model(other.model.weights_to_user(points))
        apart, spread = a.root @ (points[0] - a.mean), a.root @ (points[1:] - points[0]).T
        if not (np.isfinite(spread).all() and np.linalg.norm(apart) < 1 and np.linalg.norm(spread, 2) < 1.25):
            return False
    return True


def leaves_directions_unmeasured(problem: Problem) -> bool:
    """Whether there are enough observations for the weights, but at too few different x."""
    return np.unique(problem.x).size < problem.prior.size <= problem.n


def misses(problem: Problem, x: Array) -> Array:
    """How many standard deviations the truth lies from the final prediction."""
    assert problem.truth
    model, final = problem.model, problem.history[-1]
    return np.asarray(np.abs(problem.truth(x) - model.curve(final.mean, x)) / np.sqrt(model.variance(final, x)))


def blame(problem: Problem) -> Literal["model", "prior", "unknown"] | None:
    """Why the final ribbon misses the truth over most of the range, if it does."""
    if not (problem.truth and problem.n):
        return None
    model, history = problem.model, problem.history
    x = np.linspace(*problem.x_range, 101)
    truth, phi = problem.truth(x), model.features(x)

    def error(weights: Array) -> Array:
        return np.abs(truth - model.curve(weights, x))

    missed = error(history[-1].mean)
    if np.mean(misses(problem, x) > problem.settings.view.ribbon) <= 0.5:
        return None
    half, sizes = np.linalg.norm(missed) / 2, np.abs(phi).max(axis=0).clip(1e-300)
    closest = np.linalg.lstsq(phi / sizes, model.t_scale.to_model(truth))[0] / sizes
    if problem.truth_weights is None and np.linalg.norm(error(closest)) > half:
        return "model"
    weaker = (Belief.from_rows(problem.prior.rows / 10.0**power) for power in range(1, 9))
    means = (prior.update(history.phi, history.t, history.beta).mean for prior in weaker)
    return "prior" if any(np.linalg.norm(error(mean)) < half for mean in means) else "unknown"


def listens_to(problem: Problem, probes: Array) -> str:
    """Whose stems in the equivalent kernel count most, for most of the probes."""
    x, stems = problem.x, problem.model.kernel(problem.history[-1], probes, problem.x)
    if (np.ptp(stems, axis=1) <= VISIBLE * np.abs(stems).max(axis=1)).all():
        return "alike"
    loudest, distances = stems.argmax(axis=1), np.abs(probes[:, None] - x) / np.ptp(problem.x_range)
    near = distances <= distances.min(axis=1, keepdims=True) + 0.2
    if np.mean((np.abs(stems) * near).sum(axis=1) > 2 * (np.abs(stems) * ~near).sum(axis=1)) >= 0.8 and not near.all():
        return "near"
    return "ends" if x.size > 3 and np.isin(x[loudest], (x.min(), x.max())).mean() >= 0.95 else ""


def fitted_beforehand(problem: Problem) -> list[str]:
    """Which constants of its variants come from all the observations. "lent-noise" is the problem's own."""
    variants, noise = problem.variants, problem.model.noise_variance
    own = any(v.noise_estimated for v in variants)
    lent = problem.noise_estimated and any(np.isclose(v.model.noise_variance / noise, 1) for v in variants)
    found = {
        "scaling": any(v.standardized for v in variants),
        "prior": any(v.settings.model.alpha == "evidence" for v in variants),
        "noise": own,
        "lent-noise": lent and not own,
    }
    return [name for name, fitted in found.items() if fitted]


def starts_at_the_average(problem: Problem) -> bool:
    """Whether the prior's mean curve is level at the mean of the observations, because they were centred."""
    centred = problem.standardized and problem.n and abs(problem.history.t.mean()) < 1e-9
    return bool(centred and not problem.prior.mean.any())
