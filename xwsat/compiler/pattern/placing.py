"""What is written in a pattern before it is filled: the start's entries and the theme's."""

from collections.abc import Sequence
from functools import cache

from xwsat.compiler.pattern.drawing import Cells
from xwsat.compiler.pattern.model import ALWAYS, Fact, PatternModel, windows
from xwsat.model.constraints import Literal, Origin, Solution
from xwsat.puzzle.grid import Position
from xwsat.puzzle.start import Start

START = Origin("start")
THEME = Origin("theme")


class Placing:
    def __init__(self, rules: PatternModel, start: Start, theme: Sequence[str], message: str) -> None:
        self._rules, self._start, self._theme = rules, start, theme
        self._typed = {at: cell.letters for at, cell in start.grid.cells() if cell.letters}
        self._alphabet = sorted(set("".join(theme) + message))
        self._shared = rules.style.allows_down or bool(message)  # across entries alone never share a cell
        self.letter = cache(self._new_letter)
        self._variables: dict[str, int] = {}
        self._slots: dict[str, list[Cells]] = {}
        self.places: dict[str, dict[Cells, Fact]] = {}  # for each theme entry, "it is in this slot"
        self._state_start()
        for word in theme:
            self._state_places(word)
        self.lone = self._state_partners()  # for each theme entry, true if none lies opposite it
        style = rules.style
        if style.pairs_theme and not start.entries:
            rules.at_most(len(style.unpaired(theme, rules.height, rules.width)), self.lone, THEME)

    def _state_start(self) -> None:
        rules = self._rules
        for at, cell in self._start.grid.cells():
            if cell.block or self._start.stays_white(at):
                rules.forbid([rules.white(at) if cell.block else -rules.white(at)], START)
        for at, down in self._start.bars:
            rules.forbid([-rules.beside(at, down, 1 - down)], START)
        for cells in self._start.entries:
            for fact in rules.slot(cells):
                rules.forbid([-fact], START)

    def _state_places(self, word: str) -> None:
        rules = self._rules
        slots = self._slots[word] = [
            tuple(cells)
            for line, down in rules.rows_and_columns()
            if rules.style.allows_down or not down
            for cells in windows(line, len(word))
        ]
        variable = self._variables[word] = rules.model.variable(len(slots), word)
        rules.model.outputs.append(variable)
        self.places[word] = {cells: rules.fact(Literal.of(variable, [n])) for n, cells in enumerate(slots)}
        for cells, there in self.places[word].items():
            rules.forbid([there, -rules.all_of(rules.slot(cells))], THEME)
            for other in self.places.values():
                if other.get(cells, there) != there:
                    rules.forbid([there, other[cells]], THEME)
            for at, letter in zip(cells, word, strict=True):
                self.write(at, letter, [there], THEME)

    def write(self, at: Position, letter: str, facts: list[Fact], origin: Origin) -> None:
        """If the facts hold, the cell has this letter."""
        cell = self._start.grid[at]
        if cell.letters not in ("", letter) or (cell.choices and letter not in cell.choices):
            self._rules.forbid(facts, origin)
        elif self._shared:
            self._rules.forbid([*facts, -self.letter(at)[letter]], origin)

    def _new_letter(self, at: Position) -> dict[str, Fact]:
        """For each letter, that the cell has it. One more value leaves the cell to the fill."""
        rules = self._rules
        variable = rules.model.variable(len(self._alphabet) + 1, f"r{at[0] + 1}c{at[1] + 1}")
        return {letter: rules.fact(Literal.of(variable, [n])) for n, letter in enumerate(self._alphabet)}

    def _state_partners(self) -> list[Fact]:
        rules = self._rules
        if rules.style.symmetry == "none":
            return []
        lone = [rules.flag(f"{word} is unpaired") for word in self._theme]
        for places, is_lone in zip(self.places.values(), lone, strict=True):
            for cells, there in places.items():
                opposite = rules.style.partner(cells, rules.height, rules.width)
                if opposite not in self._start.entries:
                    partners = (other.get(opposite, -ALWAYS) for other in self.places.values())
                    rules.forbid([there, -is_lone, *(-partner for partner in partners)], THEME)
        return lone

    def lines_of(self, word: str) -> list[Fact]:
        """For each row, and then each column: the theme entry lies along it."""
        along: list[list[Fact]] = [[] for _ in range(self._rules.height + self._rules.width)]
        for cells, there in self.places[word].items():
            along[self.line(cells)].append(there)
        return [self._rules.any_of(facts) for facts in along]

    def line(self, cells: Cells) -> int:
        """The number of a slot's row or column, in that order."""
        (r, c), (second, _) = cells[:2]
        return r if r == second else self._rules.height + c

    def decode(
        self, solution: Solution
    ) -> tuple[dict[str, Cells], dict[Position, str], dict[Position, Fact]]:
        """The slot of each theme entry, the letters that are known, and the reason for each."""
        theme = {word: self._slots[word][solution[variable]] for word, variable in self._variables.items()}
        letters = dict(self._typed)
        reasons: dict[Position, Fact] = {}
        for word, cells in theme.items():
            letters |= zip(cells, word, strict=True)
            for at in (at for at in cells if at not in self._typed):
                reasons[at] = self.letter(at)[letters[at]] if self._shared else self.places[word][cells]
        return theme, letters, reasons
