"""In what groups the observations arrive."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

import numpy as np

_BATCHES = 5


class Arrival(NamedTuple):
    seen: int  # observations before it
    stop: int  # and after
    pace: Literal["slow", "brisk", "batch"] = "slow"

    @property
    def new(self) -> slice:
        return slice(self.seen, self.stop)


def arrivals(n: int, slow: int, brisk: int) -> Iterator[Arrival]:
    """One at a time at first, then in growing batches, so that a thousand take little longer than twenty."""
    singles = min(n, slow + brisk)
    for seen in range(singles):
        yield Arrival(seen, seen + 1, "slow" if seen < slow else "brisk")
    if n > singles:
        count = int(np.clip(np.round(np.log(n / max(singles, 1)) / np.log(1.6)), 1, _BATCHES))
        stops = {singles, *np.round(np.geomspace(max(singles, 1), n, count + 1)[1:]).astype(int).tolist()}
        for seen, stop in pairwise(sorted(stops)):
            yield Arrival(seen, stop, "brisk" if stop - seen == 1 else "batch")
