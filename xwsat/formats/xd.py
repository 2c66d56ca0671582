"""`.xd`, the text format of century-arcade/xd, with the Design section of Puzzmo's dialect.

The two disagree on `.`, an empty cell in the first and a block in the second, so the answers decide.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import count

from xwsat import files
from xwsat.errors import warn
from xwsat.formats.features import EDGES, UNDECIDED, without
from xwsat.formats.reading import GREY, Clue, Reading
from xwsat.puzzle.grid import BLOCK, EMPTY, VOID, Cell, Grid, Position, Slot, describe
from xwsat.puzzle.letters import fold
from xwsat.puzzle.puzzle import Puzzle

Lines = list[tuple[int, str]]  # each with its number in the file

_MAX_CHARACTERS = 2_000_000
_CLUE = re.compile(r"([A-Za-z]?)([0-9]{1,5})(?:\.|( \^))(.*)")
_MARKUP = re.compile(r"\{([*/_~^=-])([^{}]*)\1\}")
_LINK = re.compile(r"\{([@#])([^{}|]*)\|[^{}]*\1\}")
_IMAGE = re.compile(r"\{!([^{}]*)!\}")
_STYLES = {"background", "background-light", "bar-top", "bar-left"}
_HEADERS = ("title", "author", "copyright", "description", "notes", "rebus", "special")


def parse(data: bytes, reading: Reading) -> Puzzle:
    text = files.decode(data, reading.source)
    if len(text) > _MAX_CHARACTERS:
        raise reading.error(f"longer than the limit of {_MAX_CHARACTERS:,} characters for an .xd file")
    sections = _sections(text, reading)
    headers = _headers(sections.pop("metadata", []), reading)
    clues, answers = _clues(sections.pop("clues", []), reading)
    rows, design = _written(sections.pop("grid", [])), sections.pop("design", [])
    grid = _grid(rows, design, headers, answers, reading)
    numbers = {slot.cells[0]: str(slot.number) for slot in grid.slots}
    matched = reading.match_clues(grid, numbers, clues)
    _check_answers(grid, answers, reading)
    notes = [headers.get("description", ""), headers.get("notes", "")]
    notes.append("\n".join(line for _, line in sections.pop("notes", [])).strip())
    for name, lines in sections.items():
        if _written(lines):
            reading.drop(
                "which letters the solver is given" if name == "start" else f"the section {name[:40]!r}"
            )
    title, author, copyright = (headers.get(name, "") for name in _HEADERS[:3])
    joined = "\n\n".join(note for note in notes if note not in ("", "N/A"))
    return reading.finish(Puzzle(grid, title, author, copyright, joined, matched))


def _written(lines: Lines) -> Lines:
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


def _sections(text: str, reading: Reading) -> dict[str, Lines]:
    lines = list(_uncommented(text, reading))
    sections: dict[str, Lines] = {}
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
            if name == "grid" and _CLUE.match(written) and len(written.split()) > 1:
                name = "clues"
            elif name == "clues" and blanks > 1 and not _CLUE.match(written):
                name = "notes"
        blanks = 0 if written else blanks + 1
        sections.setdefault(name, []).append((number, line))
    return sections


def _headers(lines: Lines, reading: Reading) -> dict[str, str]:
    headers: dict[str, str] = {}
    for number, line in _written(lines):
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


def _clues(lines: Lines, reading: Reading) -> tuple[list[Clue], dict[str, str]]:
    clues, answers = [], {}
    for number, line in _written(lines):
        if not (found := _CLUE.match(line)):
            raise reading.error("a clue is written `A1. Clue ~ ANSWER`", number)
        group, label, metadata, rest = found.groups()
        if metadata:
            reading.drop("hints, images or explanations of clues")
            continue
        text, tilde, answer = re.sub(r"\s~\s", " ~ ", f"{rest} ").rpartition(" ~ ")
        heading = {"A": "Across", "D": "Down"}.get(group.upper(), group or "uniclue")
        clues.append(Clue(label, heading, _plain(text if tilde else rest, reading)))
        if tilde and answer.strip():
            answers[label + group.upper()] = answer.strip().upper()
    return clues, answers


def _plain(text: str, reading: Reading) -> str:
    plain = _IMAGE.sub(lambda image: f"{image[1]}|".split("|")[1].strip(), text)
    plain = _LINK.sub(lambda link: link[2].strip(), plain)
    for _ in range(4):  # styles nest
        plain = _MARKUP.sub(r"\2", plain)
    if plain != text:
        reading.drop("bold, italics and other markup")
    return plain.replace("\\", "\n").strip()


def _grid(
    rows: Lines, design: Lines, headers: dict[str, str], answers: dict[str, str], reading: Reading
) -> Grid:
    if not rows:
        raise reading.error("there is no grid section")
    for number, row in rows:
        if len(row) != len(rows[0][1]) or len(row.split()) > 1:
            raise reading.error(
                f"each row must have the {len(rows[0][1])} cells of the first, unspaced", number
            )
    reading.check_size(len(rows), len(rows[0][1]))
    rebuses = {}
    for pair in headers.get("rebus", "").split():
        if len(pair) < 3 or pair[1] != "=":
            raise reading.error(f"the Rebus header takes pairs such as 1=HEART, not {pair[:40]!r}")
        rebuses[pair[0]] = pair[2:]
    special = headers.get("special", "").lower()

    def drawn(dot: Cell) -> Grid:
        marks = {".": dot, "#": BLOCK, "_": VOID}

        def cell(mark: str) -> Cell:
            if mark in marks and mark not in rebuses:
                return marks[mark]
            shaded, circled = (mark.islower() and special.startswith(kind) for kind in ("shade", "circle"))
            return Cell(letters=rebuses.get(mark, mark).upper(), circled=circled, shade=GREY * shaded)

        return _designed(Grid(tuple(tuple(map(cell, row)) for _, row in rows)), design, reading)

    if reading.block == ".":
        return drawn(BLOCK)
    marks = {mark for _, row in rows for mark in row}
    if "#" in marks or "." not in marks or marks == {"."}:
        return drawn(EMPTY)
    grids = drawn(EMPTY), drawn(BLOCK)
    agreed = []
    for grid in grids:  # the most answers that fit, then the fewest slots without one
        fits = [_agrees(answers.get(slot.id, ""), grid, slot) for slot in grid.slots if answers]
        agreed.append((fits.count(True), -fits.count(False)))
    if agreed[0] == agreed[1]:
        warn(f"{reading.source}: '.' is read as an empty cell; if it is a block, add --block .")
    return grids[agreed[1] > agreed[0]]


def _designed(grid: Grid, design: Lines, reading: Reading) -> Grid:
    """The grid with the styles of a Design section: rules in CSS, then a rule's name for each cell."""
    if not (lines := _written(design)):
        return grid
    rules, closed, picture = "\n".join(line for _, line in lines).partition("</style>")
    rows = picture.split()
    if not closed or len(rows) != grid.height or any(len(row) != grid.width for row in rows):
        raise reading.error(
            "a Design section has a <style>, then as many rows and cells as the grid", lines[0][0]
        )
    styles: dict[str, dict[str, str]] = {}
    for rule in rules.replace("<style>", "").split("}"):
        names, _, body = rule.partition("{")
        style = {key.strip(): value.strip() for key, _, value in (x.partition(":") for x in body.split(";"))}
        style.pop("", None)
        if style.keys() - _STYLES:
            reading.drop("cell styles other than circles, shading and bars")
        known = {key: value for key, value in style.items() if key in _STYLES}
        for name in names.split(","):
            styles.setdefault(name.strip(), {}).update(known)
    cells: dict[Position, Cell] = {}
    for (r, c), cell in grid.cells():
        if rows[r][c] not in styles and rows[r][c] not in ".#_":
            raise reading.error(f"the Design section has no style {rows[r][c]!r}, used at {describe((r, c))}")
        style = styles.get(rows[r][c], {})
        background = style.get("background", "")
        colour = style.get("background-light") or background.replace("circle", "")
        circled = cell.circled or background == "circle"
        cells[r, c] = replace(cell, circled=circled, shade=reading.colour(colour) or cell.shade)
        if style.get("bar-left") == "true" and c:
            cells[r, c - 1] = replace(cells[r, c - 1], bar_right=True)
        if style.get("bar-top") == "true" and r:
            cells[r - 1, c] = replace(cells[r - 1, c], bar_below=True)
    return grid.with_cells(cells)


