"""How settings override one another, so that changing one gives a sensible film."""

from collections.abc import Collection
from pathlib import Path

from seqbayes.lecture.files import expanded
from seqbayes.lecture.keys import RIVALS, Layer
from seqbayes.lecture.kinds import is_theme_file

_OF_WEIGHTS = ("model.prior_mean", "model.prior_covariance")
_OF_BASIS = ("model.size", "model.width", "view.weights", "view.weight_range", *_OF_WEIGHTS)
_OF_GENERATED = ("data.n", "data.noise_sd")
FILE_OPTIONS = ("data.x", "data.t", "data.sheet", "data.missing", "data.encoding", "data.decimal", "data.date_format")
_OF_POINTS = ("data.truth", "data.points", "data.x_range", *_OF_GENERATED)
_OF_AXES = ("view.x_range", "view.t_range", "view.weight_range", "view.slice_at")
_OF_UNITS = ("model.noise_sd", "model.beta", "model.alpha", "model.standardize", "model.width", *_OF_WEIGHTS)
_OF_LABELS = ("view.x_label", "view.t_label", "view.x_unit", "view.t_unit")


def without(layer: Layer, keys: Collection[str]) -> Layer:
    return {key: value for key, value in layer.items() if key not in keys}


def _states(layer: Layer, *keys: str) -> bool:
    return any(layer.get(key) is not None for key in keys)


def replace(below: Layer, above: Layer) -> Layer:
    """`above` over `below`, where a setting also replaces its rival, as beta does noise_sd."""
    beaten = [loser for pair in RIVALS for winner, loser in (pair, pair[::-1]) if _states(above, winner)]
    return without(below, beaten) | above


def overlay(below: Layer, above: Layer) -> Layer:
    """`above` over `below`, less what was only meant for the basis or the observations that `above` replaces."""
    stale: list[str] = []
    if above.get("model.basis") not in (None, below.get("model.basis") or "polynomial"):
        stale += _OF_BASIS
    if size := above.get("model.size"):
        stale += [key for key in _OF_WEIGHTS if len(below.get(key) or ()) != size]
    if _states(above, "data.points", "data.file") and not _states(below, "data.points", "data.file"):
        stale += _OF_GENERATED
    generates = _states(above, "data.truth") and _states(above, "data.n")
    if generates or _states(above, "data.points"):
        stale += ["data.points", "data.file", *(() if _states(above, "data.file") else FILE_OPTIONS)]
    return replace(without(below, stale), above)


def release(preset: Layer, changes: Layer) -> Layer:
    """A preset's settings, less those that belong to its own observations if `changes` bring others."""
    if _states(changes, "data.file"):
        captions = [key for key in preset if key.startswith("captions.")]
        return without(preset, [*_OF_POINTS, *_OF_AXES, *_OF_UNITS, *_OF_LABELS, *captions])
    if _states(changes, "data.points"):
        return without(preset, [*_OF_POINTS, *_OF_AXES])
    if changes.get("data.truth") not in (None, preset.get("data.truth")):
        return without(preset, ["data.points", *_OF_AXES])
    return preset


def paths(layer: Layer) -> dict[str, Path]:
    """The files that a layer names."""
    theme = ["theme"] if is_theme_file(layer.get("theme") or "") else []
    return {key: Path(layer[key]) for key in ["data.file", *theme] if _states(layer, key)}


def anchored(layer: Layer, folder: Path) -> Layer:
    """The layer with its paths made absolute, from `folder`."""
    return layer | {key: str(folder.absolute() / _expanded(path)) for key, path in paths(layer).items()}


def _expanded(path: Path) -> Path:
    return expanded(path) if path.parts[:1] == ("~",) else path
