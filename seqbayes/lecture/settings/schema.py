"""Every setting of a lecture file. Error messages and the file that `seqbayes init` writes come from here."""

from collections.abc import Iterable
from statistics import NormalDist
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from seqbayes.lecture.settings import kinds
from seqbayes.lecture.settings.kinds import MAX_CURVES, MAX_ROWS, MAX_WEIGHTS, Number, Positive, Whole
from seqbayes.lecture.settings.kinds import Range as Range
from seqbayes.lecture.truth import FUNCTIONS

VERSION = 2


def setting(description: str, takes: str, default: object = None, example: object = None) -> Any:
    """A field. `takes` completes "it must be …"; the words that it quotes are offered for a misspelt value."""
    shown = default if example is None else example
    return Field(default, description=description, examples=[shown], json_schema_extra={"takes": takes})


def _one_of(words: Iterable[str]) -> str:
    *others, last = (f'"{word}"' for word in words)
    return f"{', '.join(others)} or {last}" if others else last


def _text(description: str, length: int, example: str) -> Any:
    return setting(description, f"text of at most {length} characters", example=example)


def image(description: str, example: str) -> Any:
    return setting(description, "a path to a PNG, JPEG, SVG or PDF file", example=example)


def _color(description: str, example: str) -> Any:
    return setting(description, "a colour written #rrggbb or #rgb", example=example)


_POSITIVE = "a positive number"
_SWITCH = "true or false"
_RANGE = "[low, high]"
_COLUMN = "a name, or a number from 1"
_ORDERS = _one_of(["given", "shuffled", "sorted", "reversed", "spread"])


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


class ModelSettings(Section):
    """The basis, the prior and the noise."""

    basis: Literal["polynomial", "gaussian", "sigmoid", "fourier"] = setting(
        "The basis functions; the first is always the bias, 1",
        _one_of(["polynomial", "gaussian", "sigmoid", "fourier"]),
        "polynomial",
    )
    size: Annotated[Whole, Field(ge=1, le=MAX_WEIGHTS)] | None = setting(
        "M, the number of weights, bias included", f"a whole number from 1 to {MAX_WEIGHTS}", example=2
    )
    width: Positive | None = setting("Width of a Gaussian or sigmoid, in the units of x", _POSITIVE, example=0.2)
    alpha: Positive | Literal["evidence"] | None = setting(
        "Precision of the prior on the scaled data: its covariance is I/alpha",
        f'{_POSITIVE} or "evidence"',
        example=2.0,
    )
    prior_mean: kinds.Vector | None = setting("Mean of the prior", "a list of M numbers", example=[0.0, 0.0])
    prior_sd: kinds.Spreads | None = setting(
        "Standard deviation of each weight in the prior, instead of alpha",
        f"{_POSITIVE}, or a list of M",
        example=[20.0, 2.0],
    )
    prior_covariance: tuple[kinds.Vector, ...] | None = setting(
        "Covariance of the prior, instead of alpha", "M rows of M numbers", example=[[0.5, 0.0], [0.0, 0.5]]
    )
    prior_units: Literal["data", "scaled"] = setting(
        "The units of the prior_mean, prior_sd or prior_covariance stated beside it",
        _one_of(["data", "scaled"]),
        "data",
    )
    noise_sd: Positive | None = setting("The noise that the model assumes, in the units of t", _POSITIVE, example=0.2)
    beta: Positive | None = setting("Noise precision 1/noise_sd², instead of noise_sd", _POSITIVE, example=25.0)
    noise_weight: Annotated[Number, Field(ge=0.5, le=1e6)] = setting(
        "In the noise scene, how many observations the noise level is worth as a guess",
        "a number from 0.5 to 1,000,000",
        4.0,
    )
    standardize: bool | None = setting("Scale x and t before alpha applies; on for a data file", _SWITCH, example=False)


