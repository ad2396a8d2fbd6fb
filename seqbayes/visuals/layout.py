"""Where things go on a frame of a given shape."""

import math
from dataclasses import dataclass

from seqbayes.lecture.settings.kinds import ASPECTS
from seqbayes.lecture.settings.schema import ViewSettings
from seqbayes.paint.geometry import FRAME, Box

_NUMBERS = 145  # room beside a plot for its axis
_UNDER = 98  # and under it
_UNDER_HEADING = 208
_FLOOR = 966  # where the picture ends on a 16:9 frame with captions


@dataclass(frozen=True)
class Layout:
    """Areas for plots and text. A plot's area is the inside of its axes."""

    frame: Box = FRAME
    captioned: bool = True

    @classmethod
    def of(cls, view: ViewSettings) -> Layout:
        half = round(FRAME.height * ASPECTS[view.aspect] / 2)
        return cls(Box(FRAME.middle - half, 0, FRAME.middle + half, FRAME.bottom), view.captions is not False)

    @property
    def narrow(self) -> bool:
        """Whether some of what stands side by side at 16:9 has to be stacked."""
        return self.frame.width < FRAME.width

    @property
    def safe(self) -> Box:
        """Within margins of 4%."""
        across, down = math.ceil(0.04 * self.frame.width), math.ceil(0.04 * self.frame.height)
        return Box(self.frame.left + across, down, self.frame.right - across, self.frame.bottom - down)

    @property
    def caption(self) -> Box:
        return self.safe._replace(top=self.safe.bottom - (80 if self.narrow else 70))

    @property
    def floor(self) -> float:
        """Where the picture ends. The last line of a plot stands a little above it."""
        return self.caption.top - 12 * self.narrow if self.captioned else self.safe.bottom + 8

    def spread(self, y: float) -> float:
        """Where a height of the usual layout comes to lie, between the top margin and this floor."""
        return round(self.safe.top + (y - self.safe.top) * self.stretch)

    @property
    def stretch(self) -> float:
        return (self.floor - self.safe.top) / (_FLOOR - self.safe.top)

    @property
    def heading(self) -> Box:
        """For a line across the top."""
        inset = 0 if self.narrow else self.frame.width / 8 - self.safe.left
        return Box(self.safe.left + inset, 50, self.safe.right - inset, 150)

    @property
    def card(self) -> Box:
        """For a chapter's name, alone on the frame."""
        return self.heading._replace(top=self.frame.waist - 200, bottom=self.frame.waist + 160)

    @property
    def header(self) -> Box:
        """For a formula over the plots."""
        half = 560 if self.narrow else self.safe.width / 2 - 430
        return Box(self.frame.middle - half, self.safe.top, self.frame.middle + half, 150)

    @property
    def corners(self) -> tuple[float, float]:
        """The baselines of two lines at each margin: beside the header, or else under it."""
        return (192, 234) if self.narrow else (80, 126)

    @property
    def corner_width(self) -> float:
        return self.safe.width / 2 - 130 if self.narrow else 415

    @property
    def plots(self) -> Box:
        """All the room for plots, between the headings and the caption."""
        return Box(
            self.safe.left + _NUMBERS, 314 if self.narrow else _UNDER_HEADING, self.safe.right, self.floor - _UNDER
        )

    @property
    def lone_plot(self) -> Box:
        """For a plot with nothing over it but a heading."""
        return self.plots._replace(top=_UNDER_HEADING)

    def side_by_side(self) -> tuple[Box, Box]:
        """An area on the left for weight space, square if there is room, and the rest."""
        plots, gutter = self.plots, 164 if self.narrow else 178
        edge = plots.left + min(plots.height, round(0.515 * (plots.width - gutter)))
        return plots._replace(right=edge), plots._replace(left=edge + gutter)

    def over_bars(self, whole: Box) -> tuple[Box, Box]:
        """An area cut into one for weight space, and a strip under it for every weight's error bar."""
        return whole._replace(bottom=whole.bottom - 220), whole._replace(top=whole.bottom - 122)

    def stacked(self, whole: Box) -> tuple[Box, Box]:
        """An area cut into two that share an x axis."""
        edge = round(whole.top + 0.56 * whole.height)
        return whole._replace(bottom=edge), whole._replace(top=edge + 50)

    def lanes(self, count: int, *, aside: bool = False, numbered: bool = False) -> list[Box]:
        """Columns that share a y axis. Then perhaps a narrower area `aside`, which may have `numbered` axes too."""
        plots, gap = self.plots, 30 if self.narrow else 40
        last = plots._replace(left=plots.right - round(0.24 * plots.width))
        pitch = ((last.left - (134 if numbered else gap + 10) if aside else plots.right) - plots.left + gap) // count
        columns = [plots._replace(right=plots.left + pitch - gap).placed(k * pitch, 0) for k in range(count)]
        return [*columns, last] if aside else columns

    def beside_algebra(self) -> tuple[Box, Box, Box]:
        """A blackboard, and on its right a small square area over another."""
        side, top = (min(round(0.2 * self.safe.width), 290), 215) if self.narrow else (400, 88)
        column = self.plots._replace(left=self.safe.right - side)
        board = self.safe._replace(right=column.left - 160, bottom=column.bottom)
        return board, column._replace(top=top, bottom=top + side), column._replace(top=top + side + 130)

    @property
    def first_line(self) -> Box:
        """The blackboard's top line runs on over the small plots, where they stand lower."""
        return self.safe if self.narrow else self.beside_algebra()[0]

    def flanking(self) -> tuple[Box, Box, Box]:
        """Room for the theorem, and two small square areas: on either side of it, or else over it."""
        middle = self.frame.middle
        if self.narrow:
            side = round(self.spread(360) - 92)
            left, right = (Box(x, 92, x + side, 92 + side) for x in (middle - 110 - side, middle + 190))
            return self.safe._replace(top=left.bottom + 60, bottom=self.floor - 16), left, right
        top = self.spread(470) - 170
        left = Box(self.plots.left, top, self.plots.left + 340, top + 340)
        right = left._replace(left=self.safe.right - 340, right=self.safe.right)
        reach = right.left - _NUMBERS - 8 - middle
        return self.plots._replace(left=middle - reach, right=middle + reach), left, right

    def cards(self, count: int) -> list[tuple[Box, Box, Box]]:
        """In a row under the heading. Each has room for a sentence, an area for a plot, and room for formulas."""
        pitch = (self.plots.width + 149) / count
        top = self.spread(290 if self.narrow else 250)
        height = min(pitch - 170, 300 if self.narrow else 380) + (0 if self.captioned else 80)
        plots = [Box(0, top, pitch - 170, top + height).placed(self.plots.left + k * pitch, 0) for k in range(count)]
        floor = min(self.floor, self.safe.bottom)
        columns = [Box(plot.left - 130, 0, plot.right + 10, 0) for plot in plots]
        return [
            (column._replace(top=138, bottom=top - 14), plot, column._replace(top=plot.bottom + 108, bottom=floor))
            for column, plot in zip(columns, plots, strict=True)
        ]

    def title_page(self, *, signed: bool) -> tuple[Box, Box, Box, Box]:
        """The title, the subtitle, a row for an author and a logo, and a picture that runs to the frame's edges."""
        text = Box(self.safe.left + 63, 60 if signed else 90, self.safe.right - 63, 280 if signed else 310)
        under = text._replace(top=text.bottom + 10, bottom=text.bottom + 110)
        row = text._replace(top=under.bottom + 14, bottom=under.bottom + 144 * signed)
        return text, under, row, self.frame._replace(top=row.bottom + 50)

    def slide(self, *, with_image: bool) -> tuple[Box, Box]:
        """Under the heading: room for lines, and for an image beside them."""
        body = Box(self.safe.left + 30, 190, self.safe.right - 30, self.floor - 20)
        edge = body.left + 0.52 * body.width
        return (body._replace(right=edge - 25), body._replace(left=edge + 25)) if with_image else (body, body)
