"""Data space over the predictive variance, with their legends: the set of the `predictive` scene."""

from dataclasses import replace

from seqbayes.mobjects import DataMobject, VarianceMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.counter import CounterMobject
from seqbayes.mobjects.data import BasisMobject
from seqbayes.mobjects.formulas import FormulaMobject
from seqbayes.mobjects.variance import ReadoutMobject
from seqbayes.paint.geometry import Box
from seqbayes.stage.scene import LectureScene
from seqbayes.visuals.formula import formula
from seqbayes.visuals.framing import variance_axis
from seqbayes.visuals.group import Group, group
from seqbayes.visuals.legend import Swatch, key
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.readout import readout
from seqbayes.visuals.text import LEFT, label
from seqbayes.wording.phrase import Phrase


class PredictionPlots:
    def __init__(self, scene: LectureScene) -> None:
        self._scene, problem, plotter, look = scene, scene.problem, scene.plotter, scene.look
        upper, lower, self._column = scene.layout.stacked()
        self._left = left = self._column.left

        data = plotter.data_space(upper)
        panel = replace(data.panel, numbered=(False, True)).named(y=plotter.t_name)
        self.data = DataMobject(problem, visual=replace(data, panel=panel, color=look.posterior))
        plot = plotter.variance_plot(lower)
        panel = plot.panel.named(plotter.x_name, scene.words("variance"))
        self.variance = VarianceMobject(
            problem, visual=replace(plot, panel=panel, color=look.posterior, gap_color=look.prior)
        )
        self.basis = BasisMobject(
            plotter.basis_plot(replace(self.data.panel, box=upper | lower, numbered=(True, True)))
        )
        self.count = CounterMobject(lambda n: plotter.text("count", left, 90, 42.0, LEFT, n=n))
        size = plotter.text("size", left, 510, 40.0, LEFT, size=problem.prior.size)
        self.model = LectureMobject(group(plotter.text("model-any", left, 440, 44.0, LEFT), size))

    def data_legend(self) -> LectureMobject[Group]:
        """With the model's constants under it."""
        scene, words, view = self._scene, self._scene.words, self._scene.settings.view
        entries: list[tuple[Swatch, str, Phrase]] = [
            ("line", "posterior", words("mean")),
            ("area", "posterior", words("band", width=view.band)),
        ]
        if view.curves:
            entries.append(("thin", "posterior", words("samples-of-y")))
        if scene.problem.truth:
            entries.append(("dashed", "truth", words("truth")))
        constants = [
            label(scene.look, constant, self._left, 440 + 46 * row, 32.0, LEFT, "muted", self._column.width)
            for row, constant in enumerate(scene.plotter.constants(named=True))
        ]
        return LectureMobject(group(self._keys(entries, 170), *constants))

    def variance_legend(self) -> LectureMobject[Group]:
        words = self._scene.words
        entries: list[tuple[Swatch, str, Phrase]] = [
            ("line", "posterior", words("now")),
            ("thin", "prior", words("earlier")),
            ("dashed", "likelihood", words("noise-floor")),
        ]
        return LectureMobject(self._keys(entries, 720))

    def law(self, source: str) -> FormulaMobject:
        """Beside the variance. Here N is the present, not the step before, so it has the posterior's colour."""
        look = replace(self._scene.look, prior=self._scene.look.posterior)
        return FormulaMobject(formula(look, self._scene.words.symbols, source, self._left, 620, 38.0))

    def readout(self) -> ReadoutMobject:
        """In the place of the variance's legend."""
        rows = {"x": "text", "noise": "likelihood", "weights": "posterior", "variance-before": "text"}
        box = Box(self._left, 712, self._column.right - 20, 856)
        return ReadoutMobject(readout(self._scene.look, self._scene.words, rows, box, self.variance.visual))

    def closer_view(self) -> Panel | None:
        """Of the variance as it now is, if it has sunk out of sight and there is still something to see."""
        problem, panel, n = self._scene.problem, self.variance.panel, self.variance.n
        closer = variance_axis(problem, problem.history[n], panel.x, panel.box)
        worth_seeing = closer.high > 1.3 * problem.model.noise_variance or panel.y.high > 4 * closer.high
        sunk = closer.span < (0.5 if n == problem.n else 0.25) * panel.y.span
        return replace(panel, y=closer) if worth_seeing and sunk else None

    def _keys(self, entries: list[tuple[Swatch, str, Phrase]], top: float) -> Group:
        look = self._scene.look
        return group(*(key(look, *entry, self._left, top + 54 * row, size=32.0) for row, entry in enumerate(entries)))
