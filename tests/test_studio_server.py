"""The studio's server: whom it lets in, what a page can reach, and that it never falls behind."""

import json
import os
import signal
import socket
import stat
import sys
import tomllib
from http.client import HTTPConnection
from io import BytesIO
from pathlib import Path
from urllib.parse import quote, urlsplit

import numpy as np
import psutil
import pytest
from PIL import Image
from running import messages, snapshot, wait_until
from studios import SHORT, linked
from websockets.exceptions import InvalidStatus

import seqbayes
from seqbayes import Lecture, LectureError
from seqbayes.studio.editor import Conflict, Editor
from seqbayes.studio.form import typed_into

TABLE = b"x,t\n0,1\n1,2\n2,2\n"
MOVER = """\
from manim import *
class Mover(Scene):
    def construct(self):
        self.play(Square(fill_opacity=1).shift(4 * LEFT).animate.shift(8 * RIGHT), rate_func=linear)
"""


def ask(address, path=None, method="GET", body=None, **headers):
    parts = urlsplit(address)
    connection = HTTPConnection("127.0.0.1", parts.port, timeout=60)
    connection.request(
        method, parts.path if path is None else path, body, {k.replace("_", "-"): v for k, v in headers.items()}
    )
    with connection.getresponse() as answer:
        answer.body = answer.read()
    connection.close()
    return answer


def test_only_its_own_page_with_the_secret_is_let_in(studio):
    address = (process := studio()).address
    port, secret = urlsplit(address).port, urlsplit(address).path.strip("/")
    listening = [link.laddr for link in psutil.Process(process.pid).net_connections() if link.status == "LISTEN"]
    assert listening == [("127.0.0.1", port)] and len(secret) >= 32 and secret not in studio().address

    page = ask(address, Origin=f"http://127.0.0.1:{port}")
    assert page.status == 200 and "default-src 'none'" in page.headers["Content-Security-Policy"]
    assert page.headers["X-Frame-Options"] == "DENY" and page.headers["Referrer-Policy"] == "same-origin"
    assert ask(address, Host=f"localhost:{port}").status == 200
    for route, method in (("", "GET"), ("page/studio.js", "GET"), ("upload?name=a.csv", "POST"), ("results/a", "GET")):
        for wrong in ("", secret[:-1] + "/", secret + "x/", secret.swapcase() + "/", "%C3%A9/", f"x/../{secret}/"):
            refused = ask(address, f"/{wrong}{route}", method, TABLE)
            assert refused.status == 403 and secret.encode() not in refused.body
        for foreign in (
            {"Host": f"other.test:{port}"},
            {"Host": "127.0.0.1"},
            {"Origin": "http://other.test"},
            {"Origin": f"http://127.0.0.1:{port + 1}"},
            {"Origin": "null"},
        ):
            assert ask(address, f"/{secret}/{route}", method, TABLE, **foreign).status == 403
    for target, origin in ((address.replace(secret, "x"), None), (address, "http://other.test"), (address, "null")):
        with pytest.raises(InvalidStatus, match="403"), linked(target, origin=origin):
            pass
    Path("private.txt").write_text("hers")
    for route in ("page/../presets/prml.toml", "page/%2e%2e/presets/prml.toml", "results/../../private.txt"):
        assert ask(address, f"/{secret}/{route}").status == 404
    assert set(snapshot(".")) == {Path("stderr.txt"), Path("private.txt")}


def test_the_browser_is_given_a_ticket_that_is_good_once(studio, tmp_path):
    (browser := tmp_path / "browser").write_text(
        f"#!{sys.executable}\nimport sys\nprint(sys.argv[1], file=open('asked', 'w'))"
    )
    browser.chmod(0o755)
    address = studio(browse=True, env=os.environ | {"BROWSER": str(browser)}).address
    wait_until(lambda: Path("asked").exists() and Path("asked").read_text())
    ticket = Path("asked").read_text().strip()
    assert ticket != address and urlsplit(ticket).netloc == urlsplit(address).netloc
    assert ask(ticket, Host="other.test").status == 403
    assert ask(ticket).headers["Location"] == address
    assert ask(ticket).status == 403


def test_uploads_are_data_files_within_the_limit_and_overwrite_nothing(studio):
    address = studio().address

    def upload(name, body=TABLE, **headers):
        return json.loads(
            ask(address, f"{urlsplit(address).path}upload?name={quote(name)}", "POST", body, **headers).body
        )

    for name in ("scene.py", "lecture.toml", "manim.cfg", "../a.csv", "/a.csv", r"..\a.csv", ".a.csv", "a\0.csv", ""):
        assert "refusal" in upload(name)
    assert "limit is 50 MB" in upload("a.csv", b"", Content_Length="50000001")["refusal"]
    assert "limit is 50 MB" in upload("a.csv", iter([bytes(25_000_001)] * 2))["refusal"]
    names = [upload("講義.CSV", body)["name"] for body in (TABLE, TABLE, TABLE + b"3,3\n")]
    assert names == ["講義.CSV", "講義.CSV", "講義-2.CSV"] and Path("講義.CSV").read_bytes() == TABLE
    assert {path.name for path in snapshot(".")} == {"stderr.txt", *names}


