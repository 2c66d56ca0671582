"""Keeps `--timeout` while the command's own process is busy, as it is with a very long word list."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

import click

from xwsat.watch import Watch

GRACE_SECONDS = 0.5
_WATCH = "xwsat.watch"


class OutOfTime(BaseException):
    """Not an Exception, so that no reader takes it for a fault of its file."""

    def __init__(self, as_json: bool) -> None:
        self.as_json = as_json


def remember(watch: Watch) -> Watch:
    click.get_current_context().meta[_WATCH] = watch
    return watch


@contextmanager
def on_time() -> Iterator[None]:
    """Raises OutOfTime if the block outlasts the command's time limit."""
    context = click.get_current_context(silent=True)
    watch = context.meta.get(_WATCH) if context else None
    if not (
        context and watch and watch.remaining < 1e6 and threading.current_thread() is threading.main_thread()
    ):
        yield
        return

    def ring(*_: object) -> None:
        raise OutOfTime(bool(context.params.get("as_json")))

    before = signal.signal(signal.SIGALRM, ring)
    signal.setitimer(signal.ITIMER_REAL, watch.remaining + GRACE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)
