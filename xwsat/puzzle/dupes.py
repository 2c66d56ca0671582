"""The dupes of a grid: pairs of entries that are forms of one word, or hold one."""

from collections.abc import Collection, Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from xwsat.puzzle.fill import Entry
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.stems import Stems, stems_for
from xwsat.puzzle.wordlist import WordList


class Dupe(NamedTuple):
    first: Entry
    second: Entry
    stem: str  # that they share

    def __str__(self) -> str:
        return " and ".join(f"{entry.word} ({entry.slot.id})" for entry in (self.first, self.second))


def dupes(
    grid: Grid, words: WordList, requirements: Requirements | None = None, typed: Grid | None = None
) -> list[Dupe]:
    """The dupes among the whole entries of a grid, which may be partly filled. A repeat is not listed.

    Nor is a pair that the user chose: of theme words, or of entries that the grid `typed` has already.
    """
    rules = requirements or Requirements()
    entries = [Entry(slot, word, words.score(word)) for slot in grid.slots if (word := grid.typed(slot))]
    chosen = {
        index
        for index, entry in enumerate(entries)
        if entry.word in rules.theme_words or (typed and typed.typed(entry.slot))
    }
    found = clashes([entry.word for entry in entries], chosen, stems_for(words, rules.stems, rules.dupe_rule))
    return [Dupe(entries[first], entries[second], stem) for first, second, stem in sorted(found)]


def clashes(entries: Sequence[str], chosen: Collection[int], stems: Stems) -> Iterator[tuple[int, int, str]]:
    """Each two places in `entries` whose different words share a stem, unless both are `chosen`."""
    if len(entries) <= max(len(chosen), 1):
        return  # no pair can clash, so the dictionary need not load
    holders: dict[str, list[int]] = {}
    for index, word in enumerate(entries):
        for stem in sorted(stems.of(word)):
            holders.setdefault(stem, []).append(index)
    seen = set()
    for stem, group in holders.items():
        for pair in combinations(group, 2):
            first, second = pair
            if (
                pair not in seen
                and entries[first] != entries[second]
                and not (first in chosen and second in chosen)
            ):
                seen.add(pair)
                yield first, second, stem
