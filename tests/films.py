"""Lectures that stand for the kinds of model, and their numbers by the textbook's formulas."""

from functools import cache

import numpy as np

from seqbayes import Lecture
from seqbayes.stage.film import write_film
from seqbayes.story.beat import Quality

_X = np.array([4, 21, 12, 17, 7, 25, 14, 9.0])
_POINTS = np.column_stack([_X, 3.9 * _X - 17 + np.array([3, -12, 9, 20, -6, 14, -15, 2])])
KINDS = {
    "line": {},
    "one weight": {"model.size": 1},
    "one bump": {"model.basis": "gaussian", "model.size": 2},
    "bumps": {"model.basis": "gaussian", "model.size": 6, "data.truth": "sine"},
    "scaled": {"data.points": _POINTS, "data.truth": None},
    "own units": {"data.points": _POINTS, "data.truth": None, "model.prior_sd": [20, 4], "model.prior_mean": [0, 3]},
    "other prior": {"model.prior_mean": [0.5, -1], "model.prior_covariance": [[1, 0.3], [0.3, 0.25]], "seed": 4},
    "no data": {"data.n": 0},
}


@cache
def film_of(kind):
    lecture = Lecture.load("prml").only("update", "predictive", "proof").vary(KINDS[kind])
    return lecture.problem, write_film(lecture, Quality(96, 54, 5))


def moments(problem, n):
    """(3.50) and (3.51), by explicit inverses."""
    model, precision = problem.model, np.linalg.inv(problem.prior.covariance)
    phi, t = model.features(problem.x[:n]), model.t_scale.to_model(problem.t[:n])
    covariance = np.linalg.inv(precision + model.beta * phi.T @ phi)
    return covariance @ (precision @ problem.prior.mean + model.beta * phi.T @ t), covariance


def doubt(problem, n, x):
    """√(σ²_N(x) − 1/β), in the units of t."""
    phi = problem.model.features(x)[0]
    return problem.model.t_scale.unit * np.sqrt(phi @ moments(problem, n)[1] @ phi)


def only(kind, cast):
    (visual,) = (visual for visual in cast if isinstance(visual, kind))
    return visual


def values_at(panel, points):
    """What points of the frame stand for, on a panel's axes."""
    left, top, right, bottom = panel.box
    shares = (np.asarray(points) - (left, bottom)) / (right - left, top - bottom)
    return (panel.x.low, panel.y.low) + shares * (panel.x.span, panel.y.span)
