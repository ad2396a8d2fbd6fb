"""Which weights to show, and over what ranges."""

from collections.abc import Iterable, Sequence
from itertools import combinations

import numpy as np

from seqbayes.lecture.problem import Problem
from seqbayes.paint.geometry import Box
from seqbayes.visuals.axis import Axis, axis, date_axis, padded
from seqbayes.visuals.panel import Panel
from seqbayes_core import Array, Belief

_CANDIDATES = 10  # weights among which the best pair is sought
_WORTH_ZOOMING = 0.4  # the share of the view that a closer one must be under
_MOST_STRETCH = 4  # weight space keeps equal scales on its axes until one would be this many times too long


def shown_weights(problem: Problem) -> tuple[int, ...]:
    """The lecturer's choice, or else the pair that the slow observations inform most."""
    size = problem.prior.size
    if size <= 2 or problem.settings.view.weights:
        return problem.settings.view.weights or tuple(range(size))
    prior, after = problem.prior, problem.history[min(max(problem.settings.pacing.slow, 1), problem.n)]
    candidates = sorted(np.argsort(np.round(after.sd / prior.sd, 9), kind="stable")[:_CANDIDATES].tolist())

    def information(pair: tuple[int, ...]) -> float:
        return round(float(np.log(np.diag(after.marginal(pair).root) / np.diag(prior.marginal(pair).root)).sum()), 9)

    return max(combinations(candidates, 2), key=information)


def extent(belief: Belief, shown: Sequence[int], sds: float) -> Array:
    """Two corners: the mean of the shown weights, less and plus so many standard deviations."""
    return np.asarray((belief.mean + np.array([[-sds], [sds]]) * belief.sd)[:, shown])


def weight_axes(problem: Problem, box: Box, needed: Iterable[Array], most: int = 6) -> tuple[Axis, Axis]:
    """Axes that take in all the needed points, unless the lecturer has fixed them."""
    points = np.vstack(list(needed))
    ranges = np.array(problem.settings.view.weight_range or [padded(column, 0.04) for column in points.T])
    if points.shape[1] == 1:
        return axis(*ranges[0], most), Axis(-0.16, 1.1)
    if not problem.settings.view.weight_range:
        sides = np.array([box.width, box.height])
        per_pixel = np.diff(ranges)[:, 0] / sides
        if per_pixel.max() < _MOST_STRETCH * per_pixel.min():
            ranges = ranges.mean(axis=1, keepdims=True) + per_pixel.max() * sides[:, None] * (-0.5, 0.5)
    return axis(*ranges[0], most), axis(*ranges[1], most)


def view_of(panel: Panel, dimensions: int) -> Array:
    """The two corners of what a weight panel shows."""
    return np.array([panel.x.range, panel.y.range]).T[:, :dimensions]


def x_axis(problem: Problem, most: int = 6) -> Axis:
    spread = np.append(problem.x, problem.x_range)
    low, high = problem.settings.view.x_range or padded(spread, 0.03)
    return (date_axis if problem.x_is_date else axis)(low, high, most)


def t_axis(problem: Problem, most: int = 6, also: Iterable[Array] = ()) -> Axis:
    """Room for the observations, the truth and the final belief, and for anything `also` to be seen."""
    if problem.settings.view.t_range:
        return axis(*problem.settings.view.t_range, most)
    model, final = problem.model, problem.history[-1]
    x = np.linspace(*problem.x_range, 41)
    at = problem.x[:: max(problem.n // 200, 1)] if problem.n > 2 else x
    centre, sd = model.curve(final.mean, at), np.median(np.sqrt(model.variance(final, at)))
    if problem.n in (1, 2):  # a wide prior must not shrink the points and their noise to nothing
        sd = min(sd, 4 * np.sqrt(model.noise_variance))
    values = [problem.t, centre - 1.5 * sd, centre + 1.5 * sd, *also]
    if problem.truth:
        values.append(problem.truth(x))
    return axis(*padded(np.concatenate([np.ravel(v) for v in values]), 0.16), most)


def variance_axis(problem: Problem, belief: Belief, x: Axis, most: int = 4) -> Axis:
    """From zero to just over the curve."""
    return axis(0, 1.12 * problem.model.variance(belief, np.linspace(x.low, x.high, 101)).max(), most)


def needs_reframing(panel: Panel, better: Panel, must: Array) -> bool:
    """Whether a weight panel misses a point that it `must` show, or is far wider than a `better` one."""
    view, closer = (view_of(p, must.shape[1]) for p in (panel, better))
    too_wide = (np.diff(closer, axis=0) / np.diff(view, axis=0)).min() < _WORTH_ZOOMING
    return bool(too_wide or ((must < view[0]) | (must > view[1])).any())
