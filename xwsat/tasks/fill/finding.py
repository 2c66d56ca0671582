"""From a problem to verified fills, by the compiler or by the reference backtracker."""

from typing import NamedTuple

from xwsat.compiler import compile_problem
from xwsat.compiler.compilation import Compilation
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.problem import Problem
from xwsat.search.portfolio import find_solutions
from xwsat.search.settings import Settings
from xwsat.tasks.result import timed, verified
from xwsat.watch import Watch


class Findings(NamedTuple):
    fills: tuple[Fill, ...]
    total: int
    exhausted: bool
    stats: dict[str, float]
    compilation: Compilation | None


def find_fills(problem: Problem, settings: Settings, watch: Watch, wanted: int | None) -> Findings:
    """Up to `wanted` fills. With None, all are counted and at most one is kept."""
    stats: dict[str, float] = {}
    compilation = None
    if settings.backend == "reference":
        from xwsat.tasks.fill.reference import reference_fills

        with timed(stats, "search"):
            grids, count, exhausted = reference_fills(problem, settings, watch, wanted)
    else:
        with timed(stats, "compile"):
            compilation = compile_problem(problem)
        with timed(stats, "search"):
            outcome = find_solutions(compilation.model, settings, watch, wanted)
        grids = [compilation.decode(solution) for solution in outcome.solutions]
        count, exhausted, stats = outcome.count, outcome.exhausted, stats | outcome.stats
    with timed(stats, "verify"):
        fills = tuple(verified(problem, grid) for grid in grids)
    return Findings(fills, count, exhausted, stats, compilation)
