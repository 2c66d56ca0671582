"""What a grid that is designed for a theme must be, and the fill problem that each pattern makes of it."""

from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from xwsat.design.pattern import Blocks, Pattern, letters_of
from xwsat.design.specification import Specification
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.objective import WEAK_BELOW
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements, ThemeWord
from xwsat.puzzle.start import Cells
from xwsat.puzzle.style import Style
from xwsat.puzzle.wordlist import WordList

_WEAK_PRICE = 1.0  # in points of the mean score


class Themed(NamedTuple):
    """A filled grid, as a search gives it out."""

    blocks: Blocks
    grid: Grid
    theme: dict[str, Cells]  # the slot of each theme word that it holds
    weight: int
    decided_by: str | None
    quality: float = 0  # of its filler: the mean score, less a price for each weak entry

    def beats(self, other: "Themed") -> bool:
        return (self.weight, self.quality) > (other.weight, other.quality)


@dataclass(frozen=True)
class ThemeSpecification:
    grid: Grid  # to start from
    words: WordList
    style: Style
    requirements: Requirements  # with the theme, folded

    @cached_property
    def weights(self) -> dict[str, int]:
        """Of each theme word that is typed in, or is not banned and has the length of some possible entry."""
        return {each.word: each.weight for each in self.requirements.theme if self._may_hold(each.word)}

    def _may_hold(self, word: str) -> bool:
        if word in self._typed_entries:
            return True
        has_room = self.style.min_length <= len(word) <= self.with_required.longest_entry
        return has_room and word not in self.requirements.banned

    @cached_property
    def _typed_entries(self) -> tuple[str, ...]:
        return tuple(self.with_required.start.entries.values())

    @property
    def bound(self) -> int:
        """No grid holds more weight."""
        return sum(self.weights.values())

    @cached_property
    def mean_weight(self) -> float:
        return self.bound / len(self.weights)

    @cached_property
    def required(self) -> tuple[str, ...]:
        return tuple(each.word for each in self.requirements.theme if each.required)

    @cached_property
    def with_required(self) -> Specification:
        """A plain design that has the required words, and knows of no others."""
        plain = replace(self.requirements, theme=(), min_theme=0, symmetric_theme=False)
        return Specification(self.grid, self.words, self.style, self.required, plain)

    @cached_property
    def _with_all(self) -> Specification:
        """A plain design with every theme word. It is never searched, and only lends its fill problems."""
        return replace(self.with_required, theme=tuple(self.weights))

    @cached_property
    def fill_requirements(self) -> Requirements:
        """The requirements, in which each typed entry is a theme word too, though it may weigh nothing."""
        rules = self.requirements
        weightless = [ThemeWord(entry, 0) for entry in self._typed_entries]
        banned = rules.banned.difference(self._typed_entries)
        return replace(rules, theme=(*weightless, *rules.theme), banned=banned)

    @property
    def fill_words(self) -> WordList:
        return self._with_all.fill_words

    def pattern(self, blocks: Blocks, theme: dict[str, Cells]) -> Pattern:
        """The blocks, with the typed letters and these theme words."""
        letters = letters_of(self.grid)
        for word, cells in theme.items():
            letters.update(self.grid.spread(word, cells))
        return Pattern(self.grid, blocks, theme, letters, reasons={})

    def problem(self, pattern: Pattern) -> Problem:
        """The problem of filling the pattern. It lacks `min_theme`, which the search reaches by degrees."""
        rules = self.fill_requirements
        shut_out = self._kept_from_fill(pattern)
        theme = tuple(each for each in rules.theme if each.word not in shut_out)
        symmetric = rules.symmetric_theme and bool(theme)
        rules = replace(
            rules, theme=theme, banned=rules.banned | shut_out, min_theme=0, symmetric_theme=symmetric
        )
        return replace(self._with_all.problem(pattern), requirements=rules)

    def _kept_from_fill(self, pattern: Pattern) -> frozenset[str]:
        """A fill puts a theme word in any slot. So if they must run across, it may add none of its own."""
        if self.style.allows_down:
            return frozenset()
        return self.fill_requirements.theme_words.difference(pattern.theme, self._typed_entries)

    def local_problem(self, pattern: Pattern) -> Problem:
        return self._with_all.local_problem(pattern)

    def themed(self, blocks: Blocks, filled: Grid, decided_by: str | None) -> Themed:
        """The filled grid, with the theme words that it holds, their weight, and its filler's quality."""
        entries = {filled.typed(slot): slot.cells for slot in filled.slots}
        theme = {word: entries[word] for word in self.weights if word in entries}
        weight = sum(self.weights[word] for word in theme)
        filler = [word for word in entries if word and word not in theme]
        return Themed(blocks, filled, theme, weight, decided_by, self._quality(filler))

    def _quality(self, filler: list[str]) -> float:
        scores = [self.fill_words.score(word) or 0 for word in filler]
        weak_count = sum(score < WEAK_BELOW for score in scores)
        return fmean(scores or [0]) - _WEAK_PRICE * weak_count
