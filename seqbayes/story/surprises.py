"""What one step would do if the noise level were unknown, for surprises of any size."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from seqbayes.story.findings import VISIBLE, sinking
from seqbayes.story.step import Step
from seqbayes_core import Array, Prediction, StudentPrediction

_FAR = (5.0, 6.0, 8.0, 10.0)  # standard deviations to which the observation may be dragged
_PLAIN = 1.2  # the swelling that is worth dragging further for


@dataclass(frozen=True, eq=False)
class Surprises:
    """A surprise, `off`, is in standard deviations of the known noise's prediction. Pairs are known, then unknown."""

    step: Step

    @property
    def grid(self) -> Array:
        return np.append(np.linspace(*self.step.problem.x_range, 101), self.step.x)

    @property
    def actual(self) -> float:
        return float(self.step.problem.forecasts.standardised[self.step.n])

    @cached_property
    def far(self) -> float:
        """On the side where the observation lies: the least that plainly swells the ribbon somewhere, if any does."""
        options = [float(np.copysign(off, self.actual)) for off in _FAR]
        return next((off for off in options if self.swelling(off).max() > _PLAIN), options[0])

    def t_at(self, off: float) -> float:
        mean, sd = self.step.expected
        return mean + off * sd

    def seen(self, n: int) -> tuple[Prediction, StudentPrediction]:
        problem = self.step.problem
        known, weight = Prediction(problem.model, problem.history[n]), problem.settings.model.noise_weight
        return known, StudentPrediction.after(known, weight, problem.forecasts.standardised[:n])

    def had_it_been(self, off: float) -> tuple[Prediction, StudentPrediction]:
        known, unknown = self.seen(self.step.n + 1)
        belief = self.step.had_it_been(self.t_at(off))
        return replace(known, belief=belief), replace(unknown, belief=belief, latest=off)

    def swelling(self, off: float) -> Array:
        """The factor by which the ribbon's width changes, over the grid."""
        sds, before, after = self.step.problem.settings.view.ribbon, self.seen(self.step.n), self.had_it_been(off)
        return np.asarray(after[1].reach(self.grid, sds) / before[1].reach(self.grid, sds))

    def effect(self, off: float) -> str:
        """On the ribbons. If "mixed", both narrow at the observation, and the second widens elsewhere."""
        factors, step = self.swelling(off), self.step
        both_narrow = min(1 - factors[-1], sinking(step.problem, step.before, step.after, self.grid[-1:]) / 2) > VISIBLE
        if factors.max() <= 1 + VISIBLE:
            return "narrows" if both_narrow else "steady"
        return "widens" if factors.min() > 1 else "mixed" if both_narrow else "partly"

    @property
    def worst_x(self) -> float:
        """The observation's own, if the far surprise plainly swells the ribbon even there."""
        factors = self.swelling(self.far)
        return float(self.grid[-1 if factors[-1] > _PLAIN else factors.round(9).argmax()])

    @property
    def verdict(self) -> str:
        """On the variance there."""
        before, after = (
            pair[1].variance(self.worst_x)[0] for pair in (self.seen(self.step.n), self.had_it_been(self.far))
        )
        return "infinite" if before == np.inf else "" if after > before else "held"
