"""Rows that sum up the observations and are not among them: totals, means, standard deviations."""

import re
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from seqbayes.lecture.data.cells import Cell
from seqbayes_core import Array

_CERTAIN = re.compile(
    r"(.* )?(sub)?totals?|sum|mean|average|avg|median|variance|standard (deviation|error)|st(an)?d? ?(dev|err)\w*|Σ"
    r"|summe|gesamt|mittel(wert)?|durchschnitt|standardabweichung|somme|moyenne|médiane|écart.type|suma|soma|promedio"
    r"|desviación \w+|totale|totaal|gemiddelde|итого|среднее|[合小総总]?[計计]|平均[値值]?|中央値|標準偏差|标准差|分散"
)
# These also name places, people and films.
_POSSIBLE = re.compile(
    r"s ?d|s ?e ?m?|std|var|cv|n|count|m[ií]n(imum)?|m[aá]x(imum)?|range|all|overall|m[eé]dia|最[大小]値?"
    r"|(total|sum|mean|average|median|sd)\b.*|.* (mean|average)"
)


@lru_cache(4096)
def _as_title(text: str) -> str:
    word = " ".join(re.sub(r"[.:：*_]", " ", text[:60]).split()).casefold().replace("σ", "Σ")
    return word if _CERTAIN.fullmatch(word) or _POSSIBLE.fullmatch(word) else ""


def title(cells: Iterable[Cell]) -> str:
    """The word, such as "mean", that heads a row with these cells, or ""."""
    return next((word for cell in cells if isinstance(cell, str) and cell[:1] > "9" and (word := _as_title(cell))), "")


def footer(titles: Sequence[str], is_prose: Sequence[bool]) -> int:
    """How many rows at the end are notes or summaries, by their words. `is_prose` is known for the last few."""
    tail = list(titles[len(titles) - len(is_prose) :])
    for start, word in enumerate(tail):
        words = [other for other in tail[start:] if other]
        unnamed = sum(not (other or prose) for other, prose in zip(tail[start:], is_prose[start:], strict=True))
        # A word that also heads other rows is a category, as in Poor, Average, Good.
        opens = word and titles.count(word) == 1 and (len(words) > 1 or _CERTAIN.fullmatch(word))
        if (all(is_prose[start:]) or (opens and unnamed < len(words))) and len(tail) - start < len(titles):
            return len(tail) - start
    return 0


def among(points: Array, titles: Mapping[int, str]) -> tuple[list[int], list[int]]:
    """Which of the rows (x, t) sum up others, by their numbers, and which only might. `titles` are by row."""
    certain: list[int] = []
    start = 0
    for row, word in titles.items():
        group = points[start:row] if row else points[1:]
        follows = certain[-1:] == [row - 1] != [0] and titles[row - 1] != word  # as SD does Mean
        if follows or (len(group) > 1 and (_is(points[row], group.sum(0)) | _is(points[row], group.mean(0))).all()):
            certain.append(row)
        start = row + 1
    words = list(titles.values())
    doubtful = [row for row in sorted(titles.keys() - certain)[:100] if words.count(titles[row]) == 1]
    if len(points) >= 5 and not certain:  # in any language, the last two rows may be the mean and the deviation
        body, (mean, sd) = points[:-2], points[-2:]
        if _is(mean, body.mean(0)).all() and any(_is(sd, body.std(0, ddof=ddof)).all() for ddof in (0, 1)):
            return [len(body), len(body) + 1], [row for row in doubtful if row < len(body)]
    last, above = len(points) - 1, np.delete(points[:-1], [row for row in certain if row < len(points) - 1], axis=0)
    if last not in titles and len(above) >= 4 and np.ptp(above, axis=0).all():
        # If t is proportional to x, the sums make a point like any other.
        if _is(points[-1], above.sum(0)).all():
            (certain if np.linalg.matrix_rank(above) == 2 else doubtful).append(last)
        elif _is(points[-1], above.mean(0)).all():
            doubtful.append(last)
    return certain, doubtful


def _is(shown: Array, exact: Array) -> NDArray[np.bool]:
    """Whether each number is the exact one, to the decimals that it shows."""
    steps = np.array([10.0 ** int(Decimal(repr(value)).as_tuple().exponent) for value in shown.tolist()])
    return np.asarray(np.abs(shown - exact) <= np.minimum(steps, 0.1) / 2 + 1e-12 * np.abs(exact))
