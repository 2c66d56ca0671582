"""The search that serves every style: it climbs from a filled grid to a heavier one, again and again.

Each theme word takes choice from the entries that cross it, so the heaviest grids have poor filler. The first
grid is made as `theme` makes one, and its filler sets a standard that the heavier ones must meet.
"""

import math
from collections.abc import Iterator

import numpy as np

from xwsat.design.filling import try_best
from xwsat.design.pattern import blocks_of
from xwsat.design.themed.annealing import Annealer
from xwsat.design.themed.arranger import Arranger
from xwsat.design.themed.fills import first_design, packed
from xwsat.design.themed.specification import Themed, ThemeSpecification
from xwsat.puzzle.grid import Grid
from xwsat.settings import Settings, reseeded

_POLISHING_EFFORT = 2.0

# These are in points of a filler's quality.
_POLISHING_GAIN = 4.0  # the most that one polishing is likely to bring
_SLIP = 0.06  # of the standard, for each unit of effort that brings no heavier grid


class PatternClimb:
    def __init__(
        self, specification: ThemeSpecification, settings: Settings, random: np.random.Generator
    ) -> None:
        self._specification = specification
        self._settings = settings
        self._random = random
        self._polishing_effort = 0.0

    def grids(self, starts: list[Grid]) -> Iterator[Themed]:
        """Ever heavier grids, until one has every theme word."""
        best = None
        for first in self._first_grids(starts):
            best = first
            yield best
        if best is None:
            return
        standard = best.quality
        arranger = Arranger(self._specification, self._settings.recipe, self._random)
        while best.weight < self._specification.bound:
            best = self._heavier(best, standard, arranger)
            yield best

    def _first_grids(self, starts: list[Grid]) -> Iterator[Themed]:
        """The first start that can be packed with theme words. Else a new design, plain and then packed."""
        specification = self._specification
        for start in starts:
            found = packed(specification, blocks_of(start), reseeded(self._settings, self._random))
            if found:
                yield found
                return
        design = first_design(specification, self._settings)
        if design is None:
            return
        yield design
        found = packed(specification, design.blocks, reseeded(self._settings, self._random), design.grid)
        if found and found.weight > design.weight:
            yield found

    def _heavier(self, start: Themed, standard: float, arranger: Arranger) -> Themed:
        """A heavier grid whose filler meets the standard.

        The standard slips as effort is spent, or a first grid with lucky filler would end the climb.
        """
        annealer = Annealer(self._specification, arranger, start, self._settings, self._random)
        polishing_before = self._polishing_effort
        while True:
            found = annealer.advance()
            if found is None:
                continue
            spent = annealer.effort + self._polishing_effort - polishing_before
            least = standard - _SLIP * spent
            is_exempt = self._needs_no_standard(start, found)
            if is_exempt or found.quality + _POLISHING_GAIN >= least:
                found = self._polished_towards(least, found)
            if is_exempt or found.quality >= least:
                return found

    def _polished_towards(self, least: float, themed: Themed) -> Themed:
        """Polishes until it has that quality, or the last gain was less than what is still lacking."""
        gain = math.inf
        while 0 < least - themed.quality <= gain:
            polished = self._polished(themed)
            gain = polished.quality - themed.quality
            themed = polished
        return themed

    def _needs_no_standard(self, start: Themed, found: Themed) -> bool:
        """The user's least number of theme words comes before the filler, and so does having them all."""
        specification = self._specification
        return len(start.theme) < specification.requirements.min_theme or found.weight == specification.bound

    def _polished(self, themed: Themed) -> Themed:
        """With the best filler that a short search finds round the same theme words."""
        specification = self._specification
        problem = specification.problem(specification.pattern(themed.blocks, themed.theme))
        self._polishing_effort += _POLISHING_EFFORT
        attempt = try_best(
            problem, "score", reseeded(self._settings, self._random), _POLISHING_EFFORT, themed.grid
        )
        if attempt.grid is None:
            return themed
        return specification.themed(themed.blocks, attempt.grid, themed.decided_by)
