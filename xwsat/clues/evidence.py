"""What a clue says of each word: the log of a weight, summed from several kinds of evidence."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from xwsat.clues.enumeration import parts, without_enumeration
from xwsat.clues.inflection import readings, with_ending
from xwsat.clues.leaks import clue_words
from xwsat.clues.similarity import Similarity
from xwsat.model.constraints import Floats
from xwsat.puzzle.letters import enumeration
from xwsat.puzzle.wordlist import DEFAULT_SCORE, WordList

# The first four are fitted by maximum likelihood to thirteen New York Times Mondays, which are earlier than
# those that docs/answer.md measures. The rest are set by judgement.
PER_WORD_COSINE = 6.0
PER_DEFINITION_COSINE = 16.0
PER_SCORE_POINT = 0.04
FOR_BEING_IN_THE_CLUE = -10.0  # such a word is very like the clue, and never its answer
FOR_A_GUESS = 4.0  # the first; each later one gets GUESS_DECAY of the one before
GUESS_DECAY = 0.75
FOR_THE_ENUMERATION = 3.0
UNLISTED_GUESS_SCORE = 20.0


def fitted(guesses: Sequence[str], length: int) -> list[str]:
    """The guesses that have this length, or a form that has: models count letters badly."""
    forms = []
    for guess in guesses:
        bases = [guess, *(reading.base for reading in readings(guess))]
        forms += [*bases, *(with_ending(base, ending) for base in bases for ending in ("S", "ED", "ING"))]
    exact = [guess for guess in guesses if len(guess) == length]
    return list(dict.fromkeys(exact + [form for form in forms if len(form) == length]))


def score_weights(words: WordList, length: int) -> Floats:
    """All that is known of a slot without a clue."""
    return PER_SCORE_POINT * (np.minimum(words.of_length(length).scores, 100) - DEFAULT_SCORE)


def clue_weights(
    words: WordList, length: int, clue: str, similarity: Similarity, guesses: Sequence[str]
) -> Floats:
    weights: Floats = (
        score_weights(words, length)
        + PER_WORD_COSINE * similarity.word
        + PER_DEFINITION_COSINE * similarity.definition
    )
    for rank, row in enumerate(rows_of(words, length, guesses)):
        weights[row] += FOR_A_GUESS * GUESS_DECAY**rank
    in_the_clue = fitted(clue_words(without_enumeration(clue)), length)
    weights[rows_of(words, length, in_the_clue)] += FOR_BEING_IN_THE_CLUE
    if len(lengths := parts(clue)) > 1:
        weights[_rows_by_parts(words, length).get(tuple(lengths), [])] += FOR_THE_ENUMERATION
    return weights


@lru_cache(maxsize=32)  # the slots of one length share it
def _rows_by_parts(words: WordList, length: int) -> dict[tuple[int, ...], list[int]]:
    """The rows of the words that their list spells out, by the lengths of their parts."""
    spelt = dict(words.spellings.items(length))
    rows = defaultdict(list)
    for row, (word, _) in enumerate(words.items(length)):
        if word in spelt:
            rows[tuple(parts(enumeration(spelt[word], words.spellings.folding)))].append(row)
    return dict(rows)


def rows_of(words: WordList, length: int, wanted: Sequence[str]) -> list[int]:
    rows = (words.find(word) for word in wanted if len(word) == length)
    return [row for row in rows if row is not None]
