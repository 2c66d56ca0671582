"""A search that can be stopped at any time: its improvements, Ctrl-C, and what was and was not proved."""

import math
import signal
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import fmean

from xwsat.cli.output import note
from xwsat.oracle.objectives import weak_entries
from xwsat.puzzle.objective import WEAK_BELOW
from xwsat.puzzle.problem import Problem
from xwsat.tasks.best.finders import FIGURES
from xwsat.tasks.result import Result
from xwsat.watch import Progress, Watch

HINT_SECONDS = 2.0


class Anytime:
    """Its `watch` also ends at Ctrl-C, while `searching`."""

    def __init__(self, watch: Watch) -> None:
        self.interrupted = False
        self._outer, self._start = watch, time.monotonic()
        self._hint_due = self._start + HINT_SECONDS if watch.remaining == math.inf else math.inf
        self.watch = Watch(watch.remaining, self._progress, lambda: self.interrupted)

    @contextmanager
    def searching(self) -> Iterator[None]:
        def interrupt(*_: object) -> None:
            self.interrupted = True
            signal.signal(signal.SIGINT, before)  # a second Ctrl-C does not wait

        before = signal.signal(signal.SIGINT, interrupt)
        try:
            yield
        finally:
            signal.signal(signal.SIGINT, before)

    @contextmanager
    def finishing(self, result: Result) -> Iterator[None]:
        """After Ctrl-C a fill is still printed and written, but the exit code is that of an interrupt."""
        if self.interrupted and not result.fill:
            raise KeyboardInterrupt
        try:
            yield
        except SystemExit:
            if not self.interrupted:
                raise
            sys.exit(130)

    def improved(self, text: str) -> None:
        note(f"{time.monotonic() - self._start:5.1f} s  {text}")

    def _progress(self, progress: Progress) -> None:
        if time.monotonic() > self._hint_due:
            self._hint_due = math.inf
            note("This runs until the best is proved. Ctrl-C stops it and keeps the best fill so far.")
        self._outer.report(*progress)


def figures(problem: Problem, by: str, result: Result) -> str:
    """Such as `total score 6950, mean 89.1, 0 under 50`."""
    text = f"{FIGURES[by]} {result.objective:.12g}"
    if by == "score" and result.fill:
        scores = [entry.score for entry in result.fill.entries if entry.score is not None]
        text += (
            f", mean {fmean(scores or [0]):.1f}, {weak_entries(problem, result.fill.grid)} under {WEAK_BELOW}"
        )
    return text


def verdict(result: Result) -> str:
    if result.optimal:
        return "optimal"
    return "not proved optimal" + ("" if result.bound is None else f"; the bound is {result.bound:.12g}")
