"""No caption says what the numbers deny, and what one points at is in view.

Each claim is found by its English words and checked by the textbook formulas, with explicit inverses.
SEQBAYES_CLAIMS=1000 runs the long version.
"""

import os
import re
from itertools import permutations

import numpy as np
import pytest
from scipy.linalg import eigh

from seqbayes import Lecture
from seqbayes.stage.film import write_film
from seqbayes.story.beat import Quality
from seqbayes.story.step import telling_step
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.readout import Readout
from seqbayes.visuals.shadow import ShadowPlot
from seqbayes.visuals.variance_plot import VariancePlot
from seqbayes.visuals.weight_space import WeightSpace
from seqbayes.wording.language import wording

TINY = Quality(96, 54, 4)


def random_lecture(seed):
    rng = np.random.default_rng([seed, 1])

    def one_of(*options):
        return options[rng.integers(len(options))]

    size, n = one_of(1, 2, 2, 2, 3, 6), one_of(0, 1, 2, 5, 8, 30, 400)
    model = {"basis": one_of("polynomial", "polynomial", "gaussian", "sigmoid", "fourier"), "size": size}
    model |= one_of({}, {"alpha": 10 ** rng.uniform(-2, 5)}, {"prior_sd": 10 ** rng.uniform(-2, 1.5)})
    model |= one_of({}, {}, {"prior_mean": rng.normal(0, one_of(1, 4, 30), size)})
    model |= one_of({}, {"noise_sd": 10 ** rng.uniform(-1.5, 1)})
    truth = one_of("sine", "step", "bump", [-0.3, 0.5], [0.2], [1, -2, 0, 3])
    x = one_of(rng.uniform(-1, 1, n), rng.uniform(-1, 1, n), np.full(n, 0.4))
    points = np.column_stack([x, 0.5 * x + rng.standard_t(1, n).clip(-300, 300) / 10])
    data = one_of({"truth": truth, "n": n}, {"points": points}, {"points": points, "truth": truth})
    if "points" in data and rng.random() < 0.3:
        data["points"], model["standardize"] = points * (5, 40) + (20, 100), True
    view = one_of({}, {}, {"curves": 0}, {"band": 2}, {"weight_range": [-1, 1]}, {"t_range": [-0.5, 0.5]})
    variants = one_of(
        None,
        None,
        [{}, {}],
        [{"model": {"alpha": 2}}, {"model": {"alpha": 2.1}}],
        [{"model": {"alpha": 1}}, {"model": {"prior_sd": 50}}],
        [{"model": {"noise_sd": 0.1}}, {"model": {"noise_sd": 0.5}}],
        [{}, {"order": "reversed"}, {"order": "shuffled"}],
    )
    changes = {"seed": seed, "model": model, "data": data, "view": view, "variant": variants}
    preset = "order" if seed % 4 else "outlier"  # whose `predictive` is short
    return Lecture.load(preset).vary({"data.points": None}).vary(changes | {"pacing.slow": one_of(1, 2, 4)})


class Book:
    """A problem's posteriors by (3.50) and (3.51), and its predictions by (3.58) and (3.59)."""

    def __init__(self, problem, weaker=1):
        self.problem, self.model, self.noise = problem, problem.model, problem.model.noise_variance
        self.precision = problem.prior.root.T @ problem.prior.root / weaker

    def moments(self, n):
        phi, t = self.model.features(self.problem.x[:n]), self.model.t_scale.to_model(self.problem.t[:n])
        covariance = np.linalg.inv(self.precision + self.model.beta * phi.T @ phi)
        return covariance @ (self.precision @ self.problem.prior.mean + self.model.beta * phi.T @ t), covariance

    def heights(self, n, x):
        """The mean and covariance of y at x, in the units of t."""
        (mean, covariance), phi, scale = self.moments(n), self.model.features(x), self.model.t_scale
        return scale.centre + scale.unit * phi @ mean, scale.unit**2 * phi @ covariance @ phi.T

    def mean(self, n, x):
        return self.heights(n, x)[0]

    def variance(self, n, x):
        return self.noise + np.diag(self.heights(n, x)[1])


