"""A lecture file that is changed and written back: its comments, its order and its numbers."""

import random
import re
import tomllib
from pathlib import Path

import numpy as np
import pytest

from seqbayes import Lecture, LectureError
from seqbayes.lecture.lecture import presets
from seqbayes.lecture.settings.document import PRESETS
from seqbayes.lecture.settings.draft import Draft
from seqbayes.lecture.settings.keys import checked
from seqbayes.lecture.settings.template import write_template
from seqbayes.lecture.settings.writing import patched

ROOT = Path(__file__).parents[1]
HERS = """\
# Week 3

version = 2
seed = 3  # looks good
model.alpha = 2  # as in the book
view = { curves = 30 }

# The measurements
[data]
points = [
  [0.1, 0.2],  # from Ann
  [0.5, 0.4],
]

[captions]
update.prior = "Nothing yet"  # said aloud

[beats]
"update.band-1" = { hold = 6 }
"update.track".skip = true

# The scenes
[[scene]]
name = "update"

# Then bumps
[[scene]]
name = "predictive"
short = true
[scene.model]
basis = "gaussian"  # nine of them
"""
CHANGES = {
    "title": ["A # is no comment", "'Single' and \"double\"", r"\(\alpha\)", "講義"],
    "seed": [1, 2],
    "narrate": [True, False],
    "model.alpha": [0.5, 1e-7, "evidence"],
    "model.prior_sd": [3, [1.0, 2.0]],
    "model.basis": ["gaussian", "fourier"],
    "model.beta": [25.0],
    "model.noise_sd": [0.3],
    "data.points": [[[0.0, 1.0]], [[k / 7, -k / 9] for k in range(12)], []],
    "data.file": ["a b/c.csv"],
    "data.where": [{"sepal.length": [1, 2]}, {"species name": "a", "age": 3}],
    "view.curves": [5],
    "view.band": ["95%"],
    "colors.prior": ["#aabbcc"],
    "captions.update.prior": ["Mine", ""],
    "captions.proof.claim": ["Hers"],
    "beats.update.band-1.hold": [2.0],
    "beats.update.band-1.notes": ["Ask"],
    "beats.update.track.skip": [False],
    "beats.update.track.speed": [2.0],
}


def draft_of(text):
    return Draft.of(tomllib.loads(text))


def saved(text, changes, scene=None):
    return patched(text, draft_of(text).changed(checked(changes), scene))


@pytest.mark.parametrize(
    ("changes", "scene", "old", "new"),
    [
        ({"seed": 4}, None, "seed = 3  #", "seed = 4  #"),
        ({"title": "Mine"}, None, "= 30 }\n", '= 30 }\ntitle = "Mine"\n'),
        ({"model.size": 3}, 1, "= 30 }\n", "= 30 }\nmodel.size = 3\n"),
        ({"model.size": 3}, 2, "of them\n", "of them\nsize = 3\n"),
        ({"model.alpha": None}, None, "model.alpha = 2", "# model.alpha = 2"),
        ({"view.band": 2}, None, "{ curves = 30 }", "{curves = 30, band = 2.0}"),
        ({"view.curves": None}, None, "view = { curves = 30 }\n", ""),
        ({"pacing.slow": 1}, None, "= 30 }\n", "= 30 }\n\n[pacing]\nslow = 1\n"),
        ({"data.order": "sorted"}, None, "0.4],\n]\n", '0.4],\n]\norder = "sorted"\n'),
        ({"captions.update.prior": r"\(w\)"}, None, '"Nothing yet"', r"'\(w\)'"),
        ({"beats.proof.claim.skip": True}, None, "skip = true\n", 'skip = true\n"proof.claim" = {skip = true}\n'),
        ({"beats.update.track.hold": 1}, None, "skip = true\n", 'skip = true\n"update.track".hold = 1.0\n'),
    ],
)
def test_only_the_line_of_a_change_changes(changes, scene, old, new):
    assert HERS.count(old) == 1
    assert saved(HERS, changes, scene) == HERS.replace(old, new)
    assert saved(HERS.replace("\n", "\r\n"), changes, scene) == HERS.replace(old, new).replace("\n", "\r\n")


def test_a_setting_goes_under_its_example_in_the_file_that_init_writes(desk):
    write_template(None, Path("lecture.toml"))
    text = Path("lecture.toml").read_text(encoding="utf-8")
    expected = text.replace("# alpha = 2.0\n", "# alpha = 2.0\nalpha = 7.0\n")
    assert saved(text, {"model.alpha": 7}) == expected != text


