"""The shadow, the nested ellipses and the bell, read off the marks that are drawn."""

import numpy as np
import pytest
from films import KINDS, doubt, film_of, moments, only, values_at
from scipy import stats

from seqbayes.paint.glyphs import Letters
from seqbayes.paint.shapes import Dots, Polygon, Stroke
from seqbayes.story.step import telling_step
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.shadow import ShadowPlot
from seqbayes.visuals.weight_space import WeightSpace

TWO_DIMENSIONS = [kind for kind in KINDS if kind != "one weight"]


def shapes(view, kind, role):
    return [
        mark.shape for mark in view.marks if isinstance(mark.shape, kind) and mark.color == view.panel.look.role(role)
    ]


def bar(view, role):
    """The middles of its two ends."""
    corners = next(shape.corners for shape in shapes(view, Polygon, role) if len(shape.corners) == 4)
    return (corners[:2] + corners[:1:-1]) / 2


def height_at(view, points):
    """y(x) for the weights at points of the frame; in the plane of two heights, less its mean."""
    values = values_at(view.panel, points)
    return values[:, 1] if view.heights else view.model.curve(values, view.cursor)[:, 0]


def outline(view, role):
    (points,) = (shape.points for shape in shapes(view, Stroke, role) if shape.points.shape == (97, 2))
    return points


def costs(view, step, n, points):
    """Of steps from the old centre to points of the frame, under the belief after n observations."""
    model, (centre, _), (_, covariance) = view.model, moments(step.problem, step.n), moments(step.problem, n)
    plane = model.t_scale.unit * model.features([step.x, view.cursor]) if view.heights else np.eye(2)
    u = values_at(view.panel, points) - (0 if view.heights else centre)
    return np.einsum("ij,jk,ik->i", u, np.linalg.inv(plane @ covariance @ plane.T), u)


def frames(film, beat, start=0.0):
    beat = film.beat(beat)
    return [beat.cast(frame) for frame in range(int(start * beat.frames), beat.frames, 2)]


@pytest.mark.parametrize("kind", KINDS)
def test_half_a_shadow_is_the_doubt_as_the_ruler_turns(kind):
    problem, film = film_of(kind)
    step, places = telling_step(problem), set()
    new = "posterior" if step.n else "prior"
    for beat, start, bars in (("predictive.turn", 0, {new: 0}), ("proof.shadows", 0.4, {"prior": 0, "posterior": 1})):
        for cast in frames(film, beat, start):
            view, data = only(ShadowPlot, cast), only(DataSpace, cast)
            places.add(view.cursor)
            for role, more in bars.items():
                expected = doubt(step.problem, step.n + more, view.cursor)
                slack = 1.6 / view.pixels_per_height  # an ellipse is never drawn thinner than that
                assert np.ptp(height_at(view, bar(view, role))) / 2 == pytest.approx(
                    expected, rel=1e-6, abs=slack * view.heights
                )
                assert np.ptp(values_at(data.panel, bar(data, role))[:, 1]) / 2 == pytest.approx(expected, rel=1e-6)
    assert len(places) > 15


@pytest.mark.parametrize("kind", ["line", "scaled", "one bump"])
def test_the_ruler_is_marked_in_heights(kind):
    _, film = film_of(kind)
    for cast in frames(film, "predictive.turn"):
        view = only(ShadowPlot, cast)
        ticks = [shape.points for shape in shapes(view, Stroke, "text") if shape.width == 2.5]
        heights = height_at(view, [tick[0] for tick in ticks])
        assert len(ticks) > 1 and len(shapes(view, Letters, "text")) > len(ticks)
        assert np.diff(heights) == pytest.approx(float(f"{heights[1] - heights[0]:.2g}"))
        assert heights / np.diff(heights)[0] == pytest.approx(np.round(heights / np.diff(heights)[0]), abs=1e-6)


@pytest.mark.parametrize("kind", TWO_DIMENSIONS)
def test_the_new_ellipse_lies_inside_the_old_and_touches_it_along_the_band(kind):
    problem, film = film_of(kind)
    step, view = telling_step(problem), only(ShadowPlot, film.beat("proof.inside").cast(-1))
    old, new, (touching,) = outline(view, "prior"), outline(view, "posterior"), shapes(view, Dots, "highlight")
    assert costs(view, step, step.n, old) == pytest.approx(1) and costs(view, step, step.n + 1, new) == pytest.approx(1)
    assert costs(view, step, step.n, new).max() <= 1 + 1e-9 and costs(view, step, step.n, new).min() < 0.9
    for n in (step.n, step.n + 1):
        assert costs(view, step, n, touching.centres) == pytest.approx([1, 1])


@pytest.mark.parametrize("kind", TWO_DIMENSIONS)
def test_the_shown_cost_is_that_of_the_drawn_step(kind):
    problem, film = film_of(kind)
    step = telling_step(problem)
    for cast in frames(film, "proof.extra"):
        view = only(ShadowPlot, cast)
        tip = shapes(view, Polygon, "text")[0].corners[:1]
        assert costs(view, step, step.n, tip) == pytest.approx(1)
        assert costs(view, step, step.n + 1, tip) == pytest.approx(1 + view.extra_cost)
    assert only(ShadowPlot, film.beat("proof.along").cast(-1)).extra_cost == pytest.approx(0, abs=1e-12)


@pytest.mark.parametrize("kind", ["line", "bumps"])
def test_the_shadows_are_equal_where_the_rays_graze_the_touching_points(kind):
    _, film = film_of(kind)
    view = only(ShadowPlot, film.beat("proof.graze").cast(-1))
    (touching,) = shapes(view, Dots, "highlight")
    assert bar(view, "prior") == pytest.approx(bar(view, "posterior"))
    assert sorted(height_at(view, touching.centres)) == pytest.approx(sorted(height_at(view, bar(view, "prior"))))


@pytest.mark.parametrize("kind", ["line", "scaled", "bumps"])
def test_the_bells_are_the_doubt_and_the_prediction_with_one_area(kind):
    problem, film = film_of(kind)
    view = only(DataSpace, film.beat("predictive.noise").cast(-1))
    n, x, areas = view.x.size, view.cursor, []
    mean = problem.model.curve(moments(problem, n)[0], x)[0]
    bells = [shape.points for shape in shapes(view, Stroke, "posterior") if len(shape.points) == 69]
    for bell, noise in zip(bells, (0, problem.model.noise_variance), strict=True):
        across, t = values_at(view.panel, bell).T
        areas.append((across - x) / stats.norm.pdf(t, mean, np.sqrt(doubt(problem, n, x) ** 2 + noise)))
    assert np.ptp(areas) < 1e-6 * np.abs(areas).max()


@pytest.mark.parametrize("kind", ["line", "scaled", "one weight"])
def test_the_piled_bands_multiply_to_the_batchs_likelihood(kind):
    _, film = film_of(kind)
    view = only(WeightSpace, film.beat("update.batch-8").cast(-1))
    w = view.samples[:, view.shown]
    ratio = np.prod([band(w) for band in view.pile], axis=0) / view.band(w)
    assert len(view.pile) == 3 and ratio == pytest.approx(ratio[0])
