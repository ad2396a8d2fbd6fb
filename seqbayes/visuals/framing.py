"""Which weights to show, and over what ranges."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import combinations

import numpy as np

from seqbayes.lecture.problem import Problem
from seqbayes.paint.geometry import Box
from seqbayes.visuals.axis import Axis, across, axis, date_axis, padded, up
from seqbayes.visuals.panel import Panel
from seqbayes_core import Array, Belief, Likelihood

_CANDIDATES = 10  # weights among which the best pair is sought
_MOST_STRETCH = 4  # weight space keeps equal scales on its axes until one needs this many times the other's range


def shown_weights(problem: Problem) -> tuple[int, ...]:
    """The lecturer's choice, or else the pair that the slow observations inform most."""
    size = problem.prior.size
    if size <= 2 or problem.settings.view.weights:
        return problem.settings.view.weights or tuple(range(size))
    return most_informed(problem.prior, problem.history[min(max(problem.settings.pacing.slow, 1), problem.n)])


def most_informed(before: Belief, after: Belief) -> tuple[int, ...]:
    candidates = sorted(np.argsort(np.round(after.sd / before.sd, 9), kind="stable")[:_CANDIDATES].tolist())
    pairs: Iterable[tuple[int, ...]] = combinations(candidates, 2)
    return max(pairs, key=partial(information, before, after))


def information(before: Belief, after: Belief, shown: Sequence[int]) -> float:
    """The logarithm of the factor by which these weights' ellipse shrinks."""
    return round(float(np.log(np.diag(after.marginal(shown).root) / np.diag(before.marginal(shown).root)).sum()), 9)


def extent(belief: Belief, shown: Sequence[int], sds: float) -> Array:
    """Two corners: the mean of the shown weights, less and plus so many standard deviations."""
    return np.asarray((belief.mean + np.array([[-sds], [sds]]) * belief.sd)[:, shown])


def weight_axes(problem: Problem, box: Box, needed: Iterable[Array]) -> tuple[Axis, Axis]:
    """Axes that take in all the needed points, unless the lecturer has fixed them."""
    points = np.vstack(list(needed))
    ranges = np.array(problem.settings.view.weight_range or [padded(column, 0.04) for column in points.T])
    if points.shape[1] == 1:
        return axis(ranges[0, 0], ranges[0, 1], across(box)), Axis(-0.16, 1.1)
    if not problem.settings.view.weight_range:
        sides = np.array([box.width, box.height])
        spans = np.diff(ranges)[:, 0]
        per_pixel = spans / sides
        if spans.max() < _MOST_STRETCH * spans.min():
            ranges = ranges.mean(axis=1, keepdims=True) + per_pixel.max() * sides[:, None] * (-0.5, 0.5)
    (left, right), (bottom, top) = ranges
    return axis(left, right, across(box)), axis(bottom, top, up(box))


def view_of(panel: Panel, dimensions: int) -> Array:
    """The two corners of what a weight panel shows."""
    return np.array([panel.x.range, panel.y.range]).T[:, :dimensions]


def in_view(panel: Panel, point: Array) -> bool:
    low, high = view_of(panel, point.size)
    return bool(((low <= point) & (point <= high)).all())


def crosses(panel: Panel, band: Likelihood) -> bool:
    """Whether the crest of one observation's likelihood passes through a panel."""
    low, high = view_of(panel, band.normals.shape[1])
    return bool(
        (np.abs(band.normals @ (low + high) / 2 - band.offsets) <= np.abs(band.normals) @ (high - low) / 2).all()
    )


def x_axis(problem: Problem, box: Box) -> Axis:
    spread = np.append(problem.x, problem.x_range)
    low, high = problem.settings.view.x_range or padded(spread, 0.03)
    return (date_axis if problem.x_is_date else axis)(low, high, across(box))


def t_axis(problem: Problem, box: Box, also: Iterable[Array] = ()) -> Axis:
    """Room for the observations, the truth, the final belief and the near side of the prior, and anything `also`."""
    if problem.settings.view.t_range:
        return axis(*problem.settings.view.t_range, up(box))
    model, final = problem.model, problem.history[-1]
    x = np.linspace(*problem.x_range, 41)
    at = problem.x[:: max(problem.n // 200, 1)] if problem.n > 2 else x
    centre, sd = model.curve(final.mean, at), np.median(np.sqrt(model.variance(final, at)))
    if problem.n in (1, 2):  # a wide prior must not shrink the points and their noise to nothing
        sd = min(sd, 4 * np.sqrt(model.noise_variance))
    values = [problem.t, centre - 1.5 * sd, centre + 1.5 * sd, *also]
    if problem.truth:
        values.append(problem.truth(x))
    heights = np.concatenate([np.ravel(v) for v in values])
    reach = 0.5 * model.t_scale.unit * np.sqrt(problem.prior.function_variance(model.features(x)))
    before, middle = model.curve(problem.prior.mean, x), (heights.min() + heights.max()) / 2
    nearest = np.clip(middle, before - reach, before + reach)
    heights = np.append(heights, nearest[np.argsort(np.abs(nearest - middle))[: x.size // 3]])
    return axis(*padded(heights, 0.16), up(box))


def variance_axis(problem: Problem, belief: Belief, x: Axis, box: Box) -> Axis:
    """From zero to just over the curve."""
    top = 1.12 * float(problem.model.variance(belief, np.linspace(x.low, x.high, 101)).max())
    return axis(-0.02 * top, top, up(box))


def needs_reframing(panel: Panel, better: Panel, must: Array, worth: float) -> bool:
    """Whether a weight panel misses a point that it `must` show, or a `better` one spans under `worth` of it."""
    view, closer = (view_of(p, must.shape[1]) for p in (panel, better))
    too_wide = (np.diff(closer, axis=0) / np.diff(view, axis=0)).min() < worth
    return bool(too_wide or ((must < view[0]) | (must > view[1])).any())
