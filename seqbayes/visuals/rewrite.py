"""One formula turning into the next: terms make room, travel, merge and cancel."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seqbayes.paint.glyphs import EM, Letters
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Stroke, segment
from seqbayes.visuals.formula import Formula, Term, left_to_right
from seqbayes.visuals.visual import Visual, phase

Span = tuple[float, float]


class Route(NamedTuple):
    """A term's way: from nowhere, to nowhere, or from one place to another, during a span of the rewrite."""

    start: Term | None
    end: Term | None
    span: Span
    lift: float = 0.0  # how far its path arches, to clear the terms that it passes
    copy: bool = False  # whether the original stays behind
    merges: bool = False  # whether it vanishes into a term that has a route of its own


@dataclass(frozen=True, eq=False, kw_only=True)
class Rewrite(Visual):
    routes: tuple[Route, ...]
    struck: tuple[Term, ...] = ()
    progress: float = 0.0

    def draw(self) -> Iterator[Mark]:
        yield from left_to_right(m for route in self.routes for m in _travel(route, phase(self.progress, *route.span)))
        drawn, gone = phase(self.progress, 0, 0.25), phase(self.progress, *_CANCEL)
        for term in self.struck if drawn else ():
            box = term.box.grown(4)
            line = segment(box.left, box.bottom, box.left + drawn * box.width, box.bottom - drawn * box.height)
            yield Mark(Stroke(line, 3.0), term.color, 1 - gone)


_LEAVE, _CANCEL = (0.0, 0.25), (0.4, 0.6)


def rewrite(
    old: Formula | None,
    new: Formula,
    *,
    copies: Mapping[str, Term] | None = None,
    merges: Mapping[str, str] | None = None,
    splits: Mapping[str, Term] | None = None,
    late: tuple[str, ...] = (),
    struck: tuple[str, ...] = (),
    hops: Mapping[str, float] | None = None,
) -> Rewrite:
    """Terms with the same name in both slide to their new place; the others fade, except:

    `copies` fly in from a term of another formula, the `late` ones after the others;
    `merges` maps an old term to the new one that it goes into, and `splits` a new one to the old that it comes from;
    `struck` are crossed out first; `hops` arch by so many pixels (upward if positive) to pass their neighbours.
    """
    copies, merges, splits, hops = copies or {}, merges or {}, splits or {}, hops or {}
    before = {term.name: term for term in old.terms} if old else {}
    after = {term.name: term for term in new.terms}
    assert len(after) == len(new.terms), f"equal words need labels: {new.source}"
    moving = {*after, *merges, *(term.name for term in splits.values())}
    leaving = [name for name in before if name not in moving]
    before |= splits
    slide = (0.55, 1.0) if struck else (0.1, 0.45) if copies else (0.15, 0.85) if leaving else (0.0, 0.85)
    fly = (0.4, 1.0) if old else (0.0, 0.5) if late else (0.0, 0.85)
    routes = [Route(before[name], None, _CANCEL if name in struck else _LEAVE) for name in leaving]
    for name, term in after.items():
        if name in before:
            twin = any(route.start is before[name] for route in routes)  # the second half of a split
            routes.append(Route(before[name], term, slide, hops.get(name, 0.0), copy=twin))
        elif name in copies:
            routes.append(Route(copies[name], term, (0.5, 1.0) if name in late else fly, copy=True))
        else:
            routes.append(Route(None, term, (0.75, 1.0) if old or copies else (0.0, 1.0)))
    routes += [
        Route(before[name], after[into], slide, hops.get(name, 0.0), merges=True) for name, into in merges.items()
    ]
    return Rewrite(routes=tuple(routes), struck=tuple(before[name] for name in struck))


def _travel(route: Route, u: float) -> Iterator[Mark]:
    start, end = route.start, route.end
    if start is None or end is None:
        term = start or end
        assert term
        yield Mark(term.letters, term.color, u if start is None else 1 - u)
        return
    opacity = (phase(u, 0, 0.1) if route.copy else 1.0) * (1 - phase(u, 0.55, 0.95) if route.merges else 1.0)
    if u in (0, 1):
        term = end if u else start
        yield Mark(term.letters, term.color, opacity)
        return
    a, b = start.box, end.box
    x = a.middle + u * (b.middle - a.middle)
    y = a.waist + u * (b.waist - a.waist) - route.lift * min(1.0, 1.6 * float(np.sin(np.pi * u)))
    size, color = start.size + u * (end.size - start.size), start.color.mixed(end.color, u)
    if start.name.startswith("{"):  # a fraction's bar stretches
        reach = (a.width + u * (b.width - a.width) - a.height) / 2
        yield Mark(Stroke(segment(x - reach, y, x + reach, y), a.height * size / start.size), color, opacity)
        return
    change = 0.0 if route.merges or start.run.resembles(end.run) else phase(u, 0.35, 0.65)
    for run, share in ((start.run, 1 - change), (end.run, change)):
        origin = x - run.ink.middle * size / EM, y - run.ink.waist * size / EM
        yield Mark(Letters(run, *origin, size), color, opacity * share)
