"""The overview's sheet: a column for each chosen observation, and one for the final posterior."""

import numpy as np

from seqbayes.paint.geometry import SAFE, Box
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.framing import extent, view_of
from seqbayes.visuals.group import Group, group
from seqbayes.visuals.legend import Swatch, key
from seqbayes.visuals.panel import Panel
from seqbayes.visuals.text import LEFT, RIGHT, Text, label
from seqbayes.visuals.views import Views
from seqbayes.visuals.visual import Visual
from seqbayes.visuals.weight_space import WeightSpace
from seqbayes.wording.phrase import number

_SIDE, _PITCH, _MARGIN = 212, 228, 186  # a panel, a column, and the names and numbers left of the first
_TOPS = (146, 410, 674)
_HEAD = 132.0


class Sheet:
    """Its rows are the prior, the data with samples of the posterior, and the newest point's likelihood."""

    def __init__(self, views: Views, numbers: list[int]) -> None:
        self._views, self.numbers, self._history = views, numbers, views.problem.history
        self._left = SAFE.left + _MARGIN + (6 - max(len(numbers), 1)) * _PITCH / 2
        shown, final = views.shown, self._history[-1]
        self._bands = [views.likelihood(n - 1, n) for n in numbers]
        needed = [extent(self._history[n], shown, 2.8) for n in numbers[1:] or [0, *numbers]]
        if len(shown) == final.size:
            needed += [band.crest(final.mean) for band in self._bands]
        with_prior = [*needed, extent(self._history[0], shown, 2.2)]
        close, wide = (views.weight_space(self._box(0, 0), needed=points) for points in (needed, with_prior))
        self._weights = (wide if wide.panel.x.span < 3 * close.panel.x.span else close).but(samples_shown=0.0)

    def belief(self, column: int) -> WeightSpace:
        """The prior that this column's observation meets."""
        n = self.numbers[column] - 1 if self.numbers else 0
        return self._weights.but(panel=self._placed(self._weights.panel, 0, column), belief=self._history[n])

    def data(self, column: int) -> DataSpace:
        n = self.numbers[column]
        view = self._views.data_space(self._box(1, column), n)
        return view.but(panel=self._placed(view.panel, 1, column), settled=n - 1, fresh=1.0)

    def likelihood(self, column: int) -> WeightSpace:
        panel = self._placed(self._weights.panel, 2, column)
        return self._weights.but(
            panel=panel, belief_shown=0.0, band=self._bands[column], band_shown=1.0, band_peak=0.85
        )

    def skips(self, column: int) -> bool:
        """Whether observations are left out before this column."""
        return self.numbers[column] - [0, *self.numbers][column] > 1

    def heading(self, column: int) -> Text:
        views = self._views
        return label(
            views.look,
            views.words("point-skipped" if self.skips(column) else "point", n=self.numbers[column]),
            self._box(0, column).middle,
            _HEAD,
            32.0,
            room=_SIDE,
        )

    def posterior(self) -> WeightSpace:
        """On the sheet's axes, or on closer ones where it would be a mere dot."""
        views, final, panel = self._views, self._history[-1], self._weights.panel
        reach = extent(final, views.shown, 4.0)
        if (np.diff(reach, axis=0) / np.diff(view_of(panel, len(views.shown)), axis=0)).max() < 0.25:
            panel = views.weight_space(panel.box, needed=[reach]).panel
        placed = self._placed(panel, 0, len(self.numbers))
        return self._weights.but(panel=placed, belief=final, color=views.look.posterior)

    def margins(self) -> Group:
        """The title, and each row's name and axes."""
        views, look, words = self._views, self._views.look, self._views.words
        members: list[Visual] = [label(look, views.title, SAFE.left, 78, 40.0, LEFT, room=1040)]
        noise, *alpha = views.constants()
        constants = alpha[0] + ",  " + noise if alpha else noise
        members.append(label(look, constants, SAFE.right, 78, 32.0, RIGHT, "muted", 690))
        weights = [views.weight_name(j) for j in views.shown]
        rows = (
            ("prior", "prior", weights),
            ("samples-row" if views.draws.count else "data-row", "posterior", [views.x_name, views.t_name]),
            ("likelihood", "likelihood", weights),
        )
        for row, (name, role, (across, *up)) in enumerate(rows if self.numbers else rows[:1]):
            box = self._box(row, 0)
            members.append(
                label(look, words(name), box.left - _MARGIN + 30, box.waist, 34.0, role=role, room=250).but(
                    upright=False
                )
            )
            members.append(label(look, across, box.right + 30, box.bottom + 34, 30.0, LEFT, "muted", 400))
            if up:
                members.append(
                    label(look, up[0], box.left - _MARGIN + 68, box.waist, 30.0, role="muted", room=240).but(
                        upright=False
                    )
                )
        return group(*members)

    def closing(self) -> Group:
        """The last column's heading, and the legend under it."""
        views, look, words = self._views, self._views.look, self._views.words
        if not self.numbers:
            return group()
        final = self.posterior()
        box, zoom = final.panel.box, self._weights.panel.x.span / final.panel.x.span
        entries: list[tuple[Swatch, str, str]] = [("dot", "likelihood", "newest"), ("dot", "data", "earlier")]
        if len(views.shown) == 2:
            entries.append(("rings", "muted", "shares"))
        keys = [
            key(look, swatch, role, words(text), box.left, _TOPS[1] + 84 + 52 * row)
            for row, (swatch, role, text) in enumerate(entries)
        ]
        names = [label(look, words("posterior"), box.middle, _HEAD, 32.0, role="posterior", room=_SIDE)]
        if zoom != 1:
            note = words("zoomed", factor=number(zoom, 2))
            names.append(
                label(
                    look,
                    note,
                    box.middle,
                    _TOPS[1] + 24,
                    30.0,
                    role="posterior",
                    room=_SIDE,
                )
            )
        return group(*names, *keys)

    def _box(self, row: int, column: int) -> Box:
        left = self._left + column * _PITCH
        return Box(left, _TOPS[row], left + _SIDE, _TOPS[row] + _SIDE)

    def _placed(self, panel: Panel, row: int, column: int) -> Panel:
        return panel.but(box=self._box(row, column), names=(), numbered=(column == 0, column == 0))
