"""The pattern model in one incremental solver session.

A call may assume any of the literals that steer a pattern: a site's state, a theme entry's line, the
message's start and direction. Each has a guard, as each soft constraint has, so a failed call names those to
blame.
"""

import sys
from collections.abc import Collection, Iterable
from typing import NamedTuple

from xwsat.design.filling import dead_slots
from xwsat.design.model.appearance import Appearance
from xwsat.design.model.circuit import Lit
from xwsat.design.model.rules import PatternModel
from xwsat.design.model.soft import DAILY_AREA
from xwsat.design.pattern import Pattern
from xwsat.design.specification import Specification
from xwsat.design.strain import StrainEstimator
from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Clause, Origin
from xwsat.puzzle.grid import Position
from xwsat.puzzle.problem import Problem
from xwsat.settings import Settings
from xwsat.solvers import open_session, supports_guards

LEARNT = Origin("learnt")

# The effort of a call and of a conflict at 15x15. A call decodes and checks a pattern, in Python.
_CALL_EFFORT = 3e-3
_CONFLICT_EFFORT = 5e-5


class PatternOrCore(NamedTuple):
    """A pattern, or a core; or neither, if the call's budget ran out."""

    pattern: Pattern | None = None
    core: Collection[Origin] | None = None  # guards that together leave no pattern

    @property
    def refuted(self) -> bool:
        return self.core is not None

    @property
    def undecided(self) -> bool:
        return self.pattern is None and self.core is None


