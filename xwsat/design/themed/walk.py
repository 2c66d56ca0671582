"""Improves a draft a window at a time, and hands the promising ones to the solver.

A walker may stand on a draft with a fault or two, but only the solver's grids are results.
"""

from dataclasses import dataclass

import numpy as np

from xwsat.design.themed.drafter import Appraised, Drafter
from xwsat.design.themed.frame import Allowed
from xwsat.design.themed.openings import Openings
from xwsat.design.themed.shortlist import ShortlistFormula
from xwsat.design.themed.vocabulary import DraftGrid

_START_SWEEPS = 250
_WINDOW_SWEEPS = 120
_CONFLICTS = 2000

# These are in letters of theme words.
_FAULT_PRICE = 6
_FAULT_INTEREST = 1 / 8  # for each step that a walker has had faults
_TEMPERATURE = 1.0
_MENDING_COSTS = (2, 12)  # the least and the most that a fault is likely to cost when the solver mends it


@dataclass
class Walker:
    at: Appraised
    faulty_steps: int = 0  # in a row


class Walk:
    def __init__(self, drafter: Drafter, openings: Openings, random: np.random.Generator, goal: int) -> None:
        self._drafter = drafter
        self._openings = openings
        self._random = random
        self.goal = goal  # the least weight that is of use, which the caller raises

    def start(self, allowed: Allowed) -> tuple[Walker, DraftGrid | None]:
        """A walker on a new draft; and a legal grid that reaches the goal, if the solver found one."""
        drafted = self._drafter.draft(allowed, _START_SWEEPS)
        solved = self._solved(drafted, drafted.grid)
        walker = Walker(drafted)
        walker.at = self._better(walker, drafted, solved)
        return walker, self._if_of_use(solved)

    def step(self, walker: Walker) -> DraftGrid | None:
        """Drafts a window again, and moves by Metropolis's rule.

        Returns a legal grid that reaches the goal, if the solver found one.
        """
        before = walker.at
        walker.faulty_steps = walker.faulty_steps + 1 if before.faults else 0
        drafted = self._drafter.draft(self._openings.window(before.grid), _WINDOW_SWEEPS)
        seems_unchanged = (drafted.weight, drafted.faults) == (before.weight, before.faults)
        solved = None if seems_unchanged else self._solved(drafted, before.grid)
        proposed = self._better(walker, drafted, solved)
        loss = self._merit(walker, before) - self._merit(walker, proposed)
        if loss <= self._random.exponential(_TEMPERATURE):
            walker.at = proposed
        return self._if_of_use(solved)

    def standing(self, walker: Walker) -> float:
        return self._merit(walker, walker.at)

    def _merit(self, walker: Walker, appraised: Appraised) -> float:
        """The weight, less the price of the faults. That rises, so that no walker keeps a fault for ever."""
        price = _FAULT_PRICE + _FAULT_INTEREST * walker.faulty_steps
        return appraised.weight / self._drafter.letter_weight - price * appraised.faults

    def _better(self, walker: Walker, drafted: Appraised, solved: Appraised | None) -> Appraised:
        if solved and self._merit(walker, solved) >= self._merit(walker, drafted):
            return solved
        return drafted

    def _if_of_use(self, solved: Appraised | None) -> DraftGrid | None:
        return solved.grid if solved and solved.weight >= self.goal else None

    def _solved(self, drafted: Appraised, earlier: DraftGrid) -> Appraised | None:
        """The solver's best grid in the last draft's shortlist, if that draft may reach the goal."""
        drafter = self._drafter
        vocabulary = drafter.vocabulary
        least_cost, most_cost = (cost * drafted.faults for cost in _MENDING_COSTS)
        spare_letters = (drafted.weight - self.goal) / drafter.letter_weight
        if spare_letters < least_cost:
            return None
        entries = vocabulary.entries(drafted.grid)
        offered = drafter.shortlist()
        offered.update(
            each for each in entries + vocabulary.entries(earlier) if each.word in vocabulary.known
        )
        formula = ShortlistFormula(vocabulary, drafter.frame, drafter.walls, offered, hint=drafted.grid)
        # A draft with faults will lose letters, but a grid under the goal is of no use.
        may_lose = int(min(spare_letters, most_cost))
        grids = formula.grids(vocabulary.theme_letters(entries) - may_lose, _CONFLICTS)
        return max(map(drafter.appraise, grids), key=lambda each: each.weight, default=None)
