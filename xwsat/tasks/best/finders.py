"""Finds a problem's fills one after another: each the best, if there is an objective, of those that are new.

The oracle checks each fill, its value and its distance from the earlier ones.
"""

import math
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial

from xwsat.compiler import compile_for_showing, distance, objective
from xwsat.compiler.start import literals_of
from xwsat.errors import SolverError
from xwsat.model.constraints import Solution
from xwsat.oracle import objectives
from xwsat.puzzle.distance import ANY_DISTANCE, Distance
from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.objective import Objective
from xwsat.puzzle.problem import Problem
from xwsat.search.effort import add_stats
from xwsat.search.job import Job, Outcome
from xwsat.search.run import completed, final_outcome
from xwsat.settings import Settings
from xwsat.tasks.best.rank import theme_bound
from xwsat.tasks.fill.reference import REFERENCE, reference_events
from xwsat.tasks.result import Result, status_of, timed, verified
from xwsat.watch import Watch

FIGURES = {
    "score": "total score",
    "min": "lowest score",
    "scrabble": "Scrabble points",
    "theme": "theme weight",
    "near": "cells changed",
    "weights": "total weight",
}
PASSED_OVER = "a fill that does better was passed over, for a slur or obscenity in it or for its blocks"


class Finder:
    """Searches the compiled model."""

    def __init__(self, problem: Problem, aim: Objective | None, settings: Settings, apart: Distance) -> None:
        self.problem = problem
        self.aim = aim
        self.settings = settings
        self.apart = apart
        self.stats: dict[str, float] = {}
        self.earlier: list[Grid] = []
        # The reference backend needs no model, but an objective that cannot be stated is refused here.
        with timed(self.stats, "compile"):
            self._compilation = compile_for_showing(problem, aim)
            self._gauge = objective.state(self._compilation, aim) if aim else objective.Gauge(float)

    def find(self, watch: Watch, start: Grid | None = None, at_least: int | None = None) -> Result:
        """The next fill. Under an objective, the watch hears of each improvement.

        `at_least` is the least theme weight that is of use. Finding no such fill then refutes nothing: the
        status is unknown, and `bound` says what has been ruled out.
        """
        with timed(self.stats, "search"):
            outcome = final_outcome(
                self._job(start, at_least),
                watch,
                on_improvement=lambda better: watch.found(self._result(better)),
                describe=self._describe,
            )
        add_stats(self.stats, outcome.stats)
        result = self._result(outcome)
        if at_least is not None:
            result = replace(result, bound=outcome.bound, status="filled" if result.fill else "unknown")
        if result.fill and outcome.solution is not None:
            self.earlier.append(result.fill.grid)
            self._exclude(outcome.solution, result.fill)
        return result

    def _job(self, start: Grid | None, at_least: int | None) -> Job:
        model = self._compilation.model
        # Each search starts somewhere else, or it would meet the last fill's near misses first.
        settings = replace(self.settings, seed=self.settings.seed + len(self.earlier))
        if self.aim is None:
            return Job(model, settings)
        literals = literals_of(self._compilation, start) if start else []
        known = completed(model, literals) if literals else ()
        bound = theme_bound(self.problem) if self.aim.by == "theme" else None
        return Job(model, settings, optimising=True, start=known, goal=at_least, bound=bound)

    def _describe(self, outcome: Outcome) -> str:
        if self.aim is None or outcome.value is None:
            return "searching"
        value = self._gauge.value(outcome.value)
        bound = self._gauge.bound(outcome.value, outcome.bound)
        return f"{FIGURES[self.aim.by]} {value:.12g}, bound {bound:.12g}"

    def _exclude(self, solution: Solution, fill: Fill) -> None:
        """Keeps every later fill away from this one."""
        model = self._compilation.model
        model.symmetry = None  # the fill's mirror image is still allowed
        if self.apart.differ is None:
            model.add(model.exclusion(solution))
        else:
            distance.differ(self._compilation, fill.grid, self.apart.differ, lean=not model.objective)
        if self.apart.fresh:
            distance.share_no_answer(self._compilation, [entry.word for entry in fill.entries])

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
        return replace(
            result,
            bound=self._gauge.bound(outcome.value, outcome.bound),
            optimal=outcome.value == outcome.bound,
            reason=None if outcome.withheld is None else PASSED_OVER,
        )

    def _checked(self, filled: Grid, decided_by: str | None) -> Result:
        fill = verified(self.problem, filled)
        if not objectives.differs(self.problem, filled, self.earlier, self.apart):
            raise SolverError("a fill is too like an earlier one, which is a fault in xwsat")
        result = Result(status="filled", fills=(fill,), decided_by=decided_by)
        if self.aim is None:
            return result
        return replace(result, objective=objectives.value(self.problem, self.aim, filled), optimal=False)


class ReferenceFinder(Finder):
    """Looks at every fill that the reference backtracker lists, and has no bound until it has seen all."""

    def find(self, watch: Watch, start: Grid | None = None, at_least: int | None = None) -> Result:
        sieve = partial(_improvements, self.problem, self.aim, self.earlier, self.apart)
        events = reference_events(self.problem, self.settings, watch, sieve)
        result = Result(status="unknown")
        with timed(self.stats, "search"), closing(events):
            for event in events:
                if not isinstance(event, Grid):  # the one other event says that no fill is left
                    result = _after_seeing_all(result)
                    break
                result = self._checked(event, REFERENCE)
                if self.aim is None:
                    break
                watch.found(result)
        self.earlier += [fill.grid for fill in result.fills]
        return result


def _after_seeing_all(best: Result) -> Result:
    if best.fill:
        return replace(best, bound=best.objective, optimal=True)
    return Result(status="unfillable", decided_by=REFERENCE)


def _improvements(
    problem: Problem, aim: Objective | None, earlier: list[Grid], apart: Distance
) -> Callable[[Grid], Grid | None]:
    """Lets through each new fill that is better than those before it."""
    best: tuple[float, ...] | None = None

    def better(grid: Grid) -> Grid | None:
        nonlocal best
        if problem.is_blocked_out(grid) or not objectives.differs(problem, grid, earlier, apart):
            return None
        merit = objectives.merit(problem, aim, grid) if aim else ()
        if best is not None and merit <= best:
            return None
        best = merit
        return grid

    return better


def finder_for(
    problem: Problem, aim: Objective | None, settings: Settings, apart: Distance = ANY_DISTANCE
) -> Finder:
    kind = ReferenceFinder if settings.backend == "reference" else Finder
    return kind(problem, aim, settings, apart)
