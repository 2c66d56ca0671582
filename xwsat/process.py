"""Runs generators in child processes.

A solver holds the GIL and cannot be interrupted, so only a process that can be killed keeps a deadline.
A child is forked where that is safe, which costs a few milliseconds and shares the word list; otherwise it
is a new interpreter, and its work is pickled.
"""

import ctypes
import os
import signal
import sys
import threading
import traceback
from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing, suppress
from enum import Enum, auto
from typing import TYPE_CHECKING, Any, NoReturn, Self, TypeVar

from xwsat.errors import InputAtRisk, InputError, SolverError
from xwsat.watch import Progress, Watch

if TYPE_CHECKING:  # it is imported when the first worker starts, to spare the commands that start none
    from multiprocessing.connection import Connection

T = TypeVar("T")
Work = Callable[[], Iterable[Any]]  # picklable: a `functools.partial` of a module's function

_POLL_SECONDS = 0.05  # how soon a cancelled watch is noticed
_PR_SET_PDEATHSIG = 1  # Linux's prctl: the signal that a process gets when its parent dies
_SETUP = -1  # in place of the index of a piece of work

# What a new interpreter runs. Its arguments are its end of the connection, its parent, and `sys.path`.
_SPAWNED = f"""
import sys
sys.path[:] = sys.argv[3:]
from multiprocessing.connection import Connection
from {__name__} import _serve
_serve(Connection(int(sys.argv[1])), int(sys.argv[2]), None)
"""


class _Message(Enum):
    """What a worker sends, each with a payload."""

    ITEM = auto()
    DONE = auto()
    FAILED = auto()


class WorkerLost(SolverError):
    """A worker was killed, crashed or ran out of memory. What it had sent before still holds."""


def _other_threads() -> set[threading.Thread]:
    """Any of these may hold a lock, which would never be released in a forked child."""
    return set(threading.enumerate()) - {threading.current_thread()}


class Worker:
    """A child that does the work that it is given, a piece at a time, and sends back what that yields."""

    def __init__(self, work: Work) -> None:
        from multiprocessing.connection import Pipe

        self.connection, theirs = Pipe()
        self._alive = True
        with theirs:
            if sys.platform == "linux" and not _other_threads():
                self._pid = self._fork(theirs, work)
                return
            self._pid = _spawn(theirs)
        self.give(work)

    def _fork(self, theirs: "Connection", work: Work) -> int:
        parent = os.getpid()
        child = os.fork()
        if child == 0:
            self.connection.close()
            _serve(theirs, parent, work)
        return child

    def give(self, work: Work) -> None:
        """Starts another piece of work, once the last has ended."""
        with suppress(ConnectionError):  # the next `receive` reports it
            self.connection.send(work)

    def receive(self) -> tuple[bool, Any]:
        """Whether the work has ended and, if not, what it yielded."""
        try:
            kind, payload = self.connection.recv()
        except (EOFError, OSError):  # a message that is cut off gives a plain OSError
            raise WorkerLost(_cause_of_death(self.kill())) from None
        if kind is _Message.FAILED:
            raise payload
        return kind is _Message.DONE, payload

    def kill(self) -> int | None:
        """Ends the child and all that it started, and returns its exit code, if that is still to be had."""
        if not self._alive:
            return None
        self._alive = False
        self.connection.close()
        for send in (os.kill, os.killpg):
            with suppress(ProcessLookupError, PermissionError):
                send(self._pid, signal.SIGKILL)
        try:
            _, status = os.waitpid(self._pid, 0)
        except ChildProcessError:  # the host program ignores SIGCHLD, or reaps every child itself
            return None
        return os.waitstatus_to_exitcode(status)


def _spawn(theirs: "Connection") -> int:
    os.set_inheritable(theirs.fileno(), True)
    command = [sys.executable, "-c", _SPAWNED, str(theirs.fileno()), str(os.getpid()), *sys.path]
    return os.posix_spawn(sys.executable, command, os.environ, setpgroup=0)