class Shot:
    """A beat, with the numbers that its words could be about."""

    def __init__(self, beat, problem):
        self.beat, self.problem, self.book = beat, problem, Book(problem)
        self.n = int(found[1]) if (found := re.search(r"-(\d+)$", beat.id)) else problem.n
        self.step = telling_step(problem)
        self.range = np.linspace(*problem.x_range, 101)

    def on_screen(self, kind, frame=-1):
        return next(visual for visual in self.beat.cast(frame) if isinstance(visual, kind))

    def narrowing(self):
        pair = np.ix_(*[self.on_screen(WeightSpace).shown] * 2)
        return 1 - eigh(self.book.moments(self.n)[1][pair], self.book.moments(self.n - 1)[1][pair])[0].min() ** 0.5

    def newest(self):
        """Its surprise and the mean's shift, both in predictive standard deviations, and the share of variance lost."""
        book, n, x = self.book, self.n, self.problem.x[self.n - 1]
        mean, variance = book.mean(n - 1, x)[0], book.variance(n - 1, x)[0]
        surprise, shift = (abs(value - mean) / variance**0.5 for value in (self.problem.t[n - 1], book.mean(n, x)[0]))
        return surprise, shift, 1 - book.variance(n, x)[0] / variance

    def sinking(self):
        data = self.on_screen(DataSpace)
        before, after = (self.book.variance(n, data.panel.grid) for n in (data.settled, self.n))
        return (1 - after / before).max()

    def error(self, book=None):
        return self.problem.truth(self.range) - (book or self.book).mean(self.n, self.range)

    def misses(self):
        band = self.problem.settings.view.band * self.book.variance(self.n, self.range) ** 0.5
        return np.mean(np.abs(self.error()) > band) > 0.5

    def least_error(self):
        phi, truth = self.problem.model.features(self.range), self.problem.truth(self.range)
        return np.linalg.norm(truth - phi @ np.linalg.lstsq(phi, truth)[0])

    def gaps(self):
        """Over the proof's plot: the drop, the covariance with the new point, and that point's pull."""
        plot = self.on_screen(VariancePlot)
        covariance = self.book.heights(self.step.n, np.append(plot.panel.grid, plot.new_x))[1][-1]
        total = covariance[-1] + self.book.noise
        return covariance[:-1] ** 2 / total, covariance[:-1], covariance[-1] / total

    def off(self):
        """How many standard deviations the newest point, as it is drawn, lies from what the earlier ones predict."""
        data, n = self.on_screen(DataSpace), self.step.n
        return abs(data.t[-1] - self.book.mean(n, data.x[-1])[0]) / self.book.variance(n, data.x[-1])[0] ** 0.5

    def misfit(self):
        x, t = self.problem.x[: self.step.n], self.problem.t[: self.step.n]
        return np.sqrt(np.mean((t - self.book.mean(x.size, x)) ** 2) / self.book.noise)

    def doubts(self):
        return np.diag(self.book.heights(self.step.n, self.on_screen(DataSpace).panel.grid[7:-7])[1]) ** 0.5

    def says(self, pattern):
        """A number in the caption."""
        text = re.search(pattern.format(r"([−-]?[\d.]+(?:×10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]+|e-?\d+)?)"), self.beat.caption)[1].rstrip(
            "."
        )
        return float(text.replace("×10", "e").translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789")))

    def doubt_is_right(self):
        exact = self.book.heights(self.step.n, self.on_screen(DataSpace).cursor)[1].item() ** 0.5
        return self.says(r"Its s.d., {},") == pytest.approx(exact, rel=0.05)

    def uncorrelated_there(self):
        x, span = self.says(r"at x = {}"), self.on_screen(DataSpace).panel.x.span
        covariance = self.book.heights(self.step.n, np.array([x - span / 150, x + span / 150, self.step.x]))[1][-1]
        return covariance[0] * covariance[1] <= 0

    def shows_new_band(self):
        view = self.on_screen(ShadowPlot)
        corners = np.array([(a, b) for a in view.panel.x.range for b in view.panel.y.range])
        heights = (
            corners[:, 0] + self.book.mean(self.step.n, self.step.x)
            if view.heights
            else view.model.curve(corners, self.step.x)
        )
        return heights.min() <= self.step.t <= heights.max()

    def distance(self, n):
        """Between variants, in the worst direction: the means in standard deviations, and the ratio of those."""
        books, worst = [Book(variant) for variant in self.problem.variants], np.array([0.0, 1.0])
        for one, other in permutations(books, 2):
            phi = [book.model.t_scale.unit * book.model.features(self.range) for book in (one, other)]
            change, (_, spread), (_, others) = np.linalg.lstsq(*phi)[0], one.moments(n), other.moments(n)
            apart = np.linalg.lstsq(phi[0], one.mean(n, self.range) - other.mean(n, self.range))[0]
            found = apart @ np.linalg.solve(spread, apart), eigh(change @ others @ change.T, spread)[0].max()
            worst = np.maximum(worst, np.sqrt(found))
        return worst

    def same_points(self):
        return len({frozenset(zip(v.x[: self.n], v.t[: self.n], strict=True)) for v in self.problem.variants}) == 1

    def narrower_with_less_noise(self):
        quiet, loud = sorted(map(Book, self.problem.variants), key=lambda book: book.noise)
        return np.trace(quiet.moments(self.n)[1]) < np.trace(loud.moments(self.n)[1])

    def shows_probe(self):
        weights, data = self.on_screen(WeightSpace), self.on_screen(DataSpace)
        fixed = self.problem.settings.view.weight_range or self.problem.settings.view.t_range
        return shows(weights, weights.probe[list(weights.shown)]) and (fixed or shows_curves(data, data.probe))

    def shows_newest(self):
        return shows(self.on_screen(DataSpace), (self.problem.x[self.n - 1], self.problem.t[self.n - 1]))

    def shows_crest(self):
        view = self.on_screen(WeightSpace)
        corners = np.array([(a, b) for a in view.panel.x.range for b in view.panel.y.range])[:, : len(view.shown)]
        return np.ptp(np.sign(corners @ view.band.normals[0] - view.band.offsets[0])) > 0

    def shows_belief(self):
        view = self.on_screen(WeightSpace)
        mean, covariance = self.book.moments(0 if self.beat.id == "update.prior" else self.n)
        reach = [(mean[j] - (sd := 2 * covariance[j, j] ** 0.5), mean[j] + sd) for j in view.shown]
        return all(
            a < axis.high and b > axis.low for (a, b), axis in zip(reach, (view.panel.x, view.panel.y), strict=False)
        )

    def shows_truth(self):
        view = self.on_screen(WeightSpace)
        return shows(view, self.problem.truth_weights[list(view.shown)])

    def samples_in_view(self):
        data = self.on_screen(DataSpace)
        return np.mean([shows_curves(data, weights) for weights in data.samples])

    def answer_is_right(self):
        (at_0, at_1), covariance = self.book.heights(self.n, np.array([0.0, 1.0]))
        exact = at_0, covariance[0, 0] ** 0.5, at_1 - at_0, (covariance.trace() - 2 * covariance[0, 1]) ** 0.5
        shown = np.array(re.findall(r"(-?[\d.]+) ± (\d+\.?\d*)", self.beat.caption.replace("−", "-")), float).ravel()
        return (
            "10" in self.beat.caption.partition("×")[2]
            or (abs(shown - exact) < 0.051 * np.repeat(exact[1::2], 2)).all()
        )


def shows(view, point):
    return all(axis.low <= value <= axis.high for value, axis in zip(point, (view.panel.x, view.panel.y), strict=False))


def shows_curves(data, weights):
    heights = np.atleast_2d(data.model.curve(weights, data.panel.grid))
    return ((heights.max(axis=1) > data.panel.y.low) & (heights.min(axis=1) < data.panel.y.high)).any()


def rounds_to_a_true_sum(shot):
    for frame in range(shot.beat.frames // 2, shot.beat.frames):
        readout = shot.on_screen(Readout, frame)
        texts = [re.sub(r"×?10(?=[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])", "e", phrase.plain) for phrase in readout.shown()]
        texts = [re.sub("^e", "1e", text).translate(str.maketrans("⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "-0123456789")) for text in texts]
        (a, b, c), whole = map(float, texts), texts[2 if readout.new_x is None else 0]
        digits, _, power = whole.partition("e")
        step = 10.0 ** (int(power or 0) - len(digits.partition(".")[2]))
        if abs((a + b if readout.new_x is None else a - b) - c) > 0.51 * step:
            return False
        if not np.allclose([a, b, c], readout.values(), rtol=0, atol=1.01 * step):
            return False
    return True


def variation(values):
    return np.ptp(values) / values.max()


CLAIMS = {
    "Move the dot|Move it, with": Shot.shows_probe,
    r"first point arrives|Point \d+ arrives\.": Shot.shows_newest,
    "arrives, beyond these axes": lambda s: not s.shows_newest(),
    "is a band|favours the weights|the track": Shot.shows_crest,
    "peaks at weights that lie beyond": lambda s: not s.shows_crest(),
    "each dot is one|Each dot shows|each thin": lambda s: s.samples_in_view() > 0,
    "Few or none": lambda s: s.samples_in_view() < 0.1,
    "a cross in weight space": lambda s: s.shows_truth() and s.least_error() < 1e-6,
    "Its weights lie beyond": lambda s: not s.shows_truth(),
    "No weights of this model": lambda s: s.least_error() > 1e-11,
    "that made the data": lambda s: s.problem.settings.data.points is None,
    "the data, the prior.$|our pair above|everywhere at once|They disagree|Multiply again": Shot.shows_belief,
    "It lies beyond|posterior lies beyond": lambda s: not s.shows_belief(),
    "everywhere at once": lambda s: s.newest()[0] <= 4,
    "They disagree": lambda s: s.newest()[0] > 3,
    "The posterior narrows|only one direction shrinks": lambda s: s.narrowing() > 0.01,
    "draw together": lambda s: s.problem.settings.view.curves and s.newest()[2] > 0,
    "barely narrows": lambda s: s.narrowing() < 0.03,
    "The same x|One x": lambda s: np.ptp(s.problem.x[: s.n]) == 0,
    "pins down": lambda s: s.book.heights(s.n, s.problem.x[0])[1] < s.book.heights(0, s.problem.x[0])[1] / 2,
    "several at once|Their bands|More points at once|More and more points": lambda s: (
        s.n - s.on_screen(DataSpace).settled > 1
    ),
    "Posterior mean": Shot.answer_is_right,
    "narrows the ribbon|variance sinks|press it down": lambda s: s.sinking() > 0.01,
    "lowers the variance little": lambda s: (
        0
        < (s.book.variance(s.on_screen(DataSpace).settled, s.range) - s.book.variance(s.n, s.range)).max()
        < 0.05 * s.on_screen(VariancePlot).panel.y.span
    ),
    "doubt falls from": lambda s: (
        [s.says("from {} to"), s.says(r"\d to {}")]
        == pytest.approx(
            [
                Book(s.step.problem).heights(n, s.on_screen(DataSpace).cursor)[1].item() ** 0.5
                for n in (s.step.n, s.step.n + 1)
            ],
            abs=0.006 * s.says("from {} to"),
        )
    ),
    "wider than the plot": lambda s: (
        (view := s.on_screen(WeightSpace)).band(
            view.band.crest(view.belief.mean[list(view.shown)]) + np.array([0, view.panel.y.span / 2])
        )
        > np.exp(-0.5)
    ),
    "barely sinks": lambda s: s.sinking() < 0.03,
    "did not expect": lambda s: s.newest()[0] > 3,
    "mean jumps": lambda s: s.newest()[1] > 0.4,
    "still narrows": lambda s: s.newest()[2] > 0.01,
    "moves only": lambda s: s.newest()[1] < 0.6 and s.newest()[1] / s.newest()[0] < 0.15,
    "Narrow is not right|misses most": Shot.misses,
    "cannot express": lambda s: s.least_error() > 0.4 * np.linalg.norm(s.error()),
    "prior is so sure": lambda s: any(
        np.linalg.norm(s.error(Book(s.problem, 10.0**k))) < 0.6 * np.linalg.norm(s.error()) for k in range(2, 17, 2)
    ),
    "plus the doubt squared|but is never negative|the same at every x": rounds_to_a_true_sum,
    "gap between the two curves": lambda s: s.gaps()[0].max() > 0.005 * s.on_screen(VariancePlot).panel.y.span,
    "too small to part": lambda s: s.gaps()[0].max() < 0.02 * s.on_screen(VariancePlot).panel.y.span,
    "gap varies": lambda s: variation(s.gaps()[0]) > 0.01,
    "nearly the same at every": lambda s: variation(s.gaps()[0]) < 0.05,
    "is the same at every": lambda s: variation(s.gaps()[0]) < 1e-6,
    "zero, as here": lambda s: np.ptp(np.sign(s.gaps()[1])) > 0,
    "nowhere in view|at no x in view|off the plot": lambda s: np.ptp(np.sign(s.gaps()[1])) == 0,
    "The mean follows": lambda s: s.gaps()[2] > 0.01,
    "mean barely does": lambda s: s.gaps()[2] < 0.03,
    "far from where we expected|surprise from our opening": lambda s: s.off() > 1.9,
    "no great surprise": lambda s: s.off() < 2.1,
    "Many are plausible": lambda s: s.misfit() < 2.1,
    "fit poorly": lambda s: s.misfit() > 1.9,
    "is our doubt about": Shot.doubt_is_right,
    "the wider the ribbon|ribbon follows the reading": lambda s: variation(s.doubts()) > 0.01,
    "shadow hardly changes": lambda s: variation(s.doubts()) < 0.03,
    "pinches near": lambda s: (
        s.book.variance(s.n, s.on_screen(DataSpace).panel.grid).max()
        > 3 * s.book.variance(s.n, s.problem.x[: s.n]).max()
    ),
    "squeezes it across": lambda s: s.step.hypothetical or (s.shows_new_band() and s.gaps()[2] > 0.03),
    "only slightly": lambda s: s.shows_new_band() and s.gaps()[2] < 0.05,
    "Its band lies beyond": lambda s: not s.shows_new_band(),
    "touching dots: ": Shot.uncorrelated_there,
    "with samples of the posterior": lambda s: s.problem.settings.view.curves,
    "nearly agree|much alike": lambda s: (s.distance(s.n) < (1.01, 1.26)).all(),
    "have outvoted": lambda s: (s.distance(0) > (0.99, 1.24)).any(),
    "were much alike": lambda s: (s.distance(0) < (1.01, 1.26)).all(),
    "still differ|hold the columns apart": lambda s: (s.distance(s.n) > (0.99, 1.24)).any(),
    "go unmeasured": lambda s: np.linalg.matrix_rank(s.problem.model.features(s.problem.x)) < s.problem.prior.size,
    "same posterior": lambda s: (s.distance(s.n) < (1e-4, 1.0001)).all(),
    "meet different priors": lambda s: (s.distance(0) > (1e-9, 1 + 1e-9)).any(),
    "in different orders": lambda s: len({v.t.tobytes() for v in s.problem.variants}) > 1,
    "seen different points": lambda s: not s.same_points(),
    "seen the same points": Shot.same_points,
    "The less noise": Shot.narrower_with_less_noise,
}


def checked(lecture):
    """The claims that a lecture makes, each with its beat and whether it holds."""
    film = write_film(lecture, TINY)
    scenes = dict.fromkeys(beat.scene for beat in film.beats)
    problems = dict(zip(scenes, (problem for _, problem in lecture.scenes), strict=True))
    return [
        (words, beat.id, bool(holds(Shot(beat, problems[beat.scene]))))
        for beat in film.beats
        for words, holds in CLAIMS.items()
        if re.search(words, beat.caption)
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQBAYES_CLAIMS", "80"))))
def test_random_lectures(seed):
    found = checked(random_lecture(seed).only("question", "update", "predictive", "proof", "overview", "compare"))
    assert found and not [claim for claim in found if not claim[2]]


def test_every_claim_is_one_that_the_wording_makes():
    captions = " ".join(re.sub(r"\[\w+\||[]{}$]", "", text) for text in wording("en")["captions"].values())
    unsaid = [words for claim in CLAIMS for words in claim.split("|") if not re.search(words.rstrip("$"), captions)]
    assert unsaid == [r"Point \d+ arrives\."]


@pytest.mark.parametrize(
    ("preset", "scene", "changes", "said", "unsaid"),
    [
        ("repeated-x", "compare", {}, "still differ", "outvoted"),
        ("prml", "compare", {"data.n": 1}, "still differ", "outvoted"),
        ("priors", "compare", {}, "have outvoted", "still differ"),
        ("prml", "predictive", {"model.alpha": 1000}, "prior is so sure", "cannot express"),
        ("prml", "question", {}, "lands far", "suppose"),
        ("six-points", "question", {}, "suppose that it had", "lands far"),
        ("wrong-model", "predictive", {}, "cannot express", "prior is so sure"),
        ("outlier", "predictive", {"model.alpha": 10_000}, "moves only", "jumps"),
        ("outlier", "predictive", {}, "still narrows", "moves only"),
        ("prml", "proof", {"model.size": 1}, "is the same at every", "varies"),
        ("prml", "proof", {}, "varies", "the same at every"),
        ("prml", "update", {"model.prior_mean": [2, 2]}, "Move the dot", "beyond these axes"),
        ("prml", "update", {"model.basis": "gaussian", "data.truth": "bump"}, "a cross in", "No weights"),
        ("six-points", "update", {"data.truth": [1, -1]}, "a cross in", "made the data"),
    ],
)
def test_known_traps(preset, scene, changes, said, unsaid):
    lecture = Lecture.load(preset).vary(changes).only(scene)
    words = " ".join(beat.caption for beat in write_film(lecture, TINY).beats)
    assert said in words and unsaid not in words
    assert all(holds for _, _, holds in checked(lecture))
