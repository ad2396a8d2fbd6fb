"""How coarsely a picture can be encoded and still match what was drawn."""

import numpy as np

from seqbayes.paint.raster.mask import Pixels

FINEST, COARSEST = 16, 24  # beyond the coarsest, dark gradients show blocks whatever the PSNR
_PSNR = 44.5  # dB in luma: half a decibel in hand, which is the error of the estimate
_DEAD_ZONE = 0.44  # the error left in a large coefficient, in quantiser steps; fitted to x264 on moving bundles

_COSINES = np.cos(np.outer(np.arange(8), np.arange(8) + 0.5) * np.pi / 8)
_COSINES /= np.linalg.norm(_COSINES, axis=1, keepdims=True)
_DCT = np.kron(_COSINES, _COSINES)[1:].T.astype(np.float32)  # of an 8 × 8 block, without its mean


def coarsest_quantiser(luma: Pixels) -> int:
    """Estimated from a sample of blocks: small coefficients are lost whole, and large ones to within a step."""
    rows, columns = luma.shape[0] // 8, luma.shape[1] // 8
    blocks = luma[: 8 * rows, : 8 * columns].reshape(rows, 8, columns, 8).swapaxes(1, 2)
    energy = (
        blocks[np.divmod(np.arange(0, rows * columns, 7), columns)].reshape(-1, 64).astype(np.float32) @ _DCT
    ) ** 2
    for quantiser in range(COARSEST, FINEST, -1):
        step = 0.625 * 2 ** (quantiser / 6)
        if np.minimum(energy, (_DEAD_ZONE * step) ** 2).mean() <= 255**2 / 10 ** (_PSNR / 10):
            return quantiser
    return FINEST