class PatternSolver:
    def __init__(
        self,
        specification: Specification,
        estimator: StrainEstimator,
        recipe: Recipe,
        seed: int,
        densest: bool,
    ) -> None:
        requirements = specification.requirements
        self.rules = rules = PatternModel(
            specification.start,
            specification.style,
            specification.to_place,
            requirements.message,
            requirements.along,
        )
        self.size = max(1.0, len(rules.cells) / DAILY_AREA)  # budgets and effort grow with it
        self.dead_slot_count = 0  # of those that lazy clauses have ruled out
        self._estimator = estimator
        self._calls = 0
        self._appearance = Appearance(rules)
        self._all_soft = [origin for tier in self._appearance.tiers for origin in tier]
        self._given_up: set[Origin] = set()
        self.theme_lines = {word: rules.placement.lines_of(word) for word in rules.placement.places}
        self.guards = {lit: Origin("assumption", str(lit)) for lit in sorted(self._assumable())}
        for lit, guard in self.guards.items():
            rules.model.add(rules.nogood([-lit], guard))
        # A session's guards are fixed when it opens, though a limit is only stated when it is first used.
        self._limit_guards = (
            [Origin("blocks", str(most)) for most in range(len(rules.cells))] if densest else []
        )
        self._stated_limits: set[int] = set()

        guarded = [*self._all_soft, *self.guards.values(), *self._limit_guards]
        self._guarded = frozenset(guarded)
        domains = rules.model.without(self._guarded).domains()
        # Drawing takes hundreds of calls under assumptions. A solver that has none still does the filling.
        recipe = recipe if supports_guards(recipe) else Settings().recipe
        self._session = open_session(rules.model, domains, recipe, seed=seed, guarded=guarded)

    def _assumable(self) -> set[Lit]:
        rules = self.rules
        lits = {sign * rules.block(*at) for at in rules.sites for sign in (1, -1)}
        lits.update(*self.theme_lines.values())
        if rules.message:
            lits.update(rules.message.starts, (rules.message.backwards, -rules.message.backwards))
        return lits

    @property
    def effort(self) -> float:
        conflicts = self._session.stats["conflicts"]
        return (_CALL_EFFORT * self._calls + _CONFLICT_EFFORT * conflicts) * self.size

    @property
    def soft_constraints(self) -> list[Origin]:
        """Those in force, in the order in which to give them up."""
        return [origin for origin in self._all_soft if origin not in self._given_up]

    def soft_constraints_in(self, core: Collection[Origin]) -> list[Origin]:
        """Those in force that the core blames, in the same order."""
        return [soft for soft in self.soft_constraints if soft in core]

    def give_up(self, soft: Origin) -> None:
        self._given_up.add(soft)

    def restore(self, soft: Origin) -> None:
        self._given_up.remove(soft)

    def give_up_tier(self) -> None:
        """Gives up the strictest tier that is in force, unless it is the last."""
        for tier in self._appearance.tiers[:-1]:
            if not self._given_up.issuperset(tier):
                self._given_up.update(tier)
                return

    def add(self, clause: Clause) -> None:
        self._session.add(clause)

    def learn_dead_slots(self, problem: Problem, pattern: Pattern, settings: Settings | None = None) -> bool:
        """Whether some slots of the pattern's local problem were refuted, and so ruled out of later ones."""
        dead = dead_slots(problem, settings)
        if not dead:
            return False
        slots = [slot.cells for slot in dead]
        lettered = [at for cells in slots for at in cells]
        self.add(self.rules.against_slots(slots, lettered, pattern, LEARNT))
        return True

    def limit_blocks(self, most: int) -> None:
        """No later pattern has more."""
        self._session.add(self.rules.block_limit(most, Origin("fewer blocks")))

    def solve(
        self, assumptions: Iterable[Lit], conflicts: int | None, rounds: int = sys.maxsize
    ) -> PatternOrCore:
        """Under the soft constraints in force. `rounds` limits the solutions that lazy clauses may reject."""
        guards = [self.guards[lit] for lit in assumptions]
        return self._solve([*self.soft_constraints, *guards], conflicts, rounds)

    def solve_with_few_blocks(self, most: int, conflicts: int) -> PatternOrCore:
        """Under the hard constraints alone, so that a refutation is a bound."""
        guard = self._limit_guards[most]
        if most not in self._stated_limits:
            self._stated_limits.add(most)
            self._session.add(self.rules.block_limit(most, guard))
        return self._solve([guard], conflicts, sys.maxsize)

    def _solve(self, on: Iterable[Origin], conflicts: int | None, rounds: int) -> PatternOrCore:
        """With just these guards on. Each round adds the lazy clauses that the last solution broke."""
        off = self._guarded.difference(on)
        for _ in range(rounds):
            self._calls += 1
            satisfiable = self._session.solve(conflicts, off)
            if satisfiable is None:
                break
            if not satisfiable:
                return PatternOrCore(core=set(self._session.core))
            pattern = self.rules.pattern(self._session.solution)
            cuts = self._cuts(pattern, off)
            if not cuts:
                return PatternOrCore(pattern)
            for cut in cuts:
                self.add(cut)
        return PatternOrCore()

    def _cuts(self, pattern: Pattern, off: Collection[Origin]) -> list[Clause]:
        """The lazy clauses that the pattern breaks, of the first kind that has any."""
        return (
            self.rules.connectivity_cuts(pattern.blocks)
            or self._dead_slot_cuts(pattern)
            or [cut for cut in self._appearance.cuts(pattern.blocks) if cut.origin not in off]
        )

    def _dead_slot_cuts(self, pattern: Pattern) -> list[Clause]:
        if not pattern.letters:
            return []
        dead = list(self._estimator.dead_slots(pattern))
        self.dead_slot_count += len(dead)
        return [self.rules.against_slots([slot.cells], slot.blamed, pattern, LEARNT) for slot in dead]

    def holding(self, pattern: Pattern, but: Collection[Position] = ()) -> list[Lit]:
        """The assumptions that keep the pattern's blocks, but for these sites and their images."""
        free = {self.rules.block(*at) for at in but}
        drawn = self.rules.as_drawn(pattern.blocks, self.rules.sites)
        return sorted({lit for lit in drawn if abs(lit) not in free})
