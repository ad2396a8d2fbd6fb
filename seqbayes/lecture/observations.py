"""All the observations of a lecture, whether generated, typed in or read, and the order in which they arrive."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from seqbayes.lecture.settings.kinds import Order, Range
from seqbayes.lecture.settings.schema import DataSettings, ModelSettings, Settings
from seqbayes.lecture.truth import Truth
from seqbayes_core import Array

DEFAULT_NOISE_SD = 0.2
_SPREAD = 8  # observations that are chosen for their x
_X_STREAM, _NOISE_STREAM, _ORDER_STREAM, _CHOSEN_STREAM = (
    1,
    2,
    3,
    4,
)  # one each, so that raising n keeps the earlier points


@dataclass(frozen=True, eq=False)
class Observations:
    x: Array
    t: Array
    truth: Truth | None = None
    noise_sd: float | None = None  # if it is known
    x_header: str | None = None
    t_header: str | None = None
    x_unit: str | None = None
    t_unit: str | None = None
    x_is_date: bool = False
    messages: tuple[str, ...] = ()

    def arrival(self, order: Order, seed: int) -> NDArray[np.intp]:
        """The indices of all the observations, first to arrive first."""
        if order == "sorted":
            return np.argsort(self.x, kind="stable")
        if order in ("shuffled", "spread"):
            shuffled = np.argsort(np.random.default_rng([seed, _ORDER_STREAM]).random(self.x.size))
            return shuffled[_spread_first(self.x[shuffled])] if order == "spread" else shuffled
        return np.arange(self.x.size)[:: -1 if order == "reversed" else 1]


def _spread_first(x: Array) -> NDArray[np.intp]:
    """Indices that start at the greatest x, and go each time to the x furthest from all so far. The rest keep order."""
    first: list[int] = []
    distance = x - x.min(initial=np.inf)
    while len(first) < min(_SPREAD, x.size) and distance.max() > 0:
        first.append(int(np.argmax(distance)))
        distance = np.abs(x[:, None] - x[first]).min(axis=1)
    return np.concatenate([first, np.delete(np.arange(x.size), first)]).astype(np.intp)


def stated_noise_sd(model: ModelSettings) -> float | None:
    return model.beta**-0.5 if model.beta else model.noise_sd


def usual_range(data: DataSettings) -> Range:
    return (0.0, 1.0) if data.truth == "sine" else (-1.0, 1.0)


def generate(settings: Settings) -> Observations:
    """x uniform over its range. The defaults are those of PRML fig. 3.7."""
    data = settings.data
    n = 20 if data.n is None else data.n
    x = np.random.default_rng([settings.seed, _X_STREAM]).uniform(*(data.x_range or usual_range(data)), n)
    return measure(settings, x, _NOISE_STREAM)


def measure(settings: Settings, x: Array, stream: int = _CHOSEN_STREAM) -> Observations:
    """t = truth(x) + noise."""
    data = settings.data
    truth = Truth(data.truth or (-0.3, 0.5))
    sd = (stated_noise_sd(settings.model) or DEFAULT_NOISE_SD) if data.noise_sd is None else data.noise_sd
    noise = np.random.default_rng([settings.seed, stream]).standard_normal(x.size)
    return Observations(x, truth(x) + sd * noise, truth, sd or DEFAULT_NOISE_SD)
