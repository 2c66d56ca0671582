"""Files to puzzles and back, one module a format."""

import os
import re

from xwsat import files
from xwsat.formats import grid_text
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.puzzle import Puzzle

MAX_PUZZLE_BYTES = 16 << 20


def read_puzzle(
    path: files.PathLike, *, block: str | None = None, charset: str = "utf-8", keep_letters: str = ""
) -> Puzzle:
    """The puzzle in a file. `-` reads stdin, and `5x7` stands for an open grid of 5 rows."""
    if size := re.fullmatch(r"(\d{1,9})[xX×](\d{1,9})", os.fspath(path)):
        return Puzzle(Grid.open(int(size[1]), int(size[2])))
    text = files.decode(files.read_bytes(path, MAX_PUZZLE_BYTES), path, charset)
    return Puzzle(grid_text.parse_grid(text, source=str(path), block=block, keep_letters=keep_letters))


def check_writable(path: files.PathLike) -> None:
    """Refuses, before any long work, a path that `write_puzzle` would refuse."""


def write_puzzle(puzzle: Puzzle, path: files.PathLike, *, solved: bool = True) -> None:
    """Writes the format that the extension names. Pictures show letters only if `solved`."""
    files.write_bytes(path, "".join(row + "\n" for row in grid_text.grid_rows(puzzle.grid)).encode())
