"""The regression problem that one scene shows."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from seqbayes.lecture.settings.schema import Range, Settings
from seqbayes_core import Array, Belief, Forecasts, History, Model


@dataclass(frozen=True, eq=False)
class Problem:
    """Settings with every default worked out and the data read. x and t are in the user's units, in arrival order."""

    settings: Settings
    model: Model
    prior: Belief
    alpha: float | None  # None unless the prior's covariance is I/α
    x: Array
    t: Array
    x_range: Range
    colors: dict[str, str]  # every name in `Colors`, as "#rrggbb": the theme under the lecture's own colours
    truth: Callable[[Array], Array] | None = None
    truth_weights: Array | None = None  # only where the model can express the truth
    x_header: str | None = None
    t_header: str | None = None
    x_unit: str | None = None  # as the data file gives it
    t_unit: str | None = None
    x_is_date: bool = False  # x is then in decimal years
    standardized: bool = False  # the weights are those of scaled data
    noise_share: float | None = None  # of t's standard deviation, if the noise level is estimated
    noise_is_floor: bool = False  # there was no scatter to estimate it from
    variants: tuple[Problem, ...] = ()  # for `compare` and `evidence`: one for each variant, on the same observations
    label: str | None = None  # a variant's own label
    messages: tuple[str, ...] = ()  # what the lecturer should be told: skipped rows, an estimated noise level

    @property
    def n(self) -> int:
        return self.x.size

    @property
    def noise_estimated(self) -> bool:
        return self.noise_share is not None

    @property
    def is_sorted(self) -> bool:
        """Whether the observations arrive from one side to the other."""
        steps = np.diff(self.x)
        return bool((steps >= 0).all() != (steps <= 0).all())

    def first(self, n: int) -> Problem:
        """With only so many observations."""
        return replace(self, x=self.x[:n], t=self.t[:n])

    @cached_property
    def history(self) -> History:
        model = self.model
        return History(self.prior, model.features(self.x), model.t_scale.to_model(self.t), model.beta)

    @cached_property
    def forecasts(self) -> Forecasts:
        return Forecasts.of(self.model, self.prior, self.x, self.t)
