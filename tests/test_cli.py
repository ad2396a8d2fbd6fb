"""The command line, as lecturers use it."""

import json
import os
import pty
import re
import shlex
from contextlib import suppress
from pathlib import Path

import pytest
from PIL import Image
from running import COMMAND, OWN, OWN_SCENE, QUICK, chunks, frames, run, started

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
    assert not chunks()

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
    assert [path.name for path in desk.iterdir()] == ["cars.csv"] and not chunks()


def test_a_usage_error_has_the_same_status():
    done = run(*COMMAND, "render", "-q", "ultra")
    assert done.returncode == 2 and "ultra" in done.stderr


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
