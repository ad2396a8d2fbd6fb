"""The lecture in one frame: three pictures, each with its formula and its moral."""

from collections.abc import Callable

import numpy as np
from manim import Mobject

from seqbayes.mobjects import DataMobject, Observe, VarianceMobject, WeightMobject
from seqbayes.paint.geometry import Box
from seqbayes.stage.scene import LectureScene
from seqbayes.story.schedule import Arrival
from seqbayes.visuals.framing import extent, telling_step

LESSONS = {
    "recap-update": "S1 ^-1.a = S0 ^-1.b + beta new.a new.b ^T",
    "recap-predictive": "var0 = noise + phi.l ^T S0 phi.r",
    "recap-proof": "var1 <= var0",
}


class Recap(LectureScene):
    scene_name = "recap"

    def construct(self) -> None:
        seen = telling_step(self.problem)
        self.step = Arrival(seen, min(seen + 1, self.problem.n))
        self.add(self.paragraph(self.heading, self.layout.heading, 64))
        pictures: list[Callable[[Box], Mobject]] = [self.the_update, self.the_prediction, self.the_gap]
        for (top, area, bottom), picture, (moral, law) in zip(
            self.layout.cards(3), pictures, LESSONS.items(), strict=True
        ):
            self.add(picture(area), self.formula(law, top, 40), self.paragraph(self.words(moral), bottom, 38))
        self.beat("summary")
        self.wait(9.0)

    def the_update(self, area: Box) -> WeightMobject:
        shown, (before, after) = self.plotter.shown, (self.problem.history[n] for n in self.step[:2])
        near = np.clip(extent(before, shown, 2.4), *extent(after, shown, 8.0))
        weights = WeightMobject(self.problem, self.step.stop, area=area, covering=[extent(after, shown, 2.6), near])
        weights.samples.set_opacity(0)
        weights.show_outline(before).at_once()
        weights.show_likelihood(self.step).at_once()
        return weights

    def the_prediction(self, area: Box) -> DataMobject:
        data = DataMobject(self.problem, self.step.seen, area=area)
        data.samples.set_opacity(0)
        data.ribbon.set_opacity(1)
        data.recolor("prior").at_once()
        return data

    def the_gap(self, area: Box) -> VarianceMobject:
        variance = VarianceMobject(self.problem, self.step.seen, area=area)
        variance.expect(self.step, marked=False).at_once()
        variance.gap.set_opacity(1)
        Observe(variance).at_once()
        return variance
