"""How soon the studio's page shows what is asked of it, timed in Chromium. Pictures are 720p."""

import json
import random
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

# Each resolves when a picture has been drawn that answers everything the page has asked for.
_HELPERS = """
window.drawn = [];
addEventListener("DOMContentLoaded", async () => {
    const { on, isLatest } = await import(new URL("page/link.js", location));
    on("picture", ({ heard }) => drawn.push(performance.now()) && isLatest(heard) && window.answered?.());
});
window.timed = (act) => new Promise((resolve) => {
    const start = performance.now();
    window.answered = () => resolve((performance.now() - start) / 1000);
    act();
});
window.enter = (input, value, event) => Object.assign(input, { value }).dispatchEvent(new Event(event));
"""
_SET = "value => timed(() => enter(document.querySelector('[name=\"model.alpha\"]'), value, 'change'))"
_SCRUB = "share => timed(() => enter(scrub, share * scrub.max, 'input'))"
_FLOOD = """async () => {
    const slider = document.querySelector('[name="model.alpha slider"]');
    drawn.length = 0;
    for (let k = 0; k < 300; k++) {
        enter(slider, 20 + (k % 60), "input");
        await new Promise((resolve) => setTimeout(resolve, 5));
    }
    return [await timed(() => enter(slider, 10, "input")), drawn.length];
}"""
_DRAG = """async () => {
    const surface = document.getElementById("surface");
    const { left, top, width, height } = surface.getBoundingClientRect();
    const at = (turn) => ({
        clientX: left + width * (0.78 + 0.12 * Math.cos(turn)), clientY: top + height * (0.5 + 0.2 * Math.sin(turn)),
    });
    surface.setPointerCapture = () => {};
    surface.dispatchEvent(new PointerEvent("pointerdown", at(0)));
    const start = performance.now();
    drawn.length = 0;
    while (performance.now() < start + 4000) {
        surface.dispatchEvent(new PointerEvent("pointermove", at((performance.now() - start) / 400)));
        await new Promise((resolve) => setTimeout(resolve, 8));
    }
    surface.dispatchEvent(new PointerEvent("pointerup"));
    return drawn.length / 4;
}"""


@contextmanager
def _opened(arguments: list[str]) -> Iterator[tuple[Any, float]]:
    """The page, and the seconds from the command to its first picture. The browser is running already."""
    from playwright.sync_api import sync_playwright

    command = [sys.executable, "-m", "seqbayes", "studio", *arguments, "-q", "m", "--no-browser"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=["--disable-gpu"])
        page = browser.new_page(viewport={"width": 1700, "height": 960})
        page.add_init_script(_HELPERS)
        page.set_default_timeout(300_000)
        started = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as studio:
            try:
                page.goto(studio.stdout.readline())
                page.evaluate("canvas.hidden && timed(() => {})")
                yield page, time.perf_counter() - started
            finally:
                studio.send_signal(signal.SIGINT)


def measured(arguments: list[str], changes: int) -> dict[str, Any]:
    with _opened(arguments) as (page, first):
        page.wait_for_selector("#beats[aria-busy=false] button")
        assert page.evaluate("canvas.height") == 720
        chance, settings = random.Random(1), []
        scrubs = [page.evaluate(_SCRUB, chance.random()) for _ in range(60)]
        for k in range(changes):
            page.evaluate(_SCRUB, (k + 0.5) / changes)
            page.wait_for_timeout(500)
            settings.append(page.evaluate(_SET, round(1 + 4 * chance.random(), 2)))
        page.evaluate(_SCRUB, 0.2)
        lag, pictures = page.evaluate(_FLOOD)
        page.click("#to-live")
        page.wait_for_timeout(1000)
        drag = page.evaluate(_DRAG)
    return {"first": first, "scrubs": scrubs, "settings": settings, "lag": lag, "pictures": pictures, "drag": drag}


if __name__ == "__main__":
    print(json.dumps(measured(sys.argv[2:], int(sys.argv[1]))))
