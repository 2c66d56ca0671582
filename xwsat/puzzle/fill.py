"""A filled grid and its entries."""

from dataclasses import dataclass

from xwsat.puzzle.grid import Grid, Slot
from xwsat.puzzle.wordlist import WordList


@dataclass(frozen=True)
class Entry:
    slot: Slot
    word: str
    score: float | None  # None for an entry that was given and is in no list


@dataclass(frozen=True)
class Fill:
    grid: Grid
    entries: tuple[Entry, ...]

    @classmethod
    def of(cls, grid: Grid, words: WordList) -> "Fill":
        """The fill that the letters of `grid` spell. A slot with an empty cell has no entry."""
        spelt = ((slot, grid.typed(slot)) for slot in grid.slots)
        return cls(grid, tuple(Entry(slot, word, words.score(word)) for slot, word in spelt if word))
