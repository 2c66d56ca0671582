"""The puzzle as the page holds it and as it is autosaved, and its conversions to and from plain data."""

from dataclasses import asdict, fields, replace
from typing import Annotated, Any, Self

from pydantic import BaseModel, ConfigDict, Field, StringConstraints, model_validator

from xwsat.errors import InputError, WarningKind, warn
from xwsat.puzzle.grid import MAX_SIDE, Cell, Grid, Position
from xwsat.puzzle.language import Folding
from xwsat.puzzle.puzzle import TEXTS, Original, Puzzle
from xwsat.puzzle.requirements import Requirements, ThemeWord, merged
from xwsat.puzzle.style import FREEFORM, USUAL_SYMMETRY, Style
from xwsat.puzzle.word_class import WordClass
from xwsat.puzzle.wordlist import WordList
from xwsat.tasks.editing.draft import Draft
from xwsat.tasks.stats import style_of
from xwsat.web.theme_list import restated

CellText = Annotated[str, StringConstraints(max_length=1000, pattern=r"^[^#\p{Cc}]*$")]
_CELL_FIELDS = {each.name for each in fields(Cell)} - {"optional"}
_FIRMNESS = ("pencil", "locked", "picked")
# American editors allow a themeless of the daily size 72 words, and a themed puzzle 78.
_DAILY_CELLS = range(14 * 15, 16 * 16 + 1)
_MOST_THEMELESS_WORDS = 72


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class InkedCell(Strict):
    """A `Cell`, and how firm its letters are."""

    block: bool = False
    void: bool = False
    letters: CellText = ""
    choices: CellText = ""
    bar_right: bool = False
    bar_below: bool = False
    circled: bool = False
    shade: Annotated[str, StringConstraints(pattern=r"^(#[0-9A-Fa-f]{6})?$")] = ""
    pencil: bool = False
    locked: bool = False
    picked: bool = False  # ink that came with a word from the list, and was not typed

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.block and self.letters) or (self.void and not self.block):
            raise ValueError("a cell is a block or has letters, and a void is a block")
        if (self.pencil and self.locked) or ((self.pencil or self.locked) and not self.letters):
            raise ValueError("only letters are in pencil or locked, and never both")
        if self.picked and (self.pencil or not self.letters):
            raise ValueError("only ink is picked")
        return self


_EMPTY = InkedCell()


class ThemeEntry(Strict):
    word: Annotated[CellText, StringConstraints(min_length=1)]
    weight: int = 1
    required: bool = False


class ClassRule(Strict):
    """What is asked of one `WordClass`."""

    name: str
    words: list[CellText] | None = None  # those of a file; a built-in class or a pattern has none
    at_most: Annotated[int, Field(ge=0)] | None = None
    no_cross: bool = False

    @property
    def word_class(self) -> WordClass:
        return WordClass(self.name, None if self.words is None else frozenset(self.words))


def _class_rules(rules: Requirements) -> list[ClassRule]:
    return [
        ClassRule(
            name=name,
            words=None if each.words is None else sorted(each.words),
            at_most=dict(rules.at_most).get(each),
            no_cross=each in rules.no_cross,
        )
        for name, each in rules.classes.items()
    ]


class Rules(Strict):
    min_score: float = 0
    allow_repeats: bool = False
    banned: list[CellText] = []
    theme: list[ThemeEntry] = []
    classes: list[ClassRule] = []

    @classmethod
    def of(cls, rules: Requirements) -> "Rules":
        return cls(
            min_score=rules.min_score,
            allow_repeats=rules.allow_repeats,
            banned=sorted(rules.banned),
            theme=[ThemeEntry(**asdict(each)) for each in rules.theme],
            classes=_class_rules(rules),
        )

    @property
    def requirements(self) -> Requirements:
        return Requirements(
            min_score=self.min_score,
            allow_repeats=self.allow_repeats,
            banned=frozenset(self.banned),
            theme=tuple(ThemeWord(**dict(each)) for each in self.theme),
            at_most=tuple(
                (each.word_class, each.at_most) for each in self.classes if each.at_most is not None
            ),
            no_cross=tuple(each.word_class for each in self.classes if each.no_cross),
        )


