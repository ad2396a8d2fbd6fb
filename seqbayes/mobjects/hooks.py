"""Answers Manim's own animations, through its override hooks, with changes that can be recorded."""

from typing import TYPE_CHECKING, Any, Unpack

from manim import (
    PURE_YELLOW,
    Animation,
    AnimationGroup,
    Create,
    FadeIn,
    FadeOut,
    Indicate,
    ManimColor,
    Mobject,
    ParsableManimColor,
    Uncreate,
    Unwrite,
    Write,
    override_animation,
    there_and_back,
)

from seqbayes.mobjects.change import Timing
from seqbayes.paint.mark import Color
from seqbayes.visuals.visual import Emphasis


class AnsweringMobject(Mobject):
    if TYPE_CHECKING:  # Manim makes up getters and setters, which would let a misspelt verb pass the type checker

        def __getattr__(self, name: str) -> None: ...  # type: ignore[override]

    def fading(self, inward: bool, **timing: Unpack[Timing]) -> Animation:
        raise NotImplementedError

    def writing(self, inward: bool, **timing: Unpack[Timing]) -> Animation:
        return self.fading(inward, **timing)

    def indicating(self, emphasis: Emphasis, **timing: Unpack[Timing]) -> Animation:
        raise NotImplementedError

    def get_family(self, recurse: bool = True) -> list[Mobject]:
        return super().get_family(recurse) if self.submobjects else [self]  # asked for hundreds of times in a play

    @override_animation(FadeIn)
    def _fade_in(self, *others: Mobject, **options: Any) -> Animation:
        return self._fade(FadeIn, others, options)

    @override_animation(FadeOut)
    def _fade_out(self, *others: Mobject, **options: Any) -> Animation:
        return self._fade(FadeOut, others, options)

    def _fade(self, kind: type[FadeIn | FadeOut], others: tuple[Mobject, ...], options: Any) -> Animation:
        if not options.keys() <= Timing.__optional_keys__ - {"lag_ratio"}:  # with a shift or a scale
            return kind(self, *others, use_override=False, **options)
        own = self.fading(kind is FadeIn, **options)
        return AnimationGroup(own, *(kind(other, **options) for other in others)) if others else own

    @override_animation(Write)
    def _write(self, reverse: bool = False, **timing: Unpack[Timing]) -> Animation:
        return self.writing(not reverse, **timing)

    @override_animation(Create)
    def _create(self, **timing: Unpack[Timing]) -> Animation:
        return self.writing(True, **timing)

    @override_animation(Unwrite)
    def _unwrite(self, **timing: Unpack[Timing]) -> Animation:
        return self.writing(False, **timing)

    @override_animation(Uncreate)
    def _uncreate(self, **timing: Unpack[Timing]) -> Animation:
        return self.writing(False, **timing)

    @override_animation(Indicate)
    def _indicate(
        self, scale_factor: float = 1.2, color: ParsableManimColor = PURE_YELLOW, **timing: Unpack[Timing]
    ) -> Animation:
        timing.setdefault("rate_func", there_and_back)
        return self.indicating(Emphasis(color_of(color), scale_factor), **timing)


def color_of(color: ParsableManimColor) -> Color:
    return Color(*ManimColor(color).to_rgb().tolist())
