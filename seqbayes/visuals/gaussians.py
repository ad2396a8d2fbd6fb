"""Gaussians and likelihoods in a plane, on screen. Every outline is at one standard deviation."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import CIRCLE, Glow, Stroke
from seqbayes.visuals.panel import Panel
from seqbayes_core import Array, Likelihood

THINNEST = 1.5  # frame pixels: no standard deviation is drawn smaller, or a razor-thin ridge would vanish
GLOW, BAND = 0.55, 0.5  # the opacity of a density and of a likelihood at their peaks


class Ellipse(NamedTuple):
    centre: Array
    axes: Array  # the two half-axes, as rows

    @classmethod
    def of(cls, panel: Panel, mean: Array, factor: Array) -> Ellipse:
        """For the covariance factor · factorᵀ."""
        directions, lengths, _ = np.linalg.svd(panel.gain[:, None] * factor)
        return cls(panel.points(*mean), (directions * np.maximum(np.append(lengths, 0)[:2], THINNEST)).T)

    @property
    def outline(self) -> Array:
        """From a start that depends on nothing but its shape, so that dashes stay put."""
        return np.asarray(self.centre + CIRCLE @ (self.axes.T / np.linalg.norm(self.axes, axis=1)) @ self.axes)

    def extreme(self, direction: Array) -> Array:
        """From the centre to the point that lies furthest in a direction."""
        along = self.axes @ direction
        return np.asarray(along @ self.axes / np.linalg.norm(along))

    def reach(self, direction: Array) -> Array:
        """From the centre to the outline, in a direction."""
        return np.asarray(direction / np.linalg.norm(self.axes @ direction / np.sum(self.axes**2, axis=1)))

    def glow(self, panel: Panel, color: Color) -> Mark:
        return Mark(Glow(self.axes / np.sum(self.axes**2, axis=1, keepdims=True), self.centre, panel.box), color, GLOW)

    def rim(self, panel: Panel, color: Color) -> Iterator[Mark]:
        """Set off from the glow and the samples."""
        width, outline = 4.0 * min(panel.box.height / 500, 1) ** 0.5, self.outline
        yield Mark(Stroke(outline, width + 4, panel.box), panel.look.panel, 0.6)
        yield Mark(Stroke(outline, width, panel.box), color)


@lru_cache(16)
def band_marks(panel: Panel, band: Likelihood, peak: float = BAND, share: float = 1.0) -> tuple[Mark, Mark]:
    """At a `share` of its true width. One that is wide is drawn fainter, or it would flood the panel."""
    color, box = panel.look.likelihood, panel.box
    _, strengths, directions = np.linalg.svd(band.normals / panel.gain, full_matrices=False)
    widths = np.maximum(share / strengths, THINNEST)
    middle = np.array([panel.x.low + panel.x.span / 2, panel.y.low + panel.y.span / 2])
    crest = panel.points(*band.crest(middle))
    restraint = float(np.clip(0.09 * min(box.width, box.height) / widths.min(), 0.12, 1))
    glow = Mark(Glow(directions / widths[:, None], crest, box), color, peak * restraint)
    if len(widths) == 1:
        across = directions[0]
        nearest = crest + (panel.points(*middle) - crest) @ (np.eye(2) - np.outer(across, across))
        along = np.array([[-1], [1]]) * across[::-1] * (1, -1) * (box.width + box.height)
        contour = nearest + np.array([along - widths[0] * across, along + widths[0] * across])
    else:
        contour = crest + CIRCLE @ (directions * widths[:, None])
    return glow, Mark(Stroke(contour, 2.5, box), color, 0.9)
