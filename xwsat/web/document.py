"""The puzzle as the page holds it and as it is autosaved, and its conversions to and from plain data."""

from dataclasses import asdict, fields
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from xwsat.errors import InputError, warn
from xwsat.puzzle.grid import MAX_SIDE, Cell, Grid
from xwsat.puzzle.puzzle import Puzzle
from xwsat.puzzle.requirements import Requirements, ThemeWord
from xwsat.puzzle.style import Style
from xwsat.puzzle.wordlist import WordList
from xwsat.tasks.editing.draft import Draft
from xwsat.tasks.stats import style_of

Letters = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^#\p{Cc}]*$")]
_CELL_FIELDS = {each.name for each in fields(Cell)} - {"optional"}
_TEXTS = ("title", "author", "copyright", "notes")


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Square(Strict):
    """A `Cell`, and how firm its letters are."""

    block: bool = False
    void: bool = False
    letters: Letters = ""
    choices: Letters = ""
    bar_right: bool = False
    bar_below: bool = False
    circled: bool = False
    shade: Annotated[str, StringConstraints(pattern=r"^(#[0-9A-Fa-f]{6})?$")] = ""
    pencil: bool = False
    locked: bool = False

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.block and self.letters) or (self.void and not self.block):
            raise ValueError("a cell is a block or has letters, and a void is a block")
        if (self.pencil and self.locked) or ((self.pencil or self.locked) and not self.letters):
            raise ValueError("only letters are in pencil or locked, and never both")
        return self


class ThemeEntry(Strict):
    word: Annotated[Letters, StringConstraints(min_length=1)]
    weight: int = 1
    required: bool = False


class Rules(Strict):
    min_score: float = 0
    allow_repeats: bool = False
    banned: list[Letters] = []
    theme: list[ThemeEntry] = []

    @classmethod
    def of(cls, rules: Requirements) -> "Rules":
        return cls(
            min_score=rules.min_score,
            allow_repeats=rules.allow_repeats,
            banned=sorted(rules.banned),
            theme=[ThemeEntry(**asdict(each)) for each in rules.theme],
        )

    @property
    def requirements(self) -> Requirements:
        return Requirements(
            min_score=self.min_score,
            allow_repeats=self.allow_repeats,
            banned=frozenset(self.banned),
            theme=tuple(ThemeWord(**dict(each)) for each in self.theme),
        )


class Document(Strict):
    cells: list[Annotated[list[Square], Field(max_length=MAX_SIDE)]] = Field(max_length=MAX_SIDE)
    rules: Rules = Rules()
    style: str = Style.name
    symmetry: str = Style.symmetry
    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: str = ""
    clues: dict[str, str] = {}  # by slot id
    spare_clues: dict[str, str] = {}  # by word, for entries that have left the grid and may come back

    @model_validator(mode="after")
    def _usable(self) -> Self:
        _ = self.grid, self.pattern_style, self.rules.requirements  # each refuses what it cannot hold
        return self

    @classmethod
    def of(cls, puzzle: Puzzle) -> "Document":
        """The puzzle with its letters in ink, and the style and symmetry that its blocks have."""
        grid = puzzle.grid
        if grid.wrap or grid.overhang:
            raise InputError("the editor cannot show entries that wrap round or overhang")
        if grid.has_optional_cells:
            warn("the editor has no optional blocks, so each [.#] is now an empty cell")
        texts = {name: getattr(puzzle, name) for name in _TEXTS}
        cells = [[_square(cell) for cell in row] for row in grid.rows]
        style = style_of(grid)
        return cls(cells=cells, clues=dict(puzzle.clues), style=style.name, symmetry=style.symmetry, **texts)

    @property
    def grid(self) -> Grid:
        rows = ((Cell(**each.model_dump(include=_CELL_FIELDS)) for each in row) for row in self.cells)
        return Grid(tuple(map(tuple, rows)))

    @property
    def pattern_style(self) -> Style:
        return Style(self.style, self.symmetry)

    @property
    def puzzle(self) -> Puzzle:
        grid, theme = self.grid, self.rules.requirements.theme_words
        return Puzzle(
            grid,
            clues={slot.id: self.clues[slot.id] for slot in grid.slots if self.clues.get(slot.id)},
            theme_slots=frozenset(slot.id for slot in grid.slots if grid.typed(slot) in theme),
            **{name: getattr(self, name) for name in _TEXTS},
        )

    def draft(self, words: WordList) -> Draft:
        squares = [((r, c), each) for r, row in enumerate(self.cells) for c, each in enumerate(row)]
        pencil = frozenset(at for at, each in squares if each.pencil)
        locked = frozenset(at for at, each in squares if each.locked)
        return Draft(self.grid, words, self.rules.requirements, pencil, locked)

    def plain(self) -> dict[str, Any]:
        """As JSON, with every key but those that a cell leaves at their defaults."""
        cells = [[each.model_dump(exclude_defaults=True) for each in row] for row in self.cells]
        return self.model_dump(exclude={"cells"}) | {"cells": cells}


def cells_of(draft: Draft) -> list[list[dict[str, Any]]]:
    """A draft's grid, as `Document.plain` has it."""
    return [
        [
            _square(cell, (r, c) in draft.pencil, (r, c) in draft.locked).model_dump(exclude_defaults=True)
            for c, cell in enumerate(row)
        ]
        for r, row in enumerate(draft.grid.rows)
    ]


def _square(cell: Cell, pencil: bool = False, locked: bool = False) -> Square:
    return Square(**{name: getattr(cell, name) for name in _CELL_FIELDS}, pencil=pencil, locked=locked)
