"""An axis: its range, its round ticks and its label."""

import math
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import NamedTuple

import numpy as np

from seqbayes.paint.typeset import Lettering, typeset
from seqbayes.visuals.visual import phase
from seqbayes.wording.phrase import Phrase, number

_LONGEST = 6  # characters in a tick; beyond it a common factor or offset moves to the label


class Tick(NamedTuple):
    value: float
    lettering: Lettering


@dataclass(frozen=True)
class Axis:
    """A range. `note` is the factor or offset that the ticks leave out; `clarity` dims them during a zoom."""

    low: float
    high: float
    ticks: tuple[Tick, ...] = ()
    note: Lettering | None = None
    clarity: float = 1.0

    @property
    def range(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def span(self) -> float:
        return self.high - self.low

    def toward(self, other: "Axis", u: float) -> "Axis":
        """Zoom at a steady rate. Each end's ticks show only while they are spaced much as they were chosen to be."""
        if self == other:
            return self
        span = self.span * (other.span / self.span) ** u
        share = u if math.isclose(self.span, other.span) else (span - self.span) / (other.span - self.span)
        low = (1 - share) * self.low + share * other.low
        nearer = self if u < 0.5 else other
        clarity = phase(abs(u - 0.5), 0, 0.2) * phase(nearer.span / span, 0.7, 0.95)
        return replace(nearer, low=low, high=low + span, clarity=clarity)


def axis(low: float, high: float, most: int = 6, *, whole: bool = False) -> Axis:
    """An axis with at most `most` round ticks; with `whole`, only at integers."""
    low, high = float(low), float(high)
    exponent = math.floor(math.log10((high - low) / (most + 1)))
    for multiple in (1, 2, 5, 10, 20, 50):
        step = max(multiple * 10.0**exponent, whole)
        indices = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
        if len(indices) <= most:
            break
    exponent = math.floor(math.log10(step) + 1e-9)
    values = [index * step for index in indices]
    digits = [index * round(step / 10.0**exponent) for index in indices]  # value = digit × 10^exponent
    note, texts = "", [_decimal(digit, exponent) for digit in digits]
    if max(map(len, texts), default=0) > _LONGEST:
        offset = digits[0] // 100 * 100 if max(map(abs, digits)) >= 10**4 else 0
        digits = [digit - offset for digit in digits]
        power = exponent + len(str(max(map(abs, digits)))) - 1
        power = 0 if abs(power) < 3 and offset else power
        texts = [_decimal(digit, exponent - power) for digit in digits]
        note = f"$times 10^({power})$ " * bool(power)
        if offset:
            note += f"${'+' if offset > 0 else '-'}$ " + number(abs(offset) * 10.0**exponent, len(str(offset))).markup
    ticks = tuple(Tick(value, typeset(f'$"{text}"$')) for value, text in zip(values, texts, strict=True))
    return Axis(low, high, ticks, typeset(note) if note else None)


def date_axis(low: float, high: float, most: int = 6) -> Axis:
    """An axis of decimal years, ticked at round years, months or days."""
    if high - low >= 3 or not 1 < low < high < 9999:
        return axis(low, high, most, whole=high - low >= 3)
    days = [date(int(low), 1, 1) + timedelta(i) for i in range(4 * 366)]
    years = [d.year + (d.timetuple().tm_yday - 1) / date(d.year, 12, 31).timetuple().tm_yday for d in days]
    inside = [(year, day) for year, day in zip(years, days, strict=True) if low <= year <= high]
    months = [(year, day) for year, day in inside if day.day == 1]
    chosen, form, room = (months, "%Y-%m", most * 2 // 3) if len(months) >= 3 else (inside, "%Y-%m-%d", most // 2)
    if len(chosen) < 2:
        return axis(low, high, most)
    chosen = chosen[:: math.ceil(len(chosen) / max(room, 1))]
    return Axis(low, high, tuple(Tick(y, typeset(Phrase.literal(d.strftime(form)).markup)) for y, d in chosen))


def padded(values: np.ndarray, margin: float) -> tuple[float, float]:
    """A range around the values, wider by a share `margin` each side, and never too narrow for floats to resolve."""
    low, high = float(np.min(values)), float(np.max(values))
    room = max(margin * (high - low), 1e-11 * max(abs(low), abs(high))) or 1.0
    return low - room, high + room


def _decimal(digit: int, exponent: int) -> str:
    return f"{digit * 10.0**exponent:.{max(-exponent, 0)}f}".replace("-", "−") if digit else "0"
