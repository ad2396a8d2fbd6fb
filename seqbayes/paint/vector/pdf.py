"""Marks in a Typst document: shapes as an SVG, and over it the text, set again so that it can be searched."""

from collections.abc import Iterable
from contextlib import ExitStack
from io import BytesIO

from seqbayes.paint.geometry import Box
from seqbayes.paint.glyphs import EM, Letters, Source
from seqbayes.paint.mark import Mark
from seqbayes.paint.typeset import block, compiled
from seqbayes.paint.vector.svg import hex_of, svg

_AT_ONCE = 500_000  # bytes of SVG after which a part is set, since Typst holds many times as much
_Place = tuple[Source, float, float, float, bool]  # a text, its origin and size, and whether it is upright


class Figures:
    """Gathers the files and definitions that the figures of one document need."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._texts: dict[Source, str] = {}

    def figure(self, marks: Iterable[Mark], view: Box, width: float) -> str:
        """Typst code for the part of the frame in `view`, so many points wide."""
        shapes: list[Mark] = []
        texts: dict[_Place, dict[str, str]] = {}
        for mark in marks:
            if isinstance(letters := mark.shape, Letters) and letters.run.source:
                place = letters.run.source, letters.x, letters.y, letters.size, letters.upright
                color = f"{hex_of(mark.color)}{round(255 * min(mark.opacity, 1)):02x}"
                texts.setdefault(place, {})[str(letters.run.tag)] = color
            else:
                shapes.append(mark)
        gain = width / view.width
        self.files[name := f"{len(self.files)}.svg"] = svg(shapes, view).encode()
        placed = "".join(self._text(place, colors, view, gain) for place, colors in texts.items())
        size = f"width: {width:f}pt, height: {gain * view.height:f}pt"
        return f'#box({size}, clip: true)[#place(top + left, image("{name}", {size})){placed}]'

    def document(self, body: str, head: str) -> bytes:
        """As a PDF. The `head` sets up its pages."""
        definitions = "".join(
            f"#let {name}(tag) = tag(0)[{block(source.markup, source.style, source.system)}]\n"
            for source, name in self._texts.items()
        )
        return compiled(_PLACING + definitions + head + body, "pdf", self.files, pdf_tags=False, timestamp=0)

    def _text(self, place: _Place, colors: dict[str, str], view: Box, gain: float) -> str:
        source, x, y, size, upright = place
        name = self._texts.setdefault(source, f"text{len(self._texts)}")
        tags = ", ".join(f'"{tag}": "{color}"' for tag, color in colors.items())
        at = f"{gain * (x - view.left):.3f}pt, {gain * (y - view.top):.3f}pt"
        shape = f"{gain * size / EM:.6f}, {0 if upright else -90}deg"
        return f"#at({at}, {shape}, {source.x:f}pt, {source.y:f}pt, {name}, ({tags}))"


_PLACING = """#let origin = rgb(0, 0, 0, 0)
#let at(x, y, gain, turn, x0, y0, words, colors) = {
  set text(dir: ltr, lang: "en")
  let tag(k, body) = text(fill: rgb(colors.at(str(k), default: "#00000000")), body)
  let whole = box(width: 0pt, height: 0pt, place(top + left, dx: -x0, dy: -y0, box(width: 1e5pt, words(tag))))
  place(top + left, dx: x, dy: y, rotate(turn, scale(gain * 100%, whole)))
}
"""


def pdf(pages: Iterable[Iterable[Mark]], view: Box, width: float) -> bytes:
    """A page for each list of marks, so many points wide."""
    head = f"#set page(width: {width:f}pt, height: {width * view.height / view.width:f}pt, margin: 0pt, fill: none)\n"
    parts, figures, body = [], Figures(), list[str]()
    for marks in pages:
        if sum(map(len, figures.files.values())) > _AT_ONCE:
            parts.append(figures.document("\n#pagebreak()\n".join(body), head))
            figures, body = Figures(), []
        body.append(f"#place(top + left)[{figures.figure(marks, view, width)}]")
    parts.append(figures.document("\n#pagebreak()\n".join(body), head))
    return parts[0] if len(parts) == 1 else _joined(parts)


def _joined(parts: list[bytes]) -> bytes:
    from pikepdf import Pdf  # slow to import, and a single figure needs none

    with ExitStack() as files:
        first, *others = (files.enter_context(Pdf.open(BytesIO(part))) for part in parts)
        for other in others:
            first.pages.extend(other.pages)
        first.save(whole := BytesIO(), deterministic_id=True)
    return whole.getvalue()
