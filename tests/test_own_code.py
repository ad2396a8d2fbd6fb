"""A scene file is a program: it is run afresh, only when trusted, and its faults are located."""

import os
import signal
from pathlib import Path

import numpy as np
import pytest
from running import frames, messages, started, wait_until
from with_manim import playing

from seqbayes import Lecture, LectureError, plan, render, still

SVG = '<svg xmlns="http://www.w3.org/2000/svg"><rect width="9" height="9" fill="#ff0000"/></svg>'
OWN_CLASS = """\
from dataclasses import dataclass
from seqbayes.mobjects.base import LectureMobject
from seqbayes.paint.geometry import FRAME
from seqbayes.paint.mark import Color, Mark
from seqbayes.paint.shapes import Plate
from seqbayes.visuals.visual import Visual

@dataclass(frozen=True, eq=False)
class Sheet(Visual):
    def draw(self):
        yield Mark(Plate(FRAME), Color.parse("#ff0000"))
"""


@pytest.mark.parametrize(
    ("file", "content", "mobject"),
    [
        ("helper.py", 'COLOR = "#ff0000"', "Square(color=__import__('helper').COLOR, fill_opacity=1)"),
        ("tools/a.py", 'COLOR = "#ff0000"', "Square(color=__import__('tools.a').a.COLOR, fill_opacity=1)"),
        ("color.txt", "#ff0000", "Square(color=open('color.txt').read(), fill_opacity=1)"),
        ("logo.svg", SVG, "SVGMobject('logo.svg')"),
        ("visuals.py", OWN_CLASS, "(module := __import__('visuals')).LectureMobject(module.Sheet())"),
    ],
    ids=["module", "package", "text", "svg", "visual"],
)
def test_an_edit_to_what_a_scene_imports_or_reads_is_never_missed(own, monkeypatch, file, content, mobject):
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    lecture = own(playing(f"self.add({mobject})", "self.wait(0.2)", base="LectureScene"))
    Path(file).parent.mkdir(exist_ok=True)
    for channel, color in ((0, "#ff0000"), (1, "#00ff00")):
        Path(file).write_text(content.replace("#ff0000", color))
        os.utime(file, (0, 0))  # as when saved twice within a second
        assert render(lecture, "out", quality="l", jobs=1).redrawn == ("own.beat-1",)
        for pixel in (frames("out")[-1][240, 427], np.array(still(lecture, "own.beat-1").getpixel((960, 540)))):
            assert pixel.argmax() == channel and pixel[channel] > 250


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("class Own(Scene)\n", "own.py, line 2: SyntaxError"),
        (playing("self.play(Create(sqare))"), "own.py, line 4: NameError"),
        (playing("self.play(Square())"), "own.py, line 4: TypeError"),
        (
            playing("self.add(Dot().add_updater(lambda m, dt:", "    1 / 0))", "self.wait()"),
            "line 5: ZeroDivisionError",
        ),
        (playing("import helper", "helper.fail()"), "helper.py, line 2: KeyError"),
        (playing("self.add(ImageMobject('none.png'))"), "own.py, line 4: OSError"),
        (playing("exit(3)"), "own.py, line 4: SystemExit"),
        (playing("self.wait(12_000)"), "limit is 180"),
        (playing("self.next_section(skip_animations=True)", "self.wait()", base="LectureScene"), "is skipped"),
        (playing("self.wait()").replace("construct", "contruct"), "Own has no method construct"),
        (playing("self.until_next_beat([Dot()])", base="LectureScene"), "line 5: TypeError"),
        ("x = 1", "own.py: it defines no Manim scene"),
        ("class A(Scene): pass\nclass B(Scene): pass", "has the scenes A, B. Name one, as in own.py:A"),
    ],
)
def test_a_fault_is_located_and_nothing_is_written(own, cli, code, cause):
    own(code)
    Path("helper.py").write_text("def fail():\n    return {}[0]")
    message = cli("render", "--scene", "own.py", "-q", "l", "--jobs", 1, status=2)
    assert cause in message and message.count("\n") == 1
    assert not Path("out").exists() and not Path("media").exists()


