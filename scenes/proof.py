"""Why (3.111) holds: the new ellipse lies inside the old, so no shadow can grow. Then the algebra says by how much."""

from dataclasses import replace

import numpy as np
from manim import FadeIn, FadeOut, Mobject

from seqbayes.mobjects import Observe
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.overlays import arrow, figure
from seqbayes.paint.geometry import Box
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import CIRCLE, Stroke
from seqbayes.passages.derivation import CLAIM, PRECISION, Derivation
from seqbayes.sets.blackboard import Blackboard
from seqbayes.sets.dressing import move
from seqbayes.sets.prediction_plots import PredictionPlots
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.story.step import telling_step
from seqbayes.visuals.group import Group, group
from seqbayes.visuals.panel import TITLE
from seqbayes.wording.phrase import decimals
from seqbayes_core import Prediction

COST = "u.1 ^T.1 S0 ^-1 u.2"
ASSUMPTIONS = ("assumed-noise", "assumed-prior", "assumed-basis")


class Proof(LectureScene):
    scene_name = "proof"
    thinking = 0.3

    def construct(self) -> None:
        self.step = telling_step(self.problem)
        self.plots = plots = PredictionPlots(self, self.step.n, compared=True)
        self.data, self.variance, self.shadow, self.dressing = plots.data, plots.variance, plots.shadow, plots.dressing
        self.case = "one" if self.problem.prior.size == 1 else "heights" if self.shadow.heights else ""

        self.the_old_belief()
        self.one_more_point()
        if self.case != "one":
            self.inside()
        self.no_shadow_grows()
        self.the_answer()
        self.the_theorem()
        if self.settings.view.proof != "picture":
            self.by_how_much()

    def the_old_belief(self) -> None:
        plots, data, shadow = self.plots, self.data, self.shadow
        data.glide(plots.upper, x_numbered=False).at_once()
        data.restyle(samples_shown=0.0, band_shown=1.0)
        data.visual = replace(data.visual, hypothetical=self.step.hypothetical)
        shadow.samples.set_opacity(0)
        for plot in (data, shadow, self.variance):
            plot.recolor("prior").at_once()
        self.carry_on(shadow, data, self.variance, *plots.titles, self.dressing.count, plots.legend)

        self.beat("recall", case=self.case, n=self.step.n, at=plots.name_of(self.step.x, 4))
        self.play(FadeIn(shadow.ruler, data.cursor), self.dressing.say("law-old"), run_time=0.6)
        self.play(shadow.cast(), FadeIn(data.doubt, shadow.reading), run_time=1.2, cue="shadow")

    def one_more_point(self) -> None:
        step, data, shadow, variance = self.step, self.data, self.shadow, self.variance
        squeezed = findings.pull(step.problem, step.before, step.x) > 2 * findings.VISIBLE
        both = shadow.fit(step.before, step.after, margin=0.45)
        case = "outside" if not both.ends()[1].shows_band else "" if squeezed else "slight"
        self.beat("observe", case="hypothetical" if step.hypothetical else case, slide=True)
        self.play(FadeOut(shadow.ruler, shadow.reading, data.cursor, data.doubt), self.dressing.say(None), run_time=0.4)
        self.play(both, run_time=0.8)
        self.cue("point")
        self.play(data.drop(step.arrival), variance.expect(step.arrival), self.dressing.count_next(step.n + 1))
        self.play(FadeIn(shadow.band), cue="band")
        self.key = LectureMobject(self.corner_key("new"))
        outlines = shadow.show_outline(), data.show_outline()
        self.play(*outlines, Observe(shadow, data, variance), FadeIn(self.key), run_time=2.5, cue="squeeze")
        self.wait(1.0)

        self.beat("slide")
        self.play(FadeOut(shadow.band), run_time=0.4)
        self.play(
            shadow.suppose(step.slid),
            data.suppose(step.slid),
            self.key.swap_for(self.corner_key("new-slid")),
            run_time=2.2,
            cue="slide",
        )
        self.play(shadow.fit(step.before, margin=0.3))

    def corner_key(self, new: str) -> Group:
        right, (upper, lower), keys = self.layout.safe.right, self.layout.corners, self.dressing.margins.keys
        old = keys(right, upper, ("dashed", "prior", self.words("old")))
        return group(*old, *keys(right, lower, ("line", "posterior", self.words(new))))

    def key_over(self, area: Box) -> Group:
        old, new = self.words("old-short"), self.words("new-short")
        return group(
            *self.dressing.margins.keys(
                area.right, area.top - TITLE, ("dashed", "prior", old), ("line", "posterior", new)
            )
        )

    def inside(self) -> None:
        shadow, plane = self.shadow, self.case
        self.beat("cost", case=plane, slide=True)
        shadow.turn_step(0.15).at_once()
        self.play(FadeIn(shadow.step), self.dressing.say(None if plane else "cost-rule"))
        self.play(shadow.turn_step(1.35), run_time=3.5, cue="turn")

        self.beat("extra", case=plane)
        rule = f"u.3 ^T.3 S1 ^-1.s u.4 = {COST} + beta ( new ^T u.5 ) ^2"
        across = [] if plane else self.across_the_band()
        self.play(FadeIn(shadow.cost, *across), *([] if plane else [self.dressing.state(rule)]))
        self.wait(3.0)
        self.play(shadow.turn_step(2.35), run_time=5.0, cue="turn")

        self.beat("along", case=plane)
        self.play(shadow.turn_step(3.0), run_time=2.0)
        self.play(FadeIn(shadow.touching), cue="touch")

        self.beat("inside")
        self.play(FadeOut(shadow.step, shadow.cost, *across), run_time=0.5)
        self.wait(2.0)

    def across_the_band(self) -> list[Mobject]:
        """An arrow along φ at the new observation, with what it adds to the precision."""
        panel, centre, phi = self.shadow.panel, self.step.before.mean, self.model.features(self.step.x)[0]
        tip, name = (
            centre + 0.33 * panel.x.span * phi / np.linalg.norm(phi),
            self.words("along", name=self.words.symbols["new"].phrase),
        )
        upper, lower = self.layout.corners
        board = Blackboard(self, self.layout.safe._replace(top=upper, bottom=lower))
        return [
            arrow(panel, centre, tip, name, "likelihood"),
            board.line(PRECISION, board.at(0), 32),
            board.line("new = phi_at_new", board.at(1.1), 32),
        ]

    def no_shadow_grows(self) -> None:
        plots, shadow, step = self.plots, self.shadow, self.step
        self.beat("shadows", case=self.case, slide=True)
        self.play(shadow.frame(step.before))
        self.cue("ruler")
        self.play(FadeIn(shadow.ruler, shadow.reading, self.data.cursor, self.data.doubt), self.dressing.say(None))
        self.play(self.variance.gap.animate.set_opacity(0.55), FadeIn(self.variance.gap_at_cursor), run_time=0.6)
        self.cue("turn")
        plots.go(*sorted(plots.sweep, key=lambda x: -abs(x - step.x)), run_time=3.0)
        x = plots.cut if shadow.heights else step.x
        old, new = (float(Prediction(self.model, belief).doubt(x)[0]) for belief in (step.before, step.after))
        plots.go(x, run_time=1.0)
        if new < (1 - findings.VISIBLE) * old:
            self.beat("fall", old=decimals(old, old, 3), now=decimals(new, old, 3))
        if self.case == "one":
            return
        untouched, beyond = step.untouched(self.variance.panel.grid), None
        if untouched is None and self.dressing.form == "line":
            beyond = step.untouched(step.x + self.data.panel.x.span * np.linspace(-30, 30, 3))
        case = self.case if untouched is not None else "nowhere" if beyond is None else "beyond"
        self.beat("graze", case=case, at=plots.name_of(untouched or beyond or 0.0))
        if untouched is not None:
            self.cue("turn")
            plots.go(untouched, run_time=3.0)
        self.wait(2.0)

    def the_answer(self) -> None:
        step, data, shadow = self.step, self.data, self.shadow
        follows = findings.pull(step.problem, step.before, step.x) > findings.VISIBLE
        self.beat("drag", case="" if follows else "slight", slide=True)
        marks = shadow.ruler, shadow.reading, shadow.touching, data.cursor, data.doubt, self.variance.gap_at_cursor
        self.play(FadeOut(*marks), run_time=0.4)
        if shadow.heights:
            self.plots.go(self.plots.cut, run_time=0.6)
        stops = data.panel.y.low + data.panel.y.span * np.array([0.9, 0.5, 0.1])
        heights = [*np.delete(stops, np.argmin(np.abs(stops - step.startling_t))).tolist(), step.startling_t]
        self.play(shadow.fit(step.before, step.after, *map(step.had_it_been, heights), margin=0.3), run_time=0.7)
        self.play(
            shadow.suppose(step.after),
            data.suppose(step.after),
            FadeIn(shadow.band),
            self.key.swap_for(self.corner_key("new")),
            run_time=1.2,
            cue="back",
        )
        self.cue("drag")
        for t in heights:
            belief = step.had_it_been(t)
            self.play(data.drag(t), shadow.drag(t), data.suppose(belief), shadow.suppose(belief), run_time=1.8)
            ring = data.panel.points(step.x, t) + 9 * CIRCLE
            traces = (
                Stroke(ring, 2.5, data.panel.box),
                Stroke(shadow.visual.ellipse(belief).outline, 2.0, shadow.panel.box),
            )
            self.play(
                FadeIn(figure(Mark(traces[0], self.look.likelihood), Mark(traces[1], self.look.posterior, 0.7))),
                run_time=0.2,
            )

        self.beat("answer", case="question" if self.follows("question") else "")
        self.wait(3.0)

    def the_theorem(self) -> None:
        shadow, step = self.shadow, self.step
        self.beat("claim", slide=True)
        self.clear_all_but(shadow, self.variance)
        layers = FadeOut(shadow.band), FadeIn(shadow.touching) if self.case != "one" else FadeOut(shadow.touching)
        self.play(shadow.suppose(step.slid), shadow.fit(step.before), *layers, run_time=0.8)
        self.box_the_claim()

        self.beat("assumptions")
        self.list_the_assumptions()
        self.beat("unless", case="fitted" * self.problem.noise_estimated)
        self.wait(3.0)

    def by_how_much(self) -> None:
        shadow, variance, (area, upper, lower) = self.shadow, self.variance, self.layout.beside_algebra()
        self.beat("amount", slide=True)
        self.clear_all_but(shadow, variance)
        board = Blackboard(self, area)
        lead = board.remark("to-show", 3.32, 36)
        self.play(FadeOut(variance.gap), run_time=0.4)
        move(self, {shadow: shadow.panel.moved_to(upper), variance: variance.panel.moved_to(lower)})
        goal = board.line(CLAIM, 3.32, 40, lead)
        key = LectureMobject(self.key_over(upper))
        self.play(FadeIn(lead, goal, board.number(goal, "3.111"), key), run_time=0.6, cue="goal")

        derivation = Derivation(self, self.plots)
        if self.settings.view.proof == "short":
            derivation.main_lines()
        else:
            derivation.every_step()

        self.beat("conclusion", slide=True)
        self.clear_all_but(shadow, variance)
        self.play(FadeOut(variance.gap_at_cursor, shadow.ruler), run_time=0.3)
        self.play(shadow.fit(self.step.before), run_time=0.5)
        self.box_the_claim()
        self.list_the_assumptions()
        self.wait(2.0)

    def clear_all_but(self, *kept: Mobject) -> None:
        self.play(*(FadeOut(mobject) for mobject in self.mobjects if mobject not in kept), run_time=0.4)

    def box_the_claim(self) -> None:
        """In the middle, between its two pictures."""
        shadow, variance, (middle, left, right) = self.shadow, self.variance, self.layout.flanking()
        move(self, {shadow: shadow.panel.moved_to(left), variance: variance.panel.moved_to(right)})
        board = Blackboard(self, middle)
        claim = board.line(CLAIM, board.at(0.38), 76, "centre")
        self.cue("claim")
        board.write(claim)
        words = [board.remark("theorem", board.at(0.165), 40, "centre", "text")]
        if self.settings.notation.equation_numbers:
            words.append(Blackboard(self, self.layout.safe).remark("source", board.at(0.994), 30, "centre"))
        key = LectureMobject(self.key_over(left))
        self.play(FadeIn(board.frame(claim, role="text", margin=0.21), *words, key), run_time=0.6)
        self.wait(2.0)

    def list_the_assumptions(self) -> None:
        board = Blackboard(self, self.layout.flanking()[0])
        for row, name in enumerate(ASSUMPTIONS):
            remark = board.remark(name, board.at(0.615 + 0.0985 * row), 36, "centre", "text")
            self.play(FadeIn(remark), run_time=0.5, cue=name)
            self.wait(0.8)
