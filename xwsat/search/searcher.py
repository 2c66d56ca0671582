"""One worker's side of a search: the state of each method, set up when it first has a turn."""

import math
from collections.abc import Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from xwsat.model.constraints import Solution
from xwsat.model.model import Domains, Model
from xwsat.search import demands
from xwsat.search.effort import conflict_effort, solver_effort
from xwsat.search.hall import shortage
from xwsat.search.plan import WISH_HEAD_START, whole_recipe
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.regions import isolate, regions
from xwsat.search.settings import Settings
from xwsat.search.split.cube import Cube
from xwsat.search.turn import Report, Turn
from xwsat.solvers import open_session
from xwsat.solvers.session import Session

if TYPE_CHECKING:
    from xwsat.search.split.conquer import Conqueror
    from xwsat.search.split.dive import Diver

SOLUTIONS_PER_TURN = 200
WISHFUL_LISTS = 6  # shortlists that keep the wishes, before any other


class Searcher:
    def __init__(self, model: Model, settings: Settings, wanted: int | None, index: int = 0) -> None:
        self._model, self._settings, self._wanted, self._index = model, settings, wanted, index
        self._recipe = settings.recipe
        self._conquerors: dict[int, Conqueror] = {}
        self._whole: Session | None = None
        self._whole_effort = self._wish_effort = 0.0

    def take(self, turn: Turn) -> Report:
        match turn.method:
            case "presolve":
                refuted = wiped_out(self._consistent) or shortage(self._model, self._consistent) is not None
                return Report(exhausted=refuted, retired=True)
            case "shortlist":
                return next(self._shortlists, Report(retired=True))
            case "wish":
                return self._wish(turn.effort)
            case "dive":
                return self._diver.dive(turn.effort)
            case "cubes":
                return self._conquer(turn.cube, turn.effort)
            case "whole":
                return self._solve_whole(turn.effort)

    @cached_property
    def _random(self) -> "np.random.Generator":
        return np.random.default_rng([self._settings.seed, self._index])

    @cached_property
    def _domains(self) -> Domains:
        return self._model.domains()

    @cached_property
    def _consistent(self) -> Domains:
        if wiped_out(self._domains):
            return self._domains
        if -1 in self._conquerors:  # the kernels have already done it
            return self._conquerors[-1].splitter.root_domains()
        return arc_consistent(self._model, self._domains)

    @cached_property
    def _shortlists(self) -> Iterator[Report]:
        model, recipe = self._model, self._recipe
        if model.wishes and not model.objective:
            wished = model.wished().domains()
            yield from islice(
                demands.shortlists_on_demand(model, wished, recipe, self._random), WISHFUL_LISTS
            )
        yield from demands.shortlists_on_demand(model, self._domains, recipe, self._random)

    @cached_property
    def _wisher(self) -> "Searcher":
        return Searcher(self._model.wished(), self._settings, 1, self._index)

    def _wish(self, effort: float) -> Report:
        """Dives in the tighter model, for a while. It may have no solution, which says nothing."""
        report = self._wisher.take(Turn("dive", effort))
        self._wish_effort = 0 if report.solutions else self._wish_effort + report.effort
        report.retired |= self._wish_effort > WISH_HEAD_START
        return report

    @cached_property
    def _diver(self) -> "Diver":
        from xwsat.search.split.dive import Diver

        conqueror, starts = self._conqueror(-1), None
        if demands.has_demands(self._model):
            starts = demands.ways_to_meet(self._model, self._consistent, self._random)
        return Diver(conqueror, self._random, starts)

    def _conqueror(self, region: int) -> "Conqueror":
        from xwsat.search.split.conquer import Conqueror  # a small model never loads the kernels

        if region not in self._conquerors:
            model, domains = self._model, self._domains
            if region >= 0:
                # Every worker must number the regions alike, so they all start from the splitter's domains.
                domains = self._conqueror(-1).splitter.root_domains()
                model, domains = isolate(model, domains, regions(model, domains)[region])
            self._conquerors[region] = Conqueror(model, domains, self._recipe, self._settings.seed)
        return self._conquerors[region]

    def _conquer(self, cube: Cube | None, effort: float) -> Report:
        if cube is None:
            return Report(effort=1e-3, cubes=self._first_cubes())
        report = self._conqueror(cube.region).conquer(cube, effort, self._wanted if cube.region < 0 else 1)
        if cube.region >= 0 and report.solutions:
            del self._conquerors[cube.region]
        return report

    def _first_cubes(self) -> list[Cube]:
        conqueror = self._conqueror(-1)
        if not conqueror.splitter.consistent:
            return []
        # A mirror image can be counted, but not listed: only the outputs are known to map.
        cubes = conqueror.mirrored_cubes() if self._wanted in (1, None) else [Cube()]
        parts = len(regions(self._model, conqueror.splitter.root_domains()))
        return cubes + [Cube(region) for region in range(parts) if parts > 1]

    def _solve_whole(self, effort: float) -> Report:
        if wiped_out(self._consistent):
            return Report(exhausted=True)
        before = self._whole.stats if self._whole else {}
        session = self._whole = self._whole or open_session(
            self._model, self._consistent, whole_recipe(self._model, self._settings), seed=self._settings.seed
        )
        # Turns lengthen, because some solvers start afresh each time.
        effort = max(effort, self._whole_effort / 2)
        conflicts = (
            None if effort == math.inf else int(effort / conflict_effort(session.stats["clauses"])) + 1
        )
        solutions: list[Solution] = []
        while verdict := session.solve(conflicts):
            solutions.append(session.solution)
            session.add(self._model.exclusion(session.solution))
            if len(solutions) in (self._wanted, SOLUTIONS_PER_TURN):
                break
        stats = session.stats
        spent, self._whole_effort = solver_effort(stats) - self._whole_effort, solver_effort(stats)
        growing = set(stats) - {"variables", "clauses"}
        return Report(
            effort=spent + 1e-3 * (1 + len(solutions)),
            solutions=solutions[: None if self._wanted else 1],
            count=len(solutions),
            exhausted=verdict is False,
            stats=stats | {name: stats[name] - before.get(name, 0) for name in growing},
        )


_resident: Searcher  # in a worker process, what it keeps between turns


def take_turn(turn: Turn, searcher: Searcher | None = None) -> Iterator[Report]:
    """A worker's job. The first one brings the searcher."""
    global _resident
    if searcher:
        _resident = searcher
    yield _resident.take(turn)
