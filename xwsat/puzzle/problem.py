"""A grid, a word list and the requirements: all that decides which fills exist."""

import re
from dataclasses import dataclass, field
from functools import cached_property

from xwsat import values
from xwsat.errors import InputError
from xwsat.puzzle.frame import Frame
from xwsat.puzzle.grid import NO_LETTER, Cell, Grid, Position, describe
from xwsat.puzzle.letters import fold
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList


@dataclass(frozen=True)
class Problem:
    grid: Grid
    words: WordList
    requirements: Requirements = field(default_factory=Requirements)

    def __post_init__(self) -> None:
        grid = values.instance(self.grid, "a problem's grid", Grid)
        words = values.instance(self.words, "a problem's word list", WordList)
        rules = Requirements() if self.requirements is None else self.requirements
        typed = "".join({cell.letters + cell.choices for row in grid.rows for cell in row})
        rules = values.instance(rules, "a problem's rules", Requirements).for_words(words, typed)
        values.settle(self, requirements=rules)
        self._refuse_unfolded(typed)
        self._check_cells()
        self._check_rules()

    def _check_cells(self) -> None:
        grid = self.grid
        covered = {position for slot in grid.slots for position in slot.cells}
        for position, cell in grid.cells():
            if not (cell.block or cell.letters or cell.optional or position in covered):
                raise InputError(f"the empty cell at {describe(position)} is in no slot")
            if cell.optional and (cell.block or cell.letters):
                raise InputError(f"the cell at {describe(position)} may become a block, so it must be empty")
            if NO_LETTER in cell.letters + cell.choices:
                raise InputError(f"the cell at {describe(position)} has {NO_LETTER} for a letter")

    def _check_rules(self) -> None:
        grid, rules = self.grid, self.requirements
        if any(NO_LETTER in letters for letters in (self.words.alphabet, *rules.theme_words, rules.message)):
            raise InputError(f"{NO_LETTER} is a block, and cannot be a letter of a word")
        if rules.named_slots and grid.has_optional_cells:
            raise InputError("a rule cannot name a slot of a grid with [.#] cells, whose numbers may change")
        if rules.only and grid.overhang:
            raise InputError("a grid whose entries overhang is filled whole, not a region at a time")
        if rules.message and (grid.has_optional_cells or grid.overhang or rules.only):
            raise InputError(
                "a message needs a whole grid with fixed blocks: no [.#] cell, overhang or region"
            )
        if unknown := rules.named_slots - {slot.id for slot in grid.slots}:
            raise InputError(f"the grid has no slot {min(unknown)}")
        if (rules.min_theme or rules.symmetric_theme) and not rules.theme:
            raise InputError("a rule about theme words needs a theme, and there is none")

    def _refuse_unfolded(self, typed: str) -> None:
        """A grid that was folded in another way than its list would be unfillable for that reason alone."""
        folding = self.words.spellings.folding
        foreign = {each for each in typed if fold(each, folding) not in (each, None) and each != NO_LETTER}
        foreign -= {*self.words.alphabet, *self.requirements.letters}
        if not foreign:
            return
        open_slots = [slot for slot in self.grid.slots if not self.grid.typed(slot)]
        for at in (at for slot in open_slots for at in slot.cells):
            cell = self.grid[at]
            if not foreign.isdisjoint(cell.letters) or (cell.choices and foreign.issuperset(cell.choices)):
                letter = min(foreign.intersection(cell.letters + cell.choices))
                raise InputError(
                    f"the cell at {describe(at)} has {letter!r}, which the list folds away: "
                    "read the grid and the list with the same keep_letters and language"
                )

    @cached_property
    def frame(self) -> Frame:
        return Frame.of(self.grid)

    @cached_property
    def region(self) -> frozenset[Position]:
        """The cells of the frame that a fill decides, or that are typed in. The others stay open."""
        only = self.requirements.only
        chosen = {at for slot in self.grid.slots if slot.id in only for at in slot.cells}
        return frozenset(
            at
            for at, cell in self.frame.grid.cells()
            if not cell.block and (not only or cell.letters or at in chosen)
        )

    def is_blocked_out(self, filled: Grid) -> bool:
        """Whether the fill's `[.#]` blocks leave no entry. Such a fill counts, but is never shown."""
        return self.grid.has_optional_cells and bool(self.grid.slots) and not filled.slots

    def unfit_theme_words(self) -> list[str]:
        """The theme words that no slot can take, for their length or for what is typed in."""
        shapes: dict[int, set[tuple[str, ...]]] = {}
        for slot, cells in self.frame.reach.items():
            if not self.region.issuperset(cells):
                continue
            for start, stop in self.frame.spans(slot):
                shape = tuple(each for at in cells[start:stop] for each in allowed(self.frame.grid[at]))
                shapes.setdefault(len(shape), set()).add(shape)
        # A theme can have thousands of words, and be tried in hundreds of grids.
        anything = {length for length, group in shapes.items() if ("",) * length in group}
        fits = {
            length: re.compile("|".join("".join(map(_one_of, shape)) for shape in group)).fullmatch
            for length, group in shapes.items()
            if length not in anything
        }
        doubtful = [each.word for each in self.requirements.theme if len(each.word) not in anything]
        return [word for word in doubtful if len(word) not in fits or not fits[len(word)](word)]


def _one_of(letters: str) -> str:
    return f"[{re.escape(letters)}]" if letters else "."


def allowed(cell: Cell) -> list[str]:
    """For each letter that the cell holds, several for a rebus, what it may be. Nothing means any."""
    return list(cell.letters) or [cell.choices]
