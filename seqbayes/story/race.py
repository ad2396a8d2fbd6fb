"""Two learners race to bring their largest doubt down to a line: one takes the points as they come, one chooses."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np

from seqbayes.lecture.observations import measure
from seqbayes.lecture.problem import Problem
from seqbayes.visuals.axis import rounded
from seqbayes_core import Array, Belief, Prediction, best_next_rows, best_next_xs

_LONGEST = 200  # observations that the first learner takes
_SLACK = 1.15  # Both end alike once the rows run out, so the line is this far above where all of them would bring it.


@dataclass(frozen=True, eq=False)
class Race:
    runners: tuple[Problem, Problem]  # each with the observations that it takes; the second chooses
    doubts: tuple[Array, Array]  # the largest of each, from N = 0
    line: float
    from_rows: bool  # else the chooser measures the truth, wherever it likes

    @property
    def counts(self) -> tuple[int, int]:
        return self.runners[0].n, self.runners[1].n

    @property
    def verdict(self) -> str:
        """Of the chooser. One that has not got there with twice the other's observations is "stopped"."""
        taken, chosen = self.counts
        if self.doubts[1][-1] > self.line:
            return "stopped"
        return "quicker" if chosen < taken else "slower" if chosen > taken else "tied"

    @property
    def keeps_to_the_ends(self) -> bool:
        """Whether the chooser measures at both ends of the range, and nowhere in its middle half."""
        chooser = self.runners[1]
        places = np.interp(chooser.x, chooser.x_range, (-1, 1))
        return bool(chooser.n > 1 and places.min() < 0 < places.max() and np.abs(places).min() > 0.5)


def race(problem: Problem) -> Race:
    """The line is a round number that the observations as they come do reach. With none to reach, nobody runs."""
    model, data, horizon = problem.model, problem.settings.data, min(problem.n, _LONGEST)
    from_rows, grid = data.file is not None or data.points is not None, np.linspace(*problem.x_range, 513)

    def largest(belief: Belief) -> float:
        return float(Prediction(model, belief).doubt(grid).max())

    level = max(largest(problem.history[horizon]), _SLACK * largest(problem.history[-1]) * from_rows)
    line = rounded((1 + 1e-9) * level, 2, math.ceil)

    def run[T](plan: Iterable[T], x_of: Callable[[T], float]) -> tuple[list[T], Array]:
        """As much of a plan as it takes to get to the line, and the doubts on the way. They need no t."""
        steps, belief, doubts, rest = [], problem.prior, [largest(problem.prior)], iter(plan)
        while doubts[-1] > line and (step := next(rest, None)) is not None:
            steps.append(step)
            doubts.append(largest(belief := model.observe(belief, x_of(step), 0.0)))
        return steps, np.array(doubts)

    first, taken = run(range(problem.n), problem.x.item)
    if from_rows:
        rows, chosen = run(islice(best_next_rows(model, problem.prior, problem.x), 2 * len(first)), problem.x.item)
        x, t = problem.x[rows], problem.t[rows]
    else:
        places, chosen = run(islice(best_next_xs(model, problem.prior, problem.x_range), 2 * len(first)), float)
        x, t = np.array(places), measure(problem.settings, np.array(places)).t
    return Race((problem.first(len(first)), replace(problem, x=x, t=t)), (taken, chosen), line, from_rows)
