"""The true curve behind the observations. It does not depend on the model."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.polynomial import Polynomial

import seqbayes_core as core
from seqbayes_core import Array, Model

FUNCTIONS: dict[str, Callable[[Array], Array]] = {
    "sine": lambda x: np.sin(2 * np.pi * x),
    "bump": lambda x: np.exp(-8 * x**2),
    "step": lambda x: np.where(x < 0, -0.5, 0.5),
    "abs": np.abs,
}


@dataclass(frozen=True)
class Truth:
    """A built-in function's name, or polynomial coefficients with the constant first. In the user's units."""

    form: str | tuple[float, ...]

    def __call__(self, x: Array) -> Array:
        function = FUNCTIONS[self.form] if isinstance(self.form, str) else Polynomial(self.form)
        return np.asarray(function(np.asarray(x, dtype=np.float64)))

    def weights(self, model: Model) -> Array | None:
        """The weights whose curve is exactly this one, or None if the model has none."""
        basis, x_scale, t_scale = model.basis, model.x_scale, model.t_scale
        if not isinstance(self.form, str):
            of_scaled_x = Polynomial(self.form)(Polynomial([x_scale.centre, x_scale.unit]))
            weights = ((of_scaled_x - t_scale.centre) / t_scale.unit).trim().coef.astype(np.float64)
            available = basis.size if isinstance(basis, core.Polynomial) else 1
            return np.pad(weights, (0, basis.size - weights.size)) if weights.size <= available else None
        if self.form == "sine" and isinstance(basis, core.Fourier):
            x = x_scale.to_user(np.random.default_rng(0).uniform(*basis.span, 8 * basis.size))
            phi, t = model.features(x), t_scale.to_model(self(x))
            fit = np.linalg.lstsq(phi, t)[0].astype(np.float64)
            return fit.round(12) + 0.0 if np.allclose(phi @ fit, t, rtol=0, atol=1e-10) else None
        return None
