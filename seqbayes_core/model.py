"""A basis and a noise level, seen in the user's own units."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from seqbayes_core.basis import Basis, Polynomial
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

    def weights_to_user(self, weights: Array) -> Array:
        """The same curve's weights in the units of t and, for a polynomial, on powers of the user's x."""
        user = self._directions_to_user(weights)
        user[..., 0] += self.t_scale.centre
        return user

    def weights_to_model(self, weights: Array) -> Array:
        """The inverse of `weights_to_user`."""
        scaled = self._substitute(weights, self.x_scale.centre, self.x_scale.unit)
        scaled[..., 0] -= self.t_scale.centre
        return scaled / self.t_scale.unit

    def coefficients(self, *beliefs: Belief) -> tuple[Array, Array]:
        """The weights' means and standard deviations in the units of `weights_to_user`, each of shape (K, M)."""
        directions = self._directions_to_user(np.array([belief.factor.T for belief in beliefs]))
        means = self.weights_to_user(np.array([belief.mean for belief in beliefs]))
        return means, np.asarray(np.hypot.reduce(directions, 1, initial=0))

    def _directions_to_user(self, weights: Array) -> Array:
        centre, unit = self.x_scale.centre, self.x_scale.unit
        return self.t_scale.unit * self._substitute(weights, -centre / unit, 1 / unit)

    def _substitute(self, weights: Array, a: float, b: float) -> Array:
        """The coefficients of p(a + bx), by Horner's rule. Other bases move with the scale of x, so keep theirs."""
        if not isinstance(self.basis, Polynomial):
            return np.array(weights, dtype=np.float64)
        result = np.zeros(weights.shape)
        for j in reversed(range(weights.shape[-1])):
            result[..., 1:] = a * result[..., 1:] + b * result[..., :-1]
            result[..., 0] = a * result[..., 0] + weights[..., j]
        return result

    def observe(self, belief: Belief, x: ArrayLike, t: ArrayLike) -> Belief:
        return belief.update(self.features(x), self.t_scale.to_model(t), self.beta)

    def variance(self, belief: Belief, x: ArrayLike) -> Array:
        """σ²_N(x) (3.59)."""
        return self.t_scale.unit**2 * belief.predictive_variance(self.features(x), self.beta)

    def variance_drop(self, belief: Belief, x: ArrayLike, new_x: float) -> Array:
        """σ²_N(x) − σ²_{N+1}(x), for an observation at `new_x`."""
        return self.t_scale.unit**2 * belief.variance_drop(self.features(x), self.features(new_x), self.beta)

    def kernel(self, belief: Belief, x: ArrayLike, other: ArrayLike) -> Array:
        """The equivalent kernel k(x, x′) (3.62), of shape (N, N′). It has no units.

        The mean at x is μ₀(x) + Σ k(x, x_n)(t_n − μ₀(x_n)), where μ₀ is the curve of the prior's mean.
        """
        return self.beta * belief.function_covariance(self.features(x), self.features(other))
