"""An optimiser's best solution so far, and the gap between it and the proved bound."""

import numpy as np

from xwsat.errors import SolverError
from xwsat.model.constraints import Solution, total
from xwsat.search.job import Job, Outcome


class Incumbent:
    """Keeps the outcome's `solutions`, `value`, `goal`, `bound` and `withheld`."""

    def __init__(self, job: Job, outcome: Outcome) -> None:
        self._model = job.model
        self._outcome = outcome
        possible = [term.weights[job.domains[term.variable]] for term in job.model.objective]
        least = sum(int(weights.min()) for weights in possible if len(weights))
        most = sum(int(weights.max()) for weights in possible if len(weights))
        outcome.goal = least if job.goal is None else job.goal
        outcome.bound = most if job.bound is None else min(most, job.bound)

    def add(self, solution: Solution) -> bool:
        """Whether it is the new incumbent."""
        outcome = self._outcome
        value = total(self._model.objective, solution)
        if value > outcome.bound and value >= outcome.goal:
            raise SolverError("a solution beat a proved bound, which is a fault in xwsat")
        if outcome.value is not None and value <= outcome.value:
            return False
        if self._model.broken_tier(solution) is not None:
            outcome.withheld = solution
            return False
        outcome.solutions = [solution]
        outcome.value = value
        outcome.goal = max(outcome.goal, value + 1)
        outcome.bound = max(outcome.bound, value)  # a solution below a caller's goal may exceed the bound
        # The first solution is no improvement, and so makes it 0.
        outcome.stats["improvements"] = outcome.stats.get("improvements", -1) + 1
        return True

    def take_back(self, before: Solution, after: Solution) -> None:
        """A repair replaces the incumbent if it is better, or if that is still the one that was repaired."""
        is_better = self.add(after)
        if not is_better and np.array_equal(before, self._outcome.solutions[0]):
            self._outcome.solutions = [after]

    def tighten_bound(self, bound: int) -> None:
        """A bound speaks only of the solutions that reach the goal, so it stops just under that."""
        outcome = self._outcome
        outcome.bound = min(outcome.bound, max(bound, outcome.goal - 1))

    @property
    def proved(self) -> bool:
        return self._outcome.bound < self._outcome.goal
