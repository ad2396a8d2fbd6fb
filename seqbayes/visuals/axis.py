"""An axis: its range, its round ticks and its label."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from datetime import datetime, time, timedelta
from itertools import chain
from typing import NamedTuple

import numpy as np

from seqbayes.lecture.years import decimal_year, moment_at
from seqbayes.paint.geometry import Box
from seqbayes.visuals.tween import phase
from seqbayes.wording.phrase import number

_LONGEST = 6  # characters in a tick; beyond it a common factor or offset moves to the label
_DAY = 86_400
_SECONDS = (  # between the ticks of a time axis
    *(unit * count for unit in (1, 60) for count in (1, 2, 5, 10, 15, 30)),
    *(3600 * count for count in (1, 2, 3, 6, 12)),
    *(_DAY * count for count in (1, 2, 3, 7, 14, 21)),
)


class Tick(NamedTuple):
    value: float
    markup: str


@dataclass(frozen=True)
class Axis:
    """A range. `note` is the factor or offset that the ticks leave out; `clarity` dims them during a zoom."""

    low: float
    high: float
    ticks: tuple[Tick, ...] = ()
    note: str = ""
    clarity: float = 1.0
    dated: bool = False

    @property
    def range(self) -> tuple[float, float]:
        return self.low, self.high

    @property
    def span(self) -> float:
        return self.high - self.low

    def within(self, room: Room) -> Axis:
        """The same range, ticked for another length."""
        return (date_axis if self.dated else axis)(self.low, self.high, room) if self.ticks else self

    def toward(self, other: Axis, u: float) -> Axis:
        """Zoom at a steady rate. Each end's ticks show only while they are spaced much as they were chosen to be."""
        if self == other:
            return self
        span = self.span * (other.span / self.span) ** u
        share = u if math.isclose(self.span, other.span) else (span - self.span) / (other.span - self.span)
        low = (1 - share) * self.low + share * other.low
        nearer = self if u < 0.5 else other
        clarity = phase(abs(u - 0.5), 0, 0.2) * phase(nearer.span / span, 0.7, 0.95)
        return replace(nearer, low=low, high=low + span, clarity=clarity)


class Room(NamedTuple):
    """The length of an axis on screen, and whether its numbers stand side by side."""

    length: float
    level: bool

    def pitch(self, characters: int) -> float:
        """The least distance between ticks. The outermost numbers may be pushed inward by half their width."""
        return max(self.length / 9, 20 * max(characters, 3) + 2 if self.level else min(56, self.length / 3.2))


def axis(low: float, high: float, room: Room, *, whole: bool = False) -> Axis:
    """An axis with as many round ticks as have room; with `whole`, only at integers."""
    low, high = float(low), float(high)
    exponent = math.floor(math.log10((high - low) / 10))
    most = room.length / room.pitch(0)  # ticks, however short their numbers
    steps = ((multiple, exponent + k) for k in range(3) for multiple in (1, 2, 3, 4, 5))
    options = (_ticks(low, high, m, e) for m, e in steps if m * 10.0**e >= max(whole, 0.99 * (high - low) / most))
    fitting = (
        option
        for option in options
        if option.step / (high - low) * room.length >= room.pitch(max(map(len, option.texts), default=0))
    )
    first = next(fitting)
    best = next((option for option in chain([first], fitting) if option.round and len(option.texts) > 1), first)
    ticks = tuple(Tick(value, f'$"{text}"$') for value, text in zip(best.values, best.texts, strict=True))
    return Axis(low, high, ticks, best.note)


def log_axis(low: float, high: float, room: Room) -> Axis:
    """For the logarithms, to base 10, of the numbers that it shows."""
    if high - low < 0.7:
        even = axis(10**low, 10**high, room)
        return replace(even, low=low, high=high, ticks=tuple(Tick(math.log10(v), text) for v, text in even.ticks))
    stride, multiples = (
        math.ceil((high - low) / 7),
        (1, 2, 3, 5) if high - low < 1.4 else (1, 2, 5) if high - low < 2.6 else (1,),
    )
    powers = range(math.floor(low), math.ceil(high) + 1, stride)
    values = (multiple * 10.0**power for power in powers for multiple in multiples)
    return Axis(low, high, tuple(Tick(math.log10(value), number(value).markup) for value in values))


