"""The words that a draft may use, as strings of symbols and as two tries: the theme's, and the filler's.

A *draft* is an array with a symbol in each cell: a letter's code, or one more for a block.
"""

from collections.abc import Collection, Sequence
from itertools import accumulate, combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xwsat.model.constraints import Floats, Ints
from xwsat.puzzle.dupes import clashes
from xwsat.puzzle.objective import WEAK_BELOW
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.stems import stems_for
from xwsat.puzzle.wordlist import WordList
from xwsat.search.kernels.memory import NO_STRING
from xwsat.words.screen import screened_words

DraftGrid = NDArray[np.uint8]

_SYMBOLS = 256  # that a byte can hold
_WEAK_PRIOR = 0.05
_LONGEST_CLAIMED = 3  # a longer filler word seldom comes twice by chance


class LineEntry(NamedTuple):
    line: int  # the rows are numbered first, and then the columns
    start: int
    word: bytes


class Tries(NamedTuple):
    """The fields of the kernels' `Lines` that have these names."""

    roots: Ints
    children: Ints
    labels: NDArray[np.uint8]
    strings: Ints


class Vocabulary:
    """Its `strings` are numbered: the theme's, then the filler's by length, and last the single letters."""

    def __init__(self, word_list: WordList, requirements: Requirements, longest: int) -> None:
        theme = [each for each in requirements.theme if 2 <= len(each.word) <= longest]
        theme = [each for each in theme if each.word not in requirements.banned]
        self._apart = requirements.apart
        self._stems = None
        if requirements.no_dupes:
            self._stems = stems_for(word_list, requirements.stems, requirements.dupe_rule)
        word_list = word_list.with_letters("".join(each.word for each in theme))
        self.alphabet = word_list.alphabet
        self.block = len(self.alphabet)  # the symbol
        self.weights = {self._symbols(each.word): each.weight for each in theme}
        self.required = {self._symbols(each.word) for each in theme if each.required}

        filler, filler_priors = _filler(word_list, requirements, longest)
        letters = [bytes([code]) for code in range(self.block)]  # a lone cell takes any
        self.strings = [*self.weights, *filler, *letters]
        self.known = frozenset([*self.weights, *filler])  # what an entry may be
        self.priors = np.concatenate([np.ones(len(theme)), filler_priors, np.ones(len(letters))])
        self.lengths = np.array(list(map(len, self.strings)))
        # The first so many words are *claimed*: lines keep each other off them, so that none comes twice.
        self.claimed = len(theme) + sum(len(word) <= _LONGEST_CLAIMED for word in filler)
        self.tries = _tries([list(self.weights), filler + letters], longest)

    def _symbols(self, word: str) -> bytes:
        return bytes(map(self.alphabet.index, word))

    def clashing_pairs(self, words: Collection[bytes]) -> list[tuple[bytes, bytes]]:
        """Each two of these that the rules keep out of one grid: forbidden dupes, and words to keep apart."""
        if not (self._stems or self._apart):
            return []
        known = sorted(self.known.intersection(words))
        texts = list(map(self.text, known))
        pairs: list[tuple[int, int]] = []
        if self._stems:
            of_theme = {index for index, word in enumerate(known) if word in self.weights}
            pairs += [(first, second) for first, second, _ in clashes(texts, of_theme, self._stems)]
        for group in self._apart:
            pairs += combinations([index for index, text in enumerate(texts) if text in group], 2)
        return [(known[first], known[second]) for first, second in pairs]

    def entries(self, draft: DraftGrid) -> list[LineEntry]:
        found = []
        block = bytes([self.block])
        for line, symbols in enumerate([*draft, *draft.T]):
            start = 0
            for run in symbols.tobytes().split(block):
                if len(run) > 1:
                    found.append(LineEntry(line, start, run))
                start += len(run) + 1
        return found

    def weight(self, entries: Sequence[LineEntry]) -> int:
        return sum(self.weights.get(word, 0) for word in {entry.word for entry in entries})

    def theme_letters(self, entries: Sequence[LineEntry]) -> int:
        return sum(map(len, {entry.word for entry in entries} & self.weights.keys()))

    def text(self, word: bytes) -> str:
        return "".join(self.alphabet[code] for code in word)


def cells_of(entry: LineEntry, height: int, width: int) -> range:
    """Cells are numbered row by row."""
    if entry.line < height:
        first = entry.line * width + entry.start
        return range(first, first + len(entry.word))
    first = entry.start * width + entry.line - height
    return range(first, first + len(entry.word) * width, width)


def _filler(words: WordList, requirements: Requirements, longest: int) -> tuple[list[bytes], Floats]:
    """The usable words, shortest first, and how much each is preferred."""
    left_out = words.find_all(requirements.banned | requirements.theme_words | screened_words(words))
    filler: list[bytes] = []
    priors = []
    for length in range(2, longest + 1):
        listed = words.of_length(length)
        usable = (listed.scores > 0) & (listed.scores >= requirements.min_score)
        usable[left_out.get(length, [])] = False
        symbols = listed.rows[usable].astype(np.uint8).tobytes()
        filler += [symbols[at : at + length] for at in range(0, len(symbols), length)]
        priors.append(np.where(listed.scores[usable] < WEAK_BELOW, _WEAK_PRIOR, 1.0))
    return filler, np.concatenate(priors)


def _tries(groups: Sequence[Sequence[bytes]], longest: int) -> Tries:
    """A trie for each group. Its nodes and its words are numbered on from those of the group before."""
    first_words = accumulate(map(len, groups), initial=0)
    roots, children, labels, strings = [], [], [], []
    root = 0
    for group, first_word in zip(groups, first_words, strict=False):
        child_counts, own_labels, own_strings = _trie(group, first_word, longest)
        # A node's children run from its own entry here to the next node's, so one node more ends the last.
        first_child = root + 1
        children.append(first_child + np.concatenate([[0], np.cumsum(child_counts)]))
        labels.append(np.append(own_labels, 0))
        strings.append(np.append(own_strings, NO_STRING))
        roots.append(root)
        root += len(child_counts) + 1
    return Tries(
        np.array(roots, np.int64),
        np.concatenate(children).astype(np.int32),
        np.concatenate(labels).astype(np.uint8),
        np.concatenate(strings).astype(np.int32),
    )


def _trie(words: Sequence[bytes], first_word: int, longest: int) -> tuple[Ints, Ints, Ints]:
    """For each node, breadth first: how many children it has, its label, and the word that ends there."""
    lengths = np.array(list(map(len, words)), int)
    padded = b"".join(word.ljust(longest, b"\0") for word in words)
    rows = np.frombuffer(padded, np.uint8).reshape(-1, longest)
    node_of = np.zeros(len(words), int)  # the node that each word has reached
    parents: list[Ints] = []
    labels = [np.zeros(1, int)]
    node_count = 1
    for depth in range(longest):
        going_on = lengths > depth
        # An edge is a node and a symbol, in one number. Sorting them gives the next level in order.
        edges, edge_of = np.unique(node_of[going_on] * _SYMBOLS + rows[going_on, depth], return_inverse=True)
        node_of[going_on] = node_count + edge_of
        node_count += len(edges)
        parents.append(edges // _SYMBOLS)
        labels.append(edges % _SYMBOLS)
    strings = np.full(node_count, NO_STRING)
    strings[node_of] = first_word + np.arange(len(words))
    return np.bincount(np.concatenate(parents), minlength=node_count), np.concatenate(labels), strings
