"""A design's calls into the search: to fill a pattern, and to find a few of its slots that have no fill.

Any pattern that has those slots, with the same letters in them, is unfillable too.
"""

from typing import NamedTuple

from xwsat.compiler import compile_for_showing, compile_problem, objective
from xwsat.compiler.start import literals_of
from xwsat.diagnosis.conflicts import Suspects, by_propagation, near_wipe_out, search, spreading
from xwsat.model.model import Model
from xwsat.puzzle.grid import Grid, Slot
from xwsat.puzzle.objective import Objective
from xwsat.puzzle.problem import Problem
from xwsat.search.job import Job
from xwsat.search.propagate import arc_consistent
from xwsat.search.run import completed, run_here, solve_here
from xwsat.settings import Settings

_NEIGHBOURHOOD_SIZES = (1, 3, 6, 12, 24, 48)  # numbers of slots, from the tightest outwards
_NEIGHBOURHOOD_EFFORT = 0.15


class FillAttempt(NamedTuple):
    grid: Grid | None = None
    refuted: bool = False
    decided_by: str | None = None


def try_fill(problem: Problem, settings: Settings, effort: float) -> FillAttempt:
    """A fill, if this much effort finds one; or else whether there is proved to be none."""
    compilation = compile_for_showing(problem)
    outcome = solve_here(compilation.model, settings, effort)
    if outcome.solutions:
        return FillAttempt(compilation.decode(outcome.solutions[0]), decided_by=outcome.decided_by)
    return FillAttempt(refuted=outcome.exhausted, decided_by=outcome.decided_by)


def try_best(
    problem: Problem, by: str, settings: Settings, effort: float, start: Grid | None, goal: int | None = None
) -> FillAttempt:
    """The best fill by this measure that this much effort finds: from a start, or from a goal up."""
    compilation = compile_for_showing(problem)
    objective.state(compilation, Objective(by))
    model = compilation.model
    known = completed(model, literals_of(compilation, start)) if start else ()
    outcome = run_here(Job(model, settings, optimising=True, start=known, goal=goal, budget=effort))
    if outcome.solution is None:
        return FillAttempt()
    return FillAttempt(compilation.decode(outcome.solution), decided_by=outcome.decided_by)


def dead_slots(problem: Problem, settings: Settings | None = None) -> list[Slot] | None:
    """Slots that propagation or counting refutes or, given `settings`, that a short search does."""
    model = compile_problem(problem).model
    suspects = near_wipe_out(model)
    if suspects:
        for _ in suspects.shrink(suspects.entries, by_propagation):  # it deletes entries as it is run
            pass
    elif settings:
        suspects = _refuted_neighbourhood(model, settings)
    return suspects.slots(problem.grid) if suspects else None


def _refuted_neighbourhood(model: Model, settings: Settings) -> Suspects | None:
    tables = spreading(model, arc_consistent(model, model.domains()), [])
    for size in _NEIGHBOURHOOD_SIZES:
        if size >= len(tables):
            break
        neighbourhood = Suspects.of(model, tables[:size])
        if search(neighbourhood.relaxation, settings, _NEIGHBOURHOOD_EFFORT).refuted:
            return neighbourhood
    return None