def rounded(value: float, digits: int, way: Callable[[float], int]) -> float:
    """A positive number to so many significant digits, by `math.floor` or `math.ceil`."""
    power = math.floor(math.log10(value)) - digits + 1
    return float(f"{way(value / 10.0**power)}e{power}")


def round_values(low: float, high: float) -> list[float]:
    """Between ten and a hundred of them, within a range."""
    return _ticks(low, high, 1, math.floor(math.log10((high - low) / 10))).values


class _Ticks(NamedTuple):
    step: float
    round: bool  # steps of 3 and 4 serve only where 5 would leave a single tick
    values: list[float]
    texts: list[str]
    note: str


def _ticks(low: float, high: float, multiple: int, exponent: int) -> _Ticks:
    step = multiple * 10.0**exponent
    indices = range(math.ceil(low / step - 1e-9), math.floor(high / step + 1e-9) + 1)
    digits = [index * multiple for index in indices]  # value = digit × 10^exponent
    note, texts = "", [_decimal(digit, exponent) for digit in digits]
    if max(map(len, texts), default=0) > _LONGEST:
        offset = round(digits[len(digits) // 2], -2) if max(map(abs, digits)) >= 10**4 else 0
        digits = [digit - offset for digit in digits]
        power = exponent + len(str(max(map(abs, digits)))) - 1
        power = 0 if abs(power) < 2 and offset else power
        texts = [_decimal(digit, exponent - power) for digit in digits]
        note = f"$times 10^({power})$ " * bool(power)
        if offset:
            note += f"${'+' if offset > 0 else '-'}$ " + number(abs(offset) * 10.0**exponent, len(str(offset))).markup
    return _Ticks(step, multiple in (1, 2, 5), [index * step for index in indices], texts, note)


def date_axis(low: float, high: float, room: Room) -> Axis:
    """An axis of decimal years, ticked at round years, months, days or times of day."""
    chosen: list[datetime] = []
    for moments, form in _calendars(moment_at(low), moment_at(high)) if high - low < 3 and 1 < low < 9980 else ():
        if inside := [moment for moment in moments if low <= decimal_year(moment) <= high]:
            gaps = np.diff([decimal_year(moment) for moment in inside]) / (high - low) * room.length
            fits = (gaps >= room.pitch(len(inside[0].strftime(form)))).all()
            chosen, pattern = inside if fits else [inside[len(inside) // 2]], form
            if fits:
                break
    if not chosen:
        return replace(axis(low, high, room, whole=high - low >= 3), dated=True)
    # Times of day leave the date to the note or, if there are several dates, to each midnight.
    timed, one_day = pattern.startswith("%H"), chosen[0].date() == chosen[-1].date()
    texts = [m.strftime("%m-%d" if timed and not one_day and m.time() == time() else pattern) for m in chosen]
    ticks = tuple(Tick(decimal_year(m), f'$"{text}"$') for m, text in zip(chosen, texts, strict=True))
    note = f'$"{chosen[0].date() if one_day else chosen[0].year}"$' if timed else ""
    return Axis(low, high, ticks, note, dated=True)


def _calendars(start: datetime, end: datetime) -> Iterator[tuple[list[datetime], str]]:
    """Ever sparser round moments that cover a stretch of time, and how to write them."""
    midnight, length = datetime.combine(start, time()), (end - start).total_seconds()
    for step in (step for step in _SECONDS if length / step < 12):
        first = int((start - midnight).total_seconds() // step)
        pattern = "%H:%M:%S" if step < 60 else "%H:%M" if step < _DAY else "%Y-%m-%d"
        yield [midnight + timedelta(seconds=k * step) for k in range(first, first + 15)], pattern
    for step in (1, 2, 3, 6, 12, 24):
        yield [datetime(start.year + month // 12, month % 12 + 1, 1) for month in range(0, 60, step)], "%Y-%m"


def across(box: Box) -> Room:
    return Room(box.width, level=True)


def up(box: Box) -> Room:
    return Room(box.height, level=False)


def padded(values: np.ndarray, margin: float) -> tuple[float, float]:
    """A range around the values, wider by a share `margin` each side, and never too narrow for floats to resolve."""
    low, high = float(np.min(values)), float(np.max(values))
    room = max(margin * (high - low), 1e-11 * max(abs(low), abs(high))) or 1.0
    return low - room, high + room


def _decimal(digit: int, exponent: int) -> str:
    return f"{digit * 10.0**exponent:.{max(-exponent, 0)}f}".replace("-", "−") if digit else "0"
