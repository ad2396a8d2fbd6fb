"""Where should we measure? A learner that always picks its largest doubt races one that does not."""

from dataclasses import replace
from typing import Any

import numpy as np
from manim import Animation, FadeIn, FadeOut

from seqbayes.mobjects import Observe, VarianceMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.counter import CounterMobject
from seqbayes.mobjects.overlays import figure
from seqbayes.paint.geometry import Box
from seqbayes.sets.dressing import Dressing
from seqbayes.sets.lanes import heading, in_a_row, lanes
from seqbayes.stage.scene import LectureScene
from seqbayes.story.race import race
from seqbayes.story.schedule import arrivals
from seqbayes.visuals.axis import across, axis, log_axis, up
from seqbayes.visuals.framing import variance_axis
from seqbayes.visuals.panel import DASHED, TITLE, Panel
from seqbayes.visuals.race_plot import ROLES, RacePlot
from seqbayes.visuals.text import RIGHT
from seqbayes.wording.phrase import number
from seqbayes_core import best_next_x


class Choose(LectureScene):
    scene_name = "choose"

    def construct(self) -> None:
        self.race = race(self.problem)
        self.dressing = dressing = Dressing(self)
        self.open(FadeIn(*self.set_the_stage(), dressing.model, *dressing.constants))
        (taken, chosen), rows = self.race.counts, "rows" * self.race.from_rows

        self.beat("ask")
        self.play(FadeIn(*self.variances), cue="below")
        self.wait(3.0)

        self.beat("peak", slide=True)
        x = best_next_x(self.model, self.problem.prior, self.problem.x_range)
        self.variances[1].move_cursor(x).at_once()
        self.play(FadeIn(self.variances[1].parts_at_cursor), dressing.say("law-short"), cue="peak")
        self.wait(3.0)
        if not taken:
            self.beat("end", case="flat" if self.problem.n else "empty")
            return

        self.beat("rivals", case=rows)
        self.play(FadeIn(*self.headings), cue="copies")
        self.wait(2.0)
        slow = min(2, taken, chosen)
        for n in range(1, slow + 1):
            self.beat("measure", n, case="" if n > 1 else "first")
            self.advance(n, 2.0)

        self.beat("line", slide=True, value=number(self.race.line, 2))
        self.play(
            FadeIn(self.chart, heading(self, self.words("largest-doubt"), self.chart.visual.panel.box)), cue="chart"
        )
        self.wait(3.0)
        first, last = sorted((taken, chosen))
        self.beat("run", slide=True)
        self.run(slow, first)
        if self.race.verdict == "quicker":
            self.beat("finish", n=chosen)
            self.wait(2.5)
        self.run(first, last)

        ordered = self.race.verdict == "quicker" and taken > 4 and self.problem.is_sorted
        self.beat("end", case="sorted" if ordered else self.race.verdict, slide=True, taken=taken, chosen=chosen)
        self.wait(4.0)
        self.the_catch()

    def set_the_stage(self) -> list[LectureMobject[Any]]:
        *boxes, aside = self.layout.lanes(2, aside=True, numbered=True)
        upper, lower = zip(*map(self.layout.stacked, boxes), strict=True)
        runners = self.race.runners
        self.data = lanes(self, runners, upper, also=[runners[1].t])
        self.variances = [VarianceMobject(runner, area=box) for runner, box in zip(runners, lower, strict=True)]
        for data, variance, panel in zip(
            self.data, self.variances, in_a_row(self.variances[0].panel, lower), strict=True
        ):
            data.glide(data.panel.box, x_numbered=False).at_once()
            name = variance.visual.floor_name if panel.box == lower[1] else None
            variance.visual = replace(variance.visual, panel=panel, floor_name=name)
        self.counts = [self.counter(box) for box in upper]
        names = zip(("as-they-come", "chosen"), upper, ROLES, strict=True)
        self.headings = [
            heading(self, self.words(name), box, role, share=1 - 130 / box.width) for name, box, role in names
        ]
        self.chart = self.race_plot(aside)
        return [*self.data, *self.counts]

    def counter(self, box: Box) -> CounterMobject:
        return CounterMobject(lambda n: self.plotter.text("count", box.right, box.top - TITLE, 32.0, RIGHT, n=n))

    def race_plot(self, box: Box) -> LectureMobject[RacePlot]:
        taken, chosen = map(np.log10, self.race.doubts)
        line, most = float(np.log10(self.race.line)), max(*self.race.counts, 1)
        low, high = min(taken[-1], chosen[-1]), max(taken[0], line)
        room = max(high - low, 0.02)
        axes = (
            axis(-0.05 * most, 1.08 * most, across(box), whole=True),
            log_axis(low - 0.24 * room, high + 0.06 * room, up(box)),
        )
        panel, name = Panel(self.look, box, *axes).named(self.words.symbols["N"].phrase), number(self.race.line, 2)
        name = self.words("finish-line", value=name)
        return LectureMobject(RacePlot(panel=panel, doubts=(taken, chosen), run=np.zeros(2), line=line, line_name=name))

    def run(self, start: int, stop: int) -> None:
        """The first few one at a time, and the others in growing batches."""
        for arrival in arrivals(stop - start, 0, 7):
            self.advance(start + arrival.stop, 0.8 if stop == min(self.race.counts) else 0.45)

    def advance(self, n: int, seconds: float) -> None:
        """Each learner goes on to n observations, unless it has finished. The chooser first finds its x."""
        stops, chooser = np.minimum(n, self.race.counts), self.variances[1]
        self.keep_in_view()
        if stops[1] == chooser.n + 1:
            self.play(chooser.move_cursor(float(chooser.problem.x[chooser.n])), run_time=0.4 * seconds)
        elif chooser.visual.split_shown:
            self.play(FadeOut(chooser.parts_at_cursor), run_time=0.3)
        moves: list[Animation] = []
        for data, variance, count, stop in zip(self.data, self.variances, self.counts, stops.tolist(), strict=True):
            moves += [Observe(data, variance, n=stop), count.count_to(stop)]
        running = Change(self.chart, lambda chart: replace(chart, run=stops.astype(float)))
        if self.chart in self.mobjects:
            moves.append(running)
        else:
            running.at_once()
        self.play(*moves, run_time=seconds)

    def keep_in_view(self) -> None:
        panel = self.variances[0].panel
        views = (variance_axis(self.problem, v.visual.prediction.belief, panel.x, panel.box) for v in self.variances)
        if (closer := max(views, key=lambda view: view.high)).high < 0.5 * panel.y.high:
            self.play(*(variance.zoom(replace(variance.panel, y=closer)) for variance in self.variances), run_time=0.9)

    def the_catch(self) -> None:
        """The plan is only as good as the model."""
        chooser = self.data[1]
        if not (self.dressing.form == "line" and self.race.keeps_to_the_ends):
            self.beat("trust", slide=True)
            self.wait(4.0)
            return
        self.beat("ends", slide=True)
        self.wait(3.0)
        self.beat("bend")
        panel, x = chooser.panel, chooser.problem.x
        middle, mean = np.mean(self.problem.x_range), chooser.visual.prediction.mean(panel.grid)
        arch = np.interp(panel.grid, [x[x < middle].max(), x[x > middle].min()], (-1, 1))
        room = max(np.array(panel.y.range) - np.median(mean), key=abs)
        bent = mean + 0.75 * room * (1 - arch**2) ** 2
        self.play(FadeIn(figure(panel.line(panel.grid, bent, self.look.truth, 4.5, DASHED))), cue="bend")
        self.wait(4.0)
