"""The command line, as lecturers use it."""

import json
import os
import pty
import re
import shlex
import signal
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image
from running import COMMAND, OWN, OWN_SCENE, QUICK, frames, messages, pieces, run, started, wait_until

from seqbayes.lecture.lecture import presets
from seqbayes.resources import SCENES, names

CARS = "id,Speed,dist\n1,4,2\n2,7,22\n3,8,16\n4,12,28\n"


def test_init_then_render_and_list(cli):
    assert cli("init", "six-points") == "lecture.toml\n"
    assert "already exists" in cli("init", status=2)
    printed = cli("render", *QUICK, "--to", "pdf", "--to", "HTML,mp4", "--no-cache", "--jobs", 1).splitlines()
    outputs = {"lecture.mp4", "lecture.vtt", "manifest.json", "lecture.pdf", "lecture.html"}
    assert sorted(printed) == sorted(f"out/lecture/{name}" for name in outputs)
    assert frames("out/lecture")[0].shape == (480, 854, 3)
    assert not pieces()

    beats = json.loads(Path("out/lecture/manifest.json").read_text(encoding="utf-8"))["beats"]
    *lines, total = cli("list", *QUICK).splitlines()
    assert [line.split()[3] for line in lines] == [beat["id"] for beat in beats]
    assert total.split()[0] == f"0:{sum(beat['frames'] for beat in beats) / 15:04.1f}"


def test_list_describes_every_preset_and_scene(cli):
    described = re.findall(r"(?m)^  (\S+) +\S", cli("list"))
    assert described == [*presets(), *names(SCENES, ".py")]


def test_stills(cli):
    cli("still", *QUICK, "--beat", "update.prior", "-o", "figures/a.png")
    cli("still", *QUICK, "--beat", "prior", "-o", "figures/b.png")
    cli("still", *QUICK, "-o", "figures/sheet.png")
    a, b, sheet = (Image.open(path).copy() for path in sorted(Path("figures").iterdir()))
    assert a.size == (854, 480) and a == b
    assert sheet.width > 854 and sheet.height > 480


def test_table_of_a_scene_and_of_own_data(cli):
    def table(*arguments):
        return json.loads(cli("table", "--format", "json", *arguments))

    Path("mine.toml").write_text('[[scene]]\nname = "predictive"\nmodel.size = 4\n')
    Path("cars.csv").write_text(CARS)
    assert len(table("mine.toml")["steps"][0]["mean"]) == 2
    assert len(table("mine.toml", "--scene", "predictive")["steps"][0]["mean"]) == 4
    cars = table("--data", "cars.csv", "--x", "speed", "--t", 3, "--at", -5, "--at", 9)
    assert (cars["x"], cars["t"], len(cars["steps"][-1]["predictive_mean"])) == ([4, 7, 8, 12], [2, 22, 16, 28], 2)
    assert table("--set", "data.file=cars.csv", "--x", "dist", "--t", "id")["x"] == cars["t"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("render prmll", 'Did you mean "prml"'),
        ("render cars.csv", "--data"),
        ("render --scene updat", 'Did you mean "update"'),
        ("render --scene absent.py", "absent.py"),
        ("render --set model.alpa=1", "Did you mean model.alpha"),
        ("render --set model.alpha", "KEY=VALUE"),
        ("render --set model.alpha=-1", "model.alpha must be"),
        ("render --set 'captions.update.prio=Hello' --scene update", 'Did you mean "update.prior"'),
        ("render --set view.font=Nonesuch", "view.font"),
        ("render --to ppt", 'Did you mean "pptx"'),
        ("render --jobs 0", "jobs"),
        ("render --data absent.csv", "absent.csv"),
        ("render --data cars.csv", '2 "Speed"'),
        ("render --data cars.csv --x sped --t dist", 'Did you mean "Speed"'),
        ("render --data cars.csv --x 2 --t 4", 'no column "4"'),
        ("render --x speed", "--data"),
        ("render absent.toml --watch", "absent.toml"),
        ("still --beat update.prio -o a.png", 'Did you mean "update.prior"'),
        ("still --scene update --beat proof.open -o a.png", "proof.open"),
        ("still -o a.jpg", "a.jpg"),
        ("still -q l --beat update.prior -o cars.csv/a.png", "cars.csv/a.png"),
        ("table --scene update --scene proof", "one scene"),
        ("table --at nan", "--at"),
        ("list --t dist", "--data"),
        ("init six", "six-points"),
    ],
)
def test_bad_input_is_named_before_anything_is_written(cli, desk, arguments, cause):
    Path("cars.csv").write_text(CARS)
    message = cli(*shlex.split(arguments), status=2)
    assert message.startswith("seqbayes: ") and cause in message
    assert [path.name for path in desk.iterdir()] == ["cars.csv"] and not pieces()


