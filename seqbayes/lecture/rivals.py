"""The variants that a scene sets side by side, where the lecture states none."""

from collections.abc import Callable

import numpy as np

from seqbayes.lecture.problem import Problem
from seqbayes.lecture.settings.keys import Layer
from seqbayes.lecture.settings.layers import UNITS, states

Rivals = Callable[[Problem, Layer], list[Layer]]

_PRIOR_RATIO = 30
_SIZES = {
    "polynomial": (1, 2, 4, 10),
    "gaussian": (4, 10, 20, 50),
    "sigmoid": (4, 10, 20, 50),
    "fourier": (1, 3, 7, 15),
}
_RAW_POWER = 1e12  # the largest power of an unscaled x that a rival may have


def _stronger_and_weaker(base: Problem, layer: Layer) -> list[Layer]:
    ratios = (1, _PRIOR_RATIO, 1 / _PRIOR_RATIO)
    if base.alpha is not None:
        return [{"model.alpha": base.alpha * ratio} for ratio in ratios]
    key, power = ("model.prior_sd", 0.5) if states(layer, "model.prior_sd") else ("model.prior_covariance", 1)
    return [{key: np.array(layer[key]) / ratio**power, "model.prior_units": layer.get(UNITS + key)} for ratio in ratios]


def _simpler_and_richer(base: Problem, _: Layer) -> list[Layer]:
    """The lecture's own size takes the place of the nearest. All assume the same noise."""
    own, basis = base.prior.size, base.settings.model.basis
    nearest = min(_SIZES[basis], key=lambda size: abs(np.log(size / own)))
    sizes = [own if size == nearest else size for size in _SIZES[basis]]
    if basis == "polynomial":
        furthest = np.abs(np.append(base.model.basis.span, base.model.x_scale.to_model(base.x))).max()
        sizes = [size for size in sizes if size <= max(own, 2) or furthest ** (size - 1) < _RAW_POWER]
    noise = {"model.noise_sd": base.model.noise_variance**0.5} if base.noise_estimated else {}
    return [{"model.size": size, "view.weights": None} | noise for size in sizes]


RIVALS_OF_SCENE: dict[str, Rivals] = {"compare": _stronger_and_weaker, "evidence": _simpler_and_richer}
