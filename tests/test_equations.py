"""Every formula on screen is read back from the film and evaluated, on random models, with plain numpy."""

import re

import numpy as np
import pytest
from reading import plain, statements, value
from scipy import stats

from seqbayes import Lecture, plan
from seqbayes.resources import SCENES, names
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.readout import Readout
from seqbayes.visuals.variance_plot import VariancePlot
from seqbayes.wording.symbols import symbols

LECTURE = Lecture.load("prml").only(*names(SCENES, ".py"))
FILM = plan(LECTURE, "l")
ON_DATA = ("kernel", "evidence", "noise")  # their formulas are about all the observations


# Those with numbers, and the prior's own covariance, are about one lecture: test_worked.py has them.
SHORT = plan(LECTURE.only("proof").vary({"view.proof": "short"}), "l")
MANY = plan(LECTURE.only("update", "predictive").vary({"model.size": 3}), "l")
STATEMENTS = {
    plain(source): beat.id
    for beat in reversed((*FILM.beats, *SHORT.beats, *MANY.beats))
    for source in sorted(statements(beat))
    if "[" not in source and beat.scene not in ON_DATA
}
WITH_DATA = {
    plain(source) for beat in FILM.beats if beat.scene in ON_DATA for source in statements(beat) if "[" not in source
}


def world(rng, size, uncorrelated=False):
    """What each symbol stands for, as matrices. S1 and var1 come from the joint Gaussian, not from the proof."""
    beta, root = rng.uniform(0.5, 4), rng.normal(size=(size, size))
    s0, (m0, new, phi) = root @ root.T / size + 0.1 * np.eye(size), rng.normal(size=(3, size, 1))
    if uncorrelated:
        phi = phi - new * (new.T @ s0 @ phi) / (new.T @ s0 @ new)
    t, t_new = rng.normal(size=2)
    joint = np.block([[s0, s0 @ new], [new.T @ s0, new.T @ s0 @ new + 1 / beta]])
    precision = np.linalg.inv(joint)
    s1 = np.linalg.inv(precision[:-1, :-1])
    m1 = m0 - s1 @ precision[:-1, -1:] * (t_new - new.T @ m0)

    # Given w, t depends on the one number φᵀw: its distribution comes from quadrature over that, without (3.58).
    def density_of_t(m, s, at):
        centre, sd = (phi.T @ m).item(), np.sqrt(phi.T @ s @ phi).item()
        y = centre + sd * np.linspace(-9, 9, 601)
        return np.trapezoid(stats.norm.pdf(np.c_[at], y, beta**-0.5) * stats.norm.pdf(y, centre, sd), y)

    def variance_of_t(m, s):
        grid = (phi.T @ m).item() + np.linspace(-90, 90, 901)
        p = density_of_t(m, s, grid)
        return np.trapezoid(p * grid**2, grid) - np.trapezoid(p * grid, grid) ** 2

    fixed = {
        **{"0": 0, "1": 1, "2": 2, "const": 0, "t": t, "beta": beta, "root": beta**0.5, "noise": 1 / beta},
        **{
            "S0": s0,
            "S1": s1,
            "m0": m0,
            "m1": m1,
            "half": -0.5,
            "t_new": t_new,
            "phi": phi,
            "new": new,
            "phi_at_new": new.copy(),
        },
        **{"A": np.linalg.inv(s0), "v": beta**0.5 * new, "predictive": density_of_t(m0, s0, [t])},
        "cov": (np.linalg.cholesky(s0).T @ phi).T @ (np.linalg.cholesky(s0).T @ new),
        **{"u": rng.normal(size=(size, 1)), "surprise": t_new - np.vdot(m0, new), "mu0": np.vdot(m0, phi)},
        **{"var_new": new.T @ s0 @ new, "mu_new": np.vdot(m0, new), "mu1": np.vdot(m1, phi)},
        "var_y": variance_of_t(m0, s0) - 1 / beta,
        **{"var0": variance_of_t(m0, s0), "var1": variance_of_t(m1, s1)},
    }

    def at(w):
        return fixed | {
            "w": w,
            "function": np.vdot(w, phi),
            "prior": stats.multivariate_normal.pdf(w[:, 0], m0[:, 0], s0),
            "posterior": stats.multivariate_normal.pdf(w[:, 0], m1[:, 0], s1),
            "likelihood": stats.norm.pdf(t_new, new.T @ w, beta**-0.5),
            "noise_model": stats.norm.pdf(t, phi.T @ w, beta**-0.5),
        }

    return at


