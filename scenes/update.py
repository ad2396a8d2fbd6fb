"""Sequential updating, after PRML figure 3.7: each posterior is the next prior."""

import numpy as np
from manim import Animation, FadeIn, FadeOut

from seqbayes.mobjects import Observe
from seqbayes.sets.two_spaces import TwoSpaces
from seqbayes.stage.scene import LectureScene, Playable
from seqbayes.story import findings
from seqbayes.story.schedule import Arrival
from seqbayes.visuals.framing import in_view
from seqbayes.visuals.panel import Panel
from seqbayes.wording.answer import straight_line

BACKGROUND = 0.4  # the opacity of the belief while the eye should be elsewhere


class Update(LectureScene):
    scene_name = "update"

    def construct(self) -> None:
        self.spaces = TwoSpaces(self)
        self.weights, self.data, self.rule = self.spaces.weights, self.spaces.data, self.spaces.rule
        self.case = "many" if self.spaces.hidden else "one" if self.problem.prior.size == 1 else ""
        self.band_and_prior_shown = False

        self.a_point_is_a_function()
        self.the_prior()
        for arrival in self.arrivals:
            if 0 < arrival.seen <= self.settings.pacing.slow:
                self.beat("relabel", arrival.seen, case="first" if arrival.seen == 1 else "", slide=arrival.seen == 1)
                self.posterior_becomes_prior(arrival, run_time=1.5)
            self.keep_in_view(arrival)
            if arrival.pace == "slow":
                self.observe_slowly(arrival)
            else:
                self.observe_briskly(arrival)
        self.the_end()

    def a_point_is_a_function(self) -> None:
        spaces, weights, data = self.spaces, self.weights, self.data
        start, *stops = spaces.tour()
        weights.zoom(spaces.tour_view(start, stops)).at_once()
        for layer in (weights.density, weights.samples, data.samples):
            layer.set_opacity(0)
        spaces.place_probe(start)
        if spaces.hidden:
            basis = spaces.basis()
            self.open(FadeIn(basis, weights, spaces.weight_title, spaces.summary))
            a, b = (self.words.symbols["weight"].indexed(j) for j in spaces.shown)
            self.beat("basis", size=self.problem.prior.size, a=a, b=b)
            self.play(basis.draw_functions(), run_time=2)
            self.wait(1.5)
            self.beat("point", case="many", slide=True)
            self.play(FadeOut(basis), run_time=0.3)
            self.play(FadeIn(data, spaces.data_title), run_time=0.3)
        else:
            self.open(FadeIn(weights, data, spaces.weight_title, spaces.data_title, spaces.summary))
            self.beat("point", case="line" if spaces.form == "line" else "")
        self.play(FadeIn(*spaces.probes), run_time=0.5)
        for stop in stops:
            self.play(*spaces.move_probe(stop), run_time=1.1)
        self.wait(0.5)

    def the_prior(self) -> None:
        spaces, weights, data = self.spaces, self.weights, self.data
        self.beat("prior", case=self.case if spaces.sees_belief(0) else "outside", slide=True)
        self.play(FadeOut(*spaces.probes), run_time=0.4)
        appear = FadeIn(weights.density, self.rule, spaces.count, *spaces.bars)
        self.play(appear, self.rule.light("prior"), spaces.contour_legend(), run_time=1.2)
        if weights.panel is not spaces.home:
            spaces.zoom(spaces.home)
        self.picks = spaces.picks() if self.settings.view.curves else ()
        if not self.settings.view.curves:
            return
        self.beat("samples", case="outside" if data.visual.misses_samples else self.case, size=self.problem.prior.size)
        self.play(FadeIn(weights.samples), run_time=0.7)
        self.play(FadeIn(data.samples), spaces.data_legend("thin", "muted", "samples"), run_time=0.9)
        for sample in self.picks:
            self.play(weights.pick(sample), data.pick(sample), run_time=0.4)
            self.wait(0.5)

    def observe_slowly(self, arrival: Arrival) -> None:
        weights, data, n = self.weights, self.data, arrival.stop
        band = weights.likelihood(arrival)
        seen = in_view(data.panel, np.array([self.problem.x[n - 1], self.problem.t[n - 1]]))
        self.beat("arrive", n, case="outside" if not seen else "first" if n == 1 else "", slide=True, n=n)
        self.arrive(arrival, run_time=1.0)
        says_something = len(band.normals) > 0
        if not says_something:
            self.beat("band", n, case="flat")
        elif n == 1:
            self.first_band(arrival)
        else:
            self.beat("band", n, case=self.case if self.spaces.sees_band(band) else "outside")
            self.show_band(arrival, run_time=1.2)
        self.beat("posterior", n, case=self.effect_of(n), slide=n == 1)
        if n == 1 and says_something:
            self.play(FadeIn(weights.density, weights.samples, data.samples), self.rule.light("prior"), run_time=0.7)
        self.absorb(arrival, run_time=3.0)
        self.wait(1.0)

    def effect_of(self, n: int) -> str:
        """What the nth observation does to the belief."""
        history = self.problem.history
        if not self.spaces.sees_belief(n):
            return "outside"
        if n == 1:
            return "conflict" if findings.surprise(self.problem, 0) > findings.SURPRISING else "first"
        if findings.narrowing(history[n - 1], history[n], self.spaces.shown) < findings.VISIBLE:
            return "slight"
        return "repeated" if self.one_x(n) else "" if self.settings.view.curves else "bare"

    def first_band(self, arrival: Arrival) -> None:
        """All the exact fits lie on a straight track; the noise widens it."""
        spaces, weights, prior = self.spaces, self.weights, self.problem.prior
        band = weights.likelihood(arrival)
        track = spaces.track(band)
        centre = band.crest(prior.mean[list(spaces.shown)]) if track is None else track.mean(axis=0)
        if track is not None:
            self.beat("track", case=self.case)
            start, end, middle = (prior.conditional_mean(spaces.shown, point) for point in (*track, centre))
            spaces.place_probe(start)
            self.play(weights.start_track(track[0]), FadeIn(*spaces.probes), *self.set_prior_aside(), run_time=0.6)
            self.play(weights.draw_track(track), *spaces.move_probe(end), run_time=3.0)
            self.play(*spaces.move_probe(middle), run_time=1.1)

        case = self.case if track is None else f"first-{self.case}".rstrip("-")
        self.beat("band", 1, case=case if spaces.sees_band(band) else "outside", slide=True)
        self.play(
            weights.show_likelihood(arrival, noise=False),
            FadeOut(weights.track),
            self.rule.light("likelihood"),
            *self.set_prior_aside(),
            run_time=0.5,
        )
        self.play(weights.widen_band(), self.data.show_noise(), run_time=1.6)
        if track is not None and not spaces.hidden:  # from edge to edge of the band is from end to end of the error bar
            across = np.linalg.pinv(band.normals)[:, 0]
            for side in (1, -1):
                self.play(
                    *spaces.move_probe(prior.conditional_mean(spaces.shown, centre + side * across)), run_time=0.8
                )
        self.wait(0.5)
        self.play(FadeOut(*spaces.probes), run_time=0.3)

    def set_prior_aside(self) -> list[Playable]:
        return [
            self.weights.density.animate.set_opacity(BACKGROUND),
            self.weights.samples.animate.set_opacity(BACKGROUND / 2),
            self.data.samples.animate.set_opacity(BACKGROUND / 2),
            self.rule.unlight("prior"),
        ]

    def observe_briskly(self, arrival: Arrival) -> None:
        first_of_its_pace = next(a for a in self.arrivals if a.pace == arrival.pace) is arrival
        self.beat("observe" if arrival.pace == "brisk" else "batch", arrival.stop, slide=first_of_its_pace)
        if arrival.seen > self.settings.pacing.slow:
            self.posterior_becomes_prior(arrival, run_time=0.6)
        self.arrive(arrival, run_time=0.5)
        self.show_band(arrival, run_time=0.4)
        self.absorb(arrival, run_time=1.2)
        self.wait(0.2)

    def arrive(self, arrival: Arrival, run_time: float) -> None:
        if self.picks and not arrival.seen:
            self.play(FadeOut(self.weights.picks, self.data.picks), run_time=0.4)
        self.play(self.data.drop(arrival), self.spaces.count.count_to(arrival.stop), run_time=run_time)

    def show_band(self, arrival: Arrival, run_time: float) -> None:
        self.play(
            self.weights.show_likelihood(arrival),
            self.data.show_noise(),
            self.rule.light("likelihood"),
            run_time=run_time,
        )

    def absorb(self, arrival: Arrival, run_time: float) -> None:
        """The prior stays behind as an outline."""
        legend = [] if arrival.seen else [self.spaces.outline_legend()]
        morph = Observe(*self.spaces.plots)
        self.play(self.weights.show_outline(), morph, self.rule.light("posterior"), *legend, run_time=run_time)
        self.band_and_prior_shown = True

    def posterior_becomes_prior(self, arrival: Arrival, run_time: float) -> None:
        recolored = [plot.recolor("prior") for plot in self.spaces.plots]
        self.play(*self.put_away(), *recolored, self.rule.pass_on(self.spaces.rule_for(arrival)), run_time=run_time)

    def put_away(self) -> list[Animation]:
        """The band and the old prior leave, and the newest points join the others."""
        self.band_and_prior_shown = False
        return [FadeOut(self.weights.band), FadeOut(self.weights.outline), self.data.settle()]

    def keep_in_view(self, arrival: Arrival) -> None:
        spaces, band = self.spaces, self.weights.likelihood(arrival)
        mean = self.problem.history[arrival.stop].mean[list(spaces.shown)]
        crest = [band.crest(mean)] if len(band.normals) == 1 and not spaces.hidden else []
        self.zoom(spaces.better_view(arrival.seen, arrival.stop, crest), arrival.seen)

    def zoom(self, panel: Panel | None, n: int) -> None:
        if panel:
            old = self.weights.panel
            ratios = panel.x.span / old.x.span, panel.y.span / old.y.span
            closer = min(ratios) < 0.8 and max(ratios) < 1.05
            self.beat("zoom", n, case=("one" if self.case == "one" else "") if closer else "follow")
            self.settle()
            self.spaces.zoom(panel)

    def settle(self) -> None:
        """Leave the posterior on its own."""
        if self.band_and_prior_shown:
            self.play(*self.put_away(), self.rule.unlight("likelihood"), self.rule.unlight("prior"), run_time=0.4)

    def the_end(self) -> None:
        spaces, problem, n = self.spaces, self.problem, self.problem.n
        truth = [] if problem.truth_weights is None else [problem.truth_weights[list(spaces.shown)]]
        self.zoom(spaces.better_view(n, n, truth), n)
        if self.one_x(n) and findings.pins_down(problem, problem.x[0]):
            self.beat("end", case="repeated", slide=True)
            self.settle()
            self.play(self.weights.show_outline(problem.prior), spaces.outline_legend())
            self.band_and_prior_shown = True
            self.wait(2.0)
        elif not problem.truth:
            self.beat("end", case="" if n else "empty", slide=True)
            self.settle()
            self.play(spaces.contour_legend(), run_time=0.4)
        if problem.truth:
            given = self.settings.data.points is not None or self.settings.data.file is not None
            case = "inexpressible" if not truth else "outside" if not spaces.sees(truth[0]) else "given" * given
            self.beat("truth", case=case, slide=True)
            self.settle()
            self.play(
                FadeIn(self.weights.truth, self.data.truth, *(bars.truth for bars in spaces.bars)),
                spaces.contour_legend(),
                spaces.data_legend("dashed", "truth", "truth"),
            )
        if spaces.form == "line" and n:
            self.the_answer()
        self.wait(2.0)
        self.loop(self.weights.wander(), self.data.wander())

    def the_answer(self) -> None:
        case, values = straight_line(self.problem, self.words)
        self.beat("answer", case=case, slide=False, **values)
        self.spaces.place_probe(self.problem.history[-1].mean)
        self.play(FadeIn(*self.spaces.probes), run_time=0.5)

    def one_x(self, n: int) -> bool:
        """Whether the first n observations, of which there are several, all measure the same direction of several."""
        return n > 1 and self.case != "one" and not np.ptp(self.problem.x[:n])
