"""CrossFire's `.cfp`: XML that holds the grid as lines of text. The format has no published specification."""

import re
from collections.abc import Collection, Mapping
from itertools import chain, count
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from xwsat.errors import WarningKind, warn
from xwsat.formats.clue_lists import HEADINGS, Clue, clue_name, match_clues
from xwsat.formats.features import EDGES, UNDECIDED, without
from xwsat.formats.markup import from_html, has_html
from xwsat.formats.reading import Reading, excerpt
from xwsat.formats.xml_file import parse_xml
from xwsat.puzzle.grid import BLOCK, Cell, Grid
from xwsat.puzzle.puzzle import TEXTS, Puzzle

_KNOWN = {"VERSION", "GRID", "CIRCLES", "REBUSES", "WORDS", *map(str.upper, TEXTS)}
_UNFILLED = "-?_ "


def parse(data: bytes, reading: Reading) -> Puzzle:
    root = parse_xml(data, reading)
    if root.tag != "CROSSFIRE":
        raise reading.error("not a CrossFire file: it does not start with <CROSSFIRE>")

    def plain(element: Element | None, where: str) -> str:
        """The text is plain, but constructors type tags into it for the solving programs that show them."""
        text = "" if element is None else "".join(element.itertext()).strip()
        return from_html(text, reading, where) if has_html(text) else text

    grid = _grid(root, reading)
    clues, themed = [], set()
    for place, word in enumerate(root.iterfind("WORDS/WORD")):
        number, heading = word.get("num", ""), word.get("dir", "Clues").capitalize()
        clues.append(Clue(number, heading, plain(word, clue_name(number, heading)), place=place))
        if word.get("isTheme", "").lower() == "true":
            themed.add(number + heading[:1])
    for child in root:
        if child.tag not in _KNOWN and (len(child) or (child.text or "").strip()):
            reading.drop(f"<{child.tag[:40]}>")
    title, author, copyright, notes = (root.findtext(name.upper(), "").strip() for name in TEXTS)
    theme = frozenset(slot.id for slot in grid.slots if slot.id in themed)
    matched = match_clues(reading, grid, clues)
    return reading.finish(Puzzle(grid, title, author, copyright, notes, matched, theme))


def _grid(root: Element, reading: Reading) -> Grid:
    table = root.find("GRID")
    if table is None or not re.fullmatch("[0-9]{1,9}", table.get("width", "").strip()):
        raise reading.error("there is no <GRID> with a width")
    width = int(table.get("width", ""))
    rows = grid_lines(table.text or "", width)
    reading.check_size(len(rows), width)
    for number, row in enumerate(rows, 1):
        if len(row) != width:
            raise reading.error(f"row {number} of the <GRID> has {len(row)} cells, and its width is {width}")
    circles = root.findtext("CIRCLES", "").replace(",", " ").split()
    if odd := set(circles) - set(map(str, range(len(rows) * width))):
        raise reading.error(f"<CIRCLES> has {excerpt(min(odd))}, which is no cell of the grid")
    circled = set(map(int, circles))
    rebuses: dict[str, list[str]] = {}
    for rebus in root.iterfind("REBUSES/REBUS"):
        rebuses.setdefault(rebus.get("input", ""), []).append(rebus.get("letters", ""))

    def cell(mark: str, r: int, c: int) -> Cell:
        answers = rebuses.get(mark) or rebuses.get(mark.lower()) or [mark.strip(_UNFILLED)]
        letters = reading.first_answer(answers, (r, c))
        return BLOCK if mark == "." else Cell(letters=letters, circled=r * width + c in circled)

    return Grid(tuple(tuple(cell(mark, r, c) for c, mark in enumerate(row)) for r, row in enumerate(rows)))


def grid_lines(text: str, width: int) -> list[str]:
    lines = [line if len(line) == width else line.strip() for line in text.split("\n")]
    # The spaces before the closing tag are an indent, even if they are as wide as a row.
    return [line for line in [*lines[:-1], lines[-1].strip()] if line]


def render(puzzle: Puzzle) -> bytes:
    puzzle = without(puzzle, ("bars", "void cells", "shading", "links", *UNDECIDED, *EDGES), ".cfp")
    grid = puzzle.grid
    texts = {name: getattr(puzzle, name) for name in TEXTS}
    if tagged := [name for name, text in (texts | dict(puzzle.clues)).items() if has_html(text)]:
        warn(f".cfp cannot hold as it is: HTML tags as text, in {', '.join(tagged)}", WarningKind.LOST)
    keys = rebus_keys(grid)

    root = Element("CROSSFIRE")
    SubElement(root, "VERSION").text = "1"
    for name in TEXTS[:3]:
        SubElement(root, name.upper()).text = texts[name]
    rows = ("".join(mark(cell, keys) for cell in row) for row in grid.rows)
    SubElement(root, "GRID", width=str(grid.width)).text = "\n".join(["", *rows, ""])
    if circled := circles(grid):
        SubElement(root, "CIRCLES").text = circled
    if keys:
        table = SubElement(root, "REBUSES")
        for letters, key in keys.items():
            SubElement(table, "REBUS", rebus_attributes(letters, key))
    words = SubElement(root, "WORDS")
    for index, slot in enumerate(grid.slots):
        way = HEADINGS[slot.direction].upper()
        themed = str(slot.id in puzzle.theme_slots).lower()
        word = SubElement(words, "WORD", dir=way, id=str(index), isTheme=themed, num=str(slot.number))
        word.text = puzzle.clues.get(slot.id, "")
    SubElement(root, "NOTES").text = puzzle.notes
    indent(root, "")  # one tag a line, as CrossFire writes it and scripts expect it
    return f'<?xml version="1.0" encoding="utf-8" standalone="no"?>\n{tostring(root, "unicode")}\n'.encode()


def rebus_keys(grid: Grid, taken: Collection[str] = ()) -> dict[str, str]:
    """The character that stands in the grid for each rebus."""
    written = dict.fromkeys(cell.letters for _, cell in grid.cells() if cell.letters)
    rebuses = [text for text in written if len(text) > 1 or text in f".{_UNFILLED}"]
    keys = chain("@#$%*+=123456789", map(chr, count(0x4E00)))
    spare = (key for key in keys if key not in written and key not in taken)
    return dict(zip(rebuses, spare, strict=False))


def rebus_attributes(letters: str, key: str) -> dict[str, str]:
    return {"display": letters[0], "input": key, "letters": letters.lower() if letters.isascii() else letters}


def mark(cell: Cell, keys: Mapping[str, str]) -> str:
    return "." if cell.block else keys.get(cell.letters, cell.letters or "-")


def circles(grid: Grid) -> str:
    return ",".join(str(r * grid.width + c) for (r, c), cell in grid.cells() if cell.circled)
