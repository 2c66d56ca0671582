"""Fill a grid."""

from xwsat.compiler import compile_problem
from xwsat.errors import InputError
from xwsat.puzzle.problem import Problem
from xwsat.search.portfolio import find_solutions
from xwsat.search.settings import Settings
from xwsat.tasks.result import Result, status_of, timed, verified
from xwsat.watch import Watch


def fill(
    problem: Problem, settings: Settings | None = None, watch: Watch | None = None, *, n: int = 1
) -> Result:
    """Up to `n` different fills: fewer if there are no more, which `count` then shows, or time runs out."""
    settings, watch = settings or Settings(), watch or Watch()
    if n < 1:
        raise InputError("ask for 1 fill or more")
    stats: dict[str, float] = {}
    with timed(stats, "compile"):
        compilation = compile_problem(problem)
    with timed(stats, "search"):
        outcome = find_solutions(compilation.model, settings, watch, n)
    with timed(stats, "verify"):
        fills = tuple(verified(problem, compilation.decode(solution)) for solution in outcome.solutions)
    return Result(
        status=status_of(bool(fills), outcome.exhausted),
        fills=fills,
        count=len(fills) if outcome.exhausted and 0 < len(fills) < n else None,
        stats=stats | outcome.stats,
    )
