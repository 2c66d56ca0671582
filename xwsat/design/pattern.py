"""A pattern: the blocks or bars of a grid, and the letters that are known before it is filled.

A barred grid is drawn at twice the scale, where a bar is a block between two cells. So symmetry,
connectivity and the search are the same for every style.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from xwsat.puzzle.grid import BLOCK, Cell, Grid, Position
from xwsat.puzzle.start import Cells

Blocks = NDArray[np.bool_]  # the drawing: true where it has a block

_RING = ((0, 0), (0, 1), (0, 2), (1, 2), (2, 2), (2, 1), (2, 0), (1, 0))  # round the middle of a 3x3 square


@dataclass(frozen=True, eq=False)
class Pattern:
    start: Grid
    blocks: Blocks
    theme: dict[str, Cells]  # the slot of each theme entry
    letters: dict[Position, str]  # those that are typed in, those of the theme, and those of the message
    reasons: dict[Position, int]  # for each of those that is not typed in, the literal that puts it there
    message: tuple[int, ...] = ()  # the literals that say where the message starts and which way it runs

    @property
    def barred(self) -> bool:
        return self.blocks.shape != (self.start.height, self.start.width)

    @property
    def scale(self) -> int:
        return 2 if self.barred else 1

    @cached_property
    def block_count(self) -> int:
        """The blocks, of which a void cell is none; or the bars of a barred grid."""
        drawn = int(self.blocks.sum())
        if self.barred:
            corners = self.blocks[1::2, 1::2]  # where four cells meet, the drawing always has a block
            return drawn - corners.size
        return drawn - sum(cell.void for _, cell in self.start.cells())

    @cached_property
    def grid(self) -> Grid:
        """The start, with the blocks or bars."""
        blocks = np.pad(self.blocks, (0, 1)).tolist()  # the last row and column have no bar after them

        def drawn(r: int, c: int, cell: Cell) -> Cell:
            if self.barred:
                bar_right = blocks[2 * r][2 * c + 1]
                bar_below = blocks[2 * r + 1][2 * c]
                return replace(cell, optional=False, bar_right=bar_right, bar_below=bar_below)
            if blocks[r][c] and not cell.block:
                return BLOCK
            return replace(cell, optional=False)

        return self.start.with_cells({at: drawn(*at, cell) for at, cell in self.start.cells()})


def blocks_of(grid: Grid) -> Blocks:
    """Its bars are left out."""
    return np.array([[cell.block for cell in row] for row in grid.rows])


def letters_of(grid: Grid) -> dict[Position, str]:
    return {at: cell.letters for at, cell in grid.cells() if cell.letters}


def areas(cells: Blocks, *, diagonally: bool = False) -> list[list[Position]]:
    """The connected groups of the true cells, largest first. Every prefix of a group is connected."""
    stride = cells.shape[1] + 1  # the spare column keeps a step from wrapping round
    rows, columns = np.nonzero(cells)
    unvisited = set((rows * stride + columns).tolist())
    steps = [1, stride, stride - 1, stride + 1] if diagonally else [1, stride]
    steps += [-step for step in steps]
    groups = []
    while unvisited:
        group = [unvisited.pop()]
        for cell in group:  # breadth first: the group is its own queue
            for step in steps:
                if cell + step in unvisited:
                    unvisited.remove(cell + step)
                    group.append(cell + step)
        groups.append(group)
    groups.sort(key=len, reverse=True)
    return [[divmod(cell, stride) for cell in group] for group in groups]


def hanging_areas(blocks: Blocks) -> Iterator[tuple[list[Position], list[Position]]]:
    """In a connected pattern: each area that hangs by one cell, and the largest area beyond that cell."""
    height, width = blocks.shape
    padded = np.pad(blocks, 1, constant_values=True)
    ring = np.array([padded[r : r + height, c : c + width] for r, c in _RING])
    # Only a cell with blocks on two sides, which do not touch each other, can be such a neck.
    stretches = (ring & ~np.roll(ring, 1, axis=0)).sum(axis=0)
    return areas_cut_off(blocks, necks=~blocks & (stretches > 1))


def areas_cut_off(blocks: Blocks, necks: Blocks) -> Iterator[tuple[list[Position], list[Position]]]:
    """Each area that a block in just one of the `necks` would cut off, and the largest area beyond it."""
    for r, c in np.argwhere(necks).tolist():
        white = ~blocks
        white[r, c] = False
        largest, *others = areas(white)
        for area in others:
            yield area, largest
