"""The evidence p(t | α, β), and the α and β that maximise it (PRML 3.5)."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from seqbayes_core.belief import Belief
from seqbayes_core.linalg import Array, root_between, solve

Bounds = tuple[float, float]
_WIDE = (1e-12, 1e12)


class _Spectrum:
    """The data along the singular directions of ΦR₀⁻¹, where the evidence factorises."""

    def __init__(self, prior: Belief, phi: Array, t: Array) -> None:
        u, singular, _ = np.linalg.svd(solve(prior.root, phi.T, transposed=True).T, full_matrices=False)
        surprise = t - phi @ prior.mean
        along = u.T @ surprise
        self.signal, self.along = singular**2, along**2
        self.across, self.spare = float(np.sum((surprise - u @ along) ** 2)), t.size - singular.size

    def log_evidence(self, alpha: ArrayLike, beta: ArrayLike) -> Array:
        """For the prior with its precision multiplied by α. α and β broadcast."""
        a, b = np.asarray(alpha), np.asarray(beta)
        variance = self.signal / a[..., None] + 1 / b[..., None]
        inside = np.sum(np.log(2 * np.pi * variance) + self.along / variance, axis=-1)
        return np.asarray(-0.5 * (inside + self.spare * np.log(2 * np.pi / b) + b * self.across))

    def slopes(self, alpha: float, beta: float) -> tuple[float, float]:
        """Twice the derivatives of the log evidence by ln α and by ln β. They vanish at (3.92) and (3.95)."""
        variance = self.signal / alpha + 1 / beta
        excess = (1 - self.along / variance) / variance
        return float(excess @ self.signal / alpha), float(excess.sum() / beta + self.spare - beta * self.across)

    def best_beta(self, alpha: float, bounds: Bounds) -> float:
        return _argmax(lambda beta: self.log_evidence(alpha, beta), lambda beta: self.slopes(alpha, beta)[1], bounds)


def log_evidence(prior: Belief, phi: Array, t: Array, beta: float) -> float:
    """ln p(t) = ln N(t | Φm₀, I/β + ΦS₀Φᵀ), which is (3.86) for the prior N(0, I/α)."""
    return float(_Spectrum(prior, phi, t).log_evidence(1.0, beta))


def maximise_noise_precision(prior: Belief, phi: Array, t: Array, bounds: Bounds = _WIDE) -> float:
    """The β of greatest evidence under a fixed prior."""
    return _Spectrum(prior, phi, t).best_beta(1.0, bounds)


def maximise_evidence(
    phi: Array, t: Array, alpha_bounds: Bounds = _WIDE, beta_bounds: Bounds = _WIDE
) -> tuple[float, float]:
    """The (α, β) of greatest evidence under the prior N(0, I/α). Equal bounds hold one of them fixed."""
    spectrum = _Spectrum(Belief.isotropic(phi.shape[1], 1.0), phi, t)

    def best_beta(alpha: float) -> float:
        return spectrum.best_beta(alpha, beta_bounds)

    def profile(alphas: Array) -> Array:
        return spectrum.log_evidence(alphas, [best_beta(alpha) for alpha in alphas])

    alpha = _argmax(profile, lambda alpha: spectrum.slopes(alpha, best_beta(alpha))[0], alpha_bounds)
    return alpha, best_beta(alpha)


def _argmax(function: Callable[[Array], Array], slope: Callable[[float], float], bounds: Bounds) -> float:
    """The evidence can have several peaks: a logarithmic grid picks the highest, whose top is a root of the slope."""
    if bounds[0] == bounds[1]:
        return float(bounds[0])
    grid = np.geomspace(*bounds, 97)
    best = int(np.argmax(function(grid)))
    low, high = grid[max(best - 1, 0)], grid[min(best + 1, grid.size - 1)]
    return root_between(slope, low, high) if slope(low) > 0 > slope(high) else float(grid[best])
