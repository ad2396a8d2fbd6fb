"""The triangular algebra that the square-root form rests on, and root finding."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.linalg import solve_triangular
from threadpoolctl import ThreadpoolController

Array = NDArray[np.float64]

_BLAS = ThreadpoolController().select(user_api="blas").lib_controllers


def frozen(values: ArrayLike) -> Array:
    """A read-only copy."""
    array = np.array(values, dtype=np.float64, order="C")
    array.flags.writeable = False
    return array


def triangularise(rows: Array) -> Array:
    """The upper-triangular U with UᵀU = rowsᵀrows and no negative diagonal entry.

    Householder QR keeps the digits of small rows only when the large ones come first.
    """
    upper: Array = np.asarray(np.linalg.qr(rows[np.argsort(-np.abs(rows).max(axis=1), kind="stable")], mode="r"))
    return upper * np.where(np.diag(upper) < 0, -1.0, 1.0)[:, None]


def solve(root: Array, right: Array, *, transposed: bool = False) -> Array:
    """R⁻¹·right, or R⁻ᵀ·right, for an upper-triangular R."""
    with one_thread():
        return np.asarray(solve_triangular(root, right, trans="T" if transposed else "N", check_finite=False))


@contextmanager
def one_thread() -> Iterator[None]:
    """For BLAS, which would wake them all even for a 2 × 2 system: that costs milliseconds on a busy machine."""
    threaded = [(library, count) for library in _BLAS if (count := library.num_threads or 1) > 1]
    for library, _ in threaded:
        library.set_num_threads(1)
    try:
        yield
    finally:
        for library, count in threaded:
            library.set_num_threads(count)


def root_between(function: Callable[[float], float], low: float, high: float) -> float:
    """Where a function that changes sign between two numbers is zero, to the last digits."""
    from scipy.optimize import brentq  # a fifth of a second to import, and most lectures' tables do without

    return float(brentq(function, low, high, xtol=1e-15 * (high - low), disp=False))
