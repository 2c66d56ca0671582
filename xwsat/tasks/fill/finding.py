"""From a problem to verified fills, by the compiler or by the reference backtracker."""

from dataclasses import replace
from typing import NamedTuple

from xwsat import values
from xwsat.compiler import compile_problem
from xwsat.compiler.compilation import Compilation
from xwsat.errors import InputError
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.problem import Problem
from xwsat.search.portfolio import find_solutions
from xwsat.search.split import MAX_VALUES, fits_splitter
from xwsat.search.strategy import OtherInputs
from xwsat.settings import Settings
from xwsat.tasks.result import timed, verified
from xwsat.watch import Watch


class Findings(NamedTuple):
    fills: tuple[Fill, ...]
    total: int
    exhausted: bool
    stats: dict[str, float]
    compilation: Compilation | None
    decided_by: str | None


def find_fills(problem: Problem, settings: Settings, watch: Watch, wanted: int | None) -> Findings:
    """Up to `wanted` fills. With None, all are counted and at most one is kept."""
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
    return Findings(fills, count, exhausted, stats, compilation, decided_by)
