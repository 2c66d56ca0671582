"""The grid text notation."""

import re

from xwsat.errors import InputError
from xwsat.puzzle.grid import BLOCK, EMPTY, Cell, Grid
from xwsat.puzzle.letters import fold


def parse_grid(text: str, *, source: str = "grid", block: str | None = None, keep_letters: str = "") -> Grid:
    rows = []
    for number, line in enumerate(text.removeprefix("\ufeff").splitlines(), 1):
        row = []
        for token in re.findall(r"\[.*?\]|\(.*?\)|\S", line):
            letters = fold(token, keep_letters)
            if token == block or token in "#█■":
                row.append(BLOCK)
            elif token in "._?":
                row.append(EMPTY)
            elif token == "[.#]":
                row.append(Cell(optional=True))
            elif not letters:
                raise InputError(f"{source}:{number}: {token!r} is not a letter, a block or an empty cell")
            else:
                row.append(Cell(choices=letters) if token[0] == "[" else Cell(letters=letters))
        if row:
            rows.append(tuple(row))
    return Grid(tuple(rows))


def grid_rows(grid: Grid) -> list[str]:
    """The rows, in the notation that `parse_grid` reads."""
    return ["".join(map(_token, row)) for row in grid.rows]


def _token(cell: Cell) -> str:
    if cell.block:
        return "#"
    if cell.optional:
        return "[.#]"
    if cell.choices:
        return f"[{cell.choices}]"
    return f"({cell.letters})" if len(cell.letters) > 1 else cell.letters or "."