def holds(statement, at, ws):
    if "<=>" in statement:
        left, right = statement.split("<=>")
        return holds(left, at, ws) == holds(right, at, ws)
    left, relation, right = re.split(r" (=|<=|>=|~) ", statement.strip())
    a, b = (np.array([value(side, at, w) for w in ws]) for side in (left, right))
    if a.shape != b.shape:
        return False
    if "const" in statement:
        return np.allclose(a - b, (a - b)[0], rtol=1e-7, atol=1e-9)
    if relation == "~":
        return np.allclose(a / b, (a / b)[0], rtol=1e-7, atol=0)
    return {"=": np.allclose(a, b, rtol=1e-7, atol=1e-9), "<=": (a <= b + 1e-9).all(), ">=": (a >= b).all()}[relation]


def always(statement):
    rng = np.random.default_rng(3111)
    cases = [(1, False)] * 2 if "integral" in statement else [(1, False), (2, False), (5, False), (3, True), (2, False)]
    return all(holds(statement, world(rng, *case), rng.normal(size=(2, case[0], 1))) for case in cases)


@pytest.mark.parametrize("statement", STATEMENTS, ids=[f"{beat}: {text}" for text, beat in STATEMENTS.items()])
def test_what_is_shown_is_true(statement):
    assert always(statement)


@pytest.mark.parametrize(
    "statement",
    [
        "var0 <= var1",
        "S1 = S0 + { beta S0 new new ^T S0 / 1 + beta new ^T S0 new }",
        "S1 ^-1 = S0 ^-1 + root new new ^T",
        "posterior ~ prior",
        "m1 = m0 + beta S0 new surprise",
        "( w - m1 ) ^T S1 ^-1 ( w - m1 ) = ( w - m0 ) ^T S0 ^-1 ( w - m0 ) + const",
        "predictive = normal ( t | m0 ^T phi , var1 )",
        "var1 = var0 <=> phi ^T new = 0",
    ],
)
def test_a_slip_would_be_caught(statement):
    assert not always(statement)


def world_with_data(rng, n=4, size=3, beta=2.0, worth=3.0):
    """From the joint Gaussian of N targets, the next one, and the one at x. A sum is a row times a column."""
    phi, m0, t = rng.normal(size=(n + 2, size)), rng.normal(size=size), rng.normal(size=n)
    joint, start = phi @ phi.T + np.eye(n + 2) / beta, phi @ m0

    def given(count, which):
        gain = np.linalg.solve(joint[:count, :count], joint[:count, which])
        mean = start[which] + gain[:n] @ (t - start[:n])[:count]
        return gain, mean, joint[which, which] - gain @ joint[:count, which]

    bets = [given(k, k) for k in range(n)]
    z = np.array([(t[k] - mean) / variance**0.5 for k, (_, mean, variance) in enumerate(bets)])
    (kernel, mean, variance), (later, _, less) = given(n, -1), given(n + 1, -1)
    ratios = np.linspace(1e-6, 12, 20001)  # of β to its guess
    odds = stats.gamma.pdf(ratios, worth / 2, scale=2 / worth) * ratios ** (n / 2) * np.exp(-ratios * (z @ z) / 2)
    values = {
        **{"2": 2, "N": n, "beta": beta, "worth": worth, "sum": 1, "z": np.linalg.norm(z), "newest": later[-1]},
        **{"phi": phi[-1:].T, "phi_n": phi[:n].T, "t_n": t[:, None], "start_n": start[:n, None], "start": start[-1]},
        **{"kernel": kernel, "mu_all": mean, "var0": variance, "var1": less, "var_at_new": given(n, n)[2]},
        "S_all": np.eye(size) - phi[:n].T @ np.linalg.solve(joint[:n, :n], phi[:n]),
        "log_evidence": stats.multivariate_normal.logpdf(t, start[:n], joint[:n, :n]),
        "bet": [stats.norm.pdf(t[k], mean, variance**0.5) for k, (_, mean, variance) in enumerate(bets)],
        "var_unknown": np.trapezoid(odds * variance / ratios, ratios) / np.trapezoid(odds, ratios),
    }
    return lambda _: values


def test_the_formulas_about_all_the_observations_are_true():
    at = world_with_data(np.random.default_rng(35))
    assert len(WITH_DATA) == 5 and [text for text in WITH_DATA if not holds(text, at, [None])] == []
    assert not holds("mu_all = start + sum kernel t_n", at, [None])


def test_the_whole_derivation_is_on_screen():
    proof = [beat for beat in FILM.beats if beat.scene == "proof"]
    proof = proof[proof.index(FILM.beat("proof.claim")) :]
    assert all(statements(beat) for beat in proof)
    assert len({plain(source) for beat in proof for source in statements(beat)}) >= 33
    assert "var1 <= var0" in statements(proof[-1])


