"""From one scene to the next, and what stored captions become."""

from itertools import pairwise

import numpy as np
import pytest
from films import KINDS

from seqbayes import Lecture, plan, still
from seqbayes.paint.raster.canvas import Canvas
from seqbayes.stage.film import write_film
from seqbayes.story.beat import Quality
from seqbayes.visuals.handover import Handover
from seqbayes.visuals.layout import Layout
from seqbayes.visuals.visual import marks

TINY = Quality(320, 180, 4)
RELEASED = {  # the steps of format 1, which lecture files name
    "update": "open basis point prior samples arrive track band posterior relabel observe batch zoom truth end answer",
    "predictive": "open basis samples band variance observe zoom slice end",
    "proof": "open average gaussian variance observe claim bayes densities exponents precision invert identity match "
    "slots cancel tidy next substitute expand gather transpose symmetric square denominator gap probe covariance "
    "equality conclusion drag",
    "title": "open",
    "recap": "summary",
}


def above_the_caption(cast):
    canvas = Canvas(*TINY[:2])
    canvas.paint(marks(cast))
    return canvas.pixels[: int(Layout().caption.top / 6)]


@pytest.mark.parametrize("kind", ["line", "bumps", "no data"])
def test_each_scene_opens_on_the_last_picture_of_the_one_before(kind):
    beats = write_film(Lecture.load("prml").vary(KINDS[kind]), TINY).beats
    joins = [(a, b) for a, b in pairwise(beats) if a.scene != b.scene]
    assert len(joins) == 6
    for last, first in joins:
        change = np.abs(above_the_caption(last.cast(-1)).astype(int) - above_the_caption(first.cast(0)))
        assert change.max() == 0, first.id


def test_plots_carry_over_only_with_the_same_problem():
    film = write_film(Lecture.load("prml"), TINY)
    firsts = {beat.scene: beat for beat in reversed(film.beats)}
    carried = {scene: sum(isinstance(visual, Handover) for visual in beat.cast(0)) for scene, beat in firsts.items()}
    assert {scene: count for scene, count in carried.items() if count} == {"update": 1, "predictive": 2, "proof": 3}


@pytest.mark.parametrize(("beat", "frame"), [("proof.open", 3), ("predictive.samples", 8), ("recap.summary", 2)])
def test_a_still_is_the_films_frame_though_it_plays_only_its_own_scene(beat, frame):
    lecture, canvas = Lecture.load("prml"), Canvas(854, 480)
    canvas.paint(marks(plan(lecture, "l").beat(beat).cast(frame)))
    assert np.array_equal(np.asarray(still(lecture, beat, quality="l", frame=frame))[..., :3], canvas.pixels[..., :3])


@pytest.mark.parametrize("scenes", [("update", "predictive", "proof"), ("proof", "question"), ("predictive",)])
def test_no_words_refer_back_to_a_question_that_was_not_asked(scenes):
    def refer_back(lecture):
        return [beat.id for beat in plan(lecture, "l").beats if "our opening" in beat.caption]

    assert refer_back(Lecture.load("prml")) == ["update.observe-4", "predictive.answer", "proof.answer"]
    assert not refer_back(Lecture.load("prml").only(*scenes))


def test_a_caption_for_any_released_step_is_shown_or_named():
    keys = [f"{scene}.{step}" for scene, steps in RELEASED.items() for step in steps.split()]
    film = plan(Lecture.load("prml").vary({"captions": {key: key for key in (*keys, "update.zoom-99")}}), "l")
    assert set(keys) - {beat.caption for beat in film.beats} == {"update.basis", "update.end"}
    (message,) = film.messages
    assert all(key in message for key in ("update.basis", "update.end", "update.zoom-99"))
