"""A model with a variable for each cell that may be a block, and the terms that rules about it use.

A fact is a signed integer, as in DIMACS, that stands for one of the model's literals. Cells that the
symmetry ties share a fact, so a rule is stated for every cell and reaches the model once for each orbit.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from xwsat.model.constraints import Clause, Linear, Literal, Origin, Solution, Term
from xwsat.model.model import Model
from xwsat.puzzle.grid import Position
from xwsat.puzzle.style import Style

T = TypeVar("T")
Fact = int
Blocks = NDArray[np.bool_]  # a pattern: true where there is a block

ALWAYS: Fact = 1
DEFINITION = Origin("definition")
_NO, _YES = np.array([0]), np.array([1])


class PatternModel:
    def __init__(self, height: int, width: int, style: Style) -> None:
        self.height, self.width, self.style = height, width, style
        self.model = Model()
        self.cells = [(r, c) for r in range(height) for c in range(width)]
        self._literals: dict[Fact, Literal] = {}
        self._stated: set[tuple[frozenset[Fact], Origin]] = set()
        self._conjunctions: dict[frozenset[Fact], Fact] = {}
        self.model.require(self._literals[self.flag("always")], DEFINITION)
        self._blocks: dict[Position, Fact] = {}
        for r, c in self.cells:
            if (r, c) not in self._blocks:
                fact = self.flag(f"block r{r + 1}c{c + 1}")
                self._blocks |= dict.fromkeys(style.images((r, c), height, width), fact)
                self.model.outputs.append(self._literals[fact].variable)
        self._variables = np.array([self._literals[self._blocks[at]].variable for at in self.cells])

    def flag(self, name: str) -> Fact:
        variable = self.model.variable(2, name)
        return self.fact(Literal(variable, _YES), Literal(variable, _NO))

    def fact(self, literal: Literal, opposite: Literal | None = None) -> Fact:
        fact = len(self._literals) // 2 + 1
        self._literals[fact], self._literals[-fact] = literal, opposite or ~literal
        return fact

    def block(self, r: int, c: int) -> Fact:
        """The cell is a block. So is everything outside the grid."""
        return self._blocks.get((r, c), ALWAYS)

    def lines(self) -> Iterator[list[Fact]]:
        """The blocks of each row and then each column, with the outside at both ends.

        Lines that the symmetry ties come out equal, so that they share their conjunctions.
        """
        rows = ([self.block(r, c) for c in range(-1, self.width + 1)] for r in range(self.height))
        columns = ([self.block(r, c) for r in range(-1, self.height + 1)] for c in range(self.width))
        return (min(line, line[::-1]) for line in (*rows, *columns))

    def rectangles(self, height: int, width: int) -> Iterator[list[Fact]]:
        """The blocks of each rectangle of this shape in the grid."""
        for top in range(self.height - height + 1):
            for left in range(self.width - width + 1):
                yield [self.block(top + r, left + c) for r in range(height) for c in range(width)]

    def slot(self, cells: Sequence[Position]) -> list[Fact]:
        """The facts that together make these cells a slot."""
        (top, left), (bottom, right) = cells[0], cells[-1]
        down, across = int(bottom > top), int(right > left)
        ends = [self.block(top - down, left - across), self.block(bottom + down, right + across)]
        return [*ends, *(-self.block(*at) for at in cells)]

    def all_of(self, facts: Iterable[Fact]) -> Fact:
        """A fact that is equivalent to their conjunction."""
        parts = frozenset(facts) - {ALWAYS}
        if -ALWAYS in parts or any(-part in parts for part in parts):
            return -ALWAYS
        if len(parts) <= 1:
            return next(iter(parts), ALWAYS)
        if parts not in self._conjunctions:
            whole = self._conjunctions[parts] = self.flag("all of")
            self.forbid([-whole, *parts], DEFINITION)
            for part in parts:
                self.forbid([whole, -part], DEFINITION)
        return self._conjunctions[parts]

    def any_of(self, facts: Iterable[Fact]) -> Fact:
        return -self.all_of(-fact for fact in facts)

    def nogood(self, facts: Iterable[Fact], origin: Origin) -> Clause:
        """The clause that says that the facts do not all hold."""
        return Clause(tuple(self._literals[-fact] for fact in sorted(set(facts) - {ALWAYS})), origin)

    def forbid(self, facts: Iterable[Fact], origin: Origin) -> None:
        parts = frozenset(facts) - {ALWAYS}
        impossible = -ALWAYS in parts or any(-part in parts for part in parts)
        if not impossible and (parts, origin) not in self._stated:
            self._stated.add((parts, origin))
            self.model.add(self.nogood(parts, origin))

    def terms(self, facts: Iterable[Fact]) -> list[Term]:
        """Terms that add up to the number of these flags that hold."""
        counts = Counter(fact for fact in facts if fact != -ALWAYS)
        return [
            Term(self._literals[fact].variable, np.array([0, times] if fact > 0 else [times, 0]))
            for fact, times in counts.items()
        ]

    def at_most(self, limit: int, facts: Iterable[Fact], origin: Origin) -> None:
        terms = self.terms(facts)
        if limit < sum(int(term.weights.max()) for term in terms):
            self.model.add(Linear(tuple(terms), None, limit, origin))

    def decode(self, solution: Solution) -> Blocks:
        blocks: Blocks = (solution[self._variables] == 1).reshape(self.height, self.width)
        return blocks

    def as_drawn(self, blocks: Blocks, cells: Iterable[Position]) -> list[Fact]:
        """The facts that say that these cells are as in `blocks`."""
        return [self.block(*at) if blocks[at] else -self.block(*at) for at in cells]


def windows(line: Sequence[T], length: int) -> Iterator[Sequence[T]]:
    return (line[start : start + length] for start in range(len(line) - length + 1))


def runs(line: Sequence[Fact], length: int, *, or_more: bool = False) -> Iterator[list[Fact]]:
    """For each place in a line, the facts that start a run of this many white cells there."""
    for window in windows(line, length + 2):
        yield [window[0], *(-block for block in window[1:-1]), ALWAYS if or_more else window[-1]]
