"""A program that runs one command under limits, and prints what it used.

It is a process of its own for two reasons. A child's peak memory starts at its parent's size, so the parent
must be small. And when its stdin closes, because `compare` ended in whatever way, it kills all that the
command started.
"""

import ctypes
import json
import os
import resource
import signal
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

MAX_OUTPUT_BYTES = 256 << 20
WALL_PER_CPU = 30  # a limit on CPU time must also end a command that only waits
GRACE_SECONDS = 2.0  # for an anytime command to print its best, once it is interrupted
_PR_SET_CHILD_SUBREAPER = 36
_MEGABYTE = 1 << 20


def _sample() -> tuple[float, float]:
    """The CPU seconds and megabytes of all descendants. Pages that they share count once."""
    seconds = size = 0.0
    family = psutil.Process().children(recursive=True)
    for process in family:
        with suppress(psutil.Error):
            seconds += sum(process.cpu_times()[:4])
            if len(family) > 1 and sys.platform == "linux":
                size += process.memory_full_info().pss
            else:
                size += process.memory_info().rss
    return seconds, size / _MEGABYTE


def _kill_all(group: int) -> None:
    while True:
        family = psutil.Process().children(recursive=True)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(group, signal.SIGKILL)
        if not family:
            return
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        with suppress(ChildProcessError):
            os.wait()


def measure(
    command: list[str], timeout: float, clock: str, megabytes: float, anytime: bool
) -> dict[str, Any]:
    """An `anytime` command gets Ctrl-C at the limit, and the file `marks` says how its stderr grew."""
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1)  # orphans come here, to be counted and killed
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, os.devnull, os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, "stdout", os.O_WRONLY | os.O_CREAT, 0o600),
        (os.POSIX_SPAWN_OPEN, 2, "stderr", os.O_WRONLY | os.O_CREAT, 0o600),
    ]
    start = time.perf_counter()
    defaults = [signal.SIGPIPE, signal.SIGINT]
    pid = os.posix_spawnp(
        command[0], command, os.environ, file_actions=streams, setpgroup=0, setsigdef=defaults
    )
    over = threading.Event()
    ending: dict[str, float] = {}

    def await_exit() -> None:
        status = os.waitpid(pid, 0)[1]
        ending.update(wall_seconds=time.perf_counter() - start, code=os.waitstatus_to_exitcode(status))
        over.set()

    def await_parent() -> None:
        os.read(0, 1)
        over.set()

    waiter = threading.Thread(target=await_exit)
    waiter.start()
    threading.Thread(target=await_parent, daemon=True).start()
    peak, marks = 0.0, {0: 0.0}

    def supervise(limit: float) -> str | None:
        """The limit that the command passes, if it does not end first."""
        nonlocal peak
        deadline, pause = start + limit * (WALL_PER_CPU if clock == "cpu" else 1), 0.05
        while not over.wait(min(pause, max(0, deadline - time.perf_counter()))):
            before, said = time.thread_time(), Path("stderr").stat().st_size
            seconds, size = _sample()
            peak = max(peak, size)
            marks.setdefault(said, seconds if clock == "cpu" else time.perf_counter() - start)
            # Sampling takes about 2% of a core at most, so that it does not slow what it measures.
            pause = min(0.5, max(0.05, 50 * (time.thread_time() - before)))
            if size > megabytes:
                return "memory"
            if time.perf_counter() >= deadline or (clock == "cpu" and seconds > limit):
                return "time"
            if Path("stdout").stat().st_size + said > MAX_OUTPUT_BYTES:
                return "output"
        return None

    stopped = supervise(timeout)
    if interrupted := anytime and stopped == "time":
        with suppress(ProcessLookupError):
            os.killpg(pid, signal.SIGINT)
        stopped = supervise(timeout + GRACE_SECONDS)
    if not ending:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    waiter.join()
    _kill_all(pid)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    largest = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / _MEGABYTE
    cpu_seconds = usage.ru_utime + usage.ru_stime
    if anytime:
        marks.setdefault(
            Path("stderr").stat().st_size, cpu_seconds if clock == "cpu" else ending["wall_seconds"]
        )
        Path("marks").write_text(json.dumps(sorted(marks.items())))
    used = {"cpu_seconds": cpu_seconds, "peak_mb": max(peak, largest)}
    return {**ending, **used, "stopped": stopped, "interrupted": interrupted}


if __name__ == "__main__":
    try:
        print(json.dumps(measure(**json.loads(sys.argv[1]))))
    except OSError as error:
        sys.exit(str(error))
