"""Crossword Compiler's `.jpz`: XML, often inside a zip archive."""

import io
import re
import zipfile
import zlib
from string import ascii_uppercase
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from xwsat.errors import InputError
from xwsat.formats import MAX_PUZZLE_BYTES
from xwsat.formats.clue_lists import HEADINGS, Clue, clue_name, match_clues
from xwsat.formats.features import EDGES, UNDECIDED, without
from xwsat.formats.markup import MARKUP, shifted
from xwsat.formats.reading import GIVEN, HINTS, PLACEHOLDERS, PROGRESS, STYLES, Reading, add_bars_before
from xwsat.formats.xml_file import parse_xml
from xwsat.puzzle.grid import MAX_SIDE, VOID, Cell, Grid, Position, describe
from xwsat.puzzle.puzzle import Puzzle

_NAMESPACE = "http://crossword.info/xml/"
METADATA = {"title": "title", "author": "creator", "copyright": "copyright", "notes": "description"}
_OTHER_TEXTS = {
    "metadata/editor": "editor",
    "metadata/publisher": "publisher",
    "metadata/created": "date",
    "metadata/rights": "rights",
}
# The other methods unpack a whole block at once, however little is asked for.
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
_MAX_WORD_CELLS = 4 * MAX_SIDE**2
_INDENT = re.compile(r"\n[ \t]+")


def parse(data: bytes, reading: Reading) -> Puzzle:
    root = parse_xml(unzipped(data, reading)[1], reading)
    puzzle = next(root.iter("rectangular-puzzle"), None)
    if root.tag == "instance" and root.get("format") == "XCSP3":
        raise reading.error(
            "an XCSP3 model, which has no grid to read; "
            "if `xwsat encode` wrote it, `xwsat decode` reads a solver's answer to it"
        )
    if puzzle is None:
        raise reading.error("not a Crossword Compiler file: it has no <rectangular-puzzle>")
    crossword = puzzle.find("crossword")
    if crossword is None:
        kind = next((child.tag for child in puzzle if child.find("grid") is not None), "empty")
        raise reading.error(f"not a crossword: its kind is {kind[:40]!r}")
    entries = _entries(crossword, reading, puzzle.findtext("metadata/fakeclues", "false").lower() != "false")
    grid, numbers, given = _grid(crossword, puzzle.get("alphabet", ""), entries, reading)
    listed = any(entry.cells for entry in entries)
    clues = match_clues(reading, grid, entries, numbers, listed=listed, exempt=given)
    title, author, copyright, notes = (metadata_text(root, name, reading) for name in METADATA)
    for path, name in _OTHER_TEXTS.items():
        if any("".join(each.itertext()).strip() for each in root.iterfind(f".//{path}")):
            reading.drop(name)
    instructions = [plain_text(each, reading, "the notes") for each in root.iter("instructions")]
    notes = "\n\n".join(dict.fromkeys(filter(None, (*instructions, notes))))
    return reading.finish(Puzzle(grid, title, author, copyright, notes, clues))


def unzipped(data: bytes, reading: Reading) -> tuple[str, bytes]:
    """The puzzle's name in the archive, if there is one, and its XML."""
    if not data.startswith(b"PK"):
        return "", data
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if {"[Content_Types].xml", "mimetype"} & set(archive.namelist()):
                raise reading.error("a workbook or document; save the grid as CSV or text")
            members = [
                x for x in archive.infolist() if not x.filename.endswith("/") and "__MACOSX" not in x.filename
            ]
            puzzles = [x for x in members if x.filename.lower().endswith((".xml", ".jpz"))] or members
            usable = len(puzzles) == 1 and puzzles[0].compress_type in ZIP_METHODS
            if usable:
                with archive.open(puzzles[0]) as member:
                    data = member.read(MAX_PUZZLE_BYTES + 1)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError, OverflowError):
        raise reading.error("a damaged or encrypted zip archive") from None
    if not usable:
        raise reading.error("the zip archive must hold one puzzle, stored or deflated")
    if len(data) > MAX_PUZZLE_BYTES:
        raise reading.error(f"unzips to more than the limit of {MAX_PUZZLE_BYTES:,} bytes")
    return puzzles[0].filename, data


def metadata_text(root: Element, name: str, reading: Reading) -> str:
    """The title, author, copyright or notes. Some files have them only among the applet's settings."""
    tag, where = METADATA[name], f"the {name}"
    own = next(root.iter("rectangular-puzzle")).find(f"metadata/{tag}")
    return plain_text(own, reading, where) or plain_text(root.find(f"applet-settings/{tag}"), reading, where)


def heading_of(listed: Element) -> str:
    title = listed.find("title")
    return "".join(title.itertext()).strip().capitalize() if title is not None else "Clues"


