"""`.xd`, the text format of century-arcade/xd: version 3, the draft of version 4, and Puzzmo's dialect.

They disagree on `.`, an empty cell in the first and a block in the others, so the answers decide. The
format's own library, xdformat 0.2, reads no bars, Design section or markup, and so is not used.
"""

import re
from collections.abc import Iterator

from xwsat import files
from xwsat.errors import WarningKind, warn
from xwsat.formats.clue_lists import Clue, clue_name, match_clues
from xwsat.formats.features import EDGES, UNDECIDED, without
from xwsat.formats.markup import from_xdown, has_xdown
from xwsat.formats.reading import GIVEN, GREY, HINTS, NumberedLines, Reading, excerpt
from xwsat.formats.xd_design import design_lines, designed, spare_keys
from xwsat.puzzle.grid import BLOCK, EMPTY, VOID, Cell, Grid, Position, Slot
from xwsat.puzzle.letters import fold
from xwsat.puzzle.puzzle import Puzzle

_MAX_CHARACTERS = 2_000_000
CLUE = re.compile(r"([A-Za-z]?)([0-9]{1,5})(?:\.|( \^))(.*)")
_MARKS = {"#": BLOCK, "■": BLOCK, "_": VOID, "＿": VOID, "?": EMPTY}
_CREDITS = ("title", "author", "copyright")
_TEXT_HEADERS = (*_CREDITS, "description", "notes")
_HEADERS = (*_TEXT_HEADERS, "rebus", "special")


def parse(data: bytes, reading: Reading) -> Puzzle:
    text = files.decode(data, reading.source)
    if len(text) > _MAX_CHARACTERS:
        raise reading.error(f"longer than the limit of {_MAX_CHARACTERS:,} characters for an .xd file")
    sections = read_sections(text, reading)
    headers = _headers(sections.pop("metadata", []), reading)
    rows, design = written_lines(sections.pop("grid", [])), sections.pop("design", [])
    rebuses = read_rebuses(headers.get("rebus", ""), reading)
    ambiguous = {key for key, readings in rebuses.items() if len(readings) > 1}
    several = {(r, c) for r, (_, row) in enumerate(rows) for c, mark in enumerate(row) if mark in ambiguous}
    # A literal, or an unfilled cell, shows version 4, where a backslash is only a backslash.
    breaks = "{\\" not in text and not any("?" in row for _, row in rows)
    clues, answers = _clues(sections.pop("clues", []), reading, bool(several), breaks)
    grid = _grid(rows, design, headers.get("special", "").lower(), rebuses, answers, reading)
    _check_answers(grid, [slot for slot in grid.slots if several.isdisjoint(slot.cells)], answers, reading)
    matched = match_clues(reading, grid, clues)
    headers = {
        name: from_xdown(value, reading, f"the {name}")
        for name, value in headers.items()
        if name in _TEXT_HEADERS
    }
    notes = [headers.get("description", ""), headers.get("notes", "")]
    notes.append("\n".join(line for _, line in sections.pop("notes", [])).strip())
    for name, lines in sections.items():
        if written_lines(lines):
            reading.drop(GIVEN if name == "start" else f"the section {name[:40]!r}")
    title, author, copyright = (headers.get(name, "") for name in _CREDITS)
    joined = "\n\n".join(note for note in notes if note not in ("", "N/A"))
    return reading.finish(Puzzle(grid, title, author, copyright, joined, matched))


def written_lines(lines: NumberedLines) -> NumberedLines:
    return [(number, line.strip()) for number, line in lines if line.strip()]


def _uncommented(text: str, reading: Reading) -> Iterator[tuple[int, str]]:
    opened = 0
    for number, line in enumerate(re.split(r"\r\n|\r|\n", text), 1):
        if opened or line.startswith("<!--"):
            opened = 0 if "-->" in line else opened or number
        else:
            yield number, line
    if opened:
        raise reading.error("this comment is never closed", opened)


def read_sections(text: str, reading: Reading) -> dict[str, NumberedLines]:
    lines = list(_uncommented(text, reading))
    sections: dict[str, NumberedLines] = {}
    name = "metadata"
    if any(re.fullmatch(r"## +grid\s*", line, re.IGNORECASE) for _, line in lines):
        for number, line in lines:
            if line.startswith("## "):
                name = line[3:].strip().lower()
            else:
                sections.setdefault(name, []).append((number, line))
        return sections
    # Without headings, sections come in order. Their lines tell them apart, however many blanks there are.
    blanks = 0
    for number, line in lines:
        if written := line.strip():
            if name == "metadata" and not re.match(r"[\w -]+:(\s|$)", written):
                name = "grid"
            if name == "grid" and CLUE.match(written) and len(written.split()) > 1:
                name = "clues"
            elif name == "clues" and blanks > 1 and not CLUE.match(written):
                name = "notes"
        blanks = 0 if written else blanks + 1
        sections.setdefault(name, []).append((number, line))
    return sections


