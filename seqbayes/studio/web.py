"""The routes. They only pass messages between the pages and the studio, which works in another thread."""

import asyncio
from concurrent.futures import Future
from contextlib import suppress
from functools import partial

from starlette.applications import Starlette
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, PlainTextResponse, Response
from starlette.routing import Mount, Route, WebSocketRoute
from starlette.staticfiles import StaticFiles
from starlette.websockets import WebSocket, WebSocketDisconnect

from seqbayes.errors import LectureError
from seqbayes.lecture.files import check_size
from seqbayes.resources import ASSETS
from seqbayes.studio.studio import Studio
from seqbayes.studio.tab import Tab

_PAGE = ASSETS / "studio"
_POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src 'self'; base-uri 'none'"


def application(studio: Studio) -> Starlette:
    async def page(request: Request) -> Response:
        return FileResponse(
            _PAGE / "studio.html", headers={"Content-Security-Policy": f"{_POLICY}; form-action 'none'"}
        )

    async def link(socket: WebSocket) -> None:
        await socket.accept()
        outbox: asyncio.Queue[str | bytes] = asyncio.Queue()
        loop = asyncio.get_running_loop()
        tab = Tab(lambda message: loop.call_soon_threadsafe(outbox.put_nowait, message))

        async def send() -> None:
            with suppress(WebSocketDisconnect, RuntimeError):
                while True:
                    message = await outbox.get()
                    await (socket.send_text(message) if isinstance(message, str) else socket.send_bytes(message))

        sending = asyncio.create_task(send())
        studio.post(partial(studio.open, tab))
        try:
            while (message := await socket.receive())["type"] == "websocket.receive":
                studio.post(partial(studio.hear, tab, message.get("text") or ""))
        finally:
            sending.cancel()
            studio.post(partial(studio.close, tab))

    async def upload(request: Request) -> Response:
        data, kept = bytearray(), Future[str]()
        try:
            check_size(int(request.headers.get("content-length", 0)))
            async for block in request.stream():
                data += block
                check_size(len(data))
            studio.post(partial(studio.keep_upload, request.query_params.get("name", ""), bytes(data), kept))
            return JSONResponse({"name": await asyncio.wrap_future(kept)})
        except (LectureError, ClientDisconnect) as error:
            return JSONResponse({"refusal": str(error)}, 400)

    async def result(request: Request) -> Response:
        path = studio.results.get(request.path_params["name"])
        if path is None or path.is_symlink() or not path.is_file():
            return PlainTextResponse("The latest render has no such file.", 404)
        return FileResponse(path)

    return Starlette(
        routes=[
            Route("/", page),
            WebSocketRoute("/link", link),
            Route("/upload", upload, methods=["POST"]),
            Route("/results/{name:path}", result),
            Mount("/page", StaticFiles(directory=_PAGE)),
        ]
    )
