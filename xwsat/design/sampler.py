"""Draws varied patterns from the solver.

A solver left alone returns much the same pattern each time. So each draw starts from random assumptions, and
relaxes them until a pattern comes. Only when none is left does it give up a soft constraint.
"""

from collections.abc import Collection

import numpy as np

from xwsat.design.model.circuit import FALSE, Lit
from xwsat.design.pattern import Pattern
from xwsat.design.solver import PatternOrCore, PatternSolver
from xwsat.model.constraints import Origin

# The conflicts that a call may take at 15x15.
_ASSUMING_CONFLICTS = 600
_FREE_CONFLICTS = 10_000
_RESTORING_CONFLICTS = 3000
_BUDGET_GROWTH = 1.5  # after a call that ran out: CP-SAT keeps nothing from it

_CELLS_PER_RANDOM_BLOCK = 30
_EDGE_ENTRY_CHANCE = 0.8  # most published lattices have entries along the edges; some start one line in
# Most stacks lie along an edge, and the first seed is the one to show off, at the top.
_EDGE_ODDS = 4
_TOP_ODDS = 20


class Sampler:
    def __init__(self, solver: PatternSolver, random: np.random.Generator) -> None:
        self._solver = solver
        self._rules = solver.rules
        self._random = random
        self._budget_scale = solver.size
        self.exhausted = False  # proved: the hard constraints leave no pattern

    def draw(self, near: Pattern | None = None) -> Pattern | None:
        """A new pattern, or one that is much like `near`. None if `exhausted`, or if the budget ran out."""
        solver = self._solver
        assumptions = solver.holding(near) if near else self._random_assumptions()
        given_up: list[Origin] = []
        while True:
            conflicts = _ASSUMING_CONFLICTS if assumptions else _FREE_CONFLICTS
            answer = solver.solve(assumptions, self._budget(conflicts))
            if answer.pattern:
                return self._restore(answer.pattern, given_up[:-1])
            fewer = self._relaxed(assumptions, answer.core)
            if len(fewer) < len(assumptions):
                assumptions = fewer
                continue
            if answer.core is None:  # the call ran out of conflicts, so any soft constraint may be to blame
                blamed = solver.soft_constraints
            else:
                blamed = solver.soft_constraints_in(answer.core)
            if not blamed:
                self.exhausted = answer.refuted
                self._budget_scale *= _BUDGET_GROWTH
                return None
            solver.give_up(blamed[0])
            given_up.append(blamed[0])

    def draw_with_few_blocks(self, most: int) -> PatternOrCore:
        """Any pattern with at most this many blocks, however it looks."""
        answer = self._solver.solve_with_few_blocks(most, self._budget(_FREE_CONFLICTS))
        if answer.undecided:
            self._budget_scale *= _BUDGET_GROWTH
        return answer

    def _budget(self, conflicts: int) -> int:
        return int(conflicts * self._budget_scale)

    def _relaxed(self, assumptions: list[Lit], core: Collection[Origin] | None) -> list[Lit]:
        """Without a quarter of those in the core; or with no core, without the less important half."""
        if core is None:
            return assumptions[: len(assumptions) // 2]
        blamed = [lit for lit in assumptions if self._solver.guards[lit] in core]
        if not blamed:
            return assumptions
        dropped = set(self._random.choice(blamed, 1 + len(blamed) // 4, replace=False).tolist())
        return [lit for lit in assumptions if lit not in dropped]

    def _restore(self, pattern: Pattern, given_up: list[Origin]) -> Pattern:
        """Takes back the soft constraints that were given up before the one that really stood in the way."""
        for soft in reversed(given_up):
            self._solver.restore(soft)
            better = self._solver.solve([], self._budget(_RESTORING_CONFLICTS)).pattern
            if better:
                pattern = better
            else:
                self._solver.give_up(soft)
        return pattern

    def _random_assumptions(self) -> list[Lit]:
        """In falling order of importance."""
        rules, random = self._rules, self._random
        assumptions = [self._random_line(word) for word in rules.theme]
        if rules.message:
            starts = rules.message.starts
            assumptions.append(starts[random.integers(len(starts))])
        sites = rules.sites
        if rules.style.name == "british":
            parity = self._random_lattice()
            assumptions = [*self._lattice_corner(*parity), *assumptions]
            # The lattice's own blocks need no assumption.
            sites = [(r, c) for r, c in sites if (r % 2, c % 2) != parity] or sites
        chosen = random.choice(len(sites), 1 + len(sites) // _CELLS_PER_RANDOM_BLOCK)
        assumptions += [rules.block(*sites[index]) for index in chosen]
        return list(dict.fromkeys(assumptions))

    def _random_line(self, word: str) -> Lit:
        lines = self._solver.theme_lines[word]
        odds = np.array([line != FALSE for line in lines], float)
        if self._rules.style.name == "themeless":
            height = self._rules.height
            # The lines are the rows and then the columns, so the bottom rows adjoin the left columns.
            top = slice(3)
            bottom_and_left = slice(height - 3, height + 3)
            right = slice(-3, None)
            for edge in (top, bottom_and_left, right):
                odds[edge] *= _EDGE_ODDS
            if word == self._rules.theme[0]:
                odds[top] *= _TOP_ODDS
        return lines[self._random.choice(len(lines), p=odds / odds.sum())]

    def _random_lattice(self) -> tuple[int, int]:
        """The parity of the row and of the column of the lattice's own blocks."""
        message = self._rules.message
        chance = 0 if message and message.fits_unchecked_rim else _EDGE_ENTRY_CHANCE
        odd_row, odd_column = self._random.random(2) < chance
        return int(odd_row), int(odd_column)

    def _lattice_corner(self, row_parity: int, column_parity: int) -> list[Lit]:
        """One block with white cells above it and to its left. The rules carry it through the lattice."""
        r, c = 2 + row_parity, 2 + column_parity
        if r + 1 >= self._rules.height or c + 1 >= self._rules.width:
            return []
        block = self._rules.block
        return [block(r, c), -block(r - 1, c), -block(r - 1, c - 1), -block(r, c - 1)]
