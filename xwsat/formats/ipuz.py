"""ipuz, the JSON format of ipuz.org.

The `ipuz` package only validates, and refuses clues that list their cells, so this reads the JSON itself.
"""

import html
import json
import re
from dataclasses import replace
from typing import Any, TypeVar

from xwsat import files
from xwsat.formats.features import EDGES, UNDECIDED, without
from xwsat.formats.reading import GREY, Clue, Reading
from xwsat.puzzle.grid import Cell, Grid, Position, describe
from xwsat.puzzle.puzzle import Puzzle

T = TypeVar("T")

_KIND = re.compile(r"https?://(?:www\.)?ipuz\.org/([\w/]+)")
_TEXTS = ("title", "author", "copyright", "notes")
_OTHER_TEXTS = ("editor", "publisher", "publication", "date", "explanation", "annotation", "url")
_TAG = re.compile(r"</?(?:b|i|u|s|em|strong|big|small|sub|sup|span|p|div|a|font|img)(?:\s[^<>]*)?/?>", re.I)


def parse(data: bytes, reading: Reading) -> Puzzle:
    text = files.decode(data, reading.source).strip()
    if text.startswith("ipuz("):
        text = text.removeprefix("ipuz(").removesuffix(";").removesuffix(")")
    try:
        document = json.loads(text)
    except json.JSONDecodeError as error:
        raise reading.error(f"not JSON: {error.msg}", error.lineno) from None
    except (RecursionError, ValueError):
        raise reading.error("not JSON of a usable depth and size") from None
    return reading.finish(_Reader(document, reading).puzzle())


class _Reader:
    def __init__(self, document: object, reading: Reading) -> None:
        self.reading = reading
        self.document: dict[str, Any] = self.expect(document, dict, "the file")
        self.block = str(self.document.get("block", "#"))
        self.empty = str(self.document.get("empty", 0))

    def expect(self, value: object, kind: type[T], name: str) -> T:
        if not isinstance(value, kind):
            wanted = {"dict": "an object", "list": "a list", "str": "text", "int": "a whole number"}
            raise self.reading.error(f"not a valid ipuz crossword: {name} must be {wanted[kind.__name__]}")
        return value

    def puzzle(self) -> Puzzle:
        self.check_kind()
        grid, numbers = self.grid()
        clues = self.reading.match_clues(grid, numbers, self.clues(numbers))
        title, author, copyright, notes, intro = (
            self.plain(self.document.get(name), name) for name in (*_TEXTS, "intro")
        )
        for name in _OTHER_TEXTS:
            if self.document.get(name):
                self.reading.drop(name)
        return Puzzle(grid, title, author, copyright, "\n\n".join(filter(None, (intro, notes))), clues)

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
            self.reading.drop("that it is diagramless")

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
            self.reading.drop("a solver's progress")
        cells: dict[Position, Cell] = {}
        numbers = {}
        for (r, c), written in self.table("puzzle", height, width).items():
            spec = written if isinstance(written, dict) else {"cell": written}
            label, letters = spec.get("cell", self.empty), self.letters(solution.get((r, c)), (r, c))
            if label is None or self.block in (label, letters):
                if letters not in ("", self.block):
                    raise self.reading.error(f"the block at {describe((r, c))} has a letter in the solution")
                cell = Cell(block=True, void=label is None)
            else:
                if spec.get("value"):
                    self.reading.drop("which letters the solver is given")
                cell = Cell(letters=letters or self.letters(spec.get("value"), (r, c)))
                if str(label) not in (self.empty, "", "0"):
                    numbers[r, c] = str(label)
            style = self.style(spec.get("style"))
            bars = self.expect(style.get("barred", ""), str, "barred").upper()
            cells[r, c] = replace(self.styled(cell, style), bar_right="R" in bars, bar_below="B" in bars)
            if "L" in bars and c:
                cells[r, c - 1] = replace(cells[r, c - 1], bar_right=True)
            if "T" in bars and r:
                cells[r - 1, c] = replace(cells[r - 1, c], bar_below=True)
        return Grid.open(height, width).with_cells(cells), numbers

    def letters(self, value: object, position: Position) -> str:
        if isinstance(value, dict) and not {"Across", "Down"} & value.keys():
            value = value.get("value")
        if isinstance(value, list) and len(value) == 1:
            value = value[0]
        if isinstance(value, dict | list):
            raise self.reading.error(f"the cell at {describe(position)} has several solutions")
        # The text "0" is a digit, unless the file names it as its mark for an empty cell.
        return "" if value in (None, 0, self.document.get("empty", 0)) else str(value)

    def style(self, style: object) -> dict[str, Any]:
        if isinstance(style, str):
            style = self.expect(self.document.get("styles"), dict, "styles").get(style)
            return self.expect(style, dict, "a named style")
        return self.expect(style or {}, dict, "style")

    def styled(self, cell: Cell, style: dict[str, Any]) -> Cell:
        shape, colour = style.get("shapebg"), style.get("color")
        if "imagebg" in style:
            self.reading.drop("images")
        if shape not in (None, "circle") or style.keys() - {
            "shapebg",
            "color",
            "highlight",
            "barred",
            "imagebg",
        }:
            self.reading.drop("cell styles other than circles, shading and bars")
        shade = self.reading.colour(str(colour)) if colour else GREY if style.get("highlight") else ""
        return replace(cell, circled=shape == "circle", shade=shade)

    def clues(self, numbers: dict[Position, str]) -> list[Clue]:
        clues = [
            self.clue(heading.split(":")[0], written)
            for heading, listed in self.expect(self.document.get("clues") or {}, dict, "clues").items()
            for written in self.expect(listed, list, "a list of clues")
        ]
        # Programs differ on whether coordinates start at 0 or at 1; the clues' numbers tell which.
        shifted = [replace(clue, cells=tuple((r + 1, c + 1) for r, c in clue.cells)) for clue in clues]
        return max(
            (clues, shifted),
            key=lambda each: sum(numbers.get(clue.cells[0]) == clue.number for clue in each if clue.cells),
        )

    def clue(self, heading: str, written: object) -> Clue:
        if isinstance(written, list) and len(written) == 2:
            written = {"number": written[0], "clue": written[1]}
        spec = self.expect(written, dict, "a clue with its number")
        number = spec.get("number", spec.get("numbers", ""))
        text = self.plain(spec.get("clue"), "a clue")
        if text and (lengths := spec.get("enumeration")):
            text += f" ({lengths})"
        if spec.get("continued"):
            self.reading.drop("the links between entries that share a clue")
        if spec.keys() & {"hints", "image", "explanation"}:
            self.reading.drop("hints, images or explanations of clues")
        cells = []
        for pair in self.expect(spec.get("cells", []), list, "cells"):
            if not (isinstance(pair, list) and len(pair) == 2 and all(isinstance(n, int) for n in pair)):
                raise self.reading.error("not a valid ipuz crossword: a clue's cells must be [x, y] pairs")
            cells.append((pair[1] - 1, pair[0] - 1))
        label = ",".join(map(str, number)) if isinstance(number, list) else str(number)
        return Clue(label, heading, text, tuple(cells))

    def plain(self, value: object, name: str) -> str:
        """ipuz text is HTML. A `<` that opens no tag of the format is text."""
        text = re.sub(r"(?i)<br ?/?>", "\n", self.expect(value or "", str, name))
        text, tags = _TAG.subn("", text)
        if tags:
            self.reading.drop("bold, italics and other markup")
        return re.sub(r"&#?\w{1,32};", lambda entity: html.unescape(entity[0]), text)


