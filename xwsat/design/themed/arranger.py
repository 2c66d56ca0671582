"""Small changes to an arrangement: a pattern of blocks, with theme words in some of its slots.

The solver draws the blocks, so that they keep the style. It knows nothing of the theme but which slots must
stay, and so each call is quick.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import product
from typing import NamedTuple

import numpy as np

from xwsat.design.model.circuit import FALSE, TRUE, Lit
from xwsat.design.pattern import Pattern
from xwsat.design.solver import PatternSolver
from xwsat.design.strain import StrainEstimator
from xwsat.design.themed.specification import Themed, ThemeSpecification
from xwsat.encode.recipe import Recipe
from xwsat.errors import SolverError
from xwsat.model.constraints import Floats
from xwsat.puzzle.grid import Grid, Position, Slot
from xwsat.puzzle.start import Cells

_TILT = 0.04  # of the strain towards words that score well, so that an easy arrangement has good filler
_CONFLICTS = 200
_LAZY_ROUNDS = 4
_WINDOW_REACH = (2, 7)  # from the centre, in cells
_REMOVE_BLOCK_CHANCE = 0.4  # of a redrawing that starts from one of the window's blocks
_RESIZE_CHANCE = 0.35  # that a word is given a slot of another length, though one of its own is free
_CLEARED_REACH = (1, 3)  # in cells
_MOST_RESIZE = 4  # in cells
_SAME_SLOT_CHANCE = 0.25  # that a word takes the slot of the one that it replaces
_STRAIN_EFFORT = 1e-3  # of one estimate, at 15x15

Seating = dict[str, Cells]  # the slot of each theme word


class Arrangement(NamedTuple):
    bare: Pattern  # with only the typed letters and the message
    pattern: Pattern  # with the theme words too
    strain: Floats  # by cell
    weight: int
    capacity: int  # the weight that the slots could hold, if only their lengths mattered

    @property
    def mean_strain(self) -> float:
        return float(self.strain.mean())


class Arranger:
    def __init__(
        self, specification: ThemeSpecification, recipe: Recipe, random: np.random.Generator
    ) -> None:
        self._specification = specification
        self._random = random
        self._estimator = StrainEstimator(
            specification.fill_words, specification.requirements.min_score, _TILT
        )
        plain = replace(specification.with_required, theme=())
        seed = int(random.integers(2**31))
        self._solver = PatternSolver(plain, self._estimator, recipe, seed, densest=False)
        self._solver.give_up_tier()  # the strictest preferences leave too little room to move
        self._rules = self._solver.rules
        self._typed = plain.start.entries
        self._estimates = 0
        self._weights_by_length: dict[int, list[int]] = defaultdict(list)  # heaviest first
        for word, weight in sorted(specification.weights.items(), key=lambda item: -item[1]):
            self._weights_by_length[len(word)].append(weight)

    @property
    def effort(self) -> float:
        return self._solver.effort + _STRAIN_EFFORT * self._solver.size * self._estimates

    @property
    def size(self) -> float:
        """The effort that a pattern takes, relative to a 15x15."""
        return self._solver.size

    def adopt(self, themed: Themed) -> Arrangement:
        """The arrangement of a filled grid. Any preference that its pattern breaks is given up."""
        solver = self._solver
        as_drawn = self._rules.as_drawn(themed.blocks, self._rules.sites)
        while core := solver.solve(as_drawn, conflicts=None).core:
            solver.give_up(solver.soft_constraints_in(core)[0])
        for course in self._message_courses(themed):
            bare = solver.solve([*as_drawn, *course], conflicts=None).pattern
            if bare is None or not _agrees_with(bare, themed.grid):
                continue
            arrangement = self._arranged(bare, themed.theme)
            if arrangement:
                return arrangement
        raise SolverError("the model of patterns refuses a filled grid, which is a fault in xwsat")

    def _message_courses(self, themed: Themed) -> Iterable[tuple[Lit, ...]]:
        """Each start and direction that the message may have in the grid."""
        message = self._rules.message
        if message is None:
            return [()]
        return product(message.starts_in(themed.grid), (-message.backwards, message.backwards))

    # The changes. Each gives None if its random choices lead nowhere.

    def move_blocks(self, before: Arrangement) -> Arrangement | None:
        """Flips one site and redraws a window round it, most often where the strain is."""
        rules, random = self._rules, self._random
        centre = rules.cells[self._choose(np.sqrt(before.strain.ravel()))]
        window = self._random_window(centre)
        blocks = [at for at in window if before.bare.blocks[at]]
        removes_block = blocks and random.random() < _REMOVE_BLOCK_CHANCE
        candidates = blocks if removes_block else self._window(centre, down=1, across=1)
        flipped = candidates[random.integers(len(candidates))]
        (as_it_is,) = rules.as_drawn(before.bare.blocks, [flipped])
        bare = self._redrawn(before.bare, window, before.pattern.theme, also=[-as_it_is])
        return self._arranged(bare, before.pattern.theme) if bare else None

    def add_word(self, before: Arrangement) -> Arrangement | None:
        seating = before.pattern.theme
        return self._with_word(before.bare, seating, self._unplaced_word(seating))

    def replace_word(self, before: Arrangement) -> Arrangement | None:
        """A word leaves, most often from where the strain is. Another comes in, or the same one elsewhere."""
        seats = before.pattern.theme.items()
        movable = {word: cells for word, cells in seats if self._is_movable(word, cells)}
        if not movable:
            return None
        strains = [np.mean([before.strain[at] for at in cells]) for cells in movable.values()]
        leaver, vacated = list(movable.items())[self._choose(np.array(strains))]
        emptied = (vacated, self._partner(vacated))
        seating = {word: cells for word, cells in before.pattern.theme.items() if cells not in emptied}
        if leaver in self._specification.required:
            return self._with_word(before.bare, seating, leaver)
        if self._random.random() < _SAME_SLOT_CHANCE:
            newcomer = self._unplaced_word(before.pattern.theme, len(vacated))
            return self._seated(before.bare, seating, newcomer, vacated) if newcomer else None
        return self._with_word(before.bare, seating, self._unplaced_word(seating))

    def clear_window(self, before: Arrangement) -> Arrangement:
        """The words near a random cell leave, and those near its images, whose blocks they hold too."""
        rules = self._rules
        row, column = rules.cells[self._random.integers(len(rules.cells))]
        reach = self._random.integers(*_CLEARED_REACH, endpoint=True)
        near = [(r, c) for r, c in rules.cells if max(abs(r - row), abs(c - column)) <= reach]
        images = {image for at in near for image in rules.style.images(at, rules.height, rules.width)}
        seating = before.pattern.theme
        staying = set()
        for word, cells in seating.items():
            must_stay = word in self._specification.required or not self._is_movable(word, cells)
            if must_stay or images.isdisjoint(cells):
                staying.add(cells)
        staying |= set(map(self._partner, staying))
        kept = {word: cells for word, cells in seating.items() if cells in staying}
        return self._arranged(before.bare, kept) or before

    # Words.

    def _is_movable(self, word: str, cells: Cells) -> bool:
        """It is not typed in, and runs through no rebus."""
        return cells not in self._typed and len(cells) == len(word)

    def _partner(self, cells: Cells) -> Cells:
        """The slot that must hold a theme word if this one does: itself, unless theme words go in pairs."""
        if not self._specification.requirements.symmetric_theme:
            return cells
        opposite = self._specification.style.partner(cells, self._rules.height, self._rules.width)
        return cells if opposite in self._typed else opposite

    def _unplaced_word(self, placed: Iterable[str], length: int | None = None) -> str | None:
        """The heavier, the likelier."""
        weights, taken = self._specification.weights, set(placed)
        words = [word for word in weights if word not in taken and length in (None, len(word))]
        return words[self._choose(np.array([weights[word] for word in words]))] if words else None

    def _with_word(self, bare: Pattern, seating: Seating, word: str | None) -> Arrangement | None:
        """The word takes a free slot whose letters suit it. The solver resizes that, if need be."""
        if word is None:
            return None
        letters = self._letters(bare, seating) or {}
        exact: list[Cells] = []
        resized: list[tuple[Cells, Cells]] = []
        for slot, cells in self._places(bare, seating, len(word)):
            if all(letters.get(at, letter) == letter for at, letter in zip(cells, word, strict=True)):
                if slot == cells:
                    exact.append(cells)
                else:
                    resized.append((slot, cells))
        if resized and (not exact or self._random.random() < _RESIZE_CHANCE):
            slot, cells = resized[self._random.integers(len(resized))]
            return self._seated_by_resizing(bare, seating, word, slot, cells)
        if exact:
            return self._seated(bare, seating, word, exact[self._random.integers(len(exact))])
        return None

    def _seated_by_resizing(
        self, bare: Pattern, seating: Seating, word: str, slot: Cells, cells: Cells
    ) -> Arrangement | None:
        """The blocks round one end of the slot are redrawn, so that it has just these cells."""
        new_end = cells[-1] if cells[0] == slot[0] else cells[0]
        redrawn = self._redrawn(bare, self._random_window(new_end), seating | {word: cells})
        return self._seated(redrawn, seating, word, cells) if redrawn else None

    def _places(self, bare: Pattern, seating: Seating, length: int) -> Iterator[tuple[Cells, Cells]]:
        """Each free slot, with each run of so many cells that shares an end with it."""
        taken = {*seating.values(), *self._typed}
        for slot in self._theme_slots(bare):
            is_down = slot.direction == "D"
            if slot.cells in taken or abs(len(slot.cells) - length) > _MOST_RESIZE:
                continue
            (row, column), (last_row, last_column) = slot.cells[0], slot.cells[-1]
            first, last = (row, last_row) if is_down else (column, last_column)
            side = self._rules.height if is_down else self._rules.width
            for start in sorted({first, last + 1 - length}):
                if 0 <= start <= side - length:
                    along = range(start, start + length)
                    yield slot.cells, tuple((index, column) if is_down else (row, index) for index in along)

    def _seated(self, bare: Pattern, seating: Seating, word: str, cells: Cells) -> Arrangement | None:
        """With the word in this slot, and another opposite it if theme words go in pairs."""
        seating = seating | {word: cells}
        partner = self._partner(cells)
        if partner not in seating.values():
            other = self._unplaced_word(seating, len(word))
            if other is None:
                return None
            seating[other] = partner
        return self._arranged(bare, seating)

    def _letters(self, bare: Pattern, seating: Seating) -> dict[Position, str] | None:
        """All that are known; None if two differ in a cell, or one is not among its cell's choices."""
        letters = dict(bare.letters)
        for word, cells in seating.items():
            if not self._is_movable(word, cells):
                continue
            for at, letter in zip(cells, word, strict=True):
                choices = bare.start[at].choices
                if letters.setdefault(at, letter) != letter or (choices and letter not in choices):
                    return None
        return letters

    def _arranged(self, bare: Pattern, seating: Seating) -> Arrangement | None:
        specification = self._specification
        letters = self._letters(bare, seating)
        if letters is None or not all(word in seating for word in specification.required):
            return None
        pattern = replace(bare, theme=seating, letters=letters)
        self._estimates += 1
        weight = sum(specification.weights[word] for word in seating)
        return Arrangement(bare, pattern, self._estimator.strain(pattern), weight, self._capacity(bare))

    def _capacity(self, bare: Pattern) -> int:
        slots = Counter(len(slot.cells) for slot in self._theme_slots(bare))
        return sum(sum(self._weights_by_length[length][:count]) for length, count in slots.items())

    def _theme_slots(self, bare: Pattern) -> list[Slot]:
        """Those that run a way in which a theme word may."""
        allows_down = self._specification.style.allows_down
        return [slot for slot in bare.grid.slots if allows_down or slot.direction == "A"]

    # Blocks.

    def _random_window(self, centre: Position) -> list[Position]:
        down, across = self._random.integers(*_WINDOW_REACH, size=2, endpoint=True).tolist()
        return self._window(centre, down, across)

    def _window(self, centre: Position, down: int, across: int) -> list[Position]:
        """The sites within so many cells of the centre."""
        scale = self._rules.scale
        row, column = scale * centre[0], scale * centre[1]
        rows = range(row - scale * down, row + scale * down + 1)
        columns = range(column - scale * across, column + scale * across + 1)
        return [(r, c) for r, c in self._rules.sites if r in rows and c in columns]

    def _redrawn(
        self, bare: Pattern, window: list[Position], seating: Seating, also: Iterable[Lit] = ()
    ) -> Pattern | None:
        """A pattern that differs only in the window, and has a slot for each of these words."""
        wanted = {*also, *(lit for cells in seating.values() for lit in self._rules.slot(cells))} - {TRUE}
        if FALSE in wanted or any(-lit in wanted for lit in wanted):
            return None
        held = [lit for lit in self._solver.holding(bare, but=window) if -lit not in wanted]
        return self._solver.solve([*wanted, *held, *bare.message], _CONFLICTS, _LAZY_ROUNDS).pattern

    def _choose(self, odds: Floats) -> int:
        """An index, in proportion to its odds. Evenly, if they are all 0."""
        odds = odds + 1e-12
        return int(self._random.choice(len(odds), p=odds / odds.sum()))


def _agrees_with(pattern: Pattern, filled: Grid) -> bool:
    return all(filled[at].letters == letters for at, letters in pattern.letters.items())
