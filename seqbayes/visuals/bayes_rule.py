"""posterior ∝ likelihood × prior, for the observations in hand, with the term in play lit."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from seqbayes.paint.look import Look
from seqbayes.paint.mark import Mark
from seqbayes.visuals.text import Text, label
from seqbayes.visuals.tween import Level, phase
from seqbayes.visuals.visual import Visual, faded
from seqbayes.wording.phrase import Phrase
from seqbayes.wording.words import Words

_SLOTS = {"posterior": -320.0, "likelihood": 15.0, "prior": 330.0}  # from the middle
_SYMBOLS, _NAMES = 84.0, 130.0  # baselines
_UNLIT = 0.65


@dataclass(frozen=True, eq=False, kw_only=True)
class BayesRule(Visual):
    """`posterior`, `likelihood` and `prior` say how brightly each is lit. As `progress` runs to 1, the posterior
    moves into the prior's place and the terms of `following` come up."""

    source = "posterior ~ likelihood * prior"

    fixed: tuple[Text, ...]  # the three names, then the two signs
    terms: tuple[Text, ...]
    following: tuple[Text, ...] = ()
    posterior: Level = 0.0
    likelihood: Level = 0.0
    prior: Level = 0.0
    progress: Level = 0.0

    @property
    def writing(self) -> list[str]:
        return ["{} ∝ {} × {}".format(*(name.plain for name in self.fixed[:3]))]

    def draw(self) -> Iterator[Mark]:
        light = [_UNLIT + (1 - _UNLIT) * lit for lit in (self.posterior, self.likelihood, self.prior)]
        for text, opacity in zip(self.fixed[:3], light, strict=True):
            yield from faded(text.marks, opacity)
        u = self.progress
        out, back = 1 - phase(u, 0, 0.15), phase(u, 0.85, 1)
        for sign in self.fixed[3:]:
            yield from faded(sign.marks, 0.8 * (out + back))
        for text, opacity in zip(self.terms[1:], light[1:], strict=True):
            yield from faded(text.marks, opacity * out)
        for text, opacity in zip(self.following[:2], light, strict=False):
            yield from faded(text.marks, opacity * back)
        moved, (posterior, _, prior) = phase(u, 0.05, 0.95), self.terms
        traveller = replace(
            posterior, x=posterior.x + moved * (prior.x - posterior.x), color=posterior.color.mixed(prior.color, moved)
        )
        yield from faded(traveller.marks, light[0] + moved * (light[2] - light[0]))


def bayes_rule(look: Look, words: Words, middle: float, seen: int, stop: int, total: int = 0) -> BayesRule:
    """For the observations after the first `seen`, up to number `stop`. Of a larger `total`, the others are known."""
    names = [label(look, words(role), middle + x, _NAMES, 32.0, role=role) for role, x in _SLOTS.items()]
    signs = [
        label(look, Phrase.math(sign, sign), middle + x, _SYMBOLS, 42.0) for sign, x in (("prop", -154), ("times", 180))
    ]
    w, t = words.symbols["w"].base, words.symbols["t"].base

    def run(first: int, last: int) -> str:
        return f"{t}_({first})" if first == last else f"{t}_({first}:{last})"

    def belief(n: int) -> str:
        return f"p({w} | {run(1, n)})" if n else f"p({w})"

    markups = belief(stop), f"p({run(seen + 1, stop)} | {w})", belief(seen)
    if total > stop:
        markups = belief(total), markups[1], f"p({w} | {t}_(n != {stop}))"
    terms = [
        label(look, Phrase.math(markup, role), middle + x, _SYMBOLS, 42.0, role=role, room=280)
        for markup, (role, x) in zip(markups, _SLOTS.items(), strict=True)
    ]
    return BayesRule(fixed=(*names, *signs), terms=tuple(terms))
