"""A grid of cells, and the numbered slots that its blocks and bars make."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from operator import attrgetter
from typing import Any, Literal

from xwsat import values
from xwsat.errors import InputError
from xwsat.puzzle import written

MAX_SIDE = 100
MAX_OVERHANG = 9
NO_LETTER = "#"  # stands where a letter would, for a cell that became a block
_ROW = "a row of a Grid (parse_grid reads text)"

Position = tuple[int, int]  # row and column, from 0
Direction = Literal["A", "D"]
_Walls = tuple[tuple[tuple[bool, bool, bool], ...], ...]  # for each cell, all that decides the slots
_walls_of = attrgetter("block", "bar_right", "bar_below")


@dataclass(frozen=True)
class Cell:
    block: bool = False
    void: bool = False  # outside a shaped grid; a void cell is also a block
    letters: str = ""  # typed in; several letters make a rebus
    choices: str = ""  # the letters that an empty cell may take; none listed means any
    optional: bool = False  # an empty cell that may become a block
    bar_right: bool = False
    bar_below: bool = False
    circled: bool = False
    shade: str = ""  # a background colour, #RRGGBB


EMPTY = Cell()
BLOCK = Cell(block=True)
VOID = Cell(block=True, void=True)


@dataclass(frozen=True)
class Slot:
    number: int
    direction: Direction
    cells: tuple[Position, ...]

    @property
    def id(self) -> str:
        return f"{self.number}{self.direction}"

    @property
    def name(self) -> str:
        return f"{self.number}-{'Across' if self.direction == 'A' else 'Down'}"


@dataclass(frozen=True)
class Grid:
    rows: tuple[tuple[Cell, ...], ...]
    wrap: bool = False  # entries run off one edge and go on at the opposite one
    overhang: int = 0  # an entry may stick out past each edge by this many letters

    def __post_init__(self) -> None:
        rows = tuple(values.items(row, _ROW) for row in values.items(self.rows, "a grid's rows"))
        check_size(len(rows), len(rows[0]) if rows else 0)
        if not all(isinstance(cell, Cell) for row in rows for cell in row):
            raise InputError(f"{_ROW} holds cells, and nothing else")
        overhang = values.whole(self.overhang, "an overhang")
        values.settle(self, rows=rows, wrap=values.flag(self.wrap, "wrap"), overhang=overhang)
        if any(len(row) != self.width for row in self.rows):
            raise InputError("the rows of a grid must be equally long")
        if not 0 <= self.overhang <= MAX_OVERHANG:
            raise InputError(f"an overhang is from 0 to {MAX_OVERHANG} letters")
        if max(self.height, self.width) + 2 * self.overhang > MAX_SIDE:
            raise InputError(f"with its overhang, the grid would be over {MAX_SIDE} cells across")
        if self.wrap and self.overhang:
            raise InputError("entries can wrap round or overhang, but not both")
        if (self.wrap or self.overhang) and self.has_optional_cells:
            raise InputError("a grid with [.#] cells cannot also wrap round or overhang")

    @classmethod
    def open(cls, height: int, width: int) -> "Grid":
        height, width = values.whole(height, "a grid's height"), values.whole(width, "a grid's width")
        check_size(height, width)
        return cls(((EMPTY,) * width,) * height)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    def __getitem__(self, position: Position) -> Cell:
        return self.rows[position[0]][position[1]]

    def cells(self) -> Iterator[tuple[Position, Cell]]:
        return (((r, c), cell) for r, row in enumerate(self.rows) for c, cell in enumerate(row))

    @cached_property
    def has_optional_cells(self) -> bool:
        return any(cell.optional for row in self.rows for cell in row)

    @cached_property
    def slots(self) -> tuple[Slot, ...]:
        """Every run of two or more cells: the across slots by number, then the down ones.

        An optional cell counts as a letter here.
        """
        walls = tuple(tuple(map(_walls_of, row)) for row in self.rows)
        return _slots(walls, self.wrap)

    def slot(self, slot_id: str) -> Slot:
        """The slot that a user calls `17A`, `17a` or `17-Across`."""
        wanted = written.slot_id(slot_id)
        for slot in self.slots:
            if slot.id == wanted:
                return slot
        raise InputError(f"the grid has no slot {slot_id}")

    def typed(self, slot: Slot | str) -> str | None:
        """The slot's entry, if every cell of it is typed in."""
        slot = slot if isinstance(slot, Slot) else self.slot(slot)
        letters = [self.rows[row][column].letters for row, column in slot.cells]
        return "".join(letters) if all(letters) else None

    def room(self, cells: Iterable[Position]) -> int:
        """The letters that the cells take, of which a rebus has several."""
        return sum(len(self[at].letters) or 1 for at in cells)

    def spread(self, word: str, cells: Iterable[Position]) -> Iterator[tuple[Position, str]]:
        """Each cell, and its part of the word."""
        for at in cells:
            room = self.room([at])
            yield at, word[:room]
            word = word[room:]

    @cached_property
    def flip(self) -> tuple[bool, bool]:
        """Whether the grid's symmetry reverses its rows, and its columns: a half turn, or else a mirror."""
        drawn = {frozenset(slot.cells) for slot in self.slots}
        for flip in ((True, True), (False, True), (True, False)):
            if all(self._flipped(cells, flip) in drawn for cells in drawn):
                return flip
        return True, True

    def opposite(self, cells: Iterable[Position]) -> frozenset[Position]:
        """The cells that are symmetric to these, in a fill: so with the margin, if entries overhang."""
        return self._flipped(cells, self.flip, self.overhang)

    def _flipped(
        self, cells: Iterable[Position], flip: tuple[bool, bool], margin: int = 0
    ) -> frozenset[Position]:
        bottom, right = self.height + 2 * margin - 1, self.width + 2 * margin - 1
        return frozenset((bottom - r if flip[0] else r, right - c if flip[1] else c) for r, c in cells)

    def with_cells(self, changes: Mapping[Position, Cell]) -> "Grid":
        changes = self._by_cell(changes)
        rows = tuple(
            tuple(changes.get((r, c), cell) for c, cell in enumerate(row)) for r, row in enumerate(self.rows)
        )
        return replace(self, rows=rows)

    def _by_cell(self, changes: Mapping[Position, Any]) -> dict[Position, Any]:
        changes = dict(changes if isinstance(changes, Mapping) else values.pairs(changes, "a grid's changes"))
        rows, columns = range(self.height), range(self.width)
        for at in changes:
            if not (isinstance(at, tuple) and len(at) == 2 and at[0] in rows and at[1] in columns):
                raise InputError(f"{at!r:.40} is not a row and a column of the grid, counted from 0")
        return {(int(r), int(c)): change for (r, c), change in changes.items()}

    def with_letters(self, letters: Mapping[Position, str]) -> "Grid":
        """The grid with these cells typed in, or emptied by `""`. Bars, circles and shading stay."""
        changes = {}
        for at, text in self._by_cell(letters).items():
            if text != "" and self[at].block:
                raise InputError(f"the cell at {describe(at)} is a block, and takes no letter")
            held = text if text == "" else _as_typed(text)
            changes[at] = replace(self[at], letters=held, choices="", optional=False)
        return self.with_cells(changes)

    def with_entry(self, slot: Slot | str, word: str) -> "Grid":
        """The grid with `word` typed into `slot`, which must agree with what is there."""
        slot = slot if isinstance(slot, Slot) else self.slot(slot)
        if not all(at[0] < self.height and at[1] < self.width for at in slot.cells):
            raise InputError(f"{slot.name} is a slot of another grid")
        room = self.room(slot.cells)
        word = _as_typed(word, room)
        if len(word) != room:
            raise InputError(f"{slot.name} takes {room} letters, and {word} has {len(word)}")
        letters = dict(self.spread(word, slot.cells))
        for position, text in letters.items():
            cell = self[position]
            if cell.letters not in ("", text) or (cell.choices and text not in cell.choices):
                held = cell.letters or f"[{cell.choices}]"
                raise InputError(
                    f"{slot.name} cannot have {text} at {describe(position)}, which holds {held}"
                )
        return self.with_letters(letters)


