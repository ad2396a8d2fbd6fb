"""Building the problem that a scene's settings describe, and its variants."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from seqbayes.errors import LectureError
from seqbayes.lecture.messages import within
from seqbayes.lecture.modelling import fit, require_moderate
from seqbayes.lecture.observations import Observations, generate
from seqbayes.lecture.problem import Problem
from seqbayes.lecture.rivals import Rivals
from seqbayes.lecture.settings import theme
from seqbayes.lecture.settings.keys import Layer, flatten, nest
from seqbayes.lecture.settings.kinds import MAX_SINGLES, Order
from seqbayes.lecture.settings.layers import (
    AS_FILE,
    NOTES,
    OF_WEIGHTS,
    UNITS,
    has_far_points,
    overlay,
    states,
    with_defaults,
    with_units,
)
from seqbayes.lecture.settings.schema import DataSettings, Settings
from seqbayes.lecture.truth import Truth
from seqbayes_core.linalg import frozen

Reader = Callable[[DataSettings], Observations]
_SORTED = 'The rows are sorted by x, so the first points all arrive at one edge. Try data.order = "spread".'
_UNSCALED = (
    "Since the lecture states a prior for these points, they are not scaled, and alpha is in their own units. "
    "Set model.standardize = true to scale them."
)


def build_problem(layer: Layer, read: Reader, rivals: Rivals | None = None) -> Problem:
    """With `rivals` it has variants: the lecture's own, or else those."""
    stated, layer = layer, with_defaults(layer)
    settings = _settings(layer)
    with np.errstate(all="ignore"):  # overflow is looked for, and refused by name
        seen = _observe(settings, read)
        base = _problem(layer, settings, seen, settings.data.order)
        if has_far_points(stated) and base.alpha and not (base.standardized or states(stated, "model.standardize")):
            base = replace(base, messages=(*base.messages, _UNSCALED))
        if settings.data.file and not states(stated, "data.order") and _starts_at_one_edge(base):
            base = replace(base, messages=(*base.messages, _SORTED))
        if not rivals:
            return base
        variants = []
        for number, table in enumerate(layer.get("variant") or rivals(base, layer), 1):
            with within(f"variant {number}"):
                variants.append(_variant(base, layer, with_units(flatten(table)), seen))
    return replace(base, variants=tuple(variants))


def _starts_at_one_edge(problem: Problem) -> bool:
    """Whether the observations are sorted, and the first few cover under a third of their range."""
    x = problem.x
    return bool(x.size > 8 and problem.is_sorted and 3 * np.ptp(x[:4]) < np.ptp(x))


def _settings(layer: Layer) -> Settings:
    return Settings.model_validate(nest({key: value for key, value in layer.items() if not key.startswith(NOTES)}))


def _observe(settings: Settings, read: Reader) -> Observations:
    data = settings.data
    truth = Truth(data.truth) if data.truth else None
    if data.file is not None:
        return replace(read(data), truth=truth, noise_sd=data.noise_sd or None)
    if data.points is not None:
        x, t = np.array(data.points).reshape(-1, 2).T
        return Observations(x, t, truth, data.noise_sd or None)
    return generate(settings)


def _problem(layer: Layer, settings: Settings, seen: Observations, chosen_in: Order) -> Problem:
    """The first n observations in the order `chosen_in`, arriving in the settings' own order."""
    fitted = fit(settings, seen, [key for key in OF_WEIGHTS if layer.get(UNITS + key) == "scaled"], layer[AS_FILE])
    size, shown, n = fitted.model.basis.size, settings.view.weights, settings.data.n
    if shown and max(shown) >= size:
        raise LectureError(f"view.weights names weight {max(shown)}, but model.size = {size} gives 0 to {size - 1}.")
    if seen.truth:
        require_moderate(
            "data.truth overflows", "Check it against the range of x", seen.truth(np.array(fitted.x_range))
        )
    arrival = seen.arrival(settings.data.order, settings.seed)
    arrival = arrival[np.isin(arrival, seen.arrival(chosen_in, settings.seed)[:n])]
    if (singles := min(arrival.size, settings.pacing.slow + settings.pacing.brisk)) > MAX_SINGLES:
        raise LectureError(
            f"pacing.slow and pacing.brisk would play {singles:,} observations one at a time; "
            f"the limit is {MAX_SINGLES}. Lower them, and the rest arrive in batches."
        )
    count = (
        ()
        if n in (None, seen.x.size)
        else (f"data.n = {n}: showing {arrival.size:,} of {seen.x.size:,} observations.",)
    )
    return Problem(
        settings=settings,
        model=fitted.model,
        prior=fitted.prior,
        alpha=fitted.alpha,
        x=frozen(seen.x[arrival]),
        t=frozen(seen.t[arrival]),
        x_range=fitted.x_range,
        colors=theme.colors(settings),
        truth=seen.truth,
        truth_weights=seen.truth.weights(fitted.model) if seen.truth else None,
        x_header=seen.x_header,
        t_header=seen.t_header,
        x_unit=seen.x_unit,
        t_unit=seen.t_unit,
        x_is_date=seen.x_is_date,
        standardized=fitted.standardized,
        noise_share=fitted.noise_share,
        noise_is_floor=fitted.noise_is_floor,
        messages=(*seen.messages, *count, *fitted.messages),
    )


def _variant(base: Problem, layer: Layer, changes: Layer, seen: Observations) -> Problem:
    label, order = changes.pop("label", None), changes.pop("order", base.settings.data.order)
    # An estimated noise level is held for variants of the same basis, so that they differ only in what they state.
    held = base.noise_estimated and not changes.keys() & {"model.basis", "model.size", "model.width"}
    if held:
        seen = replace(seen, noise_sd=base.model.noise_variance**0.5)
    layer = with_defaults(overlay(layer, changes | {"data.order": order, "variant": None}))
    return replace(_problem(layer, _settings(layer), seen, base.settings.data.order), label=label)
