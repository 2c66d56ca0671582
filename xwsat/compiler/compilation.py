"""A model, and which of its variables stand for which cells and slots."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field

import numpy as np

from xwsat.model.constraints import Ints, Literal, Solution, Table, Term
from xwsat.model.model import Model
from xwsat.puzzle.grid import Grid, Position, Slot
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.wordlist import WordList, Words


@dataclass(frozen=True, eq=False)
class OpenSlot:
    """A slot that the solver fills. The table's rows are `words.rows`."""

    slot: Slot
    table: Table
    words: Words


@dataclass(eq=False)
class Compilation:
    problem: Problem
    words: WordList  # the problem's, with every letter and word that the model needs
    model: Model = field(default_factory=Model)
    letters: dict[Position, tuple[int, ...]] = field(default_factory=dict)  # several for a rebus
    slots: list[OpenSlot] = field(default_factory=list)

    def takes(self, slot: OpenSlot, words: Iterable[str]) -> Literal:
        """The slot's entry is one of `words`."""
        rows = (self.words.find(word) for word in words if len(word) == len(slot.table.scope))
        return Literal.of(slot.table.row, (row for row in rows if row is not None))

    def terms(self, weigh: Callable[[Words], Ints]) -> list[Term]:
        """For each open slot, the weight that `weigh` gives its entry."""
        weights = {words: weigh(words) for words in {slot.words for slot in self.slots}}
        return [Term(slot.table.row, weights[slot.words]) for slot in self.slots]

    def decode(self, solution: Solution) -> Grid:
        values = np.asarray(solution).tolist()
        return self.problem.grid.with_letters(
            {
                position: "".join(self.words.alphabet[values[variable]] for variable in variables)
                for position, variables in self.letters.items()
            }
        )
