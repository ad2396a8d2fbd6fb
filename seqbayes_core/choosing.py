"""Where to measure next. One observation gives ½ ln(βσ²(x)) of information, whatever its t: most where the doubt is."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import ArrayLike

from seqbayes_core.belief import Belief
from seqbayes_core.linalg import Array
from seqbayes_core.model import Model

_GRID, _REFINEMENTS = 513, 3


def best_next_x(model: Model, belief: Belief, x_range: tuple[float, float]) -> float:
    """Where in a range the doubt is largest: the best of a grid, and then of ever finer ones about that."""
    x = np.linspace(*x_range, _GRID)
    for _ in range(_REFINEMENTS):
        best = _first_largest(belief.function_variance(model.features(x)))
        found, x = x[best], np.linspace(x[max(best - 1, 0)], x[min(best + 1, x.size - 1)], 33)
    return float(found)


def best_next_xs(model: Model, belief: Belief, x_range: tuple[float, float]) -> Iterator[float]:
    """Without end, each the best once those before it are measured."""
    while True:
        yield (x := best_next_x(model, belief, x_range))
        belief = model.observe(belief, x, 0.0)


def best_next_rows(model: Model, belief: Belief, x: ArrayLike) -> Iterator[int]:
    """The indices of inputs that can each be measured once, always the best of those that remain."""
    phi = model.features(x)
    bounds, left = belief.function_variance(phi), np.arange(len(phi))
    while left.size:
        # No doubt ever rises, so only rows whose last known doubt is as large as the leader's need another look.
        leader = left[np.argmax(bounds[left])]
        bounds[leader] = belief.function_variance(phi[leader])[0]
        rivals = left[bounds[left] >= (1 - 1e-9) * bounds[leader]]
        bounds[rivals] = belief.function_variance(phi[rivals])
        yield (row := int(rivals[_first_largest(bounds[rivals])]))
        belief, left = belief.update(phi[row], 0.0, model.beta), left[left != row]


def _first_largest(values: Array) -> int:
    """Rounding does not decide a tie, as between the two ends of a line."""
    return int(np.argmax(values >= (1 - 1e-10) * values.max()))
