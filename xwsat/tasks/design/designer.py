"""The search for one commission: draw a pattern, try to fill it, and learn from a failure.

Every pattern that leaves the solver's model is accounted for. It is either proved unfillable, or it waits in
`_undecided` for more effort. A verdict or a bound therefore needs both the model and that list.
"""

from dataclasses import dataclass, field, replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from xwsat.compiler.pattern.drawing import Pattern
from xwsat.compiler.pattern.ease import Ease
from xwsat.compiler.pattern.styles import rim_is_unchecked
from xwsat.puzzle.grid import MAX_SIDE, Grid
from xwsat.settings import Settings
from xwsat.solvers import supports_guards
from xwsat.solvers.session import Stats
from xwsat.tasks.design.commission import Commission
from xwsat.tasks.design.drafter import LEARNT, Drafter
from xwsat.tasks.design.filling import dead_slots, try_fill

NO_FILL = 2 * MAX_SIDE**2  # more blocks or bars than any grid has
EFFORT = 1.5  # for the first pattern of 15x15 cells; it grows with the area
GROWTH = 0.15  # of that effort, with each setback
PATIENCE = 2  # the setbacks that it takes to give up a tier of preferences
REFUTATION = 0.25  # of a setback: it is cheaper than a time-out, and teaches something
DRAFTS = 5  # of a themeless, for each that is eased
STEPS_PER_CELL = 0.3  # in a round of easing
EASING_ROUNDS = 6
STALLED = 0.93  # a round that leaves more of the strain than this is the last
# Of a cell's mean strain, which is 1 where an area can expect just one fill.
EASY = 0.5
HOPELESS = 2.0


class Filled(NamedTuple):
    pattern: Pattern
    grid: Grid
    decided_by: str | None


@dataclass(frozen=True)
class Step:
    """Where a worker stands after one more pattern."""

    best: Filled | None  # the latest
    bound: int  # no further fill has fewer blocks
    stats: Stats = field(default_factory=dict)


class _Waiting(NamedTuple):
    pattern: Pattern
    effort: float  # what it has withstood


