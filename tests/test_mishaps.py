"""What can go wrong the night before a lecture, and the limits past which input is refused."""

import errno
import os
import resource
import signal
import sys
from pathlib import Path

import psutil
import pytest
from running import COMMAND, OWN, OWN_SCENE, QUICK, chunks, frames, messages, run, snapshot, started, wait_until

import seqbayes
from seqbayes import Lecture


@pytest.fixture
def earlier(desk):
    """Outputs from an earlier render, which must stay as they are."""
    Path("bars.py").write_text(OWN_SCENE)
    Path("out/prml").mkdir(parents=True)
    for name in ("lecture.mp4", "lecture.vtt", "manifest.json"):
        Path("out/prml", name).write_text(f"yesterday's {name}")
    return outputs()


def outputs():
    return {name: data for name, data in snapshot("out/prml").items() if name != Path(".seqbayes.lock")}


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


# A worker never finishes the second beat, which is the shorter.
_STALL = """\
import pickle, time

def stalling(data, loads=pickle.loads):
    chunk = loads(data)
    time.sleep(600 * (getattr(chunk, "moving", 9) < 5))
    return chunk

pickle.loads = stalling
"""


@pytest.mark.parametrize(
    ("mishap", "status", "message"),
    [("ctrl-c", 130, "stopped"), ("killed worker", 1, "A worker stopped"), ("killed parent", -signal.SIGKILL, "")],
)
def test_an_interrupted_render_leaves_no_process_and_is_resumed(earlier, tmp_path, mishap, status, message):
    (tmp_path / "sitecustomize.py").write_text(_STALL)
    stalling = os.environ | {"PYTHONPATH": str(tmp_path)}
    with started("render", *OWN, "--jobs", "2" if mishap == "ctrl-c" else "1", env=stalling) as process:
        wait_until(chunks)
        workers = psutil.Process(process.pid).children(recursive=True)
        if mishap == "ctrl-c":
            os.killpg(process.pid, signal.SIGINT)
        else:
            (workers[0] if mishap == "killed worker" else process).kill()
        assert process.wait(120) == status
        wait_until(lambda: all(map(has_ended, workers)))
    assert workers and message in messages() and "Traceback" not in messages()
    assert outputs() == earlier

    assert seqbayes.render(Lecture.load().only("bars.py"), quality="l").redrawn == ("bars.fill",)
    assert frames("out/prml")[-1][240, 800, 0] > 250


def test_a_disk_that_fills_during_the_export(earlier):
    def fill_up():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    seqbayes.render(Lecture.load().only("bars.py"), "elsewhere", quality="l", jobs=1)
    done = run(sys.executable, "-B", *COMMAND[1:], "render", *OWN, preexec_fn=fill_up)  # -B: no bytecode cut short
    assert (done.returncode, done.stderr) == (1, f"seqbayes: could not write to out/prml: {os.strerror(errno.EFBIG)}\n")
    assert outputs() == earlier


