"""Observations that are being played with, on the model of a lecture."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from seqbayes.errors import LectureError
from seqbayes.lecture.problem import Problem
from seqbayes.lecture.settings.keys import Layer
from seqbayes.lecture.settings.kinds import MAX_ROWS
from seqbayes_core import Array, Belief, Likelihood, integrated_likelihood


@dataclass(frozen=True, eq=False)
class Experiment:
    """The `chosen` observation is taken in last, so the belief `before` it is that of all the others."""

    problem: Problem
    chosen: int | None
    before: Belief

    @classmethod
    def of(cls, problem: Problem, chosen: int | None = None) -> Experiment:
        x, t = (np.delete(values, [] if chosen is None else chosen) for values in (problem.x, problem.t))
        return cls(problem, chosen, problem.model.observe(problem.prior, x, t) if x.size else problem.prior)

    @property
    def point(self) -> tuple[float, float]:
        return float(self.problem.x[self.chosen]), float(self.problem.t[self.chosen])

    @cached_property
    def after(self) -> Belief:
        return self.before if self.chosen is None else self.problem.model.observe(self.before, *self.point)

    def band(self, shown: tuple[int, ...]) -> Likelihood | None:
        if self.chosen is None:
            return None
        model, (x, t) = self.problem.model, self.point
        return integrated_likelihood(self.before, shown, model.features(x), model.t_scale.to_model(t), model.beta)

    @cached_property
    def in_order(self) -> tuple[Array, Array]:
        """x and t, with the chosen observation last."""
        x, t = self.problem.x, self.problem.t
        if self.chosen is None:
            return x, t
        return np.append(np.delete(x, self.chosen), x[self.chosen]), np.append(
            np.delete(t, self.chosen), t[self.chosen]
        )

    def on(self, x: Array, t: Array, chosen: int | None = None) -> Experiment:
        return Experiment.of(replace(self.problem, x=x, t=t), chosen)

    def added(self, x: float, t: float) -> Experiment:
        if (n := self.problem.n) >= MAX_ROWS:
            raise LectureError(f"There are {MAX_ROWS:,} observations, which is the limit.")
        problem = replace(self.problem, x=np.append(self.problem.x, x), t=np.append(self.problem.t, t))
        return Experiment(problem, n, self.after)

    def moved(self, x: float, t: float) -> Experiment:
        across, up = self.problem.x.copy(), self.problem.t.copy()
        across[self.chosen], up[self.chosen] = x, t
        return replace(self, problem=replace(self.problem, x=across, t=up))

    def removed(self) -> Experiment:
        assert self.chosen is not None
        x, t = (np.delete(values, self.chosen) for values in (self.problem.x, self.problem.t))
        return Experiment(replace(self.problem, x=x, t=t), None, self.before)


def tuning(problem: Problem, precision: float, noise_sd: float) -> Layer:
    """The settings for a noise level and for α or, if the prior has no α, for so many times its precision."""
    model = problem.settings.model
    if problem.alpha is not None:
        return {"model.alpha": precision, "model.noise_sd": noise_sd}
    key, power = ("prior_covariance", 1.0) if model.prior_sd is None else ("prior_sd", 0.5)
    spread = {f"model.{key}": (np.array(getattr(model, key)) / precision**power).tolist()}
    units = {"model.prior_units": "scaled"} if problem.standardized else {}
    return {"model.noise_sd": noise_sd} | (spread | units if precision != 1 else {})