class Document(Strict):
    cells: list[Annotated[list[InkedCell], Field(max_length=MAX_SIDE)]] = Field(max_length=MAX_SIDE)
    rules: Rules = Rules()
    style: str = Style.name
    symmetry: str = USUAL_SYMMETRY
    title: str = ""
    author: str = ""
    copyright: str = ""
    notes: str = ""
    clues: dict[str, str] = {}  # by slot id
    spare_clues: dict[str, str] = {}  # by word, for entries that have left the grid and may come back
    theme_text: str | None = None  # the theme as it was typed, whether or not that can be read
    themeless: bool | None = None  # the theme words are only seeds; None leaves it to the grid
    theme_slots: list[str] = []  # the ids that the puzzle's file marks as its theme
    links: list[list[str]] = []  # the ids of entries that spell one answer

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
            warn("the editor has no optional blocks, so each [.#] is now an empty cell", WarningKind.LOST)
        texts = {name: getattr(puzzle, name) for name in TEXTS}
        cells = [[_square(cell) for cell in row] for row in grid.rows]
        style = style_of(grid)
        return cls(
            cells=cells,
            clues=dict(puzzle.clues),
            theme_slots=sorted(puzzle.theme_slots),
            links=[list(link) for link in puzzle.links],
            style=style.name,
            symmetry=style.symmetry,
            **texts,
        )

    @property
    def grid(self) -> Grid:
        rows = ((Cell(**each.model_dump(include=_CELL_FIELDS)) for each in row) for row in self.cells)
        return Grid(tuple(map(tuple, rows)))

    @property
    def pattern_style(self) -> Style:
        """A criss-cross has no pattern, so a new one for it is American."""
        return Style(Style.name if self.style == FREEFORM else self.style, self.symmetry)

    @property
    def untouched(self) -> bool:
        """Whether it holds nothing that anyone would miss."""
        written = (self.theme_text, self.rules.theme, self.clues, self.spare_clues, *self._texts.values())
        return not any(written) and all(each == _EMPTY for row in self.cells for each in row)

    @property
    def _texts(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in TEXTS}

    @property
    def is_themeless(self) -> bool:
        if self.themeless is not None:
            return self.themeless
        if self.style in ("themeless", FREEFORM):
            return True
        grid = self.grid
        daily = self.style == "american" and grid.height * grid.width in _DAILY_CELLS
        return daily and len(grid.slots) <= _MOST_THEMELESS_WORDS and not self.theme_slots

    def puzzle(self, words: WordList, original: Original | None = None) -> Puzzle:
        """What the page shows as standing: struck-through pencil and blank clues are left out."""
        draft = self.draft(words)
        if draft.stale:
            warn("Struck-through pencil counts as empty, and was left out.", WarningKind.LOST)
        grid = draft.standing
        return Puzzle(
            grid,
            clues={slot.id: clue for slot in grid.slots if (clue := self.clues.get(slot.id, "")).strip()},
            theme_slots=frozenset() if self.is_themeless else self._theme_ids(grid),
            links=tuple(map(tuple, self.links)),
            original=original,
            folding=words.spellings.folding,
            **self._texts,
        )

    def _theme_ids(self, grid: Grid) -> frozenset[str]:
        theme = self.rules.requirements.theme_words
        return frozenset(
            slot.id for slot in grid.slots if grid.typed(slot) in theme or slot.id in self.theme_slots
        )

    def draft(self, words: WordList) -> Draft:
        squares = [((r, c), each) for r, row in enumerate(self.cells) for c, each in enumerate(row)]
        flagged = {flag: frozenset(at for at, each in squares if getattr(each, flag)) for flag in _FIRMNESS}
        return Draft(self.grid, words, self.rules.requirements, **flagged)

    def with_rules(self, requirements: Requirements, folding: Folding) -> "Document":
        """The theme's text follows a change to the theme. A class that has no rule stays in the list."""
        rules, text = Rules.of(requirements), self.theme_text
        ruleless = [each for each in self.rules.classes if each.name not in requirements.classes]
        rules.classes += [ClassRule(name=each.name, words=each.words) for each in ruleless]
        if text is not None and rules.theme != self.rules.theme:
            text = restated(text, requirements.theme, folding)
        return self.model_copy(update={"rules": rules, "theme_text": text})

    def plain(self) -> dict[str, Any]:
        """As JSON, with every key but those that are None, or that a cell leaves at their defaults."""
        cells = [[each.model_dump(exclude_defaults=True) for each in row] for row in self.cells]
        return self.model_dump(exclude={"cells"}, exclude_none=True) | {"cells": cells}


class Asked(Strict):
    """The rules that a command line names."""

    min_score: float | None = None
    allow_repeats: bool = False
    banned: list[CellText] = []
    theme: list[ThemeEntry] = []
    classes: list[ClassRule] = []

    def applied(self, document: Document, before: "Asked", folding: Folding) -> Document:
        """Adds only what was not asked `before`, since the user may have undone that in Settings."""
        now = document.rules.requirements
        floor = now.min_score
        if self.min_score is not None and self.min_score != before.min_score:
            floor = self.min_score
        theme = [ThemeWord(**dict(each)) for each in self.theme if each not in before.theme]
        wanted = replace(
            now,
            min_score=floor,
            allow_repeats=now.allow_repeats or (self.allow_repeats and not before.allow_repeats),
            banned=now.banned | (set(self.banned) - set(before.banned)),
            theme=merged([*now.theme, *theme]),
        )
        document = document.with_rules(wanted, folding)
        classes = {each.name: each for each in document.rules.classes}
        classes |= {each.name: each for each in self.classes if each not in before.classes}
        document.rules.classes = list(classes.values())
        return document


def cells_of(draft: Draft) -> list[list[dict[str, Any]]]:
    """A draft's grid, as `Document.plain` has it."""

    def plain(at: Position) -> dict[str, Any]:
        firmness = {flag: at in getattr(draft, flag) for flag in _FIRMNESS}
        return _square(draft.grid[at], **firmness).model_dump(exclude_defaults=True)

    return [[plain((r, c)) for c in range(draft.grid.width)] for r in range(draft.grid.height)]


def _square(cell: Cell, **firmness: bool) -> InkedCell:
    return InkedCell.model_validate({name: getattr(cell, name) for name in _CELL_FIELDS} | firmness)
