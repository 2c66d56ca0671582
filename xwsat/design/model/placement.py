"""What is written in a pattern before it is filled: the start's letters, and where each theme entry goes."""

from collections.abc import Sequence
from typing import NamedTuple

from xwsat.design.model.circuit import FALSE, Lit
from xwsat.design.model.geometry import Geometry
from xwsat.design.pattern import letters_of
from xwsat.model.constraints import Origin, Solution
from xwsat.puzzle.grid import Position
from xwsat.puzzle.start import Cells, Start

START = Origin("start")
THEME = Origin("theme")


class Placed(NamedTuple):
    """The fields of a `Pattern` that the placement decides."""

    theme: dict[str, Cells]
    letters: dict[Position, str]
    reasons: dict[Position, Lit]


class Placement:
    def __init__(self, geometry: Geometry, start: Start, theme: Sequence[str], message: str) -> None:
        self._geometry = geometry
        self._start = start
        self._theme = theme
        self._typed = letters_of(start.grid)
        self._alphabet = sorted(set("".join([*theme, message])))
        # Across entries alone never share a cell, so they need no variables for their letters.
        self._cells_are_shared = geometry.style.allows_down or bool(message)
        self._letters: dict[Position, dict[str, Lit]] = {}
        self._variables: dict[str, int] = {}
        self._slots: dict[str, list[Cells]] = {}
        self.places: dict[str, dict[Cells, Lit]] = {}  # for each theme entry and slot: it lies there
        self.unpaired: list[Lit] = []  # for each theme entry: true if no other lies opposite it

        self._keep_start()
        for word in theme:
            self._place(word)
        if geometry.style.symmetry != "none":
            self._define_unpaired()
        if geometry.style.pairs_theme and not start.entries:
            unavoidable = geometry.style.unpaired(theme, geometry.height, geometry.width)
            geometry.at_most(len(unavoidable), self.unpaired, THEME)

    def _keep_start(self) -> None:
        geometry = self._geometry
        for at, cell in self._start.grid.cells():
            if cell.block:
                geometry.require(-geometry.white(at), START)
            elif self._start.stays_white(at):
                geometry.require(geometry.white(at), START)
        for at, down in self._start.bars:
            geometry.require(geometry.stop_after(at, down), START)
        for cells in self._start.entries:
            for lit in geometry.slot(cells):
                geometry.require(lit, START)

    def _place(self, word: str) -> None:
        """The word takes one slot, which no other theme entry has."""
        geometry = self._geometry
        lines = [line for line in geometry.lines() if geometry.style.allows_down or not line.down]
        slots = [cells for line in lines for cells in self._start.spans(line.cells, len(word))]
        variable = geometry.model.variable(len(slots), word)
        geometry.model.outputs.append(variable)
        places = {cells: geometry.takes(variable, number) for number, cells in enumerate(slots)}
        for cells, there in places.items():
            geometry.forbid([there, -geometry.all_of(geometry.slot(cells))], THEME)
            if not self._cells_are_shared:  # a shared cell's letter already keeps a second word out
                for earlier in self.places.values():
                    if cells in earlier:
                        geometry.forbid([there, earlier[cells]], THEME)
            for at, letters in self._start.grid.spread(word, cells):
                self.write(at, letters, [there], THEME)
        self._slots[word] = slots
        self._variables[word] = variable
        self.places[word] = places

    def _define_unpaired(self) -> None:
        geometry = self._geometry
        self.unpaired = [geometry.boolean(f"{word} is unpaired") for word in self._theme]
        for word, unpaired in zip(self._theme, self.unpaired, strict=True):
            for cells, there in self.places[word].items():
                opposite = geometry.style.partner(cells, geometry.height, geometry.width)
                if opposite not in self._start.entries:
                    no_partner = [-other.get(opposite, FALSE) for other in self.places.values()]
                    geometry.forbid([there, -unpaired, *no_partner], THEME)

    def write(self, at: Position, letters: str, conditions: list[Lit], origin: Origin) -> None:
        """If the conditions hold, the cell has this letter; or these, if it is a rebus."""
        cell = self._start.grid[at]
        typed_otherwise = cell.letters not in ("", letters)
        not_a_choice = bool(cell.choices) and letters not in cell.choices
        if typed_otherwise or not_a_choice:
            self._geometry.forbid(conditions, origin)
        elif self._cells_are_shared and len(letters) == 1:
            self._geometry.forbid([*conditions, -self.has_letter(at, letters)], origin)

    def has_letter(self, at: Position, letter: str) -> Lit:
        if at not in self._letters:
            geometry = self._geometry
            # The one value beyond the alphabet leaves the cell to the fill.
            variable = geometry.model.variable(len(self._alphabet) + 1, f"r{at[0] + 1}c{at[1] + 1}")
            self._letters[at] = {each: geometry.takes(variable, n) for n, each in enumerate(self._alphabet)}
        return self._letters[at][letter]

    def lines_of(self, word: str) -> list[Lit]:
        """For each row, and then each column: the theme entry lies along it."""
        along: list[list[Lit]] = [[] for _ in range(self._geometry.height + self._geometry.width)]
        for cells, there in self.places[word].items():
            along[self.line_number(cells)].append(there)
        return [self._geometry.any_of(places) for places in along]

    def line_number(self, cells: Cells) -> int:
        """The index of a slot's line in `lines_of`."""
        (row, column), (next_row, _) = cells[:2]
        return row if row == next_row else self._geometry.height + column

    def decode(self, solution: Solution) -> Placed:
        theme = {word: self._slots[word][solution[variable]] for word, variable in self._variables.items()}
        letters = dict(self._typed)
        reasons = {}
        for word, cells in theme.items():
            for at, letter in self._start.grid.spread(word, cells):
                if at in self._typed:
                    continue
                letters[at] = letter
                reasons[at] = (
                    self.has_letter(at, letter) if self._cells_are_shared else self.places[word][cells]
                )
        return Placed(theme, letters, reasons)
