"""Weight space beside data space for an experiment, from the visuals that the film is made of."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from seqbayes.lecture.problem import Problem
from seqbayes.paint.geometry import FRAME
from seqbayes.paint.shapes import Plate
from seqbayes.studio.experiment import Experiment
from seqbayes.visuals.bayes_rule import bayes_rule
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.framing import extent, information, most_informed, needs_reframing, view_of
from seqbayes.visuals.group import Figure
from seqbayes.visuals.layout import Layout
from seqbayes.visuals.margins import Margins
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.plotter import Plotter
from seqbayes.visuals.readout import VARIANCE, readout
from seqbayes.visuals.shadow import ShadowPlot
from seqbayes.visuals.text import label
from seqbayes.visuals.tween import phase
from seqbayes.visuals.variance_plot import VariancePlot
from seqbayes.visuals.visual import Cast, Visual
from seqbayes.wording.phrase import Phrase, decimals
from seqbayes_core import Array, Belief, Prediction
from seqbayes_core.tempering import tempered

_SLACK = 1.25  # by which new axes are wider than they need be, so that they last
_FARTHEST = 35  # standard deviations: to take in a band beyond that, the ellipse would have to be a dot


class Moment(NamedTuple):
    experiment: Experiment
    axes: Panel  # of weight space
    arrival: float = 1.0  # how far the chosen observation has come: first itself, then its band, then the posterior
    belief: Belief | None = None  # one on the way back from observations that have gone
    probe: Array | None = None  # a point in the shown weights
    cursor: float | None = None  # an x


class LivePicture:
    """Data space keeps the lecture's axes, whatever becomes of its observations and constants."""

    def __init__(self, problem: Problem, shown: tuple[int, ...] | None = None) -> None:
        self.layout = layout = replace(Layout.of(problem.settings.view), captioned=False)
        self._plotter, (left, self._right) = Plotter(problem), layout.side_by_side()
        plotter, self._square = self._plotter, left._replace(bottom=left.top + min(left.width, left.height))
        plotter.shown = self.shown = shown or plotter.shown
        upper, lower = layout.over_bars(left)
        self._bars = plotter.weight_bars(lower, [problem.n]) if problem.prior.size > 2 else None
        self._weights = plotter.weight_space(upper if self._bars else self._square)
        self.data_axes = plotter.from_the_start(self._right)
        self._data = replace(plotter.data_space(self._right), panel=self.data_axes)

    def turned_to(self, experiment: Experiment) -> LivePicture:
        """Of many weights, to the two that the chosen observation informs most, if these show too little of it."""
        before, after = experiment.before, experiment.after
        if not self._bars or experiment.chosen is None or experiment.problem.settings.view.weights:
            return self
        best = most_informed(before, after)
        if information(before, after, best) <= 2 * information(before, after, self.shown):
            return self
        return LivePicture(self._plotter.problem, best)

    def weight_name(self, index: int) -> str:
        return self._plotter.weight_name(index).plain

    def axes_for(self, experiment: Experiment, now: Panel | None = None, *, closer: bool = True) -> Panel:
        """Of weight space. Those of `now` stay while they show the step and, if it may come `closer`, fit it."""
        before, shadow, needed = experiment.before, self._shadow(experiment), self._needed(experiment)
        if now and experiment.problem.settings.view.weight_range:
            return now
        if self._shares_axes(shadow):  # the ruler needs them centred, and on one scale
            half = shadow.framed(before, 0).x.span / 2
            needed = np.vstack([needed, before.mean + 0.85 * half * np.array([[-1], [1]])])
            half = max(_SLACK * np.abs(needed - before.mean).max(), 1.15 * half)
            better = shadow.around(before.mean, np.full(2, half))
            now = now if now and _is_centred(now, before.mean) else None
        else:
            middle = (needed.min(axis=0) + needed.max(axis=0)) / 2
            room = [middle + _SLACK * (needed - middle), extent(before, self.shown, 2.6)]
            better = self._plotter.weight_space(self._weights.panel.box, needed=room).panel
        return now if now and not needs_reframing(now, better, needed, 0.35 * closer) else better

    def _needed(self, experiment: Experiment) -> Array:
        """Points of the two ellipses and, unless hidden weights widen it, of the band."""
        before, after, band = experiment.before, experiment.after, experiment.band(self.shown)
        points = [extent(before, self.shown, 1.2), extent(after, self.shown, 1.2)]
        if band and len(band.normals) and not self._bars:
            edges = (crest := band.crest(after.mean)) + np.outer((-1.2, 1.2), np.linalg.pinv(band.normals))
            points.append(np.clip(edges, *extent(before, self.shown, 9)))
            points += [crest[None]] * bool((np.abs(crest - before.mean) < _FARTHEST * before.sd).all())
        return np.vstack(points)

    def cast(self, moment: Moment) -> Cast:
        experiment, u, look = moment.experiment, moment.arrival, self._plotter.look
        problem, chosen, n = experiment.problem, experiment.chosen is not None, experiment.problem.n
        plotter = Plotter(problem)
        plotter.shown = self.shown
        margins = Margins(plotter, self.layout)
        come, band, morph = phase(u, 0, 0.22), phase(u, 0.18, 0.38), phase(u, 0.45, 1)
        belief = moment.belief or (experiment.after if u == 1 else tempered(experiment.before, experiment.after, morph))
        color = (
            plotter.color(n) if u == 1 else plotter.color(n - 1).mixed(look.prior, come).mixed(look.posterior, morph)
        )
        probe = None if moment.probe is None else belief.conditional_mean(self.shown, moment.probe)
        x, t = experiment.in_order
        data = replace(
            self._data,
            prediction=Prediction(problem.model, belief),
            color=color,
            x=x,
            t=t,
            settled=n - chosen,
            arrival=come,
            fresh=float(chosen),
            noise_bar=band * chosen,
            probe=probe,
            probe_shown=1.0,
        )
        cast: list[Visual] = [Figure(shape=Plate(FRAME), color=look.background), margins.model(), *margins.constants()]
        cast += [margins.counter("count", n), title := margins.title("data-space", self._right)]
        if moment.cursor is not None:
            cast += self._at_the_cursor(moment, data, margins)
            entries = *margins.outlines(with_prior=chosen)[:-1], margins.ribbon
            return *cast, margins.legend(self._right, title, *entries, data=data.panel)

        weights = replace(
            self._weights,
            panel=moment.axes,
            belief=belief,
            color=color,
            ghost=experiment.before,
            ghost_shown=chosen * phase(u, 0.45, 0.6),
            band=experiment.band(self.shown),
            band_shown=band,
            probe=probe,
            probe_shown=1.0,
        )
        cast += [data, margins.legend(self._right, title, *margins.samples(), data=data.panel), weights]
        cast += [replace(self._bars, belief=belief, color=color)] if self._bars else []
        cast.append(title := margins.title("weight-space", moment.axes.box))
        cast.append(margins.legend(moment.axes.box, title, *margins.outlines(with_prior=chosen)))
        if moment.probe is not None:
            return *cast, self._probed(moment.probe, moment.axes)
        seen, stop = (0, max(n, 1)) if experiment.chosen is None else (experiment.chosen, experiment.chosen + 1)
        rule = bayes_rule(look, plotter.words, self.layout.frame.middle, seen, stop, n)
        return *cast, replace(rule, prior=float(chosen or not n), likelihood=chosen * band, posterior=bool(n) * morph)

    def _at_the_cursor(self, moment: Moment, data: DataSpace, margins: Margins) -> Iterator[Visual]:
        """The ribbon, and the shadow. With a chosen observation, also what they were without it."""
        experiment, cursor, plotter = moment.experiment, moment.cursor, self._plotter
        assert cursor is not None
        before, compared = experiment.before, float(experiment.chosen is not None)
        shadow = replace(self._shadow(experiment), belief=data.belief, color=data.color, cursor=cursor)
        shadow = replace(shadow, ghost=before if compared else None, ghost_shown=compared, samples_shown=0.5)
        axes = moment.axes if self._shares_axes(shadow) else self._own_axes(shadow, before)
        yield replace(shadow, panel=axes, ruler_shown=1.0, cast=1.0, reading_shown=1.0)
        yield margins.title("two-heights" if shadow.heights else "weight-space", axes.box)
        earlier = Prediction(data.model, before)
        data = replace(data, ghost=earlier, ghost_shown=compared, samples_shown=0.45, ribbon_shown=1.0, noise_bar=0.0)
        yield replace(data, cursor=cursor, cursor_shown=1.0, doubt_shown=1.0)
        area, variance = (
            self.layout.header,
            VariancePlot(panel=data.panel, prediction=data.prediction, color=data.color, floor_name=None),
        )
        yield readout(plotter.look, plotter.words, VARIANCE, area._replace(top=80), replace(variance, cursor=cursor))

    def _shadow(self, experiment: Experiment) -> ShadowPlot:
        """Two heights are those at the cursor and at the chosen observation, or else the last."""
        problem, chosen = experiment.problem, experiment.chosen
        n = max(problem.n - 1, 0) if chosen is None else chosen
        x, t = (problem.x[n], problem.t[n]) if problem.n else (np.mean(problem.x_range), 0)
        plot = self._plotter.shadow_plot(
            self._square, n, experiment.before, float(x), float(t), compared=chosen is not None
        )
        return replace(plot, model=problem.model)

    def _shares_axes(self, shadow: ShadowPlot) -> bool:
        return not (shadow.heights or self._plotter.problem.settings.view.weight_range)

    def _own_axes(self, shadow: ShadowPlot, before: Belief) -> Panel:
        """With room for the ruler beside both ellipses."""
        low, high = view_of(shadow.framed(before, self.data_axes.grid[::6]), 2)
        centre, after = (low + high) / 2, shadow.belief
        reach = np.abs(shadow.in_plane(after.mean) - centre) + np.linalg.norm(shadow.projection @ after.factor, axis=1)
        half = np.maximum(high - centre, 2 * reach)
        return shadow.around(centre, half if shadow.heights else np.full(2, half.max()))

    def _probed(self, weights: Array, axes: Panel) -> Visual:
        words, area = Phrase.literal(""), self.layout.header
        for index, value, axis in zip(self.shown, weights, (axes.x, axes.y), strict=False):
            name = self._plotter.words.symbols["weight"].indexed(index)
            words += Phrase.literal(",   " * bool(words.plain)) + name + " = " + decimals(value, axis.span, 3)
        return label(self._plotter.look, words, area.middle, 108, 44.0, role="highlight", room=area.width)


def _is_centred(axes: Panel, point: Array) -> bool:
    off_centre = np.abs(view_of(axes, 2).mean(axis=0) - point).max()
    return bool(np.isclose(axes.x.span / axes.y.span, 1) and off_centre < 0.15 * axes.x.span)
