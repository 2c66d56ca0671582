"""Grids as people type or export them: which lines are rows, and which are titles or comments.

A line as wide as the grid is a row. Any other line is an error if it could be a mistyped row,
and is otherwise skipped with a warning, so that no row is lost in silence.
"""

import csv
import re
import unicodedata
from collections import Counter
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NoReturn

from xwsat import values
from xwsat.errors import InputError, WarningKind, some_of, warn
from xwsat.formats.notation import MARKS, read_cell, split_cells, write_cell
from xwsat.puzzle.grid import EMPTY, MAX_SIDE, Cell, Grid
from xwsat.puzzle.language import PLAIN, Folding

MAX_CHARACTERS = 1_000_000
MAX_LINES = 1000
MAX_LINE_LENGTH = 20_000

_BLANK = ("", "")  # a spreadsheet's empty field
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\ufe0e\ufe0f]")
_BRACKETED = re.compile(r"\[[^\[\]]*\]|\([^()]*\)")  # one cell, whatever it holds
_SIZE = re.compile(r"(\d{1,4})\s+(\d{1,4})")
_NEVER_A_ROW = re.compile(r"//|```|sep=$")  # a comment, a Markdown fence, or Excel's line for its separator
_COMMENT = re.compile(r"#+\s.*\w\w|//")


@dataclass(frozen=True)
class LocatedGrid:
    """A grid, and where its text has it."""

    grid: Grid
    rows: list[int]  # line numbers
    header: int | None  # the line of `ROWS COLS`
    delimiter: str | None
    margin: int  # blank columns on the left


@dataclass(frozen=True)
class _Line:
    number: int
    text: str
    cells: list[tuple[str, str]]
    prose: bool  # set out in words, not cell by cell
    margin: int = 0  # blank fields before its cells

    def marks(self, block: str | None) -> int:
        return sum(text in MARKS or text in (block, "") or text[0] == "[" for text, _ in self.cells)

    def mostly_marks(self, block: str | None) -> bool:
        return 2 * self.marks(block) >= len(self.cells) > 0


def parse_grid(
    text: str,
    *,
    source: str = "grid",
    block: str | None = None,
    folding: Folding = PLAIN,
    keep_letters: str = "",
    language: str | None = None,
) -> Grid:
    """The grid that `text` draws. `block` is one more character for a block."""
    text, folding = values.text(text, "a grid"), folding.amended(keep_letters, language)
    return parse_layout(text, source, block, folding).grid


def parse_layout(text: str, source: str, block: str | None, folding: Folding) -> LocatedGrid:
    if block is not None and (len(values.text(block, "block")) != 1 or block.isspace()):
        raise InputError(f"--block takes one visible character, not {block!r}")
    if len(text) > MAX_CHARACTERS:
        raise InputError(f"{source}: longer than the limit of {MAX_CHARACTERS:,} characters for a grid")
    text = normalised(text)
    if block and block not in text:
        block = block.swapcase()
    return _GridReader(source, block, folding).read(text.splitlines())


def normalised(text: str) -> str:
    """Word processors turn three dots into an ellipsis as they are typed."""
    return unicodedata.normalize("NFC", _INVISIBLE.sub("", text)).replace("…", "...")


def grid_rows(grid: Grid) -> list[str]:
    """The rows, in the notation that `parse_grid` reads. Circles and shading have none."""
    return ["".join(map(write_cell, row)) for row in grid.rows]


