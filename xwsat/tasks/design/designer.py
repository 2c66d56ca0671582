"""One worker's search: draw a pattern, try to fill it, and learn from a failure.

Every pattern that leaves the solver's model is accounted for. It is either proved unfillable, or it waits in
`_undecided` for more effort. A verdict or a bound therefore needs both the model and that list.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from xwsat.compiler import compile_problem
from xwsat.compiler.pattern import Pattern
from xwsat.compiler.pattern_ease import Ease
from xwsat.compiler.pattern_model import runs
from xwsat.model.constraints import Origin
from xwsat.puzzle.grid import Grid
from xwsat.search.portfolio import solve_here
from xwsat.search.settings import Settings
from xwsat.solvers import supports_guards
from xwsat.solvers.session import Stats
from xwsat.tasks.design.commission import Commission
from xwsat.tasks.design.drafter import Drafter
from xwsat.tasks.design.nogoods import dead_slots

EFFORT = 1.5  # for the first pattern of 15x15 cells; it grows with the area and with each failure
STEPS_PER_CELL = 0.6  # of easing
PATIENCE = 5  # the undecided patterns that it takes to give up a tier of preferences
_LEARNT = Origin("learnt")


class Design(NamedTuple):
    pattern: Pattern
    grid: Grid


@dataclass(frozen=True)
class Step:
    """Where a worker stands after one more pattern."""

    best: Design | None
    bound: int  # no fill has fewer blocks; more than the grid's area if there is no fill
    stats: Stats = field(default_factory=dict)


class _Waiting(NamedTuple):
    pattern: Pattern
    effort: float  # what it has withstood


class Designer:
    def __init__(self, commission: Commission, settings: Settings, worker: int, densest: bool) -> None:
        self._commission, self._settings, self._densest = commission, settings, densest
        self._random = np.random.default_rng([settings.seed, worker])
        self._area = commission.height * commission.width
        self._ease = Ease(commission.words, commission.requirements.min_score)
        # Drawing takes hundreds of calls under assumptions. A solver that has none still does the filling.
        recipe = settings.recipe if supports_guards(settings.recipe) else Settings().recipe
        self._drafter = drafter = Drafter(commission, recipe, self._random, densest)
        rules = drafter.rules
        lengths = range(commission.style.min_length, max(rules.height, rules.width) + 1)
        missing = [length for length in lengths if not len(self._ease.usable(length))]
        for length in missing:
            drafter.add(rules.nogood(run, _LEARNT) for line in rules.lines() for run in runs(line, length))
        self._best: Design | None = None
        self._undecided: list[_Waiting] = []
        self._floor = 0  # the model has no pattern left with fewer blocks
        self._near: Pattern | None = None  # the next pattern is to be a repair of this one
        self._failures = 0  # since the last fill
        self._spent = 0.0
        self._stats: Stats = {"patterns": 0, "refuted": 0, "missing_lengths": len(missing)}

    def steps(self) -> Iterator[Step]:
        """Ends at a fill or, for the densest, when none can be better; or else when there is proved none."""
        on_bound = 0.0
        while True:
            if self._densest and self._best and 3 * on_bound <= self._spent:
                before = self._spent
                self._raise_bound()
                on_bound += self._spent - before
            else:
                self._advance()
            yield (step := self._step())
            if step.bound >= self._ceiling or (self._best and not self._densest):
                return

    def patterns(self) -> Iterator[Step]:
        """Ends at a pattern that arc consistency does not refute, with only its theme entries typed in."""
        while not self._best and self._floor < self._ceiling:
            if (pattern := self._draw()) and not self._learn(pattern, None):
                self._best = Design(pattern, pattern.grid.with_letters(pattern.letters))
            yield self._step()

    @property
    def _ceiling(self) -> int:
        """Only a pattern with fewer blocks than this is of use."""
        return self._best.pattern.block_count if self._best else self._area + 1

    def _step(self) -> Step:
        waiting = (each.pattern.block_count for each in self._undecided)
        stats = self._stats | {"undecided": len(self._undecided)}
        return Step(self._best, min(self._floor, self._ceiling, *waiting), stats)

    def _draw(self) -> Pattern | None:
        drafter, near, self._near = self._drafter, self._near, None
        pattern = drafter.draw(near)
        self._spent += 0.1
        if pattern is None:
            self._floor = self._ceiling if drafter.exhausted else self._floor
            return None
        # A lattice fills readily as it is drawn, and easing would only shorten its entries.
        if self._commission.style.name == "british" and not self._failures:
            return pattern
        steps = STEPS_PER_CELL * self._area * (0.3 if near else 1) * min(1, self._area / 100)
        if self._settings.recipe.backend == "cpsat":  # it starts afresh at each call
            steps /= 10
        self._spent += steps / 200
        return drafter.ease(pattern, self._ease, int(steps))

    def _advance(self) -> None:
        if self._floor >= self._ceiling:
            self._retry(min(self._undecided, key=lambda each: each.effort))
        elif pattern := self._draw():
            self._attempt(pattern, EFFORT * max(1, self._area / 225) * (1 + self._failures / PATIENCE))

    def _raise_bound(self) -> None:
        """Works on the patterns with the fewest blocks, whatever they look like."""
        below = [each for each in self._undecided if each.pattern.block_count <= self._floor]
        if below:
            self._retry(min(below, key=lambda each: (each.pattern.block_count, each.effort)))
            return
        pattern, none = self._drafter.any_with(self._floor)
        self._spent += 0.02 if pattern or none else 1
        self._floor += none
        if pattern:
            near, failures = self._near, self._failures
            self._attempt(pattern, EFFORT)
            self._near, self._failures = near, failures

    def _retry(self, waiting: _Waiting) -> None:
        self._undecided.remove(waiting)
        self._fill(waiting.pattern, 2 * waiting.effort)

    def _attempt(self, pattern: Pattern, effort: float) -> None:
        self._stats["patterns"] += 1
        self._spent += 0.1
        if not self._learn(pattern, None):
            self._drafter.add([self._drafter.rules.exclusion(pattern, _LEARNT)])
            self._fill(pattern, effort)

    def _fill(self, pattern: Pattern, effort: float) -> None:
        compilation = compile_problem(self._commission.problem(pattern))
        settings = replace(self._settings, seed=int(self._random.integers(2**31)))
        outcome = solve_here(compilation.model, settings, effort)
        if outcome.solutions:
            self._best = Design(pattern, compilation.decode(outcome.solutions[0]))
            self._undecided = [each for each in self._undecided if each.pattern.block_count < self._ceiling]
            self._near, self._failures = pattern, 0
            if self._densest:
                self._drafter.limit_blocks(self._ceiling - 1)
        elif outcome.exhausted:
            if not self._learn(pattern, settings):
                self._stats["refuted"] += 1
        else:
            self._spent += effort
            self._undecided.append(_Waiting(pattern, effort))
            self._failures += 1
            self._near = pattern if self._failures % 2 else None
            if self._failures % PATIENCE == 0:
                self._drafter.loosen()

    def _learn(self, pattern: Pattern, settings: Settings | None) -> bool:
        """Whether some of the pattern's slots were refuted, and so ruled out of every later pattern."""
        slots = dead_slots(compile_problem(self._commission.local_problem(pattern)), settings)
        if slots:
            rules = self._drafter.rules
            self._drafter.add([rules.without_slots([slot.cells for slot in slots], pattern, _LEARNT)])
            self._stats["refuted"] += 1
            # Repairs can circle round a hopeless placing of the theme.
            self._near = pattern if self._stats["refuted"] % 4 else None
        return bool(slots)


def search(commission: Commission, settings: Settings, worker: int, densest: bool) -> Iterator[Step]:
    return Designer(commission, settings, worker, densest).steps()


def search_pattern(commission: Commission, settings: Settings, worker: int) -> Iterator[Step]:
    return Designer(commission, settings, worker, densest=False).patterns()
