"""Where a hidden message can lie: in successive white cells of a path, from any start and either way."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from xwsat.puzzle.grid import Grid, Position

PATHS = {
    "perimeter": "round the perimeter",
    "diagonal": "along a diagonal",
    "unchecked": "in the unchecked cells",
}
MARKS = ("circles", "shading")
SHADE = "#D0D0D0"

Placing = dict[Position, str]  # in the order of the message


def rim(height: int, width: int) -> list[Position]:
    """The cells of the edge, clockwise from the top left."""
    top, right = [(0, c) for c in range(width)], [(r, width - 1) for r in range(height)]
    return list(dict.fromkeys(top + right + [(height - 1 - r, width - 1 - c) for r, c in top + right]))


def diagonals(height: int, width: int) -> list[tuple[Position, ...]]:
    """The lines from the corners: two in a square, and otherwise four."""
    steps = min(height, width)
    falling = [
        tuple((r + i, c + i) for i in range(steps)) for r, c in ((0, 0), (height - steps, width - steps))
    ]
    return list(dict.fromkeys(falling + [tuple((r, width - 1 - c) for r, c in line) for line in falling]))


def paths(grid: Grid, along: str) -> list[list[Position]]:
    """The white cells of each path."""
    if along == "unchecked":
        slots_at = Counter(at for slot in grid.slots for at in slot.cells)
        return [sorted(at for at, slots in slots_at.items() if slots == 1)]
    lines = (
        [tuple(rim(grid.height, grid.width))] if along == "perimeter" else diagonals(grid.height, grid.width)
    )
    return [[at for at in line if not grid[at].block] for line in lines]


def placings(grid: Grid, message: str, along: str) -> list[Placing]:
    """Each way to lay the message out, whatever is typed in; first those that read forwards."""
    ring = along == "perimeter" and min(grid.height, grid.width) > 1
    forwards = paths(grid, along)
    found = (
        placing
        for path in forwards + [path[::-1] for path in forwards]
        for placing in _on_path(grid, message, path, ring)
    )
    return list({frozenset(placing.items()): placing for placing in found}.values())


def _on_path(grid: Grid, message: str, path: list[Position], ring: bool) -> Iterator[Placing]:
    widths = {at: grid.room([at]) for at in path}
    cells = path + path if ring else path
    for start in range(len(path)):
        placing, done = {}, 0
        for at in cells[start : start + min(len(path), len(message))]:
            if done < len(message):
                placing[at] = message[done : done + widths[at]]
                done += widths[at]
        if done == len(message):
            yield placing


def hiding_place(filled: Grid, message: str, along: str) -> list[Position]:
    """The cells that spell the message, in order; none if the grid does not hold it."""
    for placing in placings(filled, message, along):
        if all(filled[at].letters == letters for at, letters in placing.items()):
            return list(placing)
    return []


def marked(filled: Grid, cells: list[Position], mark: str) -> Grid:
    """With one of the `MARKS` on these cells."""
    if mark == "circles":
        return filled.with_cells({at: replace(filled[at], circled=True) for at in cells})
    return filled.with_cells({at: replace(filled[at], shade=SHADE) for at in cells})


def strain(grid: Grid, message: str, along: str) -> float:
    """For choosing among grids: how many letters the message must put in slots that have two already."""
    if not message:
        return 0
    slots_at: dict[Position, list[int]] = {}
    for index, slot in enumerate(grid.slots):
        for at in slot.cells:
            slots_at.setdefault(at, []).append(index)
    loads = (
        Counter(slot for at in cells for slot in slots_at.get(at, ()))
        for cells in placings(grid, message, along)
    )
    return min((sum(max(letters - 2, 0) for letters in load.values()) for load in loads), default=math.inf)