def _headers(lines: NumberedLines, reading: Reading) -> dict[str, str]:
    headers: dict[str, str] = {}
    for number, line in written_lines(lines):
        key, colon, value = line.partition(":")
        key = key.strip().lower()
        if not colon:
            reading.drop(f"line {number}, which is no `Key: value` header")
        elif key in headers:
            raise reading.error(f"a second {key!r} header", number)
        elif key in _HEADERS:
            headers[key] = value.strip()
        elif value.strip() not in ("", "N/A"):
            reading.drop(f"the header {key[:40]!r}")
    return headers


def read_rebuses(header: str, reading: Reading) -> dict[str, list[str]]:
    """Each key's answers. Older files part their pairs with commas."""
    rebuses: dict[str, list[str]] = {}
    for pair in filter(None, re.split(r"(?<!=)[ ,;]{1,5}(?=\S=)", " ".join(header.split()))):
        if len(pair) < 3 or pair[1] != "=" or (" " in pair and "=" in pair[2:]):
            raise reading.error(f"the Rebus header takes pairs such as 1=HEART, not {excerpt(pair)}")
        rebuses.setdefault(pair[0], []).extend(reading.alternatives(pair[2] + pair[3:].rstrip(",;")))
    return rebuses


def _clues(
    lines: NumberedLines, reading: Reading, several: bool, breaks: bool
) -> tuple[list[Clue], dict[str, str]]:
    """A clue may itself hold ` ~ `, so more than one answer follows only if cells have `several`."""
    clues: list[Clue] = []
    answers: dict[str, str] = {}
    for number, line in written_lines(lines):
        if not (found := CLUE.match(line)):
            raise reading.error("a clue is written `A1. Clue ~ ANSWER`", number)
        group, label, metadata, rest = found.groups()
        heading = {"A": "Across", "D": "Down", "": "Clues"}.get(group.upper(), group)
        if metadata:
            reading.drop(HINTS, clue_name(label, heading))
            continue
        parts = re.split(r"\s~(?=\s)", f"{rest} ")
        answer = parts.pop() if len(parts) > 1 else ""
        while several and len(parts) > 1 and parts[-1].isupper() and len(parts[-1].split()) == 1:
            answer = parts.pop()
        text = from_xdown(" ~".join(parts), reading, clue_name(label, heading), breaks=breaks)
        clues.append(Clue(label, heading, text, place=number))
        if answer.strip():
            answers.setdefault(label + group.upper(), answer.strip().upper())
    return clues, answers


def _grid(
    rows: NumberedLines,
    design: NumberedLines,
    special: str,
    rebuses: dict[str, list[str]],
    answers: dict[str, str],
    reading: Reading,
) -> Grid:
    if not rows:
        raise reading.error("there is no grid section")
    for number, row in rows:
        if len(row) != len(rows[0][1]) or len(row.split()) > 1:
            raise reading.error(
                f"each row must have the {len(rows[0][1])} cells of the first, unspaced", number
            )
    reading.check_size(len(rows), len(rows[0][1]))

    def drawn(dot: Cell) -> Grid:
        marks = _MARKS | {".": dot}

        def cell(mark: str, position: Position) -> Cell:
            if mark in marks and mark not in rebuses:
                return marks[mark]
            shaded, circled = (mark.islower() and special.startswith(kind) for kind in ("shade", "circle"))
            letters = reading.first_answer(rebuses.get(mark) or [reading.letters(mark)], position)
            return Cell(letters=letters.upper(), circled=circled, shade=GREY * shaded)

        cells = (tuple(cell(mark, (r, c)) for c, mark in enumerate(row)) for r, (_, row) in enumerate(rows))
        return designed(Grid(tuple(cells)), written_lines(design), reading)

    marks = {mark for _, row in rows for mark in row} - set(rebuses)
    if reading.block == "." or "?" in marks:
        return drawn(BLOCK)
    if "." not in marks or marks == {"."}:
        return drawn(EMPTY)
    return _likelier(drawn(EMPTY), drawn(BLOCK), answers, reading, has_hashes="#" in marks)


def _likelier(
    dots_empty: Grid, dots_black: Grid, answers: dict[str, str], reading: Reading, *, has_hashes: bool
) -> Grid:
    """The reading that more answers fit, and then that leaves fewer slots without one."""

    def agreement(grid: Grid) -> tuple[int, int]:
        fits = [_agrees(answers.get(slot.id, ""), grid, slot) for slot in grid.slots if answers]
        return fits.count(True), -fits.count(False)

    as_empty, as_black = agreement(dots_empty), agreement(dots_black)
    if has_hashes:  # so `.` is hardly a block too, unless more answers say so
        return dots_black if as_black[0] > as_empty[0] else dots_empty
    if as_black == as_empty:
        reading.warn("'.' is read as an empty cell; if it is a block, add --block .", WarningKind.READ_AS)
    return dots_black if as_black > as_empty else dots_empty