@pytest.mark.parametrize(("proof", "lines"), [("picture", [4]), ("short", range(8, 16))])
def test_a_shorter_proof_keeps_the_picture_and_ends_on_the_box(proof, lines):
    beats = plan(LECTURE.only("proof").vary({"view.proof": proof}), "l").beats
    full = [beat.id for beat in FILM.beats if beat.scene == "proof"]
    ids = [beat.id for beat in beats]
    assert ids[: ids.index("proof.unless")] == full[: full.index("proof.unless")] and set(ids) < set(full)
    assert len({plain(source) for beat in beats for source in statements(beat)}) in lines
    assert "var1 <= var0" in [getattr(visual, "source", "") for visual in beats[-1].cast(-1)]


def test_notation_changes_every_symbol():
    changes = {"notation.target": "y", "notation.weights": "theta", "notation.noise": "sigma"}
    lecture = LECTURE.vary(changes)
    for symbol in symbols(lecture.problem.settings.notation).values():
        assert not re.search(r"\b(beta|w|t)\b", symbol.base), symbol
    assert not [beat.id for beat in plan(lecture, "l").beats if re.search(r"β|\b[wt]\b", beat.caption)]


STATISTICS = {"notation.target": "y", "notation.weights": "beta", "notation.prior": "tau"}


def test_in_statistics_notation_each_scalar_is_written_as_what_the_steps_take_it_for():
    shown, sigma, tau = symbols(LECTURE.vary(STATISTICS).problem.settings.notation), 0.3, 1.7
    meant = {"beta": sigma**-2, "root": 1 / sigma, "noise": sigma**2, "floor": sigma**2, "alpha": tau**-2}
    for name, number in (meant | {"tau2": tau**2}).items():
        letter, power = re.fullmatch(r"(sigma|tau)\^\(?(-?\d)\)?", shown[name].base).groups()
        assert {"sigma": sigma, "tau": tau}[letter] ** int(power) == pytest.approx(number)


def test_statistics_notation_shows_the_same_true_steps_and_says_none_of_the_other_letters():
    film = plan(LECTURE.vary(STATISTICS | {"narrate": True, "voice.name": "none"}), "l")
    steps = {plain(source) for beat in film.beats for source in statements(beat) if "[" not in source}
    assert len(steps) > 33 and steps <= STATEMENTS.keys() | WITH_DATA
    for beat in film.beats:
        assert not re.search(
            r"α|alpha|(?<![’'])\b[wt]\b|β =", f"{beat.caption} {beat.script} {beat.notes}".replace("β = (", "")
        )
    assert "τ = 0.707" in film.beat("update.radius").caption and "β₀" in film.beat("update.line").caption
    assert "beta zero" in film.beat("update.line").script


@pytest.mark.parametrize(("band", "share"), [("95%", 0.95), ("99,5 %", 0.995), ("50%", 0.5)])
def test_a_band_in_percent_holds_that_share(band, share):
    film = plan(LECTURE.only("predictive").vary({"view.band": band}), "l")
    beat = film.beat("predictive.band")
    (data,) = (visual for visual in beat.cast(-1) if isinstance(visual, DataSpace))
    mean, sd = data.prediction.mean(0.3), np.sqrt(variance(LECTURE.problem, 3, 0.3))
    assert abs(np.diff(stats.norm.cdf(data.prediction.edges(0.3, data.ribbon)[:, 0], mean, sd))) == pytest.approx(share)
    assert f" {100 * share:g}% chance" in beat.caption


def on_screen(beat, kind, frame=-1):
    (visual,) = (visual for visual in FILM.beat(beat).cast(frame) if isinstance(visual, kind))
    return visual


def variance(problem, n, x):
    phi, at = np.vander(problem.x[:n], 2, increasing=True), np.array([1, x])
    return 1 / 25 + at @ np.linalg.inv(2 * np.eye(2) + 25 * phi.T @ phi) @ at


@pytest.mark.parametrize("frame", [30, 45, 60])
def test_the_probe_shows_the_variances_at_its_x(frame):
    readout = on_screen("proof.probe", Readout, frame)
    before, after = (variance(LECTURE.problem, n, readout.cursor) for n in (3, 4))
    assert readout.values() == pytest.approx((before, before - after, after))
    assert on_screen("proof.probe", VariancePlot, frame).cursor == readout.cursor


def test_the_probe_stops_where_equality_holds():
    x = on_screen("proof.equality", Readout).cursor
    assert variance(LECTURE.problem, 3, x) == pytest.approx(variance(LECTURE.problem, 4, x), abs=1e-14)


def test_dragging_moves_the_mean_but_not_the_width():
    still = on_screen("proof.observe", DataSpace)
    for frame in (55, 70, 90):
        dragged = on_screen("proof.drag", DataSpace, frame)
        phi = np.vander(dragged.x, 2, increasing=True)
        assert dragged.t[-1] != still.t[-1]
        assert dragged.belief.mean == pytest.approx(
            np.linalg.solve(2 * np.eye(2) / 25 + phi.T @ phi, phi.T @ dragged.t)
        )
        assert dragged.belief.covariance == pytest.approx(still.belief.covariance)
