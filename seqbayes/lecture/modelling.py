"""From settings and observations to a model and a prior: scaling, the basis, and whatever is estimated."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from seqbayes.errors import LectureError
from seqbayes.lecture.observations import DEFAULT_NOISE_SD, Observations, stated_noise_sd, usual_range
from seqbayes.lecture.settings.kinds import Range
from seqbayes.lecture.settings.schema import ModelSettings, Settings
from seqbayes_core import BASES, Array, Belief, Model, Scale, maximise_evidence, maximise_noise_precision

DEFAULT_SIZES = {"polynomial": 2, "gaussian": 10, "sigmoid": 10, "fourier": 7}
NOISE_FLOOR = 0.01  # of t's standard deviation, for observations with no scatter at all
_ROUNDING = 1e-10
_LARGEST = 1e60  # a product of four such numbers, as in the variance drop, is still finite


@dataclass(frozen=True)
class Fit:
    model: Model
    prior: Belief
    alpha: float | None
    x_range: Range
    standardized: bool
    noise_share: float | None
    noise_is_floor: bool
    messages: tuple[str, ...]


def fit(settings: Settings, seen: Observations, on_scaled_data: Collection[str], as_file: bool) -> Fit:
    """Everything here comes from all the observations, whichever of them are shown and in whatever order.

    `on_scaled_data` names the parts of the prior that are not in the data's own units. The weights take the units of
    the prior's spread.
    """
    wanted = settings.model
    require_moderate("The observations are too large", "Check data.truth or change their units", seen.x, seen.t)
    x_range, period = _ranges(settings, seen.x, as_file)
    span = period if wanted.basis == "fourier" else x_range
    own = scaled = _frame(wanted, span, Scale(), Scale())
    if wanted.standardize:
        t_scale = Scale(float(seen.t.mean()), _spread(seen.t)) if seen.t.size else Scale()
        scaled = _frame(wanted, span, Scale(sum(x_range) / 2, (x_range[1] - x_range[0]) / 2), t_scale)
    spread_key = "model.prior_covariance" if wanted.prior_sd is None else "model.prior_sd"
    frame = scaled if wanted.alpha or spread_key in on_scaled_data else own
    mean = _mean(wanted, scaled if "model.prior_mean" in on_scaled_data else own, frame)

    basis, unit = frame.basis, frame.t_scale.unit
    phi, t = frame.features(seen.x), frame.t_scale.to_model(seen.t)
    cure = "Lower model.size, narrow the range of x or set model.standardize = true with model.alpha"
    reach = frame.features(settings.view.x_range or x_range), basis(basis.span)
    require_moderate("The basis functions overflow", cure, phi, *reach)

    messages = []
    sd = stated_noise_sd(wanted) or seen.noise_sd
    if sd is None and (t.size < 3 or np.ptp(t) == 0):
        sd = DEFAULT_NOISE_SD * scaled.t_scale.unit
        messages.append(
            f"These observations cannot tell the noise level, so it is taken as {sd:.3g}. Set model.noise_sd."
        )
    if sd is None:
        betas = (max(10 * float(np.abs(t).max()), _spread(t)) ** -2, (NOISE_FLOOR * _spread(t)) ** -2)
    else:
        cure = "Check model.noise_sd or model.beta against the size of t"
        require_moderate("The noise level is too extreme", cure, sd, 1 / sd, np.array([sd / unit, unit / sd]))
        betas = (wanted.beta * unit**2 if wanted.beta else (unit / sd) ** 2,) * 2

    alpha, prior, beta = _estimate(wanted, mean, phi, t, betas)
    is_floor = sd is None and beta > 0.999 * betas[1]
    if is_floor and not _has_no_scatter(phi, t):
        is_floor, finer = False, (betas[0], (_ROUNDING * _spread(t)) ** -2)
        alpha, prior, beta = _estimate(wanted, mean, phi, t, finer)
    model = replace(frame, beta=beta)
    if wanted.alpha == "evidence":
        messages.append(f"alpha = {alpha:.3g} maximises the evidence.")
    if sd is None:
        how = (
            f"The model can pass through all {t.size:,} observations. With no scatter, the noise level is a floor, "
            f"{NOISE_FLOOR:.0%} of t's standard deviation"
            if is_floor
            else f"The noise level is estimated from all {t.size:,} observations"
        )
        messages.append(f"{how}: noise_sd = {model.noise_variance**0.5:.3g}. Set model.noise_sd to choose another.")
    gain = np.sqrt(model.beta) * np.abs(phi).max(initial=1) * prior.sd.max()
    cure = "Check the prior and model.noise_sd, or set model.standardize = true"
    require_moderate("The posterior overflows", cure, gain, np.sqrt(model.beta) * t)
    share = model.beta**-0.5 / _spread(t) if sd is None else None
    return Fit(model, prior, alpha, x_range, frame is not own, share, is_floor, tuple(messages))


def _estimate(
    wanted: ModelSettings, mean: Array, phi: Array, t: Array, betas: Range
) -> tuple[float | None, Belief, float]:
    """α, the prior, and the β of greatest evidence between the bounds `betas`."""
    alpha = wanted.alpha
    if alpha == "evidence":
        if t.size == 0:
            raise LectureError('model.alpha = "evidence" needs at least one observation.')
        alpha, _ = maximise_evidence(phi, t - phi @ mean, beta_bounds=betas)
    assert not isinstance(alpha, str)
    prior = _prior(wanted, alpha, mean)
    return alpha, prior, betas[0] if betas[0] == betas[1] else maximise_noise_precision(prior, phi, t, betas)


def _has_no_scatter(phi: Array, t: Array) -> bool:
    """Whether some weights pass through every observation, but for rounding."""
    phi = phi / np.abs(phi).max(axis=0).clip(1 / _LARGEST)
    misses = t - phi @ np.linalg.lstsq(phi, t)[0]
    return bool(np.abs(misses).max() < 10 * _ROUNDING * _spread(t) + 1e-14 * np.abs(t).max())


def require_moderate(trouble: str, cure: str, *values: Array | float) -> None:
    if not all((np.abs(value) < _LARGEST).all() for value in values):
        raise LectureError(f"{trouble} (numbers past {_LARGEST:.0e}). {cure}.")


def _spread(values: Array) -> float:
    """The standard deviation or, if the values are all the same, their size."""
    size = float(np.abs(values).max())
    spread = float(values.std())
    if spread > max(1e-14 * size, 1 / _LARGEST):
        return spread
    return size if size > 1 / _LARGEST else 1.0


def _ranges(settings: Settings, x: Array, as_file: bool) -> tuple[Range, Range]:
    """The range of x, and one period of a Fourier basis.

    A period taken from the data is one step longer than their extent, or January would coincide with December.
    """
    data = settings.data
    low, high = usual = data.x_range or usual_range(data)
    if data.x_range or (not as_file and ((low <= x) & (x <= high)).all()):
        return usual, usual
    low, high = float(x.min()), float(x.max())
    if high - low <= max(1e-13 * abs(low), 1 / _LARGEST):
        half = _spread(x[:1]) / 2
        return (low - half, high + half), (low - half, high + half)
    half_step = (high - low) / (np.unique(x).size - 1) / 2
    return (low, high), (low - half_step, high + half_step)


def _frame(wanted: ModelSettings, span: Range, x_scale: Scale, t_scale: Scale) -> Model:
    """The model on data scaled in this way, with no noise level yet."""
    lists = (wanted.prior_mean, wanted.prior_sd, wanted.prior_covariance)
    size = wanted.size or next((len(part) for part in lists if part and isinstance(part, tuple)), None)
    width = wanted.width and wanted.width / x_scale.unit
    if width is not None:
        require_moderate("model.width is too extreme", "Give it in the units of x", width, np.divide(1, width))
    low, high = x_scale.to_model(span).tolist()
    return Model(BASES[wanted.basis](size or DEFAULT_SIZES[wanted.basis], (low, high), width), 1.0, x_scale, t_scale)


def _one_for_each_weight(key: str, values: tuple[float, ...], size: int) -> Array:
    if len(values) != size:
        raise LectureError(f"{key} needs {size} numbers, one for each weight (model.size), not {len(values)}.")
    return np.array(values)


def _mean(wanted: ModelSettings, stated_for: Model, frame: Model) -> Array:
    """The prior's mean, as weights of `frame`."""
    if wanted.prior_mean is None:
        return np.zeros(frame.basis.size)
    mean = _one_for_each_weight("model.prior_mean", wanted.prior_mean, frame.basis.size)
    if stated_for is not frame:
        mean = frame.weights_to_model(stated_for.weights_to_user(mean))
    require_moderate("model.prior_mean is too large", "Change the units of t", mean)
    return mean


def _prior(wanted: ModelSettings, alpha: float | None, mean: Array) -> Belief:
    size, sd, rows = mean.size, wanted.prior_sd, wanted.prior_covariance or ()
    if alpha is not None:
        root = Belief.isotropic(size, alpha).root
        prior = Belief(root, root @ mean)
    elif sd is not None:
        sds = _one_for_each_weight("model.prior_sd", sd, size) if isinstance(sd, tuple) else np.full(size, sd)
        prior = Belief(np.diag(1 / sds), mean / sds)
    elif [len(row) for row in rows] != [size] * size:
        raise LectureError(f"model.prior_covariance needs {size} rows of {size} numbers, to match model.size.")
    else:
        try:
            prior = Belief.from_moments(mean, rows)
        except ValueError as error:
            raise LectureError(f"model.prior_covariance: {error}.") from None
    cure = "Check model.alpha, model.prior_sd or model.prior_covariance"
    require_moderate("The prior is too extreme", cure, prior.root)
    require_moderate("The prior is too extreme", cure, prior.factor)
    return prior
