"""Fill a grid."""

from dataclasses import replace

from xwsat import values
from xwsat.compiler import compile_problem
from xwsat.errors import InputError
from xwsat.puzzle.problem import Problem
from xwsat.search.portfolio import find_solutions
from xwsat.search.split import MAX_VALUES, fits_splitter
from xwsat.search.strategy import OtherInputs
from xwsat.settings import Settings
from xwsat.tasks.result import Result, arguments, status_of, timed, verified
from xwsat.watch import Watch


def fill(
    problem: Problem, settings: Settings | None = None, watch: Watch | None = None, *, n: int = 1
) -> Result:
    """Up to `n` different fills: fewer if there are no more, which `count` then shows, or time runs out."""
    (settings, watch), n = arguments(settings, watch), values.whole(n, "n", 1)
    result = find_fills(problem, settings, watch, n)
    if result.fill:
        watch.found(result)
    return result


def find_fills(problem: Problem, settings: Settings, watch: Watch, wanted: int | None) -> Result:
    """Up to `wanted` verified fills, by the compiler or by the reference backtracker. None counts them."""
    stats: dict[str, float] = {}
    values.instance(problem, "problem", Problem)
    compilation, decided_by = None, None
    if settings.backend == "reference":
        from xwsat.tasks.fill.reference import REFERENCE, reference_fills

        with timed(stats, "search"):
            grids, count, exhausted = reference_fills(problem, settings, watch, wanted)
        decided_by = REFERENCE if grids or exhausted else None
    else:
        with timed(stats, "compile"):
            compilation = compile_problem(problem)
        model = compilation.model
        if settings.shares_cubes and model.tables and not (settings.recipe.split and fits_splitter(model)):
            raise InputError(
                f"--checkpoint and --scheduler need --split, and an alphabet of {MAX_VALUES} letters at most"
            )
        try:
            with timed(stats, "search"):
                outcome = find_solutions(model, settings, watch, wanted)
        except OtherInputs:
            if not problem.words.first_edition:
                raise
            # A checkpoint from before the built-in list changed goes on with the list that it began with.
            return find_fills(replace(problem, words=problem.words.first_edition()), settings, watch, wanted)
        decided_by = outcome.decided_by
        grids = [compilation.decode(solution) for solution in outcome.solutions]
        count, exhausted, stats = outcome.count, outcome.exhausted, stats | outcome.stats
    with timed(stats, "verify"):
        fills = tuple(verified(problem, grid) for grid in grids)
    if wanted is None and not exhausted:
        return Result(status="unknown", stats=stats | {"fills_so_far": count})
    if wanted is None:
        return Result(status=status_of(count > 0, True), count=count, decided_by=decided_by, stats=stats)
    result = Result(status=status_of(bool(fills), exhausted), fills=fills, decided_by=decided_by, stats=stats)
    if result.status == "unfillable" and compilation:
        from xwsat.tasks.explain.reasons import cheap_reason

        conflict, reason = cheap_reason(compilation, watch) or (None, None)
        return replace(result, conflict=conflict, reason=reason)
    return replace(result, count=len(fills) if exhausted and 0 < len(fills) < wanted else None)
