"""From settings and observations to a model and a prior: scaling, the basis, and whatever is estimated."""

from dataclasses import dataclass

import numpy as np

from seqbayes.errors import LectureError
from seqbayes.lecture.kinds import Range
from seqbayes.lecture.observations import DEFAULT_NOISE_SD, Observations, stated_noise_sd, usual_range
from seqbayes.lecture.schema import ModelSettings, Settings
from seqbayes_core import BASES, Array, Basis, Belief, Model, Scale, maximise_evidence, maximise_noise_precision

DEFAULT_SIZES = {"polynomial": 2, "gaussian": 10, "sigmoid": 10, "fourier": 7}
_LARGEST = 1e60  # a product of four such numbers, as in the variance drop, is still finite


@dataclass(frozen=True)
class Fit:
    model: Model
    prior: Belief
    alpha: float | None
    x_range: Range
    standardized: bool
    noise_estimated: bool
    messages: tuple[str, ...]


def fit(settings: Settings, seen: Observations) -> Fit:
    """Everything here comes from all the observations, whichever of them are shown and in whatever order."""
    wanted, from_file = settings.model, settings.data.file is not None
    require_moderate("The observations are too large", "Check data.truth or change their units", seen.x, seen.t)
    standardized = from_file if wanted.standardize is None else wanted.standardize
    x_range, period = _ranges(settings, seen.x)
    x_scale = Scale(sum(x_range) / 2, (x_range[1] - x_range[0]) / 2) if standardized else Scale()
    t_scale = Scale(float(seen.t.mean()), _spread(seen.t)) if standardized and seen.t.size else Scale()
    basis = _basis(wanted, period if wanted.basis == "fourier" else x_range, x_scale)
    phi, t = basis(x_scale.to_model(seen.x)), t_scale.to_model(seen.t)
    cure = "Lower model.size, narrow the range of x or set model.standardize = true"
    require_moderate(
        "The basis functions overflow",
        cure,
        phi,
        basis(x_scale.to_model(settings.view.x_range or x_range)),
        basis(basis.span),
    )

    messages = []
    sd = stated_noise_sd(wanted) or seen.noise_sd
    if sd is None and (t.size < 3 or np.ptp(t) == 0):
        sd = DEFAULT_NOISE_SD * t_scale.unit
        messages.append(
            f"These observations cannot tell the noise level, so it is taken as {sd:.3g}. Set model.noise_sd."
        )
    if sd is None:
        spread = _spread(t)
        betas = (max(10 * float(np.abs(t).max()), spread) ** -2, (0.01 * spread) ** -2)
    else:
        cure = "Check model.noise_sd or model.beta against the size of t"
        require_moderate(
            "The noise level is too extreme", cure, sd, 1 / sd, np.array([sd / t_scale.unit, t_scale.unit / sd])
        )
        betas = (wanted.beta * t_scale.unit**2 if wanted.beta else (t_scale.unit / sd) ** 2,) * 2

    alpha = None if wanted.prior_covariance is not None else wanted.alpha or (1.0 if from_file else 2.0)
    if alpha == "evidence":
        if t.size == 0:
            raise LectureError('model.alpha = "evidence" needs at least one observation.')
        alpha, _ = maximise_evidence(phi, t - phi @ _mean(wanted, basis.size), beta_bounds=betas)
        messages.append(f"alpha = {alpha:.3g} maximises the evidence.")
    assert not isinstance(alpha, str)
    prior = _prior(wanted, alpha, basis.size)
    model = Model(basis, maximise_noise_precision(prior, phi, t, betas) if sd is None else betas[0], x_scale, t_scale)
    if sd is None:
        messages.append(
            f"The noise level is estimated from all {t.size:,} observations: "
            f"noise_sd = {model.noise_variance**0.5:.3g}. Set model.noise_sd to choose another."
        )
    gain = np.sqrt(model.beta) * np.abs(phi).max(initial=1) * prior.sd.max()
    cure = "Check model.alpha and model.noise_sd, or set model.standardize = true"
    require_moderate("The posterior overflows", cure, gain, np.sqrt(model.beta) * t)
    return Fit(model, prior, alpha, x_range, standardized, sd is None, tuple(messages))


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


def _ranges(settings: Settings, x: Array) -> tuple[Range, Range]:
    """The range of x, and one period of a Fourier basis.

    A period taken from the data is one step longer than their extent, or January would coincide with December.
    """
    data = settings.data
    low, high = usual = data.x_range or usual_range(data)
    if data.x_range or (data.file is None and ((low <= x) & (x <= high)).all()):
        return usual, usual
    low, high = float(x.min()), float(x.max())
    if high - low <= max(1e-13 * abs(low), 1 / _LARGEST):
        half = _spread(x[:1]) / 2
        return (low - half, high + half), (low - half, high + half)
    half_step = (high - low) / (np.unique(x).size - 1) / 2
    return (low, high), (low - half_step, high + half_step)


def _basis(wanted: ModelSettings, span: Range, scale: Scale) -> Basis:
    size = wanted.size or len(wanted.prior_mean or wanted.prior_covariance or ()) or DEFAULT_SIZES[wanted.basis]
    width = wanted.width and wanted.width / scale.unit
    if width is not None:
        require_moderate("model.width is too extreme", "Give it in the units of x", width, np.divide(1, width))
    low, high = scale.to_model(span).tolist()
    return BASES[wanted.basis](size, (low, high), width)


def _mean(wanted: ModelSettings, size: int) -> Array:
    mean = np.array(wanted.prior_mean or np.zeros(size))
    if mean.size != size:
        raise LectureError(f"model.prior_mean needs {size} numbers, one for each weight (model.size), not {mean.size}.")
    require_moderate("model.prior_mean is too large", "Change the units of t", mean)
    return mean


def _prior(wanted: ModelSettings, alpha: float | None, size: int) -> Belief:
    mean, rows = _mean(wanted, size), wanted.prior_covariance or ()
    if alpha is not None:
        root = Belief.isotropic(size, alpha).root
        prior = Belief(root, root @ mean)
    elif [len(row) for row in rows] != [size] * size:
        raise LectureError(f"model.prior_covariance needs {size} rows of {size} numbers, to match model.size.")
    else:
        try:
            prior = Belief.from_moments(mean, rows)
        except ValueError as error:
            raise LectureError(f"model.prior_covariance: {error}.") from None
    require_moderate(
        "The prior is too extreme", "Check model.alpha or model.prior_covariance", prior.root, prior.factor
    )
    return prior
