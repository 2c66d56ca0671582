"""The built-in list's scores, as a way to rank the words of a list whose own scores nearly all tie."""

import zlib
from collections.abc import Mapping
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from xwsat.puzzle.memo import remembered
from xwsat.puzzle.objective import WEAK_BELOW
from xwsat.puzzle.wordlist import WordList
from xwsat.words import words_of
from xwsat.words.sources import BUILT_IN, shipped_source

TIED_SHARE = 0.75  # of the words that a fill would rather use
FEW_WORDS = 5_000  # so short a list was chosen word by word, and ours says little about it
SAMPLE = 20_000  # words that show whether the scores tie: every fill asks, so it must be quick
LOWEST, UNLISTED, HIGHEST = 25, 40, 65  # on the built-in list's scale
REACH = 0.49  # of the least step between two scores of the list, so that no word overtakes a better one


@lru_cache(maxsize=2)
def tie_breaks(words: WordList) -> Mapping[int, NDArray[np.float64]]:
    """For each length, the points to add to each row's score when words are ranked; none if scores differ.

    They are a preference alone. Floors, limits and objectives go by the list's own scores.
    """
    if words.spellings.folding.language != "en" or len(words) < FEW_WORDS:
        return {}
    lengths = sorted(words.by_length)
    scores_by_length = [words.by_length[length].scores for length in lengths]
    stride = 1 + len(words) // SAMPLE
    if not _nearly_all_tie(np.concatenate([scores[::stride] for scores in scores_by_length])):
        return {}
    scores = np.concatenate(scores_by_length)
    half_range = (HIGHEST - LOWEST) / 2
    points = np.clip(_built_in_scores(words), LOWEST, HIGHEST) - (LOWEST + half_range)
    steps = np.diff(np.sort(scores[scores > 0]))
    if steps.any():
        points *= min(1, REACH * steps[steps > 0].min() / half_range)
    ends = np.cumsum([len(each) for each in scores_by_length])
    return dict(zip(lengths, np.split(points, ends[:-1]), strict=True))


def _nearly_all_tie(scores: NDArray[np.float64]) -> bool:
    wanted = scores[scores >= WEAK_BELOW]
    if not len(wanted):
        wanted = scores[scores > 0]
    if not len(wanted):
        return False
    median = np.partition(wanted, len(wanted) // 2)[
        len(wanted) // 2
    ]  # if most words tie, it is at this score
    return bool(np.mean(wanted == median) >= TIED_SHARE)


def _built_in_scores(words: WordList) -> NDArray[np.uint8]:
    """For each of the list's words, by length and then by row."""
    source = shipped_source(BUILT_IN)

    def looked_up() -> bytes:
        ours = dict(words_of([source], words.spellings.folding).items())
        return bytes(int(ours.get(word, UNLISTED)) for word, _ in words.items())

    data = remembered(("built-in scores", UNLISTED, zlib.crc32(source.data), words.digest), looked_up)
    return np.frombuffer(data, np.uint8)
