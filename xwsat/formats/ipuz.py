"""ipuz, the JSON format of ipuz.org.

The `ipuz` package only validates, and refuses clues that list their cells, so this reads the JSON itself.
"""

import json
import re
from dataclasses import replace
from itertools import count
from typing import Any, TypeVar

from xwsat import files
from xwsat.errors import WarningKind
from xwsat.formats import WHAT_IS_READ
from xwsat.formats.clue_lists import HEADINGS, Clue, clue_name, match_clues
from xwsat.formats.features import EDGES, UNDECIDED, without
from xwsat.formats.json_file import parse_json
from xwsat.formats.markup import from_html, to_html
from xwsat.formats.reading import DIAGRAMLESS, GIVEN, GREY, HINTS, PROGRESS, STYLES, Reading, add_bars_before
from xwsat.puzzle.grid import Cell, Grid, Position, Slot, describe
from xwsat.puzzle.puzzle import TEXTS, Puzzle

T = TypeVar("T")

_KIND = re.compile(r"https?://(?:www\.)?ipuz\.org/([\w/]+)")
_OTHER_TEXTS = (
    "editor",
    "publisher",
    "publication",
    "date",
    "explanation",
    "annotation",
    "url",
    "difficulty",
)
_KNOWN_STYLES = frozenset({"shapebg", "color", "highlight", "barred", "imagebg"})
_VERSION, _ORIGIN = "http://ipuz.org/v2", "xwsat"
_FIRST_RELEASE = ["version", "kind", "block", "dimensions", "puzzle", "clues", "solution"]  # in this order
_NUMBERED = re.compile(r"(?s)([0-9]{1,4})[.):]\s+(.*)")


def parse(data: bytes, reading: Reading) -> Puzzle:
    return reading.finish(_IpuzReader(load(data, reading), reading).puzzle())


def load(data: bytes, reading: Reading) -> dict[str, Any]:
    text = files.decode(data, reading.source).strip()
    if text.startswith("ipuz("):
        text = text.removeprefix("ipuz(").removesuffix(";").removesuffix(")")
    document = parse_json(text, reading)
    if document.keys().isdisjoint(("kind", "dimensions", "puzzle")):
        raise reading.error(f"this JSON is not ipuz, nor that of Phil or XWord Info. {WHAT_IS_READ}")
    return document


