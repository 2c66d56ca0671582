"""Quick tests for walls: blocks that cut an area off, or leave it hanging by one cell."""

import numpy as np

from xwsat.design.pattern import Blocks
from xwsat.model.constraints import Floats
from xwsat.search.kernels.interface import Kernels, Pointer
from xwsat.search.kernels.memory import Mesh

_LEAST_CHANCE = 1e-3  # a less likely block is not worth a test


class Walls:
    def __init__(self, kernels: Kernels, height: int, width: int) -> None:
        self._kernels = kernels
        self._mesh = _mesh(height, width)
        self._pointer = Pointer(self._mesh)

    def any_in(self, blocks: Blocks) -> bool:
        self._mesh.closed[:] = blocks.ravel()
        return not self._kernels.is_firm(self._pointer)

    def one_of(self, blocks: Blocks) -> list[int]:
        """A minimal wall among blocks that have one. Its cells are numbered row by row."""
        wall = blocks.flatten()
        for cell in np.flatnonzero(wall):
            wall[cell] = False
            if not self.any_in(wall):
                wall[cell] = True  # the wall needs it
        cells: list[int] = np.flatnonzero(wall).tolist()
        return cells

    def completed_by(self, chances: Floats) -> Blocks:
        """The cells where a block would complete a wall, given each cell's chance of one.

        A cell is tested against the blocks that are likelier than its own, and likelier than not.
        """
        self._mesh.candidates[:] = np.argsort(-chances, axis=None)
        possible_count = int((chances > _LEAST_CHANCE).sum())
        likely_count = int((chances > 0.5).sum())
        self._kernels.find_cuts(self._pointer, possible_count, likely_count)
        cutting: Blocks = self._mesh.cutting.astype(bool).reshape(chances.shape)
        return cutting


def _mesh(height: int, width: int) -> Mesh:
    """The grid as the kernels' graph: a cell is a vertex, and a block closes it."""
    count = height * width
    numbers = np.arange(count, dtype=np.int64).reshape(height, width)
    padded = np.pad(numbers, 1, "edge")  # beyond the edge, a cell's neighbour is the cell itself
    above, below = padded[:-2, 1:-1], padded[2:, 1:-1]
    left, right = padded[1:-1, :-2], padded[1:-1, 2:]
    neighbours = np.stack([above, below, left, right], axis=2)
    reached, low, sizes, tried, stack, candidates = np.zeros((6, count), np.int64)
    closed, cutting = np.zeros((2, count), np.uint8)
    return Mesh(count, neighbours, closed, candidates, cutting, reached, low, sizes, tried, stack)
