"""The triangular algebra that the square-root form rests on."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array = NDArray[np.float64]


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
    """R⁻¹·right, or R⁻ᵀ·right, for an upper-triangular R.

    LU finds nothing to pivot in an upper-triangular matrix, so this is plain back-substitution. SciPy's routine for
    that wakes every BLAS thread even for a 2 × 2 system, which costs milliseconds on a busy machine.
    """
    if transposed:
        return solve(root.T[::-1, ::-1], right[::-1])[::-1]
    return np.asarray(np.linalg.solve(root, right), dtype=np.float64)
