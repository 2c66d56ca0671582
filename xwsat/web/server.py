"""Puts the editor's routes together, and serves them on the loopback address."""

import asyncio
import errno
import os
import socket
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from pathlib import Path

import uvicorn
from fastapi import FastAPI, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from fastapi.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from xwsat.errors import InputError
from xwsat.web import api
from xwsat.web.address import HOST, Address
from xwsat.web.context import Context
from xwsat.web.guard import RequestGuard
from xwsat.web.jobs import ACTIONS, Request
from xwsat.web.runner import Runner
from xwsat.web.saving import ConsentError
from xwsat.web.work_api import file_routes, work_routes
from xwsat.web.workspace import OutOfDateError, Workspace

USUAL_PORT = 8015


class _Stream(Response):
    """The page cancels a job by hanging up. This notices at once, even with nothing to send."""

    def __init__(self, lines: AsyncGenerator[bytes, None]) -> None:
        super().__init__()
        self._lines = lines

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def relay() -> None:
            headers = [(b"content-type", b"application/x-ndjson")]
            await send({"type": "http.response.start", "status": 200, "headers": headers})
            async with aclosing(self._lines) as lines:
                async for data in lines:
                    await send({"type": "http.response.body", "body": data, "more_body": True})
            await send({"type": "http.response.body"})

        async with asyncio.TaskGroup() as group:
            relaying = group.create_task(relay())
            while (await receive())["type"] != "http.disconnect":  # which also follows a whole response
                pass
            relaying.cancel()


def _error(status: int) -> Callable[[object, Exception], Response]:
    def respond(_: object, error: Exception) -> Response:
        message = str(error)
        if isinstance(error, RequestValidationError):
            first = error.errors()[0]
            message = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"
        asks = {"needs": error.needs} if isinstance(error, ConsentError) else {}
        return JSONResponse({"error": message.encode(errors="replace").decode(), **asks}, status)

    return respond


def application(workspace: Workspace, context: Context, runner: Runner, notices: list[str]) -> ASGIApp:
    handlers = {InputError: 400, RequestValidationError: 400, OutOfDateError: 409, ConsentError: 409}
    app = FastAPI(openapi_url=None)
    for kind, status in handlers.items():
        app.add_exception_handler(kind, _error(status))
    for router in (
        work_routes(workspace, context, notices),
        file_routes(workspace, context),
        api.word_routes(context, runner.reread_words),
    ):
        app.include_router(router, prefix="/api")

    @app.post("/api/jobs/{name}")
    async def run(name: str, request: Request) -> Response:
        if name not in ACTIONS:
            raise InputError(f"there is no job {name!r}")
        return _Stream(runner.lines(name, request))

    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def listen(port: int | None) -> socket.socket:
    """With no port, the usual one, or any other if that is taken."""
    tried = USUAL_PORT if port is None else port
    try:
        return socket.create_server((HOST, tried))
    except OSError as error:
        if port is None and error.errno == errno.EADDRINUSE:
            return listen(0)
        cause = "it is in use" if error.errno == errno.EADDRINUSE else error.strerror
        raise InputError(f"cannot listen on port {tried}: {cause}") from None


def serve(
    listener: socket.socket,
    address: Address,
    workspace: Workspace,
    context: Context,
    notices: list[str],
    on_start: Callable[[], None] | None = None,
) -> None:
    """Runs until a signal ends it. `on_start` may start threads, since the forking is done by then."""
    # Small writes must leave at once; accepted sockets inherit this.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    os.register_at_fork(after_in_child=listener.close)  # or the port would outlast the server
    runner = Runner(context)
    if on_start:
        on_start()

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            runner.close()  # first, so that the streams end and leave nothing to wait for
            await super().shutdown(sockets)

    app = RequestGuard(application(workspace, context, runner, notices), address.port, address.secret)
    config = uvicorn.Config(
        app, log_level="error", lifespan="off", ws="none", proxy_headers=False, timeout_graceful_shutdown=1
    )
    try:
        Server(config).run([listener])
    finally:
        runner.close()
