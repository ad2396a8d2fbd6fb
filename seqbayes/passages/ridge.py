"""From a prior that holds every weight near zero to least squares, along the path of ridge regression."""

from dataclasses import replace

import numpy as np
from manim import FadeIn, FadeOut

from seqbayes.lecture.problem import Problem
from seqbayes.mobjects import DataMobject, WeightMobject
from seqbayes.mobjects.base import LectureMobject
from seqbayes.mobjects.change import Change
from seqbayes.mobjects.overlays import figure, tag
from seqbayes.paint.mark import Mark
from seqbayes.paint.shapes import Stroke
from seqbayes.sets.dressing import Dressing
from seqbayes.stage.scene import LectureScene
from seqbayes.visuals.framing import extent
from seqbayes.visuals.plotter import plotter_of
from seqbayes.visuals.ridge import Reading, RidgePath, ridge_belief
from seqbayes.visuals.weight_space import CROSS
from seqbayes.wording.phrase import significant
from seqbayes_core.belief import observation_rows
from seqbayes_core.linalg import triangularise

_STRONG, _WEAK = 10.0, 1e-3  # α, against the data's precision in the directions that they tell most and least about
_MOST_MISSES = 150
_TOLD = 1e-12  # a direction with less than this share of the greatest precision is not measured


def tell_the_ridge(scene: LectureScene, problem: Problem) -> None:
    """Nothing is told if least squares would leave the weights about zero."""
    history, plotter, model = problem.history, plotter_of(problem), problem.model
    rows = triangularise(observation_rows(history.phi, history.t, history.beta))[: problem.prior.size]
    precisions = np.linalg.svd(rows[:, :-1], compute_uv=False) ** 2
    told = precisions[precisions > _TOLD * precisions[0]]
    logs = np.linspace(np.log(_STRONG * told[0]), np.log(_WEAK * told[-1]), 120)
    means = np.array([ridge_belief(rows, log).mean for log in logs])
    if np.linalg.norm(rows[:, :-1] @ means[-1]) < 1:
        return
    unique = told.size == problem.prior.size
    if not unique:  # the curve would go on growing, and nothing is there to arrive at
        logs = np.linspace(logs[0], max(logs[-1], np.log(1e-5 * told[0])), 120)
        means = np.array([ridge_belief(rows, log).mean for log in logs])

    (left, right), shown, dressing = scene.layout.side_by_side(), plotter.shown, Dressing(scene, problem.n)
    needed = [
        means[:, shown],
        extent(ridge_belief(rows, logs[0]), shown, 3),
        1.25 * means[-1:, shown],
        -0.15 * means[-1:, shown],
    ]
    weights = WeightMobject(problem, problem.n, area=left, covering=needed, samples_shown=0.0)
    weights.density.set_opacity(0.0)
    view = plotter.data_space(right, problem.n, [model.curve(means[0], problem.x[:1])])
    data = DataMobject(problem, problem.n, visual=replace(view, samples_shown=0.0))
    words, letter = scene.words, scene.settings.notation.prior
    name, noise = words.symbols[letter].phrase, plotter.constants()[0]
    if problem.standardized:
        as_precision = scene.settings.notation.noise_as_precision
        small = words("beta", value=model.beta) if as_precision else words("noise-sd", value=model.beta**-0.5)
        name, noise = words("scaled", name=name), words("scaled", name=small)
    path = LectureMobject(
        RidgePath(
            weights=weights.panel,
            data=data.panel,
            shown=shown,
            model=model,
            rows=rows,
            log_alpha=float(logs[0]),
            trail=np.column_stack([logs, means]),
            observations=np.column_stack([problem.x, problem.t])[:: problem.n // _MOST_MISSES + 1],
            readings=(
                Reading(words("equals", name=name), left.right - 14, left.top + 40, 1 if letter == "alpha" else -0.5),
                Reading(
                    words("penalty-is"),
                    scene.layout.safe.right,
                    scene.layout.corners[1],
                    1,
                    1 / significant(model.beta, 3),
                ),
            ),
        )
    )

    def flatten(to: float, seconds: float) -> None:
        scene.play(Change(path, lambda v: replace(v, log_alpha=float(to))), run_time=seconds, cue="flatten")

    scene.beat("strong", slide=True)
    scene.play(FadeOut(*scene.mobjects), run_time=0.5)
    titles = dressing.title("weight-space", left), dressing.title("data-space", right)
    scene.play(
        FadeIn(weights, data, path, *titles, dressing.count, dressing.model, dressing.in_corner(noise, 0)), run_time=0.8
    )
    scene.wait(4.0)
    scene.beat("flatten", case="many" * (problem.prior.size > 2), slide=True, size=problem.prior.size)
    gained = np.linalg.norm(rows[:, :-1] @ means.T, axis=0)
    flatten(logs[np.argmax(gained > 0.6 * gained[-1])], 3.5)
    scene.beat("ridge")
    scene.play(dressing.say("ridge-law"), Change(path, lambda v: replace(v, law_shown=1.0)), cue="rule")
    scene.wait(5.0)
    lost = path.visual.outgrown(ridge_belief(rows, logs[-1])) > 0.5
    scene.beat("squares", case="many" if not unique else "unsure" * lost, slide=True)
    if unique:
        fit = np.linalg.solve(rows[:, :-1], rows[:, -1])
        cross = Mark(Stroke(path.visual.place(fit) + 15 * CROSS, 3.5, left), scene.look.text)
        points = data.panel.points(data.panel.grid, model.curve(fit, data.panel.grid))
        dashes = (
            Mark(Stroke(points, w, right, (12.0, 28.0)), c)
            for w, c in ((9.0, scene.look.panel), (3.5, scene.look.text))
        )
        at = np.append(fit[list(shown)], 0.5)[:2]
        side = 1 if at[0] < np.mean(weights.panel.x.range) else -1
        named = tag(
            weights.panel, at + np.array([24 * side, 0]) / weights.panel.gain, words("least-squares"), "text", (side, 0)
        )
        legend = dressing.margins.legend(
            right, titles[1].visual, ("dashed", "text", words("least-squares")), data=data.panel
        )
        scene.play(FadeIn(figure(cross, *dashes), named, LectureMobject(legend)), run_time=0.6)
        scene.wait(1.5)
    flatten(logs[-1], 4.0)
    scene.wait(3.5)
