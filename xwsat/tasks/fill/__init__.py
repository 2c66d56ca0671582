"""Fill a grid."""

from xwsat.errors import InputError
from xwsat.puzzle.problem import Problem
from xwsat.search.settings import Settings
from xwsat.tasks.fill.finding import find_fills
from xwsat.tasks.result import Result, status_of
from xwsat.watch import Watch


def fill(
    problem: Problem, settings: Settings | None = None, watch: Watch | None = None, *, n: int = 1
) -> Result:
    """Up to `n` different fills: fewer if there are no more, which `count` then shows, or time runs out."""
    settings, watch = settings or Settings(), watch or Watch()
    if n < 1:
        raise InputError("ask for 1 fill or more")
    found = find_fills(problem, settings, watch, n)
    status, conflict, reason = status_of(bool(found.fills), found.exhausted), None, None
    if status == "unfillable" and found.compilation:
        from xwsat.tasks.explain.reasons import cheap_reason

        conflict, reason = cheap_reason(found.compilation, watch) or (None, None)
    return Result(
        status=status,
        conflict=conflict,
        reason=reason,
        fills=found.fills,
        count=len(found.fills) if found.exhausted and 0 < len(found.fills) < n else None,
        stats=found.stats,
    )
