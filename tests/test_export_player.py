"""The HTML deck: playing and stepping, in Chromium and in Firefox."""

import base64
import io
from functools import partial

import numpy as np
import pytest
from decks import BAND, CLAIM, DONE, POINT, PRIOR, QUICK, RUNS, SLOW, VIDEO, block_at, reaches, reduced, seen, shows
from fake_film import HOSTILE, LOOP, NASTY, FakeFilm
from marionette_driver.keys import Keys
from PIL import Image
from playwright.sync_api import expect

from seqbayes.export.publish import publish


class Firefox:
    """With as much of a Playwright page as these tests use."""

    def __init__(self, driver, address):
        self.driver, self.keyboard = driver, self
        driver.navigate("about:blank")
        driver.navigate(address)

    def evaluate(self, function, *arguments):
        return self.driver.execute_script(f"return ({function})(...arguments)", arguments, sandbox=None)

    def press(self, chord):
        named = {"ArrowRight": "ARROW_RIGHT", "ArrowLeft": "ARROW_LEFT", "PageDown": "PAGE_DOWN", "PageUp": "PAGE_UP"}
        keys = [getattr(Keys, named.get(key, key.upper())) if len(key) > 1 else key for key in chord.split("+")]
        presses = self.driver.actions.sequence("key", "keyboard")
        for action, order in ((presses.key_down, keys), (presses.key_up, keys[::-1])):
            for key in order:
                action(key)
        presses.perform()

    def picture(self):
        return reduced(self.driver.screenshot(self.driver.find_element("id", "picture"), format="binary"))


@pytest.fixture(params=["chromium", "firefox"])
def either(request):
    if request.param == "firefox":
        return partial(Firefox, request.getfixturevalue("firefox"))
    visit = request.getfixturevalue("visit")

    def opened(address):
        page = visit(address)
        page.picture = partial(seen, page)
        return page

    return opened


def after(page, key, beat, phase="held"):
    page.keyboard.press(key)
    reaches(page, beat, phase)
    return page.picture()


def test_a_slide_runs_through_its_beats_and_holds_its_end(either, decks):
    reaches(page := either(decks.quick), PRIOR)
    assert shows(page.picture(), QUICK, PRIOR)
    assert shows(after(page, "ArrowRight", BAND), QUICK, BAND)
    after(page, "Space", LOOP, "playing")
    assert page.evaluate("() => document.querySelector('video.front').loop")
    assert shows(after(page, "PageDown", CLAIM), QUICK, CLAIM)
    assert shows(after(page, "End", DONE), QUICK, DONE) and shows(after(page, "Home", PRIOR), QUICK, PRIOR)


def test_a_click_in_a_motion_finishes_that_step_and_loses_none(either, decks):
    reaches(page := either(decks.slow), PRIOR, "playing")
    assert shows(after(page, "PageDown", PRIOR), SLOW, PRIOR)
    after(page, "PageDown", POINT, "playing")
    after(page, "PageDown", BAND, "playing")  # nothing was moving, so that click goes on
    for beat, following in ((BAND, CLAIM), (CLAIM, DONE)):
        assert shows(after(page, "PageDown", beat), SLOW, beat)
        after(page, "PageDown", following, "playing")


def test_every_beat_can_be_stepped_to_both_ways(either, decks):
    reaches(page := either(decks.quick), PRIOR)
    assert shows(after(page, "Shift+ArrowRight", POINT), QUICK, POINT)
    assert shows(after(page, "Shift+ArrowRight", BAND), QUICK, BAND)
    assert shows(after(page, "Shift+ArrowLeft", PRIOR), QUICK, PRIOR)
    after(page, "End", DONE)
    assert shows(after(page, "ArrowLeft", CLAIM), QUICK, CLAIM)
    after(page, "ArrowLeft", LOOP, "playing")
    for beat in (BAND, POINT, PRIOR, PRIOR):
        assert shows(after(page, "ArrowLeft", beat), QUICK, beat)


def test_a_beat_can_be_scrubbed_and_plays_on_from_there(either, decks):
    reaches(page := either(f"{decks.slow}#{BAND.id}"), BAND, "playing")
    scrub = "(to) => { const bar = document.getElementById('scrub'); bar.value = to; bar.oninput(); }"
    for frame in (90, 30):
        page.evaluate(scrub, frame)
        reaches(page, BAND, "paused")
        assert shows(page.picture(), SLOW, BAND, frame)
    for key, frame in (("l", 31), ("j", 30)):
        after(page, key, BAND, "paused")
        assert page.evaluate(VIDEO) == [True, pytest.approx(frame + 0.25)]
    after(page, "ArrowRight", BAND, "playing")
    assert 30.25 <= page.evaluate(RUNS) < 90


