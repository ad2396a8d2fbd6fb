"""Odd paths, broken streams and other operating systems: the film, or one line and a failure."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from running import COMMAND, QUICK, frames, run

from seqbayes import children


@pytest.fixture
def nobody_reading():
    reader, writer = os.pipe()
    os.close(reader)
    yield writer
    os.close(writer)


def test_the_film_is_made_when_nobody_reads_the_messages(desk, nobody_reading):
    Path("a.csv").write_text("1,2\n2,5\n3,5\n")  # the estimated noise is reported before anything is drawn
    command = [*COMMAND, "render", *QUICK, "--data", "a.csv", "--to", "pdf", "-o", "film"]
    assert subprocess.run(command, stdout=nobody_reading, stderr=nobody_reading).returncode == 0
    assert frames("film") and Path("film/lecture.pdf").exists()


def test_bad_input_still_fails_when_nobody_reads_why(desk, nobody_reading):
    assert subprocess.run([*COMMAND, "table", "nothing"], stderr=nobody_reading).returncode == 2


@pytest.mark.parametrize("arguments", [["table"], ["list"], ["init"]])
def test_output_that_cannot_be_written_is_a_failure(desk, arguments):
    with Path("/dev/full").open("w") as full:
        done = subprocess.run([*COMMAND, *arguments], stdout=full, stderr=subprocess.PIPE, text=True)
    assert (done.returncode, done.stderr) == (1, "seqbayes: could not write the output: No space left on device\n")


def test_a_colon_in_the_folder_is_no_protocol_and_only_paths_are_printed(desk):
    done = run(*COMMAND, "render", *QUICK, "--to", "clips,gif,pptx,pdf", "-o", "week3:bayes")
    assert done.returncode == 0 and frames(desk / "week3:bayes")
    assert all(Path(line).exists() for line in done.stdout.splitlines())


@pytest.mark.parametrize("arguments", [["render", *QUICK], ["still"], ["init"]])
def test_an_unknown_users_folder(cli, desk, arguments):
    assert "no home folder for ~nobodyhere" in cli(*arguments, "-o", "~nobodyhere/x.png", status=2)
    assert not list(desk.iterdir())


def test_no_home_folder(cli, monkeypatch):
    def unknown(_):
        raise KeyError

    for name in ("HOME", "SEQBAYES_CACHE", "XDG_CACHE_HOME"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setattr("pwd.getpwuid", unknown)
    assert "SEQBAYES_CACHE" in cli("render", *QUICK, status=2)
    assert "no home folder" in cli("table", "--data", "~/a.csv", status=2)


def test_an_unforeseen_fault_is_one_line(cli, monkeypatch):
    def fail(_):
        raise MemoryError("out of\nroom")

    monkeypatch.setattr("seqbayes.commands.run_table", fail)
    assert (
        cli("table", status=1) == "seqbayes: failed with MemoryError: out of room. SEQBAYES_TRACEBACK=1 shows where.\n"
    )
    monkeypatch.setenv("SEQBAYES_TRACEBACK", "1")
    with pytest.raises(MemoryError):
        cli("table")


@pytest.mark.parametrize("part", ["a", '"a"', " 'a' "])
@pytest.mark.parametrize("form", ["{} = 1", "[{}]", "title = {{ {} = 1 }}"])
def test_a_key_of_thousands_of_parts_never_reaches_the_parser(cli, monkeypatch, form, part):
    monkeypatch.delattr("tomli.loads")
    Path("deep.toml").write_text("seed = 1\n" + form.format(".".join([part] * 30_000)))
    assert "line 2 has more than 16 dotted parts" in cli("table", "deep.toml", status=2)


def test_output_folders_are_probed_without_tempfile(cli, monkeypatch):
    """Where Windows denies a write, `tempfile` keeps trying other names."""
    monkeypatch.delattr(tempfile, "_get_candidate_names")
    assert cli("still", *QUICK, "--beat", "update.prior", "-o", "a/b.png") == "a/b.png\n"
    cli("render", *QUICK, "--jobs", 1, "-o", "a")
    assert frames("a")


def test_a_worker_leaves_standard_input_free_while_numpy_loads(tmp_path):
    """On Windows, a pending read of it would block the import."""
    (tmp_path / "av.py").write_text(
        "import os\nos._exit(7 if os.path.samestat(os.fstat(0), os.stat(os.devnull)) else 1)"
    )
    command, environment = [sys.executable, "-m", "seqbayes.video.worker"], os.environ | {"PYTHONPATH": str(tmp_path)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=environment) as worker:
        assert worker.wait(120) == 7


def test_on_windows_workers_get_a_process_group_of_their_own(monkeypatch):
    monkeypatch.setattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0x200, raising=False)
    monkeypatch.setattr(subprocess, "Popen", lambda *_, **options: options)
    assert children.start("seqbayes.video.worker", {})["creationflags"] == 0x200
