"""One solution of the pattern model."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xwsat.puzzle.grid import BLOCK, Cell, Grid, Position

Blocks = NDArray[np.bool_]  # true where the drawing has a block
Cells = tuple[Position, ...]


@dataclass(frozen=True, eq=False)
class Pattern:
    start: Grid
    blocks: Blocks  # at twice the scale if the grid is barred
    theme: dict[str, Cells]  # the slot of each theme entry
    letters: dict[Position, str]  # all that are known: typed in, of the theme, and of the message
    # The facts that say which letter each of those cells has, unless it is typed in.
    reasons: dict[Position, int]
    message: tuple[int, ...] = ()  # the facts that say where it starts and which way it runs

    @property
    def barred(self) -> bool:
        return self.blocks.shape != (self.start.height, self.start.width)

    @cached_property
    def block_count(self) -> int:
        """Of a barred grid, its bars. A void cell is no block."""
        if self.barred:
            return int(self.blocks.sum() - self.blocks[1::2, 1::2].size)
        return int(self.blocks.sum()) - sum(cell.void for _, cell in self.start.cells())

    @cached_property
    def grid(self) -> Grid:
        """The start, with the blocks or bars."""
        blocks = np.pad(self.blocks, (0, 1)).tolist()

        def drawn(r: int, c: int, cell: Cell) -> Cell:
            if self.barred:
                right, below = blocks[2 * r][2 * c + 1], blocks[2 * r + 1][2 * c]
                return replace(cell, optional=False, bar_right=right, bar_below=below)
            return BLOCK if blocks[r][c] and not cell.block else replace(cell, optional=False)

        return self.start.with_cells({at: drawn(*at, cell) for at, cell in self.start.cells()})


def areas(cells: Blocks, *, diagonally: bool = False) -> list[list[Position]]:
    """The connected groups of the true cells, largest first."""
    stride = cells.shape[1] + 1  # the spare column keeps a step from wrapping round
    rows, columns = np.nonzero(cells)
    left = set((rows * stride + columns).tolist())
    steps = [1, stride, stride - 1, stride + 1] if diagonally else [1, stride]
    steps += [-step for step in steps]
    groups = []
    while left:
        groups.append(group := [left.pop()])
        for cell in group:
            for step in steps:
                if cell + step in left:
                    left.remove(cell + step)
                    group.append(cell + step)
    return [[divmod(cell, stride) for cell in group] for group in sorted(groups, key=len, reverse=True)]
