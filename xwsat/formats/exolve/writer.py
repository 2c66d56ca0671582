"""A puzzle as an Exolve file."""

import re
from string import ascii_uppercase

from xwsat.formats.exolve.clues import LENGTHS, LINK
from xwsat.formats.features import EDGES, UNDECIDED, without
from xwsat.formats.markup import to_html
from xwsat.puzzle.grid import Cell
from xwsat.puzzle.puzzle import Puzzle

# What Exolve would take for a comment, an annotation, a link or a section; and what would end the script
# that the file is pasted into. A clue's last enumeration stays one.
_SYNTAX = re.compile(rf"[#\[{{}}`\\]|(?!{LENGTHS}$)\(|^(?=exolve-|[.,*]|(?!&)(?i:{LINK})[1-9]).|^&amp;")


def render(puzzle: Puzzle) -> bytes:
    puzzle = without(puzzle, ("void cells", *UNDECIDED, *EDGES), ".exolve")
    grid = puzzle.grid
    written = {cell.letters for _, cell in grid.cells() if cell.letters}
    symbols = "".join(sorted(set("".join(written)) - set(ascii_uppercase)))
    options = {
        "rebus-cells": any(len(letters) > 1 for letters in written),
        f"allow-chars:{symbols} ": symbols,  # a # that ended the line would be a comment
        "ignore-unclued": any(slot.id not in puzzle.clues for slot in grid.slots),
    }
    texts = {"title": puzzle.title, "setter": puzzle.author, "copyright": puzzle.copyright}
    lines = [f"exolve-{name}: {_text(text)}" for name, text in texts.items() if text]
    if puzzle.notes:
        lines += ["exolve-preamble:", f"  {_text(puzzle.notes)}"]
    lines += [f"exolve-width: {grid.width}", f"exolve-height: {grid.height}"]
    lines += [f"exolve-option: {option}" for option, needed in options.items() if needed]
    rows = [[_cell(cell, "?" if written else "0") for cell in row] for row in grid.rows]
    pitch = max(len(mark) for row in rows for mark in row) + 1
    lines += ["exolve-grid:", *("  " + "".join(mark.ljust(pitch) for mark in row) for row in rows)]
    shades: dict[str, list[str]] = {}
    for (r, c), cell in grid.cells():
        if cell.shade:
            shades.setdefault(cell.shade, []).append(f"r{grid.height - r}c{c + 1}")
    lines += [f"exolve-colour: {shade} {' '.join(cells)}" for shade, cells in shades.items()]
    for heading in ("across", "down"):
        slots = [x for x in grid.slots if x.direction == heading[0].upper() and x.id in puzzle.clues]
        if slots:
            lines += [f"exolve-{heading}:", *(f"  {x.number} {_text(puzzle.clues[x.id])}" for x in slots)]
    lines = [line if line.rstrip().endswith("#") else line.rstrip() for line in lines]
    return "\n".join(["exolve-begin", *(f"  {line}" for line in lines), "exolve-end", ""]).encode()


def _cell(cell: Cell, empty: str) -> str:
    mark = "." if cell.block else re.sub(r"[|_+@!~*.?{\[&0#]", r"&\g<0>", cell.letters) or empty
    return mark + "|" * cell.bar_right + "_" * cell.bar_below + "@" * cell.circled


def _text(text: str) -> str:
    return _SYNTAX.sub(lambda found: f"&#{ord(found[0][0])};", to_html(text.strip()))
