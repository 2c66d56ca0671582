"""What a designed grid must be, and the fill problem that each pattern makes of it."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property

from xwsat.compiler.pattern.drawing import Pattern
from xwsat.oracle.rules import Entry, pair_faults
from xwsat.puzzle.grid import Grid, Position, Slot, describe
from xwsat.puzzle.message import PATHS, rim
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements, ThemeWord
from xwsat.puzzle.start import Start
from xwsat.puzzle.style import SYMMETRIES, Style
from xwsat.puzzle.wordlist import DEFAULT_SCORE, WordList

MAX_THEME_ENTRIES = 50


@dataclass(frozen=True)
class Commission:
    grid: Grid  # to start from
    listed: WordList
    style: Style = field(default_factory=Style)
    entries: tuple[str, ...] = ()  # of the theme, folded; some may be typed in
    requirements: Requirements = field(default_factory=Requirements)  # with no theme

    @cached_property
    def start(self) -> Start:
        return Start(self.grid, self.style.min_length)

    @cached_property
    def theme(self) -> tuple[str, ...]:
        """The entries to place."""
        typed = set(self.start.entries.values())
        return tuple(entry for entry in self.entries if entry not in typed)

    @cached_property
    def given(self) -> tuple[str, ...]:
        return (*self.start.entries.values(), *self.theme)

    @cached_property
    def rules(self) -> Requirements:
        """With the given entries as theme words, so that each rule treats them as it does in a fill."""
        return replace(self.requirements, theme=tuple(map(ThemeWord, self.given)))

    @cached_property
    def words(self) -> WordList:
        """With the given entries, scored so that no floor bars them and none is weak."""
        rules = self.requirements
        floor = max(DEFAULT_SCORE, rules.min_score, *(weak for weak, _ in rules.max_below))
        scores = {entry: max(floor, self.listed.score(entry) or 0) for entry in self.given}
        return self.listed.with_words(scores)

    @cached_property
    def unpaired(self) -> list[str]:
        """The theme entries that will have an ordinary entry opposite. Seeds expect no other."""
        if self.style.name == "themeless" or self.style.symmetry == "none":
            return []
        lone = self.style.unpaired(self.given, self.grid.height, self.grid.width)
        return [entry for entry in lone if entry in self.theme]

    @property
    def wants_pairs(self) -> bool:
        return self.style.pairs_theme or self.style.name == "american"

    def problem(self, pattern: Pattern) -> Problem:
        # Typed letters would exempt from the list any entry that the given ones spell between them.
        grid = pattern.grid
        cells = {
            at: replace(grid[at], letters="", choices=letter)
            for at, letter in pattern.letters.items()
            if len(letter) == 1
        }
        return Problem(grid.with_cells(cells), self.words, self.rules)

    def local_problem(self, pattern: Pattern) -> Problem:
        """The problem with only those rules that bind a set of slots whatever the rest of the grid is."""
        rules = self.requirements
        local = Requirements(
            min_score=rules.min_score,
            banned=rules.banned,
            allow_repeats=rules.allow_repeats,
            allow_dupes=True,
        )
        return replace(self.problem(pattern), requirements=local)

    def objections(self) -> Iterator[str]:
        """What is wrong that no pattern could mend."""
        style, rules, height, width = self.style, self.requirements, self.grid.height, self.grid.width
        if min(height, width) < style.min_length:
            yield f"a {height}x{width} grid has no room for entries of {style.min_length} letters"
        if not style.fits(height, width):
            yield f"{style.symmetry} symmetry needs a square grid, not {height}x{width}"
            return
        if rules.named_slots:
            yield "a rule for one slot needs a grid, and a design has none yet"
        if rules.min_theme or rules.symmetric_theme:
            yield "a design places every theme entry, in symmetric slots where lengths allow"
        if len(self.theme) > MAX_THEME_ENTRIES:
            yield (
                f"a design takes at most {MAX_THEME_ENTRIES} theme entries, and places them all; "
                "`xwsat theme` fits as many as it can from a longer list"
            )
            return
        longest = max(height, width) if style.allows_down else width
        for entry in self.theme:
            if not style.min_length <= len(entry) <= longest:
                yield (
                    f"the theme entry {entry} has {len(entry)} letters, and an "
                    f"{'' if style.allows_down else 'across '}entry here has {style.min_length} to {longest}"
                )
        yield from self._start_objections()
        yield from self._message_objections() if rules.message else ()
        yield from (f"the theme entry {entry} is banned" for entry in self.given if entry in rules.banned)
        # Two that clash would have every pattern refuted, one at a time.
        entries = [Entry(Slot(number, "A", ()), word, False) for number, word in enumerate(self.given)]
        for later, earlier, fault in pair_faults(Problem(Grid.open(2, 2), self.listed, self.rules), entries):
            yield f"the theme entries {earlier.word} and {later.word} clash: one {fault} the other"

    def _message_objections(self) -> Iterator[str]:
        grid, message, along = self.grid, self.requirements.message, self.requirements.along
        room = {"perimeter": len(rim(grid.height, grid.width)), "diagonal": min(grid.height, grid.width)}
        if len(message) > (most := room.get(along, grid.height * grid.width)):
            yield f"the message has {len(message)} letters, and at most {most} fit {PATHS[along]}"
        if along == "unchecked" and self.style.all_checked:
            yield "an American grid has no unchecked cell for the message: use --style british or barred"
        if any(len(cell.letters) > 1 for _, cell in grid.cells()):
            yield "a design takes a message or a rebus, but not both"

    def _start_objections(self) -> Iterator[str]:
        grid, style = self.grid, self.style
        if grid.wrap or grid.overhang:
            yield "a designed grid's entries neither wrap round nor overhang"
        if style.name == "barred" and any(cell.block for _, cell in grid.cells()):
            yield "a barred design has no blocks or void cells, and the grid to start from has some"
        elif style.name != "barred" and self.start.bars:
            yield "the grid to start from has bars: use --style barred"
        elif clash := self._asymmetry(style):
            others = (replace(style, symmetry=name) for name in SYMMETRIES)
            fitting = (other for other in others if other.fits(grid.height, grid.width))
            possible = [other.symmetry for other in fitting if not self._asymmetry(other)]
            if not possible:
                yield f"the typed entries leave no way to end one of them, at {describe(clash[0])}"
                return
            yield (
                f"under {style.symmetry} symmetry the end of an entry at {describe(clash[0])} needs another "
                f"at {describe(clash[1])}, where something is typed; these would do: {', '.join(possible)}"
            )

    def _asymmetry(self, style: Style) -> tuple[Position, Position] | None:
        """A cell that is or has a block or bar, and the one opposite that cannot."""
        start, grid, scale = self.start, self.grid, 2 if style.name == "barred" else 1
        shape = scale * (grid.height - 1) + 1, scale * (grid.width - 1) + 1
        closed = {at for at, cell in grid.cells() if cell.block}
        closed |= {(2 * r + down, 2 * c + 1 - down) for (r, c), down in start.bars}
        white = {(scale * r, scale * c) for (r, c), _ in grid.cells() if start.stays_white((r, c))}
        for cells in start.entries:
            (top, left), (bottom, right) = ((scale * r, scale * c) for r, c in (cells[0], cells[-1]))
            y, x = int(bottom > top), int(right > left)
            closed |= {(top - y, left - x), (bottom + y, right + x)}
            white |= {(r, c) for r in range(top, bottom + 1) for c in range(left, right + 1)}
        for r, c in sorted(closed):
            for y, x in sorted(style.images((r, c), *shape) & white):
                return (r // scale, c // scale), (y // scale, x // scale)
        return None
