"""An estimate of where a pattern will be hard to fill. It guides the search, and decides no verdict.

The expected number of fills is the product of the slots' word counts, times the chance of a match at each
crossing, which follows from the letters that the words of its two slots have there. Shared out over the
cells, its logarithm says which areas have choice to spare. Strain is 1 where an area can expect just one
fill, and falls as the choice grows.
"""

import math
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import accumulate, groupby
from typing import NamedTuple

import numpy as np

from xwsat.design.pattern import Pattern
from xwsat.model.constraints import Floats, Ints
from xwsat.puzzle.grid import Position
from xwsat.puzzle.objective import WEAK_BELOW
from xwsat.puzzle.start import Cells
from xwsat.puzzle.wordlist import WordList

_REACH = 1.6  # in cells: how far the choice in one place helps another
_SHARPNESS = 4.0  # how much the tightest area outweighs the others
_LOG_ZERO = -20.0
_LOG_MOST_STRAIN = 200  # keeps the sum finite
_WEAK_WEIGHT = 0.05  # what a weak word counts for
_CACHE_SIZE = 20_000

_EMPTY, _BLOCK, _BAR = ".#|"
# A line or a run, as its cells' letters and these marks. A barred line has "" where no bar parts two cells.
_Text = tuple[str, ...]


class DeadSlot(NamedTuple):
    """A slot that no word fits."""

    cells: Cells
    blamed: list[Position]  # as few of its lettered cells as make it so


