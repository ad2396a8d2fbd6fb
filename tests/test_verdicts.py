"""The verdicts and numbers of choose, kernel, evidence, noise and the ridge, by the textbook's formulas.

As in test_claims.py, each is found by its English words, and SEQBAYES_CLAIMS=1000 runs the long version.
"""

import os
import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from test_claims import TINY, Book, Shot, random_lecture, shows

from seqbayes import Lecture, plan
from seqbayes.stage.film import write_film
from seqbayes.visuals.bet import Bet
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.group import Figure
from seqbayes.visuals.ridge import RidgePath
from seqbayes.visuals.stems import Stems
from seqbayes.visuals.variance_plot import VariancePlot
from seqbayes.visuals.visual import writing
from seqbayes.wording.language import wording

SCENES = ("choose", "kernel", "evidence", "noise", "compare")


def figures(text):
    text = re.sub(r"(?<![\d.])(?=10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹])(?<!×)", "1×", text).replace("×10", "e").replace("∞", "inf")
    text = text.translate(str.maketrans("−⁻⁰¹²³⁴⁵⁶⁷⁸⁹", "--0123456789"))
    return [float(found) for found in re.findall(r"-?\d+(?:\.\d+)?(?:e-?\d+)?|\binf\b", text)]


def joint(problem, x):
    """The prior's mean and covariance of the targets at x, in their own units."""
    book = Book(problem)
    mean, covariance = book.heights(0, x)
    return mean, covariance + book.noise * np.eye(len(x))


def least_energy(problem, x, t, weaker=1):
    """The prior and the observations as one least-squares problem: its rows, its solution and its misses."""
    model, root = problem.model, problem.prior.root / weaker**0.5
    rows = np.vstack([model.beta**0.5 * model.features(x), root])
    targets = np.append(model.beta**0.5 * model.t_scale.to_model(t), root @ problem.prior.mean)
    best = np.linalg.lstsq(rows, targets, rcond=0)[0]
    return rows, best, targets - rows @ best


def log_evidence(problem, x, t, weaker):
    """(3.86)."""
    (rows, _, misses), noise = least_energy(problem, x, t, weaker), problem.model.noise_variance
    shrinking = np.log(np.linalg.svdvals(rows[x.size :]) / np.linalg.svdvals(rows)).sum()
    return shrinking - (misses @ misses + x.size * np.log(2 * np.pi * noise)) / 2


def forecast(problem, x, t, at):
    """The mean and s.d. of a prediction. An explicit inverse would lose a high order's digits."""
    model, (rows, best, _) = problem.model, least_energy(problem, x, t)
    doubt = model.t_scale.unit * np.linalg.norm(np.linalg.lstsq(rows.T, model.features(at)[0], rcond=0)[0])
    return model.curve(best, at)[0], np.hypot(doubt, model.noise_variance**0.5)


