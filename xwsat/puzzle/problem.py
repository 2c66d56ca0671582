"""A grid, a word list and the requirements: all that decides which fills exist."""

from dataclasses import dataclass, field

from xwsat.errors import InputError
from xwsat.puzzle.grid import Grid, describe
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList


@dataclass(frozen=True)
class Problem:
    grid: Grid
    words: WordList
    requirements: Requirements = field(default_factory=Requirements)

    def __post_init__(self) -> None:
        covered = {position for slot in self.grid.slots for position in slot.cells}
        for position, cell in self.grid.cells():
            if not (cell.block or cell.letters or cell.optional or position in covered):
                raise InputError(f"the empty cell at {describe(position)} is in no slot")
