"""Runs the reference backtracker where a time limit or Ctrl-C can end it."""

import sys
from collections.abc import Iterator
from contextlib import closing
from functools import partial

from xwsat import process
from xwsat.oracle.backtracker import events
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.problem import Problem
from xwsat.search.settings import Settings
from xwsat.watch import Watch


def reference_fills(
    problem: Problem, settings: Settings, watch: Watch, wanted: int | None
) -> tuple[list[Grid], int, bool]:
    """Up to `wanted` fills, their number, and whether there are no more. None counts, and keeps the first."""
    grids: list[Grid] = []
    count = 0
    job = partial(
        _search, problem, settings.mode, tracing=settings.trace is not None, counting=wanted is None
    )
    with closing(process.run(job, watch)) as items:
        for item in items:
            if item is None:
                return grids, count, True
            if isinstance(item, str):
                if settings.trace:
                    settings.trace(item)
                continue
            count += 1
            if isinstance(item, Grid):
                grids.append(item)
            if count == wanted:
                break
            watch.report(f"{count:,} found by the reference backtracker")
    return grids, count, False


def _search(
    problem: Problem, mode: str, *, tracing: bool, counting: bool
) -> Iterator[Grid | int | str | None]:
    """A grid or just its number for each fill, a line for each step, and None at the end."""
    sys.setrecursionlimit(sys.getrecursionlimit() + len(problem.region))  # a frame for each cell
    count = 0
    for event in events(problem, mode):
        if isinstance(event, Grid):
            count += 1
            yield count if counting and count > 1 else event
        elif tracing:
            yield str(event)
    yield None
