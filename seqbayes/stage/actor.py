"""A visual's place on the stage, through which a script changes it."""

from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

from seqbayes.visuals.group import Swap
from seqbayes.visuals.visual import Visual

V = TypeVar("V", bound=Visual)


class Change(NamedTuple):
    """For the length of a move the actor goes from `start` to `end`; afterwards it is `rest`, which looks the same."""

    actor: "Actor[Any]"
    start: Visual
    end: Visual
    rest: Visual


@dataclass(eq=False)
class Actor(Generic[V]):
    now: V

    def set(self, **fields: Any) -> None:
        """Change fields at once. For those that do not show yet."""
        self.now = self.now.but(**fields)

    def to(self, **fields: Any) -> Change:
        """Move fields to new values."""
        end = self.now.but(**fields)
        return Change(self, self.now, end, end)

    def show(self) -> Change:
        return self.to(opacity=1.0)

    def hide(self) -> Change:
        return self.to(opacity=0.0)

    def through(self, transition: Visual, rest: V) -> Change:
        """Become `rest` by way of a visual whose `progress` runs from 0 to 1."""
        return Change(self, transition, transition.but(progress=1.0), rest)

    def become(self, new: V) -> Change:
        """Fade out, then fade in as something else."""
        return self.through(Swap(old=self.now, new=new), new)


def show(*actors: Actor[Any]) -> list[Change]:
    return [actor.show() for actor in actors]


def hide(*actors: Actor[Any]) -> list[Change]:
    return [actor.hide() for actor in actors]
