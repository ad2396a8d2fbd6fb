"""Pieces of the messages about bad input."""

import difflib
import json
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import groupby

from seqbayes.errors import LectureError


def show(value: object, limit: int = 50) -> str:
    """A value much as it was typed, on one short line."""
    text = json.dumps(value, ensure_ascii=False, default=str).encode(errors="replace").decode()
    return text if len(text) <= limit else f"{text[: limit - 1]}…"


def listing(items: Iterable[str], limit: int = 20) -> str:
    items = list(items)
    return ", ".join(items[:limit]) + (f" and {len(items) - limit:,} more" if len(items) > limit else "")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"


def runs(noun: str, numbers: Collection[int]) -> str:
    """As in "lines 2 to 4, 7"."""
    groups = [[n for _, n in run] for _, run in groupby(enumerate(sorted(numbers)), lambda pair: pair[1] - pair[0])]
    parts = (f"{run[0]} to {run[-1]}" if len(run) > 2 else ", ".join(map(str, run)) for run in groups)
    return f"{noun}{'s' * (len(numbers) > 1)} {listing(parts, 5)}"


def nearest(word: str, choices: Iterable[str]) -> str | None:
    by_folded = {choice.casefold(): choice for choice in choices}
    matches = difflib.get_close_matches(word[:200].casefold(), by_folded, n=1)
    return by_folded[matches[0]] if matches else None


def suggestion(word: str, choices: Iterable[str]) -> str:
    """A sentence to append that offers the nearest choice, if one is near."""
    match = nearest(word, choices)
    return f" Did you mean {show(match)}?" if match else ""


def unknown(what: str, word: str, choices: Iterable[str]) -> LectureError:
    choices = list(choices)
    return LectureError(f"There is no {what} {show(word)}.{suggestion(word, choices)} Choose from: {listing(choices)}.")


@contextmanager
def within(place: object) -> Iterator[None]:
    """Say in which file, scene or variant an error arose."""
    try:
        yield
    except LectureError as error:
        raise LectureError(f"{place}: {error}") from None
