"""Finds a problem's fills one after another: each the best, if there is an objective, of those that are new.

The oracle checks each fill, its value and its distance from the earlier ones.
"""

import math
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial

from xwsat import process
from xwsat.compiler import compile_problem, objective
from xwsat.errors import SolverError
from xwsat.model.constraints import Literal, Solution
from xwsat.oracle import objectives
from xwsat.oracle.backtracker import events
from xwsat.puzzle.grid import NO_LETTER, Grid
from xwsat.puzzle.objective import Objective
from xwsat.puzzle.problem import Problem
from xwsat.search.optimise import Optimum, maximise
from xwsat.search.portfolio import find_solutions
from xwsat.search.settings import Settings
from xwsat.search.turn import add_stats
from xwsat.tasks.best.rank import theme_bound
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
                solution = outcome.solutions[0] if outcome.solutions else None
                optimum = Optimum(0, int(outcome.exhausted), solution, 0, outcome.stats)
            else:
                optimum = maximise(
                    compilation.model,
                    settings,
                    watch,
                    (lambda optimum: on_fill(self._result(optimum))) if on_fill else None,
                    start=self._literals(start) if start else (),
                    at_least=at_least,
                    at_most=theme_bound(self.problem) if self.aim.by == "theme" else None,
                    describe=partial(self._describe, FIGURES[self.aim.by]),
                )
        add_stats(self.stats, optimum.stats)
        result = self._result(optimum)
        if at_least is not None:
            result = replace(result, bound=optimum.bound, status="filled" if result.fill else "unknown")
        if result.fill and optimum.solution is not None:
            self.earlier.append(result.fill.grid)
            self._exclude(optimum.solution)
        return result

    def _describe(self, figure: str, optimum: Optimum) -> str:
        if optimum.value is None:
            return "searching"
        value, bound = self._gauge.value(optimum.value), self._gauge.bound(optimum.value, optimum.bound)
        return f"{figure} {value:.12g}, bound {bound:.12g}"

    def _exclude(self, solution: Solution) -> None:
        model = self._compilation.model
        model.symmetry = None
        if self.differ is None:
            model.add(model.exclusion(solution))
        else:
            objective.differ(self._compilation, solution, self.differ)

    def _literals(self, start: Grid) -> list[Literal]:
        """That each open cell is as `start` has it; or none, if it cannot be."""
        compilation, grid = self._compilation, self.problem.frame.grid
        if (start.height, start.width) != (grid.height, grid.width):
            return []
        literals = []
        for at, variables in compilation.letters.items():
            if not grid[at].letters:
                letter = NO_LETTER if start[at].block else start[at].letters
                if len(letter) != 1 or letter not in compilation.words.alphabet:
                    return []
                literals.append(Literal.of(variables[0], [compilation.words.alphabet.index(letter)]))
        return literals

    def _result(self, optimum: Optimum) -> Result:
        if optimum.solution is None or optimum.value is None:
            return Result(status=status_of(False, optimum.proved))
        result = self._checked(self._compilation.decode(optimum.solution))
        if self.aim is None:
            return result
        if not math.isclose(
            claimed := self._gauge.value(optimum.value), result.objective or 0, rel_tol=1e-15
        ):
            raise SolverError(
                f"the oracle values a fill at {result.objective}, not {claimed}, which is a fault in xwsat"
            )
        bound = self._gauge.bound(optimum.value, optimum.bound)
        return replace(result, bound=bound, optimal=optimum.value == optimum.bound)

    def _checked(self, filled: Grid) -> Result:
        fill = verified(self.problem, filled)
        if not objectives.differs(filled, self.earlier, self.differ):
            raise SolverError("a fill is too like an earlier one, which is a fault in xwsat")
        value = objectives.value(self.problem, self.aim, filled) if self.aim else None
        return Result(status="filled", fills=(fill,), objective=value, optimal=False if self.aim else None)


class ReferenceFinder(Finder):
    """Looks at every fill that the reference backtracker lists, and has no bound until it has seen all."""

    def find(
        self,
        watch: Watch,
        on_fill: OnFill | None = None,
        start: Grid | None = None,
        at_least: int | None = None,
    ) -> Result:
        trace, result = self.settings.trace, Result(status="unknown")
        job = partial(
            _improvements, self.problem, self.aim, self.earlier, self.differ, self.settings.mode, bool(trace)
        )
        with timed(self.stats, "search"), closing(process.run(job, watch)) as items:
            for item in items:
                if item is None:
                    ended = replace(result, bound=result.objective, optimal=True)
                    result = ended if result.fill else Result(status="unfillable")
                elif isinstance(item, Grid):
                    result = self._checked(item)
                    if self.aim is None:
                        break
                    if on_fill:
                        on_fill(result)
                elif trace:
                    trace(item)
        self.earlier += [fill.grid for fill in result.fills]
        return result


def _improvements(
    problem: Problem, aim: Objective | None, earlier: list[Grid], differ: int | None, mode: str, tracing: bool
) -> Iterator[Grid | str | None]:
    """Each new fill that is better than those before it, a line for each step, and None at the end."""
    sys.setrecursionlimit(sys.getrecursionlimit() + len(problem.region))  # a frame for each cell
    best = None
    for event in events(problem, mode):
        if not isinstance(event, Grid):
            if tracing:
                yield str(event)
        elif objectives.differs(event, earlier, differ):
            merit = objectives.merit(problem, aim, event) if aim else ()
            if best is None or merit > best:
                best = merit
                yield event
    yield None


def finder_for(
    problem: Problem, aim: Objective | None, settings: Settings, differ: int | None = None
) -> Finder:
    return (ReferenceFinder if settings.backend == "reference" else Finder)(problem, aim, settings, differ)
