"""The question that the lecture answers: should a surprise make us less sure?"""

from dataclasses import replace

import numpy as np
from manim import FadeIn, FadeOut

from seqbayes.mobjects import DataMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.overlays import figure, tag
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Stroke
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.story.step import telling_step
from seqbayes.visuals.cut import error_bar
from seqbayes.visuals.panel import TITLE
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.text import RIGHT, label

CURVES, MOST_BARS = 14, 30  # few enough to be told apart


class Question(LectureScene):
    scene_name = "question"

    def construct(self) -> None:
        step = telling_step(self.problem)
        view = plotter_of(step.problem).data_space(self.layout.lone_plot, step.n, step.heights)
        few = replace(view.draws, count=min(view.draws.count, CURVES))
        view = replace(
            view, draws=few, ribbon=1.0, cursor=step.x, hypothetical=step.hypothetical, samples_shown=float(not step.n)
        )
        self.data = data = DataMobject(step.problem, step.n, visual=view)
        self.carry_on(data)

        if letters := self.plotter.letters:
            box = view.panel.box
            key = label(self.look, letters, box.right, box.top - TITLE, 32.0, RIGHT, "muted", box.width)
            self.play(FadeIn(LectureMobject(key)), run_time=0.4)
        if step.n:
            self.beat("points", case="one" if step.n == 1 else "", n=step.n)
            noise = self.model.noise_variance**0.5 * view.panel.gain[1]
            bars = np.vstack(
                [error_bar(x, y - noise, y + noise) for x, y in view.panel.points(view.x, view.t)[:MOST_BARS]]
            )
            self.play(FadeIn(figure(Mark(Stroke(bars, 2.5, view.panel.box), self.look.muted))), cue="bars")
        if few.count:
            self.beat("fits", case="prior" if not step.n else "" if findings.fits(step.problem, step.n) else "poor")
            self.play(FadeIn(data.samples), run_time=1.5, cue="these")
            self.play(data.wander(), run_time=4.0)

        self.beat("ask")
        side = 1 if step.x < np.mean(view.panel.x.range) else -1
        mark = tag(view.panel, (step.x, view.panel.y.low), self.words("what"), "highlight", (side, -1))
        self.play(FadeIn(data.cursor, mark), cue="here")
        self.wait(3.0)

        self.beat("expect", slide=True)
        self.play(FadeOut(mark), FadeIn(data.spread), cue="bar")

        self.beat("land", case="hypothetical" if step.hypothetical else "" if step.startles else "expected")
        self.play(data.drop(step.arrival), run_time=1.2, cue="lands")
        if not step.startles:
            self.beat("suppose")
            self.play(data.drag(step.startling_t), run_time=1.5, cue="here")

        self.beat("wonder")
        self.wait(6.0)