class Verdict(Shot):
    def __init__(self, beat, problem):
        super().__init__(beat, problem)
        if beat.scene == "noise":  # about the newest point that is drawn
            self.step = replace(self.step, n=self.lanes[0].x.size - 1)

    @property
    def lanes(self):
        found = [view for view in self.beat.cast(-1) if isinstance(view, DataSpace) and not view.centred]
        return sorted(found, key=lambda view: view.panel.box.left)

    def book_of(self, view, problem=None):
        """For the points as they are drawn."""
        return Book(replace(problem or self.problem, x=view.x, t=view.t))

    # choose

    def doubts(self, lane, n=None, x=None):
        x = np.linspace(*self.problem.x_range, 513) if x is None else x
        book = self.book_of(self.lanes[lane])
        return np.sqrt(book.variance(book.problem.n if n is None else n, x) - book.noise)

    def race(self):
        """The counts of the two, or infinity for one that is short of the line. Neither goes on past it."""
        (line,) = (figures(text)[0] for text in writing(self.beat.cast(-1)) if "finish:" in text)
        counts = [view.x.size for view in self.lanes]
        assert all(self.doubts(lane, n - 1).max() > line for lane, n in enumerate(counts))
        return [n if self.doubts(lane).max() <= line else np.inf for lane, n in enumerate(counts)]

    def chose_well(self):
        chooser, data = self.lanes[1], self.problem.settings.data
        left = list(zip(self.problem.x, self.problem.t, strict=True))
        for n, point in list(enumerate(zip(chooser.x, chooser.t, strict=True)))[:12]:
            options = np.array(left)[:, 0] if data.points else self.range
            if self.doubts(1, n, point[:1]) < (1 - 1e-5) * self.doubts(1, n, options).max():
                return False
            if data.points:
                left.remove(point)
        return np.array_equal(self.lanes[0].x, self.problem.x[: self.lanes[0].x.size])

    def peak_is_marked(self):
        data, cursor = self.problem.settings.data, self.on_screen(VariancePlot).cursor
        options = self.problem.x if data.points else self.range
        return self.book.variance(0, cursor) >= (1 - 1e-6) * self.book.variance(0, options).max(initial=0)

    # kernel

    def stems(self, probes=None):
        """As the gains of the Gaussian process, with a row for each probe."""
        view = self.on_screen(Stems)
        probes = np.atleast_1d(view.cursor if probes is None else probes)
        covariance, n = joint(self.problem, np.append(view.x, probes))[1], view.x.size
        return np.linalg.solve(covariance[:n, :n], covariance[:n, n:]).T

    def nudge_is_right(self):
        view, data = self.on_screen(Stems), self.on_screen(DataSpace)
        step, moved = figures(self.beat.caption)
        before, after = (self.book_of(each).mean(view.x.size, view.cursor)[0] for each in (view, data))
        return (data.t - view.t).sum() == pytest.approx(step) and after - before == pytest.approx(moved, rel=0.06)

    def lands_on_the_mean(self):
        view = self.on_screen(Stems)
        mean, scale = self.book_of(view).mean(view.x.size, view.cursor)[0], 1e-6 * view.over.y.span
        joined = np.allclose(view.steps[1:, 0], view.steps[:-1, 1], atol=scale)
        return joined and abs(view.steps[-1, 1] - mean) < scale and np.allclose(view.heights, self.stems(), atol=1e-6)

    def share_nearby(self):
        x, stems = self.on_screen(Stems).x, np.abs(self.stems(self.range))
        apart = np.abs(self.range[:, None] - x) / np.ptp(self.range)
        return np.median(np.sum(stems * (apart < apart.min(axis=1, keepdims=True) + 0.21), axis=1) / stems.sum(axis=1))

    def gap(self, x=None):
        """What the newest point that is drawn takes off the variance, and the variance that it met."""
        view = self.on_screen(Stems)
        book, x, n = self.book_of(view), view.cursor if x is None else x, view.x.size
        return book.variance(n - 1, x) - book.variance(n, x), book.variance(n - 1, view.x[-1])[0]

    def gap_is_worked(self):
        old, stem, gap = figures(self.beat.caption.replace("² ≈", " ≈"))
        exact = pytest.approx([self.gap()[1], abs(self.stems()[0, -1])], rel=0.006)
        return [old, stem] == exact and [gap] * 2 == pytest.approx(
            [old * stem**2, self.gap()[0][0]], rel=0.06, abs=1e-12
        )

    # evidence

    def evidences(self, n=None, weaker=1):
        x, t = self.problem.x[:n], self.problem.t[:n]
        return np.array([log_evidence(rival, x, t, weaker) for rival in self.problem.variants])

    def chances(self, n=None, weaker=1):
        odds = np.exp((evidences := self.evidences(n, weaker)) - evidences.max())
        return odds / odds.sum()

    def row(self, name):
        texts = writing(self.beat.cast(-1))
        return np.array([figures(texts[k + 1])[0] for k, text in enumerate(texts) if text == name])

    def board_is_right(self, weaker=1):
        n = self.lanes[0].x.size
        sums = np.allclose(self.row("log evidence"), self.evidences(n, weaker), rtol=5e-3, atol=0.06 * (n < 3) + 0.0051)
        return sums and np.abs(self.row("probability") - 100 * self.chances(n, weaker)).max() < 1.01

    def bets(self):
        """Each rival's mean and s.d. for the newest point, and its log density there."""
        (*seen, x), (*heights, t) = self.lanes[0].x, self.lanes[0].t
        means, sds = np.array([forecast(rival, seen, heights, x) for rival in self.problem.variants]).T
        return np.abs(t - means) / sds, sds, stats.norm.logpdf(t, means, sds)

    def heights_are_right(self):
        drawn = [bet.prediction.density(bet.x, bet.t)[0] for bet in self.beat.cast(-1) if isinstance(bet, Bet)]
        return np.allclose([self.row("bell’s height"), drawn], np.exp(self.bets()[2]), rtol=0.05, atol=1e-300)

    def logs_are_right(self):
        logs, heights = self.row("its log"), self.row("bell’s height")
        by_hand = np.allclose(logs[heights > 1e-300], np.log(heights[heights > 1e-300]), rtol=0, atol=0.0051)
        return by_hand and np.allclose(self.row("sum of logs"), self.evidences(self.n), rtol=5e-3, atol=0.11)

    def framed(self):
        frame = [view for view in self.beat.cast(-1) if isinstance(view, Figure)][-1].bounds
        (rival,) = (k for k, view in enumerate(self.lanes) if frame.left < view.panel.box.middle < frame.right)
        return rival

    def named(self, words=None):
        """The lane whose heading is in the caption, or in some of its words."""
        headings = {round(text.x): text.plain for text in self.beat.cast(-1) if getattr(text, "size", 0) > 32}
        names = [headings[round(view.panel.box.left)] for view in self.lanes]
        (rival,) = (
            k for k, name in enumerate(names) if re.search(re.escape(name) + r"(?!\.?\d)", words or self.beat.caption)
        )
        return rival

    def richer(self):
        sizes = [rival.prior.size for rival in self.problem.variants]
        return sizes[self.framed()] - sizes[self.bets()[2].argmax()]

    def other_priors(self):
        """The factor on every prior's covariance that the header states."""
        (header,) = (text for text in writing(self.beat.cast(-1)) if text.startswith("every prior"))
        return figures(header)[0] ** (2 if "×" in header else -2)

    # noise

    def student(self, n, x):
        """For the first n points as they are drawn, by conditioning a multivariate t."""
        view, weight = self.lanes[1], self.problem.settings.model.noise_weight
        book, (mean, covariance) = self.book_of(view), joint(self.problem, view.x[:n])
        misfit = weight + (view.t[:n] - mean) @ np.linalg.solve(covariance, view.t[:n] - mean)
        return stats.t(weight + n, book.mean(n, x), np.sqrt(misfit / (weight + n) * book.variance(n, x)))

    def swelling(self):
        """Of the ribbon over the range and, last, at the newest point. The lower plot shows just these widths."""
        x, share = np.append(self.range, self.step.x), stats.norm.cdf(self.problem.settings.view.ribbon)
        old, new = (each.ppf(share) - each.median() for each in (self.student(self.step.n + k, x) for k in (0, 1)))
        plot = [view for view in self.beat.cast(-1) if isinstance(view, DataSpace) and view.centred][1]
        assert np.allclose(
            [each.reach(x, plot.ribbon) for each in (plot.ghost, plot.prediction)], [old, new], rtol=1e-5
        )
        return new / old

    def off(self):
        book, n, view = self.book_of(self.lanes[0]), self.step.n, self.lanes[0]
        assert shows(view, (view.x[n], view.t[n])) or self.problem.settings.view.t_range
        return abs(view.t[n] - book.mean(n, view.x[n])[0]) / book.variance(n, view.x[n])[0] ** 0.5

    def variances(self):
        """Before and after, with known noise and with unknown. They are the numbers that are shown."""
        x = next(view.cursor for view in self.beat.cast(-1) if isinstance(view, DataSpace) and view.cursor_shown)
        counts, book = (self.step.n, self.step.n + 1), self.book_of(self.lanes[0])
        exact = [[book.variance(n, x)[0] for n in counts], [self.student(n, x).var()[0] for n in counts]]
        exact = np.nan_to_num(exact, nan=np.inf, posinf=np.inf)
        shown = [figures(text) for text in writing(self.beat.cast(-1)) if text.startswith("variance:")]
        assert np.allclose(shown, exact, rtol=0.006)
        return exact

    def known_narrowing(self):
        return (
            np.divide(*(self.book_of(self.lanes[0]).variance(self.step.n + k, self.step.x)[0] for k in (1, 0))) ** 0.5
        )

    def rises(self):
        return np.divide(*self.variances().T[::-1])

    # ridge

    def ridge(self):
        """The penalised fit's heights at the points, those of the mean that is drawn, and those of least squares."""
        view, history = self.on_screen(RidgePath), self.problem.variants[0].history
        phi, penalty = history.phi, np.exp(view.log_alpha) / history.beta
        stacked = np.vstack([phi, penalty**0.5 * np.eye(phi.shape[1])])
        fit = np.linalg.lstsq(stacked, np.append(history.t, np.zeros(phi.shape[1])))[0]
        assert np.allclose(view.belief.mean, fit, rtol=1e-5, atol=1e-6 * np.abs(fit).max())
        return np.linalg.norm(phi @ fit), fit, np.linalg.lstsq(phi, history.t)[0], np.linalg.norm(history.t)


