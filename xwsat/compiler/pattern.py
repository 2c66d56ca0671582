"""The rules of a style, as a model of where the blocks and the theme entries go.

Connectivity is lazy: `cuts` gives the clauses that a solution in several pieces breaks.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xwsat.compiler.pattern_model import Blocks, Fact, PatternModel, runs, windows
from xwsat.model.constraints import Clause, Linear, Literal, Origin, Solution
from xwsat.puzzle.grid import BLOCK, EMPTY, Grid, Position
from xwsat.puzzle.style import Style

STYLE = Origin("style")
CONNECTED = Origin("connected")
THEME = Origin("theme")

Cells = tuple[Position, ...]


@dataclass(frozen=True, eq=False)
class Pattern:
    blocks: Blocks
    theme: dict[str, Cells]  # the slot of each theme entry

    @cached_property
    def letters(self) -> dict[Position, str]:
        return {at: word[index] for word, cells in self.theme.items() for index, at in enumerate(cells)}

    @cached_property
    def block_count(self) -> int:
        return int(self.blocks.sum())

    @cached_property
    def grid(self) -> Grid:
        """The blocks alone."""
        return Grid(tuple(tuple(BLOCK if block else EMPTY for block in row) for row in self.blocks.tolist()))


class PatternRules(PatternModel):
    def __init__(self, height: int, width: int, style: Style, theme: Sequence[str] = ()) -> None:
        super().__init__(height, width, style)
        self.theme = theme
        self.places: dict[str, dict[Cells, Fact]] = {}  # for each theme entry, "it is in this slot"
        self._place_variables: dict[str, int] = {}
        self._state_shape()
        if style.name == "british":
            self._state_lattice()
        if (most_words := style.word_limit(height, width)) is not None:
            self.at_most(most_words, self.entries(self.lines(), 2, or_more=True), STYLE)
        if style.max_blocks is not None:
            self.model.add(self.block_limit(min(style.max_blocks, height * width), STYLE))
        self._state_theme()

    def entries(self, lines: Iterable[Sequence[Fact]], length: int, *, or_more: bool = False) -> list[Fact]:
        """As many of these hold as the lines have entries of this length."""
        return [self.all_of(run) for line in lines for run in runs(line, length, or_more=or_more)]

    def _state_shape(self) -> None:
        style = self.style
        # In a lattice, a run of one cell is an unchecked letter of the entry that goes the other way.
        shortest = 1 if style.name == "american" else 2
        for line in self.lines():
            for length in range(shortest, min(style.min_length, len(line))):
                for run in runs(line, length):
                    self.forbid(run, STYLE)
        rows, columns = list(self.rectangles(1, self.width)), list(self.rectangles(self.height, 1))
        for edge in (rows[0], rows[-1], columns[0], columns[-1]):
            self.forbid(edge, STYLE)
        if not style.allow_clumps:
            for square in self.rectangles(2, 2):
                self.forbid(square, STYLE)

    def _state_lattice(self) -> None:
        for square in self.rectangles(2, 2):
            self.forbid((-block for block in square), STYLE)
        block = self.block
        for r, c in self.cells:
            sides = [block(r - 1, c), block(r + 1, c), block(r, c - 1), block(r, c + 1)]
            self.forbid([-block(r, c), *sides], STYLE)
        most_checked = 1 if self.height % 2 and self.width % 2 else 2
        for line in self.checking():
            for pair in windows(line, 2):
                self.forbid((fact for white, crossed in pair for fact in (white, -crossed)), STYLE)
            for run in windows(line, most_checked + 1):
                self.forbid((fact for cell in run for fact in cell), STYLE)

    def checking(self) -> Iterator[list[tuple[Fact, Fact]]]:
        """For each cell of each row and column: it is white; a white cell lies beside it, off the line."""
        block, rows, columns = self.block, range(self.height), range(self.width)
        for r in rows:
            yield [(-block(r, c), -self.all_of([block(r - 1, c), block(r + 1, c)])) for c in columns]
        for c in columns:
            yield [(-block(r, c), -self.all_of([block(r, c - 1), block(r, c + 1)])) for r in rows]

    def _state_theme(self) -> None:
        height, width, style = self.height, self.width, self.style
        for word in self.theme:
            slots = [
                tuple((r, c) for c in columns)
                for r in range(height)
                for columns in windows(range(width), len(word))
            ]
            variable = self._place_variables[word] = self.model.variable(len(slots), word)
            self.model.outputs.append(variable)
            self.places[word] = {
                cells: self.fact(Literal.of(variable, [value])) for value, cells in enumerate(slots)
            }
        lone = [self.flag(f"{word} is unpaired") for word in self.theme]
        for word, is_lone in zip(self.theme, lone, strict=True):
            alike = [self.places[other] for other in self.theme if len(other) == len(word)]
            for cells, there in self.places[word].items():
                self.forbid([there, -self.all_of(self.slot(cells))], THEME)
                for other in alike:
                    if other[cells] != there:
                        self.forbid([there, other[cells]], THEME)
                if style.pairs_across:
                    opposite = style.partner(cells, height, width)
                    self.forbid([there, -is_lone, *(-other[opposite] for other in alike)], THEME)
        self.at_most(len(style.unpaired(self.theme, height, width)), lone, THEME)

    def rows_of(self, word: str) -> list[Fact]:
        """For each row: the theme entry is in it."""
        places = self.places[word].items()
        return [self.any_of(fact for cells, fact in places if cells[0][0] == r) for r in range(self.height)]

    def pattern(self, solution: Solution) -> Pattern:
        slots = {word: list(self.places[word])[solution[at]] for word, at in self._place_variables.items()}
        return Pattern(self.decode(solution), slots)

    def exclusion(self, pattern: Pattern, origin: Origin) -> Clause:
        """The clause that every other pattern satisfies."""
        placed = (self.places[word][cells] for word, cells in pattern.theme.items())
        return self.nogood([*self.as_drawn(pattern.blocks, self.cells), *placed], origin)

    def without_slots(self, slots: Sequence[Cells], pattern: Pattern, origin: Origin) -> Clause:
        """The clause against these slots of the pattern, with the theme entries that give them letters."""
        covered = {position for cells in slots for position in cells}
        placed = (self.places[word][at] for word, at in pattern.theme.items() if covered.intersection(at))
        return self.nogood([*(fact for cells in slots for fact in self.slot(cells)), *placed], origin)

    def block_limit(self, most: int, origin: Origin) -> Linear:
        return Linear(tuple(self.terms(self.block(*at) for at in self.cells)), None, most, origin)

    def cuts(self, blocks: Blocks) -> list[Clause]:
        """For each area that is cut off: its wall, a cell in it and a cell beyond are not all as they are."""
        largest, *others = areas(~blocks)
        return [self.cut(blocks, area, largest, CONNECTED) for area in others]

    def cut(self, blocks: Blocks, area: list[Position], beyond: list[Position], origin: Origin) -> Clause:
        wall = {at for r, c in area for at in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))}
        inside = (at for at in wall if 0 <= at[0] < self.height and 0 <= at[1] < self.width and blocks[at])
        cells = [*inside, area[len(area) // 2], beyond[len(beyond) // 2]]
        return self.nogood(self.as_drawn(blocks, cells), origin)


def areas(cells: Blocks, *, diagonally: bool = False) -> list[list[Position]]:
    """The connected groups of the true cells, largest first."""
    stride = cells.shape[1] + 1  # the spare column keeps a step from wrapping round
    rows, columns = np.nonzero(cells)
    left = set((rows * stride + columns).tolist())
    steps = [1, stride, stride - 1, stride + 1] if diagonally else [1, stride]
    steps += [-step for step in steps]
    groups = []
    while left:
        groups.append(group := [left.pop()])
        for cell in group:
            for step in steps:
                if cell + step in left:
                    left.remove(cell + step)
                    group.append(cell + step)
    return [[divmod(cell, stride) for cell in group] for group in sorted(groups, key=len, reverse=True)]
