"""What a belief predicts: a mean, and a distribution of t at each x."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from seqbayes_core.belief import Belief
from seqbayes_core.linalg import Array
from seqbayes_core.model import Model
from seqbayes_core.tempering import tempered


@dataclass(frozen=True)
class Prediction:
    """The Gaussian predictive distribution (3.58), in the user's units. A subclass can give another distribution."""

    model: Model
    belief: Belief

    @property
    def noise_variance(self) -> float:
        """The part of the variance that no observation removes."""
        return self.model.noise_variance

    def mean(self, x: ArrayLike) -> Array:
        return self.model.curve(self.belief.mean, x)

    def variance(self, x: ArrayLike) -> Array:
        return self.model.variance(self.belief, x)

    def doubt(self, x: ArrayLike) -> Array:
        """The standard deviation of y(x): the spread that is not noise."""
        return np.asarray(self.model.t_scale.unit * np.sqrt(self.belief.function_variance(self.model.features(x))))

    def density(self, x: ArrayLike, t: ArrayLike) -> Array:
        """Of t at x. The two broadcast."""
        variance = self.variance(x)
        return np.asarray(np.exp(-0.5 * (t - self.mean(x)) ** 2 / variance) / np.sqrt(2 * np.pi * variance))

    def reach(self, x: ArrayLike, sds: float) -> Array:
        """Half the interval about the mean that is as probable as ± `sds` is for a Gaussian."""
        return np.asarray(sds * np.sqrt(self.variance(x)))

    def edges(self, x: ArrayLike, sds: float) -> Array:
        """The upper and lower end of that interval, as two rows."""
        return np.asarray(self.mean(x) + np.outer([1, -1], self.reach(x, sds)))

    def toward(self, other: Self, progress: float) -> Self:
        """Part of the way to another prediction of the same model, through true posteriors."""
        if self.model != other.model:
            raise ValueError("no posterior lies between the predictions of two models")
        return replace(other, belief=tempered(self.belief, other.belief, progress))