VERDICTS = {
    "most about the weights where": Verdict.peak_is_marked,
    "nearly level": lambda s: np.median(v := s.book.variance(0, s.range) - s.book.noise) > 0.95 * v.max(),
    "was quicker": lambda s: figures(s.beat.caption) == s.race()[::-1] and np.diff(s.race()) < 0 and s.chose_well(),
    "was slower": lambda s: figures(s.beat.caption) == s.race()[::-1] and np.diff(s.race()) > 0 and s.chose_well(),
    "A tie": lambda s: 2 * figures(s.beat.caption) == s.race() and s.chose_well(),
    "still short": lambda s: s.race()[0] < s.race()[1] == np.inf,
    "chooser got there": lambda s: figures(s.beat.caption)[0] == s.race()[1] < s.race()[0],
    "come got there": lambda s: figures(s.beat.caption)[0] == s.race()[0] < s.race()[1],
    "came sorted": lambda s: np.array_equal(np.sort(x := s.problem.x), x if x[0] < x[-1] else x[::-1]),
    "no race to run": lambda s: np.divide(*(s.book.variance(n, s.range).max() - s.book.noise for n in (s.n, 0))) > 0.6,
    "to the two ends": lambda s: (
        np.abs(s.lanes[1].x - s.range[50]).min() > np.ptp(s.range) / 4 < np.ptp(s.lanes[1].x) / 2
    ),
    "follows by": Verdict.nudge_is_right,
    "by a share of": lambda s: figures(s.beat.caption)[0] == pytest.approx(s.stems().max(), rel=0.05),
    "land exactly on": Verdict.lands_on_the_mean,
    "stems sum to": lambda s: figures(s.beat.caption)[0] == pytest.approx(s.stems().sum(), abs=0.006, rel=0.006),
    "close to 1|much as in an average": lambda s: abs(s.stems().sum() - 1) < 0.06,
    "some are negative": lambda s: s.stems().min() < 0,
    "no plain average": lambda s: abs(s.stems().sum() - 1) > 0.04,
    "mostly to points near": lambda s: s.share_nearby() > 0.6,
    "at one end of the data": lambda s: (
        np.isin((x := s.on_screen(Stems).x)[s.stems(s.range).argmax(axis=1)], (x.min(), x.max())).mean() > 0.9
    ),
    "no point counts for more": lambda s: (np.ptp(k := s.stems(s.range[3:-3]), axis=1) <= 0.03 * np.abs(k).max()).all(),
    "takes this gap": lambda s: s.gap()[0][0] > 0.005 * s.on_screen(VariancePlot).panel.y.span,
    "too thin to see": lambda s: s.gap(s.range[3:-3])[0].max() < 0.021 * s.on_screen(VariancePlot).panel.y.span,
    "its stem squared": Verdict.gap_is_worked,
    "the data’s average": lambda s: np.allclose(s.on_screen(Stems).start.mean(s.range), s.problem.t.mean()),
    "stem is zero": lambda s: abs(s.stems()[0, -1]) < 1e-6,
    "stem is shortest": lambda s: abs(s.stems()[0, -1]) <= np.abs(s.stems(s.range[3:-3])[:, -1]).min() + 1e-6,
    "height of its bell": Verdict.heights_are_right,
    "natural log|add the new log": lambda s: s.heights_are_right() and s.logs_are_right(),
    "looks flat": lambda s: s.bets()[1].min() > s.lanes[0].panel.y.span,
    "and missed|the wrong place": lambda s: s.named() == s.framed() and s.bets()[0][s.named()] > 2.4,
    "spread its bet so": lambda s: (
        s.bets()[0][s.named()] <= 1 and stats.norm.logpdf(0, 0, s.bets()[1][s.named()]) < s.bets()[2].max()
    ),
    "scores l|under the best": lambda s: s.bets()[2][s.framed()] < s.bets()[2].max(),
    "Too simple": lambda s: s.richer() < 0,
    "Too flexible": lambda s: s.richer() > 0,
    "divide each evidence|final sums|are level|winner is|leads, with": Verdict.board_is_right,
    "winner is|leads, with": lambda s: s.named() == s.framed() == s.evidences().argmax(),
    "winner is": lambda s: s.chances().max() > 0.74,
    "by far": lambda s: s.chances().max() > 0.98,
    "% among|with only": lambda s: abs(figures(s.beat.caption.partition("with")[2])[0] - 100 * s.chances().max()) < 1,
    "No clear winner": lambda s: s.chances().max() < 0.76,
    "are level": lambda s: np.ptp(np.sort(s.evidences())[-2:]) < 0.03,
    "Other priors give|leads instead": lambda s: s.board_is_right(s.other_priors()),
    "weights it needs|bets too thin": lambda s: (
        (old := s.named(s.beat.caption.rpartition(", and ")[0])) == s.evidences().argmax()
        and s.evidences(weaker=s.other_priors())[old] < s.evidences()[old]
        and (s.other_priors() < 1) == ("Narrower" in s.beat.caption)
    ),
    "outgrows the plot": lambda s: (
        (
            (view := s.on_screen(RidgePath)).belief.sd[list(view.shown)] / (view.weights.x.span, view.weights.y.span)
        ).max()
        > 0.3
    ),
    "leads instead": lambda s: (
        s.named(s.beat.caption.rpartition(", and ")[2])
        == s.evidences(weaker=s.other_priors()).argmax()
        != s.evidences().argmax()
    ),
    "are quiet": lambda s: (
        s.student(n := s.step.n + 1, 0).interval(0.5)[1] - s.student(n, 0).median()
        < stats.norm.ppf(0.75) * s.book_of(s.lanes[0]).variance(n, 0) ** 0.5
    ),
    "s.d. off|s.d. out": lambda s: figures(s.beat.caption)[0] == pytest.approx(s.off(), abs=0.051, rel=0.05),
    "Both ribbons narrow there": lambda s: s.swelling()[-1] < 0.99 and s.known_narrowing() < 0.99,
    "parts widen|parts of the ribbon widen": lambda s: s.swelling().max() > 1.01,
    "widens everywhere|all widens": lambda s: s.swelling().min() > 1,
    "widens much|hardly widens": lambda s: s.swelling().max() < 1.03,
    "neither ribbon would widen": lambda s: s.swelling().max() <= 1 and s.off() < 1e-6,
    "and one did": lambda s: s.rises()[0] < 1 + 1e-9 and s.rises()[1] > 1,
    "neither variance rose": lambda s: (s.rises() < 1 + 1e-9).all(),
    "starts out infinite": lambda s: s.variances()[1, 0] == np.inf,
    "took the factor": lambda s: (
        figures(s.beat.caption)[:2] == pytest.approx(np.divide(*s.variances()[::-1]), rel=0.006)
    ),
    "stay near 0": lambda s: s.ridge()[0] < 0.1 * s.ridge()[3],
    "That is ridge": lambda s: s.ridge()[0] > 0,
    "arrives at least squares": lambda s: (
        np.linalg.norm(np.subtract(*s.ridge()[1:3])) < 0.01 * np.linalg.norm(s.ridge()[2])
    ),
    "about equally well": lambda s: s.problem.n < s.problem.prior.size or np.linalg.cond(s.problem.history.phi) > 1e5,
}