@dataclass(frozen=True)
class _GridReader:
    source: str
    block: str | None
    folding: Folding

    def error(self, line: _Line, message: str) -> InputError:
        return InputError(f"{self.source}:{line.number}: {message}")

    def read(self, texts: list[str]) -> LocatedGrid:
        self.check_lengths(texts)
        delimiter = _delimiter(texts)
        lines = [
            _sheet_line(number, text, delimiter) if delimiter else _typed_line(number, text)
            for number, text in enumerate(texts, 1)
            if text.strip() or (delimiter and delimiter in text)
        ]
        header = self.header(lines)
        lines = [line for line in lines if line is not header]
        body = [line for line in lines if not header or line.number > header.number]
        if header:
            self.check_wild_cells(body)
        rows = self.rows(self.without_margins(body) if delimiter else body)
        self.check_size(rows)
        self.check_dots(rows)
        grid = Grid(tuple(map(self.cells, rows)))
        if header:
            self.check_header(header, grid)
        self.check_hashes(rows, grid)
        self.check_spaces(texts, grid)
        self.check_single(rows, grid)
        self.check_edges(rows, grid)
        self.report(lines, rows, grid)
        numbers = [row.number for row in rows]
        return LocatedGrid(grid, numbers, header.number if header else None, delimiter, rows[0].margin)

    def header(self, lines: list[_Line]) -> _Line | None:
        """Orca's `ROWS COLS` line, which only comments and titles may precede."""
        for line in lines:
            if size := _SIZE.fullmatch(line.text):
                # Where digits take cells, `1 2` can be a row.
                fits = int(size[1]) == len(lines) - lines.index(line) - 1
                return line if fits or not self.readable(line) else None
            if line.mostly_marks(self.block) and not line.text.startswith("#"):
                break
        return None

    def without_margins(self, lines: list[_Line]) -> list[_Line]:
        """A sheet that marks all its empty cells has only margins in its blank rows and outer columns."""
        drawn = [line for line in lines if not line.prose and set(line.cells) != {_BLANK}]
        if not any(MARKS.get(text) is EMPTY and text != self.block for x in drawn for text, _ in x.cells):
            return lines
        used = [at for line in drawn for at, cell in enumerate(line.cells) if cell != _BLANK]
        kept = slice(min(used), max(used) + 1)
        if any(_BLANK in line.cells[kept] for line in drawn):
            return lines
        return [
            line if line.prose else replace(line, cells=line.cells[kept], margin=kept.start)
            for line in lines
            if set(line.cells) != {_BLANK}
        ]

    def rows(self, lines: list[_Line]) -> list[_Line]:
        candidates = [line for line in lines if line.cells and not _NEVER_A_ROW.match(line.text)]
        width = self.width(candidates)
        rows = [x for x in candidates if len(x.cells) == width and (not x.prose or self.readable(x))]
        rows = rows or [line for line in candidates if len(line.cells) == width]
        numbers = {row.number for row in rows}
        for line in candidates:
            inside = rows[0].number < line.number < rows[-1].number
            if line.number not in numbers and self.mistyped(line, width, inside):
                self.refuse_row(line, rows[0])
        return rows

    def width(self, lines: list[_Line]) -> int:
        """The lines vote, and one that is mostly marks counts for most."""
        votes: Counter[int] = Counter()
        for line in reversed(lines):  # a tie goes to the later line, as titles come first
            if line.mostly_marks(self.block):
                votes[len(line.cells)] += 3
            elif not line.prose:
                votes[len(line.cells)] += 1
        if not votes:
            raise InputError(f"{self.source}: no line is a row of a grid, such as ..#AB")
        return votes.most_common(1)[0][0]

    def refuse_row(self, line: _Line, first: _Line) -> NoReturn:
        width = len(first.cells)
        if len(line.cells) == width:
            self.cells(line)  # raises for the cell that cannot be read
        size = f"{len(line.cells)} cell{'s' * (len(line.cells) > 1)}"
        hint = "a space takes no cell, and " if " " in line.text else ""
        raise self.error(
            line,
            f"this row has {size}, but line {first.number} has {width} "
            f"({hint}a title or comment can start with //)",
        )

    def mistyped(self, line: _Line, width: int, inside: bool) -> bool:
        """Whether a line that is no row may have been meant as one."""
        if line.mostly_marks(self.block):
            return True
        if _COMMENT.match(line.text):
            return False
        if inside:
            return True
        if line.prose:
            start = _typed_line(line.number, line.text.split()[0])
            return len(start.cells) == width and start.marks(self.block) > 0
        word = line.text.removeprefix("#")
        if word.istitle() or not self.readable(line):
            return False
        return abs(len(line.cells) - width) == 1 or line.marks(self.block) > line.text.startswith("#")

    def cells(self, line: _Line) -> tuple[Cell, ...]:
        cells = []
        for column, (text, bars) in enumerate(line.cells, 1):
            try:
                if len(text) > 1 and text[0] + text[-1] not in ("[]", "()"):
                    raise InputError(f"{text[:40]!r} is not one cell; a rebus is written (CAT)")
                cells.append(read_cell(text, bars, self.block, self.folding) if text else EMPTY)
            except InputError as error:
                raise self.error(line, f"cell {column}: {error}") from None
        return tuple(cells)

    def readable(self, line: _Line) -> bool:
        try:
            return len(line.cells) <= MAX_SIDE and bool(self.cells(line))
        except InputError:
            return False

    def check_lengths(self, texts: list[str]) -> None:
        if sum(bool(text.strip(" ")) for text in texts) > MAX_LINES:
            raise InputError(f"{self.source}: over {MAX_LINES} lines, and a grid has at most {MAX_SIDE} rows")
        for number, text in enumerate(texts, 1):
            if len(text) > MAX_LINE_LENGTH:
                limit = f"{MAX_LINE_LENGTH:,} characters"
                raise InputError(f"{self.source}:{number}: the line is over {limit} long")

    def check_wild_cells(self, lines: list[_Line]) -> None:
        for line in lines:
            if ("*", "") in line.cells and self.block != "*":
                raise self.error(line, "Orca's wild cell '*' is not supported; put '.' or '#' in its place")

    def check_size(self, rows: list[_Line]) -> None:
        if len(rows) > MAX_SIDE or len(rows[0].cells) > MAX_SIDE:
            size = f"{len(rows)}x{len(rows[0].cells)}"
            raise InputError(f"{self.source}: a grid has 1 to {MAX_SIDE} rows and columns, not {size}")

    def check_header(self, header: _Line, grid: Grid) -> None:
        if [int(side) for side in header.text.split()] != [grid.height, grid.width]:
            found = f"{grid.height} rows of {grid.width} cells"
            raise self.error(header, f"the ROWS COLS header says {header.text}, but there are {found}")

    def check_dots(self, rows: list[_Line]) -> None:
        first = _first_rows(rows)
        if "." in first and "-" in first and self.block not in (".", "-"):
            raise self.error(
                max(first["."], first["-"], key=lambda row: row.number),
                "the grid mixes '.' with '-'; if '.' is a block, as in Across Lite text, add --block .",
            )

    def check_hashes(self, rows: list[_Line], grid: Grid) -> None:
        """With another character for its blocks, and none left for empty cells, `#` may stand for those."""
        first = _first_rows(rows)
        if self.block == "#" or self.block not in first or "#" not in first:
            return
        cells = [cell for _, cell in grid.cells() if not cell.block]
        if not cells or (self.block in MARKS and all(cell.letters for cell in cells)):
            raise self.error(
                first["#"],
                f"'#' is a block as well as {self.block!r}, so the grid has no empty cell; "
                "write '_' for an empty cell",
            )

    def check_spaces(self, texts: list[str], grid: Grid) -> None:
        """Empty cells drawn as spaces can leave rows of equal length, with only their blocks."""
        if all(cell.block for _, cell in grid.cells()) and any(re.search(r"\s", text) for text in texts):
            raise InputError(f"{self.source}: the grid is all blocks, as a space takes no cell; write '.'")

    def check_single(self, rows: list[_Line], grid: Grid) -> None:
        """Blank lines may part the rows of a grid, but not several grids, as `fill -n` prints them."""
        runs = groupby(range(len(rows)), lambda index: rows[index].number - index)
        parts = [[grid.rows[index] for index in run] for _, run in runs]
        if len(parts) == 1 or any(len(part) < 2 for part in parts):
            return
        patterns = {tuple(cell.block for row in part for cell in row) for part in parts}
        fills = len(patterns) == 1 and all(cell.block or cell.letters for _, cell in grid.cells())
        if fills or all(len(part) == grid.width for part in parts):
            message = "a second grid seems to start here; give one grid, with no gap between its rows"
            raise self.error(rows[len(parts[0])], message)

    def check_edges(self, rows: list[_Line], grid: Grid) -> None:
        """A sheet's blank outer rows and columns may be cells or margins. Most grids are square."""
        used = [(r, c) for r, row in enumerate(rows) for c, cell in enumerate(row.cells) if cell != _BLANK]
        if not used:
            return
        height, width = (max(axis) - min(axis) + 1 for axis in zip(*used, strict=True))
        if (height, width) == (grid.height, grid.width):
            return
        size, square_inside = f"{grid.height}x{grid.width}", height == width > 2
        if square_inside and grid.height != grid.width:
            raise InputError(
                f"{self.source}: the grid is {size} with its blank outer rows or columns, and "
                f"{height}x{width} without; delete them, or put '.' in every empty cell"
            )
        if square_inside or grid.height != grid.width:
            warn(
                f"{self.source}: a blank outer row or column is read as empty cells, so the grid is {size}",
                WarningKind.READ_AS,
            )

    def report(self, lines: list[_Line], rows: list[_Line], grid: Grid) -> None:
        """Warns of what was skipped, and of each reading that its writer may not have meant."""
        numbers = {row.number for row in rows}
        if skipped := [line for line in lines if line.number not in numbers]:
            shown = some_of([f"line {line.number} {line.text[:40]!r}" for line in skipped], 5)
            warn(f"{self.source}: skipped as a title or comment: {shown}", WarningKind.SKIPPED)
        for row in rows:
            titled = row is rows[0] and len(row.text) > 3 and row.text.isalpha() and row.text.istitle()
            if titled or (row.prose and not row.mostly_marks(self.block)):
                warn(
                    f"{self.source}:{row.number}: {row.text[:40]!r} is as wide as the grid, so it is read "
                    "as a row; a title or comment can start with //",
                    WarningKind.SKIPPED,
                )
        if grid.width > 2 and all(cell.bar_right for row in grid.rows for cell in row[:-1]):
            warn(
                f"{self.source}: '|' is a bar, not a separator, so the grid has no across entries",
                WarningKind.READ_AS,
            )


