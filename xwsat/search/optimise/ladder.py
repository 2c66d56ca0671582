"""For an objective that is one level: a variable that only switches clauses on as it rises.

With the level fixed, the model is a plain one, which the ordinary search solves or refutes. So this is a
binary search over the levels, with more effort each time round.
"""

from dataclasses import replace

import numpy as np

from xwsat.model.constraints import Clause, Literal, Solution
from xwsat.model.model import Model
from xwsat.search.optimise.state import BETTER, Method, State
from xwsat.search.portfolio import solve_here

FIRST_EFFORT = 0.4


class Ladder:
    def __init__(self, model: Model, steps: list[tuple[int, Clause]]) -> None:
        self._model, (self._term,) = model, model.objective
        self._steps = steps  # each clause that names the level, without it, and the level that it starts at

    @classmethod
    def of(cls, model: Model) -> "Ladder | None":
        """None unless the objective is such a level."""
        if len(model.objective) != 1 or (np.diff((term := model.objective[0]).weights) <= 0).any():
            return None
        steps = []
        for constraint in model.constraints:
            if term.variable in constraint.variables:
                if not isinstance(constraint, Clause):
                    return None
                excused = np.zeros(len(term.weights), bool)
                for literal in constraint.literals:
                    if literal.variable == term.variable:
                        excused |= np.isin(np.arange(len(excused)), literal.values) == literal.positive
                if not excused[: (first := int(excused.sum()))].all():
                    return None
                rest = tuple(literal for literal in constraint.literals if literal.variable != term.variable)
                steps.append((first, Clause(rest, constraint.origin)))
        return cls(model, steps)

    def rung(self, goal: int) -> Model:
        """The model at the lowest level that reaches `goal`."""
        level, variable = int(self._term.weights.searchsorted(goal)), self._term.variable
        plain = [each for each in self._model.constraints if variable not in each.variables]
        rung = replace(self._model, constraints=plain).with_constraints(
            clause for first, clause in self._steps if first <= level
        )
        rung.require(Literal.of(variable, [level]), BETTER)
        return rung

    def raised(self, solution: Solution) -> Solution:
        """The solution at the highest level that it has."""
        broken = (first for first, clause in self._steps if not clause.holds(solution))
        solution = solution.copy()
        solution[self._term.variable] = min(broken, default=len(self._term.weights)) - 1
        return solution

    def search(self, state: State, random: np.random.Generator) -> Method:
        effort = FIRST_EFFORT
        while not state.settled:
            high = state.bound
            while state.goal <= (high := min(high, state.bound)):
                goal = (state.goal + high) // 2
                settings = replace(state.settings, seed=int(random.integers(2**31)))
                outcome = solve_here(self.rung(goal), settings, effort)
                if outcome.solutions:
                    state.offer(self.raised(outcome.solutions[0]))
                elif outcome.exhausted:
                    state.refute(goal)
                else:
                    high = goal - 1
                yield effort
            effort *= 2
