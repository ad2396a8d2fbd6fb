"""From a bundle of curves to a prediction: the bell at one x, the ribbon that it paints, and the shadow."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from manim import FadeIn, FadeOut, Mobject

from seqbayes.mobjects.overlays import figure
from seqbayes.passages.working import work_the_prediction
from seqbayes.sets.prediction_plots import PredictionPlots
from seqbayes.stage.scene import LectureScene
from seqbayes.story import findings
from seqbayes.visuals.panel import DOTTED
from seqbayes.wording.phrase import decimals, measured, significant
from seqbayes.wording.symbols import symbols
from seqbayes_core import Array, Prediction

FAINT = 0.35  # the opacity of the bundle behind what is drawn at the cut


class Cutting:
    def __init__(self, scene: LectureScene, plots: PredictionPlots) -> None:
        self.scene, self.plots, self.data, self.shadow = scene, plots, plots.data, plots.shadow
        self.beat, self.play, self.wait = scene.beat, scene.play, scene.wait
        self.case = "" if scene.settings.view.curves else "bare"
        self.prediction = Prediction(scene.model, plots.step.before)

    def the_bell(self) -> None:
        data, plots = self.data, self.plots
        self.beat("cut", case=self.case, slide=True, at=plots.name_of(plots.cut))
        self.play(FadeIn(data.cursor), run_time=0.6, cue="cut")
        self.play(FadeIn(data.crossings), cue="each")

        self.beat("doubt", case=self.case, value=significant(self.prediction.doubt(plots.cut)[0], 2))
        self.play(data.pile_crossings(), data.samples.animate.set_opacity(FAINT), run_time=2.2)
        self.play(FadeIn(data.bell), cue="bell")

        self.beat("noise")
        self.play(data.add_noise(), FadeOut(data.crossings), run_time=2.2, cue="noise")
        self.detour = work_the_prediction(self.scene, plots, "posterior" if plots.step.n else "prior")

    def the_ribbon(self, values: Mapping[str, Any]) -> None:
        data, plots, step = self.data, self.plots, self.plots.step
        self.beat("band", slide=True, **values)
        data.paint_to(plots.cut).at_once()
        self.detour.end(FadeIn(data.spread, data.ribbon), FadeOut(data.probe))
        behind, ahead = data.panel.x.range[:: 1 if data.visual.bell_area > 0 else -1]
        self.play(data.paint_to(behind), run_time=2.2, cue="sweep")
        self.play(data.move_cursor(plots.cut), run_time=0.7)
        self.play(data.paint_to(ahead), FadeOut(data.bell), run_time=2.5)
        self.play(data.move_cursor(step.x), FadeIn(plots.legend))
        if self.scene.follows("question"):
            self.beat("answer", at=plots.name_of(step.x, 4), value=measured(*step.expected))
            if data.visual.ribbon != 1:
                self.play(data.spread_to(1))

    def one_curve(self) -> Array:
        """Plausible weights whose curve passes well under the mean at the cut."""
        belief = self.plots.step.before
        toward = belief.factor.T @ self.scene.model.features(self.plots.cut)[0]
        return belief.sample(-1.2 * toward[None] / np.linalg.norm(toward)).ravel()

    def the_shadow(self) -> None:
        data, plots, shadow, size = self.data, self.plots, self.shadow, self.scene.problem.prior.size
        if shadow.heights:
            self.beat(
                "plane",
                case="one" if size == 1 else "",
                slide=True,
                at=plots.name_of(plots.step.x, 4),
                x_new=symbols(self.scene.settings.notation, plots.step.n)["x_new"].phrase,
            )
            self.play(data.glide(plots.right), data.move_cursor(plots.cut), FadeOut(data.spread))
            other = figure(data.panel.line(plots.step.x, data.panel.y.range, self.scene.look.likelihood, 3.0, DOTTED))
            self.play(FadeIn(shadow, other, *plots.titles), cue="plot")
            self.scene.until_next_beat(other)

        weights = self.one_curve()
        marks: list[Mobject] = [shadow.probe]
        height = float(self.scene.model.curve(weights, plots.cut)[0])
        self.beat(
            "ruler", case="heights" if shadow.heights else "", slide=not shadow.heights, at=plots.name_of(plots.cut)
        )
        self.play(data.move_cursor(plots.cut), FadeOut(data.spread), run_time=0.8)
        data.spread_to(data.visual.ribbon).at_once()
        self.play(FadeIn(shadow.ruler), cue="ruler")
        if not shadow.heights:
            self.beat(
                "reading",
                case="scaled" * self.scene.problem.standardized,
                value=decimals(height, max(abs(height), data.panel.y.span), 3),
            )
            for plot in (data, shadow):
                plot.move_probe(weights).at_once()
            crossing = figure(*data.visual.dots(data.panel.points(plots.cut, height), 8.0, self.scene.look.highlight))
            self.play(FadeIn(shadow.probe, data.probe, crossing), cue="dot")
            self.wait(2.0)
            marks = [shadow.probe, data.probe, crossing]
        if not self.case:
            self.beat("drop")
            data.pile_crossings(0).at_once()
            self.play(shadow.drop_samples(), FadeIn(data.crossings), run_time=2.2, cue="drop")

        self.beat("shadow")
        self.play(FadeOut(shadow.samples, data.crossings, *marks), run_time=0.6)
        self.play(shadow.cast(), run_time=1.5, cue="shine")
        self.play(FadeIn(data.doubt, shadow.reading), cue="reading")
        self.wait(1.5)

        if not shadow.heights:
            self.beat("half")

        doubts = self.prediction.doubt(np.linspace(*plots.sweep, 60))
        varies = np.ptp(doubts) > findings.VISIBLE * doubts.max()
        self.beat("turn", case="level" if not varies else "heights" if shadow.heights else "", slide=True)
        plots.go(*sorted(plots.sweep, key=lambda end: self.prediction.doubt(end)[0]), run_time=3.2)
