"""The lecture in one frame: three pictures, each with its formula and its moral."""

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.stage.scene import LectureScene
from seqbayes.stage.script import Script
from seqbayes.visuals.formula import formula
from seqbayes.visuals.framing import extent, telling_step
from seqbayes.visuals.text import CENTRE, paragraph
from seqbayes.visuals.visual import Visual

LEFTS = (222, 812, 1402)


class RecapScript(Script):
    def write(self) -> None:
        views, history, look = self.views, self.problem.history, self.look
        seen = telling_step(self.problem)
        n = min(seen + 1, self.problem.n)
        boxes = [Box(left, 300, left + 420, 720) for left in LEFTS]

        before = np.clip(extent(history[seen], views.shown, 2.4), *extent(history[n], views.shown, 8.0))
        weights = views.weight_space(boxes[0], n, [extent(history[n], views.shown, 2.6), before])
        weights = weights.but(
            samples_shown=0.0, ghost=history[seen], ghost_shown=1.0, band=views.likelihood(seen, n), band_shown=1.0
        )
        data = views.data_space(boxes[1], seen).but(color=look.prior, samples_shown=0.0, band_shown=1.0)
        variance = views.variance_plot(boxes[2], seen).but(belief=history[n], color=views.color(n))
        variance = variance.but(before=history[seen], before_shown=1.0, gap_shown=1.0)

        lessons: list[tuple[Visual, str, str]] = [
            (weights, "S1 ^-1.a = S0 ^-1.b + beta new.a new.b ^T", "recap-update"),
            (data, "var0 = noise + phi.l ^T S0 phi.r", "recap-predictive"),
            (variance, "var1 <= var0", "recap-proof"),
        ]
        parts: list[Visual] = [paragraph(look, self.heading, Box(240, 50, 1680, 150), 64.0)]
        for box, (picture, law, moral) in zip(boxes, lessons, strict=True):
            middle = box.middle - 40
            parts.append(picture)
            parts.append(formula(look, self.words.symbols, law, middle, 236, 40.0, CENTRE))
            parts.append(paragraph(look, self.words(moral), Box(middle - 260, 840, middle + 260, 1010), 38.0))
        for part in parts:
            self.add(part).set(opacity=1.0)
        self.beat("summary")
        self.hold(9.0)


class Recap(LectureScene):
    script = RecapScript
