"""Preparing a lecture in the studio, in a browser."""

import re
import signal
import tomllib
from pathlib import Path

import numpy as np
import psutil
import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect
from running import frames, messages, snapshot, wait_until
from studios import SHORT, WIDE, enter, error_at, field, pick, picture

import seqbayes
from seqbayes import Lecture
from seqbayes.lecture.settings.keys import fields

CARS = "Braking trials\n\nrun;speed;dist\n1;4;2,5\n2;19;46\n3;9;10\n4;24;92\n5;14;36\n"


@pytest.fixture
def hers(desk):
    (path := Path("lecture.toml")).write_text(SHORT)
    return path


def test_a_lecture_is_prepared_from_a_csv_saved_and_rendered(hers, studio, visit, cli, tmp_path):
    (upload := tmp_path / "cars 2.csv").write_text(CARS)
    page = visit(studio("-q", "m").address, **WIDE)
    pick(page, "update.posterior-1")
    before = picture(page)

    page.set_input_files("#upload", upload)
    expect(error_at(page, "data.x")).to_have_text("Choose the columns for x and t.")
    assert field(page, "data.x").locator("option").all_inner_texts() == [
        "Choose…",
        "run: 1, …",
        "speed: 4, …",
        "dist: 2,5, …",
    ]
    assert np.array_equal(picture(page), before)
    field(page, "data.x").select_option("speed")
    field(page, "data.t").select_option("dist")
    field(page, "model.alpha slider").fill("70")
    enter(page, "model.noise_sd", "9")
    enter(page, "captions.*", r"One car: \(w_1\) is <b>the slope</b>")
    enter(page, "beats.*.notes", "Ask the back row.")
    enter(page, "beats.*.say", "One car.")
    enter(page, "beats.*.hold", "1.5")
    shown = picture(page)
    pick(page, "update.arrive-1")
    field(page, "beats.*.skip").check()
    expect(page.locator("#skipped")).to_be_visible()
    page.click("#save")
    expect(page.locator("#file-status")).to_have_text("saved")

    edits = {"notes": "Ask the back row.", "say": "One car.", "hold": 1.5}
    assert tomllib.loads(hers.read_text()) == tomllib.loads(SHORT) | {
        "data": {"file": upload.name, "x": "speed", "t": "dist"},
        "model": {"alpha": 20.0, "noise_sd": 9.0},
        "captions": {"update.posterior-1": r"One car: \(w_1\) is <b>the slope</b>"},
        "beats": {"update.posterior-1": edits, "update.arrive-1": {"skip": True}},
    }
    lines = iter(hers.read_text().splitlines())
    assert all(line in lines for line in SHORT.splitlines())  # each of hers, in her order
    cli("still", "--beat", "update.posterior-1", "-q", "m", "-o", "still.png")
    assert np.array_equal(shown, np.array(Image.open("still.png"))) and not np.array_equal(shown, before)

    page.click("#open-render")
    page.select_option("#quality", "l")
    page.check("#formats [value=pdf]")
    page.click("#start")
    expect(page.locator("#stage")).to_have_text("Done. The files are in out/lecture")
    for name in ("lecture.mp4", "lecture.pdf"):
        fetched = page.request.get(page.get_by_role("link", name=name).evaluate("link => link.href"))
        assert fetched.body() == Path("out/lecture", name).read_bytes()
    assert len(frames("out/lecture")) == sum(beat.frames for beat in seqbayes.plan(Lecture.load(), "l").beats)


def test_a_bad_value_shows_at_its_field_while_the_last_good_picture_stays(hers, studio, visit):
    page = visit(studio().address)
    pick(page, "update.posterior-1")
    good = picture(page)
    enter(page, "model.size", "many")
    expect(error_at(page, "model.size")).to_contain_text("must be a whole number from 1 to 64")
    expect(field(page, "model.size")).to_have_value("many")
    field(page, "model.size").press("Escape")
    expect(error_at(page, "model.size")).to_be_empty()
    expect(page.locator("#undo")).to_be_disabled()

    # These are of the right kind. One shows only as the model is built, and one as another scene plays.
    page.click("text=More on the model")
    page.click("text=Title, language and theme")
    for key, text, cause in (("model.prior_sd", "[1, 1e-300]", "prior"), ("logo", "gone.png", "Cannot read the file")):
        enter(page, key, text)
        expect(error_at(page, key)).to_contain_text(cause)
        expect(page.locator("#stale")).to_contain_text("This is the last good picture.")
        page.click("#save")
        expect(page.locator("#notice")).to_contain_text("Not saved")
        assert np.array_equal(picture(page), good) and hers.read_text() == SHORT
        page.click("#undo")
        expect(page.locator("#stale")).to_be_hidden()


