"""What the portfolio asks of a worker, and what comes back."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from xwsat.model.constraints import Solution
from xwsat.search.split.cube import Cube
from xwsat.solvers.session import Stats

Method = Literal["presolve", "shortlist", "wish", "dive", "cubes", "whole"]


class Turn(NamedTuple):
    method: Method
    effort: float
    cube: Cube | None = None


@dataclass
class Report:
    effort: float = 0.0
    solutions: list[Solution] = field(default_factory=list)
    count: int = 0  # of the solutions that a complete method met in this turn
    exhausted: bool = False  # no solution is left that has not been counted
    retired: bool = False  # the method has nothing more to try
    cubes: list[Cube] = field(default_factory=list)  # what is left of the turn's cube
    done: float = 0.0  # the share of the search that the turn closed
    stats: Stats = field(default_factory=dict)

    def add_stats(self, stats: Stats) -> None:
        add_stats(self.stats, stats)


def add_stats(total: Stats, stats: Stats) -> None:
    """The size of the largest formula stands; all else adds up."""
    for name, value in stats.items():
        so_far = total.get(name, 0)
        total[name] = max(so_far, value) if name in ("variables", "clauses") else so_far + value
