"""Where things go on a frame of a given size."""

import math
from dataclasses import dataclass

from seqbayes.paint.geometry import FRAME, Box

_NUMBERS, _GUTTER = 145, 178  # room beside a plot for its axis: at the margin, and next to another plot


@dataclass(frozen=True)
class Layout:
    """Areas for plots and text. A plot's area is the inside of its axes."""

    frame: Box = FRAME

    @property
    def safe(self) -> Box:
        """Within margins of 4%."""
        across, down = math.ceil(0.04 * self.frame.width), math.ceil(0.04 * self.frame.height)
        return Box(across, down, self.frame.right - across, self.frame.bottom - down)

    @property
    def caption(self) -> Box:
        return self.safe._replace(top=self.safe.bottom - 70)

    @property
    def heading(self) -> Box:
        """For a line across the top."""
        return Box(self.frame.width / 8, 50, self.frame.width * 7 / 8, 150)

    @property
    def card(self) -> Box:
        """For a chapter's name, alone on the frame."""
        return self.heading._replace(top=self.frame.waist - 200, bottom=self.frame.waist + 160)

    @property
    def plots(self) -> Box:
        """All the room for plots, between two lines of headings and the caption."""
        return Box(self.safe.left + _NUMBERS, 208, self.safe.right, self.caption.top - 98)

    def side_by_side(self) -> tuple[Box, Box]:
        """A nearly square area on the left, for weight space, and the rest."""
        plots = self.plots
        edge = plots.left + min(plots.height, round(0.46 * (plots.width - _GUTTER)))
        return plots._replace(right=edge), plots._replace(left=edge + _GUTTER)

    @property
    def header(self) -> Box:
        """For a formula over the plots, between the corners."""
        return Box(self.safe.left + 430, self.safe.top, self.safe.right - 430, 150)

    def stacked(self, whole: Box) -> tuple[Box, Box]:
        """An area cut into two that share an x axis."""
        edge = round(whole.top + 0.56 * whole.height)
        return whole._replace(bottom=edge), whole._replace(top=edge + 50)

    def beside_algebra(self) -> tuple[Box, Box, Box]:
        """A blackboard, and on its right a small square area over another."""
        column = self.plots._replace(left=self.safe.right - 400)
        board = self.safe._replace(right=column.left - 160, bottom=column.bottom)
        return board, column._replace(top=88, bottom=488), column._replace(top=618)

    def flanking(self) -> tuple[Box, Box, Box]:
        """The middle of the frame, and a small square area on either side of it."""
        left = Box(self.plots.left, 300, self.plots.left + 340, 640)
        right = left._replace(left=self.safe.right - 340, right=self.safe.right)
        reach = right.left - _NUMBERS - 8 - self.frame.middle
        return self.plots._replace(left=self.frame.middle - reach, right=self.frame.middle + reach), left, right

    def cards(self, count: int) -> list[tuple[Box, Box, Box]]:
        """In a row under the heading. Each has room for a sentence, an area for a plot, and room for formulas."""
        pitch = (self.plots.width + 149) / count
        plots = [Box(0, 250, pitch - 170, 630).placed(self.plots.left + k * pitch, 0) for k in range(count)]
        columns = [Box(plot.left - 130, 0, plot.right + 10, 0) for plot in plots]
        return [
            (column._replace(top=138, bottom=236), plot, column._replace(top=738, bottom=self.caption.top - 10))
            for column, plot in zip(columns, plots, strict=True)
        ]

    def title_page(self) -> tuple[Box, Box, Box]:
        """The title, the subtitle, and a picture that runs to the frame's edges."""
        text = Box(140, 90, self.frame.right - 140, 310)
        return text, text._replace(top=320, bottom=420), self.frame._replace(top=470)
