"""Basis functions φ(x) (PRML 3.1). The first is always the bias, φ₀ = 1."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from seqbayes_core.linalg import Array


@dataclass(frozen=True)
class Basis(ABC):
    """M = `size` functions. `span` places the centres or the period; `width` is the s of (3.4) and (3.5)."""

    size: int
    span: tuple[float, float] = (-1.0, 1.0)
    width: float | None = None

    def __post_init__(self) -> None:
        if self.size < 1 or not self.span[0] < self.span[1] or (self.width is not None and not self.width > 0):
            raise ValueError("a basis needs size ≥ 1, an increasing span and a positive width")

    def __call__(self, x: ArrayLike) -> Array:
        """The design matrix Φ (3.16), of shape (N, M)."""
        column = np.asarray(x, dtype=np.float64).reshape(-1, 1)
        return np.hstack([np.ones_like(column), self._beyond_bias(column)])

    @abstractmethod
    def _beyond_bias(self, x: Array) -> Array:
        """φ₁ … φ_{M−1} at a column of inputs."""

    def _offsets(self, x: Array, spacings: float) -> Array:
        """(x − μ_j) / s, for centres spread evenly over the span; s is `spacings` gaps unless a width is given."""
        low, high = self.span
        count = self.size - 1
        centres = np.linspace(low, high, count) if count > 1 else np.full(count, (low + high) / 2)
        return (x - centres) / (self.width or spacings * (high - low) / max(count - 1, 3))


class Polynomial(Basis):
    """φ_j = x^j."""

    def _beyond_bias(self, x: Array) -> Array:
        return x ** np.arange(1, self.size)


class Gaussian(Basis):
    """φ_j = exp(−(x − μ_j)² / 2s²) (3.4)."""

    def _beyond_bias(self, x: Array) -> Array:
        return np.exp(-0.5 * self._offsets(x, 1.0) ** 2)


class Sigmoid(Basis):
    """φ_j = σ((x − μ_j) / s) (3.5), with σ the logistic function."""

    def _beyond_bias(self, x: Array) -> Array:
        from scipy.special import expit  # slow to import, and only this basis needs it

        return np.asarray(expit(self._offsets(x, 0.4)))


class Fourier(Basis):
    """sin θ, cos θ, sin 2θ, …, where θ runs from 0 to 2π over the span."""

    def _beyond_bias(self, x: Array) -> Array:
        low, high = self.span
        j = np.arange(1, self.size)
        angle = 2 * np.pi * ((j + 1) // 2) * (x - low) / (high - low)
        return np.where(j % 2 == 1, np.sin(angle), np.cos(angle))


BASES: dict[str, type[Basis]] = {"polynomial": Polynomial, "gaussian": Gaussian, "sigmoid": Sigmoid, "fourier": Fourier}
