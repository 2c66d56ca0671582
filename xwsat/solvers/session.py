"""What the search needs of a solver."""

from collections.abc import Collection
from typing import Protocol

from xwsat.model.constraints import Constraint, Origin, Solution

Stats = dict[str, float]


class Session(Protocol):
    """One encoded model in one solver. Its calls cannot be interrupted, so they belong in a worker."""

    solution: Solution  # after `solve` returned True
    core: list[Origin]  # after False: guarded origins that cannot all hold; none if the rest is at fault

    def solve(self, conflicts: int | None = None, off: Collection[Origin] = ()) -> bool | None:
        """Whether a solution exists without the guarded origins in `off`; None once `conflicts` are spent."""

    def add(self, constraint: Constraint) -> None:
        """Adds a constraint other than a table."""

    @property
    def stats(self) -> Stats:
        """`variables`, `clauses` and `conflicts` so far."""