class _IpuzReader:
    def __init__(self, document: dict[str, Any], reading: Reading) -> None:
        self.reading = reading
        self.document = document
        self.block = str(self.document.get("block", "#"))
        self.empty = str(self.document.get("empty", 0))
        self.given: set[Position] = set()
        # Our own files hold no placeholder. Those of xwsat 0.1.0 may name no origin, and mean "0" as a digit.
        keys = [key for key in self.document if key not in TEXTS]
        self.first_release = keys == _FIRST_RELEASE and self.document["version"] == _VERSION
        self.ours = self.first_release or self.document.get("origin") == _ORIGIN

    def expect(self, value: object, kind: type[T], name: str) -> T:
        if not isinstance(value, kind):
            wanted = {"dict": "an object", "list": "a list", "str": "text", "int": "a whole number"}
            raise self.reading.error(f"not a valid ipuz crossword: {name} must be {wanted[kind.__name__]}")
        return value

    def puzzle(self) -> Puzzle:
        self.check_kind()
        grid, numbers = self.grid()
        clues = match_clues(self.reading, grid, self.clues(numbers), numbers, exempt=self.given)
        title, author, copyright, notes, intro = (
            from_html(self.expect(self.document.get(name) or "", str, name), self.reading, f"the {name}")
            for name in (*TEXTS, "intro")
        )
        for name in _OTHER_TEXTS:
            if self.document.get(name):
                self.reading.drop(name)
        return Puzzle(
            grid, title, author, copyright, "\n\n".join(dict.fromkeys(filter(None, (intro, notes)))), clues
        )

    def check_kind(self) -> None:
        written = self.expect(self.document.get("kind"), list, "kind")
        kinds = [found[1] for kind in written if (found := _KIND.match(str(kind)))]
        if not any(kind.split("/")[0] == "crossword" for kind in kinds):
            raise self.reading.error(
                f"not a crossword: its kind is {(kinds or written[:1] or [''])[0]!r:.80}"
            )
        if "crossword/arrowword" in kinds:
            self.reading.drop("the arrowword layout")
        if "crossword/diagramless" in kinds:
            self.reading.drop(DIAGRAMLESS)

    def table(self, name: str, height: int, width: int) -> dict[Position, Any]:
        rows = [
            self.expect(row, list, f"a row of {name}")
            for row in self.expect(self.document.get(name), list, name)
        ]
        if len(rows) != height or any(len(row) != width for row in rows):
            raise self.reading.error(f"{name} does not have the {height} rows of {width} cells of dimensions")
        return {(r, c): value for r, row in enumerate(rows) for c, value in enumerate(row)}

    def grid(self) -> tuple[Grid, dict[Position, str]]:
        size = self.expect(self.document.get("dimensions"), dict, "dimensions")
        height, width = (self.expect(size.get(side), int, side) for side in ("height", "width"))
        self.reading.check_size(height, width)
        solution = self.table("solution", height, width) if self.document.get("solution") else {}
        if self.document.get("saved"):
            self.reading.drop(PROGRESS)
        cells: dict[Position, Cell] = {}
        numbers = {}
        misleading = False
        for at, written in self.table("puzzle", height, width).items():
            spec = written if isinstance(written, dict) else {"cell": written}
            cell = self.plain_cell(spec, self.letters(solution.get(at), at), at)
            label = str(spec.get("cell", self.empty))
            if cell.block:
                misleading |= label.isdecimal() and label not in (self.block, self.empty, "0")
            elif label not in (self.empty, "", "0"):
                numbers[at] = label
            style = self.style(spec.get("style"))
            bars = self.expect(style.get("barred", ""), str, "barred").upper()
            cells[at] = replace(self.styled(cell, style), bar_right="R" in bars, bar_below="B" in bars)
            add_bars_before(cells, at, left="L" in bars, top="T" in bars)
        self.warn_of_zeros({str(value) for value in solution.values()})
        # A diagramless grid may be numbered as if it had no blocks, so as not to give them away.
        return Grid.open(height, width).with_cells(cells), {} if misleading else numbers

    def plain_cell(self, spec: dict[str, Any], letters: str, at: Position) -> Cell:
        """A block, a void or a cell with its letters, before any style."""
        label = spec.get("cell", self.empty)
        if label is None or self.block in (label, letters):
            if letters not in ("", self.block):
                raise self.reading.error(f"the block at {describe(at)} has a letter in the solution")
            return Cell(block=True, void=label is None)
        if spec.get("value"):
            self.reading.drop(GIVEN)
            self.given.add(at)
        return Cell(letters=letters or self.letters(spec.get("value"), at))

    def warn_of_zeros(self, solved: set[str]) -> None:
        """Among other digits, a 0 may be meant as one."""
        by_default = "empty" not in self.document and not self.first_release
        if by_default and "0" in solved and not solved.isdisjoint("123456789"):
            self.reading.warn(
                '0 is read as an empty cell; if it is a digit, set "empty" to something else',
                WarningKind.READ_AS,
            )

    def letters(self, value: object, position: Position) -> str:
        if isinstance(value, dict):
            value = value.get("value") or [value[way] for way in ("Across", "Down") if way in value]
        answers = [answer for each in listed_or_one(value) for answer in listed_or_one(each)]
        if any(isinstance(answer, dict | list) for answer in answers):
            raise self.reading.error(
                f"not a valid ipuz crossword: the solution at {describe(position)} is no text"
            )
        answer = self.reading.first_answer(
            [str(each) for each in answers if not self.is_empty(each)], position
        )
        return answer if self.ours or answer == self.block else self.reading.letters(answer)

    def is_empty(self, value: object) -> bool:
        if self.first_release:
            return value in (None, 0)
        return value is None or str(value) == self.empty or (value == 0 and not self.empty.isdecimal())

    def style(self, style: object) -> dict[str, Any]:
        if isinstance(style, str):
            style = self.expect(self.document.get("styles"), dict, "styles").get(style)
            return self.expect(style, dict, "a named style")
        return self.expect(style or {}, dict, "style")

    def styled(self, cell: Cell, style: dict[str, Any]) -> Cell:
        shape, colour = style.get("shapebg"), style.get("color")
        if "imagebg" in style:
            self.reading.drop("images")
        if shape not in (None, "circle") or not _KNOWN_STYLES.issuperset(style):
            self.reading.drop(STYLES)
        shade = GREY if style.get("highlight") else ""
        if colour:
            shade = self.reading.colour(str(colour))
        return replace(cell, circled=shape == "circle", shade=shade)

    def clues(self, numbers: dict[Position, str]) -> list[Clue]:
        # Crossword Nexus's marks for lists that are not in the order of their entries.
        all_fake = str(self.document.get("fakeclues")).lower() in ("true", "1")
        fake = self.document.get("fakecluegroups")
        clues = []
        for name, listed in clue_lists(self.document).items():
            heading = name.split(":")[0]
            loose = all_fake or (
                isinstance(fake, list) and any(each in fake for each in (name, *name.split(":")))
            )
            clues += [self.clue(heading, written, loose) for written in listed]
        clues = [replace(clue, place=index) for index, clue in enumerate(clues)]
        # Programs differ on whether coordinates start at 0 or at 1; the clues' numbers tell which.
        shifted = [replace(clue, cells=tuple((r + 1, c + 1) for r, c in clue.cells)) for clue in clues]
        return max(
            (clues, shifted),
            key=lambda each: sum(numbers.get(clue.cells[0]) == clue.label for clue in each if clue.cells),
        )

    def clue(self, heading: str, written: object, loose: bool) -> Clue:
        spec = clue_object(written)
        number = spec.get("number") or spec.get("numbers") or spec.get("label")
        label = _joined(number, ",")
        name = clue_name(label, heading)
        for part in listed_or_one(spec.get("continued") or []):
            part = part if isinstance(part, dict) else {"number": part}
            way = {"across": "a", "down": "d"}.get(str(part.get("direction")).split(":")[0].lower(), "")
            label += f",{part.get('number')}{way}"
        text = from_html(_joined(spec.get("clue"), " "), self.reading, name)
        lengths = _joined(spec.get("enumeration"), ",").strip("()")
        if text and lengths and not text.endswith(f"({lengths})"):
            text += f" ({lengths})"
        if spec.get("hints") or spec.get("explanation"):
            self.reading.drop(HINTS, name)
        if spec.get("image"):
            self.reading.drop("images", name)
        pairs = spec.get("cells") or []
        if not isinstance(pairs, list) or not all(map(_is_pair, pairs)):
            self.reading.drop("lists of cells that are not [x, y] pairs", name)
            pairs = []
        return Clue(label, heading, text, tuple((y - 1, x - 1) for x, y in pairs), loose)


