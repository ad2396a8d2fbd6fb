"""Every setting of a lecture file."""

from typing import Literal

from pydantic import BaseModel, ConfigDict

Range = tuple[float, float]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class ModelSettings(Section):
    basis: Literal["polynomial", "gaussian", "sigmoid", "fourier"] = "polynomial"
    size: int | None = None
    width: float | None = None
    alpha: float | Literal["evidence"] | None = None
    prior_mean: tuple[float, ...] | None = None
    prior_covariance: tuple[tuple[float, ...], ...] | None = None
    noise_sd: float | None = None
    beta: float | None = None
    standardize: bool | None = None


class DataSettings(Section):
    truth: tuple[float, ...] | str | None = None
    n: int | None = None
    noise_sd: float | None = None
    points: tuple[Range, ...] | None = None
    file: str | None = None
    x: str | int | None = None
    t: str | int | None = None
    x_range: Range | None = None
    order: Literal["given", "shuffled", "sorted", "reversed"] = "given"


class ViewSettings(Section):
    curves: int = 100
    band: float = 1.0
    weights: tuple[int, int] | None = None
    weight_range: tuple[Range, Range] | None = None
    x_range: Range | None = None
    t_range: Range | None = None
    x_label: str | None = None
    t_label: str | None = None
    x_unit: str | None = None
    t_unit: str | None = None
    font: str | None = None
    columns: int = 6
    proof_from: int = 2
    slice_at: float | None = None


class Colors(Section):
    background: str | None = None
    panel: str | None = None
    text: str | None = None
    muted: str | None = None
    prior: str | None = None
    likelihood: str | None = None
    posterior: str | None = None
    data: str | None = None
    truth: str | None = None
    highlight: str | None = None


class Notation(Section):
    target: Literal["t", "y"] = "t"
    weights: Literal["w", "theta"] = "w"
    noise: Literal["beta", "sigma"] = "beta"
    equation_numbers: bool = True


class Pacing(Section):
    speed: float = 1.0
    hold: float = 1.0
    slow: int = 2
    brisk: int = 3


class Variant(Section):
    label: str | None = None
    model: ModelSettings = ModelSettings()
    order: Literal["given", "shuffled", "sorted", "reversed"] | None = None


class Settings(Section):
    """The settings in force for one scene."""

    title: str | None = None
    subtitle: str | None = None
    language: str = "en"
    theme: str = "dark"
    seed: int = 0
    model: ModelSettings = ModelSettings()
    data: DataSettings = DataSettings()
    view: ViewSettings = ViewSettings()
    colors: Colors = Colors()
    notation: Notation = Notation()
    pacing: Pacing = Pacing()
    captions: dict[str, str] = {}
    variant: tuple[Variant, ...] = ()
