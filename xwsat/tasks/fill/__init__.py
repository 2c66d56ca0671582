"""Fill a grid."""

import sys
from dataclasses import replace

from xwsat import values
from xwsat.puzzle.distance import Distance
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.tasks.fill.stream import Fills
from xwsat.tasks.result import Result, arguments
from xwsat.watch import Watch


def fill(
    problem: Problem,
    settings: Settings | None = None,
    watch: Watch | None = None,
    *,
    n: int = 1,
    differ: int | None = None,
    fresh: bool = False,
) -> Result:
    """Up to `n` different fills: fewer if there are no more, which `count` then shows, or time runs out.

    The watch hears of each one as it is found. With `differ`, each has so many entries that no earlier one,
    nor its transpose, has in the same place. If `fresh`, they share no answer but what is typed in and the
    required theme words. With either there is no `count`: another first fill might have allowed more.
    """
    settings, watch = arguments(settings, watch)
    if apart := Distance(differ, fresh):
        from xwsat.tasks.best import different_fills

        return different_fills(problem, settings, watch, n, apart)
    found: list[Fill] = []
    wanted = min(values.whole(n, "n", 1), sys.maxsize)  # `islice` takes no more
    with Fills(problem, settings, watch, wanted) as stream:
        for each in stream:
            found.append(each)
            if watch.hears_fills:
                watch.found(replace(stream.result, fills=tuple(found)))
    return replace(stream.result, fills=tuple(found))


def fills(problem: Problem, settings: Settings | None = None, watch: Watch | None = None) -> Fills:
    """Every fill, each searched for only when it is asked for."""
    return Fills(problem, *arguments(settings, watch), wanted=sys.maxsize)
