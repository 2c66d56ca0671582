"""Runs each of the page's jobs in a process of its own, and streams what it reports.

A web server has threads, so it cannot fork, and a new interpreter is too slow for a keystroke. So one
long-lived worker, the host, holds the word list and the loaded kernels, and forks a worker for each job. That
one writes lines of JSON to a socket of the server's, because tasks report through callbacks and cannot yield.
"""

import asyncio
import itertools
import json
import socket
import traceback
import warnings
from collections.abc import AsyncGenerator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import Any

from xwsat import files, process
from xwsat.errors import InputError, InputWarning, SolverError
from xwsat.watch import Watch
from xwsat.web.context import Context
from xwsat.web.jobs import ACTIONS, Call, Request, warm_up

MAX_JOBS = 16
START_SECONDS = 60


class Runner:
    def __init__(self, context: Context) -> None:
        self._context = context
        # Before there are threads, the first host can be forked, and so need not import anything.
        self._host: process.Worker | None = process.Worker(partial(_settle, context))
        # A worker dies with the thread that started it, so one thread does all the talking to the host.
        self._thread = ThreadPoolExecutor(1)
        self._numbers = itertools.count()  # of the jobs
        self._running = 0
        self._closed = False
        self._ready = self._thread.submit(self._await_host, self._host)

    async def lines(self, name: str, request: Request) -> AsyncGenerator[bytes, None]:
        """The job's output. Closing this, or cancelling its task, kills the job."""
        if self._running >= MAX_JOBS:
            yield _line({"error": "too many jobs are running: close the editor's other windows"})
            return
        loop, number = asyncio.get_running_loop(), next(self._numbers)
        self._running += 1
        try:
            if not self._ready.done():
                yield _line({"progress": "starting the solver"})
                await asyncio.shield(asyncio.wrap_future(self._ready))
            with files.scratch_folder("editor") as folder, socket.socket(socket.AF_UNIX) as listener:
                listener.setblocking(False)
                address = f"{folder}/job"
                listener.bind(address)
                listener.listen()
                start = partial(_start, number, name, request, address)
                await loop.run_in_executor(self._thread, self._ask, start)
                channel, _ = await asyncio.wait_for(loop.sock_accept(listener), START_SECONDS)
            with channel:
                while data := await loop.sock_recv(channel, 1 << 16):
                    yield data
        except (SolverError, TimeoutError) as error:
            yield _line({"error": str(error) or "the solver did not start"})
        finally:
            self._running -= 1
            if not self._closed:
                self._thread.submit(self._ask, partial(_stop, number))

    def reread_words(self) -> None:
        """Later jobs get the context's list as it is now."""
        self._thread.submit(self._ask, partial(_use, self._context))

    def close(self) -> None:
        self._closed = True
        self._thread.shutdown(wait=False, cancel_futures=True)
        if self._host:
            self._host.kill()

    def _await_host(self, host: process.Worker) -> None:
        try:
            host.receive()
        except SolverError:  # the first job starts another, and reports it if that fails too
            host.kill()
            self._host = None

    def _ask(self, work: process.Work) -> None:
        """A host that has died is replaced, once."""
        for last in (False, True):
            try:
                if self._closed:
                    raise SolverError("the server is stopping")
                if self._host is None:
                    self._host = process.Worker(partial(_settle, self._context))
                    self._host.receive()
                self._host.give(work)
                self._host.receive()
                return
            except (SolverError, OSError) as error:
                if self._host:
                    self._host.kill()
                self._host = None
                if last:
                    raise SolverError(str(error)) from None


def _line(event: dict[str, Any]) -> bytes:
    return json.dumps(event, separators=(",", ":")).encode() + b"\n"


# The rest runs in the host, or in the workers that it forks.
_context: Context
_workers: dict[int, process.Worker] = {}


def _settle(context: Context) -> tuple[()]:
    global _context
    _context = context
    # The first use on a machine folds the lemmas. A child does that, and takes its bulk with it.
    list(process.run(partial(warm_up, context.words), Watch()))
    return warm_up(context.words)


def _use(context: Context) -> tuple[()]:
    global _context
    _context = context
    return ()


def _start(number: int, name: str, request: Request, address: str) -> tuple[()]:
    _workers[number] = process.Worker(partial(_work, ACTIONS[name], _context, request, address))
    return ()


def _stop(number: int) -> tuple[()]:
    if number in _workers:
        _workers.pop(number).kill()
    return ()


def _work(run: Callable[[Call], None], context: Context, request: Request, address: str) -> tuple[()]:
    with socket.socket(socket.AF_UNIX) as channel, suppress(ConnectionError, FileNotFoundError):
        channel.connect(address)

        def send(**event: Any) -> None:
            channel.sendall(_line(event))

        warnings.simplefilter("ignore")
        warnings.simplefilter("default", InputWarning)
        warnings.showwarning = lambda message, *_, **__: send(warning=str(message))
        try:
            run(Call(context, request, send))
            send(done=True)
        except (InputError, SolverError) as error:
            send(error=str(error))
        except ConnectionError:
            raise
        except Exception as error:
            traceback.print_exc()
            send(error=f"a fault in xwsat: {error!r}")
    return ()
