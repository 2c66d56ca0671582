"""The time limit, cancellation and progress reports of one piece of work."""

import copy
import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple

from xwsat import values


class Progress(NamedTuple):
    text: str
    share: float | None = None  # how much of the work is done, from 0 to 1, where that is known


class Watch:
    """The clock starts when it is made. All the stages of a task share one.

    A task stops by itself once its watch has expired: at the `timeout`, or when `cancelled()` is true.
    `on_fill` gets the result so far, each time that a task finds another fill or a better one.
    """

    def __init__(
        self,
        timeout: float | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        cancelled: Callable[[], bool] | None = None,
        on_fill: Callable[[Any], None] | None = None,
    ) -> None:
        if timeout is not None and timeout != math.inf:
            timeout = values.number(timeout, "a time limit", 0)
        callbacks = {"on_progress": on_progress, "cancelled": cancelled, "on_fill": on_fill}
        for name, given in callbacks.items():
            if given is not None:
                values.function(given, name)
        self._on_fill = on_fill
        self._deadline = math.inf if timeout is None else time.monotonic() + timeout
        self._on_progress = on_progress
        self._cancelled = cancelled

    @property
    def remaining(self) -> float:
        """Seconds left: infinite with no limit, 0 once cancelled."""
        if self._cancelled and self._cancelled():
            return 0.0
        return max(0.0, self._deadline - time.monotonic())

    @property
    def expired(self) -> bool:
        return self.remaining == 0

    def within(self, seconds: float, on_fill: Callable[[Any], None] | None = None) -> "Watch":
        """A watch for one stage, which ends after `seconds` or with this one.

        Its fills are not the task's: only its own `on_fill` hears of them.
        """
        stage = copy.copy(self)
        stage._on_fill = on_fill
        stage._deadline = min(self._deadline, time.monotonic() + seconds)
        return stage

    def while_improving(self, patience: float, on_fill: Callable[[Any], None]) -> "Watch":
        """A watch for one stage, which ends `patience` seconds after its latest fill, or with this one."""
        due = math.inf

        def found(result: Any) -> None:
            nonlocal due
            on_fill(result)
            due = time.monotonic() + patience

        return Watch(None, self._on_progress, lambda: self.expired or time.monotonic() > due, found)

    @property
    def hears_fills(self) -> bool:
        return self._on_fill is not None

    def found(self, result: Any) -> None:
        """For a task: announces its result so far, which is what a command gives if the task is cut off."""
        if self._on_fill:
            self._on_fill(result)

    def report(self, text: str, share: float | None = None) -> None:
        if self._on_progress:
            self._on_progress(Progress(text, share))