def render(puzzle: Puzzle) -> bytes:
    puzzle = without(puzzle, (*UNDECIDED, *EDGES), ".ipuz")
    grid = puzzle.grid
    numbers = {slot.cells[0]: slot.number for slot in grid.slots}
    block = "#"
    while any(cell.letters == block for _, cell in grid.cells()):
        block += "#"

    def value(cell: Cell, otherwise: str | int) -> str | int | None:
        return None if cell.void else block if cell.block else otherwise

    def labelled(cell: Cell, position: Position) -> object:
        style = {
            "shapebg": "circle" * cell.circled,
            "color": cell.shade.removeprefix("#"),
            "barred": "R" * cell.bar_right + "B" * cell.bar_below,
        }
        style = {key: text for key, text in style.items() if text}
        label = value(cell, numbers.get(position, 0))
        return {"cell": label, "style": style} if style else label

    document = {
        "version": "http://ipuz.org/v2",
        "kind": ["http://ipuz.org/crossword#1"],
        **{name: _html(text) for name in _TEXTS if (text := getattr(puzzle, name))},
        "block": block,
        "dimensions": {"width": grid.width, "height": grid.height},
        "puzzle": [[labelled(cell, (r, c)) for c, cell in enumerate(row)] for r, row in enumerate(grid.rows)],
        "clues": {
            heading: [
                [slot.number, _html(puzzle.clues.get(slot.id, ""))]
                for slot in grid.slots
                if slot.direction == heading[0]
            ]
            for heading in ("Across", "Down")
        },
    }
    if any(cell.letters for _, cell in grid.cells()):
        document["solution"] = [[value(cell, cell.letters or 0) for cell in row] for row in grid.rows]
    return json.dumps(document, ensure_ascii=False).encode() + b"\n"


def _html(text: str) -> str:
    return html.escape(text, quote=False).replace("\n", "<br>")
