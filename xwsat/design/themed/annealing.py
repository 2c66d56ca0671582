"""Seeks a heavier grid than some start, by simulated annealing on the strain of arrangements.

An estimate of strain costs a thousandth of a fill, so only the easiest arrangements are handed to the solver.
Where one fails, the theme words to blame are penalised in those slots, as in guided local search (Voudouris
and Tsang, 1999). Else the search would stay wherever the estimate is too hopeful.
"""

import math
from collections import Counter

import numpy as np

from xwsat.design import ANNEALING
from xwsat.design.filling import dead_slots, try_fill
from xwsat.design.themed.arranger import Arrangement, Arranger
from xwsat.design.themed.fills import PACKING_EFFORT, packed
from xwsat.design.themed.specification import Themed, ThemeSpecification
from xwsat.puzzle.start import Cells
from xwsat.settings import Settings, reseeded

_STEPS = 100  # in one advance
_BLOCKS_CHANCE = 0.25  # that a step moves blocks, and no word
_ADD_CHANCE = 0.5  # that any other step adds a word, while the weight falls short
_PATIENCE = 3  # advances that lower the energy no further, before a kick
_KICK_STEPS = 20

# The energy is the mean strain, and these prices.
_TEMPERATURE = 0.025
_KICK_TEMPERATURE = 0.1
_SHORTFALL_PRICE = 0.3  # for each word that the weight falls short of the goal
_SHORTFALL_INTEREST = 0.03  # is added to it at each advance that ends short
_BLAME_PRICE = 0.03
_SPARE_REWARD = 0.1  # for each word that the pattern's capacity has to spare
_ENOUGH_SPARE = 4

# The ceiling is the most strain that is worth a fill.
_FIRST_CEILING = 0.7
_CEILING_DROP = 0.95  # of the strain of an arrangement that was tried
_CEILING_RISE = 1.015  # at each advance that meets none under it

_LEAST_EFFORT = 0.05  # of an advance, or of a search for dead slots
_FILL_EFFORT = 0.8  # the most, at 15x15
_USUAL_SHARE = 0.4  # of that effort, which a fill takes


