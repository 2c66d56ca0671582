"""The places in a box where a word could lie among the words that are held.

Cells are numbered row by row, with a border of one cell round the box. A set of cells is the bits of one
integer, so a few shifts test a word at every place at once.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from xwsat.design.criss_cross.layout import Box, PlacedWord

CellBits = int

# The most places that one word is offered: of those that cross a held word, and of those that do not.
MOST_ATTACHED = 30
MOST_FLOATING = 60


class CandidatePlace(NamedTuple):
    placement: PlacedWord
    cells: range
    held_crossings: int


class Board:
    def __init__(self, box: Box, held: Iterable[PlacedWord]) -> None:
        self._box = box
        self.stride = box.width + 2
        self.letters: dict[int, str] = {}  # of the held words
        self.joined: set[tuple[int, int]] = set()  # each two cells that follow each other in a held word
        self._having: dict[str, CellBits] = defaultdict(int)  # by letter: the cells that hold it
        self._taken = {False: 0, True: 0}  # by across words, and by down words
        for placement in held:
            self._hold(placement)
        self._occupied = self._taken[False] | self._taken[True]
        row = (1 << box.width) - 1
        inside = sum(row << (r * self.stride + 1) for r in range(1, box.height + 1))
        self._empty = inside & ~self._occupied

    def _hold(self, placement: PlacedWord) -> None:
        cells = self.cells(placement)
        for cell, letter in zip(cells, placement.word, strict=True):
            self.letters[cell] = letter
            self._having[letter] |= 1 << cell
            self._taken[placement.down] |= 1 << cell
        self.joined.update(pairwise(cells))

    def step(self, down: bool) -> int:
        return self.stride if down else 1

    def cells(self, placement: PlacedWord) -> range:
        first = (placement.row - self._box.top + 1) * self.stride + placement.column - self._box.left + 1
        step = self.step(placement.down)
        return range(first, first + step * len(placement.word), step)

    def candidate(self, placement: PlacedWord) -> CandidatePlace:
        cells = self.cells(placement)
        return CandidatePlace(placement, cells, sum(cell in self.letters for cell in cells))

    def placements(self, word: str, down: bool, starts: CellBits) -> Iterator[PlacedWord]:
        while starts:
            first = starts.bit_length() - 1
            starts ^= 1 << first
            r, c = divmod(first, self.stride)
            yield PlacedWord(word, self._box.top + r - 1, self._box.left + c - 1, down)

    def fitting(self, word: str, down: bool) -> CellBits:
        """The starts at which the word touches the held words only where it crosses them."""
        step, sideways = self.step(down), self.step(not down)
        beside_letter = (self._occupied << sideways) | (self._occupied >> sideways)
        clear = self._empty & ~beside_letter
        letter_before = self._occupied << step
        letter_after = self._occupied >> step * len(word)
        starts = ~(letter_before | letter_after)
        for index, letter in enumerate(word):
            crossable = self._having[letter] & ~self._taken[down]
            starts &= (clear | crossable) >> step * index
        return starts

    def meeting(self, word: str, down: bool, having: dict[str, CellBits] | None = None) -> CellBits:
        """The starts at which some letter of the word falls on the same one: by default, of a held word."""
        having = self._having if having is None else having
        starts = 0
        for index, letter in enumerate(word):
            starts |= having[letter] >> self.step(down) * index
        return starts


def candidates(board: Board, words: Sequence[str], random: Random) -> dict[str, list[CandidatePlace]]:
    """For each word: places that cross a held word, and places that cross one of those."""
    fitting = {(word, down): board.fitting(word, down) for word in words for down in (False, True)}
    attached = {word: _attached(board, word, fitting, random) for word in words}
    offered = _letters_by_direction(candidate for each in attached.values() for candidate in each)
    return {word: attached[word] + _floating(board, word, fitting, offered, random) for word in words}


_Fitting = dict[tuple[str, bool], CellBits]


def _attached(board: Board, word: str, fitting: _Fitting, random: Random) -> list[CandidatePlace]:
    found: list[CandidatePlace] = []
    for down in (False, True):
        starts = fitting[word, down] & board.meeting(word, down)
        found += map(board.candidate, board.placements(word, down, starts))
    random.shuffle(found)
    found.sort(key=lambda candidate: -candidate.held_crossings)
    return found[:MOST_ATTACHED]


def _letters_by_direction(offered: Iterable[CandidatePlace]) -> dict[bool, dict[str, CellBits]]:
    """For across and for down, and for each letter, the cells where some candidate has it."""
    having: dict[bool, dict[str, CellBits]] = {False: defaultdict(int), True: defaultdict(int)}
    for placement, cells, _ in offered:
        by_letter = having[placement.down]
        for cell, letter in zip(cells, placement.word, strict=True):
            by_letter[letter] |= 1 << cell
    return having


def _floating(
    board: Board, word: str, fitting: _Fitting, offered: dict[bool, dict[str, CellBits]], random: Random
) -> list[CandidatePlace]:
    found: list[PlacedWord] = []
    for down in (False, True):
        crosses_held = board.meeting(word, down)
        crosses_offered = board.meeting(word, down, offered[not down])
        starts = fitting[word, down] & crosses_offered & ~crosses_held
        found += board.placements(word, down, starts)
    chosen = random.sample(found, min(len(found), MOST_FLOATING))
    return [CandidatePlace(placement, board.cells(placement), 0) for placement in chosen]
