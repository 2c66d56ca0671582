"""A design's calls into the search: to fill a pattern, and to find a few of its slots that have no fill.

Any pattern that has those slots, with the same letters in them, is unfillable too.
"""

from typing import NamedTuple

from xwsat.compiler import compile_problem
from xwsat.puzzle.grid import Grid, Slot
from xwsat.puzzle.problem import Problem
from xwsat.search.portfolio import solve_here
from xwsat.search.propagate import arc_consistent
from xwsat.settings import Settings
from xwsat.tasks.explain.conflicts import Suspects, by_propagation, near_wipe_out, search, spreading

_NEIGHBOURHOODS = (1, 3, 6, 12, 24, 48)  # numbers of slots, nearest to the trouble first
_EFFORT = 0.15


class Attempt(NamedTuple):
    grid: Grid | None = None
    refuted: bool = False
    decided_by: str | None = None


def try_fill(problem: Problem, settings: Settings, effort: float) -> Attempt:
    """A fill, if this much effort finds one; or else whether there is proved to be none."""
    compilation = compile_problem(problem)
    outcome = solve_here(compilation.model, settings, effort)
    grid = compilation.decode(outcome.solutions[0]) if outcome.solutions else None
    return Attempt(grid, outcome.exhausted and not grid, outcome.decided_by)


def dead_slots(problem: Problem, settings: Settings | None = None) -> list[Slot] | None:
    """Slots that propagation or counting refutes or, given `settings`, that a short search does."""
    model = compile_problem(problem).model
    if suspects := near_wipe_out(model):
        list(suspects.shrink(suspects.entries, by_propagation))
    elif settings:
        order = spreading(model, arc_consistent(model, model.domains()), [])
        patches = (Suspects.of(model, order[:size]) for size in _NEIGHBOURHOODS if size < len(order))
        suspects = next(
            (each for each in patches if search(each.relaxation, settings, _EFFORT).refuted), None
        )
    return suspects.slots(problem.grid) if suspects else None
