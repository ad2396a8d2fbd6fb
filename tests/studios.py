"""Using the studio's page, and talking to its server without one."""

import base64
import json
from contextlib import contextmanager
from io import BytesIO

import numpy as np
from PIL import Image
from playwright.sync_api import expect
from websockets.sync.client import connect

WIDE = {"viewport": {"width": 1700, "height": 960}}  # room for the film's own 720p
SHORT = """\
# Her own lecture
version = 2
title = "Week 3"  # not yet agreed

[pacing]
speed = 8
slow = 1
brisk = 1

[[scene]]
name = "title"

# The main part
[[scene]]
name = "update"
short = true
"""

expect.set_options(timeout=60_000)


def field(page, key):
    return page.locator(f'[name="{key}"]')


def error_at(page, key):
    return page.locator(f'.field:has([name="{key}"]) .error')


def enter(page, key, text):
    field(page, key).fill(text)
    field(page, key).press("Enter")


def pick(page, beat):
    page.click(f'#beats[aria-busy=false] [data-beat="{beat}"]')


def picture(page):
    """Its pixels, once it answers all that has been asked and has come without loss."""
    page.wait_for_selector("#canvas[aria-busy=false]")
    data = page.evaluate("() => canvas.toDataURL()").partition(",")[2]
    return np.array(Image.open(BytesIO(base64.b64decode(data))).convert("RGB"))


class Link:
    def __init__(self, socket):
        self.socket, self.state, self.pictures = socket, {}, []

    def send(self, do, **message):
        self.socket.send(json.dumps({"do": do, **message}))

    def until(self, name, good=lambda value: True):
        while True:
            if isinstance(message := self.socket.recv(120), bytes):
                about, _, data = message.partition(b"\n")
                self.pictures.append(json.loads(about) | {"data": data})
                news = {"picture": self.pictures[-1]}
            else:
                self.state |= (news := json.loads(message))
            if name in news and good(news[name]):
                return news[name]


@contextmanager
def linked(address, **options):
    with connect(f"ws{address[4:]}link", proxy=None, max_size=None, **options) as socket:
        yield Link(socket)
