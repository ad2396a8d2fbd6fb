"""A basis and a noise level, seen in the user's own units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from seqbayes_core.basis import Basis
from seqbayes_core.belief import Belief
from seqbayes_core.linalg import Array


@dataclass(frozen=True)
class Scale:
    """user's value = centre + unit × scaled value."""

    centre: float = 0.0
    unit: float = 1.0

    def to_model(self, values: ArrayLike) -> Array:
        return (np.asarray(values, dtype=np.float64) - self.centre) / self.unit

    def to_user(self, values: ArrayLike) -> Array:
        return self.centre + self.unit * np.asarray(values, dtype=np.float64)


@dataclass(frozen=True)
class Model:
    """t = wᵀφ(x) + noise (3.7). The basis, the weights and `beta` are on the scaled x and t; methods are not."""

    basis: Basis
    beta: float
    x_scale: Scale = Scale()
    t_scale: Scale = Scale()

    @property
    def noise_variance(self) -> float:
        """1/β, the floor of the predictive variance."""
        return self.t_scale.unit**2 / self.beta

    def features(self, x: ArrayLike) -> Array:
        """Φ, of shape (N, M)."""
        return self.basis(self.x_scale.to_model(x))

    def curve(self, weights: Array, x: ArrayLike) -> Array:
        """y(x, w), of shape (N,) for weights (M,) and (K, N) for weights (K, M)."""
        return self.t_scale.to_user(weights @ self.features(x).T)

    def observe(self, belief: Belief, x: ArrayLike, t: ArrayLike) -> Belief:
        return belief.update(self.features(x), self.t_scale.to_model(t), self.beta)

    def variance(self, belief: Belief, x: ArrayLike) -> Array:
        """σ²_N(x) (3.59)."""
        return self.t_scale.unit**2 * belief.predictive_variance(self.features(x), self.beta)

    def variance_drop(self, belief: Belief, x: ArrayLike, new_x: float) -> Array:
        """σ²_N(x) − σ²_{N+1}(x), for an observation at `new_x`."""
        return self.t_scale.unit**2 * belief.variance_drop(self.features(x), self.features(new_x), self.beta)