class DataSettings(Section):
    """The observations: truth and n, or points, or file with x and t."""

    truth: kinds.Vector | str | None = setting(
        "The true curve",
        f"a list of polynomial coefficients, constant first, {_one_of(FUNCTIONS)}",
        example=[-0.3, 0.5],
    )
    n: Annotated[Whole, Field(le=MAX_ROWS)] | None = setting(
        "How many observations to generate, or to keep", f"a whole number from 0 to {MAX_ROWS:,}", example=20
    )
    noise_sd: Annotated[Number, Field(ge=0)] | None = setting(
        "The noise in these observations, which the model assumes unless it states its own",
        "a number, 0 or more",
        example=0.2,
    )
    points: Annotated[tuple[tuple[Number, Number], ...], Field(max_length=MAX_ROWS)] | None = setting(
        "Observations typed in", f"a list of at most {MAX_ROWS:,} pairs [x, t]", example=[[-0.5, -0.6], [0.8, 0.1]]
    )
    file: kinds.Text | None = setting(
        "A CSV or text table or a workbook, relative to the lecture file", "a path", example="data.csv"
    )
    x: kinds.NameOrNumber | None = setting("The file's column of inputs", _COLUMN, example=1)
    t: kinds.NameOrNumber | None = setting("The file's column of targets", _COLUMN, example=2)
    sheet: kinds.NameOrNumber | None = setting("The workbook's sheet", _COLUMN, example=1)
    where: dict[kinds.Text, kinds.Condition] | None = setting(
        "Keep only the file's rows whose cells are equal to, or within, these",
        "a value, a list of texts or [low, high], under a column's name",
        example={"species": "Adelie", "age": [18, 120]},
    )
    row: kinds.Text | None = setting(
        "In a wide table, the row that holds t; the header then holds x", "text from one of its cells", example="Peru"
    )
    header: Whole | None = setting(
        "The line that names the file's columns, or 0 if none does", "a whole number, 0 or more", example=1
    )
    comment: bool = setting("Lines of the file that start with # are comments", _SWITCH, True)
    missing: kinds.Markers = setting(
        "What marks a missing value, besides NA and an empty cell", "a number, a text or a list of them", (), -99.99
    )
    encoding: kinds.Text | None = setting(
        "The file's encoding, if not UTF-8, UTF-16, Shift_JIS or Windows-1252", "an encoding's name", example="euc-jp"
    )
    decimal: Literal[".", ","] | None = setting(
        "The file's decimal mark, where 1,234 could be read two ways", _one_of(".,"), example=","
    )
    date_format: kinds.Text | None = setting(
        "How the file writes dates, where 01/02/2024 could be read two ways", "a strptime format", example="%d/%m/%Y"
    )
    x_range: kinds.Interval | None = setting(
        "Where x is generated, the basis centres lie, and one Fourier period runs", _RANGE, example=[-1.0, 1.0]
    )
    order: kinds.Order = setting("The order in which observations arrive", _ORDERS, "given")


