"""Soft constraints on a pattern, in tiers. The search gives up the strictest tier first.

Each soft constraint has its own origin, by which the search switches it off. None takes part in a verdict.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from xwsat.design.model.circuit import Lit
from xwsat.design.model.rules import PatternModel
from xwsat.model.constraints import Linear, Literal, Origin, Term

# The tiers. The last is given up only if no pattern keeps to it.
USUAL, COMMON, TOLERABLE = TIERS = range(3)

DAILY_AREA = 15 * 15  # counts are stated for this area, and scale with it
_BAND_AREA = 530  # a count covers at most this many cells, because a solver labours over a long sum
_SMALL_SIDE = 9  # a grid with a shorter side has no room for an inside


class SoftConstraints:
    def __init__(self, rules: PatternModel) -> None:
        self.rules = rules
        self.tiers: list[list[Origin]] = [[] for _ in TIERS]  # each in the order in which to give it up
        self.small_grid = min(rules.height, rules.width) < _SMALL_SIDE

    def origin(self, name: str, tier: int) -> Origin:
        origin = Origin("soft", f"{name} {tier}")
        if origin not in self.tiers[tier]:
            self.tiers[tier].append(origin)
        return origin

    def avoid(self, name: str, tier: int, lits: Iterable[Lit]) -> None:
        """These should not all hold."""
        self.rules.forbid(lits, self.origin(name, tier))

    def at_most(self, name: str, lits: Sequence[Lit], limits: Sequence[int], first_tier: int = USUAL) -> None:
        """Rising limits on how many of these hold, one for each tier from the first.

        The tiers share one sum. A slack variable chooses its limit, and each tier bars the looser ones.
        """
        model = self.rules.model
        slack = model.variable(len(limits), name)
        allowance = Term(slack, limits[0] - np.array(limits))  # takes a looser limit's excess off the sum
        for strict in range(len(limits) - 1):
            origin = self.origin(name, first_tier + strict)
            for looser in range(strict + 1, len(limits)):
                model.require(~Literal.of(slack, [looser]), origin)
        loosest = self.origin(name, first_tier + len(limits) - 1)
        model.add(Linear((*self.rules.terms(lits), allowance), None, limits[0], loosest))

    def few(self, name: str, lits: Sequence[Lit], daily: Sequence[float], floor: int = 0) -> None:
        """Like `at_most`, with the limits of a 15x15. They scale with the area, down to the floor."""
        for band in self._bands(lits):
            scale = len(self.rules.cells) / DAILY_AREA * len(band) / len(lits)
            limits = [max(floor + 2 * tier, round(most * scale)) for tier, most in enumerate(daily)]
            self.at_most(name, band, limits)

    def at_least(
        self, name: str, lits: Sequence[Lit], limits: Sequence[float], first_tier: int = USUAL
    ) -> None:
        """Falling limits on how few of these hold, one for each tier from the first."""
        for band in self._bands(lits):
            most_false = [len(band) - int(least * len(band) / len(lits)) for least in limits]
            self.at_most(name, [-lit for lit in band], most_false, first_tier)

    def _bands(self, lits: Sequence[Lit]) -> list[Sequence[Lit]]:
        """Equal parts, each of which keeps to its share of a limit."""
        bands = math.ceil(len(self.rules.cells) / _BAND_AREA)
        size = max(1, math.ceil(len(lits) / bands))
        return [lits[start : start + size] for start in range(0, len(lits), size)]
