"""An estimate of where a pattern will be hard to fill. It guides the search, and decides no verdict.

The expected number of fills is the product of the slots' word counts, times the chance of a match at each
crossing, which follows from the letters that the words of its two slots have there. Shared out over the
cells, its logarithm says which areas have choice to spare.
"""

import math
from functools import cache, lru_cache
from itertools import accumulate, groupby

import numpy as np

from xwsat.compiler.pattern.drawing import Pattern
from xwsat.model.constraints import Floats, Ints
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


class Ease:
    def __init__(self, words: WordList, min_score: float) -> None:
        self._words, self._floor = words, min_score
        self._size = len(words.alphabet)
        self._usable = cache(self._find_usable)
        self._run, self._line = lru_cache(_REMEMBERED)(self._of_run), lru_cache(_REMEMBERED)(self._of_line)

    def fits(self, text: str) -> bool:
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
        parts = []
        for ends, group in groupby(line, lambda cell: cell in ("#", "|")):
            run = tuple(filter(None, group))
            parts.append(np.zeros((run.count("#"), self._size + 1)) if ends else self._run(run))
        return np.concatenate(parts)

    def strain(self, pattern: Pattern) -> Floats:
        """For each cell, how tight the area round it is. The sum ranks patterns: less is easier."""
        step = 2 if pattern.barred else 1
        text = np.where(pattern.blocks, "|" if pattern.barred else "#", "").astype(object)
        cells, white = text[::step, ::step], ~pattern.blocks[::step, ::step]
        cells[white] = "."
        for position, letters in pattern.letters.items():
            cells[position] = letters
        across = np.array([self._line(tuple(row)) for row in text[::step].tolist()])
        down = np.array([self._line(tuple(column)) for column in text.T[::step].tolist()]).swapaxes(0, 1)
        empty = cells == "."
        match = np.log((across[..., :-1] * down[..., :-1]).sum(axis=2).clip(math.exp(_NO_WORD), 1))
        left, right = map(_blur, empty.shape)
        spare = left @ (across[..., -1] + down[..., -1] + match * empty) @ right
        weight = left @ empty @ right
        strain: Floats = np.exp(np.minimum(-_SHARPNESS * spare / (weight + 0.1), 200)) * white
        return strain
