"""The search for one specification: draw a pattern, try to fill it, and learn from a failure.

Every pattern that leaves the solver's model is accounted for. It is either proved unfillable, or it waits in
`_undecided` for more effort. A verdict or a bound therefore needs both the model and that list.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from xwsat.design.easing import Easing
from xwsat.design.filling import try_fill
from xwsat.design.pattern import Pattern
from xwsat.design.sampler import Sampler
from xwsat.design.solver import LEARNT, PatternSolver
from xwsat.design.specification import Specification
from xwsat.design.strain import StrainEstimator
from xwsat.puzzle.grid import MAX_SIDE, Grid
from xwsat.settings import Settings
from xwsat.solvers.session import Stats
from xwsat.words.screen import screened_words

UNBOUNDED = 2 * MAX_SIDE**2  # more blocks or bars than any grid has

FILL_EFFORT = 1.5  # for the first pattern of 15x15 cells; it grows with the area
_EFFORT_GROWTH = 0.15  # of that effort, with each setback
_HOPELESS_STRAIN = 2.0
_HOPELESS_SHARE = 0.2  # of that effort, for a pattern with such a mean strain
_PROPAGATION_EFFORT = 0.1
_BOUND_SHARE = 1 / 3  # of all effort, once the densest search has a fill

# A fill that runs out of effort is one setback. A refutation is cheaper, and teaches something.
_REFUTATION_SETBACK = 0.25
_SETBACKS_PER_TIER = 2  # after which a tier of soft constraints is given up
_THEMELESS_DRAWS = 5
_SCREENED_REFUSALS = 5  # after so many fills with a screened entry, the given letters probably force one


class Filled(NamedTuple):
    pattern: Pattern
    grid: Grid
    decided_by: str | None


class DesignStep(NamedTuple):
    """Where a designer stands after one more pattern."""

    latest: Filled | None
    bound: int  # no further fill has fewer blocks
    stats: Stats


class _Undecided(NamedTuple):
    pattern: Pattern
    effort: float  # that it has withstood


class Designer:
    def __init__(self, specification: Specification, settings: Settings, worker: int, densest: bool) -> None:
        self._specification = specification
        self._settings = settings
        self._densest = densest
        self._random = np.random.default_rng([settings.seed, worker])
        self._estimator = StrainEstimator(specification.fill_words, specification.requirements.min_score)
        recipe = settings.recipe
        self._solver = PatternSolver(specification, self._estimator, recipe, self._next_seed(), densest)
        self._rules = self._solver.rules
        self._sampler = Sampler(self._solver, self._random)
        incremental = recipe.backend != "cpsat"
        self._easing = Easing(self._solver, self._estimator, self._random, incremental)

        self.latest: Filled | None = None
        self._undecided: list[_Undecided] = []
        self._floor = 0  # the model has no pattern left with fewer blocks
        self._to_repair: Pattern | None = None  # the next pattern is drawn near this one
        self._setbacks = 0.0  # since the last fill
        self._screened_refusals = 0
        self._fill_effort = 0.0
        self._bound_effort = 0.0
        self._stats: Stats = {"patterns": 0, "refuted": 0, "missing_lengths": 0}
        self._rule_out_missing_lengths()
        self._rule_out_unspellable_edges()

    def _next_seed(self) -> int:
        return int(self._random.integers(2**31))

    def _rule_out_missing_lengths(self) -> None:
        rules = self._rules
        if any(len(cell.letters) > 1 for _, cell in self._specification.grid.cells()):
            return  # a rebus makes an entry longer than its slot
        for length in range(rules.style.min_length, max(rules.height, rules.width) + 1):
            if not self._estimator.fits("." * length):
                self._stats["missing_lengths"] += 1
                for run in rules.runs(length):
                    self._solver.add(rules.nogood(run, LEARNT))

    def _rule_out_unspellable_edges(self) -> None:
        message = self._rules.message
        if message and not message.fits_unchecked_rim:
            for lits in message.unspellable(self._estimator.fits):
                self._solver.add(self._rules.nogood(lits, LEARNT))

    @property
    def size(self) -> float:
        """The effort that a pattern takes, relative to a 15x15."""
        return self._solver.size

    @property
    def effort(self) -> float:
        return self._fill_effort + self._solver.effort

    @property
    def finished(self) -> bool:
        """It is proved that no other pattern has a fill or, for the densest, that none is better."""
        return self._bound >= self._ceiling

    @property
    def _ceiling(self) -> int:
        """Only a pattern with fewer blocks than this is of use."""
        return self.latest.pattern.block_count if self.latest and self._densest else UNBOUNDED

    @property
    def _bound(self) -> int:
        return min(self._floor, self._ceiling, *(each.pattern.block_count for each in self._undecided))

    def step(self) -> DesignStep:
        bound_is_due = self._bound_effort <= _BOUND_SHARE * self.effort
        if self._densest and self.latest and bound_is_due:
            before = self.effort
            self._raise_bound()
            self._bound_effort += self.effort - before
        elif self._floor < self._ceiling:
            self._try_new_pattern()
        else:
            self._retry(min(self._undecided, key=lambda each: each.effort))
        counts = {"undecided": len(self._undecided), "dead_slots": self._solver.dead_slot_count}
        return DesignStep(self.latest, self._bound, self._stats | counts)

    def _try_new_pattern(self) -> None:
        pattern = self._draw()
        if pattern is None:
            if self._sampler.exhausted:
                self._floor = self._ceiling
            return
        # With unchecked letters a grid fills readily as drawn, and redrawing would only shorten its entries.
        well_checked = self._rules.style.name not in ("british", "barred")
        redraw = well_checked or bool(pattern.message) or self._setbacks > 0
        pattern = self._easing.ease(pattern, redraw=redraw)
        if self._estimator.mean_strain(pattern) < _HOPELESS_STRAIN:
            share = 1 + _EFFORT_GROWTH * self._setbacks
        else:
            share = _HOPELESS_SHARE
        self._attempt(pattern, FILL_EFFORT * self.size * share)

    def _draw(self) -> Pattern | None:
        near = self._to_repair
        self._to_repair = None
        pattern = self._sampler.draw(near)
        if pattern and pattern.theme and not near and self._rules.style.name == "themeless":
            # Easing cannot carry a seed to another stack, so choose among a few places for it first.
            others = [self._sampler.draw() for _ in range(_THEMELESS_DRAWS - 1)]
            drawn = [pattern, *filter(None, others)]
            return min(drawn, key=self._estimator.mean_strain)
        return pattern

    def _raise_bound(self) -> None:
        """Works on the patterns with the fewest blocks, whatever they look like."""
        lowest = [each for each in self._undecided if each.pattern.block_count <= self._floor]
        if lowest:
            self._retry(min(lowest, key=lambda each: (each.pattern.block_count, each.effort)))
            return
        answer = self._sampler.draw_with_few_blocks(self._floor)
        if answer.refuted:
            self._floor += 1
        elif answer.pattern:
            # Such a pattern says nothing of how the search among good-looking ones is going.
            to_repair, setbacks = self._to_repair, self._setbacks
            self._attempt(answer.pattern, FILL_EFFORT)
            self._to_repair, self._setbacks = to_repair, setbacks

    def _retry(self, undecided: _Undecided) -> None:
        self._undecided.remove(undecided)
        self._fill(undecided.pattern, 2 * undecided.effort)

    def _attempt(self, pattern: Pattern, effort: float) -> None:
        """Takes a new pattern out of the model, and tries to decide it."""
        self._stats["patterns"] += 1
        self._fill_effort += _PROPAGATION_EFFORT
        if self._learn_dead_slots(pattern):
            self._stats["refuted"] += 1
            return
        self._solver.add(self._rules.against_pattern(pattern, LEARNT))
        self._fill(pattern, effort)

    def _fill(self, pattern: Pattern, effort: float) -> None:
        settings = replace(self._settings, seed=self._next_seed())
        attempt = try_fill(self._specification.problem(pattern), settings, effort)
        if attempt.refuted:
            self._stats["refuted"] += 1
            self._learn_dead_slots(pattern, settings)
        elif attempt.grid is None:
            self._postpone(pattern, effort)
        elif self._screened_refusals < _SCREENED_REFUSALS and self._has_screened_entry(attempt.grid):
            self._screened_refusals += 1  # another pattern may need none
            self._postpone(pattern, effort)
        else:
            self._keep(Filled(pattern, attempt.grid, attempt.decided_by))

    def _has_screened_entry(self, grid: Grid) -> bool:
        chosen = {grid.typed(slot) for slot in grid.slots}.difference(self._specification.given)
        return not chosen.isdisjoint(screened_words(self._specification.words))

    def _learn_dead_slots(self, pattern: Pattern, settings: Settings | None = None) -> bool:
        """Whether some of the pattern's slots were refuted, and so ruled out of every later pattern."""
        if not self._solver.learn_dead_slots(self._specification.local_problem(pattern), pattern, settings):
            return False
        self._suffer_setback(pattern, _REFUTATION_SETBACK)
        return True

    def _postpone(self, pattern: Pattern, effort: float) -> None:
        self._fill_effort += effort
        self._undecided.append(_Undecided(pattern, effort))
        self._suffer_setback(pattern, 1)

    def _suffer_setback(self, pattern: Pattern, weight: float) -> None:
        before = self._setbacks
        self._setbacks += weight
        loosens = self._setbacks // _SETBACKS_PER_TIER > before // _SETBACKS_PER_TIER
        if loosens:
            self._solver.give_up_tier()
        # A repair pays after a lesson, or with more freedom. But repairs can circle round a hopeless placing
        # of the theme, so each whole setback otherwise brings a fresh draw.
        whole_setback = int(self._setbacks) > int(before)
        self._to_repair = pattern if loosens or not whole_setback else None

    def _keep(self, filled: Filled) -> None:
        self.latest = filled
        self._setbacks = 0
        if self._densest:
            self._to_repair = filled.pattern
            self._solver.limit_blocks(self._ceiling - 1)
        else:
            self._solver.add(self._rules.against_blocks(filled.pattern, LEARNT))

        def still_of_use(pattern: Pattern) -> bool:
            is_new = not np.array_equal(pattern.blocks, filled.pattern.blocks)
            return is_new and pattern.block_count < self._ceiling

        self._undecided = [each for each in self._undecided if still_of_use(each.pattern)]
