"""The numbers behind a film, as `seqbayes table` prints them."""

import json
from collections.abc import Iterator, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np

from seqbayes.errors import LectureError
from seqbayes.lecture.messages import unknown
from seqbayes.lecture.modelling import require_moderate
from seqbayes.lecture.problem import Problem
from seqbayes_core import Array, Belief, Polynomial, StudentPrediction, student_log_evidence

_MAX_NUMBERS = 5_000_000
_CHUNK = 256


def table(
    problem: Problem,
    at: Sequence[float] = (),
    format: Literal["text", "csv", "json"] = "text",
    *,
    unknown_noise: bool = False,
) -> str:
    """The belief and the evidence after each observation, from n = 0, and the prediction at each x in `at`."""
    writers = {"text": _text, "csv": _csv, "json": _json}
    if format not in writers:
        raise unknown("format", format, writers)
    size = problem.prior.size
    count = (problem.n + 1) * (size * (size + 1 if format == "json" else 2) + 2 * len(at))
    if count > _MAX_NUMBERS:
        raise LectureError(f"This table would hold {count:,} numbers; the limit is {_MAX_NUMBERS:,}. Lower data.n.")
    with np.errstate(all="ignore"):
        require_moderate(
            "--at is not finite, or too far out", "Give an x near the data", np.array(at), problem.model.features(at)
        )
    weight = problem.settings.model.noise_weight if unknown_noise else None
    return writers[format](problem, [float(x) for x in at], weight)


class _Step(NamedTuple):
    """Its variances are infinite while an unknown noise level has two degrees of freedom or fewer."""

    n: int
    belief: Belief  # under known noise
    inflation: float  # of its covariance, by the doubt about the noise
    means: list[float]  # of the predictions
    variances: list[float]
    coefficients: dict[str, list[float | None]]  # a polynomial's; None where one is past what a float can hold
    log_evidence: float


def _steps(problem: Problem, at: list[float], weight: float | None, first: int = 0) -> Iterator[_Step]:
    """With a `weight`, the noise level is a guess that is worth so many observations."""
    model, forecasts = problem.model, problem.forecasts
    evidence = (student_log_evidence(forecasts, weight) if weight else forecasts.log_evidence).tolist()
    squares = np.cumulative_sum(forecasts.standardised**2, include_initial=True)
    for start in range(first, problem.n + 1, _CHUNK):
        counts = range(start, min(start + _CHUNK, problem.n + 1))
        beliefs = [problem.history[n] for n in counts]
        inflations = [
            StudentPrediction(model, belief, weight + n, weight + squares[n]).inflation if weight else 1.0
            for n, belief in zip(counts, beliefs, strict=True)
        ]
        rows = {}
        if isinstance(model.basis, Polynomial):
            with np.errstate(all="ignore"):
                centres, sds = model.coefficients(*beliefs)
                rows = {"mean": _finite(centres), "sd": _finite(sds * np.sqrt(inflations)[:, None])}
        for k, (n, belief, inflation) in enumerate(zip(counts, beliefs, inflations, strict=True)):
            means = model.curve(belief.mean, at).tolist() if at else []
            variances = (inflation * model.variance(belief, at)).tolist() if at else []
            coefficients = {name: values[k] for name, values in rows.items()}
            yield _Step(n, belief, inflation, means, variances, coefficients, evidence[n])


def _finite(values: Array) -> Any:
    """As lists, with None for what JSON cannot hold."""
    return np.where(np.isfinite(values), values, np.array(None)).tolist()


def _beta(problem: Problem) -> float:
    return problem.model.beta / problem.model.t_scale.unit**2


def _json(problem: Problem, at: list[float], weight: float | None) -> str:
    steps = [
        {
            "n": n,
            "mean": belief.mean.tolist(),
            "covariance": (inflation * belief.covariance).tolist() if inflation < np.inf else None,
            "predictive_mean": means,
            "predictive_variance": variances if inflation < np.inf else [None] * len(at),
            "log_evidence": evidence,
        }
        | ({"coefficients": coefficients} if coefficients else {})
        for n, belief, inflation, means, variances, coefficients, evidence in _steps(problem, at, weight)
    ]
    report: dict[str, Any] = {
        "x": problem.x.tolist(),
        "t": problem.t.tolist(),
        "alpha": problem.alpha,
        "beta": _beta(problem),
    }
    if weight:
        report["noise_weight"] = weight
    if problem.standardized:
        report["scaled"] = {"x": vars(problem.model.x_scale), "t": vars(problem.model.t_scale)}
    return json.dumps(report | {"steps": steps})


def _cells(problem: Problem, at: list[float], weight: float | None, style: str) -> list[list[str]]:
    """A header, then one row a step. Without a `style`, for CSV, a scaled polynomial's own coefficients follow too."""
    weights = [f"{'scaled_' * problem.standardized}w{j}" for j in range(problem.prior.size)]
    header = ["n", "x", "t", *(f"{moment}_{weight}" for moment in ("mean", "sd") for weight in weights)]
    rows = [header + [f"predictive_{moment}({x:.15g})" for moment in ("mean", "variance") for x in at]]
    both_units = not style and problem.standardized and isinstance(problem.model.basis, Polynomial)
    rows[0] += [f"{moment}_w{j}" for moment in ("mean", "sd") for j in range(problem.prior.size) if both_units]
    rows[0].append("log_evidence")
    for n, belief, inflation, means, variances, coefficients, evidence in _steps(problem, at, weight):
        seen = [format(values[n - 1].item(), style and ".8g") if n else "" for values in (problem.x, problem.t)]
        numbers = [*belief.mean.tolist(), *(inflation**0.5 * belief.sd).tolist(), *means, *variances]
        numbers += [*coefficients["mean"], *coefficients["sd"]] if both_units else []
        numbers.append(evidence)
        rows.append([str(n), *seen, *("" if number is None else format(number, style) for number in numbers)])
    return rows


def _csv(problem: Problem, at: list[float], weight: float | None) -> str:
    return "\n".join(",".join(row) for row in _cells(problem, at, weight, ""))


def _text(problem: Problem, at: list[float], weight: float | None) -> str:
    model = problem.model
    prior = "prior as given" if problem.alpha is None else f"alpha = {problem.alpha:.6g}"
    source = ", a floor" if problem.noise_is_floor else ", estimated" * problem.noise_estimated
    lines = [
        f"{problem.settings.model.basis} basis, size = {model.basis.size}, {prior}, beta = {_beta(problem):.6g} "
        f"(noise_sd = {model.noise_variance**0.5:.6g}{source})"
    ]
    if weight:
        lines.append(f"The noise level is unknown: that is a guess, worth {weight:g} observations")
    if problem.standardized:
        x, t = (f"{scale.centre:.8g} + {scale.unit:.8g}" for scale in (model.x_scale, model.t_scale))
        lines.append(f"The weights are for scaled data: x = {x} * scaled x, t = {t} * scaled t")
    if isinstance(model.basis, Polynomial):
        means, sds = np.array([*next(_steps(problem, [], weight, problem.n)).coefficients.values()], np.float64)
        final = ", ".join(
            f"w{j} = {mean:.6g} +/- {sd:.6g}" for j, (mean, sd) in enumerate(zip(means, sds, strict=True))
        )
        lines.append(f"The coefficients in the data's own units, at n = {problem.n}: {final}")
    rows = _cells(problem, at, weight, ".6g")
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join([*lines, "", *("  ".join(map(str.rjust, row, widths, strict=True)) for row in rows)])
