"""What the search needs of a solver."""

import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Protocol

from xwsat.model.constraints import Constraint, Origin, Solution

Stats = dict[str, float]


class Session(Protocol):
    """One encoded model in one solver. Its calls cannot be interrupted, so they belong in a worker."""

    solution: Solution  # after `solve` returned True
    core: list[Origin]  # after False: guarded origins that cannot all hold; none if the rest is at fault
    bound: int  # after `maximise`: no solution that reaches `least` has a greater sum

    def solve(self, conflicts: int | None = None, off: Collection[Origin] = ()) -> bool | None:
        """Whether a solution exists without the guarded origins in `off`; None once `conflicts` are spent."""

    def maximise(
        self, conflicts: int, least: int | None = None, hint: Solution | None = None
    ) -> Iterator[Solution]:
        """Ever better solutions by the objective, from a sum of `least` up, until `conflicts` are spent."""

    def add(self, constraint: Constraint) -> None:
        """Adds a constraint other than a table."""

    @property
    def effort(self) -> float:
        """What the session has cost so far: counted work, priced in rough seconds."""

    def conflicts_in(self, effort: float) -> int:
        """About how many conflicts cost that much."""

    @property
    def stats(self) -> Stats:
        """`variables`, `clauses`, `conflicts`, `encode_seconds` (with loading) and `solve_seconds` so far."""


class Clock:
    """The time that a session has spent on each stage."""

    def __init__(self) -> None:
        self.seconds: Stats = {"encode_seconds": 0.0, "solve_seconds": 0.0}

    @contextmanager
    def stage(self, name: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.seconds[f"{name}_seconds"] += time.perf_counter() - start
