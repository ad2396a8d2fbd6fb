"""The predictive ribbon, and its variance sinking to the noise, after PRML figures 3.8 and 3.9."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from manim import Animation, FadeIn, FadeOut

from seqbayes.lecture.settings.entries import Abridgeable
from seqbayes.mobjects import Observe
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.plots import PlotMobject
from seqbayes.passages.cutting import Cutting
from seqbayes.passages.stacking import stack_the_basis
from seqbayes.sets.prediction_plots import PredictionPlots
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.story.schedule import Arrival
from seqbayes.story.step import telling_step
from seqbayes.visuals.belief_view import Draws
from seqbayes.wording.phrase import Phrase, number


class Predictive(LectureScene):
    scene_name = "predictive"
    Options = Abridgeable  # the short telling has only the ribbon and its variance

    @cached_property
    def heading(self) -> Phrase:
        return self.words("predictive-again") if self.again else super().heading

    @property
    def again(self) -> bool:
        """Whether it follows a proof about another basis."""
        proved = self.previous is not None and self.previous.name == "proof"
        return bool(
            self.previous and proved and self.previous.model.basis != self.model.basis and self.model.basis.size > 2
        )

    def construct(self) -> None:
        short = self.options.short
        self.start = 0 if short else telling_step(self.problem).n
        self.plots = plots = PredictionPlots(self, self.start, wide=short)
        self.data, self.variance, self.dressing = plots.data, plots.variance, plots.dressing
        self.beliefs: list[PlotMobject[Any]] = [self.data, self.variance, *([] if short else [plots.shadow])]
        self.surprised = self.pinched = False

        self.the_bundle()
        if short:
            self.the_ribbon_at_once()
        else:
            cutting = Cutting(self, plots)
            cutting.the_bell()
            cutting.the_ribbon(self.ribbon_words)
            cutting.the_shadow()
        self.the_variance()
        if self.problem.n:
            self.replay()
        if short and self.again:
            self.play(self.data.settle(), self.variance.settle(), run_time=0.35)
        else:
            self.the_slice()
        self.the_verdict()

    def the_bundle(self) -> None:
        plots, data, dressing, n = self.plots, self.data, self.dressing, self.start
        alone = self.options.short or plots.shadow.heights
        shown: list[PlotMobject[Any]] = [data] if alone else [data, plots.shadow]
        stage: list[LectureMobject[Any]] = [*shown, dressing.count, *(() if alone else plots.titles)]
        if alone:
            data.glide(self.layout.plots).at_once()
        if self.follows("update", directly=True) and self.problem.n:
            self.rewind(stage, shown)
            return
        if dressing.form == "any":
            weights = (
                self.problem.history[-1].mean
                if self.problem.n
                else Draws(self.settings.seed, 1).weights(self.problem.prior)[0]
            )
            stack_the_basis(self, dressing, weights, "again" if self.again else "")
        else:
            self.carry_on(*stage)
            self.beat("basis", case=dressing.form)
            self.play(dressing.say(f"features-{dressing.form}"))
        case = "outside" if data.visual.misses_samples else "after" if n else ""
        self.beat("samples", case=case if self.settings.view.curves else "bare", n=n)
        self.play(
            FadeIn(dressing.model, *dressing.constants, *(new for new in stage if new not in self.mobjects)),
            dressing.say(None),
            run_time=0.6,
        )

    def rewind(self, stage: list[LectureMobject[Any]], shown: list[PlotMobject[Any]]) -> None:
        """From where `update` has left off."""
        shadow, dressing, home = self.plots.shadow, self.dressing, self.plots.shadow.panel
        Observe(*shown, n=self.problem.n).at_once()
        dressing.count.count_to(self.problem.n).at_once()
        zooms = [shadow.zoom(home)] * (shadow in shown)
        if zooms:
            shadow.fit(self.problem.history[-1], margin=2.5).at_once()
        self.carry_on(*stage)
        self.beat("samples", case="rewound", n=self.start)
        self.play(FadeIn(dressing.model, *dressing.constants), *zooms)
        self.play(Observe(*shown, n=self.start), dressing.count.count_to(self.start), run_time=2.5, cue="rewind")

    @property
    def ribbon_words(self) -> dict[str, Any]:
        return {"width": self.settings.view.ribbon, "share": self.plotter.ribbon_share}

    def the_ribbon_at_once(self) -> None:
        self.beat("band", case="short", **self.ribbon_words)
        plots, data = self.plots, self.data
        self.play(FadeIn(data.ribbon, plots.legend), data.samples.animate.set_opacity(0.5))
        if self.problem.truth:
            self.beat("truth", case="again" * self.again)
            self.play(FadeIn(data.truth), plots.legend.swap_for(plots.data_legend(truth=True).visual))

    def the_variance(self) -> None:
        plots, variance, short = self.plots, self.variance, self.options.short
        self.beat("variance", slide=True)
        self.play(self.data.glide(plots.upper, x_numbered=False), run_time=0.9)
        variance.parts_at_cursor.set_opacity(float(not short))
        law = self.dressing.say("law-short" if short else "law")
        self.play(FadeIn(variance), law, cue="plot")
        if not short:
            self.wait(2.0)
            self.cue("doubt")
            plots.go(plots.cut, run_time=2.5)

    def replay(self) -> None:
        plots, data, variance, shadow = self.plots, self.data, self.variance, self.plots.shadow
        if not self.options.short:
            self.beat("replay", slide=True)
            marks = data.cursor, data.doubt, variance.parts_at_cursor, shadow.ruler, shadow.reading
            self.play(FadeOut(*marks), self.dressing.say("law-short"), run_time=0.4)
            usual = replace(data.panel, y=self.plotter.from_the_start(data.panel.box).y)
            zooms = data.zoom(usual), variance.zoom(plots.variance_view(0)), self.follow(0)
            self.play(*zooms, run_time=0.9)
            self.play(Observe(*self.beliefs, n=0), self.dressing.count.count_to(0), run_time=1.6, cue="replay")
        for arrival in self.arrivals:
            self.observe(arrival)

    def observe(self, arrival: Arrival) -> None:
        problem, data, variance, x = self.problem, self.data, self.variance, self.problem.x[arrival.new]
        outlier = x.size == 1 and not self.surprised and findings.surprise(problem, arrival.seen) > findings.SURPRISING
        self.surprised |= outlier
        slow, pull = arrival.pace == "slow" or outlier, findings.pull(problem, problem.history[arrival.seen], x[0])
        case = self.answer_to_outlier(arrival.seen, pull) if outlier else self.effect_of(arrival)
        self.beat("observe", arrival.stop, case=case, slide=outlier, share=number(100 * pull, 2))
        if arrival.seen:
            self.play(data.settle(), variance.settle(), run_time=0.35)

        variance.gap.set_opacity(0.4)
        count = self.dressing.count.count_to(arrival.stop)
        self.play(data.drop(arrival), variance.expect(arrival), count, run_time=0.9 if slow else 0.45)
        self.play(Observe(*self.beliefs), run_time=1.8 if slow else 1.0, cue="update")
        self.wait(2.5 if outlier else 0.6 if slow else 0.1)
        self.keep_in_view(arrival.stop)

    def keep_in_view(self, n: int) -> None:
        if closer := self.plots.closer_view():
            self.beat("zoom", n)
            self.play(self.data.settle(), self.variance.settle(), run_time=0.35)
            self.play(self.variance.zoom(closer), *([] if self.options.short else [self.follow(n)]), run_time=1.4)

    def follow(self, n: int) -> Animation:
        """The left plot takes in the beliefs from n observations on. Two heights are about their own means."""
        shadow, history = self.plots.shadow, self.problem.history
        later = [] if shadow.heights else [history[arrival.stop] for arrival in self.arrivals if arrival.stop > n]
        return shadow.fit(history[n], *later, margin=0.7)

    def effect_of(self, arrival: Arrival) -> str:
        """What these observations do to the variance."""
        history, grid = self.problem.history, self.variance.panel.grid
        if findings.sinking(self.problem, history[arrival.seen], history[arrival.stop], grid) < findings.VISIBLE:
            return "slight"
        drops = np.subtract(*(self.model.variance(history[n], grid) for n in arrival[:2]))
        if arrival.seen and drops.max() < 0.04 * self.variance.panel.y.span:
            return "little"
        if arrival.pace == "batch":
            return "batch"
        if (
            arrival.seen
            and not self.pinched
            and self.options.short
            and findings.pinches(self.problem, arrival.stop, grid)
        ):
            self.pinched = True
            return "pinch"
        return "first" if not arrival.seen else ""

    def answer_to_outlier(self, seen: int, pull: float) -> str:
        """The mean jumps if it moves by half a standard deviation. At the point, the variance loses the share pull²."""
        if pull * findings.surprise(self.problem, seen) < 0.5:
            return "outlier-resisted"
        return "outlier" if pull**2 > findings.VISIBLE else "outlier-steady"

    def the_slice(self) -> None:
        plots, data, variance, final = self.plots, self.data, self.variance, self.problem.history[-1]
        self.beat("slice", slide=True)
        x = np.linspace(*plots.sweep, 200)[12:-12]
        variances, stated = self.model.variance(final, x), self.settings.view.slice_at
        interest = findings.misses(self.problem, x) if findings.blame(self.problem) else variances
        clear = np.abs(x[:, None] - self.problem.x[:500]).min(axis=1, initial=np.inf) > 0.025 * np.ptp(
            x
        )  # of the points
        interest = np.where(clear | ~clear.any(), interest, 0)
        stop = float(
            plots.as_shown(x[np.argmax(interest)]) if stated is None else np.clip(stated, *variance.panel.x.range)
        )
        marks = data.cursor, data.spread, variance.parts_at_cursor
        self.play(data.settle(), variance.settle(), self.dressing.say(None), FadeOut(*marks, data.doubt), run_time=0.4)
        numbers = plots.readout(self.layout.header._replace(top=80))
        start = float(x[np.argmin(variances)])
        self.play(*plots.move_cursor(start), run_time=0.3)
        plots.place_cursor(start)
        legend = plots.legend.swap_for(plots.data_legend(truth=True).visual)
        self.play(FadeIn(*marks, numbers, data.truth), legend, run_time=0.6, cue="slice")
        self.wait(1.5)
        self.cue("move")
        plots.go(stop, run_time=2.5)
        self.wait(1.0)

    def the_verdict(self) -> None:
        cases = {
            "model": "wrong",
            "prior": "held",
            "unknown": "missed",
            None: "surprised" if self.surprised else "again" * self.again,
        }
        self.beat("end", case=cases[findings.blame(self.problem)])
        self.wait(3.0)
        if self.problem.n and not (self.options.short or self.follows("proof")):
            self.beat("always")
            self.wait(4.0)
        self.loop(self.data.wander())
