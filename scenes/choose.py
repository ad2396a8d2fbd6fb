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
from seqbayes.story import findings
from seqbayes.story.race import race
from seqbayes.story.schedule import arrivals
from seqbayes.visuals.framing import variance_axis
from seqbayes.visuals.panel import DASHED, TITLE, Panel
from seqbayes.visuals.race_plot import ROLES, race_plot
from seqbayes.visuals.text import RIGHT
from seqbayes.visuals.tween import late
from seqbayes.wording.phrase import number
from seqbayes_core import best_next_x

SLOW = 2  # rounds of the race that are beats of their own


class Choose(LectureScene):
    scene_name = "choose"

    def construct(self) -> None:
        self.race = race(self.problem)
        self.dressing = dressing = Dressing(self)
        homes, others = self.set_the_stage()
        data, variance, (taken, chosen) = self.data[1], self.variances[1], self.race.counts
        self.open(FadeIn(data, dressing.model, *dressing.constants), dressing.explain())

        self.beat("ask")
        self.play(FadeIn(variance), cue="below")
        self.wait(3.0)
        doubts = variance.visual.prediction.doubt(np.linspace(*self.problem.x_range, 101))
        self.beat("peak", case="level" * bool(np.median(doubts) > (1 - findings.VISIBLE) * doubts.max()), slide=True)
        peak = variance.problem.x[0] if taken else best_next_x(self.model, self.problem.prior, self.problem.x_range)
        variance.move_cursor(float(peak)).at_once()
        self.play(FadeIn(variance.parts_at_cursor), dressing.say("law-short"), cue="peak")
        self.wait(3.0)
        if not taken:
            self.beat("end", case="flat" if self.problem.n else "empty")
            return

        self.beat("rivals", case="rows" * self.race.from_rows)
        self.play(data.zoom(homes[0]), variance.zoom(homes[1]))
        self.play(FadeIn(*others), cue="copies")
        self.wait(2.0)
        self.beat("line", slide=True, value=number(self.race.line, 2), n=taken)
        title = heading(self, self.words("largest-doubt"), self.chart.visual.panel.box)
        self.play(FadeIn(self.chart, title), cue="chart")
        self.wait(3.0)
        first, last = sorted((taken, chosen))
        for n in range(1, min(SLOW, first) + 1):
            self.beat("measure", n, case="first" * (n == 1), slide=n == 1)
            self.advance(n, 2.2)
            self.wait(1.5)
        if first > SLOW:
            self.beat("run", slide=True)
            self.run(SLOW, first, 0.8)
        if last > first:
            self.beat("finish", case="" if chosen < taken else "other", slide=True, n=first)
            self.wait(2.5)
            self.run(first, last, 0.45)

        ordered = self.race.verdict == "quicker" and taken > 4 and self.problem.is_sorted
        self.beat("end", case="sorted" if ordered else self.race.verdict, taken=taken, chosen=chosen)
        self.wait(4.0)
        self.the_catch()

    def set_the_stage(self) -> tuple[list[Panel], list[LectureMobject[Any]]]:
        """The chooser starts alone, across the frame. Gives its panels for the race, and what then joins it."""
        *boxes, aside = self.layout.lanes(2, aside=True, numbered=True)
        (upper, lower), runners = zip(*map(self.layout.stacked, boxes), strict=True), self.race.runners
        common = self.plotter.from_the_start(upper[0], [runners[1].t])
        self.data = lanes(runners, upper, common.moved_to(upper[0], x_numbered=False))
        self.variances = [VarianceMobject(runner, area=box) for runner, box in zip(runners, lower, strict=True)]
        for plot, name in zip(self.variances, (None, self.variances[1].visual.floor_name), strict=True):
            plot.visual = replace(plot.visual, floor_name=name, within=self.problem.x_range)
        homes = [self.data[1].panel, in_a_row(self.variances[0].panel, lower)[1]]
        top, bottom = self.layout.stacked(self.layout.plots)
        self.data[1].zoom(common.moved_to(top, x_numbered=False)).at_once()
        self.variances[1].glide(bottom).at_once()
        self.counts, self.chart = (
            [self.counter(box) for box in upper],
            LectureMobject(race_plot(self.plotter, aside, self.race.doubts, self.race.line)),
        )
        names = zip(map(self.words, ("as-they-come", "chosen")), upper, ROLES, strict=True)
        headings = (heading(self, name, box, role, share=1 - 130 / box.width) for name, box, role in names)
        return homes, [self.data[0], self.variances[0], *self.counts, *headings]

    def counter(self, box: Box) -> CounterMobject:
        return CounterMobject(lambda n: self.plotter.text("count", box.right, box.top - TITLE, 32.0, RIGHT, n=n))

    def run(self, start: int, stop: int, seconds: float) -> None:
        """The first few one at a time, and the others in growing batches."""
        for arrival in arrivals(stop - start, 0, 8):
            self.advance(start + arrival.stop, seconds)

    def advance(self, n: int, seconds: float) -> None:
        """Each learner goes on to n observations, unless it has finished. Then the chooser finds its next x."""
        stops, chooser = np.minimum(n, self.race.counts), self.variances[1]
        moves: list[Animation] = [Change(self.chart, lambda chart: replace(chart, run=stops.astype(float)))]
        for data, variance, count, stop in zip(self.data, self.variances, self.counts, stops.tolist(), strict=True):
            moves += [Observe(data, variance, n=stop), count.count_to(stop, rate_func=late)]
        self.play(*moves, run_time=seconds)
        self.keep_in_view()
        if n < chooser.problem.n:
            self.play(chooser.move_cursor(float(chooser.problem.x[n])), run_time=0.5 * seconds, cue="next")
        elif chooser.visual.split_shown:
            self.play(FadeOut(chooser.parts_at_cursor), run_time=0.3)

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
