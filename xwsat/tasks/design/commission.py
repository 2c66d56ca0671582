"""What a designed grid must be, and the fill problem that each pattern makes of it."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from itertools import combinations

from xwsat.compiler.pattern import Pattern
from xwsat.errors import InputError, warn
from xwsat.puzzle.grid import Cell, check_size
from xwsat.puzzle.letters import fold
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.style import Style
from xwsat.puzzle.wordlist import DEFAULT_SCORE, WordList

MAX_THEME_ENTRIES = 50


@dataclass(frozen=True)
class Commission:
    height: int
    width: int
    style: Style
    theme: tuple[str, ...]
    words: WordList  # with the theme entries, scored so that no floor bars them and none is weak
    requirements: Requirements

    @classmethod
    def of(
        cls,
        size: int | tuple[int, int],
        words: WordList,
        style: Style,
        theme: Iterable[str],
        requirements: Requirements,
    ) -> "Commission":
        """Refuses what no pattern could mend, and warns of theme entries that will have no partner."""
        height, width = (size, size) if isinstance(size, int) else size
        check_size(height, width)
        if min(height, width) < style.min_length:
            raise InputError(f"a {height}x{width} grid has no room for entries of {style.min_length} letters")
        if not style.fits(height, width):
            raise InputError(f"{style.symmetry} symmetry needs a square grid, not {height}x{width}")
        if requirements.named_slots:
            raise InputError("a rule for one slot needs a grid, and a design has none yet")
        if requirements.min_theme or requirements.symmetric_theme:
            raise InputError("a design places every theme entry, in symmetric slots where lengths allow")
        listed = [*(_folded(entry) for entry in theme), *(each.word for each in requirements.theme)]
        entries = tuple(dict.fromkeys(listed))
        if len(entries) > MAX_THEME_ENTRIES:
            raise InputError(
                f"a design takes at most {MAX_THEME_ENTRIES} theme entries, and places them all; "
                "`xwsat theme` fits as many as it can from a longer list"
            )
        for entry in entries:
            if not style.min_length <= len(entry) <= width:
                raise InputError(
                    f"the theme entry {entry} has {len(entry)} letters, "
                    f"and an across entry here has {style.min_length} to {width}"
                )
            if entry in requirements.banned:
                raise InputError(f"the theme entry {entry} is banned")
        _check_pairs(entries, requirements)
        for entry in style.unpaired(entries, height, width) if style.pairs_across else ():
            warn(
                f"the theme entry {entry} ({len(entry)} letters) can have neither a partner of its length "
                "nor a place in the centre, so an ordinary entry will lie opposite it"
            )
        floor = max(DEFAULT_SCORE, requirements.min_score, *(weak for weak, _ in requirements.max_below))
        scores = {entry: max(floor, words.score(entry) or 0) for entry in entries}
        return cls(height, width, style, entries, words.with_words(scores), replace(requirements, theme=()))

    def problem(self, pattern: Pattern) -> Problem:
        # Typed letters would exempt from the list any down entry that the theme entries spell between them.
        cells = {position: Cell(choices=letter) for position, letter in pattern.letters.items()}
        return Problem(pattern.grid.with_cells(cells), self.words, self.requirements)

    def local_problem(self, pattern: Pattern) -> Problem:
        """The problem with only those rules that bind a set of slots whatever the rest of the grid is."""
        rules = self.requirements
        local = Requirements(
            min_score=rules.min_score, banned=rules.banned, allow_repeats=rules.allow_repeats
        )
        return replace(self.problem(pattern), requirements=local)


def _check_pairs(theme: tuple[str, ...], rules: Requirements) -> None:
    """Two theme entries that clash would have every pattern refuted, one at a time."""
    for one, other in combinations(theme, 2):
        if any({one, other} <= group for group in rules.apart):
            raise InputError(f"the theme entries {one} and {other} are to be kept apart")
        shared = SequenceMatcher(None, one, other, autojunk=False).find_longest_match().size
        if rules.max_shared is not None and shared > rules.max_shared:
            raise InputError(
                f"the theme entries {one} and {other} share {shared} letters in a row, "
                f"and the limit is {rules.max_shared}"
            )


def _folded(entry: str) -> str:
    """An entry in capitals and digits alone is taken as folded already, with the letters that it keeps."""
    word = entry if entry.isalnum() and entry == entry.upper() else fold(entry)
    if not word:
        raise InputError(f"{entry!r} cannot be written in a grid")
    return word
