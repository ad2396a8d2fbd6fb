"""Sequential updating, after PRML figure 3.7: each posterior is the next prior."""

from typing import Any

import numpy as np

from seqbayes.stage import findings
from seqbayes.stage.actor import Change
from seqbayes.stage.scene import LectureScene
from seqbayes.stage.schedule import Arrival, arrivals
from seqbayes.stage.script import Script
from seqbayes.stage.twin import Twin
from seqbayes.visuals.bayes_rule import bayes_rule
from seqbayes.visuals.framing import in_view
from seqbayes.visuals.panel import Panel
from seqbayes.wording.answer import straight_line
from seqbayes_core import Likelihood

BACKGROUND = 0.4  # the opacity of the belief while the eye should be elsewhere


class UpdateScript(Script):
    def write(self) -> None:
        self.arrivals = list(arrivals(self.problem.n, self.settings.pacing.slow, self.settings.pacing.brisk))
        self.twin = Twin(self, self.arrivals)
        self.rule = self.add(bayes_rule(self.look, self.words, 0, self.arrivals[0].stop if self.arrivals else 1))
        self.case = "many" if self.twin.hidden else "one" if self.problem.prior.size == 1 else ""

        self.a_point_is_a_function()
        self.the_prior()
        for arrival in self.arrivals:
            if 0 < arrival.seen <= self.settings.pacing.slow:
                self.beat("relabel", arrival.seen, case="first" if arrival.seen == 1 else "", slide=arrival.seen == 1)
                self.posterior_becomes_prior(arrival, seconds=1.5)
            self.keep_in_view(arrival)
            if arrival.pace == "slow":
                self.observe_slowly(arrival)
            else:
                self.observe_briskly(arrival)
        self.the_end()

    def a_point_is_a_function(self) -> None:
        twin = self.twin
        start, *stops = twin.tour()
        close = twin.framed(
            [start[list(twin.shown)] + 1.7 * (w - start)[list(twin.shown)] * s for w in stops for s in (1, -1)]
        )
        astray = not all(twin.sees(w[list(twin.shown)]) for w in (start, *stops))
        if astray or close.x.span < twin.home.x.span / 2 or close.y.span < twin.home.y.span / 8:
            twin.weights.set(panel=close)
        twin.set(belief_shown=0.0, samples_shown=0.0, probe=start)
        furniture = [twin.weights.show(), twin.weight_title.show(), twin.summary.show()]
        if twin.hidden:
            basis = self.add(self.views.basis_plot(twin.data.now.panel, twin.shown))
            self.open(basis.show(), *furniture)
            a, b = (self.words.symbols["weight"].indexed(j) for j in twin.shown)
            self.beat("basis", size=self.problem.prior.size, a=a, b=b)
            self.play(basis.to(drawn=1.0), seconds=2)
            self.hold(1.5)
            self.beat("point", case="many", slide=True)
            self.play(basis.hide(), seconds=0.3)
            self.play(twin.data.show(), twin.data_title.show(), seconds=0.3)
        else:
            self.open(twin.data.show(), twin.data_title.show(), *furniture)
            self.beat("point", case="line" if twin.form == "line" else "")
        self.play(*twin.to(probe_shown=1.0), seconds=0.5)
        for weights in stops:
            self.play(*twin.to(probe=weights), seconds=1.1)
        self.hold(0.5)

    def the_prior(self) -> None:
        twin = self.twin
        self.beat("prior", case=self.case if twin.sees_belief(0) else "outside", slide=True)
        self.play(*twin.to(probe_shown=0.0), seconds=0.4)
        appear = [twin.weights.to(belief_shown=1.0), self.rule.to(opacity=1.0, prior=1.0), twin.count.show()]
        appear += [twin.bars.show()] if twin.bars else []
        self.play(*appear, twin.contours(), seconds=1.2)
        if twin.weights.now.panel is not twin.home:
            twin.zoom(twin.home)
        if not self.settings.view.curves:
            return
        self.beat(
            "samples", case="outside" if twin.data.now.misses_samples else self.case, size=self.problem.prior.size
        )
        self.play(twin.weights.to(samples_shown=1.0), seconds=0.7)
        self.play(twin.data.to(samples_shown=1.0), twin.data_legend("thin", "muted", "samples"), seconds=0.9)
        twin.set(picks=twin.picks())
        for count in range(len(twin.data.now.picks)):
            self.play(*twin.to(picked=count + 1.0), seconds=0.4)
            self.hold(0.5)

    def observe_slowly(self, arrival: Arrival) -> None:
        twin, n = self.twin, arrival.stop
        band = self.views.likelihood(arrival.seen, arrival.stop)
        seen = in_view(twin.data.now.panel, np.array([self.problem.x[n - 1], self.problem.t[n - 1]]))
        self.beat("arrive", n, case="outside" if not seen else "first" if n == 1 else "", slide=True, n=n)
        self.arrive(arrival, seconds=1.0)
        if not len(band.normals):
            self.beat("band", n, case="flat")
        elif n == 1:
            self.first_band(band)
        else:
            self.beat("band", n, case=self.case if twin.sees_band(band) else "outside")
            self.show_band(band, seconds=1.2)
        self.beat("posterior", n, case=self.effect_of(n), slide=n == 1)
        if twin.weights.now.belief_shown < 1:
            self.play(*twin.to(belief_shown=1.0, samples_shown=1.0), self.rule.to(prior=1.0), seconds=0.7)
        self.absorb(arrival, seconds=3.0)
        self.hold(1.0)

    def effect_of(self, n: int) -> str:
        """What the nth observation does to the belief."""
        history = self.problem.history
        if not self.twin.sees_belief(n):
            return "outside"
        if n == 1:
            return "conflict" if findings.surprise(self.problem, 0) > findings.SURPRISING else "first"
        if findings.narrowing(history[n - 1], history[n], self.twin.shown) < findings.VISIBLE:
            return "slight"
        return "repeated" if self.one_x(n) else "" if self.settings.view.curves else "bare"

    def first_band(self, band: Likelihood) -> None:
        """All the exact fits lie on a straight track; the noise widens it."""
        twin, prior = self.twin, self.problem.prior
        track = twin.track(band)
        centre = band.crest(prior.mean[list(twin.shown)]) if track is None else track.mean(axis=0)
        aside: dict[str, Any] = {"belief_shown": BACKGROUND, "samples_shown": BACKGROUND / 2}
        if track is not None:
            self.beat("track", case=self.case)
            twin.set(probe=prior.conditional_mean(twin.shown, track[0]))
            twin.weights.set(track=track[[0, 0]])
            self.play(*twin.to({"track_shown": 1.0}, probe_shown=1.0, **aside), self.rule.to(prior=0.0), seconds=0.6)
            self.play(*twin.to({"track": track}, probe=prior.conditional_mean(twin.shown, track[1])), seconds=3.0)
            self.play(*twin.to(probe=prior.conditional_mean(twin.shown, centre)), seconds=1.1)

        case = self.case if track is None else f"first-{self.case}".rstrip("-")
        self.beat("band", 1, case=case if twin.sees_band(band) else "outside", slide=True)
        twin.weights.set(band=band, band_width=0.0)
        lit = self.rule.to(likelihood=1.0, prior=0.0)
        self.play(*twin.to({"band_shown": 1.0, "track_shown": 0.0}, **aside), lit, seconds=0.5)
        self.play(twin.weights.to(band_width=1.0), twin.data.to(noise_bar=1.0), seconds=1.6)
        if track is not None and not twin.hidden:  # from edge to edge of the band is from end to end of the error bar
            across = np.linalg.pinv(band.normals)[:, 0]
            for side in (1, -1):
                self.play(*twin.to(probe=prior.conditional_mean(twin.shown, centre + side * across)), seconds=0.8)
        self.hold(0.5)
        self.play(*twin.to(probe_shown=0.0), seconds=0.3)

    def observe_briskly(self, arrival: Arrival) -> None:
        first_of_its_pace = next(a for a in self.arrivals if a.pace == arrival.pace) is arrival
        self.beat("observe" if arrival.pace == "brisk" else "batch", arrival.stop, slide=first_of_its_pace)
        if arrival.seen > self.settings.pacing.slow:
            self.posterior_becomes_prior(arrival, seconds=0.6)
        self.arrive(arrival, seconds=0.5)
        self.show_band(self.views.likelihood(arrival.seen, arrival.stop), seconds=0.4)
        self.absorb(arrival, seconds=1.2)
        self.hold(0.2)

    def arrive(self, arrival: Arrival, seconds: float) -> None:
        twin, problem = self.twin, self.problem
        if twin.data.now.picked and twin.data.now.picks_shown:
            self.play(*twin.to(picks_shown=0.0), seconds=0.4)
        twin.data.set(
            x=problem.x[: arrival.stop],
            t=problem.t[: arrival.stop],
            settled=arrival.seen,
            arrival=0.0,
            fresh=1.0,
            noise_bar=0.0,
        )
        self.play(twin.data.to(arrival=1.0), twin.counted(arrival.stop), seconds=seconds)

    def show_band(self, band: Likelihood, seconds: float) -> None:
        twin = self.twin
        twin.weights.set(band=band)
        self.play(
            twin.weights.to(band_shown=1.0), twin.data.to(noise_bar=1.0), self.rule.to(likelihood=1.0), seconds=seconds
        )

    def absorb(self, arrival: Arrival, seconds: float) -> None:
        """Every frame of this is a true posterior: prior × likelihood^τ."""
        twin = self.twin
        twin.weights.set(ghost=twin.weights.now.belief)
        morph = twin.to({"ghost_shown": 1.0}, belief=self.problem.history[arrival.stop], color=self.look.posterior)
        key = [] if arrival.seen else [twin.old_prior()]
        self.play(*morph, *key, self.rule.to(posterior=1.0), seconds=seconds)

    def posterior_becomes_prior(self, arrival: Arrival, seconds: float) -> None:
        following = bayes_rule(self.look, self.words, arrival.seen, arrival.stop).but(prior=1.0)
        moving = self.rule.now.but(following=following.terms)
        moved = moving.but(progress=1.0, posterior=0.0, likelihood=0.0, prior=1.0)
        self.play(*self.clear(color=self.look.prior), Change(self.rule, moving, moved, following), seconds=seconds)

    def clear(self, **fields: Any) -> list[Change]:
        """The band and the old prior leave, and the newest points join the others."""
        return self.twin.to({"band_shown": 0.0, "ghost_shown": 0.0}, {"fresh": 0.0}, **fields)

    def keep_in_view(self, arrival: Arrival) -> None:
        twin, band = self.twin, self.views.likelihood(arrival.seen, arrival.stop)
        mean = self.problem.history[arrival.stop].mean[list(twin.shown)]
        crest = [band.crest(mean)] if len(band.normals) == 1 and not twin.hidden else []
        self.zoom(twin.better_view(arrival.seen, arrival.stop, crest), arrival.seen)

    def zoom(self, panel: Panel | None, n: int) -> None:
        if panel:
            old = self.twin.weights.now.panel
            ratios = panel.x.span / old.x.span, panel.y.span / old.y.span
            closer = min(ratios) < 0.8 and max(ratios) < 1.05
            self.beat("zoom", n, case=("one" if self.case == "one" else "") if closer else "follow")
            self.settle()
            self.twin.zoom(panel)

    def settle(self) -> None:
        """Leave the posterior on its own."""
        if self.twin.weights.now.ghost_shown:
            self.play(*self.clear(), self.rule.to(likelihood=0.0, prior=0.0), seconds=0.4)

    def the_end(self) -> None:
        twin, problem, n = self.twin, self.problem, self.problem.n
        truth = [] if problem.truth_weights is None else [problem.truth_weights[list(twin.shown)]]
        self.zoom(twin.better_view(n, n, truth), n)
        if self.one_x(n) and findings.pins_down(problem, problem.x[0]):
            self.beat("end", case="repeated", slide=True)
            self.settle()
            twin.weights.set(ghost=problem.prior)
            self.play(twin.weights.to(ghost_shown=1.0), twin.old_prior())
            self.hold(2.0)
        elif not problem.truth:
            self.beat("end", case="" if n else "empty", slide=True)
            self.settle()
            self.play(twin.contours(), seconds=0.4)
        if problem.truth:
            given = self.settings.data.points is not None or self.settings.data.file is not None
            case = "inexpressible" if not truth else "outside" if not twin.sees(truth[0]) else "given" if given else ""
            self.beat("truth", case=case, slide=True)
            self.settle()
            self.play(*twin.to(truth_shown=1.0), twin.contours(), twin.data_legend("dashed", "truth", "truth"))
        if twin.form == "line" and n:
            self.the_answer()
        self.hold(2.0)
        self.loop(*twin.to(draws=twin.data.now.draws.but(turn=1.0)))

    def the_answer(self) -> None:
        case, values = straight_line(self.problem, self.words)
        self.beat("answer", None, case=case, slide=False, **values)
        self.twin.set(probe=self.problem.history[-1].mean)
        self.play(*self.twin.to(probe_shown=1.0), seconds=0.5)

    def one_x(self, n: int) -> bool:
        """Whether the first n observations, of which there are several, all measure the same direction of several."""
        return n > 1 and self.case != "one" and not np.ptp(self.problem.x[:n])


class Update(LectureScene):
    script = UpdateScript
