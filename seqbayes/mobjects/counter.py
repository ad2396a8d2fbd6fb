"""The number of observations so far."""

from collections.abc import Callable
from typing import Any, Unpack

from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change, Timing
from seqbayes.visuals.text import Text


class CounterMobject(LectureMobject[Text]):
    def __init__(self, label: Callable[[int], Text], n: int = 0) -> None:
        super().__init__(label(n))
        self._label = label

    def count_to(self, n: int, **timing: Unpack[Timing]) -> Change[Any]:
        return self.swap_for(self._label(n), **timing)
