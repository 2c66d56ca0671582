"""Across Lite's `.puz`, through puzpy."""

import codecs
import re
import struct
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import puz

from xwsat.errors import InputError, WarningKind, warn
from xwsat.formats import across_text
from xwsat.formats.across_text import BLOCKS, UNFILLED
from xwsat.formats.clue_lists import HEADINGS, Clue, lone_cell_numbers, match_clues, run_starts, set_aside
from xwsat.formats.features import EDGES, UNDECIDED, without
from xwsat.formats.reading import DIAGRAMLESS, LOCKED, PLACEHOLDERS, PROGRESS, Reading, some
from xwsat.puzzle.grid import BLOCK, Cell, Grid, Slot
from xwsat.puzzle.puzzle import Puzzle

_MAX_REBUSES = 255  # a cell's key is one byte, and 0 is none
_MAX_SECTION = 0xFFFF
_MAX_BYTES = 2 << 20  # puzpy sums each byte in Python, several times
_CELL_TABLES = (puz.Extensions.Rebus, puz.Extensions.Markup)
_HEADER = struct.Struct(puz.HEADER_FORMAT)
# The bytes of the masked checksum that cover the header, and the solution.
_OF_HEADER, _OF_SOLUTION = 0xFF_0000_00FF, 0xFF00_0000_FF00

# Version 1 files are said to be Latin-1, but Windows programs put dashes and curly quotes in them.
_WINDOWS = {code: text for code in range(0x80, 0xA0) if (text := bytes([code]).decode("cp1252", "ignore"))}


def parse(data: bytes, reading: Reading) -> Puzzle:
    if len(data) > _MAX_BYTES:
        raise reading.error(f"larger than the limit of {_MAX_BYTES:,} bytes for an Across Lite file")
    if not is_binary(data):
        if b"<ACROSS PUZZLE" not in data.upper():
            raise reading.error("not an Across Lite file")
        reading.unread.append("its clues and credits")
        return across_text.parse(data, reading)
    try:
        file = load(data, reading)
        rebuses = {at: file.rebus().get_rebus_solution(at) for at in file.rebus().get_rebus_squares()}
        circled = set(file.markup().get_markup_squares(puz.GridMarkup.Circled))
    except InputError:
        raise
    except puz.PuzzleFormatError as error:
        raise reading.error(f"a damaged Across Lite file: {error.message}") from None
    except (ValueError, LookupError, ArithmeticError, struct.error):
        raise reading.error("a damaged Across Lite file: its sections do not fit together") from None
    solved = unlocked(file, reading)
    if file.puzzletype == puz.PuzzleType.Diagramless:
        reading.drop(DIAGRAMLESS)
    if set(file.fill) - set(BLOCKS + UNFILLED):
        reading.drop(PROGRESS)
    written = [file.title, file.author, file.notes, *file.clues, *rebuses.values()]
    title, author, notes, *texts = decoded(written, file, reading)
    (copyright,) = decoded([file.copyright], file, reading)  # programs add their own © to it
    rebuses = dict(zip(rebuses, texts[len(file.clues) :], strict=True))

    def cell(index: int) -> Cell:
        letter = file.solution[index]
        if letter in BLOCKS and index not in rebuses:
            return BLOCK
        letters = rebuses.get(index) or reading.letters(letter.strip(UNFILLED)).translate(_WINDOWS)
        return Cell(letters=letters if solved else "", circled=index in circled)

    starts = range(0, len(file.solution), file.width)
    grid = Grid(tuple(tuple(map(cell, range(start, start + file.width))) for start in starts))
    clues = _clues(texts[: len(file.clues)], grid, reading)
    return reading.finish(Puzzle(grid, title, author, copyright, notes, clues))


def is_binary(data: bytes) -> bool:
    return puz.ACROSSDOWN + b"\0" in data


def load(data: bytes, reading: Reading) -> puz.Puzzle:
    """Many programs write wrong checksums, or change the text and not them. Only the solution's is fatal."""
    file, summed = puz.Puzzle(), True
    try:
        file.load(data)
    except puz.PuzzleFormatError as error:
        if "checksum" not in error.message:  # which puzpy tests last, when it has read everything
            raise
        summed = False
    reading.check_size(file.height, file.width)
    size = file.height * file.width
    strings = data[len(file.preamble) + _HEADER.size + 2 * size :].count(0)
    tables = [file.extensions.get(name, bytes(size)) for name in _CELL_TABLES]
    if len(file.solution) != size or strings < 3 + len(file.clues):
        raise puz.PuzzleFormatError("it ends early")
    if not summed:
        wrong = _HEADER.unpack_from(data, len(file.preamble))[3] ^ file.magic_cksum()
        if wrong & _OF_SOLUTION and not wrong & _OF_HEADER:
            raise puz.PuzzleFormatError("the solution's checksum does not match")
        if any(len(table) != size for table in tables):
            raise puz.PuzzleFormatError("its circles or rebuses are cut short")
        reading.warn(
            "a checksum does not match, so its text may have been changed or damaged", WarningKind.READ_AS
        )
    for name in _CELL_TABLES:
        if name in file.extensions:  # one that stops early, with a right checksum, marks no later cell
            file.extensions[name] = file.extensions[name].ljust(size, b"\0")
    return file


