"""How one list differs from another."""

from collections.abc import Iterator
from heapq import merge
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from xwsat.puzzle.wordlist import WordList


class ScoreChange(NamedTuple):
    word: str
    old: float | None  # None where the list lacks the word
    new: float | None


def changes(old: WordList, new: WordList) -> Iterator[ScoreChange]:
    """In alphabetical order, provided that each list's rows are, as they are when it is read."""

    def tagged(words: WordList, length: int) -> Iterator[tuple[str, bool, float]]:
        return ((word, words is new, score) for word, score in words.items(length))

    both = merge(*(tagged(words, length) for words in (old, new) for length in words.by_length))
    for word, group in groupby(both, itemgetter(0)):
        scores = {is_new: score for _, is_new, score in group}
        change = ScoreChange(word, old=scores.get(False), new=scores.get(True))
        if change.old != change.new:
            yield change
