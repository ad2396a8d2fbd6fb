"""What every visual is, and how two values of one are blended."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any, Self, TypeVar

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Color, Mark
from seqbayes_core import Belief, Model, TemperedPath

T = TypeVar("T")


@dataclass(frozen=True, eq=False, kw_only=True)
class Visual(ABC):
    """Something on screen. Its fields are all that it may draw from: they are what the cache keys on."""

    opacity: float = 1.0

    @abstractmethod
    def draw(self) -> Iterable[Mark]:
        """Its marks at full opacity, back to front."""

    @cached_property
    def marks(self) -> tuple[Mark, ...]:
        return tuple(faded(self.draw(), self.opacity))

    def but(self, **changes: Any) -> Self:
        return replace(self, **changes)


def faded(marks: Iterable[Mark], opacity: float) -> list[Mark]:
    """The marks that still show at an opacity. At 0 a generator is not even started."""
    if opacity == 1:
        return [mark for mark in marks if mark.opacity > 0]
    return [mark.faded(opacity) for mark in marks if mark.opacity > 0] if opacity > 0 else []


def smooth(u: float) -> float:
    """Start and stop gently."""
    return u * u * (3 - 2 * u)


def phase(u: float, start: float, stop: float) -> float:
    """How far u is through (start, stop), eased."""
    return smooth(min(max((u - start) / (stop - start), 0.0), 1.0))


def blend(a: T, b: T, u: float) -> T:
    """The value a share u of the way from a to b. Beliefs pass through true posteriors; text and counts just switch."""
    return a if u <= 0 else b if u >= 1 or a is b else _between(a, b, u)


def _between(a: Any, b: Any, u: float) -> Any:
    if isinstance(a, float) or isinstance(b, float):
        return b if a is None or b is None else a + u * (b - a)
    if type(a) is not type(b) or isinstance(a, Model):
        return b
    if isinstance(a, Belief):
        return _tempered(a, b, u)
    if isinstance(a, Color):
        return a.mixed(b, u)
    if isinstance(a, Box):
        return Box(*(blend(float(p), float(q), u) for p, q in zip(a, b, strict=True)))
    if isinstance(a, np.ndarray):
        return a + u * (b - a) if a.shape == b.shape else b
    if hasattr(a, "toward"):
        return a.toward(b, u)
    if hasattr(a, "but"):  # a visual, or a part of one that moves field by field
        return type(a)(**{name: blend(getattr(a, name), getattr(b, name), u) for name in a.__dataclass_fields__})
    return b


@lru_cache(16)
def _tempered(a: Belief, b: Belief, u: float) -> Belief:
    path = _path(a, b)
    return path.at(path.tau(u))


_path = lru_cache(16)(TemperedPath)