@lru_cache(maxsize=8)  # the fills of one grid share its slots
def _slots(walls: _Walls, wrap: bool) -> tuple[Slot, ...]:
    across = [run for row in range(len(walls)) for run in _runs(walls, row, "A", wrap)]
    down = sorted(run for column in range(len(walls[0])) for run in _runs(walls, column, "D", wrap))
    numbers = {start: n for n, start in enumerate(sorted({run[0] for run in across + down}), 1)}
    return (
        *(Slot(numbers[run[0]], "A", run) for run in across),
        *(Slot(numbers[run[0]], "D", run) for run in down),
    )


def _runs(walls: _Walls, index: int, direction: Direction, wrap: bool) -> list[tuple[Position, ...]]:
    runs: list[list[Position]] = [[]]
    for step in range(len(walls[0]) if direction == "A" else len(walls)):
        row, column = (index, step) if direction == "A" else (step, index)
        block, bar_right, bar_below = walls[row][column]
        if not block:
            runs[-1].append((row, column))
        if block or (bar_right if direction == "A" else bar_below):
            runs.append([])
    if wrap and len(runs) > 1:  # a line with no block or bar is one entry, as it is drawn
        runs = [*runs[1:-1], runs[-1] + runs[0]]
    return [tuple(run) for run in runs if len(run) > 1]


def _as_typed(text: object, length: int | None = None) -> str:
    """Folded, as `--set` does it. Capitals with no space stay as they are, if they fit: Å may be meant."""
    text = values.text(text, "what is typed into a grid")
    if written.as_held(text) and length in (None, len(text)):
        return text
    return written.word_of(text)


def check_size(height: int, width: int) -> None:
    if not (0 < height <= MAX_SIDE and 0 < width <= MAX_SIDE):
        raise InputError(f"a grid has 1 to {MAX_SIDE} rows and columns, not {height}x{width}")


def describe(position: Position) -> str:
    return f"row {position[0] + 1}, column {position[1] + 1}"
