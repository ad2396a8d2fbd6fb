"""Starting the studio's server, and ending it."""

import mimetypes
import os
import signal
import socket
import sys
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from threading import Thread

import uvicorn

from seqbayes.errors import LectureError, tell
from seqbayes.lecture.settings.writing import inline
from seqbayes.studio.editor import Editor
from seqbayes.studio.guard import Guard
from seqbayes.studio.studio import Studio
from seqbayes.studio.web import application

_LONGEST_MESSAGE = 1_000_000


def serve(editor: Editor, quality: str, port: int, *, announce: Callable[[str], None], browse: bool) -> None:
    """Until Ctrl-C. The studio has the main thread, so that this interrupts even a lecturer's own scene."""
    studio = Studio(editor, quality)
    sys.setswitchinterval(0.0005)  # or each message would wait for the thread that paints
    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    with _listening(port) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        guard = Guard(application(studio), listener.getsockname()[1])
        server = uvicorn.Server(
            uvicorn.Config(
                guard,
                lifespan="off",
                log_config=None,
                log_level="critical",
                proxy_headers=False,
                timeout_graceful_shutdown=1,
                ws_max_size=_LONGEST_MESSAGE,
                ws_per_message_deflate=False,
                ws_ping_interval=None,
            )
        )
        (thread := Thread(target=server.run, args=([listener],), daemon=True)).start()
        endings = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
        for ending in endings:
            signal.signal(ending, signal.default_int_handler)
        try:
            with suppress(KeyboardInterrupt):
                announce(guard.address)
                tell("the studio is open at that address; Ctrl-C ends it")
                if browse:
                    Thread(target=webbrowser.open, args=(guard.ticket(),), daemon=True).start()
                studio.work()
        finally:
            for ending in endings:
                signal.signal(ending, signal.SIG_IGN)
            server.should_exit = True
            studio.end()
            thread.join(3)
            _tell_unsaved(editor)


def _listening(port: int) -> socket.socket:
    if not 0 <= port <= 65535:
        raise LectureError(f"--port must be a number from 1 to 65535, not {port}.")
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError as error:
        cause = os.strerror(error.errno or 0)
        raise LectureError(f"--port {port}: {cause}. Leave it out, and a free one is chosen.") from None


def _tell_unsaved(editor: Editor) -> None:
    for key, value in editor.unsaved.items():
        tell(f"not saved: {key} {'taken out' if value is None else f'= {inline(value).as_string()}'}")
