"""Count the fills of a grid."""

from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.tasks.fill.finding import find_fills
from xwsat.tasks.result import Result, arguments, status_of
from xwsat.watch import Watch


def count(problem: Problem, settings: Settings | None = None, watch: Watch | None = None) -> Result:
    """The exact number of fills. If time runs out, the status is `unknown` and there is no count."""
    settings, watch = arguments(settings, watch)
    found = find_fills(problem, settings, watch, None)
    if not found.exhausted:
        return Result(status="unknown", stats=found.stats | {"fills_so_far": found.total})
    return Result(
        status=status_of(found.total > 0, exhausted=True),
        count=found.total,
        decided_by=found.decided_by,
        stats=found.stats,
    )
