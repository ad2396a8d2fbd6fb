"""The belief about the noise's standard deviation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Between
from seqbayes.visuals.axis import Axis, across, axis
from seqbayes.visuals.panel import DASHED, DOTTED, Panel, Plot
from seqbayes.visuals.plotter import Plotter
from seqbayes.visuals.pointer import beside
from seqbayes.visuals.text import LEFT, Text
from seqbayes.visuals.tween import Level, by_itself
from seqbayes_core import Array, StudentPrediction


def bulk(prediction: StudentPrediction) -> Array:
    """Values of σ that are close together wherever the belief is sharp."""
    centre = np.sqrt(prediction.misfit * prediction.model.noise_variance / prediction.freedom)
    return np.asarray(centre * np.exp(np.linspace(-4, 4, 81) / np.sqrt(2 * prediction.freedom + 2)))


@dataclass(frozen=True, eq=False, kw_only=True)
class NoiseBelief(Plot):
    """Its density, beside the level that was guessed."""

    prediction: Annotated[StudentPrediction, by_itself]
    guess_name: Text
    ghost: StudentPrediction | None = None  # an earlier belief
    ghost_shown: Level = 0.0

    def content(self) -> Iterator[Mark]:
        panel, look, guess = self.panel, self.panel.look, self.prediction.model.noise_variance**0.5
        sd, density = self._graph(self.prediction)
        yield Mark(Between(panel.across(sd), panel.down(density), panel.down(0 * sd), panel.box), look.likelihood, 0.3)
        if self.ghost is not None and self.ghost_shown:
            yield panel.line(*self._graph(self.ghost), look.prior, 3.0, DASHED).faded(self.ghost_shown)
        yield panel.line(sd, density, look.likelihood, 4.5)
        yield panel.line(guess, panel.y.range, look.text, 3.0, DOTTED)
        top = np.array([panel.across(guess), panel.box.top + 30])
        yield from beside(self.guess_name, top, np.array([1.0, 0.0]), panel.box).on_a_plate()

    def _graph(self, prediction: StudentPrediction) -> tuple[Array, Array]:
        sd = np.union1d(self.panel.grid[1:], bulk(prediction).clip(max=self.panel.x.high))
        return sd, prediction.noise_density(sd)


def noise_belief(plotter: Plotter, box: Box, beliefs: Sequence[StudentPrediction]) -> NoiseBelief:
    """The first of these, with room for all."""
    right = 1.25 * max(bulk(each)[60] for each in beliefs)
    top = 1.15 * max(float(each.noise_density(bulk(each)).max()) for each in beliefs)
    panel = Panel(plotter.look, box, axis(0, right, across(box)), Axis(0, top)).named(plotter.words("noise-level"))
    name = plotter.text("guess", 0, 0, 30.0, LEFT, "text", box.width / 2)
    return NoiseBelief(panel=panel, prediction=beliefs[0], guess_name=name)
