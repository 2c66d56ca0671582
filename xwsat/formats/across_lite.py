"""Across Lite's `.puz`, and its text form for reading, through puzpy."""

import struct
from contextlib import suppress
from dataclasses import replace

import puz

from xwsat.errors import InputError
from xwsat.formats.features import EDGES, UNDECIDED, without
from xwsat.formats.reading import Reading
from xwsat.puzzle.grid import BLOCK, Cell, Grid, Slot
from xwsat.puzzle.puzzle import Puzzle

_BLOCKS = ".:"  # a diagramless puzzle uses the colon
_UNFILLED = "-? \0"
_MAX_REBUSES = 255  # a cell's key is one byte, and 0 is none
_MAX_SECTION = 0xFFFF
_MAX_BYTES = 2 << 20  # puzpy sums each byte in Python, several times

# Version 1 files are said to be Latin-1, but Windows programs put dashes and curly quotes in them.
_WINDOWS = {code: bytes([code]).decode("cp1252", "ignore") for code in range(0x80, 0xA0)}


def parse(data: bytes, reading: Reading) -> Puzzle:
    if len(data) > _MAX_BYTES:
        raise reading.error(f"larger than the limit of {_MAX_BYTES:,} bytes for an Across Lite file")
    binary = puz.ACROSSDOWN in data
    if not binary and b"<ACROSS PUZZLE" not in data:
        raise reading.error("not an Across Lite file")
    text = "" if binary else reading.text(data).replace("<ACROSS PUZZLE V2>", "<ACROSS PUZZLE v2>")
    try:
        file = puz.load(data) if binary else puz.load_text(text)
        rebuses = {at: file.rebus().get_rebus_solution(at) for at in file.rebus().get_rebus_squares()}
        circled = set(file.markup().get_markup_squares(puz.GridMarkup.Circled))
    except puz.PuzzleFormatError as error:
        raise reading.error(f"a damaged Across Lite file: {error.message}") from None
    except (ValueError, LookupError, ArithmeticError, struct.error):
        raise reading.error("a damaged Across Lite file: its sections do not fit together") from None
    if file.is_solution_locked():
        raise reading.error("the solution is locked (scrambled); unlock it with its key first")
    reading.check_size(file.height, file.width)
    if len(file.solution) != file.height * file.width:
        raise reading.error(f"a damaged Across Lite file: the grid is not {file.width}x{file.height}")
    if file.puzzletype == puz.PuzzleType.Diagramless:
        reading.drop("that it is diagramless")
    if set(file.fill) - set(_BLOCKS + _UNFILLED):
        reading.drop("a solver's progress")

    def cell(index: int) -> Cell:
        letter = file.solution[index]
        if letter in _BLOCKS and index not in rebuses:
            return BLOCK
        letters = rebuses.get(index) or letter.strip(_UNFILLED)
        given = file.solution_state != puz.SolutionState.NotProvided
        return Cell(letters=letters.translate(_WINDOWS) if given else "", circled=index in circled)

    starts = range(0, len(file.solution), file.width)
    grid = Grid(tuple(tuple(map(cell, range(start, start + file.width))) for start in starts))
    if len(file.clues) != len(grid.slots):
        raise reading.error(f"there are {len(file.clues)} clues, but the grid has {len(grid.slots)} slots")
    if not binary:
        _check_text_clues(text, grid, reading)
    clues = {
        slot.id: clue.translate(_WINDOWS) for slot, clue in zip(_in_order(grid), file.clues, strict=True)
    }
    title, author, copyright, notes = (
        each.translate(_WINDOWS) for each in (file.title, file.author, file.copyright, file.notes)
    )
    return reading.finish(Puzzle(grid, title, author, copyright, notes, clues))


def _check_text_clues(text: str, grid: Grid, reading: Reading) -> None:
    """The text form has no clue numbers, and puzpy pads or cuts a list of the wrong length."""
    sections = puz.text_file_as_dict(text)
    for heading in ("ACROSS", "DOWN"):
        clues = sum(bool(line) for line in sections.get(heading, "").splitlines())
        slots = sum(slot.direction == heading[0] for slot in grid.slots)
        if clues not in (0, slots):
            raise reading.error(f"<{heading}> has {clues} clues, but the grid has {slots} such slots")


def _in_order(grid: Grid) -> list[Slot]:
    return sorted(grid.slots, key=lambda slot: (slot.number, slot.direction))


def render(puzzle: Puzzle) -> bytes:
    puzzle = without(puzzle, ("bars", "void cells", "shading", *UNDECIDED, *EDGES), ".puz")
    # Version 2 is UTF-8, which older programs cannot open, so it is kept for text that needs it.
    with suppress(UnicodeEncodeError):
        return _render(puzzle, "1.3")
    return _render(puzzle, "2.0")


def _render(puzzle: Puzzle, version: str) -> bytes:
    grid, file = puzzle.grid, puz.Puzzle(version)
    cells = [replace(cell, letters="") if cell.block else cell for _, cell in grid.cells()]
    file.height, file.width = grid.height, grid.width
    file.title, file.author = puzzle.title, puzzle.author
    file.copyright, file.notes = puzzle.copyright, puzzle.notes
    file.clues = [puzzle.clues.get(slot.id, "") for slot in _in_order(grid)]
    file.fill = "".join("." if cell.block else "-" for cell in cells)
    if not any(cell.letters for cell in cells):
        file.solution_state = puz.SolutionState.NotProvided
    squares = []
    for index, cell in enumerate(cells):
        square = "." if cell.block else cell.letters[:1] or "-"
        # A square is one byte, so any other letter goes in the rebus table, behind an X.
        if cell.letters and (len(file.encode(square)) > 1 or square in _BLOCKS + _UNFILLED):
            square = "X"
        if cell.letters not in ("", square):
            file.rebus().add_rebus_squares(index, cell.letters)
        if cell.circled:
            file.markup().set_markup_squares(index, puz.GridMarkup.Circled)
        squares.append(square)
    file.solution = "".join(squares)
    rebuses = file.rebus().solutions
    if len(rebuses) > _MAX_REBUSES or len(file.encode(puz.dict_to_string(rebuses))) > _MAX_SECTION:
        raise InputError(
            f".puz holds at most {_MAX_REBUSES} different rebuses or non-Latin letters; use .ipuz"
        )
    if any(";" in rebus for rebus in rebuses.values()):
        raise InputError(".puz cannot hold a rebus with a semicolon; use .ipuz")
    data: bytes = file.tobytes()
    return data