def pattern(grid: Grid, slot: Slot) -> str:
    return "".join(grid[position].letters or "." for position in slot.cells)


def _agrees(answer: str, grid: Grid, slot: Slot) -> bool:
    """Whether the answer fits the slot, give or take the spaces and accents that it may be written with."""
    entry = pattern(grid, slot)
    if answer == entry:
        return True
    entry = _bare(entry, blanks=".")
    first_word = answer.partition(" ")[0]  # version 4 lets a remark follow it
    readings = (_bare(answer, blanks=".?"), _bare(first_word, blanks=".?"), _bare(answer, blanks=""))
    return any(_fits(letters, entry) for letters in readings)


def _bare(text: str, blanks: str) -> str:
    """Its letters and digits, folded, and the marks that stand for empty cells."""
    return "".join(fold(each) or each for each in text if each.isalnum() or each in blanks)


def _fits(letters: str, entry: str) -> bool:
    if len(letters) != len(entry):
        return False
    return all(cell in (letter, ".") for letter, cell in zip(letters, entry, strict=True))


def _check_answers(grid: Grid, slots: list[Slot], answers: dict[str, str], reading: Reading) -> None:
    """A slip in an answer is reported. Many, or one too short, mean that the slots are not the grid's."""
    wrong = [slot for slot in slots if slot.id in answers and not _agrees(answers[slot.id], grid, slot)]
    short = [slot for slot in wrong if len(answers[slot.id]) < len(slot.cells)]
    for slot in short or wrong:
        message = (
            f"{slot.name} is {pattern(grid, slot)} in the grid, but {answers[slot.id][:100]!r} in the clues"
        )
        if short or len(wrong) > max(1, len(answers) // 4):
            raise reading.error(f"{message}: the clues do not follow the grid's slots")
        reading.warn(f"{message}; the grid is used", WarningKind.READ_AS)


def render(puzzle: Puzzle) -> bytes:
    puzzle = without(puzzle, ("links", *UNDECIDED, *EDGES), ".xd")
    grid = puzzle.grid
    written = dict.fromkeys(cell.letters for _, cell in grid.cells() if cell.letters)
    rebuses = [text for text in written if len(text) > 1 or not text.isalnum()]
    keys = dict(zip(rebuses, (key for key in spare_keys("123456789") if key not in written), strict=False))
    headers = {
        **{name.title(): getattr(puzzle, name) for name in _CREDITS},
        "Rebus": " ".join(f"{key}={text}" for text, key in keys.items()),
    }
    _warn_of_changes(puzzle, headers)

    def mark(cell: Cell) -> str:
        return "_" if cell.void else "#" if cell.block else keys.get(cell.letters, cell.letters or ".")

    def clues(direction: str) -> Iterator[str]:
        for slot in grid.slots:
            if slot.direction == direction:
                clue = puzzle.clues.get(slot.id, "").replace("\n", "\\")
                yield f"{direction}{slot.number}. {clue} ~ {pattern(grid, slot)}"

    sections = {
        "Metadata": [f"{name}: {text}".replace("\n", " ") for name, text in headers.items() if text],
        "Grid": ["".join(map(mark, row)) for row in grid.rows],
        "Clues": [*clues("A"), "", *clues("D")],
        # An indent keeps a note from opening a section or a comment.
        "Notes": [re.sub(r"(?m)^(?=## |<!--)", " ", puzzle.notes)],
        "Design": design_lines(grid),
    }
    parts = [f"## {name}\n\n" + "\n".join(lines) for name, lines in sections.items() if any(lines)]
    return ("\n\n".join(parts) + "\n").encode()


def _warn_of_changes(puzzle: Puzzle, headers: dict[str, str]) -> None:
    grid = puzzle.grid
    changed = [f"a line break in the {name.lower()}" for name, text in headers.items() if "\n" in text]
    changed += [f"braces in the {name.lower()}" for name, text in headers.items() if has_xdown(text)]
    changed += [
        f"a backslash or braces in the clue for {slot}"
        for slot, clue in puzzle.clues.items()
        if "\\" in clue or has_xdown(clue)
    ]
    if any(row[-1].bar_right for row in grid.rows) or any(cell.bar_below for cell in grid.rows[-1]):
        changed.append("bars on the outer edge")
    if changed:
        warn(f".xd cannot hold as it is: {', '.join(changed)}", WarningKind.LOST)
