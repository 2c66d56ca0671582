"""Where a hidden message lies, while the blocks that it skips are still to be placed.

Each cell of a path has a variable: how many of the message's letters the path has passed, or none if it is
outside the message. The count starts at one cell and steps up at each that takes a letter. A count that no
start has set going only writes letters that nobody asked for, so nothing forbids it.
"""

from collections.abc import Callable, Iterator
from itertools import pairwise, product
from typing import NamedTuple

from xwsat.compiler.pattern.model import ALWAYS, Fact, PatternModel, windows
from xwsat.compiler.pattern.placing import Placing
from xwsat.model.constraints import Literal, Origin, Solution
from xwsat.puzzle.grid import Grid, Position
from xwsat.puzzle.message import diagonals, paths, rim

MESSAGE = Origin("message")


class _Path(NamedTuple):
    cells: list[Position]
    takes: list[Fact]  # the cell would take a letter
    counts: list[int]  # the variables


class Message:
    def __init__(self, rules: PatternModel, placing: Placing, text: str, along: str) -> None:
        self._rules, self._placing, self.text, self.along = rules, placing, text, along
        self._ring = along == "perimeter"
        lines = [rim(rules.height, rules.width)] if self._ring else [rules.cells]
        lines = list(map(list, diagonals(rules.height, rules.width))) if along == "diagonal" else lines
        self._paths = [
            _Path(
                cells,
                [self._takes(at) for at in cells],
                [rules.model.variable(len(text) + 1, "message count") for _ in cells],
            )
            for cells in lines
        ]
        self.backwards = rules.flag("message backwards")
        self._starts = [(path, index) for path in self._paths for index in range(len(path.cells))]
        self._start = rules.model.variable(len(self._starts), "message start")
        self.starts = [rules.fact(Literal.of(self._start, [n])) for n in range(len(self._starts))]
        for (path, index), starts in zip(self._starts, self.starts, strict=True):
            rules.forbid([starts, -path.takes[index]], MESSAGE)
            rules.forbid([starts, -self._count(path, index, 0)], MESSAGE)
        for path in self._paths:
            self._state_steps(path)

    def _takes(self, at: Position) -> Fact:
        rules = self._rules
        if self.along != "unchecked":
            return rules.white(at)
        return rules.all_of(
            [rules.white(at), rules.any_of(rules.shut(at, down=way) for way in (False, True))]
        )

    def _count(self, path: _Path, index: int, *counts: int) -> Fact:
        return self._rules.fact(Literal.of(path.counts[index], counts))

    def _state_steps(self, path: _Path) -> None:
        rules, text = self._rules, self.text
        counts = [[self._count(path, index, n) for n in range(len(text))] for index in range(len(path.cells))]
        # A ring cannot lap its own start, where the count is already 0.
        counts.append(counts[0] if self._ring else [-ALWAYS] * len(text))
        for at, takes, (here, after) in zip(path.cells, path.takes, pairwise(counts), strict=True):
            for n, count in enumerate(here):
                rules.forbid([count, -takes, -after[n]], MESSAGE)
                if n + 1 < len(text):
                    rules.forbid([count, takes, -after[n + 1]], MESSAGE)
                for way, letter in ((-self.backwards, text[n]), (self.backwards, text[-1 - n])):
                    self._placing.write(at, letter, [count, takes, way], MESSAGE)

    def unspellable(self, fits: Callable[[str], bool]) -> Iterator[list[Fact]]:
        """For a slot along the edge, the parts of the message that no word has. `fits` judges `..AB`."""
        rules, path = self._rules, self._paths[0]
        lines = [line for line, _ in rules.rows_and_columns()]
        edges = [(lines[0], 1), (lines[-1], 1), (lines[rules.height - 1], -1), (lines[rules.height], -1)]
        index = {at: n for n, at in enumerate(path.cells)}
        for (line, step), backwards in product(edges if self._ring else (), (False, True)):
            text, way = (self.text[::-1], self.backwards) if backwards else (self.text, -self.backwards)
            for length in range(2, len(line) + 1):
                # The message has passed so many letters at the slot's first cell, or starts further in.
                padded = "." * length + text + "." * length
                bad = [
                    n for n in range(1 - length, len(text)) if not fits(padded[length + n :][:length][::step])
                ]
                for cells in windows(line, length):
                    slot, clockwise = [way, *rules.slot(cells)], [index[at] for at in cells[::step]]
                    yield [*slot, self._count(path, clockwise[0], *(n for n in bad if n >= 0))]
                    yield from ([*slot, self.starts[clockwise[-n]]] for n in bad if n < 0)

    def open_starts(self, grid: Grid) -> list[Fact]:
        """Those at a cell that takes a letter in this grid."""
        taking = {at for path in paths(grid, self.along) for at in path}
        pairs = zip(self._starts, self.starts, strict=True)
        return [fact for (path, index), fact in pairs if path.cells[index] in taking]

    def decode(self, solution: Solution) -> tuple[dict[Position, str], tuple[Fact, Fact]]:
        """The letter in each of its cells, and the facts of its start and its way."""
        rules, number = self._rules, solution[self._start]
        path, first = self._starts[number]
        onwards = [*range(first, len(path.cells)), *range(first)]
        cells = (path.cells[index] for index in onwards if rules.holds(path.takes[index], solution))
        backwards = rules.holds(self.backwards, solution)
        letters = dict(zip(cells, self.text[::-1] if backwards else self.text, strict=False))
        return letters, (self.starts[number], self.backwards if backwards else -self.backwards)
