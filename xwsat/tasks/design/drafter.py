"""Draws patterns from one incremental solver session.

A solver left alone returns much the same pattern each time, and no easier one than it must. So each draw
starts from random wishes for single cells, and is then eased: the solver redraws a small window with the
rest held, and the change is kept if the estimate of strain falls.
"""

import sys
from collections.abc import Collection, Iterable

import numpy as np

from xwsat.compiler.pattern.drawing import Pattern
from xwsat.compiler.pattern.ease import Ease
from xwsat.compiler.pattern.looks import Looks
from xwsat.compiler.pattern.model import ALWAYS, Fact
from xwsat.compiler.pattern.rules import PatternRules
from xwsat.compiler.pattern.styles import rim_is_unchecked
from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Clause, Floats, Origin
from xwsat.puzzle.grid import Position
from xwsat.solvers import open_session
from xwsat.tasks.design.commission import Commission

LEARNT = Origin("learnt")

_WISH_CONFLICTS = 600  # for a 15x15; budgets grow with the area
_LOOK_CONFLICTS = 10000
_RESTORE_CONFLICTS = 3000
_WINDOW_CONFLICTS = 300
_WINDOW_CUTS = 4  # rounds of lazy clauses
_CALL_EFFORT, _CONFLICT_EFFORT = 3e-3, 5e-5
_CELLS_PER_WISH = 30
_MOVES = 0.1  # the share of the steps of easing that keep the blocks


