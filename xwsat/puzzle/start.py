"""A partial grid that a design starts from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, groupby

from xwsat import values
from xwsat.puzzle.grid import Grid, Position
from xwsat.puzzle.written import size_of

Cells = tuple[Position, ...]
Size = int | Sequence[int] | str


def grid_of(size: Size | Grid) -> Grid:
    """An open grid of 15, (15, 16) or "15x16" cells; or the grid that is given."""
    if isinstance(size, Grid):
        return size
    if isinstance(size, str):
        return Grid.open(*size_of(size))
    sides = values.items(size, "a size") if isinstance(size, Iterable) else (size, size)
    if len(sides) != 2:
        raise values.refusal("a size", "a side, or rows and columns", size)
    return Grid.open(*(values.whole(side, "a side") for side in sides))


@dataclass(frozen=True)
class Start:
    """Its blocks, bars, letters and marks stay, and so does the extent of each entry that is typed in."""

    grid: Grid
    min_length: int = 3

    @cached_property
    def blank(self) -> bool:
        return self.grid == Grid.open(self.grid.height, self.grid.width)

    @cached_property
    def entries(self) -> dict[Cells, str]:
        """Each run of typed letters, unless it is short or only cuts through a stack of other entries."""
        grid = self.grid
        runs = [
            run
            for slot in grid.slots
            for typed, cells in groupby(slot.cells, lambda at: bool(grid[at].letters))
            if typed and len(run := tuple(cells)) >= self.min_length
        ]
        through: dict[Position, list[Cells]] = {}
        for run in runs:
            for at in run:
                through.setdefault(at, []).append(run)
        whole = {slot.cells for slot in grid.slots}

        def crosses_a_stack(run: Cells) -> bool:
            return all(any(other != run and len(other) >= len(run) for other in through[at]) for at in run)

        return {
            run: "".join(grid[at].letters for at in run)
            for run in runs
            if run in whole or not crosses_a_stack(run)
        }

    @cached_property
    def bars(self) -> list[tuple[Position, bool]]:
        """Each cell that has a bar between it and the next, and whether the next is the one below."""
        grid = self.grid
        return [
            *(((r, c), False) for (r, c), cell in grid.cells() if cell.bar_right and c + 1 < grid.width),
            *(((r, c), True) for (r, c), cell in grid.cells() if cell.bar_below and r + 1 < grid.height),
        ]

    def spans(self, line: Sequence[Position], length: int) -> Iterator[Cells]:
        """Each run of two or more of the line's cells that holds so many letters."""
        before = list(accumulate((self.grid.room([at]) for at in line), initial=0))
        index_of = {letters: index for index, letters in enumerate(before)}
        for first, letters in enumerate(before):
            end = index_of.get(letters + length, first)
            if end - first >= 2:
                yield tuple(line[first:end])

    def stays_white(self, at: Position) -> bool:
        cell = self.grid[at]
        return bool(cell.letters or cell.choices or cell.circled or cell.shade) and not (
            cell.block or cell.optional
        )
