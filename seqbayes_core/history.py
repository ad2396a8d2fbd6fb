"""The beliefs that a sequence of observations leads through."""

from functools import lru_cache

from seqbayes_core.belief import Belief
from seqbayes_core.linalg import Array, frozen

_STRIDE = 128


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
        while len(self._checkpoints) <= n // _STRIDE:
            start = (len(self._checkpoints) - 1) * _STRIDE
            self._checkpoints.append(self._advance(start, start + _STRIDE))
        return self._advance(n - n % _STRIDE, n)

    def _advance(self, start: int, stop: int) -> Belief:
        belief = self._checkpoints[start // _STRIDE]
        return belief if start == stop else belief.update(self.phi[start:stop], self.t[start:stop], self.beta)


_remembered = lru_cache(128)(History._work_out)
