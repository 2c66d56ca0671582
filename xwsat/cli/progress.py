"""A live progress line on a terminal's stderr."""

import sys
import time
from datetime import timedelta
from typing import TYPE_CHECKING

import click

from xwsat.cli.deadline import HeededWatch, lift_alarm
from xwsat.watch import Progress, Watch

if TYPE_CHECKING:
    from rich.live import Live

QUIET_SECONDS = 1.0  # quick work shows nothing, and so does not import rich
REFRESH_SECONDS = 0.1
_LINE = "xwsat.progress"


class _Line:
    def __init__(self) -> None:
        self._start = time.monotonic()
        self._due = self._start + QUIET_SECONDS
        self._live: Live | None = None
        self._first: tuple[float, float] | None = None  # a resumed run does not start from nothing

    def show(self, progress: Progress) -> None:
        now = time.monotonic()
        if now < self._due:
            return
        self._due = now + REFRESH_SECONDS
        from rich.console import Console
        from rich.live import Live
        from rich.text import Text

        if self._live is None:
            # No refresh thread: a process with threads cannot fork its workers.
            self._live = Live(
                console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
            )
            self._live.start()
        text = f"{timedelta(seconds=int(now - self._start))} {progress.text}"
        if progress.share is not None:
            text += f", {progress.share:.1%} done{self._estimate(now, progress.share)}"
        self._live.update(Text(text, no_wrap=True, overflow="ellipsis"), refresh=True)

    def _estimate(self, now: float, share: float) -> str:
        if self._first is None or share < self._first[1]:
            self._first = now, share
        since, done = now - self._first[0], share - self._first[1]
        if done < 1e-4:
            return ""
        return f", about {timedelta(seconds=int(since / done * (1 - share)))} left"

    def close(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None


def open_watch(timeout: float | None) -> Watch:
    """The running command's watch."""
    line = None
    if sys.stderr.isatty():
        context = click.get_current_context()
        line = context.meta[_LINE] = _Line()
        context.call_on_close(line.close)
    return HeededWatch(timeout, line.show if line else None, on_fill=lambda _: lift_alarm())


def clear_progress() -> None:
    """Before a result is printed, which the time limit must then leave whole."""
    lift_alarm()
    clear_line()


def clear_line() -> None:
    if line := click.get_current_context().meta.get(_LINE):
        line.close()
