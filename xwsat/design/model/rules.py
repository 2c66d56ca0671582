"""The rules of a style, as the hard constraints of a model of where the blocks or bars go.

Connectivity is lazy: `connectivity_cuts` gives the clauses that a solution in several pieces breaks.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count
from typing import NamedTuple

from xwsat.design.model.circuit import FALSE, TRUE, Lit
from xwsat.design.model.geometry import Geometry, windows
from xwsat.design.model.message import Message
from xwsat.design.model.placement import Placement
from xwsat.design.pattern import Blocks, Pattern, areas, hanging_areas
from xwsat.model.constraints import Clause, Linear, Origin, Solution
from xwsat.puzzle.grid import Position
from xwsat.puzzle.start import Cells, Start
from xwsat.puzzle.style import Style, most_unchecked

STYLE = Origin("style")
CONNECTED = Origin("connected")


class LineCell(NamedTuple):
    """A cell, as the entry along one row or column sees it."""

    white: Lit
    crossed: Lit  # a white cell lies beside it, off the line


class RunSoFar(NamedTuple):
    """A run of a barred grid, from its start as far as one cell."""

    ends: Lit  # at this cell
    last_unchecked: list[Lit]  # for this cell, and the one before it if the line has one
    lengths: list[Lit]  # for each n: it has n cells or more
    unchecked: list[Lit]  # for each n: it has n unchecked cells or more


class PatternModel(Geometry):
    def __init__(
        self,
        start: Start,
        style: Style,
        theme: Sequence[str] = (),
        message: str = "",
        along: str = "",
    ) -> None:
        super().__init__(start.grid.height, start.grid.width, style)
        self.start = start
        self.theme = theme
        self._voids = {at for at, cell in start.grid.cells() if cell.void}
        self._forbid_short_runs()
        if style.name == "barred":
            self._limit_unchecked()
        else:
            self._forbid_solid_edges()
            self._forbid_clumps()
            self._limit_blocks()
        if style.name == "british":
            self._require_lattice()
        if style.name == "romanian":
            self._keep_blocks_apart()
        self._limit_words()
        self.placement = Placement(self, start, theme, message)
        self.message = Message(self, self.placement, message, along) if message else None

    def _forbid_short_runs(self) -> None:
        # Where the style has unchecked letters, a run of one cell is such a letter of the crossing entry.
        shortest = 1 if self.style.all_checked else 2
        for length in range(shortest, self.style.min_length):
            for run in self.runs(length):
                self.forbid(run, STYLE)

    def _forbid_solid_edges(self) -> None:
        rows = list(self.rectangles(1, self.width))
        columns = list(self.rectangles(self.height, 1))
        for edge in (rows[0], rows[-1], columns[0], columns[-1]):
            self.forbid(edge, STYLE)

    def _forbid_clumps(self) -> None:
        if self.style.allow_clumps:
            return
        for r in range(self.height - 1):
            for c in range(self.width - 1):
                square = [(r, c), (r, c + 1), (r + 1, c), (r + 1, c + 1)]
                if self._voids.isdisjoint(square):
                    self.forbid([self.block(*at) for at in square], STYLE)

    def _limit_blocks(self) -> None:
        most = self.style.block_limit(self.height, self.width)
        if most is not None:
            self.model.add(self.block_limit(min(most, len(self.cells)), STYLE))

    def _keep_blocks_apart(self) -> None:
        for line in self.lines():
            for pair in windows(line.cells, 2):
                if self._voids.isdisjoint(pair):
                    self.forbid([self.block(*at) for at in pair], STYLE)

    def _limit_words(self) -> None:
        most = self.style.word_limit(self.height, self.width)
        if most is not None:
            self.at_most(most, self.all_entries(), STYLE)

    def _require_lattice(self) -> None:
        """No 2x2 square is white, each white cell is in an entry, and checked letters alternate."""
        for square in self.rectangles(2, 2):
            self.forbid([-block for block in square], STYLE)
        for cell in self.cells:
            in_no_entry = [self.no_entry(cell, down=True), self.no_entry(cell, down=False)]
            self.forbid([self.white(cell), *in_no_entry], STYLE)
        # A symmetric lattice with an even side has a seam, where two checked letters meet.
        most_checked = 1 if self.height % 2 and self.width % 2 else 2
        for line in self.line_cells():
            for first, second in windows(line, 2):
                self.forbid([first.white, -first.crossed, second.white, -second.crossed], STYLE)
            for cells in windows(line, most_checked + 1):
                self.forbid(all_checked(cells), STYLE)

    def line_cells(self) -> Iterator[list[LineCell]]:
        """The cells of each row, and then of each column."""
        for line in self.lines():
            yield [LineCell(self.white(at), -self.no_entry(at, down=not line.down)) for at in line.cells]

    def _limit_unchecked(self) -> None:
        """In a barred grid's entry no two unchecked letters touch, and its length limits their number."""
        for run in self.runs_so_far():
            is_entry = run.lengths[2]
            self.forbid([run.ends, run.last_unchecked[-1], -is_entry], STYLE)  # a cell in no entry
            if len(run.last_unchecked) == 2:
                self.forbid([*run.last_unchecked, is_entry], STYLE)
            for number in range(1, len(run.unchecked)):
                needed = next(length for length in count(2) if most_unchecked(length) >= number)
                long_enough = run.lengths[needed] if needed < len(run.lengths) else FALSE
                self.forbid([run.ends, run.unchecked[number], -long_enough], STYLE)

    def runs_so_far(self) -> Iterator[RunSoFar]:
        """One for each cell of each line of a barred grid."""
        for line in self.lines():
            size = len(line.cells)
            is_unchecked = [self.no_entry(at, down=not line.down) for at in line.cells]
            lengths = self.running_counts(line, [TRUE] * size, size)
            unchecked = self.running_counts(line, is_unchecked, most_unchecked(size) + 1)
            for index, at in enumerate(line.cells):
                last_two = is_unchecked[max(0, index - 1) : index + 1]
                yield RunSoFar(self.stop_after(at, line.down), last_two, lengths[index], unchecked[index])

    def pattern(self, solution: Solution) -> Pattern:
        theme, letters, reasons = self.placement.decode(solution)
        course: tuple[Lit, ...] = ()
        if self.message:
            hidden, course = self.message.decode(solution)
            letters |= hidden
            reasons |= {at: self.placement.has_letter(at, letter) for at, letter in hidden.items()}
        return Pattern(self.start.grid, self.blocks_in(solution), theme, letters, reasons, course)

    def block_limit(self, most: int, origin: Origin) -> Linear:
        blocks = [self.block(*at) for at in self.sites if at not in self._voids]
        return Linear(tuple(self.terms(blocks)), None, most, origin)

    def against_blocks(self, pattern: Pattern, origin: Origin) -> Clause:
        """The clause against the pattern's blocks, whatever is written in them."""
        return self.nogood(self.as_drawn(pattern.blocks, self.sites), origin)

    def against_pattern(self, pattern: Pattern, origin: Origin) -> Clause:
        """The clause against the pattern's blocks with just these letters in them."""
        drawn = self.as_drawn(pattern.blocks, self.sites)
        placed = [self.placement.places[word][cells] for word, cells in pattern.theme.items()]
        return self.nogood([*drawn, *placed, *pattern.reasons.values()], origin)

    def against_slots(
        self, slots: Iterable[Cells], lettered: Iterable[Position], pattern: Pattern, origin: Origin
    ) -> Clause:
        """The clause against these slots, with the letters that the pattern has in the `lettered` cells."""
        drawn = [lit for cells in slots for lit in self.slot(cells)]
        written = [pattern.reasons[at] for at in lettered if at in pattern.reasons]
        return self.nogood([*drawn, *written], origin)

    def connectivity_cuts(self, blocks: Blocks) -> list[Clause]:
        """One for each area that is cut off from the largest or, in a Romanian grid, hangs by one cell."""
        largest, *others = areas(~blocks)
        if others:
            return [self.against_wall(blocks, area, largest, CONNECTED) for area in others]
        if self.style.name == "romanian":
            return list(self._against_hanging_areas(blocks))
        return []

    def _against_hanging_areas(self, blocks: Blocks) -> Iterator[Clause]:
        """Whatever the neck holds, the wall is at fault while two white cells touch on each side of it."""
        for area, beyond in hanging_areas(blocks):
            if len(area) > 1:
                sites = [*self._wall(blocks, area), *area[:2], *beyond[:2]]
                yield self.nogood(self.as_drawn(blocks, sites), CONNECTED)

    def against_wall(
        self, blocks: Blocks, area: list[Position], beyond: list[Position], origin: Origin
    ) -> Clause:
        """The clause against the blocks round the area, with a white cell on each side of them."""
        sites = [*self._wall(blocks, area), area[len(area) // 2], beyond[len(beyond) // 2]]
        return self.nogood(self.as_drawn(blocks, sites), origin)

    def _wall(self, blocks: Blocks, area: list[Position]) -> list[Position]:
        height, width = self.shape
        neighbours = {at for r, c in area for at in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))}
        return [(r, c) for r, c in neighbours if 0 <= r < height and 0 <= c < width and blocks[r, c]]


def all_checked(cells: Iterable[LineCell]) -> list[Lit]:
    """The literals that together make each of these cells a checked letter."""
    return [lit for cell in cells for lit in (cell.white, cell.crossed)]