def clue_lists(document: dict[str, Any]) -> dict[str, list[object]]:
    lists = document.get("clues") or {}
    named = lists if isinstance(lists, dict) else {"Clues": lists}
    return {name: _listed(clues) for name, clues in named.items()}


def clue_object(written: object) -> dict[str, Any]:
    """A clue in the longest of its three forms."""
    if isinstance(written, dict):
        return written
    if isinstance(written, list) and len(written) > 1:
        return {"number": written[0], "clue": _joined(written[1:], " ")}
    return {"clue": written}


def listed_or_one(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _listed(clues: object) -> list[object]:
    """A list of clues, from one that is keyed by number or has the numbers in its text."""
    if isinstance(clues, dict):
        return [[number, text] for number, text in clues.items()]
    listed = listed_or_one(clues)
    numbered = [found for each in listed if isinstance(each, str) and (found := _NUMBERED.match(each))]
    return [list(found.groups()) for found in numbered] if len(numbered) == len(listed) else listed


def _joined(value: object, joint: str) -> str:
    return joint.join(str(each) for each in listed_or_one(value) if each is not None)


def _is_pair(pair: object) -> bool:
    return isinstance(pair, list) and len(pair) == 2 and all(isinstance(n, int) for n in pair)


def render(puzzle: Puzzle) -> bytes:
    puzzle = without(puzzle, (*UNDECIDED, *EDGES), ".ipuz")
    grid = puzzle.grid
    numbers = {slot.cells[0]: slot.number for slot in grid.slots}
    written = {cell.letters for _, cell in grid.cells()}

    def unused(mark: str) -> str:
        return next(mark * n for n in count(1) if mark * n not in written)

    block, empty = unused("#"), unused("_") if "0" in written else 0

    def value(cell: Cell, otherwise: str | int) -> str | int | None:
        return None if cell.void else block if cell.block else otherwise

    def labelled(cell: Cell, position: Position) -> object:
        style = {
            "shapebg": "circle" * cell.circled,
            "color": cell.shade.removeprefix("#"),
            "barred": "R" * cell.bar_right + "B" * cell.bar_below,
        }
        style = {key: text for key, text in style.items() if text}
        label = value(cell, numbers.get(position, empty))
        return {"cell": label, "style": style} if style else label

    def clue(slot: Slot) -> object:
        text = to_html(puzzle.clues.get(slot.id, ""))
        continued = [
            {"direction": HEADINGS[each.direction], "number": each.number}
            for each in puzzle.linked_after(slot)
        ]
        if continued:
            return {"number": slot.number, "clue": text, "continued": continued}
        return [slot.number, text]

    document: dict[str, object] = {
        "version": _VERSION,
        "kind": ["http://ipuz.org/crossword#1"],
        "origin": _ORIGIN,
        **{name: to_html(text) for name in TEXTS if (text := getattr(puzzle, name))},
        "block": block,
        **({"empty": empty} if empty else {}),
        "dimensions": {"width": grid.width, "height": grid.height},
        "puzzle": [[labelled(cell, (r, c)) for c, cell in enumerate(row)] for r, row in enumerate(grid.rows)],
        "clues": {
            heading: [clue(slot) for slot in grid.slots if slot.direction == heading[0]]
            for heading in ("Across", "Down")
        },
    }
    if any(cell.letters for _, cell in grid.cells()):
        document["solution"] = [[value(cell, cell.letters or empty) for cell in row] for row in grid.rows]
    return json.dumps(document, ensure_ascii=False).encode() + b"\n"
