"""Lets in only requests that hold the secret, and that come from the studio's own page."""

import secrets

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_ALWAYS = {
    "Cache-Control": "no-store",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}
_REFUSAL = "Open the address that `seqbayes studio` has printed. It is a new one each time."


class Guard:
    """The secret is the first part of every path. A cookie would also go to other servers on this machine.

    Other accounts can read a browser's command line, so that gets a `ticket` instead, which is good only once.
    """

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app, self._secret = app, secrets.token_urlsafe(24)
        self._ticket: str | None = None
        self._hosts = [f"{name}:{port}".removesuffix(":80") for name in ("127.0.0.1", "localhost")]
        self.address = f"http://127.0.0.1:{port}/{self._secret}/"

    def ticket(self) -> str:
        self._ticket = secrets.token_urlsafe(24)
        return self.address.replace(self._secret, self._ticket)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_ALWAYS)
            await send(message)

        given, own = scope["path"].removeprefix("/").partition("/")[0], self._is_own(Headers(scope=scope))
        if own and _same(given, self._secret):
            await self._app({**scope, "root_path": f"/{given}"}, receive, with_headers)
        elif scope["type"] == "websocket":
            await send({"type": "websocket.close"})
        else:
            answer: Response = PlainTextResponse(_REFUSAL, 403)
            if own and self._ticket and _same(given, self._ticket):
                answer, self._ticket = RedirectResponse(self.address, 303), None
            await answer(scope, receive, with_headers)

    def _is_own(self, headers: Headers) -> bool:
        hosts = headers.getlist("host")
        origins = headers.getlist("origin")
        return len(hosts) == 1 and hosts[0] in self._hosts and all(origin == f"http://{hosts[0]}" for origin in origins)


def _same(given: str, secret: str) -> bool:
    return secrets.compare_digest(given.encode(errors="replace"), secret.encode())