def test_a_usage_error_has_the_same_status():
    done = run(*COMMAND, "render", "-q", "ultra")
    assert done.returncode == 2 and "ultra" in done.stderr


def test_an_edit_to_an_own_visual_is_drawn(cli, monkeypatch):
    monkeypatch.setattr("sys.dont_write_bytecode", False)
    for channel, color in ((0, "#ff0000"), (1, "#00ff00")):
        Path("bars.py").write_text("from __future__ import annotations\n" + OWN_SCENE.replace("#ff0000", color))
        os.utime("bars.py", (0, 0))  # as when saved twice within a second
        cli("render", *OWN, "--jobs", 1)
        pixel = frames("out/prml")[-1][240, 800]
        assert pixel.argmax() == channel and pixel[channel] > 250


@pytest.mark.parametrize(
    ("good", "bad", "status", "cause"),
    [
        ("(Script):", "(Script)", 2, "bars.py, line 23: SyntaxError"),
        ("bar.show()", "bra.show()", 2, "bars.py, line 27: NameError"),
        ("script = BarScript", "pass", 2, "no LectureScene"),
        ("self.length, 1080", "self.lenght, 1080", 1, "lenght"),
    ],
)
def test_a_fault_in_an_own_scene_is_located(cli, good, bad, status, cause):
    Path("bars.py").write_text(OWN_SCENE.replace(good, bad))
    assert cause in cli("render", *OWN, "--jobs", 1, status=status)
    assert not Path("out").exists()


def test_a_terminal_shows_progress_and_the_time_left(desk):
    Path("bars.py").write_text(OWN_SCENE)
    screen, terminal = pty.openpty()
    shown = b""
    with started("render", *OWN, "--jobs", "1", stderr=terminal, env=os.environ | {"TERM": "xterm"}) as process:
        os.close(terminal)
        with suppress(OSError), os.fdopen(screen, "rb", 0) as reader:  # Linux ends a terminal with an error
            while block := reader.read(4096):
                shown += block
        assert process.wait(120) == 0
    assert re.search(rb"Rendering.*100%.*\d:\d\d.* left", shown)


def test_watching_survives_a_bad_edit(desk):
    def save(name, text):
        rounds = messages().count("watching")
        Path("draft").write_text(text)
        Path("draft").replace(name)
        wait_until(lambda: messages().count("watching") > rounds)
        return len(frames("out/lecture"))

    Path("bars.py").write_text(OWN_SCENE)
    Path("lecture.toml").write_text("")
    with started("render", *OWN, "--jobs", "1", "--watch") as process:
        wait_until(lambda: "watching" in messages())
        length = len(frames("out/lecture"))
        assert save("lecture.toml", "pacing.speed = fast") == length and "not valid TOML" in messages()
        assert save("lecture.toml", "pacing.speed = 2") < length
        assert save("bars.py", "def") < length and "SyntaxError" in messages()
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(120) == 130
    assert "Traceback" not in messages() and "\x1b" not in messages()
