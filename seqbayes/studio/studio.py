"""The studio's one thread of work: it takes in all that the pages have said, and then draws what is wanted now."""

import json
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event

from PIL.Image import Image

from seqbayes.errors import LectureError, described
from seqbayes.export.publish import FORMATS
from seqbayes.lecture.settings.draft import Draft
from seqbayes.lecture.settings.kinds import MAX_FILE_BYTES
from seqbayes.story.beat import QUALITIES
from seqbayes.studio import folder, form
from seqbayes.studio.controls import obey
from seqbayes.studio.editor import Conflict, Editor
from seqbayes.studio.keeping import kept
from seqbayes.studio.live import Live
from seqbayes.studio.previews import Previews
from seqbayes.studio.rendering import Rendering
from seqbayes.studio.status import Status
from seqbayes.studio.tab import Tab
from seqbayes.video.still import painted

_IDLE = 0.12  # seconds without a message, after which the rest of the lecture is played


class Studio:
    """Every tab has the same draft, live view and render, and its own place in the film."""

    def __init__(self, editor: Editor, quality: str) -> None:
        self._editor, self._quality, self._previews = editor, quality, Previews(QUALITIES[quality])
        self._inbox: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._wanted = Event()  # by a page, since the inbox was last emptied
        self._tabs: list[Tab] = []
        self._live: Live | None = None
        self._rendering: Rendering | None = None
        self._output = Path()
        self._status = Status(editor, self._previews)
        self._heard = 0.0
        self._follow()
        if not self._status.awaits_columns:
            _ = editor.lecture.problem, editor.lecture.scenes  # bad input is refused now, as by any command

    def post(self, task: Callable[[], None]) -> None:
        """From any thread."""
        self._inbox.put(task)
        self._wanted.set()

    def work(self) -> None:
        self._previews.warm_up()
        while True:
            wait = min([tab.due_in for tab in self._tabs] + [self._idle_in, 0.5])  # Windows cannot interrupt a wait
            with suppress(Empty):
                self._inbox.get(timeout=wait)()
                self._wanted.clear()
                for _ in range(self._inbox.qsize()):
                    self._inbox.get()()
            self._follow()
            for tab in self._tabs:
                if not tab.due_in:
                    tab.show(partial(self._picture, tab))
                    tab.stale |= bool(tab.view == "live" and self._live and self._live.moving)
                tab.update(self._state(tab))
            if not self._idle_in:
                self._finish(self._wanted.is_set)

    def end(self) -> None:
        if self._rendering:
            self._rendering.end()

    @property
    def results(self) -> dict[str, Path]:
        names = self._rendering.report.get("files", ()) if self._rendering else ()
        return {name: self._output / name for name in names}

    def open(self, tab: Tab) -> None:
        self._tabs.append(tab)
        uploads = {"uploads": folder.DATA_FILES, "largest": MAX_FILE_BYTES}
        tab.say(schema=form.description() | uploads | {"formats": FORMATS, "quality": self._quality})

    def close(self, tab: Tab) -> None:
        self._tabs.remove(tab)
        if self._live and tab.view == "live":
            self._live.release()
            self._live.point(None)
            self._touch("live")

    def keep_upload(self, name: str, data: bytes, kept: Future[str]) -> None:
        try:
            kept.set_result(folder.keep_upload(self._editor.folder, name, data))
        except (LectureError, OSError) as error:
            kept.set_exception(LectureError(str(error)))
        self._status.look_again()

    def hear(self, tab: Tab, text: str) -> None:
        try:
            message = json.loads(text)
            if message == {"do": "shown"}:
                tab.ready = True
                return
            tab.heard, self._heard = tab.heard + 1, time.monotonic()
            self._obey(tab, message)
        except Conflict as error:
            tab.say(conflict=str(error))
        except Exception as error:
            tab.say(notice={"text": self._status.brief(described(error)), "bad": True})

    def _obey(self, tab: Tab, message: object) -> None:
        editor = self._editor
        match message:
            case {"do": "view", "view": "prepare" | "live" | "hidden" as view, "height": int(height)}:
                tab.look_at(view, height, QUALITIES[self._quality])
            case {"do": "show", "scene": int(scene), "beat": str(beat), "share": int(share) | float(share)}:
                tab.scene, tab.beat, tab.share, tab.stale = scene, beat, min(max(0.0, share), 1.0), True
            case {"do": "set", "key": str(key), "text": str() | None as text, "gesture": str(gesture)}:
                self._set(tab, key, text, gesture)
            case {"do": "undo"}:
                editor.undo()
            case {"do": "redo"}:
                editor.redo()
            case {"do": "look"}:
                self._status.look_again()
                editor.look_again()
            case {"do": "load"}:
                editor.load()
            case {"do": "save", "overwrite": bool(overwrite), "name": str() | None as name}:
                self._require_good("Not saved")
                editor.save(overwrite=overwrite, name=name)
                tab.say(saved=editor.path.name)
            case {"do": "render", "formats": list(formats), "quality": str(quality)}:
                self._render([*map(str, formats)], quality)
            case {"do": "cancel"} if self._rendering:
                self._rendering.cancel()
            case {"do": "keep"}:
                self._require_good("Not kept")
                live = self._live_view()
                draft = kept(editor, live.experiment.problem, live.settings)
                self._change(tab, draft, "data.points", lead="These are now the lecture's observations.")
            case {"do": "live", **action}:
                obey(self._live_view(), action)
                self._touch("live")
            case _:
                raise LectureError("The studio does not know that request.")

    def _set(self, tab: Tab, key: str, text: str | None, gesture: str) -> None:
        editor = self._editor
        try:
            draft = form.typed_into(editor.draft, key, text, tab.among(editor.entries), editor.entries, editor.folder)
            self._change(tab, draft, key, gesture)
        except LectureError as error:
            tab.say(refused={"key": key, "text": form.for_a_field(self._status.brief(str(error)))})
        else:
            tab.say(accepted=key)

    def _change(self, tab: Tab, draft: Draft, key: str, gesture: str = "", lead: str = "") -> None:
        remark = f"{lead} {form.side_effects(self._editor.draft, draft, key)}".strip()
        self._editor.change(draft, key, gesture)
        if remark:
            tab.say(notice={"text": remark})

    def _render(self, formats: list[str], quality: str) -> None:
        if self._rendering and self._rendering.running:
            raise LectureError("A render is running already.")
        self._require_good("Not rendered")
        editor = self._editor
        lecture = editor.lecture_of(editor.draft, reread=True)
        self._output = Path("out", lecture.name).absolute()
        self._rendering = Rendering((lecture, self._output, formats, quality), self._wake)

    def _require_good(self, otherwise: str) -> None:
        self._follow()
        self._finish(lambda: False)
        if fault := self._previews.latest.fault:
            raise LectureError(f"{otherwise}, since the lecture has a fault. {fault}")

    def _follow(self) -> None:
        if self._previews.follow(self._editor.lecture):
            self._status.forget()
            self._touch("prepare", "live")

    def _finish(self, unless: Callable[[], bool]) -> None:
        before = self._previews.good
        self._previews.finish(unless)
        if self._previews.good is not before:
            self._touch("prepare", "live")
        self._wake()

    def _wake(self) -> None:
        """So that the pages hear of what has happened meanwhile."""
        self._inbox.put(lambda: None)

    def _touch(self, *views: str) -> None:
        for tab in self._tabs:
            tab.stale |= tab.view in views

    @property
    def _idle_in(self) -> float:
        if self._previews.unfinished and any(tab.view == "prepare" for tab in self._tabs):
            return max(self._heard + _IDLE - time.monotonic(), 0)
        return float("inf")

    def _live_view(self) -> Live:
        if not (good := self._previews.good):
            raise LectureError("The live view needs a lecture without a fault.")
        if not self._live or self._live.lecture is not good.lecture:
            self._live = Live(good.lecture, self._live)
        return self._live

    def _picture(self, tab: Tab) -> Image | None:
        if tab.view == "prepare":
            return self._previews.picture(tab)
        try:
            live = self._live_view()
            return painted(live.cast(), tab.canvas(live.picture.layout.frame))
        except Exception as error:
            tab.say(notice={"text": self._status.brief(described(error)), "bad": True})
            return None

    def _state(self, tab: Tab) -> dict[str, object]:
        render = self._rendering and self._rendering.report | {"folder": f"out/{self._output.name}"}
        state = {"heard": tab.heard, "final": tab.final_picture, "render": render} | self._status.of(tab)
        return state | ({"live": self._live.state} if self._live and tab.view == "live" else {})