class StrainEstimator:
    """A cell's *profile* in one direction is each letter's share of the words that fit its slot, and last the
    cell's part of the logarithm of their number. Patterns share most of their lines, so profiles are cached.
    """

    def __init__(self, words: WordList, min_score: float, tilt: float = 0) -> None:
        """With a `tilt`, a word counts for more the higher it scores: by so much, in the log, for a point."""
        self._tilt = tilt
        self._words = words
        self._min_score = min_score
        self._letter_count = len(words.alphabet)
        self._usable = cache(self._find_usable)
        self._run_profiles = lru_cache(_CACHE_SIZE)(self._profile_run)
        self._line_profiles = lru_cache(_CACHE_SIZE)(self._profile_line)
        self._dead_runs = lru_cache(_CACHE_SIZE)(self._find_dead_runs)

    def strain(self, pattern: Pattern) -> Floats:
        """For each cell, how tight the area round it is. The sum ranks patterns: less is easier."""
        rows, columns = _lines(pattern)
        across = np.array([self._line_profiles(row) for row in rows])
        down = np.array([self._line_profiles(column) for column in columns]).swapaxes(0, 1)
        white = ~pattern.blocks[:: pattern.scale, :: pattern.scale]
        empty = white.copy()
        for position in pattern.letters:
            empty[position] = False

        match_chance = (across[..., :-1] * down[..., :-1]).sum(axis=2)
        log_match = np.log(match_chance.clip(math.exp(_LOG_ZERO), 1))
        log_fills = across[..., -1] + down[..., -1] + log_match * empty
        log_strain = -_SHARPNESS * _blurred(log_fills) / (_blurred(empty.astype(float)) + 0.1)
        strain: Floats = np.exp(np.minimum(log_strain, _LOG_MOST_STRAIN)) * white
        return strain

    def mean_strain(self, pattern: Pattern) -> float:
        return float(self.strain(pattern).mean())

    def fits(self, run: Sequence[str]) -> bool:
        """Whether some word fits a run such as `..A.`. This is exact."""
        shares = self._run_profiles(tuple(run))[:, :-1]
        return bool(shares.any())

    def dead_slots(self, pattern: Pattern) -> Iterator[DeadSlot]:
        """These are exact too."""
        rows, columns = _lines(pattern)
        for r, row in enumerate(rows):
            for run, blamed in self._dead_runs(row):
                yield DeadSlot(tuple((r, c) for c in run), [(r, c) for c in blamed])
        for c, column in enumerate(columns):
            for run, blamed in self._dead_runs(column):
                yield DeadSlot(tuple((r, c) for r in run), [(r, c) for r in blamed])

    def _find_usable(self, length: int) -> tuple[Ints, Floats]:
        """The usable words, as a row of letters for each place in a word; and what each word counts for."""
        words = self._words.of_length(length)
        usable = (words.scores > 0) & (words.scores >= self._min_score)
        weak = words.scores[usable] < WEAK_BELOW
        weights = np.ones(len(weak)) if weak.all() else np.where(weak, _WEAK_WEIGHT, 1.0)
        if self._tilt and len(weights):
            scores = words.scores[usable]
            favour = np.exp(self._tilt * (scores - scores.max()))
            weights *= favour / favour.mean()
        return words.rows[usable].T.copy(), weights

    def _profile_run(self, run: _Text) -> Floats:
        profiles = np.ones((len(run), self._letter_count + 1))
        if len(run) == 1:  # an unchecked cell matches any letter, and adds no choice
            profiles[0, -1] = 0
            return profiles
        text = "".join(run)
        places, weights = self._usable(len(text))
        fitting = np.arange(len(weights))
        for place, letter in zip(places, text, strict=True):
            if letter != _EMPTY:
                fitting = fitting[place[fitting] == self._words.alphabet.find(letter)]
        weights = weights[fitting]
        total = weights.sum()

        offsets = accumulate(map(len, run[:-1]), initial=0)  # a rebus cell holds several letters
        for cell, offset in enumerate(offsets):
            profiles[cell, :-1] = np.bincount(places[offset][fitting], weights, self._letter_count) / (
                total or 1
            )
        # The choice belongs to the empty cells, if the run has any.
        has_part = np.array([cell == _EMPTY or _EMPTY not in run for cell in run])
        log_total = math.log(total) if total else _LOG_ZERO
        profiles[:, -1] = has_part * log_total / has_part.sum()
        return profiles

    def _profile_line(self, line: _Text) -> Floats:
        parts = [
            self._run_profiles(run) if is_white else np.zeros((len(run), self._letter_count + 1))
            for is_white, run in _runs(line)
        ]
        return np.concatenate(parts)

    def _find_dead_runs(self, line: _Text) -> list[tuple[range, list[int]]]:
        """The cells of each run that no word fits, and those of them that are to blame."""
        dead = []
        start = 0
        for is_white, run in _runs(line):
            if is_white and len(run) > 1 and not self.fits(run):
                cells = range(start, start + len(run))
                dead.append((cells, [cells[index] for index in self._blamed(run)]))
            start += len(run)
        return dead

    def _blamed(self, run: _Text) -> list[int]:
        """A minimal set of the run's letters that no word fits. A rebus stays, as it sets the length."""
        needed = list(run)
        for index, cell in enumerate(run):
            if len(cell) == 1:
                needed[index] = _EMPTY
                if self.fits(needed):
                    needed[index] = cell
        return [index for index, cell in enumerate(needed) if cell != _EMPTY]


def _blurred(cells: Floats) -> Floats:
    height, width = cells.shape
    return _gaussian(height) @ cells @ _gaussian(width)


@cache
def _gaussian(side: int) -> Floats:
    distances = np.subtract.outer(range(side), range(side))
    weights: Floats = np.exp(-0.5 * (distances / _REACH) ** 2)
    return weights


def _lines(pattern: Pattern) -> tuple[list[_Text], list[_Text]]:
    """The rows and the columns."""
    step = pattern.scale
    text = np.where(pattern.blocks, _BAR if pattern.barred else _BLOCK, "").astype(object)
    cells = text[::step, ::step]  # a view
    cells[cells == ""] = _EMPTY
    for position, letters in pattern.letters.items():
        cells[position] = letters
    rows = [tuple(row) for row in text[::step].tolist()]
    columns = [tuple(column) for column in text.T[::step].tolist()]
    return rows, columns


def _runs(line: _Text) -> Iterator[tuple[bool, _Text]]:
    """The line's cells in runs, and for each run whether it is white."""
    for is_white, group in groupby(line, lambda cell: cell not in (_BLOCK, _BAR)):
        yield is_white, tuple(cell for cell in group if cell not in ("", _BAR))
