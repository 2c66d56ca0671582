"""Fit the most theme words, in the best of some grids."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from itertools import zip_longest

from xwsat import values
from xwsat.errors import InputError
from xwsat.puzzle.grid import Grid
from xwsat.puzzle.objective import Objective
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList
from xwsat.search.effort import add_stats
from xwsat.search.graph import is_lattice
from xwsat.settings import Settings
from xwsat.tasks.best.finders import PASSED_OVER, finder_for
from xwsat.tasks.best.rank import NO_FILL, Candidate, rank_grids
from xwsat.tasks.result import Result, arguments, status_of
from xwsat.watch import Watch

TOP = 10
# A round gives each grid an equal share of the time that is left, within these limits. The upper one grows.
LEAST_SECONDS = 3.0
FIRST_SECONDS = 15.0
GROWTH = 4


@dataclass(frozen=True, kw_only=True)
class ThemeResult(Result):
    """`objective` is the theme weight placed. `bound` and `optimal` cover every grid, searched or not."""

    name: str | None = None  # of the fill's grid
    searched: int = 0  # grids that were searched
    settled: bool = False  # none of those can do better


def fit_theme(
    grids: Grid | Mapping[str, Grid],
    words: WordList,
    requirements: Requirements,
    settings: Settings | None = None,
    watch: Watch | None = None,
    *,
    top: int = TOP,
) -> ThemeResult:
    """The fill with the greatest weight of `requirements.theme`, among the `top` most promising grids.

    Grids are used as drawn; `puzzle.turns.with_turns` adds their reflections. One that proves to have no fill
    makes room for the next.
    """
    settings, watch = arguments(settings, watch)
    top = values.whole(top, "top", 1)
    words = values.instance(words, "words", WordList)
    requirements = values.instance(requirements, "requirements", Requirements).for_words(words)
    if not requirements.theme:
        raise InputError("the theme has no words")
    named = {"grid": grids} if isinstance(grids, Grid) else dict(values.pairs(grids, "grids"))
    ranked = rank_grids(named, words, requirements)
    contest = _Contest(_interleaved(ranked), top, settings, watch)
    most_seconds = FIRST_SECONDS
    while contest.contenders() and not watch.expired:
        contest.run_a_round(most_seconds)
        most_seconds *= GROWTH
    return contest.result()


def _interleaved(ranked: list[Candidate]) -> list[Candidate]:
    """Lattices and well-checked grids by turns, the least strained by a hidden message first.

    Bounds alone would favour the well-checked grids, which have higher ones but miss them by more.
    """
    lattices = []
    checked = []
    for candidate in ranked:
        if is_lattice(slot.cells for slot in candidate.problem.grid.slots):
            lattices.append(candidate)
        else:
            checked.append(candidate)
    mixed = [candidate for pair in zip_longest(lattices, checked) for candidate in pair if candidate]
    return sorted(mixed, key=lambda candidate: candidate.strain)


class _Contest:
    """The grids, each asked only for a fill that beats the best of any so far."""

    def __init__(self, ranked: list[Candidate], top: int, settings: Settings, watch: Watch) -> None:
        self._ranked = ranked
        self._top = top
        self._settings = settings
        self._watch = watch
        self._bounds = {candidate.name: candidate.bound for candidate in ranked}
        self._fills: dict[str, Grid] = {}  # each grid's best so far
        self._searched: set[str] = set()
        self._finished: set[str] = set()  # searched to the end, whether or not their bounds were met
        self._best = Result(status="unknown")
        self._best_weight = NO_FILL
        self._best_name: str | None = None
        self._stats: dict[str, float] = {}
        self._refuted_by: str | None = "presolve"  # counting alone, until some grid needs a search

    def contenders(self) -> list[Candidate]:
        """Those of the top grids that might yet win."""
        unrefuted = [candidate for candidate in self._ranked if self._bounds[candidate.name] != NO_FILL]
        unfinished = [each for each in unrefuted[: self._top] if each.name not in self._finished]
        return [each for each in unfinished if self._bounds[each.name] > self._best_weight]

    def run_a_round(self, most_seconds: float) -> None:
        """Searches each contender once. They change as it goes."""
        had_turn: set[str] = set()
        while not self._watch.expired:
            contenders = self.contenders()
            waiting = [candidate for candidate in contenders if candidate.name not in had_turn]
            if not waiting:
                return
            equal_share = self._watch.remaining / len(waiting)
            seconds = min(most_seconds, max(equal_share, LEAST_SECONDS))
            has_rivals = len(contenders) > 1
            self._search(waiting[0], seconds if has_rivals else math.inf)
            had_turn.add(waiting[0].name)

    def _search(self, candidate: Candidate, seconds: float) -> None:
        name = candidate.name
        finder = finder_for(candidate.problem, Objective("theme"), self._settings)
        watch = self._watch.within(seconds, on_fill=partial(self._note, name))
        at_least = self._best_weight + 1 if self._best.fill else None
        self._searched.add(name)
        result = finder.find(watch, self._fills.get(name), at_least)
        add_stats(self._stats, finder.stats)
        if result.fill and name == self._best_name and result.objective == self._best_weight:
            self._best = result  # it may have been repaired since it was noted
        if result.status == "unfillable":
            self._refuted_by = result.decided_by
            self._bounds[name] = NO_FILL
        elif not watch.expired:
            self._finished.add(name)
        if result.bound is not None:
            self._bounds[name] = min(self._bounds[name], max(NO_FILL, int(result.bound)))

    def _note(self, name: str, result: Result) -> None:
        """Takes in a grid's better fill."""
        if not result.fill or result.objective is None:
            return
        self._fills[name] = result.fill.grid
        if result.objective > self._best_weight:
            self._best = result
            self._best_weight = int(result.objective)
            self._best_name = name
            self._watch.found(self.result())

    def result(self) -> ThemeResult:
        bound = max(self._bounds.values(), default=NO_FILL)
        refuted = bound == NO_FILL
        # A search ends short of its bound only if it has withheld a better fill.
        passed_over = any(self._bounds[name] > self._best_weight for name in self._finished)
        result = ThemeResult(
            status=status_of(bool(self._best.fill), refuted),
            fills=self._best.fills,
            name=self._best_name,
            reason=PASSED_OVER if passed_over else None,
            decided_by=self._refuted_by if refuted else self._best.decided_by,
            searched=len(self._searched),
            settled=not self.contenders(),
            stats=dict(self._stats),
        )
        if not self._best.fill:
            return result
        return replace(result, objective=self._best_weight, bound=bound, optimal=bound == self._best_weight)
