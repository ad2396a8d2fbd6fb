"""The one observation that the question, the shadow and the proof are all about."""

from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import islice

import numpy as np
from numpy.typing import ArrayLike

from seqbayes.lecture.problem import Problem
from seqbayes.story import findings
from seqbayes.story.schedule import Arrival
from seqbayes_core import Array, Belief, Prediction, best_next_rows
from seqbayes_core.linalg import root_between

_EARLY = range(3, 7)  # enough observations for a curve to be guessed, and too few for noise to hide the doubt
_EARLIER = range(1, 9)  # if none of those would halve the doubt's square
_STARTLING, _SUPPOSED = 2.0, 2.5  # predictive standard deviations


@dataclass(frozen=True, eq=False)
class Step:
    """From n observations to n + 1."""

    problem: Problem
    n: int
    hypothetical: bool = False  # the lecture has no observations, and `problem` is given one

    @property
    def arrival(self) -> Arrival:
        return Arrival(self.n, self.n + 1)

    @property
    def x(self) -> float:
        return float(self.problem.x[self.n])

    @property
    def t(self) -> float:
        return float(self.problem.t[self.n])

    @property
    def before(self) -> Belief:
        return self.problem.history[self.n]

    @property
    def after(self) -> Belief:
        return self.problem.history[self.n + 1]

    @cached_property
    def expected(self) -> tuple[float, float]:
        """The mean and standard deviation of the prediction that the observation meets."""
        prediction = Prediction(self.problem.model, self.before)
        return float(prediction.mean(self.x)[0]), float(prediction.variance(self.x)[0]) ** 0.5

    @property
    def startles(self) -> bool:
        return findings.surprise(self.problem, self.n) > _STARTLING

    @property
    def startling_t(self) -> float:
        """Where the observation lies or, if that is no surprise, where it would have been one."""
        mean, sd = self.expected
        return self.t if self.startles else mean + float(np.copysign(_SUPPOSED * sd, self.t - mean))

    @property
    def heights(self) -> list[Array]:
        """What data space needs room for: the prediction, and the surprise."""
        mean, sd = self.expected
        return [mean + self.problem.settings.view.ribbon * sd * np.array([-1, 1]), np.array([self.t, self.startling_t])]

    @property
    def slid(self) -> Belief:
        """The belief after it, moved to the centre of the one before."""
        return Belief(self.after.root, self.after.root @ self.before.mean)

    def had_it_been(self, t: float) -> Belief:
        return self.problem.model.observe(self.before, self.x, t)

    def drops(self, x: ArrayLike) -> Array:
        return self.problem.model.variance_drop(self.before, x, self.x)

    def evenly_unsure_x(self, x: Array) -> float:
        """The one of these at which the doubt and the noise are both best seen."""
        prediction = Prediction(self.problem.model, self.before)
        return float(x[np.argmin(np.abs(np.log(prediction.doubt(x) / 1.3 / prediction.noise_variance**0.5)))])

    def partly_correlated_x(self, x: Array) -> float:
        """The one of these whose height, with that at the observation, makes an ellipse neither flat nor upright."""
        belief, phi, new = self.before, self.problem.model.features(x), self.problem.model.features(self.x)
        scale = np.sqrt(belief.function_variance(phi)) * np.sqrt(belief.function_variance(new))
        return float(x[np.argmin(np.abs(np.abs(belief.function_covariance(phi, new)[:, 0] / scale) - 0.65))])

    def untouched(self, grid: Array) -> float | None:
        """The x over a grid, nearest the observation, at which the variance does not drop at all."""
        model = self.problem.model

        def covariance(x: ArrayLike) -> Array:
            return self.before.function_covariance(model.features(x), model.features(self.x))[:, 0]

        signs = np.sign(covariance(grid))
        if not (changes := np.flatnonzero(signs[:-1] != signs[1:])).size:
            return None
        nearest = changes[np.argmin(np.abs(grid[changes] - self.x))]
        ends = grid[nearest : nearest + 2]
        at_ends = [float(covariance(end)[0]) for end in ends]  # one at a time, rounding may leave them with one sign
        if np.sign(at_ends[0]) == np.sign(at_ends[1]):
            return float(ends[np.argmin(np.abs(at_ends))])
        return root_between(lambda x: float(covariance(x)[0]), *ends)


@lru_cache(8)
def telling_step(problem: Problem) -> Step:
    """The lecturer's choice, or else the early step that squeezes the belief most."""
    model, last, stated = problem.model, problem.n - 1, problem.settings.view.proof_from
    if not problem.n:
        x = np.array([np.dot(problem.x_range, (0.25, 0.75))])
        t = model.curve(problem.prior.mean, x) + 0.5 * np.sqrt(model.variance(problem.prior, x))
        return Step(replace(problem, x=x, t=t), 0, hypothetical=True)
    if stated is not None:
        return Step(problem, min(stated, last))

    def squeeze(n: int) -> float:
        return findings.pull(problem, problem.history[n], float(problem.x[n]))

    best, fallback = (max([n for n in steps if n <= last] or [last], key=squeeze) for steps in (_EARLY, _EARLIER))
    return Step(problem, best if squeeze(best) > min(0.5, 0.8 * squeeze(fallback)) else fallback)


def _is_faint(problem: Problem) -> bool:
    """Whether the telling step, which the lecturer has not chosen, shows little because the observations are sorted."""
    step, chosen = telling_step(problem), problem.settings.view.proof_from is not None
    return problem.n > 4 and problem.is_sorted and not chosen and findings.pull(problem, step.before, step.x) <= 0.5


def clearest_step(problem: Problem) -> Step:
    """The telling step or, if that is faint, one among a few observations that lie far apart."""
    if not _is_faint(problem):
        return telling_step(problem)
    rows = list(islice(best_next_rows(problem.model, problem.prior, problem.x), min(problem.prior.size + 1, 4)))
    return Step(replace(problem, x=problem.x[rows], t=problem.t[rows]), len(rows) - 1)


def surprising_step(problem: Problem) -> Step:
    """The telling step or, if that is faint, the greatest surprise among the first few dozen."""
    if not _is_faint(problem):
        return telling_step(problem)
    return Step(problem, _EARLY.start + int(np.abs(problem.forecasts.standardised[_EARLY.start : 40]).argmax()))