def test_blanking_pauses_and_any_key_resumes(either, decks):
    reaches(page := either(decks.slow), PRIOR, "playing")
    page.evaluate(RUNS)
    assert not np.asarray(after(page, "b", PRIOR, "playing")).any()
    paused, time = page.evaluate(VIDEO)
    assert paused and time > 0
    assert block_at(after(page, "PageDown", PRIOR, "playing")) < 40 and page.evaluate(RUNS) >= time


def test_hurried_presses_land_on_the_right_step(either, decks):
    page = either(decks.slow)
    for key in ["PageDown"] * 7 + ["PageUp"] * 2:
        page.keyboard.press(key)
    reaches(page, BAND)
    assert shows(page.picture(), SLOW, BAND)


def test_there_is_never_a_blank_nor_a_glimpse_of_another_frame(visit, decks):
    reaches(page := visit(decks.quick, viewport={"width": 960, "height": 584}), PRIOR)
    painted, session = [], page.context.new_cdp_session(page)

    def keep(frame):
        whole = Image.open(io.BytesIO(base64.b64decode(frame["data"]))).convert("RGB")
        painted.append((frame["metadata"]["timestamp"], block_at(whole.crop((0, 0, 960, 540)).reduce(3))))
        session.send("Page.screencastFrameAck", {"sessionId": frame["sessionId"]})

    session.on("Page.screencastFrame", keep)
    session.send("Page.startScreencast", {"format": "png"})
    for key, beat in [("ArrowRight", BAND), ("ArrowLeft", POINT), ("ArrowLeft", PRIOR), ("Space", BAND)]:
        page.keyboard.press(key)
        reaches(page, beat)
    session.send("Page.stopScreencast")
    places = [place for _, place in sorted(painted)]  # a screencast's frames can arrive out of order
    # The block goes right, then left, then right again, and never turns in between.
    turns = np.sign([move for move in np.diff(places) if move])
    assert len(places) > 6 and turns[0] == 1 and np.count_nonzero(np.diff(turns)) == 2


def test_links(visit, decks):
    page = visit(decks.slow)
    for name, beat in [("proof", CLAIM), ("2", POINT), (BAND.id, BAND), ("%zz", PRIOR)]:
        page.goto(f"{decks.slow}#{name}")
        reaches(page, beat, "playing")
        assert page.url.endswith(f"#{beat.id}")


def test_the_mouse_and_full_screen(visit, decks):
    reaches(page := visit(decks.quick), PRIOR)
    page.mouse.click(600, 50)
    reaches(page, BAND)
    page.mouse.click(30, 50)
    reaches(page, POINT)
    page.drag_and_drop("main", "main", source_position={"x": 300, "y": 50}, target_position={"x": 450, "y": 50})
    reaches(page, PRIOR)
    page.keyboard.press("f")
    expect(page.locator(":fullscreen .staged")).to_have_count(1)


def test_in_an_iframe_the_step_past_either_end_goes_to_the_parent(visit, tmp_path):
    publish(QUICK, ["html"], tmp_path)
    (host := tmp_path / "host.html").write_text(
        '<body style="margin: 0"><iframe src="lecture.html#4" style="position: fixed; width: 100%; height: 100%;'
        ' border: 0"></iframe><script>onmessage = (event) => document.title = event.data</script>'
    )
    page = visit(host.as_uri())
    reaches(frame := page.frames[1], CLAIM)
    page.mouse.click(600, 50)
    reaches(frame, DONE)
    page.keyboard.press("ArrowRight")
    expect(page).to_have_title('{"method":"next"}')
    page.evaluate("frames[0].postMessage('slide:start', '*')")
    frame.wait_for_function("document.hasFocus()")
    for key in ("Home", "ArrowLeft"):
        page.keyboard.press(key)
    expect(page).to_have_title('{"method":"prev"}')


def test_the_lecturers_text_stays_text(visit, tmp_path):
    (film := FakeFilm(**HOSTILE)).labels = dict.fromkeys(FakeFilm.labels, NASTY.replace("\x0b", ""))
    publish(film, ["html"], tmp_path)
    reaches(page := visit((tmp_path / "lecture.html").as_uri()), PRIOR)
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    line = " ".join(NASTY.split())
    assert page.title() == page.locator("nav h2").first.text_content() == page.locator("#words").text_content() == line
    for window in (page, opened.value):
        expect(window.locator("#notes")).to_have_text(line)
        assert window.locator("b:not(#steps span > :first-child)").count() == 0
    assert shows(seen(page), film, PRIOR)