def texts():
    yield from (HERS, "", "# only a comment", 'scene = [{ name = "update" }, { name = "proof", seed = 1 }]')
    yield '"model.alpha" = 3\n[captions.update]\nprior = "a" # 1\n[data.where]\nage = 1 # 2\n[view]\n[model]\nsize = 2'
    files = [*PRESETS.glob("*.toml"), ROOT / "docs/example/lecture.toml", ROOT / "tests/format1/init-priors.toml"]
    yield from (file.read_text(encoding="utf-8") for file in sorted(files))


@pytest.mark.parametrize("text", list(texts()), ids=lambda text: text[:20])
def test_any_changes_are_read_back_and_every_comment_stays_in_order(text):
    chance = random.Random(len(text))
    comments = re.findall(r"(?:^| )(# .*)", text, re.MULTILINE)
    for _ in range(12):
        draft = draft_of(text).in_current_format()
        for key in chance.choices(list(CHANGES), k=chance.randint(1, 8)):
            scene = chance.choice([None, *range(1, len(draft.scenes) + 1)])
            change = checked({key: chance.choice([None, *CHANGES[key]])})
            draft = draft.in_scene(change, scene) if chance.random() < 0.3 else draft.changed(change, scene)
        rest = written = patched(text, draft)
        assert draft_of(written) == draft
        for comment in comments:
            assert comment in rest
            rest = rest.partition(comment)[2]


def test_a_change_that_cannot_be_written_in_place_is_refused():
    text = (PRESETS / "priors.toml").read_text(encoding="utf-8") + "[[variant]]\n[[variant]]\n"
    with pytest.raises(LectureError, match="do not fit"):
        saved(text, {"variant": [{"label": str(k)} for k in range(3)]})


def numbers(lecture):
    problems = [lecture.problem, *(each for _, problem in lecture.scenes for each in (problem, *problem.variants))]
    return [
        (p.model, p.x.tolist(), p.t.tolist(), p.x_range, np.round(p.history[-1].rows, 9).tolist()) for p in problems
    ]


FAR, NEAR = "points = [[10, 40], [20, 65], [30, 70]]", "points = [[0.1, 0.4], [0.5, 0.1], [0.9, 0.2]]"
DATA = ["", FAR, NEAR, f"{FAR}, noise_sd = 3", 'file = "braking.csv", noise_sd = 9', "noise_sd = 0.5"]
DATA += ['truth = "sine", n = 5']
MODELS = ["", "alpha = 5", "prior_mean = [1, 2]", "prior_covariance = [[2, 0], [0, 3]]", "standardize = true"]


def format_1_texts():
    yield from (file.read_text(encoding="utf-8") for file in sorted((ROOT / "tests/format1").glob("*.toml")))
    chance = random.Random(1)
    for _ in range(150):
        top, own = (f"data = {{{chance.choice(DATA)}}}\nmodel = {{{chance.choice(MODELS)}}}\n" for _ in range(2))
        variants = "[[variant]]\nmodel = { prior_mean = [3, 1] }\n[[variant]]\nmodel = { alpha = 9 }\n"
        yield f'version = 1\n{top}{variants}[[scene]]\nname = "update"\n{own}[[scene]]\nname = "compare"\n'


def test_a_file_of_format_1_is_written_in_format_2_with_the_same_numbers(desk):
    Path("braking.csv").write_bytes((ROOT / "tests/format1/braking.csv").read_bytes())
    for text in format_1_texts():
        Path("old.toml").write_text(text, encoding="utf-8")
        Path("new.toml").write_text(new := patched(text, draft_of(text).in_current_format()), encoding="utf-8")
        assert tomllib.loads(new)["version"] == 2
        assert numbers(Lecture.load("new.toml")) == numbers(Lecture.load("old.toml")), text


@pytest.mark.parametrize("preset", presets())
def test_changes_made_everywhere_give_what_set_gives(preset, desk):
    text = (PRESETS / f"{preset}.toml").read_text(encoding="utf-8")
    for changes in ({"model.alpha": 9}, {"model.basis": "sigmoid"}, {"data.points": [[10, 40], [20, 65], [30, 70]]}):
        draft = Draft.of(tomllib.loads(text), of_preset=True).everywhere(checked(changes))
        Path("new.toml").write_text(patched(text, draft), encoding="utf-8")
        assert numbers(Lecture.load("new.toml")) == numbers(Lecture.load(preset).vary(changes))
