"""Typst markup to glyph outlines. No LaTeX, and no files but those that are handed over."""

import operator
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, cached_property, lru_cache, reduce
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Literal
from xml.etree import ElementTree

import typst

from seqbayes.errors import LectureError
from seqbayes.paint.geometry import Box
from seqbayes.paint.glyphs import EM, PLAIN, Glyph, Run, Source, Style

_PROSE = "Libertinus Serif"  # built into Typst, as is the font of the formulas
_BUILT_IN = ("New Computer Modern", "New Computer Modern Math", "DejaVu Sans Mono")
_JAPANESE = ("Noto Sans CJK JP", "Noto Sans JP", "Hiragino Sans", "Yu Gothic", "Meiryo", "IPAexGothic", "IPAGothic")
_ARABIC = ("Noto Naskh Arabic", "Noto Sans Arabic", "Geeza Pro", "Arial", "DejaVu Sans")  # the built-in is monospaced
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
def typeset(markup: str, style: Style = PLAIN) -> Lettering:
    """In the markup, `tag(k, body)` marks a run as k.

    The machine's own fonts are used only for the style's font, Arabic, and characters that the built-in fonts lack.
    """
    font = style.font
    if font is not None and font.lower() not in (family.lower() for family in _fonts(True).families()):
        near = get_close_matches(font, _fonts(True).families(), 1, 0.3)
        raise LectureError(
            f"view.font: {font!r} is not installed. Install it, or name another"
            + (f", such as {near[0]!r}." if near else ".")
        )
    if font is not None:
        typeset(markup)  # not every font has a placeholder box to give a missing character away
    for system in (False, True) if font is None and not re.search("[\u0600-\u06ff]", markup) else (True,):
        if lettering := _set(markup, style, system):
            return lettering
    missing = [c for c in dict.fromkeys(markup) if not c.isascii() and not _set(literal(c), Style(font), True)]
    raise LectureError(
        f"No installed font can draw {''.join(missing[:8])!r} in one colour. For Japanese, install Noto Sans CJK "
        "(Debian and Ubuntu: apt-get install fonts-noto-cjk); for another script, install a font that has it."
    )


def installed_fonts() -> list[str]:
    return sorted(_fonts(True).families())


@cache
def _fonts(system: bool) -> typst.Fonts:
    return typst.Fonts(include_system_fonts=system)


@cache
def _compiler(system: bool) -> typst.Compiler:
    return typst.Compiler(font_paths=_fonts(system))


def compiled(source: str, kind: Literal["pdf", "png"], files: Mapping[str, bytes], **options: Any) -> bytes:
    """A whole document, which can name only these files."""
    with TemporaryDirectory(prefix="seqbayes-") as root:
        for name, data in {"main.typ": source.encode(), **files}.items():
            Path(root, name).write_bytes(data)
        made = typst.compile(f"{root}/main.typ", root=root, format=kind, font_paths=_fonts(True), **options)
    assert isinstance(made, bytes)
    return made


def rules(style: Style, system: bool = True) -> str:
    """Typst code that gives what follows it a style's fonts and numbers."""
    names = style.font, _PROSE, *((*_JAPANESE, *_ARABIC) if system else _BUILT_IN)
    families = ", ".join(literal(name)[1:-1] for name in names if name)
    comma = r'#show math.equation: it => { show regex("\d+\.\d+"): n => n.text.replace(".", ","); it }'
    return f"#set text(font: ({families}), overhang: false, ligatures: false)\n{comma * style.comma}\n"


def block(markup: str, style: Style, system: bool) -> str:
    """Typst code for a text at the size of `EM`, wherever `tag` is defined."""
    hyphens = f'#set text(lang: "{style.language.partition("-")[0]}", dir: ltr, hyphenate: true)' * style.hyphens
    return f"""#block(width: {f"{style.wrap * EM}pt" if style.wrap else "auto"})[{rules(style, system)}{hyphens}
#set text(size: {EM}pt)
#set par(leading: 0.5em)
#set align({style.align if style.wrap else "left"})
#box(width: 0pt, height: 0pt, place(line(length: 1pt, stroke: origin)))#sym.wj;{markup}]"""


def _set(markup: str, style: Style, system: bool) -> Lettering | None:
    """The glyphs by tag, or None if one of them is a placeholder box or a picture."""
    source = f"""#set page(width: auto, height: auto, margin: 0pt, fill: none)
#set text(size: {EM}pt, fill: rgb(0, 0, 0))
#let tag(k, body) = text(fill: rgb(0, 0, k), body)
#let origin = rgb(0, 0, {_ORIGIN})
#place[{rules(style, system)}#tag({_PLACEHOLDER})[{literal(_NO_SUCH_CHARACTER)}]]
{block(markup, style, system)}"""
    svg = _compiler(system).compile(source.encode(), format="svg")
    assert isinstance(svg, bytes)  # one page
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
    known = Source(markup, style, system, origin.x, origin.y)
    return Lettering(
        tuple(
            (tag, Run(tuple(Glyph(outline, x - origin.x, y - origin.y) for outline, x, y in glyphs), known, tag))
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
        elif element.tag == f"{_SVG}path" and "h" in element.attrib["d"]:
            # A fraction's or root's bar: filled, so that it scales like the type.
            length, weight = float(element.attrib["d"].split("h")[-1]), float(element.attrib["stroke-width"])
            bar = f"M 0 {-weight / 2}h {length}v {weight}h {-length}Z"
            yield int(element.attrib["stroke"][-2:], 16), Glyph(bar, x, y)
