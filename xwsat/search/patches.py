"""Hands the solver one patch at a time: the shortlists of a few tables, with the rest held or undecided.

An unsatisfiable patch says nothing about the model, so nothing here gives a verdict.
"""

from collections.abc import Generator, Sequence
from typing import NamedTuple

import numpy as np

from xwsat.model.constraints import Constraint, Solution, Term, total
from xwsat.model.model import Domains
from xwsat.search import tuning
from xwsat.search.beliefs import Beliefs
from xwsat.search.piece import Piece, released
from xwsat.search.strategy import Searcher, Spent
from xwsat.search.tuning import Ranking
from xwsat.solvers import open_session, supports_guards


class Brief(NamedTuple):
    """How patches are to be solved."""

    ranking: Ranking
    sharpness: float = tuning.PLAIN_SHARPNESS  # the power of the priors, before any trouble softens them
    terms: Sequence[Term] = ()  # a sum to raise
    conflicts: int = tuning.PATCH_CONFLICTS
    extra: Sequence[Constraint] = ()  # to keep, besides the model's
    barred: tuple[int, int] | None = None  # a table and a row: else the lists would be cut to fit that


class Attempt(NamedTuple):
    found: Solution | None
    blamed: Sequence[int] = ()  # tables
    hopeless: bool = False  # no list was cut and nothing was held, so another try would fail as well


class Patcher:
    def __init__(self, searcher: Searcher) -> None:
        self._graph, self._random = searcher.graph, searcher.random
        self._rows = np.array([table.row for table in self._graph.tables])
        self._beliefs = Beliefs(self._graph, searcher.domains, self._random, compiled=not searcher.job.small)
        self._searcher, self._domains = searcher, searcher.domains
        self._side = self._graph.binding(searcher.domains)
        self.nothing = np.full(len(searcher.model.sizes), -1, np.intp)
        self.trouble = np.zeros(len(self._rows))  # how often each table has been blamed
        self.meter = self._beliefs.meter

    def _follow(self, domains: Domains) -> None:
        if domains is not self._domains:
            self._domains, self._side = domains, self._graph.binding(domains)
            self._beliefs.narrow(domains)

    @property
    def wiped_out(self) -> bool:
        return not all(map(len, self._beliefs.domains))

    def attempt(
        self, solution: Solution, free: Sequence[int], keep: int, brief: Brief, *, anchored: bool = False
    ) -> Attempt:
        """Solves the free tables again.

        If `anchored`, they keep their present rows on offer, and lose no weight.
        """
        if anchored:
            self._follow(self._searcher.domains)
        graph, beliefs, held = self._graph, self._beliefs, released(self._graph, solution, free)
        self.meter.effort += tuning.PATCH_EFFORT + tuning.PATCH_TABLE_EFFORT * len(free)
        self.meter.effort += tuning.SIDE_EFFORT * len(self._side)
        softening = tuning.SOFTEN ** np.minimum(self.trouble // 1, tuning.MOST_SOFTENINGS)
        sharpness = brief.sharpness * (np.ones(len(softening)) if anchored else softening)
        empty = beliefs.rank(free, held, keep, sharpness.tolist(), brief.ranking, brief.barred)
        if empty is not None:
            return Attempt(None, [empty])
        domains = list(beliefs.domains)
        for index, row in zip(free, self._rows[list(free)].tolist(), strict=True):
            domains[row] = beliefs.live(index)
            if anchored and solution[row] not in domains[row]:
                domains[row] = np.sort(np.append(domains[row], solution[row]))
        piece = Piece(graph, domains, held, free, [*self._side, *brief.extra])
        terms = piece.model.objective = piece.terms(brief.terms)
        recipe, seed = self._searcher.settings.patch_recipe, int(self._random.integers(1, 2**31))
        blamable = free if not anchored and supports_guards(recipe) else ()
        guarded = dict.fromkeys(graph.tables[index].origin for index in blamable)
        session = open_session(piece.model, piece.domains, recipe, seed=seed, guarded=guarded)
        verdict, found = None, None
        if not anchored and (verdict := session.solve(tuning.PATCH_CONFLICTS)):
            found = session.solution
        if (start := piece.lower(solution) if anchored else found) is not None and terms:
            least = total(terms, start) + (not anchored)
            found = [found, *session.maximise(brief.conflicts, least, start)][-1]
        self.meter.add(session.effort, session.stats | {"shortlists": 1})
        if found is not None:
            return Attempt(piece.lift(found))
        core = set(session.core if verdict is False else ())
        blamed = [index for index in free if graph.tables[index].origin in core] or free
        return Attempt(None, blamed, verdict is False and beliefs.complete and len(free) == len(self._rows))

    def complete(
        self, solution: Solution, brief: Brief, effort: float = np.inf, within: Domains | None = None
    ) -> Generator[Spent, None, Solution | None]:
        """Decides the undecided tables, the hardest corner first.

        None once `effort` is spent, or it is hopeless. The last step's effort is left for the caller to
        report.
        """
        graph, random, count = self._graph, self._random, len(self._rows)
        mending = bool((solution >= 0).any())
        least = size = float(tuning.MENDING_PATCH if mending else tuning.PATCH)
        recent, easy = np.zeros(count), not mending  # `recent` is the trouble of late
        while left := np.flatnonzero(solution[self._rows] < 0).tolist():
            self._follow(within or self._searcher.domains)
            if self.wiped_out:
                return None
            held = solution[self._rows] >= 0
            if easy and len(left) <= tuning.EASY_PATCH:
                patch = left
            else:
                # A table that was hard to decide counts as further away.
                far = np.inf if easy else tuning.HELD_DISTANCE + self.trouble / (self.trouble.mean() + 1)
                reach = tuning.EASY_PATCH if easy else least * (size / least) ** random.random()
                patch = graph.patch(random, (recent**2 + 1e-9) * ~held, reach, np.where(held, far, 1))
                patch = [index for index in patch if not (easy and held[index])]
            # The patch's undecided neighbours are solved with it, and not kept.
            border = sorted(index for index in graph.around(patch) if not held[index])
            keep = brief.ranking.easy_keep if easy else brief.ranking.keep
            found, blamed, hopeless = self.attempt(solution, patch + border, keep, brief)
            if found is not None:
                solution = released(graph, found, border) if border else found
                size, recent = least, recent * tuning.SUCCESS_DECAY
            else:
                recent *= tuning.FAILURE_DECAY
                for counts in (self.trouble, recent):
                    counts[list(blamed)] += min(1, tuning.BLAME / len(blamed))
                growth = 1 if easy else tuning.MENDING_GROWTH if size < tuning.PATCH else tuning.PATCH_GROWTH
                size = min(size * growth, max(least, tuning.LARGEST_PATCH) if held.any() else least)
            easy = found is not None
            if hopeless:
                return None
            if (solution[self._rows] < 0).any():
                yield (spent := self.meter.read())
                if (effort := effort - spent.effort) < 0:
                    return None
        return solution