def test_the_page_names_only_paths_in_the_folder_and_never_a_scene(desk, studio):
    (outside := desk.parent / "outside.csv").write_bytes(TABLE)
    Path("link.csv").symlink_to(outside)
    Path("inside.csv").write_bytes(TABLE)
    Path("own.py").write_text("open('ran', 'w')")
    with linked(studio("--data", outside).address) as link:  # the command line may
        form = link.until("form")
        assert form["files"] == ["inside.csv", "stderr.txt"] and form["columns"] == [["x", "x: 0, …"], ["t", "t: 1, …"]]
        for key, text in (
            *(("data.file", name) for name in (str(outside), "../outside.csv", "link.csv", "~/a.csv")),
            ("logo", "../a.png"),
            ("theme", "../a.toml"),
            ("language", "/a.toml"),
            ("voice.name", "../voice"),
            ("beats.update.prior.audio", "../a.wav"),
        ):
            link.send("set", key=key, text=text, gesture="")
            assert "must lie in the lecture's folder" in link.until("refused")["text"]
        for key, text in (("scene", '[{ name = "own.py" }]'), ("name", "own.py"), ("data", '{ file = "../a.csv" }')):
            link.send("set", key=key, text=text, gesture="")
            assert "has no field" in link.until("refused")["text"]
        for name in ("../a.toml", "/a.toml", ".hidden"):
            link.send("save", overwrite=True, name=name)
            assert "no plain name" in link.until("notice")["text"]
        for nonsense in ("[", '{"do": "run"}', '{"do": "live", "act": "press", "at": [NaN, 1]}', b"\0"):
            link.socket.send(nonsense)
            assert link.until("notice")["bad"]

        link.send("save", overwrite=False, name=None)
        link.until("saved")
        Path("lecture.toml").write_text('[[scene]]\nname = "own.py"')
        link.send("look")
        assert "add --trust" in link.until("notice")["text"]
    assert not Path("ran").exists()


def test_requests_that_pile_up_are_answered_by_one_picture_of_the_last(desk, studio):
    Path("lecture.toml").write_text(SHORT)
    with linked(studio("-q", "l").address) as link:
        link.send("view", view="prepare", height=480)
        link.until("picture")
        for k in range(1, 101):
            link.send("show", scene=1, beat="update.prior", share=k / 100)
            link.send("set", key="model.alpha", text=str(k), gesture="drag")
        link.until("heard", lambda heard: heard == 201)
        for _ in range(2):
            link.send("shown")
            link.until("picture")
    assert [(each["heard"], each["data"][1:4] == b"PNG") for each in link.pictures[1:]] == [(201, False), (201, True)]
    expected = seqbayes.still(Lecture.load().vary({"model.alpha": 100}), "update.prior", quality="l")
    assert np.array_equal(Image.open(BytesIO(link.pictures[-1]["data"])), expected)


def test_her_own_manim_scene_can_be_scrubbed_and_is_followed_as_she_edits_it(desk, studio):
    Path("mover.py").write_text(MOVER)
    with linked(studio("--scene", "mover.py", "-q", "l").address) as link:
        link.send("view", view="prepare", height=480)
        (scene,) = link.until("outline", bool)

        def centre(share):
            link.send("show", scene=0, beat=scene["beats"][0]["id"], share=share)
            heard = link.state["heard"]
            link.until("heard", lambda now: now > heard)
            link.send("shown")
            image = Image.open(BytesIO(link.until("picture")["data"])).convert("L")
            return (np.nonzero(np.array(image) > 128)[1].mean() - 427) / 60

        assert [centre(share) for share in (0, 0.6, 1)] == pytest.approx([-4, 0.8, 4], abs=0.05)
        Path("mover.py").write_text(MOVER.replace("8 *", "6 *"))
        link.send("look")
        link.until("heard")
        assert centre(1) == pytest.approx(2, abs=0.05)


def test_bad_input_is_refused_before_it_opens(cli):
    assert "model.alpha must be" in cli("studio", "--set", "model.alpha=-1", status=2)
    assert "Cannot read the file" in cli("studio", "--data", "gone.csv", status=2)
    assert "--port must be" in cli("studio", "--port", "70000", status=2)
    Path("own.toml").write_text('[[scene]]\nname = "own.py"')
    assert "add --trust" in cli("studio", "own.toml", status=2)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "already in use" in cli("studio", "--port", taken.getsockname()[1], status=2)


