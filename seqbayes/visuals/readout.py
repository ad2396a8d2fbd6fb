"""Numbers that are worked out from the model in every frame."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.look import Look
from seqbayes.paint.mark import Mark
from seqbayes.visuals.text import LEFT, RIGHT, Text, label
from seqbayes.visuals.tween import Level
from seqbayes.visuals.variance_plot import VariancePlot
from seqbayes.visuals.visual import Visual
from seqbayes.wording.phrase import Phrase, decimals, last_place, moment, number
from seqbayes.wording.words import Words
from seqbayes_core import Prediction


@dataclass(frozen=True, eq=False, kw_only=True)
class Readout(Visual):
    """Rows of a name and a number at x = `cursor`: x itself, then a sum or a difference.

    With `new_x`: σ²_N(x), the drop and σ²_{N+1}(x). Without: the noise, the weights' share and σ²_N(x).
    """

    look: Look
    names: tuple[Text, ...]
    right: float
    prediction: Prediction
    cursor: Level
    x_span: float
    dated: bool  # x is in decimal years
    largest: float  # sets the decimals, so that they do not change as the cursor moves
    new_x: float | None = None

    def values(self) -> tuple[float, float, float]:
        prediction = self.prediction
        total = float(prediction.variance(self.cursor)[0])
        if self.new_x is None:
            return prediction.noise_variance, total - prediction.noise_variance, total
        drop = float(prediction.model.variance_drop(prediction.belief, self.cursor, self.new_x)[0])
        return total, drop, total - drop

    def shown(self) -> list[Phrase]:
        """The three values, rounded so that they add up: the larger part is what the smaller leaves of the whole."""
        values = self.values()
        whole = 2 if self.new_x is None else 0
        small, large = sorted({0, 1, 2} - {whole}, key=lambda row: values[row])
        scale = self.largest if values[whole] > 1e-2 * self.largest else values[whole]
        step = last_place(scale)
        counts = {row: round(values[row] / step) for row in (whole, small)}
        counts[large] = counts[whole] - counts[small]
        phrases = [decimals(counts[row] * step, scale) for row in range(3)]
        if not counts[small] and values[small] > 1e-18 * self.largest:  # tiny, but not rounding error: not zero
            phrases[small] = number(values[small], 1)
        return phrases

    def draw(self) -> Iterator[Mark]:
        for name, phrase in zip(self.names, [self._x(), *self.shown()], strict=True):
            yield from name.marks
            yield from replace(label(self.look, phrase, self.right, name.y, 32.0, RIGHT), color=name.color).marks

    def _x(self) -> Phrase:
        if self.dated:
            return moment(self.cursor, self.x_span)
        near_zero = abs(self.cursor) < 1e4 * self.x_span
        return decimals(self.cursor, self.x_span, 3) if near_zero else number(self.cursor, 6)


def readout(look: Look, words: Words, rows: Mapping[str, str], box: Box, plot: VariancePlot) -> Readout:
    """Of a variance plot. `rows` gives four labels of the wording with their roles; the box spans their baselines."""
    baselines = np.linspace(box.top, box.bottom, len(rows)).tolist()
    names = (
        label(look, words(name), box.left, y, 32.0, LEFT, role)
        for (name, role), y in zip(rows.items(), baselines, strict=True)
    )
    panel = plot.panel
    largest = float(plot.prediction.variance(panel.grid).max())
    return Readout(
        look=look,
        names=tuple(names),
        right=box.right,
        prediction=plot.prediction,
        cursor=plot.cursor,
        x_span=panel.x.span,
        dated=panel.x.dated,
        largest=largest,
    )
