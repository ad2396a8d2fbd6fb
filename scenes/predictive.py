"""The predictive band, and its variance sinking to the noise, after PRML figures 3.8 and 3.9."""

from dataclasses import replace
from math import erf
from typing import Any

import numpy as np

from seqbayes.paint.geometry import SAFE, Box
from seqbayes.stage import findings
from seqbayes.stage.actor import show
from seqbayes.stage.scene import LectureScene
from seqbayes.stage.schedule import Arrival, arrivals
from seqbayes.stage.script import Script
from seqbayes.visuals.formula import formula
from seqbayes.visuals.framing import variance_axis
from seqbayes.visuals.group import group
from seqbayes.visuals.legend import Swatch, key
from seqbayes.visuals.readout import readout
from seqbayes.visuals.text import LEFT, label
from seqbayes.wording.phrase import Phrase, number

DATA, VARIANCE = Box(222, 56, 1324, 536), Box(222, 566, 1324, 868)
SIDE = 1366.0  # where the column of legends begins


class PredictiveScript(Script):
    def write(self) -> None:
        data = self.views.data_space(DATA)
        panel = data.panel.but(numbered=(False, True)).named(y=self.views.t_name)
        self.data = self.add(data.but(panel=panel, color=self.look.posterior, samples_shown=0.5))
        plot = self.views.variance_plot(VARIANCE)
        named = plot.panel.named(self.views.x_name, self.words("variance"))
        self.variance = self.add(
            plot.but(panel=named, color=self.look.posterior, gap_color=self.look.prior, belief_shown=0.0)
        )
        self.count = self.add(self.text("count", SIDE, 90, 42.0, LEFT, n=0))
        width = self.settings.view.band
        self.band: dict[str, Any] = {
            "width": width,
            "share": number(100 * erf(width / 2**0.5), 2 if width < 2.5 else 4),
        }
        self.surprised = False

        self.the_basis()
        self.the_band()
        self.the_variance()
        for arrival in arrivals(self.problem.n, self.settings.pacing.slow, self.settings.pacing.brisk):
            self.observe(arrival)
        self.the_slice()
        self.the_verdict()

    def the_basis(self) -> None:
        whole = self.data.now.panel.but(box=DATA | VARIANCE, numbered=(True, True))
        basis = self.add(self.views.basis_plot(whole))
        size = self.problem.prior.size
        model = self.add(
            group(self.text("model-any", SIDE, 440, 44.0, LEFT), self.text("size", SIDE, 510, 40.0, LEFT, size=size))
        )
        self.open(basis.show(), model.show())
        self.beat("basis", case="one" if size == 1 else "", size=size)
        self.play(basis.to(drawn=1.0), seconds=2.0)
        self.hold(1.0)
        case = "outside" if self.data.now.misses_samples else ""
        self.beat("samples" if self.settings.view.curves else "band", case=case, slide=True, **self.band)
        self.play(basis.hide(), model.hide(), seconds=0.4)

    def the_band(self) -> None:
        view, words, look = self.settings.view, self.words, self.look
        entries: list[tuple[Swatch, str, Phrase]] = [
            ("line", "posterior", words("mean")),
            ("area", "posterior", words("band", width=view.band)),
        ]
        if view.curves:
            entries.append(("thin", "posterior", words("samples-of-y")))
        if self.problem.truth:
            entries.append(("dashed", "truth", words("truth")))
        keys = [key(look, *entry, SIDE, 170 + 54 * row, size=32.0) for row, entry in enumerate(entries)]
        constants = [
            label(look, c, SIDE, 440 + 46 * row, 32.0, LEFT, "muted", SAFE.right - SIDE)
            for row, c in enumerate(self.views.constants(named=True))
        ]
        legend = self.add(group(*keys, *constants))
        self.data.set(truth_shown=1.0)
        self.play(*show(self.data, self.count, legend, self.variance), seconds=0.6)
        if view.curves:
            self.beat("band", **self.band)
        self.play(self.data.to(band_shown=1.0), seconds=1.0)

    def the_variance(self) -> None:
        self.beat("variance")
        current = replace(self.look, prior=self.look.posterior)  # here N is the present, not the step before
        law = formula(current, self.words.symbols, "var0 = noise + phi.l ^T S0 phi.r", SIDE, 620, 38.0)
        self.keys = self.add(
            group(
                key(self.look, "line", "posterior", self.words("now"), SIDE, 720, size=32.0),
                key(self.look, "thin", "prior", self.words("earlier"), SIDE, 774, size=32.0),
                key(self.look, "dashed", "likelihood", self.words("noise-floor"), SIDE, 828, size=32.0),
            )
        )
        self.play(self.add(law).show(), self.keys.show(), self.variance.to(belief_shown=1.0), seconds=0.8)

    def observe(self, arrival: Arrival) -> None:
        problem, before, x = self.problem, self.variance.now.belief, self.problem.x[arrival.new]
        outlier = x.size == 1 and not self.surprised and findings.surprise(problem, arrival.seen) > findings.SURPRISING
        self.surprised |= outlier
        slow, pull = arrival.pace == "slow" or outlier, findings.pull(problem, before, x[0])
        case = self.answer_to_outlier(arrival.seen, pull) if outlier else self.effect_of(arrival)
        self.beat("observe", arrival.stop, case=case, slide=not arrival.seen or outlier, share=number(100 * pull, 2))

        self.data.set(
            x=problem.x[: arrival.stop], t=problem.t[: arrival.stop], settled=arrival.seen, arrival=0.0, fresh=1.0
        )
        self.variance.set(before=before, new_x=float(x[0]), remembered=0.0, gap_shown=0.4)
        count = self.count.become(self.text("count", SIDE, 90, 42.0, LEFT, n=arrival.stop))
        self.play(
            self.data.to(arrival=1.0),
            self.variance.to(new_shown=float(x.size == 1), before_shown=1.0),
            count,
            seconds=0.9 if slow else 0.45,
        )
        after = problem.history[arrival.stop]
        self.play(self.data.to(belief=after), self.variance.to(belief=after), seconds=1.8 if slow else 1.0)
        self.hold(2.5 if outlier else 0.6 if slow else 0.1)
        settle = self.variance.to(before_shown=0.0, gap_shown=0.0, new_shown=0.0, remembered=1.0)
        self.play(self.data.to(fresh=0.0), settle, seconds=0.35)
        self.variance.set(ghosts=(*self.variance.now.ghosts[-11:], before), before=None)

        panel = self.variance.now.panel
        closer = variance_axis(problem, after, panel.x, panel.box)
        worth_seeing = closer.high > 1.3 * self.model.noise_variance or panel.y.high > 4 * closer.high
        if worth_seeing and closer.span < (0.5 if arrival.stop == problem.n else 0.25) * panel.y.span:
            self.beat("zoom", arrival.stop)
            self.play(self.variance.to(panel=panel.but(y=closer)), seconds=1.4)

    def effect_of(self, arrival: Arrival) -> str:
        """What these observations do to the variance."""
        history, grid = self.problem.history, self.variance.now.panel.grid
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
        self.beat("slice", slide=True)
        plot = self.variance.now
        inner = plot.panel.grid[40:-40]
        variances = self.model.variance(plot.belief, inner)
        stated = self.settings.view.slice_at
        stop = float(inner[np.argmax(variances)] if stated is None else np.clip(stated, *plot.panel.x.range))
        start = float(inner[np.argmin(variances)])
        rows = {"x": "text", "noise": "likelihood", "weights": "posterior", "variance-before": "text"}
        numbers = self.add(readout(self.look, self.words, rows, Box(SIDE, 712, SAFE.right - 20, 856), plot))
        for actor in (self.data, self.variance, numbers):
            actor.set(cursor=start)
        self.play(self.keys.hide(), seconds=0.3)
        self.play(self.data.to(cursor_shown=1.0), self.variance.to(split_shown=1.0), numbers.show(), seconds=0.6)
        self.hold(1.5)
        self.play(*(actor.to(cursor=stop) for actor in (self.data, self.variance, numbers)), seconds=2.5)
        self.hold(1.0)

    def the_verdict(self) -> None:
        cases = {"model": "wrong", "prior": "held", "unknown": "missed", None: "surprised" if self.surprised else ""}
        self.beat("end", case=cases[findings.blame(self.problem)])
        self.hold(3.0)
        self.loop(self.data.to(draws=self.data.now.draws.but(turn=1.0)))


class Predictive(LectureScene):
    script = PredictiveScript
