"""One worker's search: it grows a layout, anneals it step by step, and crops it whenever that stalls.

A box seldom shrinks in one step with every word still in it. So a crop drops the words that stick out, and
the annealing has as many steps as it needs to fit them in again. If it cannot, the search starts afresh.
"""

import math
from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from random import Random

from xwsat.design.criss_cross import neighbourhood
from xwsat.design.criss_cross.candidates import Board, candidates
from xwsat.design.criss_cross.formula import Counts, StepFormula
from xwsat.design.criss_cross.layout import Layout, PlacedWord
from xwsat.design.criss_cross.neighbourhood import Neighbourhood
from xwsat.design.criss_cross.specification import CrissCrossSpecification, cost

FIRST_DENSITY = 0.6  # the letters for each cell of the box that a layout grows in
OFFERED = 12  # words that wait to be placed, of which a step of growth picks those that cross most
PICKED = 3
CONFLICTS = 400  # for one step
TEMPERATURE = 0.6  # the mean number of crossings that a step may lose
BOX_WEIGHT = 0.5  # of a box's cost, in a step: at the full cost, a layout would never get room to change
FEW_MISSING = 2  # words. If more are missing there is no room for all, and short words make the most of it
PATIENCE = 4  # the steps, for each placed word, that may bring no gain before the annealing has stalled

# Prices, in the rough seconds of all effort.
_STEP_EFFORT = 3e-4
_HELD_WORD_EFFORT = 1.5e-5
_CANDIDATE_EFFORT = 2e-5
_CONFLICT_EFFORT = 1e-5


def usual_effort(words: int) -> float:
    """The same for all lists of 10 to 60 words. Shorter ones have few layouts, and longer ones need more."""
    return 4.0 * min(1, words / 10) ** 3 * max(1, words / 60)


def search(specification: CrissCrossSpecification, seed: str, effort: float) -> Iterator[Layout]:
    """Ever better layouts, until the effort is spent."""
    walk = _Walk(specification, Random(seed))
    best_merit = None
    while True:
        for layout in walk.from_scratch():
            merit = specification.merit(layout)
            if best_merit is None or merit > best_merit:
                best_merit = merit
                yield layout
            if walk.effort >= effort:
                return


