"""The built-in library of 15x15 patterns, which `tools/make_grids.py` makes."""

from xwsat import files
from xwsat.errors import InputError
from xwsat.formats.grid_text import parse_grid
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.style import Style


def library_grids(style: str | None = None) -> dict[str, Grid]:
    """The patterns of a style, or of both, by name: `american-01`, `british-01` and so on."""
    prefix = "" if style is None else Style(style).name
    # Each pattern is a line with its name and then its rows; a blank line parts it from the next.
    patterns = files.shipped("grids.txt").read_text("utf-8").split("\n\n")
    named = (pattern.split("\n", 1) for pattern in patterns)
    grids = {name: parse_grid(rows, source=name) for name, rows in named if name.startswith(prefix)}
    if not grids:
        raise InputError(f"the library has no {prefix} patterns: design one instead")
    return grids