class Designer:
    def __init__(self, commission: Commission, settings: Settings, worker: int, densest: bool) -> None:
        self._commission, self._settings, self._densest = commission, settings, densest
        self._random = np.random.default_rng([settings.seed, worker])
        self._area = commission.grid.height * commission.grid.width
        self.scale = max(1, self._area / 225)  # of the effort that a pattern takes
        self._ease = Ease(commission.words, commission.requirements.min_score)
        # Drawing takes hundreds of calls under assumptions. A solver that has none still does the filling.
        recipe = settings.recipe if supports_guards(settings.recipe) else Settings().recipe
        self._drafter = drafter = Drafter(commission, self._ease, recipe, self._random, densest)
        rules = drafter.rules
        # A rebus makes an entry longer than its slot.
        plain = all(len(cell.letters) < 2 for _, cell in commission.grid.cells())
        lengths = range(commission.style.min_length, max(rules.height, rules.width) + 1)
        missing = [length for length in lengths if plain and not self._ease.fits("." * length)]
        drafter.add(rules.nogood(run, LEARNT) for length in missing for run in rules.runs(length))
        if rules.message and not rim_is_unchecked(rules):
            drafter.add(rules.nogood(facts, LEARNT) for facts in rules.message.unspellable(self._ease.fits))
        self.best: Filled | None = None
        self._filling = 0.0  # the effort of all but drawing
        self._on_bound = 0.0  # the effort that went on raising the bound
        self._undecided: list[_Waiting] = []
        self._floor = 0  # the model has no pattern left with fewer blocks
        self._near: Pattern | None = None  # the next pattern is to be a repair of this one
        self._setbacks = 0.0  # since the last fill
        self._stats: Stats = {"patterns": 0, "refuted": 0, "missing_lengths": len(missing)}

    def step(self) -> Step:
        if self._densest and self.best and 3 * self._on_bound <= self.spent:
            before = self.spent
            self._raise_bound()
            self._on_bound += self.spent - before
        else:
            self._advance()
        counts = {"undecided": len(self._undecided), "dead_slots": self._drafter.dead_slots}
        return Step(self.best, self._bound, self._stats | counts)

    @property
    def spent(self) -> float:
        return self._filling + self._drafter.effort

    @property
    def finished(self) -> bool:
        """It is proved that no other pattern has a fill or, for the densest, that none is better."""
        return self._bound >= self._ceiling

    @property
    def _ceiling(self) -> int:
        """Only a pattern with fewer blocks than this is of use."""
        return self.best.pattern.block_count if self.best and self._densest else NO_FILL

    @property
    def _bound(self) -> int:
        return min(self._floor, self._ceiling, *(each.pattern.block_count for each in self._undecided))

    def _draw(self) -> Pattern | None:
        drafter, near, self._near = self._drafter, self._near, None
        pattern = drafter.draw(near)
        if pattern is None:
            self._floor = self._ceiling if drafter.exhausted else self._floor
            return None
        if pattern.theme and not near and self._commission.style.name == "themeless":
            # Easing cannot carry a seed to another stack, so choose among a few places for it first.
            others = filter(None, (drafter.draw() for _ in range(DRAFTS - 1)))
            pattern = min([pattern, *others], key=self._strain)
        # With unchecked letters a grid fills readily as drawn, and redrawing would only shorten its entries.
        redraw = self._commission.style.all_checked or bool(pattern.message) or self._setbacks > 0
        steps = STEPS_PER_CELL * self._area * min(1, self._area / 100)
        if self._settings.recipe.backend == "cpsat":  # it starts afresh at each call
            steps /= 10
        strain = self._strain(pattern)
        for _ in range(EASING_ROUNDS):
            pattern, before = drafter.ease(pattern, int(steps), redraw), strain
            if (strain := self._strain(pattern)) < EASY or strain > STALLED * before:
                break
        return pattern

    def _strain(self, pattern: Pattern) -> float:
        return float(self._ease.strain(pattern).mean())

    def _advance(self) -> None:
        if self._floor >= self._ceiling:
            self._retry(min(self._undecided, key=lambda each: each.effort))
        elif pattern := self._draw():
            # A pattern that looks hopeless gets a glance, and waits with the undecided.
            share = 1 + GROWTH * self._setbacks if self._strain(pattern) < HOPELESS else 0.2
            self._attempt(pattern, EFFORT * self.scale * share)

    def _raise_bound(self) -> None:
        """Works on the patterns with the fewest blocks, whatever they look like."""
        below = [each for each in self._undecided if each.pattern.block_count <= self._floor]
        if below:
            self._retry(min(below, key=lambda each: (each.pattern.block_count, each.effort)))
            return
        pattern, none = self._drafter.any_with(self._floor)
        self._floor += none
        if pattern:
            near, setbacks = self._near, self._setbacks
            self._attempt(pattern, EFFORT)
            self._near, self._setbacks = near, setbacks

    def _retry(self, waiting: _Waiting) -> None:
        self._undecided.remove(waiting)
        self._fill(waiting.pattern, 2 * waiting.effort)

    def _attempt(self, pattern: Pattern, effort: float) -> None:
        self._stats["patterns"] += 1
        self._filling += 0.1
        if not self._learn(pattern, None):
            self._drafter.add([self._drafter.rules.exclusion(pattern, LEARNT)])
            self._fill(pattern, effort)

    def _fill(self, pattern: Pattern, effort: float) -> None:
        settings = replace(self._settings, seed=int(self._random.integers(2**31)))
        grid, refuted, decided_by = try_fill(self._commission.problem(pattern), settings, effort)
        if grid:
            self._keep(Filled(pattern, grid, decided_by))
        elif refuted:
            if not self._learn(pattern, settings):
                self._stats["refuted"] += 1
        else:
            self._filling += effort
            self._undecided.append(_Waiting(pattern, effort))
            self._setback(pattern, 1)

    def _setback(self, pattern: Pattern, weight: float) -> None:
        before, self._setbacks = self._setbacks, self._setbacks + weight
        if loosened := self._setbacks // PATIENCE > before // PATIENCE:
            self._drafter.loosen()
        # A repair needs a lesson or more freedom, and can circle round a hopeless placing of the theme.
        self._near = pattern if loosened or int(self._setbacks) == int(before) else None

    def _keep(self, filled: Filled) -> None:
        self.best, self._setbacks = filled, 0
        drafter, blocks = self._drafter, filled.pattern.blocks
        if self._densest:
            self._near = filled.pattern
            drafter.limit_blocks(self._ceiling - 1)
        else:  # the next design is to be another pattern
            drafter.add([drafter.rules.nogood(drafter.rules.as_drawn(blocks, drafter.rules.sites), LEARNT)])
        self._undecided = [
            each
            for each in self._undecided
            if each.pattern.block_count < self._ceiling and (each.pattern.blocks != blocks).any()
        ]

    def _learn(self, pattern: Pattern, settings: Settings | None) -> bool:
        """Whether some of the pattern's slots were refuted, and so ruled out of every later pattern."""
        slots = dead_slots(self._commission.local_problem(pattern), settings)
        if slots:
            rules = self._drafter.rules
            cells = [slot.cells for slot in slots]
            self._drafter.add([rules.without_slots(cells, chain(*cells), pattern, LEARNT)])
            self._stats["refuted"] += 1
            self._setback(pattern, REFUTATION)
        return bool(slots)
