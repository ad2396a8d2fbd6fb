"""What every test may assume: one BLAS thread, and a cache that is not the user's."""

import gc
import os
import shutil
import socket
import subprocess
from contextlib import ExitStack
from pathlib import Path

import pytest

# Before NumPy loads, and for every process that a test starts.
os.environ.update(OPENBLAS_NUM_THREADS="1", OMP_NUM_THREADS="1", MKL_NUM_THREADS="1")
gc.set_threshold(50_000)  # or much of the time goes on searching Manim and the caches for garbage


def pytest_addoption(parser):
    parser.addoption("--redraw", action="store_true", help="store the reference frames anew")


@pytest.fixture(autouse=True, scope="session")
def private_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SEQBAYES_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("SEQBAYES_CACHE_MB", raising=False)
        yield


@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium")
    assert program, "these tests need chromium on the PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=["--disable-gpu", "--disable-quic"])


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    program = shutil.which("firefox-esr") or shutil.which("firefox")
    assert program, "these tests need Firefox on the PATH"
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    folder = str(tmp_path_factory.mktemp("firefox"))
    driver = Marionette(bin=program, port=port, headless=True, workspace=folder, gecko_log=os.devnull)
    driver.start_session({"timeouts": {"script": 90_000}})
    yield driver
    driver.quit()
    driver.cleanup()


@pytest.fixture
def visit(browser):
    """Opens pages in Chromium. Any script error or request to a network fails the test."""
    contexts, faults = [], []

    def watch(page):
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda message: faults.append(message.text))  # where a blocked request is reported
        page.on("request", lambda ask: ask.url.startswith(("file:", "blob:", "http://127.0.0.1")) or faults.append(ask))

    def visit(address, wait_until="load", script="", **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 960, "height": 640}} | options))
        contexts[-1].on("page", watch)
        contexts[-1].add_init_script(script)
        (page := contexts[-1].new_page()).goto(address, wait_until=wait_until)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture(scope="session")
def decks(tmp_path_factory):
    from decks import written

    return written(tmp_path_factory.mktemp("o'brien 講義"))


@pytest.fixture
def desk(tmp_path, monkeypatch):
    """An empty working folder with an awkward name, and an empty cache beside it."""
    (folder := tmp_path / "o'brien 講義").mkdir()
    monkeypatch.chdir(folder)
    monkeypatch.setenv("SEQBAYES_CACHE", str(tmp_path / "o'brien's キャッシュ"))
    return folder


@pytest.fixture
def cli(desk, capsys):
    """Runs the command line in this process. Returns what it printed, with its errors if it was to fail."""
    from seqbayes.cli import main

    def cli(*arguments, status=0):
        found = main([str(argument) for argument in arguments])
        out, errors = capsys.readouterr()
        assert found == status, errors
        return out + errors if status else out

    return cli


@pytest.fixture
def studio(desk):
    """Starts `seqbayes studio` in the working folder. The process has its `address`."""
    from running import started

    with ExitStack() as running:

        def studio(*arguments, **options):
            options = {"stdout": subprocess.PIPE, "text": True} | options
            process = running.enter_context(started("studio", *arguments, **options))
            process.address = process.stdout.readline().strip()
            assert process.address, Path("stderr.txt").read_text()
            return process

        yield lambda *arguments, browse=False, **options: studio(
            *arguments, *["--no-browser"] * (not browse), **options
        )


@pytest.fixture
def own(desk, monkeypatch):
    """Saves a scene file, and returns the default lecture with only that scene."""
    from seqbayes import Lecture

    def own(code, name="own.py"):
        Path(name).write_text(f"from manim import *\n{code}", encoding="utf-8")
        return Lecture.load().only(name)

    monkeypatch.delenv("SEQBAYES_LECTURE", raising=False)
    return own
