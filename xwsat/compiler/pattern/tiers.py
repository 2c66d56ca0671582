"""Preferences that the search can give up, the strictest first.

Each has its own origin, and none takes part in a verdict. Most come in tiers: the first is what is usual, and
the later ones are what is tolerable.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from xwsat.compiler.pattern.model import Fact
from xwsat.compiler.pattern.rules import PatternRules
from xwsat.model.constraints import Linear, Literal, Origin, Term

LAST = 2  # the tier that is given up only if no pattern keeps to it
DAILY = 15 * 15  # counts are stated for this area, and scale with it
_BAND = 530  # a count covers at most this many cells, because a solver labours over a long sum
_SMALL = 9  # a grid with a side under this has no room for an inside


class Tiers:
    def __init__(self, rules: PatternRules) -> None:
        self.rules = rules
        self.origins: list[list[Origin]] = [
            [] for _ in range(LAST + 1)
        ]  # in the order in which to give them up
        self.small = min(rules.height, rules.width) < _SMALL

    def look(self, name: str, tier: int) -> Origin:
        origin = Origin("look", f"{name} {tier}")
        if origin not in self.origins[tier]:
            self.origins[tier].append(origin)
        return origin

    def avoid(self, name: str, tier: int, facts: Iterable[Fact]) -> None:
        self.rules.forbid(facts, self.look(name, tier))

    def at_most(self, name: str, facts: Sequence[Fact], limits: Sequence[int], first: int = 0) -> None:
        """One limit a tier, from the `first`. They share a sum, in which a variable takes up the slack."""
        model = self.rules.model
        slack = model.variable(len(limits), name)
        terms = (*self.rules.terms(facts), Term(slack, limits[0] - np.array(limits)))
        for tier in range(len(limits) - 1):
            for value in range(tier + 1, len(limits)):
                model.require(~Literal.of(slack, [value]), self.look(name, first + tier))
        model.add(Linear(terms, None, limits[0], self.look(name, first + len(limits) - 1)))

    def few(self, name: str, facts: Sequence[Fact], daily: Sequence[float], least: int = 0) -> None:
        """Limits the facts as in a 15x15, band by band if the grid is large."""
        for band in self._bands(facts):
            scale = len(self.rules.cells) / DAILY * len(band) / len(facts)
            self.at_most(
                name, band, [max(least + 2 * n, round(most * scale)) for n, most in enumerate(daily)]
            )

    def many(self, name: str, facts: Sequence[Fact], least: Sequence[float], first: int = 0) -> None:
        """So many of the facts hold, in this grid as it is."""
        for band in self._bands(facts):
            limits = [len(band) - int(each * len(band) / len(facts)) for each in least]
            self.at_most(name, [-fact for fact in band], limits, first)

    def _bands(self, facts: Sequence[Fact]) -> list[Sequence[Fact]]:
        size = math.ceil(len(facts) / math.ceil(len(self.rules.cells) / _BAND))
        return [facts[start : start + size] for start in range(0, len(facts), size or 1)]
