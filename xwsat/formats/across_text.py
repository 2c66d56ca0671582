"""Across Lite's text form, for reading.

puzpy takes any line in angle brackets for a heading, even a clue, and pads or cuts a list of clues.
"""

import re

from xwsat.formats.clue_lists import Clue, match_clues
from xwsat.formats.reading import DIAGRAMLESS, NumberedLines, Reading, excerpt
from xwsat.puzzle.grid import BLOCK, Cell, Grid, Position
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.written import read_size

BLOCKS = ".:"  # a diagramless puzzle uses the colon
UNFILLED = "-? \0"

_HEADING = re.compile(
    r"(?i)(\s*)<(ACROSS PUZZLE|TITLE|AUTHOR|COPYRIGHT|SIZE|GRID|REBUS|ACROSS|DOWN|NOTEPAD)(?: V[0-9])?>\s*"
)


def parse(data: bytes, reading: Reading) -> Puzzle:
    sections = _sections(reading.text(data))
    if "ACROSS PUZZLE" not in sections:
        raise reading.error("not an Across Lite file")
    for number, line in [*sections[""], *sections["ACROSS PUZZLE"]]:
        if line:
            reading.drop("text outside the sections", f"line {number}, {excerpt(line)}")
    grid = _grid(sections, reading)
    clues = [clue for heading in ("Across", "Down") for clue in _clues(sections, heading, grid)]
    title, author, copyright, notes = (
        "\n".join(line for _, line in sections.get(name, []))
        for name in ("TITLE", "AUTHOR", "COPYRIGHT", "NOTEPAD")
    )
    return reading.finish(Puzzle(grid, title, author, copyright, notes, match_clues(reading, grid, clues)))


def _sections(text: str) -> dict[str, NumberedLines]:
    lines = list(enumerate(re.split(r"\r\n|\r|\n", text), 1))
    # A clue may itself be <DOWN>. The heading is the one that is least indented, or else the first.
    candidates = []
    for number, line in lines:
        if found := _HEADING.fullmatch(line):
            indent, heading = found.groups()
            candidates.append((len(indent), number, heading.upper()))
    starts = {name: number for _, number, name in sorted(candidates, reverse=True)}
    headings = {number: name for name, number in starts.items()}
    sections: dict[str, NumberedLines] = {name: [] for name in ("", *starts)}
    name = ""
    for number, line in lines:
        if number in headings:
            name = headings[number]
        else:
            sections[name].append((number, line.strip()))
    return sections


def _grid(sections: dict[str, NumberedLines], reading: Reading) -> Grid:
    written = "".join(line for _, line in sections.get("SIZE", []))
    if not (size := read_size(written)):
        raise reading.error(f"<SIZE> gives the columns and rows, such as 15x15, not {excerpt(written)}")
    width, height = size
    reading.check_size(height, width)
    rows = [(number, "".join(line.split())) for number, line in sections.get("GRID", []) if line]
    if len(rows) != height or any(len(row) != width for _, row in rows):
        odd = next((number for number, row in rows if len(row) != width), None)
        raise reading.error(f"<GRID> does not have the {height} rows of {width} cells of <SIZE>", odd)
    rebuses: dict[str, list[str]] = {}
    circles = False
    for number, line in sections.get("REBUS", []):
        if found := re.fullmatch(r"(.):([^:]+)(?::.*)?", line):
            rebuses.setdefault(found[1], []).append(found[2])
        elif line.upper().strip("; ") == "MARK":
            circles = True
        elif line:
            raise reading.error("a line of <REBUS> is `MARK;`, or such as `1:HEART:H`", number)

    def cell(mark: str, position: Position) -> Cell:
        if mark in rebuses:
            return Cell(letters=reading.first_answer(rebuses[mark], position))
        if mark == ":":
            reading.drop(DIAGRAMLESS)
        if mark in BLOCKS:
            return BLOCK
        return Cell(letters=reading.letters(mark.strip(UNFILLED)), circled=circles and mark.islower())

    return Grid(tuple(tuple(cell(x, (r, c)) for c, x in enumerate(row)) for r, (_, row) in enumerate(rows)))


def _clues(sections: dict[str, NumberedLines], heading: str, grid: Grid) -> list[Clue]:
    """Only their order ties clues to slots. A blank line is an empty clue if that makes the count right."""
    slots = [slot for slot in grid.slots if slot.direction == heading[0]]
    lines = [line for _, line in sections.get(heading.upper(), [])]
    texts = [line for line in lines if line]
    if len(texts) < len(slots) <= len(lines) and not any(lines[len(slots) :]):
        texts = lines[: len(slots)]
    if len(texts) != len(slots):
        return [Clue("", heading, text) for text in texts]
    return [Clue(str(slot.number), heading, text) for slot, text in zip(slots, texts, strict=True)]
