"""The frames of real films: against the formulas at their pixels, and against one another."""

from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np
import pytest
from scipy import stats

from seqbayes import Lecture
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.paint.shapes import Bundle, Glow
from seqbayes.resources import SCENES, names
from seqbayes.stage.film import write_film
from seqbayes.story.beat import Quality
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.visual import marks
from seqbayes.visuals.weight_space import WeightSpace

TINY = Quality(320, 180, 5)
SCALE = 0.5  # at which pixels are compared with formulas
MODELS = {
    "line": {},
    "constant": {"model.size": 1},
    "gaussian": {"model.basis": "gaussian", "model.size": 6},
    "fourier": {"model.basis": "fourier", "model.size": 3, "theme": "light"},
    "wide": {"model.size": 4, "model.alpha": 1e-4, "model.standardize": True},
}
every_scene = pytest.mark.parametrize("scene", [*names(SCENES, ".py"), "predictive2"])


@cache
def written(scene, model):
    lecture = (
        Lecture.load("prml").only(scene.rstrip("2")).vary({"seed": 616, "data.n": 8, "pacing.brisk": 1} | MODELS[model])
    )
    return lecture.scenes[0][1], write_film(lecture, TINY, only=scene)


def afresh(cast):
    canvas = Canvas(*TINY[:2])
    canvas.paint(marks(cast))
    return canvas.pixels


def find(cast, kind):
    (visual,) = (visual for visual in cast if isinstance(visual, kind))
    return visual


def layer(view, kind, color):
    """How much one shape of a view covers of each pixel of its panel, and the panel's coordinates of those pixels."""
    (mark,) = (mark for mark in view.marks if isinstance(mark.shape, kind) and mark.color == color)
    canvas, panel = Canvas(960, 540), view.panel
    canvas.paint([mark._replace(opacity=1.0)])
    left, top, right, bottom = (round(SCALE * edge) for edge in panel.box)
    x = np.interp((np.arange(left, right) + 0.5) / SCALE, (panel.box.left, panel.box.right), panel.x.range)
    y = np.interp((np.arange(top, bottom) + 0.5) / SCALE, (panel.box.top, panel.box.bottom), panel.y.range[::-1])
    return canvas.pixels[top:bottom, left:right, 3] / 255, np.dstack(np.meshgrid(x, y))


def posterior(problem, n):
    """(3.53) and (3.54) by explicit inverse. A fraction of n tempers the next observation's likelihood."""
    phi = problem.model.features(problem.x)
    weight = problem.model.beta * np.clip(n - np.arange(problem.n), 0, 1)
    covariance = np.linalg.inv(problem.alpha * np.eye(phi.shape[1]) + (phi.T * weight) @ phi)
    return covariance @ phi.T @ (weight * problem.t), covariance


def marginal(problem, n, shown):
    mean, covariance = posterior(problem, n)
    return stats.multivariate_normal(mean[list(shown)], covariance[np.ix_(shown, shown)])


def assert_density(view, problem, n):
    drawn, w = layer(view, Glow, view.color)
    gaussian = marginal(problem, n, view.shown)
    assert drawn.max() > 0.95
    assert np.abs(drawn - gaussian.pdf(w) / gaussian.pdf(gaussian.mean)).max() < 1.5 / 255


@pytest.mark.parametrize("model", ["line", "gaussian"])
@pytest.mark.parametrize(("beat", "n"), [("prior", 0), ("posterior-1", 1), ("posterior-2", 2), ("truth", 8)])
def test_the_drawn_density_is_the_posterior_marginal(model, beat, n):
    problem, film = written("update", model)
    assert_density(find(film.beat(beat).cast(-1), WeightSpace), problem, n)


@pytest.mark.parametrize("n", [1, 2])
def test_the_drawn_band_is_the_likelihood(n):
    problem, film = written("update", "line")
    view = find(film.beat(f"band-{n}").cast(-1), WeightSpace)
    drawn, w = layer(view, Glow, view.panel.look.likelihood)
    noise = stats.norm(scale=0.2)
    expected = noise.pdf(problem.t[n - 1] - w[..., 0] - w[..., 1] * problem.x[n - 1]) / noise.pdf(0)
    assert drawn.max() > 0.99
    assert np.abs(drawn - expected).max() < 1.5 / 255


@pytest.mark.parametrize("model", ["line", "gaussian", "fourier"])
def test_every_drawn_band_is_the_shown_posterior_over_the_shown_prior(model):
    """Also with hidden weights, where a slice of the likelihood would be wrong, and for batches."""
    problem, film = written("update", model)
    steps = {}
    for cast in (move.after for beat in film.beats for move in beat.moves):
        for view in (v for v in cast if isinstance(v, WeightSpace) and v.band_shown == v.band_width == 1):
            steps[find(cast, DataSpace).x.size] = view
    assert max(steps) == problem.n and np.diff(list(steps)).max() > 1
    for seen, stop in pairwise([0, *steps]):
        view = replace(steps[stop], pile=())
        drawn, w = layer(view, Glow, view.panel.look.likelihood)
        ratio = marginal(problem, stop, view.shown).logpdf(w) - marginal(problem, seen, view.shown).logpdf(w)
        assert drawn.max() > 0.2
        assert np.abs(drawn - drawn.max() * np.exp(ratio - ratio.max())).max() < 2 / 255


