"""A grid as CSV for a spreadsheet. The grid text reader reads it back."""

import csv
import io

from xwsat.formats.notation import write_cell
from xwsat.formats.text import bare_grid
from xwsat.puzzle.puzzle import Puzzle


def render(puzzle: Puzzle) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(map(write_cell, row) for row in bare_grid(puzzle).rows)
    return text.getvalue().encode("utf-8-sig")  # Excel takes a file without the mark for a code page
