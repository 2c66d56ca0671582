"""Fills a grid with `[.#]` cells by settling them first: in the grid's style, and with the fewest blocks.

A settled grid is a plain one, which the search fills many times faster than one whose entries have no fixed
ends. Only some settlements are tried, each with a limited effort, so nothing here gives a verdict.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from xwsat.compiler import compile_problem
from xwsat.compiler.optional_blocks import Nogood, style_tiers
from xwsat.design.pattern import Pattern, areas, blocks_of, letters_of
from xwsat.design.strain import StrainEstimator
from xwsat.model.constraints import Linear, Literal, Origin, Term
from xwsat.model.model import Model
from xwsat.puzzle.grid import NO_LETTER, Grid
from xwsat.puzzle.problem import Problem
from xwsat.search.run import solve_here
from xwsat.settings import Settings
from xwsat.solvers import open_session
from xwsat.words.screen import screened_words

_TOTAL_EFFORT = 20.0
_FILL_EFFORT = 1.5  # for one settlement
_HOPELESS_STRAIN = 2.0
_HOPELESS_EFFORT = 0.3
_LEAST_EFFORT = 0.05  # that one settlement costs, however soon it is decided
_CONFLICTS = 10_000  # to find one settlement
_MOST_RANKED = 40  # of the settlements with one number of blocks
_MOST_UNDECIDED = 2  # of those, before more blocks are tried
_MOST_FILLS = 20  # of one settlement


def settled_fills(problem: Problem, settings: Settings, wanted: int) -> Iterator[tuple[Grid, str | None]]:
    """Up to `wanted` fills, each with the part of the search that found it."""
    if problem.requirements.symmetric_theme:
        return iter(())  # which slots are partners depends on the grid as it is drawn
    settler = _Settler(problem, settings.local)
    return islice(settler.fills(per_settlement=min(wanted, _MOST_FILLS)), wanted)


class _Settler:
    def __init__(self, problem: Problem, settings: Settings) -> None:
        self._problem = problem
        self._settings = settings
        self._optional = [at for at, cell in problem.grid.cells() if cell.optional]
        self._estimator = StrainEstimator(problem.words, problem.requirements.min_score)
        self._screened = screened_words(problem.words) - problem.requirements.theme_words
        self._unfit_theme_words = problem.unfit_theme_words()
        self._area_count = _count_areas(problem.grid)
        self._effort_left = _TOTAL_EFFORT

    def fills(self, per_settlement: int) -> Iterator[tuple[Grid, str | None]]:
        for blocks in range(len(self._optional) + 1):
            if self._effort_left <= 0:
                return
            drawn = islice(self._settlements(blocks), _MOST_RANKED)
            easiest_first = sorted(filter(self._is_worth_trying, drawn), key=self._strain)
            yield from self._fills_of(easiest_first, per_settlement)

    def _fills_of(self, settlements: list[Problem], wanted: int) -> Iterator[tuple[Grid, str | None]]:
        undecided = 0
        for settled in settlements:
            if undecided == _MOST_UNDECIDED or self._effort_left <= 0:
                return
            effort = _FILL_EFFORT if self._strain(settled) < _HOPELESS_STRAIN else _HOPELESS_EFFORT
            compilation = compile_problem(settled)
            outcome = solve_here(compilation.model, self._settings, effort, wanted)
            for grid in map(compilation.decode, outcome.solutions):
                # Another settlement may do without the screened entry.
                if self._screened.isdisjoint(map(grid.typed, grid.slots)):
                    yield grid, outcome.decided_by
            if outcome.exhausted or outcome.solutions:
                self._effort_left -= _LEAST_EFFORT
            else:
                undecided += 1
                self._effort_left -= effort

    def _settlements(self, blocks: int) -> Iterator[Problem]:
        """Those that keep the style, and make just this many of the optional cells blocks."""
        model = self._model(blocks)
        session = open_session(model, model.domains(), self._settings.recipe, seed=self._settings.seed)
        while session.solve(_CONFLICTS):
            chosen = zip(self._optional, session.solution.tolist(), strict=True)
            grid = self._problem.frame.filled({at: NO_LETTER if is_block else "" for at, is_block in chosen})
            yield replace(self._problem, grid=grid)
            session.add(model.exclusion(session.solution))
        self._effort_left -= session.effort

    def _model(self, blocks: int) -> Model:
        grid = self._problem.grid
        model = Model()
        model.outputs = [model.variable(2, f"block r{r + 1}c{c + 1}") for r, c in self._optional]
        is_block = {at: Literal.of(each, [1]) for at, each in zip(self._optional, model.outputs, strict=True)}
        in_slots = {at for slot in grid.slots for at in slot.cells}
        strays = [Nogood(whites=[at]) for at in self._optional if at not in in_slots]
        for tier in [strays, *style_tiers(grid)]:
            model.constraints += [nogood.clause(is_block) for nogood in tier]
        terms = tuple(Term(variable, np.arange(2)) for variable in model.outputs)
        model.add(Linear(terms, blocks, blocks, Origin("blocks")))
        return model

    def _is_worth_trying(self, settled: Problem) -> bool:
        """It cuts no area off, and has a slot for each theme word that any settlement has one for."""
        connected = _count_areas(settled.grid) <= self._area_count
        return connected and settled.unfit_theme_words() == self._unfit_theme_words

    def _strain(self, settled: Problem) -> float:
        return self._estimator.mean_strain(_pattern(settled.grid))


def _count_areas(grid: Grid) -> int:
    return len(areas(~blocks_of(grid)))


def _pattern(grid: Grid) -> Pattern:
    """Without any bars, which is near enough for an estimate."""
    return Pattern(grid, blocks_of(grid), theme={}, letters=letters_of(grid), reasons={})
