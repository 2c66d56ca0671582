"""A variable for each place that may hold a block, and literals for the shapes that rules speak of.

Positions are of two sorts. A *cell* is in the grid, and a *site* is in the drawing (see `pattern.py`). They
differ only in a barred grid. Sites that the symmetry ties share one variable.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise, product
from typing import NamedTuple, TypeVar

import numpy as np

from xwsat.design.model.circuit import FALSE, TRUE, Circuit, Lit
from xwsat.design.pattern import Blocks
from xwsat.model.constraints import Solution
from xwsat.puzzle.grid import Position
from xwsat.puzzle.style import Style

T = TypeVar("T")


class Line(NamedTuple):
    """A row or a column."""

    cells: list[Position]
    down: bool


class Geometry(Circuit):
    def __init__(self, height: int, width: int, style: Style) -> None:
        super().__init__()
        self.height = height
        self.width = width
        self.style = style
        self.cells = list(product(range(height), range(width)))
        self.scale = 2 if style.name == "barred" else 1
        self.shape = self.scale * (height - 1) + 1, self.scale * (width - 1) + 1  # of the drawing
        drawing = list(product(range(self.shape[0]), range(self.shape[1])))
        # The solver chooses at every cell or, in a barred grid, between every two cells.
        self.sites = [(r, c) for r, c in drawing if self.scale == 1 or (r + c) % 2]
        self._blocks = self._block_variables()
        for r, c in drawing:  # the cells of a barred grid are white, and their corners are solid
            self._blocks.setdefault((r, c), TRUE if r % 2 else FALSE)
        literals = [self.literal(self._blocks[at]) for at in drawing]
        self._variables = np.array([literal.variable for literal in literals])
        self._block_values = np.array([literal.values[0] for literal in literals])

    def _block_variables(self) -> dict[Position, Lit]:
        blocks: dict[Position, Lit] = {}
        for r, c in self.sites:
            if (r, c) not in blocks:
                block = self.boolean(f"block r{r + 1}c{c + 1}")
                blocks |= dict.fromkeys(self.style.images((r, c), *self.shape), block)
                self.model.outputs.append(self.literal(block).variable)
        return blocks

    def block(self, r: int, c: int) -> Lit:
        """The drawing has a block here. Everything outside it counts as one."""
        return self._blocks.get((r, c), TRUE)

    def white(self, cell: Position) -> Lit:
        return -self.block(self.scale * cell[0], self.scale * cell[1])

    def stop_before(self, cell: Position, down: bool) -> Lit:
        """A block, a bar or the edge lies just above the cell, or else just left of it."""
        return self._stop(cell, down, -1)

    def stop_after(self, cell: Position, down: bool) -> Lit:
        return self._stop(cell, down, 1)

    def _stop(self, cell: Position, down: bool, step: int) -> Lit:
        r, c = self.scale * cell[0], self.scale * cell[1]
        return self.block(r + step, c) if down else self.block(r, c + step)

    def no_entry(self, cell: Position, *, down: bool) -> Lit:
        """No down entry, or else no across one, goes through the cell."""
        return self.all_of([self.stop_after(cell, down), self.stop_before(cell, down)])

    def slot(self, cells: Sequence[Position]) -> list[Lit]:
        """The literals that together make these cells a slot."""
        top, left, bottom, right = (self.scale * index for index in (*cells[0], *cells[-1]))
        down = bottom > top
        inside = product(range(top, bottom + 1), range(left, right + 1))
        ends = [self.stop_before(cells[0], down), self.stop_after(cells[-1], down)]
        return [*ends, *(-self.block(*at) for at in inside)]

    def lines(self) -> list[Line]:
        """The rows, and then the columns."""
        rows = [Line([(r, c) for c in range(self.width)], False) for r in range(self.height)]
        columns = [Line([(r, c) for r in range(self.height)], True) for c in range(self.width)]
        return rows + columns

    def blocks_by_line(self) -> list[list[Lit]]:
        """The blocks at the sites of each row and then each column, with the outside at both ends.

        Each line is read from the end that sorts first, so that lines which the symmetry ties share gates.
        """
        height, width = self.shape
        step = self.scale
        rows = [[self.block(r, c) for c in range(-1, width + 1, step)] for r in range(0, height, step)]
        columns = [[self.block(r, c) for r in range(-1, height + 1, step)] for c in range(0, width, step)]
        return [min(line, line[::-1]) for line in rows + columns]

    def runs(self, length: int, *, or_more: bool = False) -> Iterator[list[Lit]]:
        """For each place in the grid, the literals that together start a run of this many cells there."""
        open_sites = length - 1 if self.scale == 2 else length  # bars lie between the cells
        for line in self.blocks_by_line():
            yield from runs_in(line, open_sites, or_more=or_more)

    def entries(self, length: int, *, or_more: bool = False) -> list[Lit]:
        """As many of these hold as there are entries of this length."""
        return [self.all_of(run) for run in self.runs(length, or_more=or_more)]

    def all_entries(self) -> list[Lit]:
        """As many of these hold as there are entries."""
        return self.entries(2, or_more=True)

    def rectangles(self, height: int, width: int) -> Iterator[list[Lit]]:
        """The blocks of each rectangle of this shape in the grid."""
        for top in range(self.height - height + 1):
            for left in range(self.width - width + 1):
                yield [self.block(top + r, left + c) for r in range(height) for c in range(width)]

    def running_counts(self, line: Line, counted: Sequence[Lit], most: int) -> list[list[Lit]]:
        """A sequential counter that starts again at each block or bar.

        Element [i][n] says that n or more cells are `counted` in the run of the line's i-th cell, as far as
        that cell; n goes up to `most`.
        """
        counts = []
        previous = [TRUE, *[FALSE] * most]
        for cell, is_counted in zip(line.cells, counted, strict=True):
            joined = -self.stop_before(cell, line.down)
            carried = [TRUE, *(self.all_of([joined, lit]) for lit in previous[1:])]
            current = [TRUE]
            for one_fewer, as_many in pairwise(carried):
                current.append(self.any_of([as_many, self.all_of([is_counted, one_fewer])]))
            counts.append(current)
            previous = current
        return counts

    def blocks_in(self, solution: Solution) -> Blocks:
        blocks: Blocks = (solution[self._variables] == self._block_values).reshape(self.shape)
        return blocks

    def as_drawn(self, blocks: Blocks, sites: Iterable[Position]) -> list[Lit]:
        """The literals that say that these sites are as in `blocks`."""
        return [self.block(*at) if blocks[at] else -self.block(*at) for at in sites]


def windows(line: Sequence[T], length: int) -> Iterator[Sequence[T]]:
    return (line[start : start + length] for start in range(len(line) - length + 1))


def runs_in(blocks: Sequence[Lit], length: int, *, or_more: bool = False) -> Iterator[list[Lit]]:
    """For each place in a line, the literals that together start a run of this many open sites there."""
    for before, *inside, after in windows(blocks, length + 2):
        yield [before, *(-block for block in inside), TRUE if or_more else after]