def _first_rows(rows: list[_Line]) -> dict[str, _Line]:
    """For the text of each cell, the first row that has it."""
    return {text: row for row in reversed(rows) for text, _ in row.cells}


def _typed_line(number: int, text: str) -> _Line:
    text = text.strip()
    cells = split_cells(text)
    # Spaces inside brackets or before a bar part no cells.
    words = len(_BRACKETED.sub(".", text).replace(" |", "").replace(" =", "").split())
    return _Line(number, text, cells, prose=words not in (1, len(cells)))


def _fields(text: str, delimiter: str) -> list[str]:
    try:
        return [field.strip() for field in next(csv.reader([text], delimiter=delimiter), [])]
    except csv.Error:
        return [text]


def _sheet_line(number: int, text: str, delimiter: str) -> _Line:
    if delimiter not in text:
        return replace(_typed_line(number, text), prose=True)
    fields = _fields(text, delimiter)
    split = [split_cells(field) or [_BLANK] for field in fields]
    cells = [each[0] if len(each) == 1 else (field, "") for field, each in zip(fields, split, strict=True)]
    if any(fields) and all(len(each) > 1 for field, each in zip(fields, split, strict=True) if field):
        # A title, which a spreadsheet pads to the full width.
        return replace(_typed_line(number, " ".join(filter(None, fields))), prose=True)
    return _Line(number, text.strip(), cells, prose=False)


def _delimiter(texts: list[str]) -> str | None:
    """The separator, if most of the lines are a spreadsheet's: one cell to a field."""
    written = [text for text in texts if text.strip()]
    for delimiter in ",;\t":
        parted = [text for text in written if delimiter in _BRACKETED.sub("", text)]
        rows = [[split_cells(field) for field in _fields(text, delimiter)] for text in parted]
        tidy = sum(2 * sum(len(field) > 1 for field in row) < len(row) and _single(row) for row in rows)
        plain = sum(_typed_line(0, text).mostly_marks(None) for text in written if delimiter not in text)
        if tidy > plain:
            return delimiter
    return None


def _single(fields: list[list[tuple[str, str]]]) -> bool:
    """Whether a line's fields hold lone cells or nothing, unlike a row with tabs round it."""
    return any(len(field) == 1 for field in fields) or not any(fields)
