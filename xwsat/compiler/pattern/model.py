"""A model with a variable for each cell that may be a block, and the terms that rules about it use.

A fact is a signed integer, as in DIMACS, that stands for one of the model's literals. Cells that the
symmetry ties share a fact, so a rule is stated for every cell and reaches the model once for each orbit.

A barred grid is drawn at twice the scale, where a bar is a block between two cells. So symmetry,
connectivity and the search are the same for every style.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import TypeVar

import numpy as np

from xwsat.compiler.pattern.drawing import Blocks
from xwsat.model.constraints import Clause, Linear, Literal, Origin, Solution, Term
from xwsat.model.model import Model
from xwsat.puzzle.grid import Position
from xwsat.puzzle.style import Style

T = TypeVar("T")
Fact = int

ALWAYS: Fact = 1
DEFINITION = Origin("definition")
_NO, _YES = np.array([0]), np.array([1])


class PatternModel:
    def __init__(self, height: int, width: int, style: Style) -> None:
        self.height, self.width, self.style = height, width, style
        self.model = Model()
        self.cells = [(r, c) for r in range(height) for c in range(width)]
        self.scale = scale = 2 if style.name == "barred" else 1
        self.shape = rows, columns = scale * (height - 1) + 1, scale * (width - 1) + 1
        self._literals: dict[Fact, Literal] = {}
        self._stated: set[tuple[frozenset[Fact], Origin]] = set()
        self._conjunctions: dict[frozenset[Fact], Fact] = {}
        self.model.require(self._literals[self.flag("always")], DEFINITION)
        self._blocks: dict[Position, Fact] = {}
        drawing = list(product(range(rows), range(columns)))
        # Where the solver chooses between a block and none.
        self.sites = [(r, c) for r, c in drawing if scale == 1 or (r + c) % 2]
        for r, c in self.sites:
            if (r, c) not in self._blocks:
                fact = self.flag(f"block r{r + 1}c{c + 1}")
                self._blocks |= dict.fromkeys(style.images((r, c), rows, columns), fact)
                self.model.outputs.append(self._literals[fact].variable)
        for r, c in drawing:
            self._blocks.setdefault((r, c), ALWAYS if r % 2 else -ALWAYS)
        literals = [self._literals[self._blocks[at]] for at in drawing]
        self._variables = np.array([literal.variable for literal in literals])
        self._values = np.array([literal.values[0] for literal in literals])

    def flag(self, name: str) -> Fact:
        variable = self.model.variable(2, name)
        return self.fact(Literal(variable, _YES), Literal(variable, _NO))

    def fact(self, literal: Literal, opposite: Literal | None = None) -> Fact:
        fact = len(self._literals) // 2 + 1
        self._literals[fact], self._literals[-fact] = literal, opposite or ~literal
        return fact

    def block(self, r: int, c: int) -> Fact:
        """This place in the drawing is a block. So is everything outside it."""
        return self._blocks.get((r, c), ALWAYS)

    def white(self, cell: Position) -> Fact:
        return -self.block(self.scale * cell[0], self.scale * cell[1])

    def beside(self, cell: Position, down: int, right: int) -> Fact:
        """A block, a bar or the edge lies on this side of the cell."""
        return self.block(self.scale * cell[0] + down, self.scale * cell[1] + right)

    def shut(self, cell: Position, *, down: bool) -> Fact:
        """No down entry, or else no across one, goes through the cell."""
        y, x = (1, 0) if down else (0, 1)
        return self.all_of([self.beside(cell, y, x), self.beside(cell, -y, -x)])

    def rows_and_columns(self) -> Iterator[tuple[list[Position], bool]]:
        """The cells of each line of the grid, and whether it runs down."""
        rows, columns = range(self.height), range(self.width)
        yield from (([(r, c) for c in columns], False) for r in rows)
        yield from (([(r, c) for r in rows], True) for c in columns)

    def lines(self) -> Iterator[list[Fact]]:
        """The sites of each row and then each column, with the outside at both ends.

        Lines that the symmetry ties come out equal, so that they share their conjunctions.
        """
        (height, width), step = self.shape, self.scale
        rows = ([self.block(r, c) for c in range(-1, width + 1, step)] for r in range(0, height, step))
        columns = ([self.block(r, c) for r in range(-1, height + 1, step)] for c in range(0, width, step))
        return (min(line, line[::-1]) for line in (*rows, *columns))

    def runs(self, length: int, *, or_more: bool = False) -> Iterator[list[Fact]]:
        """For each place in the grid, the facts that start a run of this many cells there."""
        return (run for line in self.lines() for run in runs(line, length + 1 - self.scale, or_more=or_more))

    def entries(self, length: int, *, or_more: bool = False) -> list[Fact]:
        """As many of these hold as there are entries of this length."""
        return [self.all_of(run) for run in self.runs(length, or_more=or_more)]

    def rectangles(self, height: int, width: int) -> Iterator[list[Fact]]:
        """The blocks of each rectangle of this shape in the grid."""
        for top in range(self.height - height + 1):
            for left in range(self.width - width + 1):
                yield [self.block(top + r, left + c) for r in range(height) for c in range(width)]

    def slot(self, cells: Sequence[Position]) -> list[Fact]:
        """The facts that together make these cells a slot."""
        top, left, bottom, right = (self.scale * index for index in (*cells[0], *cells[-1]))
        down, across = int(bottom > top), int(right > left)
        ends = [self.block(top - down, left - across), self.block(bottom + down, right + across)]
        return [*ends, *(-self.block(*at) for at in product(range(top, bottom + 1), range(left, right + 1)))]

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

    def tallies(
        self, line: Sequence[Position], down: bool, counted: Sequence[Fact], most: int
    ) -> list[list[Fact]]:
        """For each cell of a line and each n up to `most`: n or more of its run, so far, are counted."""
        tallies = [[ALWAYS, *[-ALWAYS] * most]]
        for cell, counts in zip(line, counted, strict=True):
            joined = -self.beside(cell, -down, down - 1)
            before = [ALWAYS, *(self.all_of([joined, fact]) for fact in tallies[-1][1:])]
            more = (self.any_of([had, self.all_of([counts, fewer])]) for fewer, had in pairwise(before))
            tallies.append([ALWAYS, *more])
        return tallies[1:]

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

    def holds(self, fact: Fact, solution: Solution) -> bool:
        return self._literals[fact].holds(solution)

    def decode(self, solution: Solution) -> Blocks:
        blocks: Blocks = (solution[self._variables] == self._values).reshape(self.shape)
        return blocks

    def as_drawn(self, blocks: Blocks, sites: Iterable[Position]) -> list[Fact]:
        """The facts that say that these sites are as in `blocks`."""
        return [self.block(*at) if blocks[at] else -self.block(*at) for at in sites]


def windows(line: Sequence[T], length: int) -> Iterator[Sequence[T]]:
    return (line[start : start + length] for start in range(len(line) - length + 1))


def runs(line: Sequence[Fact], length: int, *, or_more: bool = False) -> Iterator[list[Fact]]:
    """For each place in a line, the facts that start a run of this many white cells there."""
    for window in windows(line, length + 2):
        yield [window[0], *(-block for block in window[1:-1]), ALWAYS if or_more else window[-1]]
