"""Which points does a prediction listen to? The equivalent kernel, after PRML figures 3.10 and 3.11."""

import math
from dataclasses import replace
from functools import cached_property

import numpy as np
from manim import FadeIn, FadeOut

from seqbayes.lecture.problem import Problem
from seqbayes.lecture.settings.entries import Abridgeable
from seqbayes.mobjects import DataMobject, Observe, VarianceMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.overlays import arrow, figure, tag
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Dots
from seqbayes.sets.dressing import Dressing
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.story.step import clearest_step, telling_step
from seqbayes.visuals.axis import rounded
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.stems import Stems, stems_at
from seqbayes.wording.phrase import Phrase, decimals, number, significant

MOST_STEMS = 300


class Kernel(LectureScene):
    scene_name = "kernel"
    Options = Abridgeable  # the short telling leaves out the proof's gap

    @property
    def again(self) -> bool:
        """Whether it follows a telling of the same scene on another problem."""
        previous = self.previous
        return bool(previous and previous.name == self.scene_name and not previous.has_problem(self.problem))

    @cached_property
    def heading(self) -> Phrase:
        return self.words("kernel-again") if self.again else super().heading

    def construct(self) -> None:
        self.step = telling_step(self.problem)
        problem = self.step.problem
        some = np.unique(np.linspace(0, problem.n - 1, MOST_STEMS).round().astype(int))
        case = "hypothetical" if self.step.hypothetical else "some" if some.size < problem.n else ""
        problem = replace(problem, x=problem.x[some], t=problem.t[some])
        self.upper, self.lower = self.layout.stacked(self.layout.plots)
        self.dressing = dressing = Dressing(self, problem.n)
        self.probes = np.linspace(*problem.x_range, 201)[6:-6]
        start, now, inner = *map(plotter_of(problem).prediction, (0, problem.n)), self.probes[25:-25]
        cursor = inner[np.argmax(np.abs(now.mean(inner) - start.mean(inner)))]
        self.stems = stems = LectureMobject(
            stems_at(plotter_of(problem), self.plotter.data_space(self.lower).panel, problem.n, float(cursor))
        )
        self.data = data = self.data_under_stems(problem)

        again = self.again
        self.carry_on(data, dressing.count)
        self.beat("ask", case=case or "again" * again, n=problem.n, total=self.problem.n)
        self.play(FadeIn(stems, dressing.model, *dressing.constants), dressing.explain(), cue="here")
        self.wait(2.5)
        share = number(stems.visual.heights.max(), 2)
        if not again:
            self.nudge(problem)
        self.beat("stems", case="again" * again, slide=True, value=share)
        if not again:
            back = Change(data, lambda v: replace(v, t=problem.t, prediction=now))
            self.play(back, Change(stems, lambda v: replace(v, prediction=now, marked_shown=1.0)), run_time=0.8)
        panel = data.panel.moved_to(self.upper, x_numbered=False)
        self.play(data.zoom(panel), Change(stems, lambda v: replace(v, over=panel)))
        self.play(Change(stems, lambda v: replace(v, axes_shown=1.0)), run_time=0.5)
        self.play(Change(stems, lambda v: replace(v, grown=1.0)), run_time=1.5, cue="stems")
        if not again:
            self.the_sum()

        self.beat("sweep", slide=True)
        tallest = self.model.kernel(now.belief, self.probes, problem.x).max(axis=1)
        first, *_, last = np.flatnonzero(tallest <= 4 * np.median(np.abs(tallest)))  # sparse ends would dwarf the rest
        way = self.probes[first : last + 1]
        self.play(Change(stems, lambda v: replace(v, curve_shown=1.0, panel=v.axes_for(way))))
        ends = sorted(way[[0, -1]], key=lambda x: abs(x - stems.visual.cursor))
        for x, seconds in (*zip(ends, (1.5, 6.0), strict=True), (np.dot(ends, (0.3, 0.7)), 2.0)):
            self.play(self.probe(x), run_time=seconds)
        self.beat("heard", case=findings.listens_to(problem, self.probes))
        self.play(Change(stems, lambda v: replace(v, panel=v.axes_for())))
        self.wait(4.0)
        if not self.options.short:
            self.the_gap()

    def data_under_stems(self, problem: Problem) -> DataMobject:
        """With room for the sum on its way, wherever the probe is."""
        summed = replace(self.stems.visual, weighted=1.0, stacked=1.0)
        room = [replace(summed, cursor=float(x)).steps for x in (summed.cursor, *self.probes[::8])]
        view = plotter_of(problem).data_space(self.layout.plots, problem.n, room)
        view = replace(view, panel=replace(view.panel, x=summed.panel.x), samples_shown=0.0, ribbon_shown=1.0)
        self.stems.visual = replace(self.stems.visual, over=view.panel, axes_shown=0.0, grown=0.0)
        return DataMobject(problem, problem.n, visual=view)

    def nudge(self, problem: Problem) -> None:
        """The point with the tallest stem moves a round distance, to where there is more room."""
        stems, panel = self.stems.visual, self.data.panel
        which = int(stems.heights.argmax())
        x, t, mean = problem.x[which], problem.t[which], stems.prediction.mean(stems.cursor)[0]
        distance = np.copysign(rounded(0.45 * panel.y.span, 1, math.floor), np.mean(panel.y.range) - t)
        moved = problem.t + distance * (np.arange(problem.n) == which)
        now = replace(stems.prediction, belief=self.model.observe(problem.prior, problem.x, moved))
        shift = distance * significant(stems.heights[which], 2)
        self.beat("nudge", slide=True, step=number(distance), moved=number(shift))
        self.stems.visual = replace(stems, marked=which)
        point = Change(self.data, lambda v: replace(v, t=moved, prediction=now))
        self.play(point, Change(self.stems, lambda v: replace(v, prediction=now)), run_time=2.0, cue="move")
        side = 1 if x > stems.cursor else -1
        arrows = (
            arrow(panel, (x, t), (x, t + distance), number(distance), "likelihood", (side, 0)),
            arrow(
                panel,
                (stems.cursor, mean),
                (stems.cursor, mean + shift),
                number(shift),
                "highlight",
                (-side, -np.sign(distance)),
            ),
        )
        self.play(FadeIn(*arrows), run_time=0.6, cue="follows")
        self.wait(3.0)
        self.until_next_beat(*arrows)

    def probe(self, x: float) -> Change[Stems]:
        return Change(self.stems, lambda v: replace(v, cursor=float(x)))

    def the_sum(self) -> None:
        stems, dressing = self.stems, self.dressing
        self.beat("name")
        law = dressing.state("kernel = beta phi ^T S_all phi_n")
        self.play(law, Change(stems, lambda v: replace(v, curve_shown=1.0, marked_shown=0.0)), cue="curve")
        self.wait(4.0)
        self.beat("departures", case="centred" * findings.starts_at_the_average(self.problem), slide=True)
        self.play(Change(stems, lambda v: replace(v, start_shown=1.0)), self.data.ribbon.animate.set_opacity(0.5))
        self.play(Change(stems, lambda v: replace(v, departures_shown=1.0)), cue="departures")
        longest = np.ptp(replace(stems.visual, weighted=1.0).steps, axis=1).max()
        self.beat("weigh", case="tiny" * bool(longest < 0.03 * self.data.panel.y.span))
        self.play(Change(stems, lambda v: replace(v, weighted=1.0)), run_time=2.5, cue="shrink")
        self.beat("add")
        self.play(Change(stems, lambda v: replace(v, stacked=1.0)), run_time=3.5, cue="stack")
        self.play(dressing.state("mu_all = start + sum kernel ( t_n - start_n )"))
        self.wait(3.0)
        heights = stems.visual.heights
        total, negative = float(heights.sum()), heights.min() < -0.02 * stems.visual.panel.y.span
        case = "prior" if abs(total - 1) > 0.05 else "negative" if negative else ""
        self.beat("total", case=case, value=decimals(total, max(abs(total), 1), 3))
        self.wait(3.0)

    def the_gap(self) -> None:
        """What one observation took off the variance."""
        step, dressing = clearest_step(self.problem), self.dressing
        variance = VarianceMobject(step.problem, step.n, area=self.upper)
        variance.glide(self.upper, x_numbered=False).at_once()
        drops = step.drops(self.probes)
        cursor = float(max(self.probes[drops >= 0.5 * drops.max()], key=lambda x: abs(x - step.x)))
        view = stems_at(plotter_of(step.problem), self.stems.visual.panel, step.n + 1, cursor)
        stems = LectureMobject(replace(view, marked_shown=1.0, panel=view.axes_for(self.probes)))
        case = "thin" if drops.max() < 0.02 * variance.panel.y.span else "" if step is self.step else "apart"
        self.beat("newest", case=case, slide=True, n=step.n + 1)
        self.play(FadeOut(self.data, self.stems, dressing.count), dressing.say(None), run_time=0.5)
        self.play(FadeIn(variance), run_time=0.5)
        self.play(variance.expect(step.arrival), variance.gap.animate.set_opacity(0.4), run_time=0.5)
        self.play(Observe(variance), cue="gap")
        self.stems = stems
        variance.move_cursor(cursor).at_once()
        self.play(FadeIn(stems, variance.gap_at_cursor), cue="stem")
        self.wait(3.0)
        stem, old = (significant(value, 3) for value in (abs(view.heights[-1]), step.expected[1] ** 2))
        self.beat("gap", stem=stem, old=old, value=stem**2 * old)
        dot = figure(Mark(Dots(variance.panel.points([step.x], old), 9.0), self.look.prior))
        inward = 1 if step.x < np.mean(self.probes) else -1
        self.play(FadeIn(dot, tag(variance.panel, (step.x, old), number(old), "prior", (inward, -1))), run_time=0.5)
        self.play(dressing.state("var0 - var1 = var_at_new newest ^2"))
        self.wait(3.0)
        zero = step.untouched(self.probes)
        stop = float(self.probes[drops.argmin()]) if zero is None else zero
        self.beat("deaf", case="nowhere" if zero is None else "")
        self.play(self.probe(stop), variance.move_cursor(stop), run_time=4.0, cue="move")
        self.wait(3.0)
