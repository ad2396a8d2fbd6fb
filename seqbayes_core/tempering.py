"""The path from a prior to its posterior on which every point is a true posterior."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from seqbayes_core.belief import Belief
from seqbayes_core.linalg import Array, root_between, solve


@dataclass(frozen=True, eq=False)
class TemperedPath:
    """start^(1−τ) × end^τ. Where `end` is a posterior of `start`, that is prior × likelihood^τ."""

    start: Belief
    end: Belief

    def at(self, tau: float) -> Belief:
        return Belief.from_rows(np.vstack([np.sqrt(1 - tau) * self.start.rows, np.sqrt(tau) * self.end.rows]))

    def tau(self, progress: float) -> float:
        """The τ at which the narrowing is `progress` of the way done; τ itself would look like a snap.

        For one observation the standard deviation along φ moves linearly; for a batch, log det S does.
        """
        gains = self._gains
        if gains.size == 0 or progress in (0, 1):
            return progress
        if gains.size == 1:
            sd = 1 - progress + progress / np.sqrt(1 + gains[0])
            return float(np.clip((sd**-2 - 1) / gains[0], 0, 1))
        goal = progress * np.log1p(gains).sum()
        if abs(goal) < 1e-9:  # some directions widen by as much as the others narrow
            return progress
        # On a log scale, since a sharp likelihood does most of its work at a tiny τ.
        scale = np.abs(gains).max()
        steps = root_between(
            lambda s: np.log1p(min(np.expm1(s) / scale, 1) * gains).sum() - goal, 0, np.log1p(2 * scale)
        )
        return float(min(np.expm1(steps) / scale, 1))

    @cached_property
    def _gains(self) -> Array:
        """λ − 1 for each direction in which the precision is multiplied by a λ other than 1."""
        growth = np.linalg.svd(solve(self.start.root, self.end.root.T, transposed=True), compute_uv=False)
        gains = np.maximum(growth**2, 1e-15) - 1
        return np.asarray(gains[np.abs(gains) > 1e-9 * growth.max()])


@lru_cache(16)
def tempered(start: Belief, end: Belief, progress: float) -> Belief:
    """The belief `progress` of the way along the path. The several plots of one frame share the work."""
    path = _path(start, end)
    return path.at(path.tau(progress))


_path = lru_cache(16)(TemperedPath)
