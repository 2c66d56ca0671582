"""The rules of a style, as a model of where the blocks or bars go.

Connectivity is lazy: `cuts` gives the clauses that a solution in several pieces breaks.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from xwsat.compiler.pattern.drawing import Blocks, Cells, Pattern, areas
from xwsat.compiler.pattern.message import Message
from xwsat.compiler.pattern.model import ALWAYS, Fact, PatternModel, windows
from xwsat.compiler.pattern.placing import Placing
from xwsat.model.constraints import Clause, Linear, Origin, Solution
from xwsat.puzzle.grid import Position
from xwsat.puzzle.start import Start
from xwsat.puzzle.style import Style, most_unchecked

STYLE = Origin("style")
CONNECTED = Origin("connected")


class PatternRules(PatternModel):
    def __init__(
        self, start: Start, style: Style, theme: Sequence[str] = (), message: str = "", along: str = ""
    ) -> None:
        super().__init__(start.grid.height, start.grid.width, style)
        self.start, self.theme = start, theme
        self._voids = {at for at, cell in start.grid.cells() if cell.void}
        # Outside the American styles, a run of one cell is an unchecked letter of the entry that crosses it.
        for length in range(1 if style.all_checked else 2, style.min_length):
            for run in self.runs(length):
                self.forbid(run, STYLE)
        if style.name == "barred":
            self._state_unchecked()
        else:
            self._state_blocks()
        if style.name == "british":
            self._state_lattice()
        if (most_words := style.word_limit(self.height, self.width)) is not None:
            self.at_most(most_words, self.entries(2, or_more=True), STYLE)
        self.placing = Placing(self, start, theme, message)
        self.message = Message(self, self.placing, message, along) if message else None

    def _state_blocks(self) -> None:
        style, block = self.style, self.block
        rows, columns = list(self.rectangles(1, self.width)), list(self.rectangles(self.height, 1))
        for edge in (rows[0], rows[-1], columns[0], columns[-1]):
            self.forbid(edge, STYLE)
        for r, c in () if style.allow_clumps else self.cells:
            square = [(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)]
            if r + 1 < self.height and c + 1 < self.width and self._voids.isdisjoint(square):
                self.forbid((block(*at) for at in square), STYLE)
        if style.max_blocks is not None:
            self.model.add(self.block_limit(min(style.max_blocks, len(self.cells)), STYLE))

    def _state_lattice(self) -> None:
        for square in self.rectangles(2, 2):
            self.forbid((-block for block in square), STYLE)
        for cell in self.cells:
            self.forbid([self.white(cell), self.shut(cell, down=True), self.shut(cell, down=False)], STYLE)
        most_checked = 1 if self.height % 2 and self.width % 2 else 2
        for line in self.checking():
            for pair in windows(line, 2):
                self.forbid((fact for white, crossed in pair for fact in (white, -crossed)), STYLE)
            for run in windows(line, most_checked + 1):
                self.forbid((fact for cell in run for fact in cell), STYLE)

    def checking(self) -> Iterator[list[tuple[Fact, Fact]]]:
        """For each cell of each row and column: it is white; a white cell lies beside it, off the line."""
        for line, down in self.rows_and_columns():
            yield [(self.white(cell), -self.shut(cell, down=not down)) for cell in line]

    def _state_unchecked(self) -> None:
        for ends, unchecked, long, has in self.entry_ends():
            self.forbid([ends, unchecked[-1], -long[2]], STYLE)  # a cell in no entry
            if len(unchecked) > 1:
                self.forbid([*unchecked[-2:], long[2]], STYLE)
            for some in range(1, len(has)):
                least = next(length for length in count(2) if most_unchecked(length) >= some)
                self.forbid([ends, has[some], -long[least] if least < len(long) else ALWAYS], STYLE)

    def entry_ends(self) -> Iterator[tuple[Fact, list[Fact], list[Fact], list[Fact]]]:
        """For each cell of each line of a barred grid, facts about its run as far as that cell.

        The run ends there; each cell of the line so far is unchecked; it has n cells or more, by n; and it
        has n unchecked cells or more.
        """
        for line, down in self.rows_and_columns():
            unchecked = [self.shut(cell, down=not down) for cell in line]
            lengths = self.tallies(line, down, [ALWAYS] * len(line), len(line))
            counts = self.tallies(line, down, unchecked, most_unchecked(len(line)) + 1)
            for index, cell in enumerate(line):
                yield self.beside(cell, down, 1 - down), unchecked[: index + 1], lengths[index], counts[index]

    def pattern(self, solution: Solution) -> Pattern:
        theme, letters, reasons = self.placing.decode(solution)
        hidden, course = self.message.decode(solution) if self.message else ({}, ())
        reasons |= {at: self.placing.letter(at)[letter] for at, letter in hidden.items()}
        return Pattern(self.start.grid, self.decode(solution), theme, letters | hidden, reasons, course)

    def exclusion(self, pattern: Pattern, origin: Origin) -> Clause:
        """The clause that every other pattern satisfies, and the same blocks with other letters in them."""
        placed = (self.placing.places[word][cells] for word, cells in pattern.theme.items())
        drawn = self.as_drawn(pattern.blocks, self.sites)
        return self.nogood([*drawn, *placed, *pattern.reasons.values()], origin)

    def without_slots(
        self, slots: Iterable[Cells], lettered: Iterable[Position], pattern: Pattern, origin: Origin
    ) -> Clause:
        """The clause against these slots, with the letters that the pattern has in these cells."""
        reasons = (pattern.reasons.get(at, ALWAYS) for at in lettered)
        return self.nogood([*(fact for cells in slots for fact in self.slot(cells)), *reasons], origin)

    def block_limit(self, most: int, origin: Origin) -> Linear:
        blocks = (self.block(*at) for at in self.sites if at not in self._voids)
        return Linear(tuple(self.terms(blocks)), None, most, origin)

    def cuts(self, blocks: Blocks) -> list[Clause]:
        """For each area that is cut off: its wall, a cell in it and a cell beyond are not all as they are."""
        largest, *others = areas(~blocks)
        return [self.cut(blocks, area, largest, CONNECTED) for area in others]

    def cut(self, blocks: Blocks, area: list[Position], beyond: list[Position], origin: Origin) -> Clause:
        wall = {at for r, c in area for at in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))}
        height, width = self.shape
        inside = (at for at in wall if 0 <= at[0] < height and 0 <= at[1] < width and blocks[at])
        sites = [*inside, area[len(area) // 2], beyond[len(beyond) // 2]]
        return self.nogood(self.as_drawn(blocks, sites), origin)
