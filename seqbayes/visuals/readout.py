"""Numbers that are worked out from the model in every frame."""

from collections.abc import Iterator
from dataclasses import dataclass

from seqbayes.paint.look import Look
from seqbayes.paint.mark import Mark
from seqbayes.visuals.text import RIGHT, Text, label
from seqbayes.visuals.visual import Visual
from seqbayes.wording.phrase import Phrase, decimals, number
from seqbayes_core import Belief, Model


@dataclass(frozen=True, eq=False, kw_only=True)
class Readout(Visual):
    """Rows of a name and a number at x = `cursor`: x itself, then two parts and their total.

    With `new_x`, the parts are σ²_{N+1}(x) and the drop; without, the noise and the weights' share of σ²_N(x).
    """

    look: Look
    names: tuple[Text, ...]
    right: float
    model: Model
    belief: Belief
    cursor: float
    x_span: float
    largest: float  # sets the decimals, so that they do not change as the cursor moves
    new_x: float | None = None

    def values(self) -> tuple[float, float, float]:
        total = float(self.model.variance(self.belief, self.cursor)[0])
        if self.new_x is None:
            return self.model.noise_variance, total - self.model.noise_variance, total
        drop = float(self.model.variance_drop(self.belief, self.cursor, self.new_x)[0])
        return total, drop, total - drop

    def draw(self) -> Iterator[Mark]:
        for name, phrase in zip(
            self.names, [self._x(), *(decimals(v, self.largest) for v in self.values())], strict=True
        ):
            yield from name.marks
            yield from label(self.look, phrase, self.right, name.y, 32.0, RIGHT).but(color=name.color).marks

    def _x(self) -> Phrase:
        near_zero = abs(self.cursor) < 1e4 * self.x_span
        return decimals(self.cursor, self.x_span, 3) if near_zero else number(self.cursor, 6)