def test_a_render_ends_even_if_the_studio_is_killed(studio):
    process = studio()
    with linked(process.address) as link:
        link.send("render", formats=["mp4"], quality="h")
        link.until("render", lambda report: report and report["stage"] == "drawing")
        children = psutil.Process(process.pid).children(recursive=True)
        process.send_signal(signal.SIGKILL)
        wait_until(lambda: all(not child.is_running() or child.status() == "zombie" for child in children))
    assert "Traceback" not in messages() and list(snapshot(".")) == [Path("stderr.txt")]


def typed(editor, key, text, scene=0):
    editor.change(typed_into(editor.draft, key, text, editor.entries[scene], editor.entries, editor.folder), key)


def test_saving_keeps_a_link_its_permissions_and_its_byte_order_mark(desk):
    (real := Path("real.toml")).write_bytes(before := SHORT.replace("\n", "\r\n").encode("utf-8-sig"))
    real.chmod(0o600)
    Path("lecture.toml").symlink_to(real)
    typed(editor := Editor(None, {}, [], trust=False), "pacing.speed", "3")
    editor.save()
    assert Path("lecture.toml").is_symlink() and stat.S_IMODE(real.stat().st_mode) == 0o600
    assert real.read_bytes() == before.replace(b"speed = 8", b"speed = 3.0")


def test_leave_to_overwrite_holds_only_for_the_file_that_was_asked_about(desk):
    Path("lecture.toml").write_text("# someone else's")
    editor = Editor("prml", {"model.alpha": 3}, [], trust=False)
    for text in ("# first", "# second"):
        Path("lecture-2.toml").write_text(text)
        with pytest.raises(Conflict):
            editor.save(overwrite=True)
    editor.save(overwrite=True)
    assert Lecture.load("lecture-2.toml").problem.alpha == 3 and Path("lecture.toml").read_text() == "# someone else's"


def test_a_change_goes_where_it_takes_effect_and_a_beats_words_stay_in_their_scene(desk):
    editor = Editor("prml", {}, [], trust=False)
    for scene, key, text in ((2, "model.size", "3"), (5, "model.size", "6"), (5, "model.alpha", "4")):
        typed(editor, key, text, scene)
    typed(editor, "captions.predictive.variance", "Only here", 3)
    editor.save()
    lecture = Lecture.load()
    assert [(problem.prior.size, problem.alpha) for _, problem in lecture.scenes[3:6]] == [(3, 4), (3, 4), (6, 4)]
    film = seqbayes.plan(lecture, "l")
    assert [beat.id for beat in film.beats if beat.caption == "Only here"] == ["predictive.variance"]
    assert film.beat("predictive2.variance")


def test_what_was_in_the_units_of_made_up_data_does_not_reach_a_file_or_come_back_from_it(desk):
    Path("a.csv").write_text("x,t\n10,130\n20,170\n30,290\n40,310\n")
    editor, fresh = Editor("prml", {}, [], trust=False), Lecture.load("prml")
    for key, text in (("model.noise_sd", "0.3"), ("model.prior_mean", "[1, 1]"), ("data.file", "a.csv")):
        typed(editor, key, text)
    assert np.array_equal(editor.lecture.problem.history[-1].rows, fresh.with_data("a.csv").problem.history[-1].rows)
    Path("b.csv").write_text("x,t,u\n1,3,1\n2,7,5\n3,8,4\n4,15,9\n")
    typed(editor, "data.t", "t")
    for key, text in (("data.t", "x"), ("data.file", "b.csv")):
        typed(editor, "model.noise_sd", "30")
        typed(editor, key, text)
        assert editor.lecture.problem.noise_estimated
    for key, text in (("view.t_unit", "kg"), ("model.noise_sd", "30"), ("data.x", "x"), ("data.file", None)):
        typed(editor, key, text)
    assert [problem.settings for _, problem in editor.lecture.scenes] == [
        problem.settings for _, problem in fresh.scenes
    ]


def test_a_file_that_is_saved_elsewhere_is_followed_only_if_nothing_would_be_lost(desk):
    Path("a.csv").write_bytes(TABLE)
    Path("lecture.toml").write_text('data.file = "a.csv"')
    editor = Editor(None, {}, [], trust=False)
    assert editor.lecture.problem.n == 3
    Path("a.csv").write_bytes(TABLE + b"3,3\n")
    editor.look_again()
    assert editor.lecture.problem.n == 4
    for alpha, expected in ((5, 5), (6, 5)):
        Path("lecture.toml").write_text(f"model.alpha = {alpha}")
        editor.look_again()
        assert editor.lecture.problem.alpha == expected
        typed(editor, "seed", "1")
    Path("lecture.toml").write_text("not toml")
    with pytest.raises(LectureError, match="not valid TOML"):
        editor.load()
    editor.save(name="mine")
    assert tomllib.loads(Path("mine.toml").read_text()) == {"model": {"alpha": 5}, "seed": 1, "version": 2}
