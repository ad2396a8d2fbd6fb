"""Typst markup to glyph outlines. No LaTeX, no files."""

import operator
import re
from collections.abc import Iterator
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache, reduce
from xml.etree import ElementTree

import typst

from seqbayes.errors import LectureError
from seqbayes.paint.geometry import Box
from seqbayes.paint.glyphs import EM, Glyph, Run

_PROSE = "Libertinus Serif"  # built into Typst, as is the font of the formulas
_JAPANESE = ("Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAexGothic", "IPAGothic")
_NO_SUCH_CHARACTER = "\U0010fffd"
_ORIGIN, _PLACEHOLDER = 254, 255  # tags of two marks that are set with every text but not drawn
_SVG = "{http://www.w3.org/2000/svg}"


@dataclass(frozen=True)
class Lettering:
    """Set type, with its origin at the left end of the first baseline. `runs` pairs each tag with its glyphs."""

    runs: tuple[tuple[int, Run], ...]

    @cached_property
    def ink(self) -> Box:
        return reduce(operator.or_, [run.ink for _, run in self.runs] or [Box(0, 0, 0, 0)])


def literal(text: str) -> str:
    """Markup that shows `text` exactly as typed."""
    return '#"' + text.replace("\\", "\\\\").replace('"', '\\"') + '";'


@lru_cache(4096)
def typeset(markup: str, font: str | None = None, wrap: float | None = None) -> Lettering:
    """Set markup, centred in lines of at most `wrap` ems if given. In it, `tag(k, body)` marks a run as k.

    The machine's own fonts are used only for `font` and for characters that the built-in fonts lack.
    """
    if font is not None and font.lower() not in (family.lower() for family in _fonts(True).families()):
        near = get_close_matches(font, _fonts(True).families(), 1, 0.3)
        raise LectureError(
            f"view.font: {font!r} is not installed. Install it, or name another"
            + (f", such as {near[0]!r}." if near else ".")
        )
    if font is not None:
        typeset(markup)  # not every font has a placeholder box to give a missing character away
    for system in (False, True) if font is None else (True,):
        if lettering := _read(_compile(markup, font, wrap, system)):
            return lettering
    missing = [
        c for c in dict.fromkeys(markup) if not c.isascii() and not _read(_compile(literal(c), font, None, True))
    ]
    raise LectureError(
        f"No installed font can draw {''.join(missing[:8])!r} in one colour. For Japanese, install Noto Sans CJK "
        "(Debian and Ubuntu: apt-get install fonts-noto-cjk); for another script, install a font that has it."
    )


@cache
def _fonts(system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system)


@cache
def _compiler(system: bool) -> typst.Compiler:
    return typst.Compiler(font_paths=_fonts(system))


def _compile(markup: str, font: str | None, wrap: float | None, system: bool) -> bytes:
    families = ", ".join(literal(family)[1:-1] for family in (font, _PROSE, *_JAPANESE) if family)
    source = f"""#set page(width: {f"{wrap * EM}pt" if wrap else "auto"}, height: auto, margin: 0pt, fill: none)
#set text(size: {EM}pt, font: ({families}), fill: rgb(0, 0, 0), overhang: false, ligatures: false)
#set par(leading: 0.5em)
#set align({"center" if wrap else "left"})
#let tag(k, body) = text(fill: rgb(0, 0, k), body)
#place(tag({_PLACEHOLDER})[{literal(_NO_SUCH_CHARACTER)}])
#box(width: 0pt, height: 0pt, place(line(length: 1pt, stroke: rgb(0, 0, {_ORIGIN}))))#sym.wj;{markup}"""
    svg = _compiler(system).compile(source.encode(), format="svg")
    assert isinstance(svg, bytes)  # one page
    return svg


def _read(svg: bytes) -> Lettering | None:
    """The glyphs by tag, or None if one of them is a placeholder box or a picture."""
    root = ElementTree.fromstring(svg)
    outlines = {}
    for symbol in root.iter(f"{_SVG}symbol"):
        if symbol[0].tag != f"{_SVG}path" or len(symbol) > 1:
            return None
        outlines[f"#{symbol.get('id')}"] = symbol[0].attrib["d"]
    tagged: dict[int, list[Glyph]] = {}
    for tag, glyph in _glyphs(root, outlines, 0, 0):
        tagged.setdefault(tag, []).append(glyph)
    (origin,), placeholders = tagged.pop(_ORIGIN), {glyph.outline for glyph in tagged.pop(_PLACEHOLDER, [])}
    if any(glyph.outline in placeholders for glyphs in tagged.values() for glyph in glyphs):
        return None
    return Lettering(
        tuple(
            (tag, Run(tuple(Glyph(outline, x - origin.x, y - origin.y) for outline, x, y in glyphs)))
            for tag, glyphs in tagged.items()
        )
    )


def _glyphs(parent: ElementTree.Element, outlines: dict[str, str], x0: float, y0: float) -> Iterator[tuple[int, Glyph]]:
    for element in parent:
        shift = [0.0, 0.0] + [float(v) for v in re.findall(r"-?[\d.]+(?:e-?\d+)?", element.get("transform", ""))]
        x, y = x0 + shift[-2], y0 + shift[-1]
        if element.tag == f"{_SVG}g":
            yield from _glyphs(element, outlines, x, y)
        elif element.tag == f"{_SVG}use":
            outline = outlines[element.attrib["{http://www.w3.org/1999/xlink}href"]]
            x, y = x + float(element.attrib["x"]), y - float(element.attrib["y"])
            yield int(element.attrib["fill"][-2:], 16), Glyph(outline, x, y)
        elif element.tag == f"{_SVG}path":  # a fraction's or root's bar: filled, so that it scales like the type
            length, weight = float(element.attrib["d"].split("h")[-1]), float(element.attrib["stroke-width"])
            bar = f"M 0 {-weight / 2}h {length}v {weight}h {-length}Z"
            yield int(element.attrib["stroke"][-2:], 16), Glyph(bar, x, y)
