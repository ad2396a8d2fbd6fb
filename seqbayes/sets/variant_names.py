"""What sets variants apart, in words."""

from collections.abc import Callable, Hashable, Iterable, Sequence

from seqbayes.lecture.problem import Problem
from seqbayes.visuals.plotter import Plotter
from seqbayes.wording.phrase import Phrase

_ASPECTS: dict[str, Callable[[Problem], Hashable]] = {
    "basis": lambda p: (type(p.model.basis), p.prior.size, p.settings.model.width),
    "prior": lambda p: (p.model.x_scale, p.model.t_scale, (p.prior.rows + 0.0).tobytes()),
    "noise": lambda p: f"{p.model.noise_variance:.9g}",
    "order": lambda p: (p.x.tobytes(), p.t.tobytes()),
}


def differing(variants: Sequence[Problem]) -> list[str]:
    """Which of basis, prior, noise and order are not the same for all."""
    return [name for name, aspect in _ASPECTS.items() if len(set(map(aspect, variants))) > 1]


def traits(plotter: Plotter) -> dict[str, Phrase]:
    """A variant's own, under those names."""
    problem, words = plotter.problem, plotter.words
    basis = words("family", name=words(f"basis-{problem.settings.model.basis}"), size=problem.prior.size)
    if problem.settings.model.width:
        basis += words("width", value=problem.settings.model.width)
    noise, *alpha = plotter.constants()
    prior = alpha[0] if alpha else _spread(plotter)
    if problem.prior.mean.any():
        prior += words("prior-mean", values=words.numbers(problem.settings.model.prior_mean or ()))
    return {"basis": basis, "prior": prior, "noise": noise, "order": words(f"order-{problem.settings.data.order}")}


def listed(phrases: Iterable[Phrase]) -> Phrase:
    first, *others = list(phrases) or [Phrase("", "")]
    return sum((Phrase.literal(", ") + other for other in others), first)


def rival_names(plotters: Sequence[Plotter]) -> tuple[list[Phrase], list[Phrase], dict[str, Phrase]]:
    """For each model a name short enough for a sentence, and what else sets it apart. Then what all have in common."""
    words, models = plotters[0].words, [plotter.problem.settings.model for plotter in plotters]
    own = [{name: trait for name, trait in traits(plotter).items() if name != "order"} for plotter in plotters]
    common = {name: trait for name, trait in own[0].items() if all(other[name] == trait for other in own)}
    family, kind = models[0].basis, {}
    if "basis" not in common and all((model.basis, model.width) == (family, models[0].width) for model in models):
        kind = {"basis": words(f"family-{family}")}
        for each, plotter in zip(own, plotters, strict=True):
            size = plotter.problem.prior.size
            each["basis"] = words("degree", n=size - 1) if family == "polynomial" else words("sized", size=size)
    apart = [
        [Phrase.typed(label)] if (label := plotter.problem.label) else [each[k] for k in each if k not in common]
        for each, plotter in zip(own, plotters, strict=True)
    ]
    if len({each[0].plain for each in apart if each and len(each[0].plain) <= 20}) < len(apart):
        apart = [[words("lettered", letter=letter), *each] for letter, each in zip("ABCD", apart, strict=False)]
    return [each[0] for each in apart], [listed(each[1:]) for each in apart], kind | common


def _spread(plotter: Plotter) -> Phrase:
    """Of a prior that has no α: each weight's standard deviation or, for many weights, the least and the most."""
    sd, numbers = plotter.problem.prior.sd, plotter.words.numbers
    values = f"({numbers(sd)})" if sd.size <= 3 else "–".join(dict.fromkeys(numbers([v]) for v in (sd.min(), sd.max())))
    return plotter.words("prior-sd", values=values)