class ViewSettings(Section):
    """What the panels show."""

    curves: Annotated[Whole, Field(le=MAX_CURVES)] = setting(
        "How many sampled curves to draw", f"a whole number from 0 to {MAX_CURVES:,}", 100
    )
    aspect: kinds.Aspect = setting("The film's shape", _one_of(kinds.ASPECTS), "16:9")
    band: Annotated[Positive, Field(le=10)] | kinds.Share = setting(
        "Half-width of the predictive ribbon in standard deviations, or the share that it holds",
        f'{_POSITIVE} up to 10, or a share such as "95%"',
        1.0,
    )
    weights: kinds.WeightPair | None = setting(
        "The weights on the axes of weight space", "two different whole numbers, from 0", example=[0, 1]
    )
    weight_range: kinds.Intervals | None = setting(
        "Fixed axes for weight space", f"{_RANGE}, or one such range for each axis", example=[-1.0, 1.0]
    )
    x_range: kinds.Interval | None = setting("Fixed x axis", _RANGE, example=[-1.0, 1.0])
    t_range: kinds.Interval | None = setting("Fixed t axis", _RANGE, example=[-1.0, 1.0])
    x_label: kinds.AxisLabel | None = _text("Name of the x axis", 40, "speed")
    t_label: kinds.AxisLabel | None = _text("Name of the t axis", 40, "distance")
    x_unit: kinds.Unit | None = _text("Unit of x", 16, "mph")
    t_unit: kinds.Unit | None = _text("Unit of t", 16, "ft")
    font: kinds.Font | None = _text("An installed font family for the words", 80, "DejaVu Sans")
    captions: bool | None = setting(
        "Draw the captions; on, unless a voice speaks. If false, the picture gets their room", _SWITCH, example=True
    )
    columns: Annotated[Whole, Field(ge=1, le=6)] = setting(
        "The most columns of the overview", "a whole number from 1 to 6", 6
    )
    proof: Literal["picture", "short", "full"] = setting(
        "The proof as a picture alone, with the derivation's main lines, or with every step",
        _one_of(["picture", "short", "full"]),
        "full",
    )
    proof_from: Whole | None = setting(
        "The N after which the question is asked, and from which the proof updates",
        "a whole number, 0 or more",
        example=2,
    )
    slice_at: Number | None = setting("The x at which the predictive distribution is sliced", "a number", example=0.5)

    @property
    def percent(self) -> float | None:
        """Of the prediction that the ribbon holds, if `band` is given so."""
        return float(self.band[:-1]) if isinstance(self.band, str) else None

    @property
    def ribbon(self) -> float:
        """`band` in standard deviations."""
        return NormalDist().inv_cdf(0.5 + self.percent / 200) if self.percent else float(self.band)


class Colors(Section):
    """Colours that replace the theme's."""

    background: kinds.Color | None = _color("Behind everything", "#101010")
    panel: kinds.Color | None = _color("Inside the axes", "#202020")
    text: kinds.Color | None = _color("Words and formulas", "#ffffff")
    muted: kinds.Color | None = _color("Axes and asides", "#aaaaaa")
    prior: kinds.Color | None = _color("The prior", "#cc79a7")
    likelihood: kinds.Color | None = _color("The likelihood", "#e69f00")
    posterior: kinds.Color | None = _color("The posterior and its curves", "#56b4e9")
    data: kinds.Color | None = _color("Observations", "#ffffff")
    truth: kinds.Color | None = _color("The true curve and weights", "#d55e00")
    highlight: kinds.Color | None = _color("Whatever is being pointed at", "#f0e442")


class Notation(Section):
    """The symbols in every formula and label."""

    target: Literal["t", "y"] = setting("The target's letter", _one_of("ty"), "t")
    weights: Literal["w", "theta", "beta"] = setting(
        "The weights' letter; with β, the noise is written with σ", _one_of(["w", "theta", "beta"]), "w"
    )
    noise: Literal["beta", "sigma"] = setting("Noise as β or as 1/σ²", _one_of(["beta", "sigma"]), "beta")
    prior: Literal["alpha", "tau"] = setting(
        "The prior by its precision α, or its standard deviation τ", _one_of(["alpha", "tau"]), "alpha"
    )
    equation_numbers: bool = setting("Show PRML's equation numbers", _SWITCH, True)

    @property
    def noise_as_precision(self) -> bool:
        return self.noise == "beta" != self.weights


class Pacing(Section):
    """How fast the lecture plays."""

    speed: Annotated[Number, Field(ge=0.01, le=100)] = setting(
        "2 plays every motion and pause twice as fast", "a number from 0.01 to 100", 1.0
    )
    hold: Annotated[Number, Field(ge=0, le=100)] = setting(
        "Scales every still pause; 0 leaves only moving frames", "a number from 0 to 100", 1.0
    )
    slow: Annotated[Whole, Field(le=MAX_ROWS)] = setting(
        "How many observations play slowly, step by step", f"a whole number from 0 to {MAX_ROWS:,}", 2
    )
    brisk: Annotated[Whole, Field(le=MAX_ROWS)] = setting(
        "How many more play briskly, before the rest come in batches", f"a whole number from 0 to {MAX_ROWS:,}", 3
    )


