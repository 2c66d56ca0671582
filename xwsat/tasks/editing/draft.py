"""A grid that a constructor is still working on, and the problems that it poses."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

from xwsat.oracle.rules import word_faults
from xwsat.puzzle.grid import Grid, Position, Slot
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList


@dataclass(frozen=True)
class Draft:
    """A letter is in ink, which no search changes, or in pencil, which a search wrote and may write again."""

    grid: Grid
    words: WordList
    requirements: Requirements = field(default_factory=Requirements)
    pencil: frozenset[Position] = frozenset()
    locked: frozenset[Position] = frozenset()  # ink that stays even when its entry is replaced

    @cached_property
    def stale(self) -> frozenset[Position]:
        """The pencil letters of entries that later changes have made wrong, which must not pass as given."""
        rules = self.requirements
        entries = {slot: word for slot in self.grid.slots if (word := self.grid.typed(slot))}
        uses = Counter(entries.values())
        return self.pencil.intersection(
            at
            for slot, word in entries.items()
            if not self.pencil.isdisjoint(slot.cells)
            and (
                any(word_faults(rules, slot.id, word, self.words.score(word)))
                or (uses[word] > 1 and not rules.allow_repeats)
            )
            for at in slot.cells
        )

    def problem(self, erased: Collection[Position] = ()) -> Problem:
        """The grid as it stands, less these letters and the stale ones."""
        grid = self.grid.with_letters(dict.fromkeys(self.stale.union(erased), ""))
        return Problem(grid, self.words, self.requirements)

    def problem_for(self, slot: Slot) -> Problem:
        """Where the slot's candidates come from. To replace a whole entry, all the pencil may change."""
        if not self.grid.typed(slot):
            return self.problem()
        # Ink typed over a pencil entry says what its next word should have.
        return self.problem(self.loosened(slot).pencil if self.pencil.isdisjoint(slot.cells) else self.pencil)

    def loosened(self, slot: Slot) -> "Draft":
        """With the entry in pencil, but for letters that are locked or that cross a whole entry in ink."""
        held = {
            at
            for other in self.grid.slots
            if other != slot and self.grid.typed(other) and self.pencil.isdisjoint(other.cells)
            for at in other.cells
        }
        loose = {at for at in slot.cells if self.grid[at].letters} - held - self.locked
        return replace(self, pencil=self.pencil | loose)

    def with_grid(self, grid: Grid) -> "Draft":
        """The ink that the new grid keeps stays ink, and its other letters are pencil."""
        written = {at for at, cell in grid.cells() if cell.letters}
        ink = {at for at in written - self.pencil if grid[at].letters == self.grid[at].letters}
        return replace(self, grid=grid, pencil=frozenset(written - ink), locked=self.locked & ink)

    def with_theme_locked(self) -> "Draft":
        theme = self.requirements.theme_words
        cells = {at for slot in self.grid.slots if self.grid.typed(slot) in theme for at in slot.cells}
        return replace(self, pencil=self.pencil - cells, locked=self.locked | cells)
