"""Moving from one value to another, field by field.

A field says how it moves in its annotation, as in `belief: Annotated[Belief, tempered]`. One that does not say cannot
be animated, and trying to is an error.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Annotated, Any, get_type_hints

import numpy as np

from seqbayes.paint.mark import Color

Rule = Callable[[Any, Any, float], Any]

_RULES: dict[type, dict[str, Rule | None]] = {}


class CannotMoveError(TypeError):
    """There is nothing between two values."""


def smooth(u: float) -> float:
    """Start and stop gently."""
    return u * u * (3 - 2 * u)


def phase(u: float, start: float, stop: float) -> float:
    """How far u is through (start, stop), eased."""
    return smooth(min(max((u - start) / (stop - start), 0.0), 1.0))


def late(u: float) -> float:
    """All in the last fifth, for a number that has to stay legible while its picture moves."""
    return phase(u, 0.8, 1)


def straight(a: Any, b: Any, u: float) -> Any:
    return a + u * (b - a)


def at_once[T](a: T, b: T, u: float) -> T:
    """For what looks the same at both ends."""
    return b


def by_field[T](a: T, b: T, u: float) -> T:
    return Tween.between(a, b).apply(a, u)


def by_itself(a: Any, b: Any, u: float) -> Any:
    """For a value with a `toward` of its own."""
    return a.toward(b, u)


Level = Annotated[float, straight]
Tint = Annotated[Color, Color.mixed]


@dataclass(frozen=True, eq=False)
class Tween:
    """The fields in which two values differ: each one's name, start and end."""

    changes: tuple[tuple[str, Any, Any], ...]

    @classmethod
    def between(cls, start: Any, end: Any) -> Tween:
        kind = type(start)
        if type(end) is not kind:
            raise CannotMoveError(f"a {kind.__name__} cannot turn into a {type(end).__name__}")
        changes = []
        for name, rule in _rules(start).items():
            a, b = getattr(start, name), getattr(end, name)
            arrays = isinstance(a, np.ndarray) or isinstance(b, np.ndarray)
            if a is b or (np.array_equal(a, b) if arrays else a == b):
                continue
            if rule is None or a is None or b is None or (arrays and a.shape != b.shape):
                raise CannotMoveError(f"{kind.__name__}.{name} cannot move like that: set it while it does not show")
            if rule is by_field:
                cls.between(a, b)
            changes.append((name, a, b))
        return cls(tuple(changes))

    def apply[T](self, onto: T, u: float) -> T:
        """With those fields a share u of the way. Only a placement can overshoot. Other fields stay as they are."""
        rules, values = _rules(onto), {}
        for name, a, b in self.changes:
            share, rule = u if name == "placement" else min(max(u, 0), 1), rules[name]
            assert rule
            if (value := a if share == 0 else b if share == 1 else rule(a, b, share)) is not getattr(onto, name):
                values[name] = value
        return replace(onto, **values) if values else onto  # type: ignore[type-var]


def _rules(value: Any) -> dict[str, Rule | None]:
    if (kind := type(value)) not in _RULES:
        hints = get_type_hints(kind, include_extras=True)
        _RULES[kind] = {name: getattr(hints[name], "__metadata__", [None])[0] for name in kind.__dataclass_fields__}
    return _RULES[kind]
