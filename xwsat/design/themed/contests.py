"""Shares the steps among walkers, in one contest after another.

A good corner seems to decide the rest of a grid, and a walker seldom leaves the one that it began with. So
the last winner meets new walkers, of which some start afresh and some keep one of its corners. They compete
by successive halving (Karnin, Koren and Somekh, 2013).
"""

from collections.abc import Iterator

import numpy as np

from xwsat.design.themed.frame import Allowed
from xwsat.design.themed.openings import Openings
from xwsat.design.themed.vocabulary import DraftGrid
from xwsat.design.themed.walk import Walk, Walker

_FIRST_WALKERS = 4  # so that a short run gets a good grid too. Each contest has twice as many as the last
_MOST_WALKERS = 16
_FIRST_STEPS = 8  # for each walker, before the first halving
_HEIR_CHANCE = 0.5  # that a new walker keeps a corner of the last winner

_Finds = Iterator[DraftGrid | None]  # after each draft, a legal grid that reaches the walk's goal, or None


class Contests:
    def __init__(self, walk: Walk, openings: Openings, random: np.random.Generator) -> None:
        self._walk = walk
        self._openings = openings
        self._random = random
        self._winner: Walker | None = None

    def steps(self) -> _Finds:
        """It never ends."""
        size = _FIRST_WALKERS
        while True:
            walkers = [self._winner] if self._winner else []
            while len(walkers) < size:
                walker, found = self._walk.start(self._opening())
                walkers.append(walker)
                yield found
            yield from self._contest(walkers)
            size = min(2 * size, _MOST_WALKERS)

    def _opening(self) -> Allowed:
        if self._winner and self._random.random() < _HEIR_CHANCE:
            return self._openings.corner(self._winner.at.grid)
        return self._openings.blank()

    def _contest(self, walkers: list[Walker]) -> _Finds:
        """Each round drops the worse half and doubles the steps. The winner has the last round alone."""
        steps = _FIRST_STEPS
        while True:
            for walker in walkers:
                for _ in range(steps):
                    yield self._walk.step(walker)
            ranked = sorted(walkers, key=self._walk.standing, reverse=True)
            self._winner = ranked[0]
            if len(ranked) == 1:
                return
            walkers = ranked[: len(ranked) // 2]
            steps *= 2
