"""Plots of a lecture's own problem, with their axes chosen and named."""

import math
from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np

from seqbayes.lecture.problem import Problem
from seqbayes.paint.geometry import Box
from seqbayes.paint.glyphs import Style
from seqbayes.paint.look import Look
from seqbayes.paint.mark import Color
from seqbayes.visuals.axis import Axis, across, axis, padded, up
from seqbayes.visuals.belief_view import Draws
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.framing import extent, shown_weights, t_axis, variance_axis, weight_axes, x_axis
from seqbayes.visuals.many_weights import BasisPlot, WeightBars
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.shadow import ShadowNames, ShadowPlot
from seqbayes.visuals.text import Text, label
from seqbayes.visuals.variance_plot import VariancePlot
from seqbayes.visuals.weight_space import WeightLine, WeightSpace
from seqbayes.wording.phrase import Phrase, number, stated
from seqbayes.wording.symbols import symbols
from seqbayes.wording.words import Value, Words
from seqbayes_core import Array, Belief, Fourier, History, Likelihood, Prediction, integrated_likelihood

_THINNEST = 12  # the most by which one weight may be less sure than the other, on axes of one scale


class Plotter:
    """Each method gives a plot in a box of the frame, after the first n observations."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.words = problem, Words(problem)
        style = Style(problem.settings.view.font, self.words.comma, self.words.code)
        self.look = Look(**{name: Color.parse(c) for name, c in problem.colors.items()}, style=style)
        self.draws = Draws(problem.settings.seed, problem.settings.view.curves)

    def weight_space(self, box: Box, n: int = 0, needed: Iterable[Array] | None = None) -> WeightSpace:
        problem, shown = self.problem, self.shown
        belief = problem.history[n]
        axes = weight_axes(problem, box, needed or [extent(belief, shown, 2.6)])
        panel = Panel(self.look, box, *axes).named(*(self.weight_name(j) for j in shown))
        return (WeightLine if len(shown) == 1 else WeightSpace)(
            panel=panel, shown=shown, belief=belief, color=self.color(n), draws=self.draws, truth=problem.truth_weights
        )

    def data_space(self, box: Box, n: int = 0, also: Iterable[Array] = ()) -> DataSpace:
        problem, view = self.problem, self.problem.settings.view
        axes = x_axis(problem, box), t_axis(problem, box, also)
        panel = Panel(self.look, box, *axes).named(self.x_name, self.t_name)
        return DataSpace(
            panel=panel,
            prediction=self.prediction(n),
            color=self.color(n),
            draws=self.draws,
            x=problem.x[:n],
            t=problem.t[:n],
            settled=n,
            ribbon=view.ribbon,
            truth=np.array([fine := np.linspace(*panel.x.range, 480), problem.truth(fine)]) if problem.truth else None,
        )

    def from_the_start(self, box: Box, also: Iterable[Array] = ()) -> Panel:
        """Axes of data space that take in the prior's ribbon, as far as the observations leave room for it."""
        panel = self.data_space(box).panel
        edges = self.prediction(0).edges(panel.grid, self.problem.settings.view.ribbon)
        room = np.array(panel.y.range) + 0.1 * panel.y.span * np.array([-1, 1])
        return self.data_space(box, also=[np.clip(0.85 * edges + 0.15 * edges.mean(), *room), *also]).panel

    def variance_plot(self, box: Box, n: int = 0) -> VariancePlot:
        belief, x = self.problem.history[n], x_axis(self.problem, box)
        panel = Panel(self.look, box, x, variance_axis(self.problem, belief, x, box)).named(
            self.x_name, self.words("variance")
        )
        floor = self.words(
            "floor-scaled" if self.problem.standardized else "floor", value=self.problem.model.noise_variance
        )
        name = label(self.look, floor, 0, 0, 30.0, role="likelihood", room=400)
        return VariancePlot(panel=panel, prediction=self.prediction(n), color=self.color(n), floor_name=name)

    def shadow_plot(self, box: Box, n: int, before: Belief, x: float, t: float, *, compared: bool) -> ShadowPlot:
        """Of the belief `before` observation n + 1, which is (x, t). It has no axes until it is `framed`.

        Only two weights of like size can cast the shadow themselves. If it is to be `compared` with the belief after
        that observation, heights are counted from its mean throughout.
        """
        words, sd, names = self.words, before.sd, symbols(self.problem.settings.notation, n)
        heights = bool(sd.size != 2 or sd.max() > _THINNEST * sd.min())
        less_mean = "from-old-mean" if compared else "from-mean"
        functions = (words(less_mean, name=names[y].phrase) for y in ("function_new", "function"))
        axes = functions if heights else map(self.weight_name, (0, 1))
        ruler, u = (words.symbols[name].phrase for name in ("function" if heights else "phi", "u"))
        title = words("two-heights" if heights else "weight-space")
        return ShadowPlot(
            panel=Panel(self.look, box, Axis(0, 1), Axis(0, 1)).named(*axes),
            model=self.problem.model,
            belief=before,
            color=self.color(n),
            draws=self.draws,
            heights=heights,
            names=ShadowNames(ruler, words("marks"), u, words("half-shadow"), words("cost"), title),
            cursor=x,
            new_x=x,
            new_t=t,
        )

    def basis_plot(self, box: Box, weights: Array, *, summed: bool = True) -> BasisPlot:
        """On axes for the functions as they are, or scaled and `summed`.

        Functions that would be a tangle each get a lane of their own, under one for their sum.
        """
        model, x = self.problem.model, x_axis(self.problem, box)
        functions = model.features(np.linspace(*x.range, 200))
        pieces, sums = functions * weights, np.cumsum(functions * weights, axis=1)
        lanes, gains = np.zeros(weights.size + 1), (1.0, 1.0)
        y = axis(*padded(np.vstack([0 * functions, *((pieces, sums) if summed else [functions])]), 0.08), up(box))
        if isinstance(model.basis, Fourier):
            lanes[:-1], lanes[-1], y = 0.62 * (1 - (np.arange(weights.size) + 0.5) / weights.size), 0.81, Axis(0, 1)
            gains = 0.28 / weights.size / np.abs(weights).max(initial=1), 0.17 / np.abs(sums).max(initial=1e-300)
        panel = Panel(self.look, box, x, y).named(self.x_name)
        return BasisPlot(panel=panel, model=model, weights=weights, lanes=lanes, gains=gains)

    def weight_bars(self, box: Box, stages: Iterable[int]) -> WeightBars:
        """With room for the beliefs after each of `stages` observations."""
        problem = self.problem
        every = range(problem.prior.size)
        ends = np.vstack([extent(problem.history[n], every, 1.0) for n in (0, *stages)])
        axes = axis(-0.6, len(every) - 0.4, across(box), whole=True), axis(*padded(ends, 0.08), up(box))
        weight = self.words.symbols["weight"]
        panel = Panel(self.look, box, *axes).named(self.words("bars"), Phrase.math(f"{weight.base}_j", weight.plain))
        return WeightBars(
            panel=panel, belief=problem.prior, color=self.look.prior, featured=self.shown, truth=problem.truth_weights
        )

    @cached_property
    def shown(self) -> tuple[int, ...]:
        return shown_weights(self.problem)

    def prediction(self, n: int) -> Prediction:
        return Prediction(self.problem.model, self.problem.history[n])

    def likelihood(self, seen: int, stop: int, shown: tuple[int, ...] | None = None) -> Likelihood:
        """Of the observations after the first `seen`, up to number `stop`, as a function of the shown weights."""
        return _likelihood(self.problem.history, seen, stop, shown or self.shown)

    @property
    def ribbon_share(self) -> Phrase:
        """Of the prediction, in percent."""
        sds, stated = self.problem.settings.view.ribbon, self.problem.settings.view.percent
        return number(100 * math.erf(sds / 2**0.5), 6 if stated else 2 if sds < 2.5 else 4)

    @property
    def title(self) -> Phrase:
        own = self.problem.settings.title
        return Phrase.typed(own) if own else self.words("title")

    def text(
        self,
        key: str,
        x: float,
        y: float,
        size: float,
        anchor: float,
        role: str = "text",
        room: float | None = None,
        /,
        **values: Value,
    ) -> Text:
        """One of the wording's labels."""
        return label(self.look, self.words(key, **values), x, y, size, anchor, role, room)

    def color(self, n: int) -> Color:
        return self.look.posterior if n else self.look.prior

    def constants(self, *, named: bool = False) -> list[Phrase]:
        """The noise level in the units of t, then α, τ or a short prior_sd; `named` in words where there is room."""
        problem, words = self.problem, self.words
        variance = problem.model.noise_variance
        by_precision = problem.settings.notation.noise_as_precision
        noise = words("beta", value=1 / variance) if by_precision else words("noise-sd", value=variance**0.5)
        if problem.standardized:  # β and σ are on the scaled data there
            noise = words("noise-in-units", value=number(variance**0.5, 4))
        if problem.noise_estimated:
            noise = words("floored" if problem.noise_is_floor else "estimated", name=noise)
        elif named and not problem.standardized:
            noise = words("named-beta" if by_precision else "named-noise-sd", name=noise)
        letter, sd = problem.settings.notation.prior, problem.settings.model.prior_sd
        if problem.alpha is not None:
            prior = words(letter, value=float(problem.alpha ** (1 if letter == "alpha" else -0.5)))
        elif sd is not None and np.size(sd) <= 3:
            values = words.numbers(np.atleast_1d(sd))
            prior, named = (
                (words("tau", value=f"({values})" if np.size(sd) > 1 else values), named)
                if letter == "tau"
                else (words("prior-sd", values=values), False)
            )
        else:
            return [noise]
        form = "scaled" if problem.standardized else f"named-{letter}" if named else None
        return [noise, words(form, name=prior) if form else prior]

    def weight_name(self, index: int) -> Phrase:
        name = self.words.symbols["weight"].indexed(index)
        return self.words("scaled", name=name) if self.problem.standardized else name

    @property
    def x_name(self) -> Phrase:
        view = self.problem.settings.view
        return self._name(
            stated(view.x_label, self.problem.x_header), stated(view.x_unit or None, self.problem.x_unit), "x"
        )

    @property
    def t_name(self) -> Phrase:
        view = self.problem.settings.view
        return self._name(
            stated(view.t_label, self.problem.t_header), stated(view.t_unit or None, self.problem.t_unit), "t"
        )

    @property
    def letters(self) -> Phrase | None:
        """What x and t stand for, if the axes have other names."""
        plain = (self.x_name, self.t_name) == tuple(self.words.symbols[letter].phrase for letter in "xt")
        return None if plain else self.words("letters", across=self.x_name, up=self.t_name)

    def _name(self, name: Phrase | None, unit: Phrase | None, symbol: str) -> Phrase:
        name = name or self.words.symbols[symbol].phrase
        if unit is None or name.plain.endswith((f"({unit.plain})", f"[{unit.plain}]")):
            return name
        return name + " (" + unit + ")"


@lru_cache(32)
def _likelihood(history: History, seen: int, stop: int, shown: tuple[int, ...]) -> Likelihood:
    if seen == stop:
        return Likelihood(np.empty((0, len(shown))), np.empty(0))
    return integrated_likelihood(history[seen], shown, history.phi[seen:stop], history.t[seen:stop], history.beta)


plotter_of = lru_cache(8)(Plotter)  # a scene and its plots share one
