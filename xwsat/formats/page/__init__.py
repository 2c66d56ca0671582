"""A puzzle as one self-contained web page to play.

The puzzle travels as JSON, and the script writes it into the page as text, so no clue can become markup.
"""

import base64
import hashlib
import html
import json
import unicodedata
from pathlib import Path
from string import Template
from typing import Any

from xwsat.formats.features import UNDECIDED, without
from xwsat.puzzle.grid import Cell
from xwsat.puzzle.puzzle import Puzzle


def render(puzzle: Puzzle) -> bytes:
    """The page. The grid's letters are its solution, for checking and revealing; it starts empty."""
    puzzle = without(puzzle, (*UNDECIDED, "overhang"), "a page")
    grid = puzzle.grid
    board = {
        "width": grid.width,
        "cells": [_cell(cell) for _, cell in grid.cells()],
        "slots": [
            {
                "number": slot.number,
                "direction": slot.direction,
                "cells": [row * grid.width + column for row, column in slot.cells],
                "clue": puzzle.clues.get(slot.id, ""),
            }
            for slot in grid.slots
        ],
    }
    # Progress is kept under this id. It leaves out the clues where a solution tells puzzles apart, so that
    # mending a clue does not wipe a solver's letters.
    solved = any(cell.letters for _, cell in grid.cells())
    identity = json.dumps([grid.width, board["cells"]] if solved else board)
    data = board | {
        "id": hashlib.sha256(identity.encode()).hexdigest()[:20],
        "byline": " · ".join(filter(None, (puzzle.author, puzzle.copyright))),
        "notes": puzzle.notes,
        "rightToLeft": _right_to_left(puzzle),
    }
    style, script = _asset("page.css"), _asset("page.js")
    page = Template(_asset("page.html")).substitute(
        title=html.escape(puzzle.title or "Crossword"),
        data=json.dumps(data, separators=(",", ":")).replace("<", r"\u003c"),
        style=style,
        script=script,
        style_hash=_digest(style),
        script_hash=_digest(script),
    )
    return page.encode(errors="replace")


def _right_to_left(puzzle: Puzzle) -> bool:
    """Whether most of the solution's letters run that way, or with no solution, most of the clues'."""
    text = "".join(cell.letters for _, cell in puzzle.grid.cells()) or "".join(puzzle.clues.values())
    kinds = list(map(unicodedata.bidirectional, text))
    return kinds.count("R") + kinds.count("AL") > kinds.count("L")


def _cell(cell: Cell) -> dict[str, Any]:
    keys = {
        "block": cell.block,
        "void": cell.void,
        "solution": cell.letters,
        "barRight": cell.bar_right,
        "barBelow": cell.bar_below,
        "circled": cell.circled,
        "shade": cell.shade,
    }
    return {key: value for key, value in keys.items() if value}


def _asset(name: str) -> str:
    return Path(__file__).with_name(name).read_text("utf-8")


def _digest(text: str) -> str:
    return base64.b64encode(hashlib.sha256(text.encode()).digest()).decode()
