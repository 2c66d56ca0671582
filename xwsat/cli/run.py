"""How a command stops: at its time limit, at Ctrl-C or SIGTERM, or when it loses a worker.

A task is first asked to stop: its watch expires, and it returns what it has. A task that is blocked or busy
does not look at its watch, so a moment later an alarm cuts it off. Its result is then the last one that it
gave to `watch.found`, as it is when a worker is lost.

The alarm is set from the start of the command, so it covers reading, to the end of `Run.search`. What a
command prints and writes after that is never cut short. No other module touches the alarm.
"""

import math
import signal
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import Any, Self, TypeVar

from xwsat.cli import exit_codes
from xwsat.cli.progress import note, show_progress
from xwsat.process import WorkerLost
from xwsat.watch import Progress, Watch

R = TypeVar("R")

GRACE_SECONDS = 0.3  # for a task to look at its watch, once that has expired
WRAP_UP_SECONDS = 5.0  # for a task to return, once it has seen that
HINT_SECONDS = 2.0  # before a search with no limit says how to stop it
_LONGEST_ALARM = 1e8  # seconds; some platforms' timers refuse more


class OutOfTime(BaseException):
    """The alarm. It is not an Exception, so that no reader takes it for a fault of its file."""


class Run:
    """One command's time limit and its one search. Leaving the `with` block says how the search ended."""

    def __init__(self, timeout: float | None) -> None:
        self._start = time.monotonic()
        self._limit = Watch(timeout)
        self._handlers = ExitStack()
        self._latest: Any = None  # what the task last gave to `watch.found`
        self._stopped_by: BaseException | None = None  # a signal or a lost worker
        self._noticed_at: float | None = None  # when the task first saw its watch expired
        self._may_cut_off = True
        self._alarm_is_set = False
        self._hint_due = math.inf

    def __enter__(self) -> Self:
        self._set_alarm(self._limit.remaining)
        return self

    def __exit__(self, _type: object, ending: BaseException | None, _traceback: object) -> None:
        self.lift_limit()
        self._handlers.close()
        gave_its_result = ending is None or isinstance(ending, SystemExit)
        if self._stopped_by and gave_its_result:
            raise self._stopped_by

    @property
    def stopped(self) -> bool:
        """Whether a signal or a lost worker has ended the search."""
        return self._stopped_by is not None

    @property
    def cut_short(self) -> bool:
        """Whether the search was stopped, or time is up."""
        return self.stopped or self._limit.expired

    def limit_by_default(self, seconds: float) -> None:
        """Sets a time limit, unless the user gave one."""
        if self._limit.remaining == math.inf:
            self._limit = Watch(seconds)
            self._set_alarm(seconds)

    def lift_limit(self) -> None:
        """Ends the time limit. `search` does so; this is for a command that has its result without one."""
        self._may_cut_off = False

    def say(self, text: str) -> None:
        """A line on stderr, after the seconds that have passed."""
        note(f"{time.monotonic() - self._start:5.1f} s  {text}")

    def search(
        self,
        task: Callable[[Watch], R],
        *,
        on_fill: Callable[[Any], None] | None = None,
        if_cut_off: Callable[[Any], R] = lambda latest: latest,
        until_proof: bool = False,
    ) -> R:
        """The task's result. A task that is stopped before it has found anything ends the command.

        `on_fill` hears what the task gives to `watch.found`; `if_cut_off` makes a result of the last of it.
        A search that goes on `until_proof`, with no time limit, tells the user how to stop it.
        """
        if until_proof and self._limit.remaining == math.inf:
            self._hint_due = time.monotonic() + HINT_SECONDS
        watch = Watch(self._limit.remaining, self._report, self._is_over, partial(self._keep, on_fill))
        # The handler outlasts the search, so that timeout(1)'s second SIGTERM does not cost the result.
        self._handlers.enter_context(handling(signal.SIGTERM, self._terminate))
        try:
            with self._hearing_ctrl_c(even_if_ignored=until_proof):
                result = task(watch)
                self.lift_limit()
        except (OutOfTime, WorkerLost) as cause:
            self.lift_limit()
            if isinstance(cause, WorkerLost) and not self.stopped:
                self._stopped_by = cause
            if self._latest is None:
                raise self._stopped_by or cause from None
            return if_cut_off(self._latest)
        if self._stopped_by and self._latest is None:  # Python dropped the signal's exception
            raise self._stopped_by
        return result

    # What the task calls, through its watch.

    def _is_over(self) -> bool:
        """A task that has heard True is wrapping up, and the alarm gives it longer."""
        if not self.cut_short:
            return False
        if self._noticed_at is None:
            self._noticed_at = time.monotonic()
        return True

    def _keep(self, on_fill: Callable[[Any], None] | None, result: Any) -> None:
        self._latest = result
        if on_fill:
            self._may_cut_off = False  # so that no fill is left half printed
            on_fill(result)
            self._may_cut_off = True

    def _report(self, progress: Progress) -> None:
        if time.monotonic() > self._hint_due:
            self._hint_due = math.inf
            note("This runs until the best is proved. Ctrl-C stops it and keeps the best fill so far.")
        show_progress(progress)

    # Signals.

    @contextmanager
    def _hearing_ctrl_c(self, even_if_ignored: bool) -> Iterator[None]:
        """A shell's background job ignores Ctrl-C, but a search that has no other end must hear it."""
        if signal.getsignal(signal.SIGINT) == signal.SIG_IGN and not even_if_ignored:
            yield
            return
        with handling(signal.SIGINT, self._interrupt):
            yield

    def _interrupt(self, *_: object) -> None:
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a second Ctrl-C does not wait
        self._stop(KeyboardInterrupt())

    def _terminate(self, *_: object) -> None:
        self._stop(SystemExit(exit_codes.TERMINATED))

    def _stop(self, cause: BaseException) -> None:
        if self._stopped_by:
            return
        self._stopped_by = cause
        self._set_alarm(0)
        if self._latest is None:  # there is nothing to keep, and so nothing to wait for
            raise cause

    # The alarm.

    def _set_alarm(self, seconds: float) -> None:
        """It rings again and again, since Python drops an exception in a finaliser or in a hook of `fork`."""
        if seconds == math.inf or not _in_main_thread():
            return
        if not self._alarm_is_set:
            self._alarm_is_set = True
            self._handlers.enter_context(_borrowing_alarm(self._ring))
        signal.setitimer(signal.ITIMER_REAL, min(seconds + GRACE_SECONDS, _LONGEST_ALARM), GRACE_SECONDS)

    def _ring(self, *_: object) -> None:
        cleaning_up = isinstance(sys.exception(), OutOfTime | WorkerLost)
        wrapping_up = self._noticed_at is not None and time.monotonic() < self._noticed_at + WRAP_UP_SECONDS
        if self._may_cut_off and not cleaning_up and not wrapping_up:
            raise OutOfTime


@contextmanager
def handling(number: signal.Signals, handler: Any) -> Iterator[None]:
    """Only the main thread can have a handler, so in any other this does nothing."""
    if not _in_main_thread():
        yield
        return
    before = signal.signal(number, handler)
    try:
        yield
    finally:
        signal.signal(number, before)


@contextmanager
def _borrowing_alarm(handler: Callable[..., None]) -> Iterator[None]:
    """A process has one timer, which a program that calls the command may be using."""
    with handling(signal.SIGALRM, handler):
        before = signal.getitimer(signal.ITIMER_REAL)
        try:
            yield
        finally:
            signal.setitimer(signal.ITIMER_REAL, *before)


def _in_main_thread() -> bool:
    return threading.current_thread() is threading.main_thread()
