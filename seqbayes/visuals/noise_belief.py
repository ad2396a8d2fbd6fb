"""The belief about the noise's standard deviation."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Between
from seqbayes.visuals.panel import DASHED, DOTTED, Plot
from seqbayes.visuals.pointer import beside
from seqbayes.visuals.text import Text
from seqbayes.visuals.tween import Level, by_itself
from seqbayes_core import Array, StudentPrediction


def bulk(prediction: StudentPrediction) -> Array:
    """Values of σ that are close together wherever the belief is sharp. Their first is below it all."""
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
