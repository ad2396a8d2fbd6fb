"""Bayes' rule at three marked dots: multiply two heights, and rescale."""

from dataclasses import replace

import numpy as np
from manim import FadeIn, FadeOut, linear

from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Stroke
from seqbayes.sets.two_spaces import TwoSpaces
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.story.schedule import Arrival
from seqbayes.visuals.group import Figure, Group, group
from seqbayes.visuals.pointer import pointer
from seqbayes.visuals.product_table import LETTERS, ProductTable
from seqbayes.wording.phrase import Phrase, number
from seqbayes_core import Array, Belief

_FIRST = Arrival(0, 1)


def multiply_at_three_dots(scene: LectureScene, spaces: TwoSpaces) -> None:
    """For the first observation, if its band and the prior overlap enough for there to be heights to see."""
    problem, weights, data, area = scene.problem, spaces.weights, spaces.data, spaces.data.panel.box
    dots = _dots(scene, spaces)
    if findings.surprise(problem, 0) > findings.SURPRISING or not all(map(spaces.sees, dots)):
        return
    upper, lower = area._replace(bottom=area.top + 270), area._replace(left=area.left - 100, top=area.top + 385)
    prior, posterior = (_density(problem.history[n].marginal(spaces.shown), dots) for n in (0, 1))
    history = problem.history
    mean, variance = (
        problem.prior.predictive_mean(history.phi[0]),
        problem.prior.predictive_variance(history.phi[0], history.beta),
    )
    evidence = float(_density(Belief.from_moments(mean, [variance]), history.t[:1, None])[0])
    names = tuple(scene.words(name) for name in ("prior", "likelihood", "product", "posterior"))
    heights = np.column_stack([prior, evidence * posterior / prior])
    table = LectureMobject(ProductTable(look=scene.look, box=lower, names=names, heights=heights, factor=1 / evidence))

    def fill(columns: float) -> Change[ProductTable]:
        return Change(table, lambda visual: replace(visual, filled=columns), rate_func=linear)

    scene.beat("dots", slide=True)
    scene.play(data.glide(upper), FadeOut(weights.samples, data.samples), FadeIn(weights.density), run_time=0.9)
    marked = LectureMobject(_marked(scene, spaces, dots))
    scene.play(FadeIn(marked, table))
    scene.play(fill(1), run_time=1.3)
    scene.beat("fit")
    scene.play(fill(2), run_time=1.3)
    scene.beat("multiply")
    scene.play(fill(3), run_time=1.5)
    scene.wait(1.5)
    scene.beat("rescale", factor=number(1 / evidence))
    scene.play(fill(4), run_time=2.0)
    scene.wait(1.5)
    scene.until_next_beat(table, marked)


def _density(belief: Belief, points: Array) -> Array:
    squares = np.sum((points @ belief.root.T - belief.shift) ** 2, axis=1)
    return np.asarray(np.prod(np.diag(belief.root) / np.sqrt(2 * np.pi)) * np.exp(-squares / 2))


def _dots(scene: LectureScene, spaces: TwoSpaces) -> Array:
    """One that suits both, one that the prior doubts, and one that misses the point."""
    band, (prior, posterior) = (
        spaces.weights.likelihood(_FIRST),
        (scene.problem.history[n].marginal(spaces.shown) for n in (0, 1)),
    )
    normal = band.normals[0]
    across = prior.covariance @ normal / np.sqrt(normal @ prior.covariance @ normal)
    across *= min(1.8 / (normal @ across), 1.3) * np.copysign(1, normal @ (prior.mean - posterior.mean))
    along = -0.6 * across
    if normal.size == 2:
        along = normal[::-1] * (-1, 1)
        along *= 1.8 / np.linalg.norm(prior.root @ along)
    return np.asarray(posterior.mean + np.array([0 * across, along, across]))


def _marked(scene: LectureScene, spaces: TwoSpaces, dots: Array) -> Group:
    """The dots and their curves, lettered where the curves are furthest apart."""
    weights, data, color = spaces.weights.visual, spaces.data.panel, scene.look.highlight
    grid = data.grid
    curves = scene.model.curve(
        np.array([scene.problem.prior.conditional_mean(spaces.shown, dot) for dot in dots]), grid
    )
    down = np.sort(data.down(curves), axis=0)
    inside = (down[0] > data.box.top + 22) & (down[-1] < data.box.bottom - 22)
    clear = np.abs(data.across(grid) - data.across(scene.problem.x[0])) > 40
    room = np.diff(down, axis=0).min(axis=0) * (inside & clear)
    at = 10 + int(np.argmax(room[10:-10]))
    marks: list[Mark] = [Mark(Stroke(data.points(grid, curves), 3.5, data.box), color)]
    names = []
    for letter, dot, curve in zip(map(Phrase.literal, LETTERS), dots, curves, strict=True):
        place = np.append(dot, 0.0)[:2]
        marks += weights.dots(weights.panel.points(*place), 8.0, color)
        names.append(
            pointer(
                weights.panel,
                place,
                place,
                letter,
                "highlight",
                (-0.4, 1) if letter.plain == "C" and dot.size == 2 else (0.4 * (dot.size - 1), -1),
            )
        )
        if room[at] > 30:
            on_curve = np.array([grid[at], curve[at]])
            names.append(pointer(data, on_curve, on_curve, letter, "highlight", (0, 0)))
    return group(*(Figure(shape=mark.shape, color=mark.color) for mark in marks), *names)