class Annealer:
    def __init__(
        self,
        specification: ThemeSpecification,
        arranger: Arranger,
        start: Themed,
        settings: Settings,
        random: np.random.Generator,
    ) -> None:
        self._specification = specification
        self._arranger = arranger
        self._settings = settings
        self._random = random
        self._goal = start.weight + 1
        self._current = arranger.adopt(start)
        self._base = self._current  # what the next kick starts from, unless the current one is about as good
        self._lowest_energy = math.inf  # since the last kick
        self._stalled = 0  # advances since that fell
        self._shortfall_price = _SHORTFALL_PRICE
        self._ceiling = _FIRST_CEILING
        self._blame: Counter[tuple[str, Cells]] = Counter()  # for a word in a slot: the fills that it spoilt
        self._tried_arrangements: set[int] = set()  # by `_key`
        self._packed_patterns: set[bytes] = set()
        self.effort = 0.0

    def advance(self) -> Themed | None:
        """Takes some steps or, if those have stalled, a kick. Gives a heavier grid, if that led to one."""
        before = self._arranger.effort
        if self._stalled < _PATIENCE:
            found = self._fill_the_best(self._walk())
        else:
            found = self._pack(self._current)
            self._kick()
        self.effort += max(self._arranger.effort - before, _LEAST_EFFORT)
        return found._replace(decided_by=ANNEALING) if found else None

    def _walk(self) -> list[Arrangement]:
        """Where each step led."""
        met = []
        for _ in range(_STEPS):
            self._consider(self._neighbour(), _TEMPERATURE)
            met.append(self._current)
        energy = self._energy(self._current)
        has_fallen = energy < self._lowest_energy - _TEMPERATURE
        self._stalled = 0 if has_fallen else self._stalled + 1
        self._lowest_energy = min(self._lowest_energy, energy)
        if self._current.weight < self._goal:
            self._shortfall_price += _SHORTFALL_INTEREST
        return met

    def _neighbour(self) -> Arrangement | None:
        current, random = self._current, self._random
        if random.random() < _BLOCKS_CHANCE:
            return self._arranger.move_blocks(current)
        if current.weight < self._goal and random.random() < _ADD_CHANCE:
            return self._arranger.add_word(current)
        return self._arranger.replace_word(current)

    def _consider(self, changed: Arrangement | None, temperature: float) -> None:
        """Moves by Metropolis's rule, but never further from the goal."""
        if changed is None or changed.weight < min(self._current.weight, self._goal):
            return
        rise = self._energy(changed) - self._energy(self._current)
        if rise <= self._random.exponential(temperature):
            self._current = changed

    def _energy(self, arrangement: Arrangement) -> float:
        mean_weight = self._specification.mean_weight
        words_short = math.ceil(max(0, self._goal - arrangement.weight) / mean_weight)
        words_to_spare = min((arrangement.capacity - self._goal) / mean_weight, _ENOUGH_SPARE)
        blame = sum(self._blame[seat] for seat in arrangement.pattern.theme.items())
        prices = self._shortfall_price * words_short - _SPARE_REWARD * words_to_spare + _BLAME_PRICE * blame
        return arrangement.mean_strain + prices

    def _kick(self) -> None:
        """Takes a few words out, and moves the blocks that they held."""
        if self._energy(self._current) <= self._energy(self._base) + _KICK_TEMPERATURE:
            self._base = self._current
        self._current = self._arranger.clear_window(self._base)
        for _ in range(_KICK_STEPS):
            self._consider(self._arranger.move_blocks(self._current), _KICK_TEMPERATURE)
        self._shortfall_price = _SHORTFALL_PRICE
        self._lowest_energy = math.inf
        self._stalled = 0

    # The calls to the solver that fills.

    def _fill_the_best(self, met: list[Arrangement]) -> Themed | None:
        heavy_enough = [each for each in met if each.weight >= self._goal]
        untried = [each for each in heavy_enough if _key(each) not in self._tried_arrangements]
        best = min(untried, key=self._energy, default=None)
        if best is None:
            return None
        if best.mean_strain > self._ceiling:
            self._ceiling *= _CEILING_RISE
            return None
        self._ceiling = _CEILING_DROP * best.mean_strain
        self._tried_arrangements.add(_key(best))
        return self._fill(best)

    def _fill(self, arrangement: Arrangement) -> Themed | None:
        specification, pattern = self._specification, arrangement.pattern
        self.effort += _LEAST_EFFORT
        dead = dead_slots(specification.local_problem(pattern))
        if dead:
            dead_cells = {at for slot in dead for at in slot.cells}
            seats = pattern.theme.items()
            self._blame.update((word, cells) for word, cells in seats if not dead_cells.isdisjoint(cells))
            return None
        effort = _FILL_EFFORT * self._arranger.size
        self.effort += _USUAL_SHARE * effort
        attempt = try_fill(specification.problem(pattern), reseeded(self._settings, self._random), effort)
        if attempt.grid is None:
            self._blame.update(_most_strained(arrangement))
            return None
        return specification.themed(pattern.blocks, attempt.grid, attempt.decided_by)

    def _pack(self, arrangement: Arrangement) -> Themed | None:
        """On a lattice the theme words must cross each other, which the solver arranges far better."""
        style, blocks = self._specification.style, arrangement.bare.blocks
        is_new = blocks.tobytes() not in self._packed_patterns
        if style.name != "british" or not is_new or arrangement.capacity < self._goal:
            return None
        self._packed_patterns.add(blocks.tobytes())
        self.effort += _USUAL_SHARE * PACKING_EFFORT
        found = packed(self._specification, blocks, reseeded(self._settings, self._random), goal=self._goal)
        return found if found and found.weight >= self._goal else None


def _key(arrangement: Arrangement) -> int:
    return hash((arrangement.pattern.blocks.tobytes(), frozenset(arrangement.pattern.theme.items())))


def _most_strained(arrangement: Arrangement) -> list[tuple[str, Cells]]:
    """The theme word where the strain peaks, with its slot; none if there is no theme word."""
    seats = arrangement.pattern.theme.items()
    ranked = sorted(seats, key=lambda seat: max(arrangement.strain[at] for at in seat[1]))
    return ranked[-1:]