def test_words_go_to_the_beat_that_was_on_show_and_refused_ones_wait_there(hers, studio, visit):
    page = visit(studio().address)
    pick(page, "update.prior")
    field(page, "captions.*").fill(long := "word " * 30)
    pick(page, "update.samples")
    expect(page.locator("#notice")).to_contain_text("at most 120 characters")
    pick(page, "update.prior")
    expect(field(page, "captions.*")).to_have_value(long)
    expect(error_at(page, "captions.*")).to_contain_text("it has 150")

    page.click("#play")
    field(page, "beats.*.notes").fill("")
    beat = page.locator("#beat-id").inner_text()
    page.keyboard.type("typed slowly", delay=100)
    page.keyboard.press("Control+s")
    expect(page.locator("#notice")).to_have_text("Saved lecture.toml, without your captions.update.prior")
    assert tomllib.loads(hers.read_text())["beats"] == {beat: {"notes": "typed slowly"}}


def test_undo_takes_back_a_whole_drag_and_two_tabs_share_one_lecture(hers, studio, visit):
    one, other = (visit(address) for address in [studio().address] * 2)
    pick(one, "update.posterior-1")
    pick(other, "update.prior")
    first = picture(one), picture(other)
    box = field(one, "model.alpha slider").bounding_box()
    one.mouse.move(box["x"] + box["width"] / 2, box["y"] + 8)
    one.mouse.down()
    one.mouse.move(box["x"] + box["width"], box["y"] + 8, steps=25)
    one.mouse.up()
    expect(field(other, "model.alpha")).to_have_value("630.0")
    expect(other.locator("#file-status")).to_have_text("not saved")
    wait_until(lambda: not np.array_equal(picture(other), first[1]))
    expect(other.locator("#beat-id")).to_have_text("update.prior")

    other.click("#undo")
    expect(field(one, "model.alpha")).to_have_value("")
    expect(one.locator("#undo")).to_be_disabled()
    wait_until(lambda: np.array_equal(picture(one), first[0]))
    other.close()
    one.click("#redo")
    one.reload()
    expect(field(one, "model.alpha")).to_have_value("630.0")


def test_a_file_that_has_changed_on_disk_is_not_overwritten_unasked(hers, studio, visit):
    page = visit(studio().address)
    enter(page, "model.alpha", "5")
    expect(page.locator("#file-status")).to_have_text("not saved")
    hers.write_text(theirs := SHORT.replace("Week 3", "Week 4"))
    page.click("#save")
    expect(page.locator("#conflict")).to_contain_text("lecture.toml has changed on disk")
    page.click("#load")
    expect(field(page, "title")).to_have_value("Week 4")
    assert hers.read_text() == theirs

    page.click("#undo")
    expect(field(page, "model.alpha")).to_have_value("5.0")
    hers.write_text(theirs + "# more\n")
    page.click("#save")
    page.fill("#other-name", "lecture")
    page.click("#save-as")
    expect(page.locator("#conflict-error")).to_contain_text("already exists")
    page.click("#overwrite")
    expect(page.locator("#file-status")).to_have_text("saved")
    assert tomllib.loads(hers.read_text()) == tomllib.loads(SHORT) | {"model": {"alpha": 5.0}}