def checked(lecture):
    film = write_film(lecture, TINY)
    problems = dict(zip(dict.fromkeys(beat.scene for beat in film.beats), (p for _, p in lecture.scenes), strict=True))
    return [
        (words, beat.id, bool(holds(Verdict(beat, problems[beat.scene]))))
        for beat in film.beats
        for words, holds in VERDICTS.items()
        if re.search(words, beat.caption)
    ]


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEQBAYES_CLAIMS", "60"))))
def test_random_lectures(seed):
    weight = (4, 4, 0.7, 30, 5000)[seed % 5]
    lecture = random_lecture(seed).vary(
        {"model.noise_weight": weight, "data.order": ("given", "given", "sorted")[seed % 3]}
    )
    found = checked(lecture.only(*SCENES))
    assert found
    assert [verdict for verdict in found if not verdict[2]] == []


def test_every_verdict_is_one_that_the_wording_gives():
    captions = " ".join(re.sub(r"\[\w+\||[]{}$]", "", text) for text in wording("en")["captions"].values())
    assert [words for verdict in VERDICTS for words in verdict.split("|") if not re.search(words, captions)] == []


def test_the_course_teaches_what_it_is_meant_to():
    lecture = Lecture.load("course").only(*SCENES)
    words = " ".join(beat.caption for beat in write_film(lecture, TINY).beats)
    morals = ["quicker: 10 against 20", "two ends", "mostly to points near", "one end of the data", "stem is zero"]
    morals += ["Too simple", "Too flexible", "winner is order 3", "order 9 leads instead", "arrives at least squares"]
    morals += ["2.3 s.d. off on the left. Both ribbons narrow there", "5 s.d. out", "all widens", "and one did"]
    assert [moral for moral in morals if moral not in words] == []
    assert all(holds for _, _, holds in checked(lecture))


@pytest.mark.parametrize("scene", SCENES[:4])
def test_each_takes_one_to_two_minutes_and_has_notes_on_every_slide(scene):
    for n in (20, 5000):
        film = plan(Lecture.load("prml").vary({"data.n": n}).only(scene), "l")
        assert 60 <= sum(beat.frames for beat in film.beats) / film.quality.fps <= 120
        assert all(beat.notes for beat in film.beats if beat.starts_slide)


def test_the_chooser_measures_the_truth_with_the_lectures_own_noise():
    beat = write_film(Lecture.load("prml").vary({"data.noise_sd": 0.0}).only("choose"), TINY).beat("choose.end")
    chooser = max((view for view in beat.cast(-1) if isinstance(view, DataSpace)), key=lambda view: view.panel.box.left)
    assert chooser.t == pytest.approx(0.5 * chooser.x - 0.3) and set(chooser.x) == {-1, 1}
