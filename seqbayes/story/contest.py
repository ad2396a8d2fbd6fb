"""Rival models bet on each observation before it lands."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from seqbayes.lecture.problem import Problem
from seqbayes_core import Array, Belief

_SEARCHED = 200  # observations, for the most telling one
_MISS, _HIT = 2.5, 1.0  # standard deviations
_RESCALINGS = (1 / 20, 20, 1 / 400, 400)  # of every prior's spread


@dataclass(frozen=True, eq=False)
class Contest:
    rivals: tuple[Problem, ...]  # on the same observations, in the same order

    @classmethod
    def of(cls, problem: Problem) -> Contest:
        return cls(tuple(replace(variant, x=problem.x, t=problem.t) for variant in problem.variants))

    @cached_property
    def totals(self) -> Array:
        """The log evidence after n observations is row n."""
        return np.column_stack([rival.forecasts.log_evidence for rival in self.rivals])

    def scores(self, seen: int) -> Array:
        return np.asarray(self.totals[seen + 1] - self.totals[seen])

    def sds(self, seen: int) -> Array:
        return np.array([rival.forecasts.variances[seen] ** 0.5 for rival in self.rivals])

    def chances(self, n: int) -> Array:
        """Each model's probability after n observations, from equal odds."""
        odds = np.exp(self.totals[n] - self.totals[n].max())
        return np.asarray(odds / odds.sum())

    @property
    def leader(self) -> int:
        return int(np.argmax(self.totals[-1].round(6)))

    @property
    def verdict(self) -> str:
        second, first = np.sort(self.chances(-1))[-2:]
        if first < 1.02 * second:
            return "tied"
        return "clear" if first > 0.99 else "" if first > 0.75 else "close"

    def lessons(self, seen: int) -> dict[str, int]:
        """Of one bet: who "missed", and who hit but had "spread" its bell so that even the peak scores too little."""
        scores, sds = self.scores(seen), self.sds(seen)
        off = np.abs([rival.forecasts.surprises[seen] for rival in self.rivals]) / sds
        best, behind = scores.argmax(), scores < scores.max() - 0.3
        found = {
            "missed": behind & (off > _MISS) & (off[best] < _MISS),
            "spread": behind & (off < _HIT) & (scores + off**2 / 2 < scores[best]),
        }
        return {name: int(np.where(who, scores, np.inf).argmin()) for name, who in found.items() if who.any()}

    @cached_property
    def telling(self) -> int:
        """After how many observations the bets teach most: soon, with a score that can be seen and the winner ahead."""

        def worth(seen: int) -> tuple[bool, bool, int, bool]:
            sharp = self.scores(seen).max() > -2.3 - np.log(self.rivals[0].model.noise_variance) / 2
            ahead = self.scores(seen)[self.leader] > self.scores(seen).max() - 0.1
            return bool(sharp), bool(ahead), len(self.lessons(seen)), seen >= 4

        return max(range(min(self.rivals[0].n, _SEARCHED)), key=worth)

    def under_other_priors(self) -> tuple[float, Contest]:
        """A factor on every prior's spread, and the contest then. It is one that changes the leader, if any does."""

        def rescaled(factor: float) -> tuple[float, Contest]:
            rivals = (
                replace(r, prior=Belief.from_rows(r.prior.rows / factor), alpha=r.alpha and r.alpha / factor**2)
                for r in self.rivals
            )
            return factor, Contest(tuple(rivals))

        tried = list(map(rescaled, _RESCALINGS))
        return next((each for each in tried if each[1].overturns(self)), tried[0])

    def overturns(self, other: Contest) -> bool:
        return self.leader != other.leader and "tied" not in (self.verdict, other.verdict)
