"""Large neighbourhood search: frees a few tables that cross, and solves them again with the rest held.

Failing to improve a neighbourhood says nothing about the model, so this method never gives a bound.
"""

import math
from dataclasses import dataclass

import numpy as np

from xwsat.model.constraints import Solution
from xwsat.model.model import Domains, Model
from xwsat.search.optimise.moves import Move, improve, level_up, plant, redraw
from xwsat.search.optimise.opening import opening, weighs_rows
from xwsat.search.optimise.piece import Piece
from xwsat.search.optimise.state import Method, State

EFFORT_A_PIECE = 0.005
KICK = 12  # tables
MEMORY = 0.9  # how much of an arm's record is kept at each move


@dataclass
class _Arm:
    """A move on so many tables, and how well it has paid of late."""

    move: Move
    tables: int
    gain: float = 1.0
    effort: float = 0.05


def neighbourhoods(state: State, domains: Domains, random: np.random.Generator, *, counting: bool) -> Method:
    """`counting` says that the objective counts rare rows."""
    model = state.model
    yield from opening(state, random, counting=counting)
    assert state.best is not None
    if counting:
        arms = [_Arm(plant, size) for size in (6, 10, 16, 26)]
    elif state.settings.recipe.split:
        arms = [_Arm(improve, size) for size in (3, 6, 9, 13, 18) if size == 3 or size < len(model.tables)]
    else:
        arms = [_Arm(redraw, size) for size in (3, 6, 12, 24)]
    if weighs_rows(model) and not counting:
        arms += [_Arm(level_up, size) for size in (10, 18, 30)]
    places, current = _Places(model, domains, random, evenly=counting), state.best
    goal, idle = state.goal, 0
    while True:
        if state.goal > goal:
            goal, idle, current = state.goal, 0, max(current, state.best, key=state.value)
        elif idle > len(model.tables) // 2 and not counting:
            # A local optimum: go on from the best solution with a part drawn afresh, even if that is worse.
            piece = Piece(model, domains, state.best, places.choose(state.best, KICK))
            found, effort = redraw(piece, state.settings, random)
            idle, current = 0, state.best if found is None else piece.lift(found)
            state.offer(current)
            yield effort
        before = state.value(current)
        rates = np.array([(arm.gain + 0.02) / arm.effort for arm in arms])
        arm = arms[random.choice(len(arms), p=rates / rates.sum())]
        piece = Piece(model, domains, current, places.choose(current, arm.tables))
        found, effort = arm.move(piece, state.settings, random)
        # An equal solution is taken too: it has other neighbours.
        if found is not None and state.value(lifted := piece.lift(found)) >= before:
            state.offer(current := lifted)
        idle = 0 if state.value(current) > before else idle + 1
        arm.gain = MEMORY * arm.gain + (1 - MEMORY) * math.log1p(state.value(current) - before)
        arm.effort = MEMORY * arm.effort + (1 - MEMORY) * (effort + EFFORT_A_PIECE)
        yield effort + EFFORT_A_PIECE


class _Places:
    """Chooses neighbourhoods: `evenly`, or most often where the solution falls furthest short."""

    def __init__(self, model: Model, domains: Domains, random: np.random.Generator, *, evenly: bool) -> None:
        self._tables, self._random = model.tables, random
        self._on: dict[int, list[int]] = {}
        for index, table in enumerate(self._tables):
            for variable in table.variables:
                self._on.setdefault(variable, []).append(index)
        self._loose = set(range(len(domains))) - set(self._on)  # in no table, and so always free
        self._terms = [
            (term, int(term.weights[domains[term.variable]].max()))
            for term in model.objective
            if term.variable in self._on and not evenly
        ]

    def choose(self, solution: Solution, size: int) -> set[int]:
        """The scopes of `size` tables that hang together, and the row of every table that meets them."""
        losses = np.zeros(len(self._tables))
        for term, most in self._terms:
            losses[self._on[term.variable]] += most - int(term.weights[solution[term.variable]])
        losses = np.maximum(losses - np.median(losses), 0)  # most terms cannot reach their best
        chances = losses + 0.2 * losses.mean() + 1e-9
        near = [int(self._random.choice(len(chances), p=chances / chances.sum()))]
        chosen: set[int] = set()
        while near and len(chosen) < size:
            # A table is listed once for each chosen table that it crosses, which keeps the piece compact.
            index = near[self._random.integers(len(near))]
            chosen.add(index)
            near += [other for variable in self._tables[index].scope for other in self._on[variable]]
            near = [other for other in near if other not in chosen]
        free = {variable for index in chosen for variable in self._tables[index].scope}
        return (
            free
            | {self._tables[index].row for variable in free for index in self._on[variable]}
            | self._loose
        )