class _Walk:
    def __init__(self, specification: CrissCrossSpecification, random: Random) -> None:
        self._specification = specification
        self._random = random
        self.effort = 0.0

    def from_scratch(self) -> Iterator[Layout]:
        """The layout after each step. Each time that it stalls it is cropped, until that costs a word."""
        specification = self._specification
        best = yield from self._annealed(self._grown(), specification)
        while cropped := neighbourhood.cropped(best, specification.limits, self._random):
            layout, room = cropped
            refitted = yield from self._annealed(layout, replace(specification, limits=room))
            if len(refitted.words) < len(best.words):
                return
            best = refitted

    def _annealed(
        self, layout: Layout, specification: CrissCrossSpecification
    ) -> Generator[Layout, None, Layout]:
        """The layout after each step, until it stalls. Returns the best."""
        yield layout
        best = layout
        stalled = 0
        while stalled < PATIENCE * len(best.words):
            layout = self._step(layout, neighbourhood.choose(specification, layout, self._random))
            yield layout
            stalled += 1
            if specification.merit(layout) > specification.merit(best):
                best = layout
                stalled = 0
        return best

    def _grown(self) -> Layout:
        """Adds the words a few at a time, in a box that may well be too small for the last of them."""
        specification = self._specification
        order = self._in_order_of_growth()
        layout = self._first_crossing(order)
        side = math.ceil(math.sqrt(sum(map(len, order)) / FIRST_DENSITY))
        room = specification.limits.capped(side, side)
        waiting = [word for word in order if word not in layout.words]
        while waiting:
            offered = waiting[:OFFERED]
            box = neighbourhood.widened(layout.box, room, self._random)
            grown = self._step(layout, Neighbourhood(box, [], offered, most_placed=PICKED))
            # Words of which none could be placed are left for the annealing.
            done_with = offered if grown.words == layout.words else grown.words
            waiting = [word for word in waiting if word not in done_with]
            layout = grown
        return layout

    def _in_order_of_growth(self) -> list[str]:
        """The required words, and then mostly the long ones, which are the hardest to fit in later."""
        required = self._specification.required
        noise = self._random.expovariate

        def priority(word: str) -> tuple[bool, float]:
            shaken_length = len(word) + noise(0.5)
            return word not in required, -shaken_length

        return sorted(self._specification.words, key=priority)

    def _first_crossing(self, order: Sequence[str]) -> Layout:
        """The first word, and the next one that can cross it."""
        first = order[0]
        pairs = (pair for other in order for pair in ((first, other), (other, first)))
        across, down = next(pair for pair in pairs if self._specification.limits.can_cross(*pair))
        meetings = [(r, c) for r, one in enumerate(down) for c, other in enumerate(across) if one == other]
        row, column = self._random.choice(meetings)
        return Layout([PlacedWord(across, row, 0, down=False), PlacedWord(down, 0, column, down=True)])

    def _step(self, layout: Layout, move: Neighbourhood) -> Layout:
        """The best that the solver makes of the neighbourhood; or the layout as it is."""
        held = Layout(each for each in layout.placements if each not in move.lifted)
        self.effort += _STEP_EFFORT + _HELD_WORD_EFFORT * len(held.placements)
        if not held.placements:
            return layout
        formula = self._formula(held, move)
        saving = BOX_WEIGHT * (cost(layout.box) - cost(move.box))
        # Metropolis's rule, drawn beforehand so that the solver is told how many crossings it may lose.
        may_lose = math.floor(saving + self._random.expovariate(1 / TEMPERATURE))
        if fuller := _with_more_words(formula, layout):
            best = _with_most_crossings(formula, fuller, least_gain=1)
        elif move.lifted and 0 < len(move.added) <= FEW_MISSING:
            best = _with_shorter_missing(formula, layout, move, may_lose)
        else:
            best = _with_most_crossings(formula, layout, least_gain=-may_lose)
        self.effort += _CANDIDATE_EFFORT * formula.size + _CONFLICT_EFFORT * formula.conflicts
        return best if len(best.placements) > 1 else layout

    def _formula(self, held: Layout, move: Neighbourhood) -> StepFormula:
        board = Board(move.box, held.placements)
        words = [*(placement.word for placement in move.lifted), *move.added]
        offered = candidates(board, words, self._random)
        for placement in move.lifted:  # each may also stay where it was
            stay = board.candidate(placement)
            if move.box.contains(placement.box) and stay not in offered[placement.word]:
                offered[placement.word].append(stay)
        formula = StepFormula(board, held, offered, self._specification.required, CONFLICTS)
        if move.most_placed:
            formula.limit_words(move.most_placed)
        if not move.added:  # the step is to change something
            formula.exclude(move.lifted)
        return formula


def _with_more_words(formula: StepFormula, layout: Layout) -> Layout | None:
    """A linear search for more required words, and then for more words."""
    best = None
    reached = formula.counts(layout)
    while found := formula.solve(Counts(reached.required + 1, 0, 0)):
        best = found
        reached = formula.counts(found)
    while found := formula.solve(Counts(reached.required, reached.words + 1, 0)):
        best = found
        reached = formula.counts(found)
    return best


def _with_most_crossings(formula: StepFormula, layout: Layout, least_gain: int) -> Layout:
    """A linear search among layouts with as many words, from so many crossings more than this one has."""
    best = layout
    reached = formula.counts(layout)
    least = reached.crossings + least_gain
    while found := formula.solve(reached._replace(crossings=least)):
        best = found
        least = formula.counts(found).crossings + 1
    return best


def _with_shorter_missing(formula: StepFormula, layout: Layout, move: Neighbourhood, may_lose: int) -> Layout:
    """The longest missing word takes the place of a shorter one, which will be easier to place later."""
    newcomer = max(move.added, key=len)
    lifted = [placement.word for placement in move.lifted]
    reached = formula.counts(layout)
    least = reached._replace(crossings=reached.crossings - may_lose - 1)
    no_shorter = [word for word in lifted if len(word) >= len(newcomer)]
    if found := formula.solve(least, placing=[newcomer, *no_shorter]):
        return found
    formula.keep(word for word in lifted if len(word) > len(newcomer) + 1)
    return _with_most_crossings(formula, layout, least_gain=-may_lose)
