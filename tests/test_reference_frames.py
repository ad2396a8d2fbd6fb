"""A few frames are as they were. After a change that is meant, `pytest --redraw` stores them anew: look at them."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image
from scipy import ndimage

from seqbayes import Lecture, still

FOLDER = Path(__file__).parent / "reference_frames"
GAUSSIAN = {"model.basis": "gaussian", "model.size": 6, "theme": "light"}
FRAMES = {
    "title": ("prml", {}, "title.open"),
    "band": ("prml", {}, "update.band-1"),
    "posterior": ("prml", GAUSSIAN, "update.posterior-2"),
    "slice": ("prml", {}, "predictive.slice"),
    "proof": ("prml", {}, "proof.covariance"),
    "shadows": ("prml", {}, "proof.fall"),
    "numbers": ("prml", {}, "update.mean"),
    "compare": ("priors", {}, "compare.end"),
    "ridge": ("course", {}, "compare.ridge"),
    "choose": ("course", {}, "choose.end"),
    "kernel": ("course", {}, "kernel.add"),
    "evidence": ("course", {"theme": "light"}, "evidence.land"),
    "noise": ("course", {}, "noise.factor"),
    "overview": ("six-points", {}, "overview.end"),
    "recap": ("prml", {"theme": "light"}, "recap.summary"),
}


def drawn(name):
    preset, changes, beat = FRAMES[name]
    return still(Lecture.load(preset).vary(changes), beat, quality="l").reduce(2)


def apart(one, other):
    """By eye: another version of cairo may shade an edge differently, but nothing may come, go or move."""
    return np.abs(ndimage.gaussian_filter(np.asarray(one, float) - np.asarray(other), (1, 1, 0))).max()


@pytest.mark.parametrize("name", FRAMES)
def test_the_frame_is_as_it_was(name, request):
    if request.config.getoption("--redraw"):
        drawn(name).save(FOLDER / f"{name}.png", optimize=True)
    with Image.open(FOLDER / f"{name}.png") as stored:
        assert apart(drawn(name), stored) < 6


def test_one_changed_digit_would_be_seen():
    changed = still(Lecture.load("prml").vary({"model.noise_sd": 26**-0.5}), "update.band-1", quality="l").reduce(2)
    corner = (330, 0, 427, 35)
    assert apart(changed.crop(corner), drawn("band").crop(corner)) > 6
