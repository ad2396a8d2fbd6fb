"""What is written around the plots: the model, its constants, the count of observations, and legends."""

import numpy as np

from seqbayes.paint.geometry import Box
from seqbayes.paint.shapes import Plate
from seqbayes.visuals.group import Figure, Group, group
from seqbayes.visuals.layout import Layout
from seqbayes.visuals.legend import Swatch, key
from seqbayes.visuals.panel import TITLE, Panel, title_over
from seqbayes.visuals.plotter import Plotter
from seqbayes.visuals.text import CENTRE, LEFT, RIGHT, Text, label
from seqbayes.visuals.visual import Visual
from seqbayes.wording.phrase import Phrase, number
from seqbayes.wording.words import Value
from seqbayes_core import Polynomial

Entry = tuple[Swatch, str, Phrase]


class Margins:
    def __init__(self, plotter: Plotter, layout: Layout) -> None:
        self._plotter, self._problem, self._layout = plotter, plotter.problem, layout
        self._look, self._words, basis = plotter.look, plotter.words, plotter.problem.model.basis
        line = isinstance(basis, Polynomial) and basis.size == 2
        self.form = "constant" if basis.size == 1 else "line" if line else "any"

    def heading(self, name: str, **values: Value) -> Text:
        area = self._layout.header
        return label(self._look, self._words(name, **values), area.middle, 108, 44.0, room=area.width)

    def model(self) -> Group:
        layout, problem, text = self._layout, self._problem, self._plotter.text
        left, room, (upper, lower) = layout.safe.left, layout.corner_width, layout.corners
        lines = [text(f"model-{self.form}", left, upper, 34.0, LEFT, "muted", room)]
        if note := "-".join(["size"] * (self.form == "any") + ["rescaled"] * problem.standardized):
            lines.append(text(note, left, lower, 32.0, LEFT, "muted", room, size=problem.model.basis.size))
        return group(*lines)

    def constants(self) -> list[Text]:
        return [self.in_corner(phrase, row) for row, phrase in enumerate(self._plotter.constants(named=True))]

    def in_corner(self, phrase: Phrase, row: int, side: float = RIGHT) -> Text:
        layout = self._layout
        x = layout.safe.left + side * layout.safe.width
        return label(self._look, phrase, x, layout.corners[row], 32.0, side, "muted", layout.corner_width)

    def counter(self, name: str, n: int, *, beside_header: bool = False) -> Text:
        """Over the right-hand plot or, where that is narrow, between the corners."""
        layout, text = self._layout, self._plotter.text
        if layout.narrow:
            return text(name, layout.frame.middle, layout.corners[1], 36.0, CENTRE, "text", 240, n=n)
        y = layout.corners[0] if beside_header else layout.plots.top - TITLE
        return text(name, layout.plots.right, y, 36.0, RIGHT, "text", 240, n=n)

    def title(self, name: str, area: Box) -> Text:
        return title_over(self._look, self._words(name), area)

    @property
    def ribbon(self) -> Entry:
        words, view = self._words, self._problem.settings.view
        share = view.percent and words("ribbon-share", share=number(view.percent, 6))
        return "area", "muted", share or words("ribbon", width=view.ribbon)

    def outlines(self, *, with_prior: bool) -> list[Entry]:
        """For the belief's ellipse, and perhaps for the prior's that was left behind."""
        words, flat = self._words, len(self._plotter.shown) == 1
        entries: list[Entry] = [("dashed", "prior", words("prior"))] if with_prior else []
        return [*entries, ("line" if flat else "ring", "muted", words("either-side" if flat else "one-sd"))]

    def samples(self) -> list[Entry]:
        count = self._plotter.draws.count
        return [("thin", "muted", self._words("samples", count=count))] if count else []

    def keys(self, right: float, y: float, *entries: Entry) -> list[Group]:
        """In a row that ends at `right`, from the last to the first."""
        keys = []
        for entry in reversed(entries):
            keys.append(key(self._look, *entry, right, y, RIGHT, room=self._layout.corner_width))
            right = keys[-1].bounds.left - 28
        return keys

    def legend(self, area: Box, title: Text, *entries: Entry, data: Panel | None = None) -> Group:
        """Over a plot, after its title and before the counter, which the panel of the `data` has.

        An entry that has no room there stands inside the plot, in the corner where it hides the fewest observations.
        """
        look, problem = self._look, self._problem
        counter = 172 + 19 * len(str(problem.n)) if data is not None and not self._layout.narrow else 0
        row = self.keys(area.right - counter, area.top - TITLE, *entries)
        shown: list[Visual] = [each for each in row if each.bounds.left > title.bounds.right + 16]
        left_over = entries[: len(entries) - len(shown)]
        points = np.empty((0, 2)) if data is None else data.points(problem.x, problem.t)

        def inside(x: float, top: float, anchor: float) -> list[Group]:
            return [key(look, *e, x, top + 42 * k, anchor, room=area.width - 30) for k, e in enumerate(left_over)]

        def hidden(keys: list[Group]) -> int:
            boxes = (each.bounds.grown(18) for each in keys)
            return sum(int(((points >= box[:2]) & (points <= box[2:])).all(axis=1).sum()) for box in boxes)

        tops = area.top + 38, area.bottom + 20 - 42 * len(left_over)
        corners = (
            inside(x, y, anchor) for x, anchor in ((area.right - 14, RIGHT), (area.left + 14, LEFT)) for y in tops
        )
        for each in min(corners, key=hidden):
            shown += [Figure(shape=Plate(each.bounds.grown(7)), color=look.panel), each]
        return group(*shown)