def unlocked(file: puz.Puzzle, reading: Reading) -> bool:
    """Whether the solution can be read, with the key if it needs one."""
    if not file.is_solution_locked():
        return bool(file.solution_state != puz.SolutionState.NotProvided)
    if reading.key is None:
        reading.unread.append(LOCKED)
        reading.warn(
            "the solution is locked, so only the pattern and clues are read; --key unlocks it",
            WarningKind.SKIPPED,
        )
        return False
    if not re.fullmatch("[0-9]{1,4}", str(reading.key).strip()):
        raise reading.error(f"the key of a locked solution has four digits, unlike {reading.key!r:.40}")
    with suppress(ValueError):  # only A to Z can have been scrambled
        if file.unlock_solution(int(reading.key)):
            return True
    raise reading.error(f"the key {reading.key} does not unlock the solution")


def decoded(texts: Sequence[str], file: puz.Puzzle, reading: Reading) -> list[str]:
    """Some programs write UTF-8 in version 1. It is the default charset, so it holds only where it can."""
    if file.encoding != puz.ENCODING:
        return list(texts)
    with suppress(UnicodeError, LookupError):
        if codecs.lookup(reading.charset).name == "utf-8":
            return [text.encode("latin-1").decode() for text in texts]
    return [text.translate(_WINDOWS) for text in texts]


def _clues(texts: Sequence[str], grid: Grid, reading: Reading) -> dict[str, str]:
    if len(texts) == len(grid.slots):
        reading.places.update({slot.id: place for place, slot in enumerate(_in_order(grid))})
        return {slot: texts[place] for slot, place in reading.places.items()}
    if len(texts) == len(runs := run_starts(grid)):
        numbers = lone_cell_numbers(grid)
        numbered = [
            Clue(numbers[start], HEADINGS[way], texts[place], place=place)
            for place, (start, way) in enumerate(runs)
        ]
        return match_clues(reading, grid, numbered)
    if clues := [Clue("", "Clues", text) for text in texts if text]:
        set_aside(reading, clues, f"have no numbers ({len(texts)} of them, for {len(grid.slots)} slots)")
    return {}


def _in_order(grid: Grid) -> list[Slot]:
    return sorted(grid.slots, key=lambda slot: (slot.number, slot.direction))


def render(puzzle: Puzzle) -> bytes:
    puzzle = without(puzzle, ("bars", "void cells", "shading", "links", *UNDECIDED, *EDGES), ".puz")
    if not (beyond := beyond_version_1(puzzle)):
        return _render(puzzle, "1.3", "cp1252")
    warn(
        f".puz is written as version 2.0, which older programs cannot open, in order to hold {some(beyond)}",
        WarningKind.LOST,
    )
    return _render(puzzle, "2.0", "utf-8")


def beyond_version_1(puzzle: Puzzle) -> list[str]:
    """The characters for which the puzzle needs version 2.0, which is in UTF-8."""
    texts = [puzzle.title, puzzle.author, puzzle.notes, *puzzle.clues.values()]
    texts += [cell.letters for _, cell in puzzle.grid.cells() if len(cell.letters) > 1]
    letters = "".join(cell.letters for _, cell in puzzle.grid.cells())
    groups = [composed("\n".join(texts)), composed(puzzle.copyright)]
    characters = dict.fromkeys("".join(groups) + letters)
    beyond = [each for each in characters if not each.encode("cp1252", "ignore")]
    return beyond or [each for text in groups for each in _mistakable(text)]


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def _mistakable(text: str) -> list[str]:
    """The characters past ASCII, if their bytes in version 1 would happen to read back as UTF-8."""
    try:
        text.encode("cp1252").decode()
    except UnicodeError:
        return []
    return [each for each in dict.fromkeys(text) if not each.isascii()]


def _render(puzzle: Puzzle, version: str, encoding: str) -> bytes:
    grid, file = puzzle.grid, puz.Puzzle(version)
    file.encoding = encoding
    cells = [replace(cell, letters="") if cell.block else cell for _, cell in grid.cells()]
    file.height, file.width = grid.height, grid.width
    file.title, file.author = composed(puzzle.title), composed(puzzle.author)
    file.copyright, file.notes = composed(puzzle.copyright), composed(puzzle.notes)
    file.clues = [composed(puzzle.clues.get(slot.id, "")) for slot in _in_order(grid)]
    file.fill = "".join("." if cell.block else "-" for cell in cells)
    if not any(cell.letters for cell in cells):
        file.solution_state = puz.SolutionState.NotProvided
    squares = []
    for index, cell in enumerate(cells):
        if cell.circled:
            file.markup().set_markup_squares(index, puz.GridMarkup.Circled)
        squares.append("." if cell.block else put_letters(file, index, cell))
    file.solution = "".join(squares)
    check_rebuses(file)
    data: bytes = file.tobytes()
    return data


def put_letters(file: puz.Puzzle, index: int, cell: Cell) -> str:
    """A white cell's square. That is one byte, so any other letter goes in the rebus table, behind an X."""
    square = cell.letters[:1] or "-"
    if cell.letters and (len(file.encode(square)) > 1 or square in PLACEHOLDERS.union(BLOCKS)):
        square = "X"
    if cell.letters not in ("", square):
        file.rebus().add_rebus_squares(index, cell.letters)
    return square


def check_rebuses(file: puz.Puzzle) -> None:
    rebuses = file.rebus().solutions
    if (
        max(rebuses, default=0) >= _MAX_REBUSES
        or len(file.encode(puz.dict_to_string(rebuses))) > _MAX_SECTION
    ):
        raise InputError(
            f".puz holds at most {_MAX_REBUSES} different rebuses or non-Latin letters; use .ipuz"
        )
    if any(";" in rebus for rebus in rebuses.values()):
        raise InputError(".puz cannot hold a rebus with a semicolon; use .ipuz")
