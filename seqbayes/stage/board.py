"""A blackboard: lines of algebra that are written, rewritten and pointed at."""

from typing import Any

from seqbayes.paint.geometry import Box
from seqbayes.stage.actor import Actor, Change
from seqbayes.stage.script import Script
from seqbayes.visuals.brace import DEPTH, Brace, frame
from seqbayes.visuals.formula import Formula, Term, formula
from seqbayes.visuals.group import Figure
from seqbayes.visuals.rewrite import rewrite
from seqbayes.visuals.text import CENTRE, LEFT, Text, label
from seqbayes.visuals.visual import Visual
from seqbayes.wording.phrase import Phrase

Line = Actor[Formula]


class Board:
    """Lines start at `left` and shrink if they would pass `right`."""

    def __init__(self, script: Script, left: float, right: float) -> None:
        self._script, self._left, self._right = script, left, right

    def set(self, source: str, y: float, size: float = 44.0, x: float | None = None, anchor: float = LEFT) -> Formula:
        script, x = self._script, self._left if x is None else x
        line = formula(script.look, script.words.symbols, source, x, y, size, anchor)
        fitted = size * min(1.0, (self._right - self._left) / line.box().width)
        return formula(script.look, script.words.symbols, source, x, y, fitted, anchor)

    def write(self, line: Formula, *others: Change, seconds: float = 1.0, **routes: Any) -> Line:
        """A new line, while `others` change. `routes` are those of `visuals.rewrite`."""
        actor = self._script.add(line)
        self._script.play(actor.through(rewrite(None, line, **routes), line), *others, seconds=seconds, eased=False)
        return actor

    def rewrite(self, actor: Line, line: Formula, *others: Change, seconds: float = 1.6, **routes: Any) -> None:
        self._script.play(
            actor.through(rewrite(actor.now, line, **routes), line), *others, seconds=seconds, eased=False
        )

    def join(self, line: Line, other: Line) -> None:
        """Hand the other line's terms to this one where they stand, so that a rewrite can move them."""
        line.set(terms=line.now.terms + other.now.terms)
        other.set(opacity=0.0)

    def named(self, brace: Actor[Brace]) -> dict[str, Term]:
        """The terms of a brace's label, for a line to copy."""
        assert isinstance(brace.now.label, Formula)
        return brace.now.label.originals()

    def number(self, line: Line, number: str, gap: float = 40.0) -> Actor[Text]:
        """The book's equation number, unless the lecture has them off."""
        script, box = self._script, line.now.box()
        text = Phrase.literal(f"({number})" if script.settings.notation.equation_numbers else "")
        return script.add(label(script.look, text, box.right + gap, line.now.terms[0].y, 32.0, LEFT, "muted"))

    def brace(
        self, line: Line, part: str, says: str | Phrase, role: str = "muted", side: int = 1, gap: float = 8.0
    ) -> Actor[Brace]:
        """Under (`side` 1) or over (−1) part of a line. It `says` prose, or the rest of a formula: "= A", ">= 0"."""
        script, box = self._script, line.now.box(part)
        edge = box.bottom + gap if side > 0 else box.top - gap
        y = edge + DEPTH + 40 if side > 0 else edge - DEPTH - 16
        if isinstance(says, str):
            name: Visual = self.set(says.removeprefix("= "), y, 40.0, box.middle, CENTRE).but(source="")
            source = f"{part} {says}"
        else:
            name, source = label(script.look, says, box.middle, y - 6 * (side > 0), 32.0, role=role), ""
        color = script.look.role(role)
        return script.add(
            Brace(left=box.left, right=box.right, y=edge, side=side, color=color, label=name, source=source)
        )

    def frame(self, box: Box, role: str = "highlight", margin: float = 12.0) -> Actor[Figure]:
        return self._script.add(frame(box.grown(margin), self._script.look.role(role)))
