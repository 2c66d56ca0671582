"""A design's calls into the search: to fill a pattern, and to find a few of its slots that have no fill.

Any pattern that has those slots, with the same letters in them, is unfillable too.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from xwsat.compiler import compile_problem
from xwsat.compiler.compilation import OpenSlot
from xwsat.model.model import Model
from xwsat.puzzle.grid import Grid, Slot
from xwsat.puzzle.problem import Problem
from xwsat.search import cores
from xwsat.search.graph import isolate
from xwsat.search.portfolio import solve_here
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.settings import Settings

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
    """Slots that arc consistency wipes out or, given `settings`, that a short search refutes; else None."""
    compilation = compile_problem(problem)
    if not compilation.slots:
        return None
    model = compilation.model
    start = model.domains()
    domains = arc_consistent(model, start)
    trouble = min(compilation.slots, key=lambda slot: len(domains[slot.table.row]))
    slots = sorted(compilation.slots, key=lambda slot: _distance(slot.slot, trouble.slot))

    def alone(some: Sequence[OpenSlot]) -> Model:
        part, _ = isolate(model, start, [slot.table for slot in some])
        inside = {variable for slot in some for variable in slot.table.variables}
        return replace(part, sizes=[size if at in inside else 1 for at, size in enumerate(model.sizes)])

    def wiped(some: Sequence[OpenSlot]) -> bool:
        part = alone(some)
        return wiped_out(arc_consistent(part, part.domains()))

    def refuted(some: Sequence[OpenSlot]) -> bool:
        outcome = solve_here(alone(some), settings or Settings(), _EFFORT)
        return outcome.exhausted and not outcome.solutions

    if wiped_out(domains):
        core = (_nearest(slots, wiped) or slots)[::-1]
        for _ in cores.shrink(core, set(), lambda rest: bool(rest) and wiped(rest)):
            pass
        return [slot.slot for slot in core]
    near = _nearest(slots, refuted) if settings else None
    return None if near is None else [slot.slot for slot in near]


def _nearest(slots: list[OpenSlot], dead: Callable[[list[OpenSlot]], bool]) -> list[OpenSlot] | None:
    return next((slots[:size] for size in _NEIGHBOURHOODS if size < len(slots) and dead(slots[:size])), None)


def _distance(slot: Slot, other: Slot) -> float:
    """The mean number of steps from a cell of `slot` to `other`, with crossing slots put first."""
    steps = [min(abs(r - y) + abs(c - x) for y, x in other.cells) for r, c in slot.cells]
    return sum(steps) / len(steps) + (2 if min(steps) else 0)
