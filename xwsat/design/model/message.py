"""Where a hidden message lies, while the blocks that it skips are still to be placed.

Each cell of a path has a counter: how many of the message's letters the path has passed, or none if the cell
is outside the message. The count is 0 at the start, and steps up after each cell that takes a letter. A count
that no start has set going only writes letters that nobody asked for, so nothing forbids it.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import NamedTuple

from xwsat.design.model.circuit import FALSE, Lit
from xwsat.design.model.geometry import Geometry, windows
from xwsat.design.model.placement import Placement
from xwsat.model.constraints import Origin, Solution
from xwsat.puzzle.grid import Grid, Position
from xwsat.puzzle.message import diagonals, paths, rim

MESSAGE = Origin("message")

Fits = Callable[[str], bool]  # whether some word fits a run such as `..AB`


class _Path(NamedTuple):
    cells: list[Position]
    takes_letter: list[Lit]
    counters: list[int]


class Message:
    def __init__(self, geometry: Geometry, placement: Placement, text: str, along: str) -> None:
        self._geometry = geometry
        self._placement = placement
        self.text = text
        self.along = along
        self._is_ring = along == "perimeter"
        self._paths = [self._new_path(cells) for cells in self._cells_of_paths()]
        self.backwards = geometry.boolean("message backwards")
        self._start_cells = [(path, index) for path in self._paths for index in range(len(path.cells))]
        self._start = geometry.model.variable(len(self._start_cells), "message start")
        self.starts = [geometry.takes(self._start, number) for number in range(len(self._start_cells))]

        for (path, index), starts_here in zip(self._start_cells, self.starts, strict=True):
            geometry.forbid([starts_here, -path.takes_letter[index]], MESSAGE)
            geometry.forbid([starts_here, -geometry.takes(path.counters[index], 0)], MESSAGE)
        for path in self._paths:
            self._count_along(path)

    def _cells_of_paths(self) -> list[list[Position]]:
        """The cells of each path that the message may lie on."""
        height, width = self._geometry.height, self._geometry.width
        if self._is_ring:
            return [rim(height, width)]
        if self.along == "diagonal":
            return [list(cells) for cells in diagonals(height, width)]
        return [self._geometry.cells]

    def _new_path(self, cells: list[Position]) -> _Path:
        takes_letter = [self._takes_letter(at) for at in cells]
        counters = [self._geometry.model.variable(len(self.text) + 1, "message count") for _ in cells]
        return _Path(cells, takes_letter, counters)

    def _takes_letter(self, at: Position) -> Lit:
        geometry = self._geometry
        if self.along != "unchecked":
            return geometry.white(at)
        unchecked = geometry.any_of([geometry.no_entry(at, down=False), geometry.no_entry(at, down=True)])
        return geometry.all_of([geometry.white(at), unchecked])

    def _count_along(self, path: _Path) -> None:
        geometry, text = self._geometry, self.text
        counts = [[geometry.takes(counter, n) for n in range(len(text))] for counter in path.counters]
        # A ring cannot lap its own start, where the count is 0. Any other path must not end mid-message.
        counts.append(counts[0] if self._is_ring else [FALSE] * len(text))
        for at, lettered, (here, after) in zip(path.cells, path.takes_letter, pairwise(counts), strict=True):
            for n, count_is_n in enumerate(here):
                geometry.forbid([count_is_n, -lettered, -after[n]], MESSAGE)
                if n + 1 < len(text):
                    geometry.forbid([count_is_n, lettered, -after[n + 1]], MESSAGE)
                self._placement.write(at, text[n], [count_is_n, lettered, -self.backwards], MESSAGE)
                self._placement.write(at, text[-1 - n], [count_is_n, lettered, self.backwards], MESSAGE)

    @property
    def fits_unchecked_rim(self) -> bool:
        """Whether a lattice that keeps its entries off the edge has room round it for the whole message."""
        return self._is_ring and len(self.text) <= self._geometry.height + self._geometry.width - 2

    def unspellable(self, fits: Fits) -> Iterator[list[Lit]]:
        """Nogoods against each slot on the edge that would hold a part of the message which no word has."""
        if not self._is_ring:
            return
        lines = [line.cells for line in self._geometry.lines()]
        height = self._geometry.height
        top, bottom, left, right = lines[0], lines[height - 1], lines[height], lines[-1]
        for edge, step in ((top, 1), (right, 1), (bottom, -1), (left, -1)):
            for text, direction in ((self.text, -self.backwards), (self.text[::-1], self.backwards)):
                for nogood in self._unspellable_on(edge, step, text, fits):
                    yield [direction, *nogood]

    def _unspellable_on(self, edge: list[Position], step: int, text: str, fits: Fits) -> Iterator[list[Lit]]:
        """`text` runs clockwise, and `step` is -1 if the edge's entries run against it."""
        geometry = self._geometry
        (ring,) = self._paths
        index_of = {at: index for index, at in enumerate(ring.cells)}
        for length in range(2, len(edge) + 1):
            # An offset counts the letters before the slot. It is negative if the message starts in the slot.
            offsets = range(1 - length, len(text))
            dead = [offset for offset in offsets if not fits(_part(text, offset, length)[::step])]
            dead_counts = [offset for offset in dead if offset >= 0]
            dead_starts = [-offset for offset in dead if offset < 0]  # in cells from the slot's first
            for cells in windows(edge, length):
                slot = geometry.slot(cells)
                clockwise = [index_of[at] for at in cells[::step]]
                yield [*slot, geometry.takes(ring.counters[clockwise[0]], *dead_counts)]
                for start in dead_starts:
                    yield [*slot, self.starts[clockwise[start]]]

    def starts_in(self, grid: Grid) -> list[Lit]:
        """The starts at a cell that takes a letter in this grid."""
        taking = {at for path in paths(grid, self.along) for at in path}
        pairs = zip(self._start_cells, self.starts, strict=True)
        return [start for (path, index), start in pairs if path.cells[index] in taking]

    def decode(self, solution: Solution) -> tuple[dict[Position, str], tuple[Lit, Lit]]:
        """The letter in each of the message's cells, and the literals of its start and its direction."""
        holds = self._geometry.holds
        number = solution[self._start]
        path, first = self._start_cells[number]
        onwards = [*range(first, len(path.cells)), *range(first)]
        cells = (path.cells[index] for index in onwards if holds(path.takes_letter[index], solution))
        if holds(self.backwards, solution):
            text, direction = self.text[::-1], self.backwards
        else:
            text, direction = self.text, -self.backwards
        return dict(zip(cells, text, strict=False)), (self.starts[number], direction)


def _part(text: str, offset: int, length: int) -> str:
    """So many characters from the offset, with `.` beyond either end of the text."""
    return "".join(text[n] if 0 <= n < len(text) else "." for n in range(offset, offset + length))
