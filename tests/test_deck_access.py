"""The HTML deck on a slow line, in a browser that cannot play it, on a phone, and without sight or motion."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.request import url2pathname

import pytest
from axe_playwright_python.sync_playwright import Axe
from decks import BAND, CLAIM, DONE, POINT, PRIOR, QUICK, RUNS, SLOW, UNTIL, VIDEO, reaches, seen, shows
from playwright.sync_api import expect
from test_deck_presenting import presenter_of

import seqbayes
from seqbayes.story.description import description

PHONE = {"is_mobile": True, "has_touch": True}
UPRIGHT, SIDEWAYS = {"width": 360, "height": 640}, {"width": 740, "height": 340}


def bytes_of(address):
    return Path(url2pathname(address.removeprefix("file://"))).read_bytes()


@pytest.fixture
def slow_line(decks):
    """Serves the deck as far as its first slide, then as far as its stills, then the rest: each part when told to."""
    whole, more = bytes_of(decks.quick), threading.Semaphore()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()
            for part in re.split(rb"(?<=arrived\(0\)</script>)|(?<=listed\(\)</script>)", whole):
                more.acquire()
                self.wfile.write(part)

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", more.release
        more.release(3)
        server.shutdown()


def test_the_first_slide_plays_while_the_rest_loads_and_the_next_waits_its_turn(visit, slow_line):
    address, send_more = slow_line
    reaches(page := visit(address, wait_until="commit"), PRIOR)
    expect(page.get_by_role("progressbar", name="Loading: 16%")).to_be_visible()
    page.keyboard.press("ArrowRight")
    expect(page.get_by_role("status")).to_have_text("Loading: 16%")
    send_more()
    page.evaluate(UNTIL, "#still:not([hidden])")
    assert page.evaluate("document.getElementById('still').src === document.querySelector('nav img').src")
    send_more()
    reaches(page, BAND)
    assert shows(seen(page), QUICK, BAND)
    expect(page.get_by_role("progressbar")).to_be_hidden()


@pytest.mark.parametrize("fault", ["no codec", "damaged", "cut short"])
def test_what_cannot_be_played_gets_a_message_and_the_stills(visit, decks, tmp_path, fault):
    whole = bytes_of(decks.quick)
    cut, damaged = whole[: whole.index(b"listed()</script>") + 999], re.sub(rb'(mp4">)[^<]{400}', rb"\1", whole)
    (file := tmp_path / "a.html").write_bytes({"damaged": damaged, "cut short": cut}.get(fault, whole))
    page = visit(file.as_uri(), script="HTMLMediaElement.prototype.canPlayType = () => ''" * (fault == "no codec"))
    reaches(page, PRIOR)
    for key, beat in (("ArrowRight", POINT), ("ArrowRight", BAND), ("End", DONE), ("ArrowLeft", CLAIM)):
        page.keyboard.press(key)
        reaches(page, beat)
        assert shows(seen(page), QUICK, beat)
        expect(page.get_by_role("status")).to_contain_text("not loaded" if fault == "cut short" else "cannot play")


def test_without_scripts_the_page_is_a_message_and_the_stills(visit, decks):
    page = visit(decks.quick, java_script_enabled=False)
    expect(page.locator("#fallback:visible")).to_contain_text("cannot play")
    expect(page.locator("img:visible")).to_have_count(6)
    expect(page.locator("button:visible")).to_have_count(0)


def test_with_reduced_motion_each_click_is_a_step_and_nothing_plays_unasked(visit, decks):
    reaches(page := visit(decks.slow, reduced_motion="reduce"), PRIOR)
    for beat in (POINT, BAND):
        page.keyboard.press("ArrowRight")
        reaches(page, beat)
        assert shows(seen(page), SLOW, beat) and page.evaluate(VIDEO)[0]
    page.keyboard.press("p")
    reaches(page, BAND, "playing")
    assert page.evaluate(RUNS) < 100 and page.locator("#still").is_hidden()


@pytest.fixture(scope="module", params=["dark", "light"])
def proof(request, tmp_path_factory):
    lecture = seqbayes.Lecture.load("prml").only("proof").vary({"pacing.speed": 100, "theme": request.param})
    seqbayes.render(lecture, folder := tmp_path_factory.mktemp("proof"), to="html", quality="l", jobs=1)
    return (folder / "lecture.html").as_uri()


@pytest.mark.parametrize("viewport", [UPRIGHT, SIDEWAYS], ids=["upright", "sideways"])
def test_a_phone_has_the_caption_as_text_clear_of_the_bar_and_targets_of_44_px(visit, proof, viewport):
    page = visit(f"{proof}#proof.exponents", viewport=viewport, reduced_motion="reduce", **PHONE)
    reaches(page, "proof.exponents")
    page.tap("#list")
    page.get_by_role("link", name="Its variance is the old curve").tap()
    reaches(page, "proof.variance")
    if page.locator("#steps").is_visible():
        page.tap("#list")
    words, bar = page.locator("#words:visible"), page.locator("footer").bounding_box()
    assert words.inner_html().endswith("The data enter only through S<sub>N</sub>.")
    assert words.evaluate("p => parseFloat(getComputedStyle(p).fontSize) >= 16 && p.scrollHeight <= p.clientHeight + 1")
    assert (box := words.bounding_box())["y"] + box["height"] <= bar["y"] + 0.5
    targets = [target.bounding_box() for target in page.locator("footer :is(button, input):visible").all()]
    assert len(targets) >= 8 and all(min(box["width"], box["height"]) >= 44 for box in targets)
    assert all(box["x"] + box["width"] <= viewport["width"] for box in targets)


def test_taps_and_swipes_step_but_pinching_and_panning_do_not(visit, decks):
    reaches(page := visit(decks.quick, viewport=UPRIGHT, **PHONE), PRIOR)
    session = page.context.new_cdp_session(page)

    def touch(*fingers, y=200):
        """Each finger goes from one x to another."""
        for step in range(11):
            points = [{"id": k, "x": a + (b - a) * step / 10, "y": y} for k, (a, b) in enumerate(fingers)]
            session.send(
                "Input.dispatchTouchEvent", {"type": "touchMove" if step else "touchStart", "touchPoints": points}
            )
        session.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    touch((300, 150), y=520)  # under the caption
    reaches(page, BAND)
    page.touchscreen.tap(20, 500)  # under the caption
    reaches(page, POINT)
    touch((160, 60), (200, 300))
    page.evaluate(UNTIL, ".zoomed")
    before = page.evaluate("visualViewport.offsetLeft")
    touch((300, 100))
    page.wait_for_function(f"() => visualViewport.offsetLeft > {before + 20}")
    reaches(page, POINT)


def test_axe_finds_nothing(visit, proof):
    def faults(page):
        found = Axe().run(page).response["violations"]
        return [(fault["id"], [node["html"][:100] for node in fault["nodes"]]) for fault in found]

    reaches(page := visit(f"{proof}#proof.invert", reduced_motion="reduce"), "proof.invert")
    for window in (page, visit(proof, viewport=UPRIGHT, **PHONE), presenter_of(visit(f"{proof}#proof.invert"))):
        assert faults(window) == []
        for key in "cn?":
            window.keyboard.press(key)
            assert faults(window) == []


def test_controls_have_names_and_show_the_focus_and_each_beat_is_announced(visit, proof):
    reaches(page := visit(f"{proof}#proof.exponents", reduced_motion="reduce"), "proof.exponents")
    page.keyboard.press("ArrowRight")
    expect(page.locator("[aria-live=polite]")).to_contain_text(
        "that is the squeeze. S sub N plus 1, inverse equals S N inverse plus beta phi sub N plus 1,"
    )
    names = []
    for _ in page.locator("footer :is(button, input):visible").all():
        page.keyboard.press("Tab")
        assert page.locator(":focus").evaluate("control => getComputedStyle(control).outlineWidth") == "3px"
        names.append(page.locator(":focus").get_attribute("aria-label"))
    assert len(set(names)) == len(names) == 10 and all(len(name) > 3 for name in names)


@pytest.mark.parametrize("changes", [{}, {"language": "ja"}, {"notation.weights": "beta", "notation.prior": "tau"}])
def test_every_beat_has_words_and_no_raw_symbol(changes):
    film = seqbayes.plan(seqbayes.Lecture.load("course").vary(changes), "l")
    for beat in film.beats:
        assert (text := description(film, beat)) and not re.search(r"[_{}\\^=≤⇔∝ᵀ²⁻₀-₉α-ω]", text), (beat.id, text)
