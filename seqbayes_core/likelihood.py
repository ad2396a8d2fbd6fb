"""The likelihood as a function of the weights on show."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from seqbayes_core.belief import Belief, observation_rows
from seqbayes_core.linalg import Array, frozen, triangularise


@dataclass(frozen=True, eq=False)
class Likelihood:
    """exp(−½‖Aw − b‖²), with orthogonal rows A = `normals` and b = `offsets`, so that its peak is 1.

    It is not a density in w. One observation gives one row: an endless ridge of half-width 1/‖A‖.
    With no rows it is flat: the observations say nothing about these weights.
    """

    normals: Array
    offsets: Array

    def __call__(self, w: ArrayLike) -> Array:
        return np.asarray(np.exp(-0.5 * np.sum((np.asarray(w) @ self.normals.T - self.offsets) ** 2, axis=-1)))

    def crest(self, near: Array) -> Array:
        """The point of greatest likelihood that is closest to `near`."""
        return np.asarray(near + np.linalg.pinv(self.normals) @ (self.offsets - self.normals @ near))


def integrated_likelihood(prior: Belief, shown: Sequence[int], phi: ArrayLike, t: ArrayLike, beta: float) -> Likelihood:
    """p(t | w_a) = ∫ p(t | w_a, w_b) p(w_b | w_a) dw_b, for the weights a = `shown` and a batch of observations.

    Its product with the prior's marginal is proportional to the posterior's marginal.
    """
    moved, order = prior.with_last(shown)
    hidden = prior.size - len(shown)
    rows = np.vstack([moved.rows[:hidden], observation_rows(phi, t, beta)[:, [*order, prior.size]]])
    left = triangularise(rows)[hidden:, hidden:]
    u, strengths, directions = np.linalg.svd(left[:, :-1], full_matrices=False)
    informed = strengths > 1e-12 * strengths.max(initial=np.diag(moved.root)[hidden:].min())
    return Likelihood(frozen((strengths[:, None] * directions)[informed]), frozen((u.T @ left[:, -1])[informed]))
