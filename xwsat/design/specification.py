"""What a designed grid must be, and the fill problem that each pattern makes of it."""

from dataclasses import dataclass, field, replace
from functools import cached_property

from xwsat.design.pattern import Pattern
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements, ThemeWord
from xwsat.puzzle.start import Start
from xwsat.puzzle.style import Style
from xwsat.puzzle.wordlist import DEFAULT_SCORE, WordList


@dataclass(frozen=True)
class Specification:
    grid: Grid  # to start from
    words: WordList
    style: Style = field(default_factory=Style)
    theme: tuple[str, ...] = ()  # folded; some of its entries may be typed in the grid already
    requirements: Requirements = field(default_factory=Requirements)  # with no theme

    @cached_property
    def start(self) -> Start:
        return Start(self.grid, self.style.min_length)

    @cached_property
    def to_place(self) -> tuple[str, ...]:
        """The theme entries that are not typed in."""
        typed = set(self.start.entries.values())
        return tuple(entry for entry in self.theme if entry not in typed)

    @cached_property
    def given(self) -> tuple[str, ...]:
        """Every entry that the user chose."""
        return (*self.start.entries.values(), *self.to_place)

    @cached_property
    def longest_entry(self) -> int:
        """The most letters that a theme entry has room for."""
        height, width = self.grid.height, self.grid.width
        lines = [[(r, c) for c in range(width)] for r in range(height)]
        if self.style.allows_down:
            lines += [[(r, c) for r in range(height)] for c in range(width)]
        return max(map(self.grid.room, lines))

    @cached_property
    def unpaired(self) -> tuple[str, ...]:
        """The theme entries that will have an ordinary entry opposite. Seeds expect no other."""
        if self.style.name == "themeless" or self.style.symmetry == "none":
            return ()
        unpaired = self.style.unpaired(self.given, self.grid.height, self.grid.width)
        return tuple(entry for entry in unpaired if entry in self.to_place)

    @property
    def lacks_partners(self) -> bool:
        """Whether the style expects theme entries in pairs, and their lengths do not allow it."""
        expects_pairs = self.style.pairs_theme or self.style.name == "american"
        return expects_pairs and bool(self.unpaired)

    @cached_property
    def fill_requirements(self) -> Requirements:
        """With the given entries as theme words, so that each rule treats them as it does in a fill."""
        return replace(self.requirements, theme=tuple(map(ThemeWord, self.given)))

    @cached_property
    def fill_words(self) -> WordList:
        """With the given entries, scored so that no floor bars them and none is weak."""
        thresholds = [score for score, _ in self.requirements.max_below]
        floor = max(DEFAULT_SCORE, self.requirements.min_score, *thresholds)
        scores = {entry: max(floor, self.words.score(entry) or 0) for entry in self.given}
        return self.style.vocabulary(self.words, floor).with_words(scores)

    def problem(self, pattern: Pattern) -> Problem:
        # A known letter is a cell's only choice, and is not typed in. Typed letters would exempt from the
        # list any entry that the given ones spell between them.
        grid = pattern.grid
        known = {
            at: replace(grid[at], letters="", choices=letter)
            for at, letter in pattern.letters.items()
            if len(letter) == 1
        }
        return Problem(grid.with_cells(known), self.fill_words, self.fill_requirements)

    def local_problem(self, pattern: Pattern) -> Problem:
        """The problem with only those rules that bind a set of slots whatever the rest of the grid is."""
        local = Requirements(
            min_score=self.requirements.min_score,
            banned=self.requirements.banned,
            allow_repeats=self.requirements.allow_repeats,
            allow_dupes=True,
        )
        return replace(self.problem(pattern), requirements=local)
