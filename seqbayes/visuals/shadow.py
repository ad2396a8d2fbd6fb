"""The doubt as the shadow that a belief's ellipse casts on a ruler."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Annotated, NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Stroke
from seqbayes.visuals.axis import across, axis, up
from seqbayes.visuals.belief_view import BeliefView
from seqbayes.visuals.cut import BROAD, SLIM, slab
from seqbayes.visuals.framing import crosses
from seqbayes.visuals.gaussians import Ellipse, band_marks
from seqbayes.visuals.panel import DASHED, DOTTED, TITLE, Panel, title_over
from seqbayes.visuals.pointer import arrow, beside
from seqbayes.visuals.text import RIGHT, SMALLEST, label
from seqbayes.visuals.tween import Level, phase
from seqbayes.visuals.visual import faded
from seqbayes.wording.phrase import Phrase, decimals, number
from seqbayes_core import Array, Belief, Likelihood, Model, Prediction
from seqbayes_core.tempering import tempered

OFFSET, HALF = 0.27, 0.39  # the ruler's distance from the centre and half its length, as shares of the panel's side
_FILL = OFFSET - 0.055  # the share of the panel's side that an ellipse may reach, beside a ruler
_PITCH = 72  # the least distance between the ruler's numbers


class ShadowNames(NamedTuple):
    ruler: Phrase
    marks: Phrase
    step: Phrase
    reading: Phrase
    cost: Phrase
    title: Phrase


@dataclass(frozen=True, eq=False, kw_only=True)
class ShadowPlot(BeliefView):
    """In weight space, on equal scales, where the ruler lies along φ(x) for x = `cursor`.

    Or in the plane of two `heights`, y(`new_x`) and y(x), each less its mean, where the ruler is upright.
    """

    model: Model
    belief: Annotated[Belief, tempered]
    heights: bool
    names: ShadowNames
    cursor: Level
    new_x: float
    new_t: Level
    ellipse_shown: Level = 1.0
    ghost: Belief | None = None  # the belief before the new observation
    ghost_shown: Level = 0.0
    band_shown: Level = 0.0
    ruler_shown: Level = 0.0
    dropped: Level = 0.0  # how far the samples have slid along the rays to the ruler
    cast: Level = 0.0  # how far the rays and shadows have grown
    reading_shown: Level = 0.0
    step_angle: Level = 0.0  # of a step u from the centre: half turns from along the band
    step_shown: Level = 0.0
    cost_shown: Level = 0.0
    touch_shown: Level = 0.0  # the band's direction, and where the ellipses touch

    @cached_property
    def samples(self) -> Array:
        return self.draws.weights(self.belief)

    @cached_property
    def projection(self) -> Array:
        """From the weights to the plane."""
        return self.model.t_scale.unit * self.model.features([self.new_x, self.cursor]) if self.heights else np.eye(2)

    @property
    def reference(self) -> Belief:
        """The belief by whose centre the ruler lies."""
        return self.ghost or self.belief

    def in_plane(self, weights: Array) -> Array:
        return np.asarray((weights - self.heights * self.reference.mean) @ self.projection.T)

    def ellipse(self, belief: Belief) -> Ellipse:
        return Ellipse.of(self.panel, self.in_plane(belief.mean), self.projection @ belief.factor)

    def framed(self, belief: Belief, x: ArrayLike) -> Panel:
        """Axes with room for the ruler around a belief, at any of these x."""
        if self.heights:
            doubt = Prediction(self.model, belief).doubt
            return self.around(np.zeros(2), np.array([doubt(self.new_x)[0] / _FILL, doubt(x).max() / _FILL]) / 2)
        return self.around(belief.mean, np.full(2, np.linalg.norm(belief.factor, 2) / _FILL / 2))

    def fitted(self, belief: Belief, *others: Belief, margin: float) -> Panel:
        """Axes that these ellipses fill, but for a `margin` of their reach."""
        plot, beliefs = replace(self, ghost=belief), (belief, *others)
        sds = (np.linalg.norm(plot.projection @ each.factor, axis=1) for each in beliefs)
        ends = np.vstack(
            [plot.in_plane(each.mean) + np.array([-sd, sd]) for each, sd in zip(beliefs, sds, strict=True)]
        )
        half = (1 + margin) * np.ptp(ends, axis=0) / 2
        return self.around((ends.min(axis=0) + ends.max(axis=0)) / 2, half if self.heights else np.full(2, half.max()))

    def around(self, centre: Array, half: Array) -> Panel:
        half, box = np.maximum(half, 1e-11 * np.abs(centre).max()), self.panel.box
        (left, bottom), (right, top) = centre - half, centre + half
        return replace(self.panel, x=axis(left, right, across(box)), y=axis(bottom, top, up(box)))

    def shadow(self, belief: Belief) -> Array:
        """Its two ends, on screen."""
        ellipse = self.ellipse(belief)
        return self._on_ruler(ellipse.centre + np.outer((-1, 1), ellipse.extreme(self.along)))

    def content(self) -> Iterator[Mark]:
        panel, look, now = self.panel, self.panel.look, self.ellipse(self.belief)
        yield from faded(self._band(), self.band_shown)
        yield now.glow(panel, self.color).faded(0.7)
        yield from faded(self._ruler(), self.ruler_shown)
        if self.ghost is not None:
            yield from faded(self._cast(self.ghost, look.prior, BROAD), self.ghost_shown * self.ruler_shown)
        yield from faded(self._cast(self.belief, self.color, SLIM), self.ruler_shown)
        if self.samples_shown and self.draws.count:
            points = panel.points(*self.in_plane(self.samples).T)
            yield self.cloud(points).faded(self.samples_shown * (1 - 0.65 * phase(self.dropped, 0, 0.3)))
            falling = points + self.dropped * (self._on_ruler(points) - points)
            yield from self.dots(
                falling, 4.6, self.color.mixed(look.text, 0.55), self.samples_shown * phase(self.dropped, 0, 0.1)
            )
        yield from self._outlines(now)
        for weights, color, opacity in self.featured():
            dot = panel.points(*self.in_plane(weights))
            ray = np.vstack([dot, self._on_ruler(dot[None])])
            yield Mark(Stroke(ray, 3.5, panel.box, DOTTED), color, opacity)
            yield from self.dots(ray, 8.0, color, opacity)
        yield from faded(self._touching(), self.touch_shown)
        yield from faded(self._step(), self.step_shown)
        yield from faded(self._reading(), self.reading_shown)
        yield from faded(self._cost(), self.cost_shown)

    def _outlines(self, now: Ellipse) -> Iterator[Mark]:
        """One weight's are segments of one line, so the earlier is a broad bar under the other."""
        panel, prior, old = self.panel, self.panel.look.prior, self.ellipse(self.reference)
        if self.belief.size == 1:
            for ellipse, breadth, color, shown in (
                (old, BROAD, prior, self.ghost_shown),
                (now, SLIM, self.color, self.ellipse_shown),
            ):
                yield from faded(
                    slab(panel, ellipse.centre + np.outer((-1, 1), ellipse.axes[0]), 0.7 * breadth, color), shown
                )
        else:
            yield from faded(now.rim(panel, self.color), self.ellipse_shown)
            yield from faded([Mark(Stroke(old.outline, 3.5, panel.box, DASHED), prior)], self.ghost_shown)

    @cached_property
    def _slope(self) -> Array:
        """By how much y(x) rises for a pixel to the right, and for one down."""
        gradient = (0, 1) if self.heights else self.model.t_scale.unit * self.model.features(self.cursor)[0]
        return np.asarray(gradient / self.panel.gain)

    @property
    def along(self) -> Array:
        """The ruler's direction on screen."""
        return np.asarray(self._slope / np.linalg.norm(self._slope))

    @property
    def pixels_per_height(self) -> float:
        """Along the ruler."""
        return 1 / float(np.linalg.norm(self._slope))

    @cached_property
    def _foot(self) -> Array:
        """The middle of the ruler, and the direction from the centre to there."""
        away = self.along[::-1] * (-1, 1)
        return np.array([self.ellipse(self.reference).centre + OFFSET * self.panel.box.height * away, away])

    def _on_ruler(self, points: Array) -> Array:
        return np.asarray(self._foot[0] + np.outer((points - self._foot[0]) @ self.along, self.along))

    def _ruler(self) -> Iterator[Mark]:
        panel, look, (foot, away) = self.panel, self.panel.look, self._foot
        half = HALF * panel.box.height
        yield from arrow(panel, foot - half * self.along, foot + half * self.along, look.text, 3.0)
        name = label(look, self.names.ruler, 0, 0, 30.0)
        side = away if self.heights and foot[0] + name.width + 24 < panel.box.right else -away
        yield from beside(name, foot + (half - 16) * self.along, side, panel.box, 16).on_a_plate()
        if not self.heights:
            yield from faded(self._scale(half), phase(panel.box.height, 420, 500))

    def _scale(self, half: float) -> Iterator[Mark]:
        """In units of y. The ticks are as far apart as the longest φ(x) needs."""
        panel, (foot, away), pixels = self.panel, self._foot, self.pixels_per_height
        longest = np.linalg.norm(self.model.basis(np.linspace(*self.model.basis.span, 9)), axis=1).max()
        least = _PITCH * self.model.t_scale.unit * longest / panel.gain[0]
        power = 10.0 ** math.floor(math.log10(least))
        step = next(multiple * power for multiple in (1, 2, 2.5, 5, 10) if multiple * power >= least)
        middle = float(self.model.curve(self.reference.mean, self.cursor)[0])
        if step * pixels < 0.8 * _PITCH:
            return
        yield from label(
            panel.look,
            self.names.marks,
            panel.box.right - 12,
            panel.box.top + 36,
            30.0,
            RIGHT,
            room=panel.box.width - 24,
        ).on_a_plate()
        for index in range(math.ceil((middle - half / pixels) / step), math.floor((middle + half / pixels) / step) + 1):
            offset, value = (index * step - middle) * pixels, number(index * step, 8)
            at, opacity = foot + offset * self.along, phase(half - abs(offset), 40, 44)
            yield Mark(Stroke(at + np.outer((0, 25), away), 2.5, panel.box), panel.look.text, opacity)
            if len(value.plain) <= 5:
                text = beside(label(panel.look, value, 0, 0, SMALLEST), at + 26 * away, away, panel.box, 3)
                yield from faded(text.marks, opacity)

    def _cast(self, belief: Belief, color: Color, breadth: float) -> Iterator[Mark]:
        if not self.cast:
            return
        ellipse, ends = self.ellipse(belief), self.shadow(belief)
        grazed = ellipse.centre + np.outer((-1, 1), ellipse.extreme(self.along))
        rays = np.stack([grazed, grazed + phase(self.cast, 0, 0.7) * (ends - grazed)], axis=1)
        yield Mark(Stroke(rays, 3.5, self.panel.box, DOTTED), color, phase(self.cast, 0, 0.1))
        yield from faded(slab(self.panel, ends, breadth, color), phase(self.cast, 0.6, 1))

    @cached_property
    def _across_band(self) -> Array:
        """By how much y(`new_x`) rises along each of the plane's axes."""
        return np.array([1.0, 0.0]) if self.heights else self.model.t_scale.unit * self.model.features(self.new_x)[0]

    @property
    def band(self) -> Likelihood:
        """Of the new observation, in the plane."""
        model, sd = self.model, self.model.noise_variance**0.5
        at_origin = model.curve(self.heights * self.reference.mean, self.new_x)
        return Likelihood(self._across_band[None] / sd, (self.new_t - at_origin) / sd)

    @property
    def shows_band(self) -> bool:
        return crosses(self.panel, self.band)

    def _band(self) -> Iterator[Mark]:
        yield from band_marks(self.panel, self.band)

    def _direction(self, half_turns: float) -> Array:
        """On screen, turned from along the band."""
        normal = self._across_band / self.panel.gain
        angle = np.arctan2(normal[1], normal[0]) - np.pi * (0.5 + half_turns)
        return np.array([np.cos(angle), np.sin(angle)])

    def _touching(self) -> Iterator[Mark]:
        old, panel = self.ellipse(self.reference), self.panel
        line = old.centre + np.outer(
            (-1, 1), old.reach(self._direction(0)) + 0.11 * panel.box.height * self._direction(0)
        )
        yield Mark(Stroke(line, 3.0, panel.box), panel.look.likelihood)
        yield from self.dots(old.centre + np.outer((-1, 1), old.reach(self._direction(0))), 8.0, panel.look.highlight)

    def _step(self) -> Iterator[Mark]:
        old, panel = self.ellipse(self.reference), self.panel
        u = old.reach(self._direction(self.step_angle))
        yield from arrow(panel, old.centre, old.centre + u, panel.look.text)
        yield from beside(
            label(panel.look, self.names.step, 0, 0, 34.0), old.centre + u, u + 0.9 * u[::-1] * (-1, 1), panel.box
        ).on_a_plate()

    @property
    def extra_cost(self) -> float:
        """β(φᵀu)², for the step that reaches the earlier ellipse."""
        u = self.ellipse(self.reference).reach(self._direction(self.step_angle)) / self.panel.gain
        return float((self._across_band @ u) ** 2 / self.model.noise_variance)

    def _cost(self) -> Iterator[Mark]:
        extra = round(self.extra_cost, 1)
        one, more, total = (
            Phrase.math(f"{value:.1f}", "") if extra < 1e4 or value == 1 else number(value, 2)
            for value in (1, extra, 1 + extra)
        )
        sum_ = one.colored("prior") + " + " + more.colored("likelihood") + " = " + total.colored("posterior")
        yield from self._over_the_panel(self.names.cost, sum_)

    def _reading(self) -> Iterator[Mark]:
        old, new = (float(Prediction(self.model, b).doubt(self.cursor)[0]) for b in (self.reference, self.belief))
        words = decimals(new, old, 3).colored("posterior" if self.color != self.panel.look.prior else "prior")
        if self.ghost is not None:
            words = decimals(old, old, 3).colored("prior") + Phrase.math("space -> space", "→") + words
        yield from self._over_the_panel(self.names.reading, words)

    def _over_the_panel(self, name: Phrase, numbers: Phrase) -> Iterator[Mark]:
        """Long numbers go without their name, or even inside the panel, to leave room for its title."""
        box = self.panel.box
        named, bare = (
            label(self.panel.look, w, box.right, box.top - TITLE, 30.0, RIGHT) for w in (name + numbers, numbers)
        )
        room = box.width - title_over(self.panel.look, self.names.title, box).width - 16
        if bare.width < room:
            yield from (named if named.width < room else bare).marks
        else:
            yield from replace(bare, x=box.right - 12, y=box.bottom - 58).on_a_plate()