def _pattern(grid: Grid, slot: Slot) -> str:
    return "".join(grid[position].letters or "." for position in slot.cells)


def _agrees(answer: str, grid: Grid, slot: Slot) -> bool:
    """Whether the answer fits the slot, give or take the spaces and accents that it may be written with."""
    entry = _pattern(grid, slot)
    if answer == entry:
        return True
    answer, entry = (
        "".join(fold(x) or x for x in text if x.isalnum() or x == ".") for text in (answer, entry)
    )
    return len(answer) == len(entry) and all(b in (a, ".") for a, b in zip(answer, entry, strict=True))


def _check_answers(grid: Grid, answers: dict[str, str], reading: Reading) -> None:
    """A slip in an answer is reported. Many, or one too short, mean that the slots are not the grid's."""
    wrong = [slot for slot in grid.slots if slot.id in answers and not _agrees(answers[slot.id], grid, slot)]
    short = [slot for slot in wrong if len(answers[slot.id]) < len(slot.cells)]
    for slot in short or wrong:
        message = (
            f"{slot.name} is {_pattern(grid, slot)} in the grid, but {answers[slot.id][:100]!r} in the clues"
        )
        if short or len(wrong) > max(1, len(answers) // 4):
            raise reading.error(f"{message}: the clues do not follow the grid's slots")
        warn(f"{reading.source}: {message}; the grid is used")


def render(puzzle: Puzzle) -> bytes:
    puzzle = without(puzzle, (*UNDECIDED, *EDGES), ".xd")
    grid = puzzle.grid
    written = dict.fromkeys(cell.letters for _, cell in grid.cells() if cell.letters)
    rebuses = [text for text in written if len(text) > 1 or not text.isalnum()]
    keys = dict(zip(rebuses, (key for key in _keys("123456789") if key not in written), strict=False))
    headers = {
        **{name.title(): getattr(puzzle, name) for name in _HEADERS[:3]},
        "Rebus": " ".join(f"{key}={text}" for text, key in keys.items()),
    }
    changed = [f"a line break in the {name.lower()}" for name, text in headers.items() if "\n" in text]
    changed += [
        f"a backslash or braces in the clue for {slot}"
        for slot, clue in puzzle.clues.items()
        if "\\" in clue or any(markup.search(clue) for markup in (_MARKUP, _LINK, _IMAGE))
    ]
    if any(row[-1].bar_right for row in grid.rows) or any(cell.bar_below for cell in grid.rows[-1]):
        changed.append("bars on the outer edge")
    if changed:
        warn(f".xd cannot hold as it is: {', '.join(changed)}")

    def mark(cell: Cell) -> str:
        return "_" if cell.void else "#" if cell.block else keys.get(cell.letters, cell.letters or ".")

    def clues(direction: str) -> Iterator[str]:
        for slot in grid.slots:
            if slot.direction == direction:
                clue = puzzle.clues.get(slot.id, "").replace("\n", "\\")
                yield f"{direction}{slot.number}. {clue} ~ {_pattern(grid, slot)}"

    sections = {
        "Metadata": [f"{name}: {text}".replace("\n", " ") for name, text in headers.items() if text],
        "Grid": ["".join(map(mark, row)) for row in grid.rows],
        "Clues": [*clues("A"), "", *clues("D")],
        # An indent keeps a note from opening a section or a comment.
        "Notes": [re.sub(r"(?m)^(?=## |<!--)", " ", puzzle.notes)],
        "Design": _design(grid),
    }
    parts = [f"## {name}\n\n" + "\n".join(lines) for name, lines in sections.items() if any(lines)]
    return ("\n\n".join(parts) + "\n").encode()


def _keys(first: str) -> Iterator[str]:
    """Characters to stand for rebuses or styles: these, then as many ideographs as it takes."""
    yield from first
    yield from map(chr, count(0x4E00))


def _design(grid: Grid) -> list[str]:
    def style(r: int, c: int) -> str:
        rules = {
            "background: circle": grid[r, c].circled,
            f"background-light: {grid[r, c].shade}": grid[r, c].shade,
            "bar-top: true": r and grid[r - 1, c].bar_below,
            "bar-left: true": c and grid[r, c - 1].bar_right,
        }
        return "; ".join(rule for rule, holds in rules.items() if holds)

    rows = [[style(r, c) for c in range(grid.width)] for r in range(grid.height)]
    styles = dict.fromkeys(each for row in rows for each in row if each)
    names = dict(zip(styles, _keys("OABCDEFGHIJKLMNPQRSTUVWXYZ"), strict=False))
    if not names:
        return []
    rules = [f"{name} {{ {each} }}" for each, name in names.items()]
    return [
        "<style>",
        *rules,
        "</style>",
        "",
        *("".join(names.get(each, ".") for each in row) for row in rows),
    ]
