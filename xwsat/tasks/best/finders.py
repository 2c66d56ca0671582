"""Finds a problem's fills one after another: each the best, if there is an objective, of those that are new.

The oracle checks each fill, its value and its distance from the earlier ones.
"""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial

from xwsat.compiler import compile_problem, objective
from xwsat.compiler.compilation import Compilation
from xwsat.errors import SolverError
from xwsat.model.constraints import Literal, Solution
from xwsat.oracle import objectives
from xwsat.puzzle.grid import NO_LETTER, Grid
from xwsat.puzzle.objective import Objective
from xwsat.puzzle.problem import Problem
from xwsat.search.portfolio import Outcome, find_solutions, maximise
from xwsat.search.strategy import add_stats
from xwsat.settings import Settings
from xwsat.tasks.best.rank import theme_bound
from xwsat.tasks.fill.reference import REFERENCE, reference_events
from xwsat.tasks.result import Result, status_of, timed, verified
from xwsat.watch import Watch

OnFill = Callable[[Result], None]
FIGURES = {
    "score": "total score",
    "min": "lowest score",
    "scrabble": "Scrabble points",
    "theme": "theme weight",
    "near": "cells changed",
}


def literals_of(compilation: Compilation, grid: Grid) -> list[Literal]:
    """That each open cell is as this grid has it; or none, if it cannot be."""
    own, alphabet = compilation.problem.frame.grid, compilation.words.alphabet
    if (grid.height, grid.width) != (own.height, own.width):
        return []
    literals = []
    for at, variables in compilation.letters.items():
        if not own[at].letters:
            letter = NO_LETTER if grid[at].block else grid[at].letters
            if len(letter) != 1 or letter not in alphabet:
                return []
            literals.append(Literal.of(variables[0], [alphabet.index(letter)]))
    return literals


class Finder:
    """On the compiled model."""

    def __init__(
        self, problem: Problem, aim: Objective | None, settings: Settings, differ: int | None
    ) -> None:
        self.problem, self.aim, self.settings, self.differ = problem, aim, settings, differ
        self.stats: dict[str, float] = {}
        self.earlier: list[Grid] = []
        # The reference backend needs no model, but an objective that cannot be stated is refused here.
        with timed(self.stats, "compile"):
            self._compilation = compile_problem(problem)
            self._gauge = objective.state(self._compilation, aim) if aim else objective.Gauge(float)

    def find(
        self,
        watch: Watch,
        on_fill: OnFill | None = None,
        start: Grid | None = None,
        at_least: int | None = None,
    ) -> Result:
        """With `at_least`, the least theme weight of use, the result says no more than its `bound`."""
        compilation = self._compilation
        # Each search starts somewhere else, or it would meet the last fill's near misses first.
        settings = replace(self.settings, seed=self.settings.seed + len(self.earlier))
        with timed(self.stats, "search"):
            if self.aim is None:
                outcome = find_solutions(compilation.model, settings, watch)
            else:
                outcome = maximise(
                    compilation.model,
                    settings,
                    watch,
                    lambda better: on_fill(self._result(better)) if on_fill else None,
                    start=literals_of(compilation, start) if start else (),
                    at_least=at_least,
                    at_most=theme_bound(self.problem) if self.aim.by == "theme" else None,
                    describe=partial(self._describe, FIGURES[self.aim.by]),
                )
        add_stats(self.stats, outcome.stats)
        result = self._result(outcome)
        if at_least is not None:
            result = replace(result, bound=outcome.bound, status="filled" if result.fill else "unknown")
        if result.fill and outcome.solution is not None:
            self.earlier.append(result.fill.grid)
            self._exclude(outcome.solution)
        return result

    def _describe(self, figure: str, outcome: Outcome) -> str:
        if outcome.value is None:
            return "searching"
        value, bound = self._gauge.value(outcome.value), self._gauge.bound(outcome.value, outcome.bound)
        return f"{figure} {value:.12g}, bound {bound:.12g}"

    def _exclude(self, solution: Solution) -> None:
        model = self._compilation.model
        model.symmetry = None
        if self.differ is None:
            model.add(model.exclusion(solution))
        else:
            objective.differ(self._compilation, solution, self.differ)

    def _result(self, outcome: Outcome) -> Result:
        if outcome.solution is None:
            return Result(status=status_of(False, outcome.exhausted), decided_by=outcome.decided_by)
        result = self._checked(self._compilation.decode(outcome.solution), outcome.decided_by)
        if outcome.value is None:
            return result
        claimed = self._gauge.value(outcome.value)
        if not math.isclose(claimed, result.objective or 0, rel_tol=1e-15):
            raise SolverError(
                f"the oracle values a fill at {result.objective}, not {claimed}, which is a fault in xwsat"
            )
        bound = self._gauge.bound(outcome.value, outcome.bound)
        return replace(result, bound=bound, optimal=outcome.value == outcome.bound)

    def _checked(self, filled: Grid, decided_by: str | None) -> Result:
        fill = verified(self.problem, filled)
        if not objectives.differs(filled, self.earlier, self.differ):
            raise SolverError("a fill is too like an earlier one, which is a fault in xwsat")
        value = objectives.value(self.problem, self.aim, filled) if self.aim else None
        return Result(
            status="filled",
            fills=(fill,),
            objective=value,
            optimal=False if self.aim else None,
            decided_by=decided_by,
        )


class ReferenceFinder(Finder):
    """Looks at every fill that the reference backtracker lists, and has no bound until it has seen all."""

    def find(
        self,
        watch: Watch,
        on_fill: OnFill | None = None,
        start: Grid | None = None,
        at_least: int | None = None,
    ) -> Result:
        result = Result(status="unknown")
        sieve = partial(_improvements, self.problem, self.aim, self.earlier, self.differ)
        with (
            timed(self.stats, "search"),
            closing(reference_events(self.problem, self.settings, watch, sieve)) as found,
        ):
            for item in found:
                if isinstance(item, Grid):
                    result = self._checked(item, REFERENCE)
                    if self.aim is None:
                        break
                    if on_fill:
                        on_fill(result)
                elif result.fill:
                    result = replace(result, bound=result.objective, optimal=True)
                else:
                    result = Result(status="unfillable", decided_by=REFERENCE)
        self.earlier += [fill.grid for fill in result.fills]
        return result


def _improvements(
    problem: Problem, aim: Objective | None, earlier: list[Grid], differ: int | None
) -> Callable[[Grid], Grid | None]:
    """Lets through each new fill that is better than those before it."""
    best: tuple[float, ...] | None = None

    def better(grid: Grid) -> Grid | None:
        nonlocal best
        if not objectives.differs(grid, earlier, differ):
            return None
        merit = objectives.merit(problem, aim, grid) if aim else ()
        if best is not None and merit <= best:
            return None
        best = merit
        return grid

    return better


def finder_for(
    problem: Problem, aim: Objective | None, settings: Settings, differ: int | None = None
) -> Finder:
    return (ReferenceFinder if settings.backend == "reference" else Finder)(problem, aim, settings, differ)
