"""Runs the reference backtracker where a time limit or Ctrl-C can end it."""

import itertools
import sys
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial

from xwsat import process
from xwsat.oracle.backtracker import events
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.problem import Problem
from xwsat.search.events import EXHAUSTED, Counted
from xwsat.search.job import Outcome
from xwsat.settings import Settings
from xwsat.watch import Watch

REFERENCE = "reference"
# The worker calls a sieve once. What it gets says what to send of each fill: itself, a count, or nothing.
SieveMaker = Callable[[], Callable[[Grid], Grid | Counted | None]]


def reference_events(
    problem: Problem, settings: Settings, watch: Watch, sieve: SieveMaker
) -> Generator[Grid | Counted, None, None]:
    """What the sieve lets through, and `EXHAUSTED` if the search ends in time."""
    work = partial(_search, problem, settings.mode, sieve, tracing=settings.trace is not None)
    with closing(process.run(work, watch)) as items:
        for item in items:
            if not isinstance(item, str):
                yield item
            elif settings.trace:
                settings.trace(item)


def reference_fills(
    problem: Problem, settings: Settings, watch: Watch, wanted: int | None, outcome: Outcome
) -> Generator[Grid, None, None]:
    """Up to `wanted` fills; None counts them. The count and the verdict go into `outcome`."""
    with closing(reference_events(problem, settings, watch, partial(_listing, problem, wanted))) as events:
        for event in events:
            outcome.decided_by = REFERENCE
            if event == EXHAUSTED:
                outcome.exhausted = True
                return
            outcome.count += 1
            if isinstance(event, Grid):
                yield event
            if outcome.count == wanted:
                return
            watch.report(f"{outcome.count:,} found by the reference backtracker")


def _listing(problem: Problem, wanted: int | None) -> Callable[[Grid], Grid | Counted | None]:
    """A count sends only its first fill, for the verifier."""
    numbers = itertools.count()

    def sift(grid: Grid) -> Grid | Counted | None:
        if wanted:
            return None if problem.is_blocked_out(grid) else grid
        is_first = next(numbers) == 0
        return grid if is_first else Counted(1)

    return sift


def _search(
    problem: Problem, mode: str, sieve: SieveMaker, *, tracing: bool
) -> Iterator[Grid | Counted | str]:
    sys.setrecursionlimit(sys.getrecursionlimit() + len(problem.region))  # a frame for each cell
    sift = sieve()
    for event in events(problem, mode):
        if isinstance(event, Grid):
            sifted = sift(event)
            if sifted is not None:
                yield sifted
        elif tracing:
            yield str(event)
    yield EXHAUSTED
