"""How each observation fared against the prediction from those before it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from seqbayes_core.belief import Belief
from seqbayes_core.linalg import Array, frozen, solve
from seqbayes_core.model import Model

_BLOCK = 64  # observations that are forecast together
_CONDITION = 1e4  # of a block's joint covariance, at most


@dataclass(frozen=True, eq=False)
class Forecasts:
    """For each observation, in the user's units: its surprise e, and the variance v of the prediction that it met."""

    surprises: Array
    variances: Array

    @classmethod
    def of(cls, model: Model, prior: Belief, x: ArrayLike, t: ArrayLike) -> Self:
        """The triangular root of a block's joint covariance conditions each observation on the earlier ones."""
        phi, target = model.features(x), np.atleast_1d(model.t_scale.to_model(t))
        (standard, sds), belief, start = np.empty((2, target.size)), prior, 0
        while start < target.size:
            joint = belief.function_covariance(*[phi[start : start + _BLOCK]] * 2)
            count = max(int(np.searchsorted(model.beta * np.cumsum(np.diag(joint)), _CONDITION)), 1)
            block = slice(start, start := start + count)
            root: Array = np.asarray(np.linalg.cholesky(joint[:count, :count] + np.eye(count) / model.beta).T)
            misses = target[block] - belief.predictive_mean(phi[block])
            standard[block], sds[block] = solve(root, misses, transposed=True), model.t_scale.unit * np.diag(root)
            belief = belief.update(phi[block], target[block], model.beta)
        return cls(frozen(standard * sds), frozen(sds**2))

    @property
    def standardised(self) -> Array:
        """e/√v: each surprise in standard deviations."""
        return np.asarray(self.surprises / np.sqrt(self.variances))

    @property
    def scores(self) -> Array:
        """ln N(e | 0, v): the log of each prediction's density at its observation."""
        return np.asarray(-0.5 * (np.log(2 * np.pi * self.variances) + self.standardised**2))

    @property
    def log_evidence(self) -> Array:
        """ln p(t₁ … t_n) for n = 0 … N: the running sum of the scores. The last does not depend on the order."""
        return np.cumulative_sum(self.scores, include_initial=True)
