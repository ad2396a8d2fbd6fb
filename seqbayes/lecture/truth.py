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
            terms = Polynomial(self.form).trim().coef.astype(np.float64)
            if terms.size > (basis.size if isinstance(basis, core.Polynomial) else 1):
                return None
            return model.weights_to_model(np.pad(terms, (0, basis.size - terms.size)))
        x = x_scale.to_user(np.random.default_rng(0).uniform(*basis.span, 8 * basis.size + 64))
        phi, t = model.features(x), t_scale.to_model(self(x))
        # Many basis functions together come close to anything. A built-in truth that is exact takes at most three.
        for last in range(basis.size):
            columns, fit = sorted({0, max(last - 1, 0), last}), np.zeros(basis.size)
            fit[columns] = np.linalg.lstsq(phi[:, columns], t)[0]
            if np.allclose(phi @ fit, t, rtol=0, atol=1e-10 * np.abs(t).max()):
                return fit.round(12) + 0.0
        return None
