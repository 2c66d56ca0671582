"""An estimate of where a pattern will be hard to fill. It guides the search, and decides no verdict.

The expected number of fills is the product of the slots' word counts, times the chance of a match at each
crossing, which follows from the letters that the words of its two slots have there. Shared out over the
cells, its logarithm says which areas have choice to spare.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby

import numpy as np

from xwsat.compiler.pattern.drawing import Cells, Pattern
from xwsat.model.constraints import Floats, Ints
from xwsat.puzzle.grid import Position
from xwsat.puzzle.objective import WEAK_BELOW
from xwsat.puzzle.wordlist import WordList

_REACH = 1.6  # in cells: how far the choice in one place helps another
_SHARPNESS = 4.0  # how much the tightest area outweighs the others
_NO_WORD = -20.0  # stands for the logarithm of 0
_WEAK = 0.05  # what a weak word counts for
_REMEMBERED = 20_000  # lines, and runs

_Text = tuple[str, ...]  # of a line: letters, `.` for an empty cell, `#` for a block, `|` for a bar


@cache
def _blur(side: int) -> Floats:
    weights: Floats = np.exp(-0.5 * (np.subtract.outer(range(side), range(side)) / _REACH) ** 2)
    return weights


def _lines(pattern: Pattern) -> tuple[list[_Text], list[_Text]]:
    """The rows and the columns. Between two cells that no bar parts, a barred line has an empty string."""
    step = 2 if pattern.barred else 1
    text = np.where(pattern.blocks, "|" if pattern.barred else "#", "").astype(object)
    cells = text[::step, ::step]
    cells[cells == ""] = "."
    for position, letters in pattern.letters.items():
        cells[position] = letters
    return list(map(tuple, text[::step].tolist())), list(map(tuple, text.T[::step].tolist()))


def _runs(line: _Text) -> Iterator[tuple[bool, _Text]]:
    """The line's cells in runs, and for each whether it is of blocks."""
    for ends, group in groupby(line, lambda cell: cell in ("#", "|")):
        yield ends, tuple(cell for cell in group if cell not in ("", "|"))


class Ease:
    def __init__(self, words: WordList, min_score: float) -> None:
        self._words, self._floor = words, min_score
        self._size = len(words.alphabet)
        self._usable = cache(self._find_usable)
        self._run, self._line = lru_cache(_REMEMBERED)(self._of_run), lru_cache(_REMEMBERED)(self._of_line)
        self._dead = lru_cache(_REMEMBERED)(self._dead_in)

    def fits(self, text: Sequence[str]) -> bool:
        """Whether some word fits a run such as `..A.`."""
        return bool(self._run(tuple(text))[:, :-1].any())

    def _find_usable(self, length: int) -> tuple[Ints, Floats]:
        """A row of letters for each place in a word, and what each word counts for."""
        words = self._words.of_length(length)
        usable = (words.scores > 0) & (words.scores >= self._floor)
        weak = words.scores[usable] < WEAK_BELOW
        return words.rows[usable].T.copy(), np.where(weak & ~weak.all(), _WEAK, 1.0)

    def _of_run(self, run: _Text) -> Floats:
        """For each cell: each letter's share of the words that fit, then its part of their logarithm."""
        found = np.ones((len(run), self._size + 1))
        if len(run) == 1:  # an unchecked cell matches anything
            found[0, -1] = 0
            return found
        text = "".join(run)
        columns, weights = self._usable(len(text))
        fit = np.arange(len(weights))
        for column, letter in zip(columns, text, strict=True):
            if letter != ".":
                fit = fit[column[fit] == self._words.alphabet.find(letter)]
        weights = weights[fit]
        total = weights.sum()
        for cell, offset in enumerate(accumulate(map(len, run[:-1]), initial=0)):
            found[cell, :-1] = np.bincount(columns[offset][fit], weights, self._size) / (total or 1)
        sharing = np.array([cell == "." or "." not in run for cell in run])
        found[:, -1] = sharing * (math.log(total) if total else _NO_WORD) / sharing.sum()
        return found

    def _of_line(self, line: _Text) -> Floats:
        blocks = np.zeros((len(line), self._size + 1))
        return np.concatenate([blocks[: len(run)] if ends else self._run(run) for ends, run in _runs(line)])

    def _dead_in(self, line: _Text) -> list[tuple[range, list[int]]]:
        """Each run of the line that no word fits, and as few of its lettered cells as make it so."""
        dead, start = [], 0
        for ends, run in _runs(line):
            if not ends and len(run) > 1 and not self.fits(run):
                text = list(run)
                for index in (index for index, cell in enumerate(run) if len(cell) == 1):
                    text[index] = "."
                    text[index] = run[index] if self.fits(text) else "."
                dead.append(
                    (
                        range(start, start + len(run)),
                        [start + n for n, cell in enumerate(text) if cell != "."],
                    )
                )
            start += len(run)
        return dead

    def dead_slots(self, pattern: Pattern) -> Iterator[tuple[Cells, list[Position]]]:
        """Each slot that no word fits, with the cells whose letters are to blame. This much is exact."""
        for down, lines in enumerate(_lines(pattern)):
            for number, line in enumerate(lines):
                for run, blamed in self._dead(line):
                    cells = {n: (n, number) if down else (number, n) for n in run}
                    yield tuple(cells.values()), [cells[n] for n in blamed]

    def strain(self, pattern: Pattern) -> Floats:
        """For each cell, how tight the area round it is. The sum ranks patterns: less is easier."""
        across, down = (np.array([self._line(line) for line in lines]) for lines in _lines(pattern))
        down, step = down.swapaxes(0, 1), 2 if pattern.barred else 1
        white = ~pattern.blocks[::step, ::step]
        empty = white.copy()
        for position in pattern.letters:
            empty[position] = False
        match = np.log((across[..., :-1] * down[..., :-1]).sum(axis=2).clip(math.exp(_NO_WORD), 1))
        left, right = map(_blur, empty.shape)
        spare = left @ (across[..., -1] + down[..., -1] + match * empty) @ right
        weight = left @ empty @ right
        strain: Floats = np.exp(np.minimum(-_SHARPNESS * spare / (weight + 0.1), 200)) * white
        return strain
