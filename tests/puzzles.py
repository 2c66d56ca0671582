"""Puzzles for the tests of the file formats."""

from dataclasses import replace

from xwsat import Puzzle, parse_grid

AWKWARD = "A dash — “curly” ‘quotes’, αβγ, Жук and <b>& &amp;"


def clued(drawing, **texts):
    grid = parse_grid(drawing.replace("/", "\n"), keep_letters="0123456789")
    return Puzzle(grid, clues={slot.id: f"Clue for {slot.id}" for slot in grid.slots}, **texts)


def styled(puzzle, position, **style):
    return replace(puzzle, grid=puzzle.grid.with_cells({position: replace(puzzle.grid[position], **style)}))


def _worded(drawing):
    puzzle = clued(drawing, title=AWKWARD, author="Zoë", copyright="© Z", notes="One\nand two")
    return styled(replace(puzzle, clues={**puzzle.clues, "1A": AWKWARD}), (1, 1), circled=True)


PLAIN = _worded("(CAT)OW#/ЖXY0/#AB.")  # all that a .puz holds
FANCY = styled(_worded("(CAT)OW~/ЖX|Y=0/#AB./~CDE"), (3, 1), shade="#C0FFEE")
