"""A pattern's rotations and reflections."""

from collections.abc import Mapping
from dataclasses import replace

from xwsat.puzzle.grid import Cell, Grid


def with_turns(grids: Mapping[str, Grid]) -> dict[str, Grid]:
    """The grids, and each rotation or reflection of them that is another problem.

    A transpose is not: it has the same fills, with across and down exchanged. That leaves four of the eight.
    Typed letters would read backwards, so a grid that has any is not turned.
    """
    found = dict(grids)
    seen = {each for grid in grids.values() for each in (grid, _transposed(grid))}
    for name, grid in grids.items():
        if not any(cell.letters or cell.choices for _, cell in grid.cells()):
            mirrored = _mirrored(grid)
            turns = {
                "mirrored": mirrored,
                "upside down": _upside_down(grid),
                "half turn": _upside_down(mirrored),
            }
            for how, turned in turns.items():
                if turned not in seen:
                    found[f"{name} ({how})"] = turned
                    seen |= {turned, _transposed(turned)}
    return found


def _upside_down(grid: Grid) -> Grid:
    return _transposed(_mirrored(_transposed(grid)))


def _mirrored(grid: Grid) -> Grid:
    def mirror(row: tuple[Cell, ...]) -> tuple[Cell, ...]:
        # A bar belongs to the cell on its left, which is now the other one.
        pairs = zip(row, (row[-1], *row[:-1]), strict=True)
        return tuple(_barred(cell, left.bar_right, cell.bar_below) for cell, left in pairs)[::-1]

    return replace(grid, rows=tuple(map(mirror, grid.rows)))


def _transposed(grid: Grid) -> Grid:
    columns = zip(*grid.rows, strict=True)
    rows = tuple(tuple(_barred(cell, cell.bar_below, cell.bar_right) for cell in each) for each in columns)
    return replace(grid, rows=rows)


def _barred(cell: Cell, right: bool, below: bool) -> Cell:
    same = (cell.bar_right, cell.bar_below) == (right, below)
    return cell if same else replace(cell, bar_right=right, bar_below=below)