def test_the_keyboard_steps_plays_undoes_and_saves(hers, studio, visit):
    page, beat = (page := visit(studio().address)), page.locator("#beat-id")
    ids = [beat.id for beat in seqbayes.plan(Lecture.load()).beats]
    expect(beat).to_have_text(ids[0])
    for key, index in (("ArrowRight", 1), ("ArrowRight", 2), ("ArrowLeft", 1), ("End", -1), ("PageUp", 0)):
        page.keyboard.press(key)
        expect(beat).to_have_text(ids[index])
    page.keyboard.press("Space")
    expect(beat).to_have_text(re.compile(r"^update\."))
    page.keyboard.press("Space")
    page.keyboard.press("End")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_accessible_name("Play")

    field(page, "captions.*").fill("")
    page.keyboard.type("f l ? is typed")
    page.keyboard.press("Control+s")
    expect(page.locator("#notice")).to_have_text("Saved lecture.toml")
    assert tomllib.loads(hers.read_text())["captions"] == {ids[-1]: "f l ? is typed"}
    page.locator("#play").focus()
    page.keyboard.press("Control+z")
    expect(field(page, "captions.*")).to_have_value(
        seqbayes.plan(Lecture.load().vary({f"captions.{ids[-1]}": None})).beats[-1].caption
    )
    page.keyboard.press("?")
    expect(page.locator("#keys")).to_be_visible()


@pytest.mark.parametrize("theme", ["dark", "light"])
def test_every_setting_has_a_field_and_the_page_passes_axe(theme, hers, studio, visit):
    page = visit(studio("--set", f"theme={theme}").address, bypass_csp=True)
    pick(page, "update.prior")
    page.evaluate("() => document.querySelectorAll('details').forEach((part) => (part.open = true))")
    names = set(page.locator("#form [name]").evaluate_all("all => all.map((input) => input.name)"))
    assert fields().keys() - names == {"captions", "beats", "variant"}
    for button in ("#open-render", "#to-live", "#help"):
        page.click(button)
        assert (found := Axe().run(page)).violations_count == 0, found.generate_report()


def test_her_text_stays_text(desk, studio, visit):
    markup = "<img src=x onerror=alert(1)>"
    Path("<i>.csv").write_text(f"{markup},<script>\n1,2\n2,3\n3,5\nNA,1\n")
    Path("<u>.toml").write_text(f'title = "{markup}"\ndata.file = "<i>.csv"\ncaptions."update.prior" = "{markup}"\n')
    page = visit(studio("<u>.toml", "--scene", "update").address)
    pick(page, "update.prior")
    enter(page, "model.size", markup)
    for place in (error_at(page, "model.size"), page.locator("[aria-current]"), field(page, "data.x")):
        expect(place).to_contain_text(markup)
    expect(page.locator("#remarks")).to_contain_text("<i>.csv")
    expect(page.locator("#file-name")).to_have_text("<u>.toml")
    assert page.locator("img").count() == page.locator("script").count() == 1


def test_a_render_can_be_cancelled_and_ctrl_c_leaves_nothing_behind(desk, studio, visit):
    page = visit((process := studio()).address)
    enter(page, "model.alpha", "5")
    page.click("#open-render")
    for ending in ("cancel", "ctrl-c"):
        page.click("#start")
        expect(page.locator("#stage")).to_have_text("Drawing…")
        children = psutil.Process(process.pid).children(recursive=True)
        assert len(children) > 1
        if ending == "cancel":
            page.click("#cancel")
            expect(page.locator("#stage")).to_contain_text("Cancelled.")
        else:
            process.send_signal(signal.SIGINT)
            assert process.wait(60) == 0
        assert not any(child.is_running() for child in children)
    expect(page.locator("#stopped")).to_contain_text("The studio has stopped")
    expect(page.locator("#stopped")).to_be_visible()
    assert list(snapshot(".")) == [Path("stderr.txt")]
    assert messages().splitlines()[1:] == ["seqbayes: not saved: model.alpha = 5.0"]


def test_firefox_shows_the_same_picture(hers, studio, firefox):
    firefox.navigate(studio("-q", "l").address)
    firefox.timeout.implicit = 60
    firefox.set_window_rect(width=1700, height=1000)
    firefox.find_element("css selector", '#beats[aria-busy=false] [data-beat="update.prior"]').click()
    firefox.find_element("css selector", '[name="model.alpha"]').send_keys("7\ue007")
    firefox.find_element("css selector", "#file-status.changed")
    firefox.find_element("css selector", "#canvas[aria-busy=false]")
    row = firefox.execute_script("return [...canvas.getContext('2d').getImageData(0, 240, 854, 1).data]", sandbox=None)
    expected = seqbayes.still(Lecture.load().vary({"model.alpha": 7}), "update.prior", quality="l")
    assert np.array_equal(np.reshape(row, (854, 4))[:, :3], np.array(expected)[240])