def plain_text(element: Element | None, reading: Reading, where: str) -> str:
    if element is None:
        return ""
    for child in element.iter():
        # Line ends round a tag, or before an indent, only lay the XML out.
        child.text, child.tail = (_INDENT.sub(" ", text or "") for text in (child.text, child.tail))
    for child in element.iter():
        if child.tag in ("br", "p", "div", "li"):
            child.text = f"\n{child.text}"
        elif child is not element and child.tag != "span":
            reading.drop("images" if child.tag == "img" else MARKUP, where)
        if child.tag in ("sup", "sub"):
            child.text = shifted("".join(child.itertext()).strip(), child.tag == "sup")
            del child[:]
    return re.sub("  +", " ", "".join(element.itertext())).strip()


def _span(element: Element, name: str, reading: Reading) -> range:
    """The indexes, from 0, of an attribute such as x="3" or x="3-7"."""
    found = re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", element.get(name, "").strip())
    if not found:
        raise reading.error(f"a <{element.tag}> has no usable {name}")
    first, last = int(found[1]) - 1, int(found[2] or found[1]) - 1
    return range(first, last + 1) if first <= last else range(first, last - 1, -1)


def positions(element: Element, reading: Reading) -> list[Position]:
    rows, columns = _span(element, "y", reading), _span(element, "x", reading)
    if len(rows) * len(columns) > MAX_SIDE:
        raise reading.error(f"a <{element.tag}> spans more than {MAX_SIDE} cells")
    return [(r, c) for r in rows for c in columns]


def _grid(
    crossword: Element, alphabet: str, entries: list[Clue], reading: Reading
) -> tuple[Grid, dict[Position, str], set[Position]]:
    """The grid, its numbers, and the cells whose letters the solver is given."""
    table = crossword.find("grid")
    if table is None:
        raise reading.error("the <crossword> has no <grid>")
    height, width = (_span(table, side, reading)[0] + 1 for side in ("height", "width"))
    reading.check_size(height, width)
    elements = _cell_elements(table, height, width, reading)
    cells: dict[Position, Cell] = {}
    grid = Grid.open(height, width)
    used = {at for entry in entries for at in entry.cells}
    for at, _ in grid.cells():
        if at in elements:
            element = elements[at]
            cells[at] = _cell(element, alphabet, reading)
            add_bars_before(cells, at, left=_flag(element, "left-bar"), top=_flag(element, "top-bar"))
        elif at in used:
            raise reading.error(f"there is no <cell> for {describe(at)}, which a <word> runs through")
        else:
            cells[at] = VOID
    numbers = {at: number for at, element in elements.items() if (number := element.get("number"))}
    return grid.with_cells(cells), numbers, {at for at, element in elements.items() if _flag(element, "hint")}


def _cell_elements(table: Element, height: int, width: int, reading: Reading) -> dict[Position, Element]:
    elements: dict[Position, Element] = {}
    for element in table.iterfind("cell"):
        for r, c in positions(element, reading):
            if not (0 <= r < height and 0 <= c < width) or (r, c) in elements:
                raise reading.error(f"the <cell> at {describe((r, c))} is outside the grid, or given twice")
            elements[r, c] = element
    return elements


def _flag(element: Element, name: str) -> bool:
    return element.get(name, "").lower() in ("true", "1")


def _cell(element: Element, alphabet: str, reading: Reading) -> Cell:
    kind, letters = element.get("type", "letter"), element.get("solution", "")
    shape = element.get("background-shape")
    if element.find("clue") is not None:
        raise reading.error("an arrowword, with clues inside its cells, is not supported")
    if kind not in ("letter", "block", "void", "clue"):
        raise reading.error(f"a <cell> has the unknown type {kind[:40]!r}")
    block = kind in ("block", "void") or (kind == "clue" and not letters)
    if not block and (kind == "clue" or _flag(element, "hint")):
        reading.drop(GIVEN)
    elif element.get("solve-state"):
        reading.drop(PROGRESS)
    if block:
        letters = ""
    elif letters not in alphabet:  # a placeholder that the alphabet names is a symbol
        letters = reading.letters(letters)
    if element.find("background-picture") is not None:
        reading.drop("images")
    if shape not in (None, "circle") or element.get("top-right-number") or element.find("arrow") is not None:
        reading.drop(STYLES)
    return Cell(
        block=block,
        void=kind == "void",
        letters=letters,
        bar_right=_flag(element, "right-bar"),
        bar_below=_flag(element, "bottom-bar"),
        circled=shape == "circle",
        shade=reading.colour(element.get("background-color", "")),
    )


