"""Count the fills of a grid."""

from xwsat.compiler import compile_problem
from xwsat.puzzle.problem import Problem
from xwsat.search.portfolio import count_solutions
from xwsat.search.settings import Settings
from xwsat.tasks.result import Result, status_of, timed, verified
from xwsat.watch import Watch


def count(problem: Problem, settings: Settings | None = None, watch: Watch | None = None) -> Result:
    """The exact number of fills. If time runs out, the status is `unknown` and there is no count."""
    settings, watch = settings or Settings(), watch or Watch()
    stats: dict[str, float] = {}
    with timed(stats, "compile"):
        compilation = compile_problem(problem)
    with timed(stats, "search"):
        outcome = count_solutions(compilation.model, settings, watch)
    for solution in outcome.solutions:
        verified(problem, compilation.decode(solution))
    stats |= outcome.stats
    if not outcome.exhausted:
        return Result(status="unknown", stats=stats | {"fills_so_far": outcome.count})
    return Result(status=status_of(outcome.count > 0, exhausted=True), count=outcome.count, stats=stats)