def test_a_disk_that_fills_under_the_cache(earlier, cli, monkeypatch):
    def write_half(path, data):
        with path.open("wb") as file:
            file.write(data[: len(data) // 2])
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    before = psutil.Process().children()
    message = cli("render", *OWN, "--jobs", 1, status=1)
    assert "No space left" in message and "SEQBAYES_CACHE" in message
    assert outputs() == earlier and not snapshot(os.environ["SEQBAYES_CACHE"])
    assert set(psutil.Process().children()) <= set(before)


def test_unwritable_folders_are_refused_before_rendering(earlier, cli, monkeypatch):
    monkeypatch.delattr("seqbayes.video.encoded_film.EncodedFilm.render")
    # Permissions do not bind root, but nobody can make a folder inside a file.
    assert "cannot write to bars.py/out" in cli("render", *OWN, "-o", "bars.py/out", status=2)
    monkeypatch.setenv("SEQBAYES_CACHE", "bars.py/cache")
    assert "SEQBAYES_CACHE" in cli("render", *OWN, status=2)
    assert outputs() == earlier


_SPY = """\
import sys

def spy(event, arguments):
    starts_a_program = event == "subprocess.Popen" and arguments[0] != sys.executable
    if starts_a_program or event.startswith(("socket.", "os.system")):
        print("called out:", event, arguments, file=sys.stderr)
        raise PermissionError(event)

sys.addaudithook(spy)
print("spying", file=sys.stderr)
"""


def test_a_bare_machine_and_a_strangers_folder(desk, tmp_path):
    """No programs, no network, modules' names taken, and a script with no __main__ guard."""
    (tmp_path / "sitecustomize.py").write_text(_SPY)
    bare = os.environ | {"PATH": "", "PYTHONPATH": str(tmp_path)}
    Path("manim.cfg").write_text("[CLI\nbroken")
    Path("av.py").write_text("raise SystemExit('a module was shadowed')")
    done = run(*COMMAND, "render", *QUICK, "--jobs", "1", "--to", "clips,pptx,html,gif,pdf", "-o", "a", env=bare)
    assert done.returncode == 0 and done.stderr.count("spying") == 2 and "called out" not in done.stderr, done.stderr

    Path("av.py").unlink()
    Path("manim.cfg").write_text("[CLI]\nbackground_color = RED\nframe_rate = 7\npixel_width = wide\n")
    Path("script.py").write_text(
        "import seqbayes\n"
        "lecture = seqbayes.Lecture.load().only('update').vary({'pacing.speed': 100, 'data.n': 1})\n"
        "print(seqbayes.render(lecture, 'b', quality='l', jobs=1, cache=False).video)\n"
    )
    done = run(sys.executable, "script.py", env=bare)
    assert done.stdout == "b/lecture.mp4\n" and "called out" not in done.stderr, done.stderr
    assert Path("a/lecture.mp4").read_bytes() == Path("b/lecture.mp4").read_bytes()
    assert sorted(path.name for path in desk.iterdir()) == ["a", "b", "manim.cfg", "script.py"]


DATA = 'data.file = "data.csv"'
REFUSED = {
    "rows": (DATA, b"1,2\n" * 100_001, "100,000 rows"),
    "observations": ("data.n = 100_001", b"", "data.n must be"),
    "weights": ("model.size = 65", b"", "1 to 64"),
    "curves": ("view.curves = 5_001", b"", "0 to 5,000"),
    "hours of pauses": ('pacing = { speed = 0.01, hold = 100 }\n[[scene]]\nname = "update"', b"", "limit is 180"),
    "an hour of observations": ("data.n = 100_000\npacing.slow = 100_000", b"", "pacing.slow"),
    "nan": ("model.alpha = nan", b"", "model.alpha must be"),
    "infinity": ("data.points = [[0, inf]]", b"", "data.points must be"),
    "infinity in a file": (DATA, b"x,t\n1,2\n2,inf\n3,4\n", "inf"),
    "covariance": ("model.prior_covariance = [[1, 2], [2, 1]]", b"", "positive definite"),
    "empty file": (DATA, b"", "empty"),
    "binary file": (DATA, bytes(range(256)) * 8, "data.csv"),
    "binary lecture": ("\0\1\2", b"", "not valid TOML"),
    "code": ('[[scene]]\nname = "data.py"', b"", "cannot run code"),
    "a module as a scene": ('[[scene]]\nname = "../data"', b"", "no scene"),
    "an expression": ("data.truth = \"open('ran', 'w')\"", b"", "data.truth must be"),
    "a path as a language": ('language = "../themes/dark"', b"", "language must be"),
}


@pytest.mark.parametrize("case", REFUSED)
def test_one_message_and_nothing_written(cli, desk, case):
    lecture, data, cause = REFUSED[case]
    Path("lecture.toml").write_text(lecture)
    Path("data.csv").write_bytes(data)
    Path("data.py").write_text("open('ran', 'w')")
    before = snapshot(desk)
    message = cli("render", status=2)
    assert cause in message and message.count("seqbayes: ") == 1
    assert snapshot(desk) == before and not chunks()


def test_a_file_past_the_limit_is_refused(cli):
    with Path("data.csv").open("wb") as file:
        file.truncate(50_100_000)
    assert "limit is 50 MB" in cli("render", "--data", "data.csv", status=2)


@pytest.mark.parametrize("opening", ["", '";', '\\";', "]$"])
def test_text_is_never_run_by_typst(desk, opening):
    text = f'{opening}#read("none")'  # if it ran, Typst would fail for want of the file
    keys = ("title", "subtitle", "view.x_label", "view.t_label", "view.t_unit", "captions.update.prior")
    changes = dict.fromkeys(keys, text) | {"data.n": 1, "variant": [{"label": text}, {"label": text}]}
    film = seqbayes.plan(Lecture.load().only("title", "update", "compare").vary(changes), "l")
    assert all(any(visual.marks for visual in beat.cast(-1)) for beat in film.beats)
    assert (film.title, film.beat("update.prior").caption) == (text, text)


def test_a_lecture_writes_only_in_its_output_folder(cli, desk):
    Path("bars.py").write_text(OWN_SCENE)
    Path("...toml").write_text('title = "../../title"\ncaptions."bars.grow" = "../../caption"')
    before = snapshot(desk.parent)
    cli("render", "...toml", *OWN, "--jobs", 1, "--no-cache", "--to", "clips,pptx,html,gif,pdf")
    written = snapshot(desk.parent).keys() - before.keys()
    assert written and all(name.is_relative_to(Path(desk.name, "out", "lecture")) for name in written)
