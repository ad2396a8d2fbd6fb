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

    def stacked(self) -> tuple[Box, Box, Box]:
        """Two areas that share an x axis, and a column beside them for legends."""
        whole = self.plots._replace(top=56, right=self.safe.right - 519)
        edge = round(whole.top + 0.591 * whole.height)
        column = whole._replace(left=whole.right + 42, right=self.safe.right)
        return whole._replace(bottom=edge), whole._replace(top=edge + 30), column

    def beside_algebra(self) -> tuple[Box, Box, Box]:
        """A blackboard, and two small areas one over the other on its right."""
        column = self.plots._replace(left=self.safe.right - 433)
        board = self.safe._replace(right=column.left - 130, bottom=column.bottom)
        return board, column._replace(top=100, bottom=450), column._replace(top=530)

    def cards(self, count: int) -> list[tuple[Box, Box, Box]]:
        """In a row under the heading. Each has a line for a formula, an area for a plot, and room for a sentence."""
        pitch = (self.plots.width + 149) / count
        plots = [Box(0, 300, pitch - 170, 720).placed(self.plots.left + k * pitch, 0) for k in range(count)]
        columns = [Box(plot.left - 90, 0, plot.right + 10, 0) for plot in plots]
        return [
            (column._replace(top=196, bottom=236), plot, column._replace(top=840, bottom=1010))
            for column, plot in zip(columns, plots, strict=True)
        ]

    def title_page(self) -> tuple[Box, Box, Box]:
        """The title, the subtitle, and a picture that runs to the frame's edges."""
        text = Box(140, 90, self.frame.right - 140, 310)
        return text, text._replace(top=320, bottom=420), self.frame._replace(top=470)
