"""Regression that learns the noise level too (PRML exercises 3.12 and 3.13).

The model's β₀ is then a guess, worth ν₀ observations: β ~ Gamma(ν₀/2, ν₀/2β₀), and w | β ~ N(m₀, S₀β₀/β).
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from seqbayes_core.belief import Belief
from seqbayes_core.forecasts import Forecasts
from seqbayes_core.linalg import Array
from seqbayes_core.prediction import Prediction
from seqbayes_core.tempering import TemperedPath


@dataclass(frozen=True)
class StudentPrediction(Prediction):
    """A Student-t at each x. `belief` is what it would be if the noise were known; the mean is the same.

    Before any observation, `freedom` and `earlier` are both ν₀.
    """

    freedom: float  # ν = ν₀ + N
    earlier: float  # ν₀ + Σ e²/v, over all observations but the latest
    latest: float = 0.0  # e/√v of that one

    @classmethod
    def after(cls, known: Prediction, weight: float, standardised: Array) -> Self:
        """From the prediction under known noise, ν₀ = `weight`, and the `Forecasts.standardised` that led to it."""
        earlier, latest = standardised[:-1], standardised[-1:].sum()
        return cls(known.model, known.belief, weight + standardised.size, weight + earlier @ earlier, float(latest))

    @property
    def misfit(self) -> float:
        """ν₀ + Σ e²/v."""
        return float(self.earlier + self.latest**2)

    @property
    def inflation(self) -> float:
        """The ratio of any variance to what it would be if the noise were known. It is infinite unless ν > 2."""
        return self.misfit / (self.freedom - 2) if self.freedom > 2 else np.inf

    @property
    def noise_variance(self) -> float:
        return self.inflation * super().noise_variance

    def variance(self, x: ArrayLike) -> Array:
        return self.inflation * super().variance(x)

    def doubt(self, x: ArrayLike) -> Array:
        return np.asarray(np.sqrt(self.inflation) * super().doubt(x))

    def reach(self, x: ArrayLike, sds: float) -> Array:
        from scipy.special import ndtr, stdtrit  # slow to import

        return np.asarray(-stdtrit(self.freedom, ndtr(-sds)) * self.scale(x))

    def density(self, x: ArrayLike, t: ArrayLike) -> Array:
        from scipy.special import beta

        width = np.sqrt(self.freedom) * self.scale(x)
        shape = (1 + ((t - self.mean(x)) / width) ** 2) ** (-(self.freedom + 1) / 2)
        return np.asarray(shape / (width * beta(0.5, self.freedom / 2)))

    def scale(self, x: ArrayLike) -> Array:
        return np.asarray(np.sqrt(self.misfit / self.freedom * super().variance(x)))

    def given_noise(self, sd: float) -> Prediction:
        """The Gaussian for one value of σ. This prediction is their average under `noise_density`."""
        ratio = self.model.noise_variance**0.5 / sd
        return Prediction(
            replace(self.model, beta=self.model.beta * ratio**2), Belief.from_rows(ratio * self.belief.rows)
        )

    def noise_density(self, sd: ArrayLike) -> Array:
        """The belief about the noise's standard deviation σ, at positive values."""
        from scipy.special import gammaln

        sd, shape = np.asarray(sd, np.float64), self.freedom / 2
        rate = self.misfit * self.model.noise_variance / (2 * sd**2)
        return np.asarray(2 / sd * np.exp(shape * np.log(rate) - rate - gammaln(shape)))

    def toward(self, other: Self, progress: float) -> Self:
        """Through true posteriors: of a tempered likelihood or, if only the latest t differs, of the t between."""
        between = super().toward(other, progress)
        if (self.freedom, self.earlier) == (other.freedom, other.earlier):
            return replace(between, latest=self.latest + progress * (other.latest - self.latest))
        tau, w = TemperedPath(self.belief, other.belief).tau(progress), between.belief.mean
        ends = [
            (end.freedom, end.misfit + np.sum((end.belief.root @ w - end.belief.shift) ** 2)) for end in (self, other)
        ]
        freedom, misfit = np.dot([1 - tau, tau], ends).tolist()
        return replace(between, freedom=freedom, earlier=misfit, latest=0.0)


def student_log_evidence(forecasts: Forecasts, weight: float) -> Array:
    """ln p(t₁ … t_n) for n = 0 … N, with β integrated out."""
    from scipy.special import gammaln

    n = np.arange(forecasts.surprises.size + 1)
    squares, logs = np.cumulative_sum(
        [forecasts.standardised**2, np.log(np.pi * weight * forecasts.variances)], axis=1, include_initial=True
    )
    shape = (weight + n) / 2
    return np.asarray(gammaln(shape) - gammaln(weight / 2) - logs / 2 - shape * np.log1p(squares / weight))
