"""The live view's observations, as the lecture's own."""

from contextlib import suppress
from dataclasses import astuple, replace
from functools import partial

import numpy as np

from seqbayes.errors import LectureError
from seqbayes.latex.pieces import BACKSLASH
from seqbayes.lecture.problem import Problem
from seqbayes.lecture.settings.draft import Draft
from seqbayes.lecture.settings.keys import SPREADS, Layer, checked
from seqbayes.lecture.settings.layers import without
from seqbayes.studio.editor import Editor
from seqbayes.studio.experiment import tuning
from seqbayes.wording.phrase import significant
from seqbayes_core import Scale

_ROUNDED = (*SPREADS, "model.prior_mean", "model.noise_sd")


def kept(editor: Editor, problem: Problem, tuned: Layer) -> Draft:
    """With the model that the live view has, which is stated only as far as the points would not get it anyway."""
    model = problem.model
    points = {"data.points": np.column_stack([problem.x, problem.t]).tolist(), "data.n": None, "data.order": None}
    span = model.x_scale.to_user(model.basis.span).tolist()
    stated = tuned | {
        "model.standardize": problem.standardized,
        "data.x_range": [float(f"{end:.15g}") for end in span],
    }
    base = replace(editor.draft, of_preset=False).changed(points | _axis_names(problem), None)  # with its prior

    def problem_with(settings: Layer) -> Problem | None:
        with suppress(LectureError):
            return editor.lecture_of(base.changed(settings, None)).problem
        return None

    wanted = editor.lecture_of(base.changed(stated, None)).problem
    if not np.allclose(astuple(model.t_scale), astuple(wanted.model.t_scale), rtol=1e-9, atol=0):
        stated |= _same_prior(problem, wanted.model.t_scale)
        wanted = editor.lecture_of(base.changed(stated, None)).problem
    for key in reversed(list(stated)):
        if (found := problem_with(without(stated, [key]))) and _alike(found, wanted):
            stated = without(stated, [key])
    rounded = np.vectorize(partial(significant, digits=6))
    constants = {key: rounded(value).tolist() for key, value in stated.items() if key in _ROUNDED}
    return base.changed(stated | constants, None)


def _same_prior(problem: Problem, new: Scale) -> Layer:
    """Other points scale t in another way, so the same belief about the curve is other numbers."""
    old = problem.model.t_scale
    mean = problem.prior.mean * old.unit / new.unit
    mean[0] += (old.centre - new.centre) / new.unit
    spread = tuning(problem, (problem.alpha or 1) * (new.unit / old.unit) ** 2, problem.model.noise_variance**0.5)
    return spread | {"model.prior_mean": mean.tolist(), "model.prior_units": "scaled"}


def _alike(one: Problem, other: Problem) -> bool:
    x = np.linspace(*other.x_range, 7)
    first, second = [np.hstack([p.model.features(x).ravel(), p.prior.rows.ravel(), p.model.beta]) for p in (one, other)]
    return one.model.t_scale == other.model.t_scale and np.allclose(first, second, rtol=1e-10, atol=1e-12)


def _axis_names(problem: Problem) -> Layer:
    """Those that a data file gave, as far as a lecture file can."""
    read = {
        "x_label": problem.x_header,
        "t_label": problem.t_header,
        "x_unit": problem.x_unit,
        "t_unit": problem.t_unit,
    }
    names: Layer = {}
    for key, name in read.items():
        if name and getattr(problem.settings.view, key) is None:
            with suppress(LectureError):
                names |= checked({f"view.{key}": name.replace("\\", BACKSLASH)})
    return names
