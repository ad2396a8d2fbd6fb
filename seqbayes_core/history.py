"""The beliefs that a sequence of observations leads through."""

from functools import lru_cache

from seqbayes_core.belief import Belief
from seqbayes_core.linalg import Array, frozen

_SHORT, _LONG = 128, 2048  # observations between two checkpoints; only those of the long stride are kept for good


class History:
    """`history[n]` is the belief after the first n observations; `history[0]` is the prior.

    Each is one batch update from a fixed checkpoint, so it does not depend on which others were asked for.
    """

    def __init__(self, prior: Belief, phi: Array, t: Array, beta: float) -> None:
        self.phi, self.t, self.beta = frozen(phi), frozen(t), beta
        self._checkpoints = [prior]

    def __len__(self) -> int:
        """N + 1, the prior included."""
        return self.t.size + 1

    def __getitem__(self, n: int) -> Belief:
        return _remembered(self, range(len(self))[n])

    def _work_out(self, n: int) -> Belief:
        while len(self._checkpoints) <= n // _LONG:
            start = (len(self._checkpoints) - 1) * _LONG
            self._checkpoints.append(self._advance(self._checkpoints[-1], start, start + _LONG))
        if n % _SHORT:
            return self._advance(self[n - n % _SHORT], n - n % _SHORT, n)
        return self._advance(self._checkpoints[n // _LONG], n - n % _LONG, n)

    def _advance(self, belief: Belief, start: int, stop: int) -> Belief:
        return belief if start == stop else belief.update(self.phi[start:stop], self.t[start:stop], self.beta)


_remembered = lru_cache(128)(History._work_out)
