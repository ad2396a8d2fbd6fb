"""A piece of text in its two forms: for the screen and for subtitles."""

from dataclasses import dataclass

from seqbayes.paint.typeset import literal

_SUPERSCRIPT = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Phrase:
    markup: str  # Typst
    plain: str

    @classmethod
    def literal(cls, text: str) -> "Phrase":
        """Text that shows exactly as typed. All that users write comes through here."""
        return cls(literal(text), text)

    @classmethod
    def math(cls, markup: str, plain: str) -> "Phrase":
        return cls(f"${markup}$", plain)

    def __add__(self, other: "Phrase | str") -> "Phrase":
        other = Phrase.literal(other) if isinstance(other, str) else other
        return Phrase(self.markup + other.markup, self.plain + other.plain)


def number(value: float, digits: int = 3) -> Phrase:
    """To so many significant digits, with a power of ten only where it is shorter."""
    if float(f"{value:.{digits}g}").is_integer() and abs(value) < 1e6:
        text = str(int(float(f"{value:.{digits}g}")))
    else:
        text = f"{value:.{digits}g}"
    mantissa, _, power = text.partition("e")
    if not power:
        return Phrase.math(text, text.replace("-", "−"))
    lead = "" if mantissa == "1" else f"{mantissa}×"
    return Phrase.math(f"{lead} 10^({int(power)})", f"{lead}10{str(int(power)).translate(_SUPERSCRIPT)}")


def decimals(value: float, largest: float, digits: int = 4) -> Phrase:
    """With as many decimals as give `largest` so many significant digits, so that a column of numbers lines up."""
    power = int(f"{largest:e}".split("e")[1])
    if -3 <= power <= 5:
        text = f"{value:z.{max(digits - 1 - power, 0)}f}"
        return Phrase.math(text, text)
    text = f"{value / 10.0**power:z.{digits - 2}f}"
    return Phrase.math(f"{text} × 10^({power})", f"{text}e{power}")