class VoiceSettings(Section):
    """Who speaks, in a narrated film."""

    name: kinds.Filled | None = setting(
        "The voice; by default the language's own",
        'a path to a folder that holds a Piper voice, the name of one, "mei" for Japanese, or "none"',
        example="en_US-ljspeech-medium",
    )
    speed: Annotated[Number, Field(ge=0.5, le=2)] = setting("How fast it speaks", "a number from 0.5 to 2", 1.0)


class BeatEdit(Section):
    skip: bool | None = setting("Leave the beat out", _SWITCH)
    hold: Annotated[Number, Field(ge=0, le=600)] | None = setting(
        "Seconds for which its last picture stays longer", "a number from 0 to 600"
    )
    speed: Annotated[Number, Field(ge=0.01, le=100)] | None = setting(
        "2 plays it twice as fast", "a number from 0.01 to 100"
    )
    stop: bool | None = setting("Whether a slide ends with it", _SWITCH)
    notes: kinds.Spoken | None = _text("Your own speaker notes, or false for none", 1000, "Ask the back row.")
    say: kinds.Spoken | None = _text("Other words for the voice, or false for none", 1000, "Noise widens the track.")
    audio: kinds.Filled | None = setting("A recording, relative to the lecture file", "a path", example="claim.m4a")


class Variant(Section):
    label: kinds.VariantLabel | None = _text("Its heading", 30, "A strong prior")
    model: ModelSettings = ModelSettings()
    order: kinds.Order | None = setting("Its order of arrival", _ORDERS, example="reversed")


class Settings(Section):
    """The settings in force for one scene."""

    title: kinds.Title | None = _text("The lecture's title", 80, "Sequential Bayesian learning")
    subtitle: kinds.Sentence | None = _text("A line under the title", 120, "Week 3")
    author: kinds.Title | None = _text("For the title, and the files' metadata", 80, "Statistics 201")
    logo: kinds.Image | None = image("For the title and the handout", "crest.png")
    language: kinds.Language = setting(
        "The wording; `seqbayes init --wording FILE` writes one to translate",
        f"a .toml file of wording, {_one_of(kinds.LANGUAGES)}",
        "en",
    )
    theme: kinds.Theme = setting("The colours", f"a .toml file of colours, {_one_of(kinds.THEMES)}", "dark")
    seed: Whole = setting("Decides generated data, shuffling and sampled curves", "a whole number, 0 or more", 0)
    narrate: bool = setting("Give the film a voice", _SWITCH, False)
    model: ModelSettings = ModelSettings()
    data: DataSettings = DataSettings()
    view: ViewSettings = ViewSettings()
    colors: Colors = Colors()
    notation: Notation = Notation()
    pacing: Pacing = Pacing()
    voice: VoiceSettings = VoiceSettings()
    captions: dict[str, kinds.Caption] = setting(
        "Replace a beat's caption, or hide it; `seqbayes list LECTURE` gives the ids",
        "false or text of at most 120 characters, under a beat's id",
        {},
        {"update.prior": r"The \textcolor{prior}{prior} is \(\mathcal N(0, \alpha^{-1} I)\)"},
    )
    beats: dict[str, BeatEdit] = setting(
        "Change how a beat is told; in an id, * stands for any characters",
        "a table of skip, hold, speed, stop, notes, say or audio, under a beat's id",
        {},
        {
            "update.relabel*": {"skip": True},
            "update.band-1": {"hold": 6, "speed": 0.5, "stop": True, "notes": "Ask the back row."},
            "update.track": {"say": "Each of these dots is a line through the point."},
        },
    )
    variant: tuple[Variant, ...] = setting(
        "What the compare and evidence scenes set side by side, on the same observations",
        "2 to 4 [[variant]] tables",
        (),
        [{"label": "A strong prior", "model": {"alpha": 100.0}}, {"label": "Backwards", "order": "reversed"}],
    )
