"""Fill a grid."""

from xwsat import values
from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.tasks.fill.finding import find_fills
from xwsat.tasks.result import Result, arguments, status_of
from xwsat.watch import Watch


def fill(
    problem: Problem, settings: Settings | None = None, watch: Watch | None = None, *, n: int = 1
) -> Result:
    """Up to `n` different fills: fewer if there are no more, which `count` then shows, or time runs out."""
    (settings, watch), n = arguments(settings, watch), values.whole(n, "n", 1)
    found = find_fills(problem, settings, watch, n)
    status, conflict, reason = status_of(bool(found.fills), found.exhausted), None, None
    if status == "unfillable" and found.compilation:
        from xwsat.tasks.explain.reasons import cheap_reason

        conflict, reason = cheap_reason(found.compilation, watch) or (None, None)
    result = Result(
        status=status,
        conflict=conflict,
        reason=reason,
        fills=found.fills,
        count=len(found.fills) if found.exhausted and 0 < len(found.fills) < n else None,
        decided_by=found.decided_by,
        stats=found.stats,
    )
    if result.fill:
        watch.found(result)
    return result
