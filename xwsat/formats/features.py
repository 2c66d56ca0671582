"""What a format cannot hold is taken out of a puzzle here, and named in a warning."""

import re
from collections.abc import Collection
from dataclasses import replace
from typing import Any

from xwsat.errors import WarningKind, some_of, warn
from xwsat.formats.links import links_in_words
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.puzzle import TEXTS, Puzzle

# Each feature of a cell, with the values that its fields have without it.
_OF_CELLS: dict[str, dict[str, Any]] = {
    "bars": {"bar_right": False, "bar_below": False},
    "void cells": {"void": False},
    "circles": {"circled": False},
    "shading": {"shade": ""},
    "letter choices": {"choices": ""},
    "optional blocks": {"optional": False},
}
_EDGE_RULES = {"wrap": "that entries wrap round (--wrap)", "overhang": "that entries overhang (--overhang)"}

UNDECIDED = ("letter choices", "optional blocks")  # only grid text has these
EDGES = tuple(_EDGE_RULES)
TEXT = (*TEXTS, "clues")

_UNPRINTABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """The text with plain line ends, less the control characters that XML and terminals cannot take."""
    return _UNPRINTABLE.sub("", re.sub(r"\r\n?", "\n", text))


def without(puzzle: Puzzle, lacking: Collection[str], form: str) -> Puzzle:
    """The puzzle as a format that is `lacking` these features can hold it."""
    grid, lost = _grid_without(puzzle.grid, lacking)
    kept = puzzle.with_grid(grid)
    if "links" in lacking:
        if unclued := [link[0] for link in kept.links if not kept.clues.get(link[0])]:
            lost.append(f"the links from entries that have no clue ({some_of(unclued)})")
        kept = links_in_words(kept)
    if "clues" not in lacking and (gone := len(puzzle.clues) - len(kept.clues)):
        lost.append(f"the clues of entries that change as a result ({gone})")
    lost += [name for name in TEXT if name in lacking and getattr(puzzle, name)]
    texts: dict[str, Any] = {name: getattr(kept, name) for name in TEXTS}
    if any(_UNPRINTABLE.search(text.replace("\r", "")) for text in (*texts.values(), *kept.clues.values())):
        lost.append("control characters")
    if lost:
        warn(f"{form} cannot hold, and so leaves out: {', '.join(lost)}", WarningKind.LOST)
    texts = {name: printable(text) for name, text in texts.items()}
    return replace(kept, **texts, clues={slot: printable(text) for slot, text in kept.clues.items()})


def _grid_without(grid: Grid, lacking: Collection[str]) -> tuple[Grid, list[str]]:
    """The grid, and the names of what it lost."""
    lost = []
    for rule, name in _EDGE_RULES.items():
        if rule in lacking and getattr(grid, rule):
            lost.append(name)
            grid = Grid(grid.rows)
    for feature, plain in _OF_CELLS.items():
        if feature in lacking:
            changes = {
                position: replace(cell, **plain)
                for position, cell in grid.cells()
                if any(getattr(cell, name) != value for name, value in plain.items())
            }
            if changes:
                lost.append(feature)
                grid = grid.with_cells(changes)
    return grid, lost
