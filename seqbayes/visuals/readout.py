"""Numbers that are worked out from the model in every frame."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.look import Look
from seqbayes.paint.mark import Mark
from seqbayes.visuals.text import Text, label
from seqbayes.visuals.tween import Level
from seqbayes.visuals.variance_plot import VariancePlot
from seqbayes.visuals.visual import Visual
from seqbayes.wording.phrase import Phrase, coordinate, decimals, last_place, number
from seqbayes.wording.words import Words
from seqbayes_core import Prediction

# The labels of the columns, with their roles.
VARIANCE = {"x": "text", "noise-variance": "likelihood", "doubt-squared": "posterior", "variance": "text"}
DROP = {"x": "text", "variance-before": "prior", "drop": "highlight", "variance-after": "posterior"}


@dataclass(frozen=True, eq=False, kw_only=True)
class Readout(Visual):
    """Columns of a name over a number, at x = `cursor`: x itself, then a sum or a difference.

    With `new_x`: σ²_N(x), the drop and σ²_{N+1}(x). Without: the noise's variance, the doubt squared and σ²_N(x).
    """

    look: Look
    names: tuple[Text, ...]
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
        """The three values, rounded so that they add up: the last follows from the first two."""
        values = self.values()
        whole = max(values)
        scale = self.largest if whole > 1e-2 * self.largest else whole
        step = last_place(scale)
        counts = [round(value / step) for value in values[:2]]
        counts.append(counts[0] + (counts[1] if self.new_x is None else -counts[1]))
        small = int(np.argmin(values))
        phrases = [decimals(counts[row] * step, scale) for row in range(3)]
        if (
            values[small] < step / 2 and not counts[small] and values[small] > 1e-18 * self.largest
        ):  # tiny, but not rounding error: not zero
            phrases[small] = number(values[small], 1)
        return phrases

    def draw(self) -> Iterator[Mark]:
        y = self.names[0].y + 44
        for name, phrase in zip(
            self.names, [coordinate(self.cursor, self.x_span, dated=self.dated), *self.shown()], strict=True
        ):
            yield from name.marks
            yield from replace(label(self.look, phrase, name.x, y, 32.0), color=name.color).marks
        for sign, before, after in zip(
            "+=" if self.new_x is None else "-=", self.names[1:], self.names[2:], strict=False
        ):
            yield from label(self.look, Phrase.math(sign, sign), (before.x + after.x) / 2, y, 32.0).marks


def readout(look: Look, words: Words, columns: Mapping[str, str], box: Box, plot: VariancePlot) -> Readout:
    """Of a variance plot. `columns` gives four labels of the wording with their roles; they stand on the box's top."""
    middles = np.linspace(box.left, box.right, 2 * len(columns) + 1)[1::2].tolist()
    names = (
        label(look, words(name), x, box.top, 32.0, role=role)
        for (name, role), x in zip(columns.items(), middles, strict=True)
    )
    panel = plot.panel
    largest = float(plot.prediction.variance(panel.grid).max())
    return Readout(
        look=look,
        names=tuple(names),
        prediction=plot.prediction,
        cursor=plot.cursor,
        x_span=panel.x.span,
        dated=panel.x.dated,
        largest=largest,
    )
