"""An estimate of where a pattern will be hard to fill. It guides the search, and decides no verdict.

The expected number of fills is the product of the slots' word counts, times the chance of a match at each
crossing. Shared out over the cells, its logarithm says which areas have choice to spare.
"""

import math
import re
from functools import cache

import numpy as np

from xwsat.compiler.pattern import Pattern
from xwsat.model.constraints import Floats, Ints
from xwsat.puzzle.wordlist import WordList

_REACH = 1.6  # in cells: how far the choice in one place helps another
_SHARPNESS = 4.0  # how much the tightest area outweighs the others
_NO_WORD = -20.0  # stands for the logarithm of 0


@cache
def _blur(side: int) -> Floats:
    weights: Floats = np.exp(-0.5 * (np.subtract.outer(range(side), range(side)) / _REACH) ** 2)
    return weights


class Ease:
    def __init__(self, words: WordList, min_score: float) -> None:
        self._words, self._floor = words, min_score
        self._usable: dict[int, Ints] = {}
        self._shares: dict[str, float] = {}
        self._lines: dict[str, list[float]] = {}
        letters = np.concatenate([self.usable(length).ravel() for length in range(2, 8)])
        self._match = math.log(((np.bincount(letters) / len(letters)) ** 2).sum()) if len(letters) else 0.0

    def usable(self, length: int) -> Ints:
        if length not in self._usable:
            words = self._words.of_length(length)
            self._usable[length] = words.rows[(words.scores > 0) & (words.scores >= self._floor)]
        return self._usable[length]

    def _share(self, run: str) -> float:
        """The logarithm of the number of words that fit a run such as `..A.`, for each empty cell."""
        if len(run) == 1:
            return -self._match  # an unchecked cell has nothing to match
        if run not in self._shares:
            rows = self.usable(len(run))
            for index, letter in enumerate(run):
                if letter != ".":
                    rows = rows[rows[:, index] == self._words.alphabet.index(letter)]
            self._shares[run] = (math.log(len(rows)) if len(rows) else _NO_WORD) / max(1, run.count("."))
        return self._shares[run]

    def _line(self, line: str) -> list[float]:
        if line not in self._lines:
            shares = self._lines[line] = [0.0] * len(line)
            for run in re.finditer("[^#]+", line):
                shares[run.start() : run.end()] = [self._share(run[0])] * len(run[0])
        return self._lines[line]

    def strain(self, pattern: Pattern) -> Floats:
        """For each cell, how tight the area round it is. The sum ranks patterns: less is easier."""
        text = np.where(pattern.blocks, "#", ".")
        for position, letter in pattern.letters.items():
            text[position] = letter
        across = np.array([self._line("".join(row)) for row in text.tolist()])
        down = np.array([self._line("".join(column)) for column in text.T.tolist()]).T
        empty = text == "."
        left, right = map(_blur, text.shape)
        spare = left @ ((across + down + self._match) * empty) @ right
        weight = left @ empty @ right
        strain: Floats = np.exp(-_SHARPNESS * spare / (weight + 1e-9)) * ~pattern.blocks
        return strain