class Drafter:
    def __init__(
        self, commission: Commission, ease: Ease, recipe: Recipe, random: np.random.Generator, densest: bool
    ) -> None:
        theme, wanted = commission.theme, commission.requirements
        self.rules = rules = PatternRules(
            commission.start, commission.style, theme, wanted.message, wanted.along
        )
        self.exhausted = False  # proved: the rules and the added clauses leave no pattern
        self.dead_slots = 0  # that have been ruled out
        self._ease, self._random = ease, random
        self._calls = 0
        self._size = self._scale = max(1.0, len(rules.cells) / 225)
        self._looks = Looks(rules)
        self._kept = [origin for tier in self._looks.tiers for origin in tier]
        self._lines = {word: rules.placing.lines_of(word) for word in theme}
        facts = {sign * rules.block(*at) for at in rules.sites for sign in (1, -1)}
        facts.update(*self._lines.values())
        if message := rules.message:
            facts.update(message.starts, (message.backwards, -message.backwards))
        self._wishes = {fact: Origin("wish", str(fact)) for fact in sorted(facts)}
        for fact, origin in self._wishes.items():
            rules.model.add(rules.nogood([-fact], origin))
        # A session's guards are fixed when it opens, though a limit is only stated when it is first used.
        self._limits = [Origin("blocks", str(most)) for most in range(len(rules.cells) if densest else 0)]
        self._stated: set[int] = set()
        guarded = [*self._kept, *self._wishes.values(), *self._limits]
        self._guarded = frozenset(guarded)
        domains = rules.model.without(self._guarded).domains()
        self._session = open_session(
            rules.model, domains, recipe, seed=int(random.integers(2**31)), guarded=guarded
        )

    @property
    def effort(self) -> float:
        """What drawing has cost so far, in the search's rough seconds."""
        return (_CALL_EFFORT * self._calls + _CONFLICT_EFFORT * self._session.stats["conflicts"]) * self._size

    def add(self, clauses: Iterable[Clause]) -> None:
        for clause in clauses:
            self._session.add(clause)

    def limit_blocks(self, most: int) -> None:
        """For good."""
        self._session.add(self.rules.block_limit(most, Origin("fewer blocks")))

    def any_with(self, most: int) -> tuple[Pattern | None, bool]:
        """Any pattern with at most this many blocks, however it looks; and whether there is proved none."""
        if most not in self._stated:
            self._stated.add(most)
            self._session.add(self.rules.block_limit(most, self._limits[most]))
        pattern, core = self._solve([self._limits[most]], int(_LOOK_CONFLICTS * self._scale))
        if pattern is None and core is None:
            self._scale *= 1.5
        return pattern, core is not None

    def loosen(self) -> None:
        """Gives up the strictest tier of preferences, unless it is the last."""
        for tier in self._looks.tiers[:-1]:
            if any(origin in self._kept for origin in tier):
                self._kept = [origin for origin in self._kept if origin not in tier]
                return

    def draw(self, near: Pattern | None = None) -> Pattern | None:
        """A new pattern, or one that is much like `near`. None if `exhausted`, or if the budget ran out."""
        wishes = self._held(near, ()) if near else self._random_wishes()
        given_up: list[Origin] = []
        while True:
            budget = _WISH_CONFLICTS if wishes else _LOOK_CONFLICTS
            pattern, core = self._solve(self._wished(wishes), int(budget * self._scale))
            if pattern:
                return self._restored(pattern, given_up[:-1])
            if core is None and wishes:
                wishes = wishes[: len(wishes) // 2]
            elif blamed := [fact for fact in wishes if self._wishes[fact] in (core or ())]:
                for fact in self._random.choice(blamed, 1 + len(blamed) // 4, replace=False).tolist():
                    wishes.remove(fact)
            elif looks := [origin for origin in self._kept if core is None or origin in core]:
                self._kept.remove(looks[0])
                given_up.append(looks[0])
            else:
                self.exhausted = core is not None
                self._scale *= 1.5  # CP-SAT keeps nothing from the call that ran out
                return None

    def _restored(self, pattern: Pattern, given_up: list[Origin]) -> Pattern:
        """Takes back the looks that were given up before the one that really stood in the way."""
        for look in reversed(given_up):
            if better := self._solve([*self._kept, look], int(_RESTORE_CONFLICTS * self._scale))[0]:
                pattern, wanted = better, {*self._kept, look}
                self._kept = [origin for tier in self._looks.tiers for origin in tier if origin in wanted]
        return pattern

    def ease(self, pattern: Pattern, steps: int, redraw: bool = True) -> Pattern:
        """The pattern after this many tries at moving what is written in it or, if `redraw`, its blocks."""
        strain, movable = self._ease.strain(pattern), bool(pattern.theme or pattern.message)
        for _ in range(steps if redraw or movable else 0):
            if not redraw or (movable and self._random.random() < _MOVES):
                wishes = self._move(pattern)
            else:
                wishes = self._redrawing(pattern, strain)
            other = self._solve(self._wished(wishes), _WINDOW_CONFLICTS, _WINDOW_CUTS)[0] if wishes else None
            if other and (less := self._ease.strain(other)).sum() < strain.sum():
                pattern, strain = other, less
        return pattern

    def _redrawing(self, pattern: Pattern, strain: Floats) -> list[Fact]:
        """The wishes that change one site and free a window round it, most often where the strain is."""
        random, rules = self._random, self.rules
        odds = np.sqrt(strain.ravel()) + 1e-12
        row, column = rules.cells[random.choice(len(odds), p=odds / odds.sum())]
        tall, wide = random.integers(2, 6, 2).tolist()
        offsets = {
            (r, c): (abs(r / rules.scale - row), abs(c / rules.scale - column)) for r, c in rules.sites
        }
        window = [at for at, (down, across) in offsets.items() if down <= tall and across <= wide]
        sites = [at for at in window if pattern.blocks[at]]
        if not sites or random.random() >= 0.4:
            sites = [at for at in window if sum(offsets[at]) < 1]
        (drawn,) = rules.as_drawn(pattern.blocks, [sites[random.integers(len(sites))]])
        return [-drawn, *pattern.message, *self._held(pattern, window)]

    def _move(self, pattern: Pattern) -> list[Fact]:
        """The wishes that keep the blocks and move the message, or a theme entry if it fits elsewhere."""
        random, placing = self._random, self.rules.placing
        if self.rules.message and (not self.rules.theme or random.random() < 0.5):
            return [self._random_start(pattern), *self._held(pattern, ())]
        word = self.rules.theme[int(random.integers(len(self.rules.theme)))]
        lines = {
            placing.line(slot.cells) for slot in pattern.grid.slots if slot.cells in placing.places[word]
        }
        if not (others := sorted(lines - {placing.line(pattern.theme[word])})):
            return []
        return [self._lines[word][random.choice(others)], *self._held(pattern, ())]

    def _random_start(self, pattern: Pattern | None = None) -> Fact:
        assert self.rules.message
        starts = self.rules.message.open_starts(pattern.grid) if pattern else self.rules.message.starts
        return starts[self._random.integers(len(starts))]

    def _random_line(self, word: str) -> Fact:
        lines = self._lines[word]
        odds = np.array([line != -ALWAYS for line in lines], float)
        if self.rules.style.name == "themeless":
            # Most stacks lie along an edge, and the first seed is the one to show off, at the top.
            height = self.rules.height
            for edge in (slice(3), slice(height - 3, height + 3), slice(-3, None)):
                odds[edge] *= 4
            odds[:3] *= 20 if word == self.rules.theme[0] else 1
        return lines[self._random.choice(len(lines), p=odds / odds.sum())]

    def _held(self, pattern: Pattern, window: Collection[Position]) -> list[Fact]:
        free = {self.rules.block(*at) for at in window}
        return sorted(
            {fact for fact in self.rules.as_drawn(pattern.blocks, self.rules.sites) if abs(fact) not in free}
        )

    def _random_wishes(self) -> list[Fact]:
        """In falling order of importance."""
        random, rules = self._random, self.rules
        wishes = [self._random_line(word) for word in rules.theme]
        wishes += [self._random_start()] if rules.message else []
        cells = rules.sites
        if rules.style.name == "british":
            # Most published lattices have entries along the edges; some start one row or column in.
            down, across = (random.random(2) < (0 if rim_is_unchecked(rules) else 0.8)).tolist()
            # The rules carry a wish for one corner of a lattice through the whole of it.
            r, c = 2 + down, 2 + across
            if r + 1 < rules.height and c + 1 < rules.width:
                wishes[:0] = [
                    rules.block(r, c),
                    -rules.block(r - 1, c),
                    -rules.block(r - 1, c - 1),
                    -rules.block(r, c - 1),
                ]
            cells = [(r, c) for r, c in cells if (r % 2, c % 2) != (down, across)] or cells
        for index in random.choice(len(cells), 1 + len(cells) // _CELLS_PER_WISH).tolist():
            wishes.append(rules.block(*cells[index]))
        return list(dict.fromkeys(wishes))

    def _wished(self, wishes: Iterable[Fact]) -> list[Origin]:
        return [*self._kept, *(self._wishes[fact] for fact in wishes)]

    def _solve(
        self, on: Iterable[Origin], conflicts: int, rounds: int = sys.maxsize
    ) -> tuple[Pattern | None, Collection[Origin] | None]:
        """A pattern; or else those of the origins `on` that rule one out; or neither, if undecided."""
        off = self._guarded.difference(on)
        for _ in range(rounds):
            self._calls += 1
            if not (verdict := self._session.solve(conflicts, off)):
                return None, None if verdict is None else set(self._session.core)
            pattern = self.rules.pattern(self._session.solution)
            cuts = self.rules.cuts(pattern.blocks) or self._dead(pattern)
            cuts = cuts or [cut for cut in self._looks.cuts(pattern.blocks) if cut.origin not in off]
            if not cuts:
                return pattern, None
            self.add(cuts)
        return None, None

    def _dead(self, pattern: Pattern) -> list[Clause]:
        """Against each slot in which the known letters leave no word."""
        dead = self._ease.dead_slots(pattern) if pattern.letters else ()
        cuts = [self.rules.without_slots([slot], blamed, pattern, LEARNT) for slot, blamed in dead]
        self.dead_slots += len(cuts)
        return cuts
