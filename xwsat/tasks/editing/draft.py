"""A grid that a constructor is still working on, and the problems that it poses."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property

from xwsat.puzzle.fill import Fill
from xwsat.puzzle.grid import Grid, Position, Slot
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList
from xwsat.tasks.editing.class_rules import ClassRules
from xwsat.tasks.stats import entry_breaches


@dataclass(frozen=True)
class Draft:
    """A letter is in ink, which no search changes, or in pencil, which a search wrote and may write again."""

    grid: Grid
    words: WordList
    requirements: Requirements = field(default_factory=Requirements)
    pencil: frozenset[Position] = frozenset()
    locked: frozenset[Position] = frozenset()  # ink that stays even when its entry is replaced
    picked: frozenset[Position] = frozenset()  # ink that came with a word from the list, and was not typed

    @classmethod
    def afresh(cls, grid: Grid, words: WordList, requirements: Requirements) -> "Draft":
        """With every letter in pencil."""
        return cls(grid, words, requirements, frozenset(at for at, cell in grid.cells() if cell.letters))

    @cached_property
    def stale(self) -> frozenset[Position]:
        """The pencil letters of entries that later changes have made wrong, which must not pass as given."""
        breaches = entry_breaches(Fill.of(self.grid, self.words).entries, self.requirements)
        wrong = self.pencil.intersection(at for breach in breaches for at in breach.cells)
        rest = self._class_rules(self.grid.with_letters(dict.fromkeys(wrong, "")))
        return wrong | self.pencil.intersection(at for entry in rest.offenders() for at in entry.slot.cells)

    def _class_rules(self, grid: Grid) -> ClassRules:
        return ClassRules(grid, self.words, self.requirements, self.pencil)

    @cached_property
    def standing(self) -> Grid:
        return self.grid.with_letters(dict.fromkeys(self.stale, ""))

    def problem(self, erased: Collection[Position] = ()) -> Problem:
        """The grid as it stands, less these letters and the stale ones."""
        grid = self.standing.with_letters(dict.fromkeys(erased, ""))
        return Problem(grid, self.words, self._class_rules(grid).for_the_open_slots())

    def ink_problem(self) -> Problem:
        """With all the pencil free. Only what this has no fill for is called dead or unfillable."""
        return self.problem(self.pencil)

    def problem_for(self, slot: Slot) -> Problem:
        """Where the slot's candidates come from. A whole entry gives way to its replacements."""
        return (self.loosened(slot) if self.grid.typed(slot) else self).ink_problem()

    def loosened(self, slot: Slot) -> "Draft":
        """With the entry in pencil, but for the letters that its replacement must keep."""
        return self.with_pencil({at for at in slot.cells if self.grid[at].letters} - self.held(slot).keys())

    def with_pencil(self, cells: Collection[Position]) -> "Draft":
        return replace(self, pencil=self.pencil.union(cells), picked=self.picked.difference(cells))

    def held(self, slot: Slot) -> dict[Position, str]:
        """The letters of an entry that its replacement must keep, and why.

        Letters typed among pencil or picked ones say what any word there should have. In an entry that was
        typed whole they say no more than the word does.
        """
        ink = [at for at in slot.cells if self.grid[at].letters and at not in self.pencil]
        held = {at: "a rebus" for at in ink if len(self.grid[at].letters) > 1}
        for other in self.grid.slots:
            if other != slot and self.grid.typed(other) and self.pencil.isdisjoint(other.cells):
                held |= {at: f"in ink in {other.name}" for at in ink if at in other.cells}
        held |= {at: "locked" for at in ink if at in self.locked}
        typed = set(ink) - self.picked - held.keys()
        typed_whole = len(typed) + len(held) == len(slot.cells)
        return held if typed_whole else held | dict.fromkeys(typed, "typed in")

    def ink_round(self, slot: Slot) -> list[set[Position]]:
        """The ink that could make way for another word in the slot, with the user's consent.

        First come the words that were picked from the list, and then also the slot's own typed letters.
        Locks and rebuses stay, as do the other entries that the solver could not write again.
        """
        entries = Fill.of(self.grid, self.words).entries
        others = tuple(entry for entry in entries if entry.slot != slot)
        theme = self.requirements.theme_words
        staying = set(self.locked)
        staying.update(at for at, cell in self.grid.cells() if len(cell.letters) > 1)
        staying.update(at for entry in others if entry.word in theme for at in entry.slot.cells)
        staying.update(at for breach in entry_breaches(others, self.requirements) for at in breach.cells)
        picks = set(self.picked) - staying
        typed = set(slot.cells) - self.pencil - self.picked - staying
        stages = [picks] if picks else []
        if typed:
            stages.append(picks | typed)
        return stages

    def with_ink_of(self, earlier: "Draft") -> "Draft":
        """With the entries in ink again that were so in the earlier draft, and have not changed."""
        same = [slot for slot in self.grid.slots if self.grid.typed(slot) == earlier.grid.typed(slot)]
        was_ink = [
            slot for slot in same if earlier.grid.typed(slot) and earlier.pencil.isdisjoint(slot.cells)
        ]
        ink = {at for slot in was_ink for at in slot.cells}
        return replace(self, pencil=self.pencil - ink, picked=self.picked | (earlier.picked & ink))

    def with_grid(self, grid: Grid) -> "Draft":
        """The ink that the new grid keeps stays ink, and its other letters are pencil."""
        written = {at for at, cell in grid.cells() if cell.letters}
        ink = {at for at in written - self.pencil if grid[at].letters == self.grid[at].letters}
        pencil = frozenset(written - ink)
        return replace(self, grid=grid, pencil=pencil, locked=self.locked & ink, picked=self.picked & ink)

    def with_ink_repaired(self, ink: Grid) -> "Draft":
        """The draft for a repair of `ink_problem`, with the pencil of every cell that is still open."""
        pencil = {at: self.standing[at].letters for at in self.pencil if not ink[at].block}
        return self.with_grid(ink.with_letters(pencil))

    def with_theme_locked(self) -> "Draft":
        theme = self.requirements.theme_words
        cells = {at for slot in self.grid.slots if self.grid.typed(slot) in theme for at in slot.cells}
        return replace(self, pencil=self.pencil - cells, locked=self.locked | cells)
