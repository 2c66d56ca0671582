"""Keeps other web pages out of the editor, and bounds the size of a request."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from xwsat.formats import MAX_PUZZLE_BYTES

MAX_BODY = 4 << 20
_LARGER = {"/api/open": MAX_PUZZLE_BYTES}
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """A foreign Host is how DNS rebinding shows, and a foreign Origin how a forged request does."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        names = ("127.0.0.1", "localhost")
        self._hosts = {f"{name}:{port}" for name in names}.union(names if port == 80 else ())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if scope["type"] == "http" and (refusal := self._refusal(scope)):
            app = JSONResponse({"error": refusal[1]}, refusal[0])
        await app(scope, receive, with_headers)

    def _refusal(self, scope: Scope) -> tuple[int, str] | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return 403, "the editor answers only to its own address"
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return 403, "the editor answers only to its own page"
        # The HTTP server delivers no more than the length that a request declares.
        if "transfer-encoding" in headers:
            return 411, "a request must state its length"
        limit = _LARGER.get(scope["path"], MAX_BODY)
        if int(headers.get("content-length", 0)) > limit:
            return 413, f"larger than the limit of {limit:,} bytes"
        return None