@pytest.mark.parametrize("model", ["line", "gaussian"])
def test_each_frame_of_a_morph_is_the_prior_times_a_power_of_the_likelihood(model):
    problem, film = written("update", model)
    beat, phi = film.beat("posterior-2"), problem.model.features(problem.x[1])[0]
    start, powers = phi @ posterior(problem, 1)[1] @ phi, []
    for cast in map(beat.cast, range(beat.frames)):
        view = find(cast, WeightSpace)
        tau = (1 / (phi @ view.belief.covariance @ phi) - 1 / start) / problem.model.beta
        if not powers or abs(tau - powers[-1]) > 1e-9:
            powers.append(tau)
            assert_density(view, problem, 1 + tau)
            mean, covariance = posterior(problem, 1 + tau)
            assert find(cast, DataSpace).belief.mean == pytest.approx(mean)
            assert find(cast, DataSpace).belief.covariance == pytest.approx(covariance)
    assert len(powers) > 8 and np.all(np.diff(powers) > 0)
    assert (powers[0], powers[-1]) == pytest.approx((0, 1), abs=1e-9)


@pytest.mark.parametrize("model", ["line", "gaussian"])
def test_the_drawn_curves_are_distributed_as_the_posterior_says(model):
    problem, film = written("update", model)
    view = find(film.beat("truth").cast(-1), DataSpace)
    view = replace(
        view, draws=replace(view.draws, count=600), panel=replace(view.panel, y=type(view.panel.y)(-2.5, 2.5))
    )
    drawn, points = layer(view, Bundle, view.color)
    curves = -np.log1p(-np.minimum(drawn, 0.998))  # coats of ink multiply what shows through
    t, phi = points[:, 0, 1], problem.model.features(points[0, :, 0])
    mean, covariance = posterior(problem, problem.n)
    sd = np.sqrt(np.einsum("ij,jk,ik->i", phi, covariance, phi))
    centre = t @ curves / curves.sum(axis=0)
    spread = np.sqrt(((t[:, None] - centre) ** 2 * curves).sum(axis=0) / curves.sum(axis=0))
    assert np.abs((centre - phi @ mean) / sd).max() < 0.25
    assert spread / sd == pytest.approx(1, abs=0.15)


@pytest.mark.parametrize("height", [480, 1080])
def test_a_razor_thin_ridge_stays_visible_and_unbroken(height):
    changes = {"model.noise_sd": 1e-7, "data.n": 1, "view.weight_range": [-1, 1]}
    beat = write_film(Lecture.load("prml").only("update").vary(changes), TINY).beat("posterior-1")
    *_, view = (view for move in beat.moves if (view := find(move.after, WeightSpace)).band_shown)
    glows = [mark._replace(opacity=1.0) for mark in view.marks if isinstance(mark.shape, Glow)]
    assert len(glows) == 2  # the band and the posterior
    for glow in glows:
        canvas = Canvas(height * 16 // 9, height)
        canvas.paint([glow])
        peaks = canvas.pixels[..., 3].max(axis=1)  # |x| < 1, so the ridge is nearer upright than level
        rows = np.flatnonzero(peaks > 128)
        assert rows.size > 0.2 * height
        assert peaks[rows[0] : rows[-1]].min() > 64


@every_scene
@pytest.mark.parametrize("model", ["line", "gaussian"])
def test_repainting_equals_painting_afresh_in_any_order(scene, model):
    """So a beat alone, as a worker or a still draws it, is the same beat in the film."""
    _, film = written(scene, model)
    casts = [beat.cast(frame) for beat in film.beats for frame in range(beat.frames)]
    rng, canvas = np.random.default_rng(0), Canvas(*TINY[:2])
    for start in rng.permutation(len(casts))[:12]:
        for cast in casts[start : start + 3][:: rng.choice([1, -1])]:
            canvas.paint(marks(cast))
            assert np.array_equal(canvas.pixels, afresh(cast)), f"near frame {start}"


@every_scene
@pytest.mark.parametrize("model", MODELS)
def test_nothing_jumps_between_moves_or_beats(scene, model):
    _, film = written(scene, model)
    moves = [(beat.id, index, move) for beat in film.beats for index, move in enumerate(beat.moves)]
    moves += [(loop.id, 0, move) for loop in film.loops for move in loop.moves]
    canvas, jumps = Canvas(*TINY[:2]), []
    for (_, _, previous), (beat, index, move) in pairwise(moves):
        canvas.paint(marks(previous.after))
        last = canvas.pixels.astype(int)
        canvas.paint(marks(move.before))
        if change := np.abs(canvas.pixels - last).max():
            jumps.append(f"{beat}, move {index}: by {change}")
    assert len(moves) > 1
    assert not jumps


@pytest.mark.parametrize("model", ["line", "gaussian"])
def test_an_idle_loop_moves_and_ends_where_it_began(model):
    _, film = written("update", model)
    (loop,), rest = film.loops, afresh(film.beats[-1].cast(-1))
    assert np.array_equal(afresh(loop.cast(-1)), rest)
    assert not np.array_equal(afresh(loop.cast(loop.frames // 3)), rest)
