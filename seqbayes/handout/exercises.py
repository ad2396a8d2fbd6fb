"""Exercises on a lecture's own numbers. Each answer follows from the rounded numbers that its question gives."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from seqbayes.lecture.problem import Problem
from seqbayes.story.step import Step, telling_step
from seqbayes.story.worked import ON_PAPER, PREDICT, UPDATE, worked_prediction, worked_update
from seqbayes.visuals.axis import round_values
from seqbayes.wording.phrase import coordinate, measured, number, significant
from seqbayes.wording.words import Value
from seqbayes_core import Array, Prediction

_EARLY = 6  # later observations change too little to be worth the arithmetic
_TOLERANCE = 0.005  # of a variance, and of a standard deviation for a mean


class Exercise(NamedTuple):
    """Its question is the wording's `key`. Formulas are in the words of `seqbayes.visuals.formula`."""

    key: str
    n: int  # the observations so far
    x: float  # where it predicts
    values: dict[str, Value]
    given: tuple[str, ...]
    solution: tuple[str, ...]


def exercises(problem: Problem) -> list[Exercise]:
    """The seed picks the observations, and where to predict. Matrices are only worked with one or two weights."""
    rng, observed = np.random.default_rng([problem.settings.seed, 311]), telling_step(problem).problem
    early = rng.permutation(np.arange(min(observed.n - 1, 1), min(observed.n, _EARLY))).tolist()
    places = rng.permutation(round_values(*problem.x_range))
    found = [next(filter(None, (_update(observed, n) for n in early)), None), _prediction(problem, float(places[0]))]
    step, far = Step(observed, early[-1]), float(rng.choice([-1, 1]) * rng.uniform(3, 6))
    return [*filter(None, found), *_heights(step, _affected(step, places[1:]), far)]


def _affected(step: Step, places: Array) -> float:
    """The first of these x, other than the observation's own, where it takes a good share off the variance."""
    model, places = step.problem.model, places[~np.isclose(places, step.x, rtol=1e-12, atol=0)]
    share = 1 - Prediction(model, step.after).variance(places) / Prediction(model, step.before).variance(places)
    return float(places[np.argmax(share >= share.max() / 3)])


def _place(problem: Problem, x: float) -> dict[str, Value]:
    span = float(np.ptp(problem.x_range))
    return {"at": coordinate(x, span, 4, dated=True) if problem.x_is_date else number(x, 8)}


def _update(problem: Problem, seen: int) -> Exercise | None:
    if not (n := worked_update(problem, seen, ON_PAPER)):
        return None
    given = n.given, f"beta = {n.beta.word('likelihood')}"
    solution = tuple(f"{rule} {numbers}" for rule, numbers in zip(UPDATE, n.steps, strict=True))
    return Exercise("update", seen, float(problem.x[seen]), {"n": seen + 1}, given, solution)


def _prediction(problem: Problem, x: float) -> Exercise | None:
    if not (n := worked_prediction(problem, problem.n, x, ON_PAPER)):
        return None
    scale = problem.model.t_scale
    result = measured(float(scale.to_user(n.mean.value)), scale.unit * float(n.sd.value))
    given = n.given, f"noise = {n.noise.word('likelihood')}"
    solution = *(f"{rule} {numbers}" for rule, numbers in zip(PREDICT, n.steps, strict=True)), f"sd0 = {n.sd.word()}"
    return Exercise("predict", problem.n, x, _place(problem, x) | {"n": problem.n, "value": result}, given, solution)


class _Heights(NamedTuple):
    """What the belief says of the heights at x and at the new observation, on the model's scale."""

    mean: float
    mean_new: float
    var: float
    var_new: float
    cov: float
    noise: float
    t: float

    @property
    def total(self) -> float:
        return self.noise + self.var_new

    @property
    def variance_after(self) -> float:
        return self.noise + self.var - self.cov**2 / self.total

    @property
    def mean_after(self) -> float:
        return self.mean + self.cov * (self.t - self.mean_new) / self.total


def _heights(step: Step, x: float, far: float) -> Iterator[Exercise]:
    """For any number of weights. `far` is the surprise of a supposed measurement, in standard deviations."""
    problem, model, belief = step.problem, step.problem.model, step.before
    phi = model.features([x, step.x])
    cov, means = belief.function_covariance(phi, phi), phi @ belief.mean
    true = _Heights(means[0], means[1], cov[0, 0], cov[1, 1], cov[0, 1], 1 / model.beta, problem.history.t[step.n])
    after = float(Prediction(model, step.after).variance(x)[0]) / model.t_scale.unit**2
    for digits in range(3, 17):
        h = _Heights(*(significant(value, digits) for value in true))
        off = max(abs(h.variance_after / after - 1), abs(h.mean_after - true.mean_after) / after**0.5)
        if off < _TOLERANCE and (digits > 6 or h.cov**2 / h.total > 10 ** (2 - digits) * after):  # the drop shows
            break

    def word(value: float) -> str:
        text = f"[{value:z.{digits}g}]"
        return f"( {text} )" if value < 0 or "e" in text else text

    def bare(value: float) -> str:
        return f"[{value:z.{digits}g}]"

    values = _place(problem, x) | {"n": step.n}
    total = f"{word(h.noise)} + {word(h.var_new)}"
    given = (
        f"var_y = {bare(h.var)} & var_new = {bare(h.var_new)} & noise = {bare(h.noise)}",
        f"cov = {bare(h.cov)}",
    )
    before = f"var0 = noise + var_y = {word(h.noise)} + {word(h.var)} = {bare(h.noise + h.var)}"
    gap = f"{{ {word(h.cov)} ^2 / {total} }}"
    solution = before, f"var1 = {word(h.noise)} + {word(h.var)} - {gap} = {bare(h.variance_after)}"
    yield Exercise("gap", step.n, x, values, given, solution)

    def moved(t: float) -> str:
        pull = f"{{ {word(h.cov)} ( {word(t)} - {word(h.mean_new)} ) / {total} }}"
        return f"mu1 = {bare(h.mean)} + {pull} = {bare(h._replace(t=t).mean_after)}"

    given_means = f"mu0 = {bare(h.mean)} & mu_new = {bare(h.mean_new)} & t_new = {bare(h.t)}"
    yield Exercise("pull", step.n, x, values, (given_means,), (moved(h.t),))

    supposed = significant(h.mean_new + far * h.total**0.5, digits)
    solution = moved(supposed), f"var1 = {bare(h.variance_after)}"
    yield Exercise("surprise", step.n, x, values, (f"t_new = {bare(supposed)}",), solution)

    least = 3 * h.noise / h.var_new
    if least < 1e6:
        bound = f"repeats >= {{ [3] * {word(h.noise)} / {word(h.var_new)} }} = {bare(least)}"
        yield Exercise("repeat", step.n, x, values | {"count": math.ceil(least - 1e-9)}, (), (bound,))
