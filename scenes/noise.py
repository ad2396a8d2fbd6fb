"""What if we do not know the noise? Then a surprise can widen the ribbon: this is where (3.111) ends."""

from dataclasses import replace
from typing import Any

import numpy as np
from manim import Animation, FadeIn

from seqbayes.mobjects import DataMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.overlays import arrow, figure, tag
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Dots
from seqbayes.sets.dressing import Dressing
from seqbayes.sets.lanes import heading, in_a_row, lanes
from seqbayes.stage.scene import LectureScene
from seqbayes.story.step import surprising_step
from seqbayes.story.surprises import Surprises
from seqbayes.visuals.axis import axis, up
from seqbayes.visuals.bet import Bet, bell_gain
from seqbayes.visuals.group import group
from seqbayes.visuals.noise_belief import bulk, noise_belief
from seqbayes.wording.phrase import SILENCE, number, significant
from seqbayes_core import Prediction, StudentPrediction


class Noise(LectureScene):
    scene_name = "noise"

    def construct(self) -> None:
        self.step = step = surprising_step(self.problem)
        self.trials = trials = Surprises(step)
        self.dressing = dressing = Dressing(self, beside_header=True)
        self.set_the_stage()
        (known, unknown), weight = self.data, self.settings.model.noise_weight
        home, share = known.panel, self.words("ribbon-share", share=self.plotter.ribbon_share)
        known.glide(self.layout.plots).at_once()
        self.open(FadeIn(known, self.headings[0], dressing.model, dressing.count), dressing.explain(share))

        self.beat("ask", case="fitted" * self.problem.noise_estimated, value=number(self.model.noise_variance**0.5, 4))
        self.wait(3.0)
        self.beat("guess", weight=weight)
        self.play(known.zoom(home))
        self.play(FadeIn(unknown, self.headings[1]), cue="copy")
        self.play(FadeIn(self.belief, self.headings[2]), cue="belief")
        self.wait(3.0)
        self.beat("tied")
        self.wait(3.0)
        if step.n:
            learnt = trials.seen(step.n)[1]
            self.beat("learn", case="quiet" * (learnt.misfit < 0.4 * learnt.freedom), slide=True, n=step.n)
            for n in np.unique(np.geomspace(1, step.n, 4).round().astype(int)).tolist():
                self.play(*(data.drop(n, marked=False) for data in self.data), dressing.count.count_to(n), run_time=0.6)
                self.play(*self.predict(*trials.seen(n)), run_time=1.2)
                known.n = unknown.n = n
        self.the_bells()

        self.beat("widths", case="hypothetical" * step.hypothetical, slide=True)
        glides = (data.glide(box, x_numbered=False) for data, box in zip(self.data, self.upper, strict=True))
        self.play(*glides, *(FadeIn(data.ribbon) for data in self.data))
        self.play(FadeIn(*self.widths), cue="below")
        self.play(*(plot.show_outline() for plot in (*self.data, *self.widths)), self.outline_belief(), run_time=0.4)
        self.wait(2.0)
        self.beat("observe", case=trials.effect(trials.actual), slide=True, off=number(abs(trials.actual), 2))
        self.play(*(data.drop(step.arrival) for data in self.data), dressing.count.count_to(step.n + 1), cue="lands")
        self.play(*self.predict(*trials.had_it_been(trials.actual)), run_time=2.0, cue="update")
        self.until_next_beat(self.show_surprise(trials.actual))

        if abs(trials.actual) > 1:
            self.beat("calm", slide=True)
            self.drag(0.0)
            self.wait(3.0)
        case = {"narrows": "steady", "mixed": "partly"}.get(effect := trials.effect(trials.far), effect)
        self.beat("far", case=case, slide=True, off=number(abs(trials.far), 2))
        wider = self.plotter.from_the_start(self.upper[0], [*step.heights, np.array(trials.t_at(trials.far))]).y
        self.play(*(data.zoom(replace(data.panel, y=wider)) for data in self.data))
        self.drag(trials.far)
        self.show_surprise(trials.far)
        self.the_variance()

    def set_the_stage(self) -> None:
        step, trials, sds = self.step, self.trials, self.settings.view.ribbon
        *boxes, aside = self.layout.lanes(2, aside=True)
        self.upper, lower = zip(*map(self.layout.stacked, boxes), strict=True)
        self.data = lanes([step.problem] * 2, boxes, self.plotter.from_the_start(boxes[0], step.heights))
        self.data[1].predict(trials.seen(0)[1]).at_once()

        states = [trials.seen(step.n), *map(trials.had_it_been, (0.0, trials.actual, trials.far))]
        widest = 1.12 * max(each.reach(trials.grid, sds).max() for pair in states for each in pair)
        first = replace(self.data[0].panel, y=axis(-widest, widest, up(lower[0])))
        panels = in_a_row(first.named(self.plotter.x_name, self.words("about-mean")), lower)
        self.widths = []
        for data, panel, prediction in zip(self.data, panels, states[0], strict=True):
            view = replace(data.visual, panel=panel, prediction=prediction, centred=True, color=self.look.posterior)
            self.widths.append(DataMobject(step.problem, visual=view))

        beliefs = [trials.seen(0)[1], trials.seen(min(1, step.n))[1], *(unknown for _, unknown in states)]
        self.belief = LectureMobject(noise_belief(self.plotter, aside, beliefs))
        titles = zip(("noise-known", "noise-unknown", "noise-belief"), (*boxes, aside), strict=True)
        self.headings = [heading(self, self.words(name), box) for name, box in titles]

    def the_bells(self) -> None:
        """The predictions where the next point will land."""
        known, unknown = self.trials.seen(self.step.n)
        x, sds = self.step.x, bulk(unknown)[[30, 42, 56]]
        parts = tuple(map(unknown.given_noise, sds.tolist()))
        gain = bell_gain(self.data[0].panel, x, max(each.density(x, each.mean(x))[0] for each in (known, *parts)))
        one, mix = (
            LectureMobject(Bet(panel=data.panel, prediction=each, color=data.visual.color, x=x, gain=gain))
            for data, each in zip(self.data, (known, unknown), strict=True)
        )
        mix.visual = replace(mix.visual, raised=0.0, parts=parts, parts_shown=1.0)
        panel = self.belief.visual.panel
        dots = figure(Mark(Dots(panel.points(sds, unknown.noise_density(sds)), 9.0, panel.box), self.look.likelihood))
        self.beat("bells", slide=True)
        self.play(FadeIn(one), *(data.ribbon.animate.set_opacity(0.45) for data in self.data), cue="one")
        self.play(FadeIn(mix, dots), cue="many")
        self.wait(3.0)
        self.beat("student", share=self.plotter.ribbon_share)
        self.play(Change(mix, lambda v: replace(v, raised=1.0, parts_shown=0.35)), run_time=2.0, cue="average")
        self.wait(3.5)
        self.until_next_beat(one, mix, dots)

    def predict(self, known: Prediction, unknown: StudentPrediction) -> list[Animation]:
        """In the plots that are on stage."""
        plots = zip((*self.data, *self.widths), (known, unknown) * 2, strict=True)
        moves: list[Animation] = [plot.predict(prediction) for plot, prediction in plots if plot in self.mobjects]
        colors = (data.recolor("posterior") for data in self.data)
        return [*moves, *colors, Change(self.belief, lambda v: replace(v, prediction=unknown))]

    def outline_belief(self) -> Animation:
        return Change(
            self.belief, lambda v: replace(v, ghost_shown=1.0), start=lambda v: replace(v, ghost=v.prediction)
        )

    def drag(self, off: float) -> None:
        """The newest point, to so many standard deviations from what was expected."""
        points = (data.drag(self.trials.t_at(off)) for data in self.data)
        self.play(*points, *self.predict(*self.trials.had_it_been(off)), run_time=3.0, cue="drag")

    def show_surprise(self, off: float) -> LectureMobject[Any]:
        """An arrow from the old mean to the point."""
        panel, x, name = self.data[0].panel, self.step.x, self.words("sds-off", off=number(abs(off), 2))
        point, side = (x, self.trials.t_at(off)), (1 if x < np.mean(panel.x.range) else -1, -np.sign(off) or 1)
        shaft = arrow(panel, (x, self.trials.t_at(0)), point, SILENCE, "likelihood")
        mark = LectureMobject(
            group(*[shaft.visual] * (abs(off) > 1), tag(panel, point, name, "likelihood", side).visual)
        )
        self.play(FadeIn(mark), run_time=0.5)
        self.wait(3.0)
        return mark

    def the_variance(self) -> None:
        trials, x = self.trials, self.trials.worst_x
        before, after = trials.seen(self.step.n), trials.had_it_been(trials.far)
        self.beat("variance", case=trials.verdict, slide=True)
        for plot, *pair in zip(self.widths, before, after, strict=True):
            old, new = (float(prediction.variance(x)[0]) for prediction in pair)
            digits = next((d for d in range(3 + (new >= 1000), 7) if number(old, d) != number(new, d)), 3)
            text = self.words("variance-change", old=number(old, digits), new=number(new, digits))
            plot.move_cursor(x).at_once()
            name = heading(self, text, plot.panel.box._replace(top=plot.panel.box.top + 6), size=32.0)
            self.play(FadeIn(plot.cursor, name), cue="right" if plot is self.widths[1] else "left")
        self.wait(3.5)
        self.beat("rule", slide=True)
        rule = "var_unknown = var0 * {{ {} + {} / {} +.b {} - 2 }}"
        self.play(
            self.dressing.state(rule.format("worth", "sum z ^2", "worth.b", "N"), None, "posterior", 34), cue="rule"
        )
        self.wait(5.0)
        if after[1].freedom > 2:
            weight, n = self.settings.model.noise_weight, self.step.n + 1
            squares = significant(after[1].misfit - weight, 4)
            factor = significant((weight + squares) / (weight + n - 2), 3)
            worked = rule.format(*(f"[{value:g}]" for value in (weight, squares, weight, n)))
            self.beat("factor", old=before[1].inflation, value=factor)
            self.play(self.dressing.state(f"{worked} =.b var0.b *.b [{factor:g}]", None, "posterior", 34))
            self.wait(4.0)
        self.beat("end")
        self.wait(4.0)
