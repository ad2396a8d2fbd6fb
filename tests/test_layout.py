"""The layout holds for any lecture. SEQBAYES_LAYOUTS=1000 runs the long version."""

import os
from itertools import combinations

import numpy as np
import pytest
from random_lectures import long_winded, random_lecture

from seqbayes import Lecture, LectureError
from seqbayes.lecture.lecture import parse_setting, presets
from seqbayes.paint.glyphs import Letters
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.resources import SCENES, names
from seqbayes.stage.film import write_film
from seqbayes.story.beat import Quality
from seqbayes.visuals.brace import Brace
from seqbayes.visuals.data_space import DataSpace
from seqbayes.visuals.formula import Formula
from seqbayes.visuals.layout import Layout
from seqbayes.visuals.visual import marks
from seqbayes.visuals.weight_space import WeightSpace

TINY = Quality(96, 54, 4)


def texts(visual):
    """The box and font size of each text. The runs of one text share an origin; a formula's are Typst's to place."""
    if isinstance(visual, Brace):
        return texts(visual.label)
    if isinstance(visual, Formula):
        return [(term.box, term.size, visual) for term in visual.terms]
    found = {}
    for shape in (mark.shape for mark in visual.marks if isinstance(mark.shape, Letters)):
        key = (shape.x, shape.y, shape.size)
        found[key] = (shape.bounds | found[key][0] if key in found else shape.bounds, shape.size, object())
    return list(found.values())


def inside(points, box):
    return bool(((points >= box[:2]) & (points <= box[2:])).all())


def faults(lecture):
    film, settings = write_film(lecture, TINY), lecture.problem.settings
    canvas, safe = Canvas(*film.quality[:2]), Layout.of(settings.view).safe
    last_beats = {beat.scene: beat for beat in film.beats}.values()
    for beat in film.beats:
        cast = beat.cast(-1)
        found = [text for visual in cast if visual.opacity for text in texts(visual)]
        for box, size, _ in found:
            if not inside(np.reshape(box, (2, 2)), safe.grown(2)):
                yield beat.id, "text outside the margins", box
            if size < 28:
                yield beat.id, "text too small", size
        for (a, _, one), (b, _, other) in combinations(found, 2):
            if a.right > b.left and b.right > a.left and one is not other and not (a & b).empty:
                yield beat.id, "text over text", (a, b)
        for mark in marks(cast) + marks(beat.cast(beat.frames // 2)):
            numbers = [v for v in vars(mark.shape).values() if isinstance(v, float | np.ndarray)]
            if not all(np.isfinite(v).all() for v in [*numbers, mark.opacity, mark.color]):
                yield beat.id, "not finite", type(mark.shape)
        canvas.paint(marks(cast))
        for view in (visual for visual in cast if visual.opacity):
            if isinstance(view, DataSpace) and view.x.size and not settings.view.t_range:
                if not inside(view.panel.points(view.x[-1], view.t[-1]), view.panel.box):
                    yield beat.id, "newest point out of view", (view.x[-1], view.t[-1])
            elif isinstance(view, WeightSpace) and view.belief_shown and not settings.view.weight_range:
                yield from weight_faults(beat, view, final=beat in last_beats)


def weight_faults(beat, view, final):
    panel, belief = view.panel, view.belief.marginal(view.shown)
    is_posterior = np.allclose(view.color, panel.look.posterior)
    if is_posterior or (final and beat.scene != "overview"):
        if not inside(panel.points(belief.mean[0], np.append(belief.mean, 0)[1]), panel.box):
            yield beat.id, "posterior out of view", belief.mean
        across = (4 * belief.sd * np.abs(panel.gain[: belief.size])).max()
        # A truth that lies far off has to fit in as well, and how small the belief looks beside it is the lesson.
        far_off = (
            view.truth_shown
            and view.truth is not None
            and (abs(view.truth - view.belief.mean) > 25 * view.belief.sd).any()
        )
        if final and across < 20 and not far_off:
            yield beat.id, "posterior too small", across


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize("seed", sorted({107, *range(int(os.environ.get("SEQBAYES_LAYOUTS", "16")))}))
def test_random_lectures(seed, tmp_path):
    try:
        found = list(faults(random_lecture(seed, long_winded(tmp_path / "de.toml"), skips=True)))
    except LectureError as refusal:
        assert "overflow" in str(refusal)
    else:
        assert not found


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize("preset", presets())
def test_presets(preset, language):
    assert not list(faults(Lecture.load(preset).vary({"language": language})))


@pytest.mark.parametrize("aspect", ["16:9", "16:10", "4:3"])
@pytest.mark.parametrize(
    "variation", ["language=ja", "view.captions=false", "language=de.toml", "notation.weights=beta"]
)
def test_every_scene_at_every_aspect(aspect, variation, desk):
    long_winded(desk / "de.toml")
    changes = dict([parse_setting(variation)]) | {"view.aspect": aspect}
    assert not list(faults(Lecture.load("prml").vary(changes).only(*names(SCENES, ".py"))))


def test_text_that_cannot_fit_is_refused():
    with pytest.raises(LectureError, match="too long"):
        write_film(Lecture.load("prml").vary({"captions.update.prior": "W" * 120}), TINY)