def word_cells(crossword: Element, reading: Reading) -> dict[str, tuple[Position, ...]]:
    """The cells of each <word>, by its id."""
    words: dict[str, tuple[Position, ...]] = {}
    room = _MAX_WORD_CELLS
    for word in crossword.iterfind("word"):
        cells: list[Position] = []
        parts = word.findall("cells")
        if "x" in word.attrib:  # the word has its first span itself
            parts.insert(0, word)
        for part in parts:
            cells += positions(part, reading)
            if len(cells) > room:
                raise reading.error("its words cover more cells than any grid has")
        room -= len(cells)
        words[word.get("id", "")] = tuple(cells)
    return words


def _entries(crossword: Element, reading: Reading, all_fake: bool) -> list[Clue]:
    """Each clue with its word's cells, then the words that have no clue."""
    words = word_cells(crossword, reading)
    entries: list[Clue] = []
    clued = set()
    for listed in crossword.iterfind("clues"):
        heading = heading_of(listed)
        for clue in listed.iterfind("clue"):
            number, word_id = clue.get("number", ""), clue.get("word", "")
            text = plain_text(clue, reading, clue_name(number, heading))
            if text and (lengths := clue.get("format")):
                text += f" ({lengths})"
            if clue.get("citation") or clue.get("hint-url"):
                reading.drop(HINTS, clue_name(number, heading))
            # The "See 1" of a linked entry's later part may point to the whole entry's word.
            repeated = word_id in clued or "is-link" in clue.attrib
            # Crossword Nexus marks a list that is not in the order of its entries as fake.
            loose = all_fake or _flag(listed, "fake")
            cells = () if repeated else words.get(word_id, ())
            entries.append(Clue(number, heading, text, cells, loose, place=len(entries)))
            if not repeated:
                clued.add(word_id)
    return entries + [
        Clue("", "a word", "", cells) for word_id, cells in words.items() if cells and word_id not in clued
    ]


def render(puzzle: Puzzle) -> bytes:
    puzzle = without(puzzle, (*UNDECIDED, *EDGES), ".jpz")
    grid = puzzle.grid
    root = Element("crossword-compiler-applet", xmlns=_NAMESPACE + "crossword-compiler-applet")
    body = SubElement(root, "rectangular-puzzle", xmlns=_NAMESPACE + "rectangular-puzzle")
    letters = {letter for _, cell in grid.cells() for letter in cell.letters}
    if letters & PLACEHOLDERS:  # which would otherwise read back as empty cells
        body.set("alphabet", "".join(sorted(letters.union(ascii_uppercase))))
    metadata = SubElement(body, "metadata")
    for name, tag in METADATA.items():
        SubElement(metadata, tag).text = _unindented(getattr(puzzle, name))
    crossword = SubElement(body, "crossword")
    table = SubElement(crossword, "grid", width=str(grid.width), height=str(grid.height))
    SubElement(table, "grid-look", {"numbering-scheme": "normal"})
    numbers = {slot.cells[0]: str(slot.number) for slot in grid.slots}
    for (r, c), cell in grid.cells():
        attributes = {"x": str(c + 1), "y": str(r + 1), "number": numbers.get((r, c), "")}
        attributes |= cell_attributes(cell)
        SubElement(table, "cell", {name: value for name, value in attributes.items() if value})
    _write_entries(puzzle, crossword)
    indent(root)
    data: bytes = tostring(root, "UTF-8", xml_declaration=True)
    return data + b"\n"


def _unindented(text: str) -> str:
    """So that a line break is not taken for the layout of the XML, and lost."""
    return _INDENT.sub("\n", text)


def cell_attributes(cell: Cell) -> dict[str, str]:
    """Those that are empty are not written."""
    return {
        "type": "void" if cell.void else "block" * cell.block,
        "solution": cell.letters,
        "background-shape": "circle" * cell.circled,
        "background-color": cell.shade,
        "right-bar": "true" * cell.bar_right,
        "bottom-bar": "true" * cell.bar_below,
    }


def _write_entries(puzzle: Puzzle, crossword: Element) -> None:
    """Linked entries are one <word>, to which the clues of its later parts point too."""
    word_ids = {}
    for index, answer in enumerate(puzzle.answers, 1):
        word = SubElement(crossword, "word", id=str(index))
        for slot in answer:
            word_ids[slot.id] = str(index)
            for r, c in slot.cells:
                SubElement(word, "cells", x=str(c + 1), y=str(r + 1))
    later = {slot for link in puzzle.links for slot in link[1:]}
    for direction, heading in HEADINGS.items():
        listed = SubElement(crossword, "clues", ordering="normal")
        SubElement(listed, "title").text = heading
        for slot in puzzle.grid.slots:
            if slot.direction != direction:
                continue
            label = ",".join(str(each.number) for each in [slot, *puzzle.linked_after(slot)])
            clue = SubElement(listed, "clue", word=word_ids[slot.id], number=label)
            clue.text = _unindented(puzzle.clues.get(slot.id, ""))
            if slot.id in later:
                clue.set("is-link", "1")