def test_one_files_defaults_do_not_reach_the_next(own):
    own("Square.set_default(color=BLACK)\nFadeIn.set_default(run_time=3)\n" + playing("self.wait()"), "first.py")
    alone = own(playing("self.play(FadeIn(Square()))"))
    expected = still(alone, "own.beat-1", quality="l")
    assert plan(after := alone.only("first.py", "own.py"), "l").beats[-1].frames == 16
    assert still(after, "own.beat-1", quality="l") == expected and expected.getbbox()


@pytest.mark.parametrize(("beat", "told"), [("title.opne", True), ("title.open", False)])
def test_a_hook_that_never_acts_is_told_the_ids(own, beat, told):
    hook = f"    def after_beat(self, beat):\n        if beat == {beat!r}: self.add(Dot())"
    film = plan(own(f"from seqbayes.scenes.title import Title\nclass Own(Title):\n{hook}"), "l")
    assert ["title.open" in message for message in film.messages] == [True] * told


def test_a_class_is_chosen_by_name_and_a_files_own_base_class_is_passed_over(own):
    scenes = "class A(Scene):\n    def construct(self): self.wait(self.seconds)\nclass B(A): seconds = 2\n"
    assert plan(own(scenes), "l").beats[0].frames == 30
    lecture = own(scenes + "class C(A): seconds = 3")
    assert [beat.frames for beat in plan(lecture.only("own.py:C", "own.py:B"), "l").beats] == [45, 30]
    with pytest.raises(LectureError, match='no scene class "D"'):
        plan(lecture.only("own.py:D"))


def test_a_lecture_file_runs_a_scene_only_if_it_is_trusted(own, cli):
    Path("week").mkdir()
    own("open('ran', 'w').close()\n" + playing("self.wait()"), "week/own.py")
    Path("week/talk.toml").write_text('[[scene]]\nname = "own.py:Own"\n[[scene]]\nname = "title"')
    for command in (["render"], ["list"], ["still", "-o", "a.png", "--beat", "title.open"]):
        assert "--trust" in cli(*command, "week/talk.toml", status=2)
    with pytest.raises(LectureError, match="trust"):
        plan(Lecture.load("week/talk.toml").vary({"seed": 1}))
    cli("table", "week/talk.toml")
    cli("list", "week/talk.toml", "--scene", "title")
    assert not Path("ran").exists()
    assert "own.beat-1" in cli("list", "week/talk.toml", "--trust") and Path("ran").exists()


def test_watching_survives_bad_edits_and_follows_imports(own):
    def save(name, text):
        rounds = messages().count("watching")
        Path("draft").write_text(text)
        Path("draft").replace(name)
        wait_until(lambda: messages().count("watching") > rounds)
        return len(frames("out/lecture"))

    own("from helper import SECONDS\n" + playing("self.wait(SECONDS)"))
    code = Path("own.py").read_text()
    Path("helper.py").write_text("SECONDS = 2")
    Path("lecture.toml").write_text("")
    with started("render", "-q", "l", "--scene", "own.py", "--jobs", "1", "--watch") as process:
        wait_until(lambda: "watching" in messages())
        assert save("lecture.toml", "pacing.speed = fast") == 30 and "not valid TOML" in messages()
        assert save("lecture.toml", "pacing.speed = 2") == 15
        assert save("helper.py", "SECONDS = 4") == 30
        assert save("helper.py", "SECONDS = 1 / 0") == 30 and "helper.py, line 1: ZeroDivisionError" in messages()
        assert save("helper.py", "SECONDS = 8") == 60
        assert save("own.py", "def") == 60 and "SyntaxError" in messages()
        assert save("own.py", code.replace("(SECONDS)", "(2)")) == 15
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(120) == 130
    assert messages().count("watching") == 8
    assert "Traceback" not in messages() and "\x1b" not in messages()
