"""The predictive ribbon, and its variance sinking to the noise, after PRML figures 3.8 and 3.9."""

import numpy as np
from manim import FadeIn, FadeOut
from scipy.special import erf

from seqbayes.mobjects import Observe
from seqbayes.sets.prediction_plots import PredictionPlots
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.story.schedule import Arrival
from seqbayes.wording.phrase import number


class Predictive(LectureScene):
    scene_name = "predictive"

    def construct(self) -> None:
        self.plots = PredictionPlots(self)
        self.data, self.variance = self.plots.data, self.plots.variance
        self.surprised = False

        self.the_basis()
        self.the_ribbon()
        self.the_variance()
        for arrival in self.arrivals:
            self.observe(arrival)
        self.the_slice()
        self.the_verdict()

    def the_basis(self) -> None:
        plots, size = self.plots, self.problem.prior.size
        self.open(FadeIn(plots.basis, plots.model))
        self.beat("basis", case="one" if size == 1 else "", size=size)
        self.play(plots.basis.draw_functions(), run_time=2.0)
        self.wait(1.0)

    def the_ribbon(self) -> None:
        plots, data, view = self.plots, self.data, self.settings.view
        share = number(100 * float(erf(view.band / 2**0.5)), 2 if view.band < 2.5 else 4)
        case = "outside" if data.visual.misses_samples else ""
        self.beat("samples" if view.curves else "band", case=case, slide=True, width=view.band, share=share)
        self.play(FadeOut(plots.basis, plots.model), run_time=0.4)
        data.samples.set_opacity(0.5)
        data.truth.set_opacity(1)
        self.variance.curve.set_opacity(0)
        self.play(FadeIn(data, self.variance, plots.count, plots.data_legend()), run_time=0.6)
        if view.curves:
            self.beat("band", width=view.band, share=share)
        self.play(FadeIn(data.ribbon))

    def the_variance(self) -> None:
        self.beat("variance")
        self.legend = self.plots.variance_legend()
        law = self.plots.law("var0 = noise + phi.l ^T S0 phi.r")
        self.play(FadeIn(law, self.legend, self.variance.curve), run_time=0.8)

    def observe(self, arrival: Arrival) -> None:
        problem, data, variance, x = self.problem, self.data, self.variance, self.problem.x[arrival.new]
        outlier = x.size == 1 and not self.surprised and findings.surprise(problem, arrival.seen) > findings.SURPRISING
        self.surprised |= outlier
        slow, pull = arrival.pace == "slow" or outlier, findings.pull(problem, problem.history[arrival.seen], x[0])
        case = self.answer_to_outlier(arrival.seen, pull) if outlier else self.effect_of(arrival)
        self.beat("observe", arrival.stop, case=case, slide=not arrival.seen or outlier, share=number(100 * pull, 2))

        variance.gap.set_opacity(0.4)
        count = self.plots.count.count_to(arrival.stop)
        self.play(data.drop(arrival), variance.expect(arrival), count, run_time=0.9 if slow else 0.45)
        self.play(Observe(data, variance), run_time=1.8 if slow else 1.0)
        self.wait(2.5 if outlier else 0.6 if slow else 0.1)
        self.play(data.settle(), variance.settle(), run_time=0.35)
        if closer := self.plots.closer_view():
            self.beat("zoom", arrival.stop)
            self.play(variance.zoom(closer), run_time=1.4)

    def effect_of(self, arrival: Arrival) -> str:
        """What these observations do to the variance."""
        history, grid = self.problem.history, self.variance.panel.grid
        if findings.sinking(self.problem, history[arrival.seen], history[arrival.stop], grid) < findings.VISIBLE:
            return "slight"
        if arrival.pace == "batch":
            return "batch"
        return "first" if not arrival.seen else ""

    def answer_to_outlier(self, seen: int, pull: float) -> str:
        """The mean jumps if it moves by half a standard deviation. At the point, the variance loses the share pull²."""
        if pull * findings.surprise(self.problem, seen) < 0.5:
            return "outlier-resisted"
        return "outlier" if pull**2 > findings.VISIBLE else "outlier-steady"

    def the_slice(self) -> None:
        data, variance = self.data, self.variance
        self.beat("slice", slide=True)
        inner = variance.panel.grid[40:-40]
        variances = self.model.variance(self.problem.history[-1], inner)
        stated = self.settings.view.slice_at
        start = float(inner[np.argmin(variances)])
        stop = float(inner[np.argmax(variances)] if stated is None else np.clip(stated, *variance.panel.x.range))
        numbers = self.plots.readout()
        for plot in (data, variance, numbers):
            plot.move_cursor(start).at_once()
        self.play(FadeOut(self.legend), run_time=0.3)
        self.play(FadeIn(data.cursor, variance.parts_at_cursor, numbers), run_time=0.6)
        self.wait(1.5)
        self.play(data.move_cursor(stop), variance.move_cursor(stop), numbers.move_cursor(stop), run_time=2.5)
        self.wait(1.0)

    def the_verdict(self) -> None:
        cases = {"model": "wrong", "prior": "held", "unknown": "missed", None: "surprised" if self.surprised else ""}
        self.beat("end", case=cases[findings.blame(self.problem)])
        self.wait(3.0)
        self.loop(self.data.wander())
