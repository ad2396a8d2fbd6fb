"""The lecture in one frame: three pictures, each with its formulas and its moral."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from manim import FadeIn, Mobject

from seqbayes.mobjects import DataMobject, Observe, WeightMobject
from seqbayes.mobjects.shadow import ShadowMobject
from seqbayes.paint.geometry import Box
from seqbayes.sets.blackboard import Blackboard
from seqbayes.stage.scene import LectureScene
from seqbayes.story.step import telling_step
from seqbayes.visuals.framing import extent

LESSONS = {
    "recap-update": (
        "S1 ^-1.a = S0 ^-1.b + beta new.a new.b ^T",
        "m1 = m0 + beta S1 new surprise",
        "surprise = t_new - m0 ^T new",
        "new = phi_at_new",
    ),
    "recap-predictive": ("mu0 = m0 ^T phi", "var0 = noise + phi.l ^T S0 phi.r"),
    "recap-proof": ("var1 <= var0", "var1 = var0 // <=> phi ^T S0 new =.b 0"),
}


class Recap(LectureScene):
    scene_name = "recap"

    def construct(self) -> None:
        self.step = telling_step(self.problem)
        pictures: list[Callable[[Box], Mobject]] = [self.the_update, self.the_prediction, self.the_shadows]
        cards = []
        for (top, area, bottom), picture, (moral, laws) in zip(
            self.layout.cards(3), pictures, LESSONS.items(), strict=True
        ):
            lines = Blackboard(self, bottom).lines(laws, 34)
            cards.append([picture(area), self.paragraph(self.words(moral), top, 36), *lines])
        self.dissolve("summary", self.paragraph(self.heading, self.layout.heading._replace(bottom=130), 60))
        for card in cards:
            self.play(FadeIn(*card), run_time=0.8)
            self.wait(5.0)

    def the_update(self, area: Box) -> WeightMobject:
        step, shown = self.step, self.plotter.shown
        near = np.clip(extent(step.before, shown, 1.3), *extent(step.after, shown, 8.0))
        weights = WeightMobject(step.problem, step.n + 1, area=area, covering=[extent(step.after, shown, 2.2), near])
        weights.samples.set_opacity(0)
        weights.show_outline(step.before).at_once()
        weights.show_likelihood(step.arrival).at_once()
        return weights

    def the_prediction(self, area: Box) -> DataMobject:
        data = DataMobject(self.step.problem, self.step.n, area=area, samples_shown=0.0, band_shown=1.0)
        data.visual = replace(data.visual, hypothetical=self.step.hypothetical)
        for change in (data.show_outline(), data.drop(self.step.arrival), Observe(data)):
            change.at_once()
        return data

    def the_shadows(self, area: Box) -> ShadowMobject:
        step, square = self.step, area._replace(right=area.left + area.height)
        shadow = ShadowMobject(step, square)
        shadow.samples.set_opacity(0)
        shadow.ruler.set_opacity(1)
        for change in (shadow.show_outline(), shadow.suppose(step.slid), shadow.recolor("posterior"), shadow.cast()):
            change.at_once()
        return shadow
