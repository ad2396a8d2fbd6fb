"""A part of a plot that fades in and out on its own."""

from collections.abc import Callable
from typing import Any, Generic, Self, Unpack

from manim import Animation, Create, Indicate, Write, override_animate, override_animation, there_and_back

from seqbayes.mobjects.base import FadingMobject, LectureMobject
from seqbayes.mobjects.change import Change, Timing, V
from seqbayes.mobjects.shared import Shared


class Layer(FadingMobject, Generic[V]):
    """Takes `FadeIn`, `FadeOut`, `Write`, `Indicate` and `set_opacity`, also after `.animate`. Its plot draws it."""

    def __init__(self, plot: LectureMobject[V], with_opacity: Callable[[V, float], V]) -> None:
        super().__init__()
        self._plot, self._with_opacity = Shared(plot, lambda plot: plot.visual), with_opacity

    def set_opacity(self, alpha: float) -> Self:
        self._to(alpha).at_once()
        return self

    def fading(self, inward: bool, **timing: Unpack[Timing]) -> Animation:
        return self._to(float(inward), **timing)

    @override_animate(set_opacity)  # type: ignore[arg-type]
    def _animate_opacity(self, alpha: float, anim_args: Any = None) -> Animation:
        return self._to(alpha)

    @override_animation(Write)
    def _write(self, **timing: Unpack[Timing]) -> Animation:
        return self._to(1.0, **timing)

    @override_animation(Create)
    def _create(self, **timing: Unpack[Timing]) -> Animation:
        return self._to(1.0, **timing)

    @override_animation(Indicate)
    def _indicate(self, **timing: Unpack[Timing]) -> Animation:
        """It blinks."""
        timing.setdefault("rate_func", there_and_back)
        return self._to(0.2, **timing)

    def _to(self, opacity: float, **timing: Unpack[Timing]) -> Change[V]:
        return Change(self._plot.value, lambda visual: self._with_opacity(visual, float(opacity)), **timing)
