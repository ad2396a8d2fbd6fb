"""A piece of text in its forms: for the screen, for subtitles and for the ear."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass, replace

from seqbayes.latex.pieces import pieces
from seqbayes.lecture.years import moment_at
from seqbayes.paint.look import ROLES
from seqbayes.paint.typeset import literal

_LEFT_TO_RIGHT, _RIGHT_TO_LEFT, _END = map(literal, "\u2066\u2067\u2069")
_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Phrase:
    markup: str  # Typst
    plain: str
    in_full: str | None = None  # for the ear, where `plain` has an abbreviation

    @classmethod
    def literal(cls, text: str) -> Phrase:
        """Text that shows exactly as typed, in the direction of its first letter."""
        return sentence([(cls.words(text), None)], leftward=runs_leftward(text))

    @classmethod
    def typed(cls, text: str) -> Phrase:
        """What a lecturer has written, with its formulas and colours."""
        found = pieces(text)
        phrases = ((cls.words(p.plain) if p.formula is None else cls.math(p.formula, p.plain), p.role) for p in found)
        return sentence(phrases, leftward=runs_leftward("".join(p.plain for p in found if p.formula is None)))

    @classmethod
    def words(cls, text: str) -> Phrase:
        """Part of a sentence."""
        return cls(literal(text), text)

    @classmethod
    def math(cls, markup: str, plain: str) -> Phrase:
        return cls(f"${markup}$", plain)

    def colored(self, role: str) -> Phrase:
        return Phrase(f"#tag({ROLES.index(role)})[{self.markup}];", self.plain)

    def __add__(self, other: Phrase | str) -> Phrase:
        other = Phrase.literal(other) if isinstance(other, str) else other
        in_full = (self.in_full or other.in_full) and (self.in_full or self.plain) + (other.in_full or other.plain)
        return Phrase(self.markup + other.markup, self.plain + other.plain, in_full)


SILENCE = Phrase("", "")


def stated(own: str | None, read: str | None) -> Phrase | None:
    """The lecturer's own name for something, or else her data file's, which holds no LaTeX."""
    return Phrase.typed(own) if own is not None else Phrase.literal(read) if read else None


def runs_leftward(text: str) -> bool:
    return next((kind for kind in map(unicodedata.bidirectional, text) if kind in ("L", "R", "AL")), "L") != "L"


def sentence(parts: Iterable[tuple[Phrase, str | None]], *, leftward: bool) -> Phrase:
    """Of phrases, each perhaps with a colour's role.

    One that runs `leftward` is isolated, so as not to turn the words around it. So is each run of mathematics in it.
    """
    listed, result = list(parts), SILENCE
    maths = "".join("$" if p.markup.startswith("$") else " " if p.plain.isspace() else "a" for p, _ in listed)
    stretches = [found.span() for found in re.finditer(r"\$( ?\$)*", maths)]
    for index, (phrase, role) in enumerate(listed):
        before = _LEFT_TO_RIGHT * any(leftward and index == start for start, _ in stretches)
        after = _END * any(leftward and index + 1 == stop for _, stop in stretches)
        if phrase.plain == " " and any(start < index < stop for start, stop in stretches):
            phrase = replace(phrase, markup=literal("\u00a0"))
        markup = (phrase.colored(role) if role else phrase).markup
        result += replace(phrase, markup=before + markup + after)
    if not leftward:
        return result
    return replace(result, markup=_RIGHT_TO_LEFT + result.markup.replace("\n", "\u2069\n\u2067") + _END)


def significant(value: float, digits: int = 3) -> float:
    """What `number` shows, for working on from it as a reader would."""
    return float(f"{value:.{digits}g}")


def number(value: float, digits: int = 3) -> Phrase:
    """To so many significant digits, with a power of ten only where it is shorter."""
    if value == math.inf:
        return Phrase.math("infinity", "∞")
    if significant(value, digits).is_integer() and abs(value) < 1e6:
        text = str(int(significant(value, digits)))
    else:
        text = f"{value:.{digits}g}"
    mantissa, _, power = text.partition("e")
    if not power:
        return Phrase.math(text, text.replace("-", "−"))
    return _with_power(mantissa, int(power))


def _with_power(mantissa: str, power: int) -> Phrase:
    lead = "" if mantissa == "1" else f"{mantissa}×"
    return Phrase.math(f"{lead} 10^({power})", f"{lead}10{str(power).translate(_SUPERSCRIPT)}")


def fixed(value: float, places: int) -> Phrase:
    """With so many decimals, unless it is too large for them to matter."""
    return decimals(value, 1, places + 1) if abs(value) < 1e4 else number(value, 5 if abs(value) < 1e5 else 3)


def from_log(log: float) -> tuple[Phrase, float]:
    """The number with that logarithm, which may be too small for a float, and the logarithm of what is shown."""
    if abs(log) < 9:
        return number(value := significant(math.exp(log), 3)), math.log(value)
    power, rest = divmod(log / math.log(10), 1)
    if abs(power) > 999:
        return Phrase.math("approx 0", "≈ 0"), log
    mantissa, _, carry = f"{10**rest:.1e}".partition("e")
    power += int(carry)
    return _with_power(mantissa, int(power)), math.log(float(mantissa)) + power * math.log(10)


def _layout(largest: float, digits: int) -> tuple[int, int]:
    """The power of ten that is written out, and the number of decimals."""
    power = int(f"{largest:e}".split("e")[1])
    return (0, max(digits - 1 - power, 0)) if -3 <= power <= 5 else (power, digits - 2)


def last_place(largest: float, digits: int = 4) -> float:
    """What the last digit that `decimals` shows is worth."""
    power, places = _layout(largest, digits)
    return 10.0 ** (power - places)


def decimals(value: float, largest: float, digits: int = 4) -> Phrase:
    """With as many decimals as give `largest` so many significant digits, so that a column of numbers lines up."""
    power, places = _layout(largest, digits)
    text = f"{value / 10.0**power:z.{places}f}"
    return Phrase.math(f"{text} × 10^({power})", f"{text}e{power}") if power else Phrase.math(text, text)


def measured(mean: float, sd: float) -> Phrase:
    """mean ± sd, both to the second digit of sd, and with a power of ten if that saves many zeros."""
    size, last = (int(f"{value:.1e}".split("e")[1]) for value in (max(abs(mean), sd), sd))
    power, last = 0 if -3 <= size <= 5 else size, max(last - 1, size - 11)
    text = " ± ".join(f"{round(v, -last) / 10.0**power:z.{max(power - last, 0)}f}" for v in (float(mean), float(sd)))
    plain = text.replace("-", "−")
    if not power:
        return Phrase.math(text, plain)
    return Phrase.math(f"({text}) × 10^({power})", f"({plain})×10{str(power).translate(_SUPERSCRIPT)}")


def moment(year: float, span: float, *, whole: bool = False) -> Phrase:
    """A decimal year as a date or, if a `span` of years is short, a time of day; `whole`, with the date as well."""
    days, when = 365 * span, moment_at(year)
    clock = when.time().isoformat("seconds" if days < 0.02 else "minutes")
    if days >= 4 or (whole and clock == "00:00"):
        return Phrase.literal(when.date().isoformat())
    return Phrase.literal(f"{when.date().isoformat()} {clock}" if whole else clock)


def coordinate(x: float, span: float, digits: int = 3, *, dated: bool) -> Phrase:
    """A place on an axis of that span."""
    if dated:
        return moment(x, span)
    return decimals(x, span, digits) if abs(x) < 1e4 * span else number(x, 6)
