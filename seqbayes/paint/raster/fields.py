"""The two heavy shapes, drawn with numpy: a Gaussian glow and a bundle of curves."""

import math
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from seqbayes.paint.geometry import Box
from seqbayes.paint.raster.mask import Mask, Pixels
from seqbayes.paint.shapes import Bundle, Glow
from seqbayes_core import Array, Model

Floats = NDArray[np.float32]

_REACH = 3.6  # standard deviations; beyond it a Gaussian is under half of one 8-bit step
_BLOCK = 2**15  # values handled at once: few enough to stay in the processor's cache
_STRIP, _PART = 64, 4  # columns, and strips that are repainted together


def rasterise_glow(glow: Glow, scale: float, window: Box) -> Mask | None:
    extent = glow.clip
    if len(glow.normals) == 2:
        reach = _REACH * np.linalg.norm(np.linalg.inv(glow.normals), axis=1)
        extent &= Box(*(glow.centre - reach), *(glow.centre + reach))
    box = extent.snapped(scale) & window
    if box.empty:
        return None
    mask = Mask(box)
    x, y = mask.centres(scale)
    x, y = x - glow.centre[0], y - glow.centre[1]
    # Rotated so that only its first row involves x: the second is one number for each row of pixels.
    (a, b), (c, d) = [*(glow.normals / 2**0.5).tolist(), (0, 0)][:2]
    cos, sin = math.cos(angle := math.atan2(c, a)), math.sin(angle)
    across = ((cos * a + sin * c) * x).astype(np.float32)
    down = ((cos * b + sin * d) * y).astype(np.float32)[:, None]
    peak = (np.log(255.0) - ((cos * d - sin * b) * y) ** 2).astype(np.float32)[:, None]
    rows = max(_BLOCK // x.size, 1)
    for start in range(0, y.size, rows):
        part = slice(start, start + rows)
        value = down[part] + across
        np.subtract(peak[part], np.square(value, out=value), out=value)
        np.exp(value.clip(-20, 6, out=value), out=value)  # the floor avoids slow subnormal numbers
        value += 0.5
        mask.alpha[part] = value
    return mask


def rasterise_bundle(bundle: Bundle, scale: float, window: Box) -> Mask | None:
    """A graph crosses each column of pixels in one vertical span.

    The spans' edges are scattered into a grid and summed down the rows, which counts the curves on every pixel at a
    cost that hardly depends on their length. In the grid, each strip of columns is raised to its highest curve.
    """
    box = bundle.box.snapped(scale) & window
    if not bundle.weights.size or box.empty:
        return None
    low, high = bundle.model.t_scale.to_model(bundle.t_range)
    gain = scale * bundle.box.height / (high - low)
    weights = -gain * bundle.weights
    weights[:, 0] += scale * bundle.box.top + gain * high  # φ₀ = 1
    features = _features(bundle.model, bundle.box, bundle.x_range, scale, box)
    edges = np.clip(weights @ features, -1e6, 1e6).astype(np.float32)

    # A line under a pixel wide would break up, so it is drawn a pixel wide and fainter.
    width = max(bundle.width * scale, 1.0)
    starts = np.arange(0, int(box.width), _STRIP)
    highest, lowest = edges.min(axis=0), edges.max(axis=0)
    tops = np.minimum.reduceat(np.minimum(highest[:-1], highest[1:]), starts) - 2 * width
    bottoms = np.maximum.reduceat(np.maximum(lowest[:-1], lowest[1:]), starts) + 2 * width + 1
    tops, bottoms = (np.clip(ends, box.top, box.bottom).astype(int) for ends in (tops, bottoms))
    if not (depth := (bottoms - tops).max()):
        return None
    steps = np.zeros((depth + 2, int(box.width)), np.float32)
    raised = tops.astype(np.float32).repeat(_STRIP)[: steps.shape[1]]
    curves = max(_BLOCK // steps.shape[1], 1)
    for start in range(0, len(edges), curves):
        _scatter_spans(steps, edges[start : start + curves], raised, width)
    alpha = _shaded(steps[:depth], float(np.log1p(-bundle.ink) * bundle.width * scale / width))
    mask = Mask(box._replace(top=int(tops[tops < bottoms].min()), bottom=int(bottoms[tops < bottoms].max())))
    for left, top, bottom in zip(starts.tolist(), tops.tolist(), bottoms.tolist(), strict=True):
        row = top - int(mask.box.top)
        mask.alpha[row : row + bottom - top, left : left + _STRIP] = alpha[: bottom - top, left : left + _STRIP]
    for first in range(0, starts.size, _PART):
        edge, part = box.left + first * _STRIP, slice(first, first + _PART)
        mask.parts.append(Box(edge, int(tops[part].min()), edge + _PART * _STRIP, int(bottoms[part].max())) & mask.box)
    return mask


@lru_cache(16)
def _features(model: Model, box: Box, x_range: tuple[float, float], scale: float, pixels: Box) -> Array:
    """Φᵀ at the boundaries between columns of pixels."""
    share = (np.arange(pixels.left, pixels.right + 1) / scale - box.left) / box.width
    return np.ascontiguousarray(model.features(x_range[0] + share * (x_range[1] - x_range[0])).T)


def _scatter_spans(steps: Floats, edges: Floats, raised: Floats, width: float) -> None:
    """Add +1 where each curve's span begins in each column and −1 where it ends.

    Each is shared between two rows: neighbours where the curve is flat, which smooths it vertically, and the rows
    that it reaches a quarter and three quarters of the way across the column where it is steep.
    """
    last, columns = steps.shape[0] - 2, steps.shape[1]
    flat, column = steps.ravel(), np.arange(columns, dtype=np.float32)

    def places(rows: Floats) -> NDArray[np.intp]:
        rows *= columns
        rows += column
        return rows.astype(np.intp).ravel()

    half_rise = edges[:, 1:] - edges[:, :-1]
    half_rise *= 0.5
    centre = edges[:, :-1] + half_rise
    centre -= raised
    half = np.square(half_rise)
    spread = np.maximum(np.abs(half_rise) * 0.5 - 0.5, 0) if half.max() > 1 else None
    half += 0.25
    np.sqrt(half, out=half)
    half *= width
    for edge, scatter in ((centre - half, np.add.at), (centre + half, np.subtract.at)):
        if spread is None:  # the usual case, in half the steps
            above = np.floor(edge.clip(0, last, out=edge))
            share = np.subtract(edge, above, out=edge).ravel()
            scatter(flat[columns:], upper := places(above), share)
        else:
            above, below = np.floor(edge - spread), np.floor(edge + spread) + 1
            share = ((edge - above) / (below - above)).ravel()
            upper, lower = (places(rows.clip(0, last + 1, out=rows)) for rows in (above, below))
            scatter(flat, lower, share)
        scatter(flat, upper, np.subtract(1, share, out=share))


def _shaded(steps: Floats, log_clear: float) -> Pixels:
    """Sum the steps down the rows into a count of curves c, and lay c coats of ink: 1 − (1 − ink)^c."""
    for previous, row in pairwise(steps):  # np.cumsum walks down columns, five times slower
        np.add(previous, row, out=row)
    alpha, count = np.empty(steps.shape, np.uint8), max(_BLOCK // steps.shape[1], 1)
    for start in range(0, len(steps), count):
        value = steps[start : start + count]
        value *= log_clear
        np.exp(value.clip(-20, 1, out=value), out=value)
        value *= -255
        value += 255.5
        alpha[start : start + count] = value
    return alpha