def _cause_of_death(exit_code: int | None) -> str:
    if exit_code is None:
        return "the solver process ended without a result"
    if exit_code >= 0:
        return f"the solver process exited with code {exit_code}"
    killer = -exit_code
    names = {each.value: each.name for each in signal.Signals}  # most real-time signals have none
    hint = "; it may have run out of memory" if killer in (signal.SIGKILL, signal.SIGABRT) else ""
    return f"the solver process was ended by {names.get(killer, f'signal {killer}')}{hint}"


class Pool:
    """Workers that are listened to together, and killed together on leaving the `with` block."""

    def __init__(self, watch: Watch) -> None:
        self._watch = watch
        self._workers: list[Worker] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in self._workers:
            worker.kill()

    def start(self, work: Work) -> Worker:
        worker = Worker(work)
        self._workers.append(worker)
        return worker

    def poll(self) -> list[tuple[Worker, bool, Any]]:
        """The `receive` of each worker that has something to say within a moment."""
        from multiprocessing.connection import wait

        living = [worker for worker in self._workers if not worker.connection.closed]
        moment = min(self._watch.remaining, _POLL_SECONDS)
        ready = wait([worker.connection for worker in living], moment)
        return [(worker, *worker.receive()) for worker in living if worker.connection in ready]


def share_out(
    pieces: Sequence[Work], cores: int, watch: Watch, setup: Work | None = None
) -> Generator[list[tuple[int, Any]], None, None]:
    """After each poll, what the pieces have yielded, with their indices, until they end or the watch expires.

    Each worker begins with `setup`, if there is one, which yields nothing. Closing this kills the workers.
    """
    waiting = deque(enumerate(pieces))
    running: dict[Worker, int] = {}  # the index of each one's piece
    with Pool(watch) as pool:
        for _ in range(min(cores, len(pieces))):
            if setup:
                index, work = _SETUP, setup
            else:
                index, work = waiting.popleft()
            running[pool.start(work)] = index
        while running and not watch.expired:
            heard = []
            for worker, ended, item in pool.poll():
                if not ended:
                    heard.append((running[worker], item))
                elif waiting:
                    index, work = waiting.popleft()
                    running[worker] = index
                    worker.give(work)
                else:
                    del running[worker]
            yield heard


def run(work: Callable[[], Iterable[T | Progress]], watch: Watch) -> Generator[T, None, None]:
    """What the work yields, but for its `Progress`, which goes to the watch."""
    with closing(share_out([work], 1, watch)) as polls:
        for heard in polls:
            for _, item in heard:
                if isinstance(item, Progress):
                    watch.report(*item)
                else:
                    yield item


def last(work: Callable[[], Iterable[T | Progress]], watch: Watch) -> T | None:
    """The last thing that the work yields in time."""
    latest = None
    for item in run(work, watch):
        latest = item
    return latest


# The rest runs in the child.


def _serve(connection: "Connection", parent: int, first_work: Work | None) -> NoReturn:
    try:
        _set_up_child_signals()
        work = first_work
        while os.getppid() == parent:
            _do(work, connection)
            work = None
    finally:
        os._exit(1)  # a forked child must not unwind into its parent's code


def _set_up_child_signals() -> None:
    # In a group of its own, a terminal's Ctrl-C reaches only the parent, which ends the whole group.
    os.setpgid(0, 0)
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)  # the work may need its own children's exit codes
    signal.signal(signal.SIGTTOU, signal.SIG_IGN)  # outside the terminal's group, printing could stop it
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _do(work: Work | None, connection: "Connection") -> None:
    """Runs the work, or else the next that comes, and sends what it yields and how it ends."""
    failure: Exception
    try:
        if work is None:
            work = connection.recv()
        for item in work():
            connection.send((_Message.ITEM, item))
    except (InputError, InputAtRisk, SolverError) as error:
        failure = error
    except MemoryError:
        failure = WorkerLost("the solver ran out of memory")
    except Exception:
        failure = SolverError(f"the solver process failed:\n{traceback.format_exc()}")
    else:
        connection.send((_Message.DONE, None))
        return
    connection.send((_Message.FAILED, failure))
