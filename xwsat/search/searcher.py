"""One worker's side of a search: the state of each method, set up when it first has a turn."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Solution
from xwsat.model.model import Domains, Model
from xwsat.search.counting import shortage
from xwsat.search.effort import conflict_effort, solver_effort
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.regions import isolate, regions
from xwsat.search.shortlist import shortlists
from xwsat.search.split.cube import Cube
from xwsat.search.turn import Report, Turn
from xwsat.solvers import open_session
from xwsat.solvers.session import Session

if TYPE_CHECKING:
    from xwsat.search.split.conquer import Conqueror
    from xwsat.search.split.dive import Diver


class Searcher:
    def __init__(self, model: Model, recipe: Recipe, seed: int, wanted: int | None, index: int = 0) -> None:
        self._model, self._recipe, self._wanted = model, recipe, wanted
        self._seed = seed
        self._random = np.random.default_rng([seed, index])
        self._conquerors: dict[int, Conqueror] = {}
        self._whole_effort = 0.0

    def take(self, turn: Turn) -> Report:
        match turn.method:
            case "presolve":
                refuted = wiped_out(self._consistent) or shortage(self._model, self._consistent) is not None
                return Report(exhausted=refuted, retired=True)
            case "shortlist":
                return next(self._shortlists, Report(retired=True))
            case "dive":
                return self._diver.dive(turn.effort)
            case "cubes":
                return self._conquer(turn.cube, turn.effort)
            case "whole":
                return self._solve_whole(turn.effort)

    @cached_property
    def _domains(self) -> Domains:
        return self._model.domains()

    @cached_property
    def _consistent(self) -> Domains:
        return self._domains if wiped_out(self._domains) else arc_consistent(self._model, self._domains)

    @cached_property
    def _shortlists(self) -> Iterator[Report]:
        return shortlists(self._model, self._domains, self._recipe, self._random)

    def _conqueror(self, region: int) -> "Conqueror":
        from xwsat.search.split.conquer import Conqueror  # an easy model never loads the kernels

        if region not in self._conquerors:
            model, domains = self._model, self._domains
            if region >= 0:
                model, domains = isolate(model, self._consistent, regions(model, self._consistent)[region])
            self._conquerors[region] = Conqueror(model, domains, self._recipe, self._seed)
        return self._conquerors[region]

    @cached_property
    def _diver(self) -> "Diver":
        from xwsat.search.split.dive import Diver

        return Diver(self._conqueror(-1), self._random)

    def _conquer(self, cube: Cube | None, effort: float) -> Report:
        if cube is None:
            return Report(cubes=self._first_cubes())
        report = self._conqueror(cube.region).conquer(cube, effort, self._wanted if cube.region < 0 else 1)
        if cube.region >= 0 and report.solutions:
            del self._conquerors[cube.region]
        return report

    def _first_cubes(self) -> list[Cube]:
        # A mirror image can be counted, but not listed: only the outputs are known to map.
        mirrored = self._model.symmetry is not None and self._wanted in (1, None)
        cubes = self._conqueror(-1).mirrored_cubes() if mirrored else [Cube()]
        parts = 0 if wiped_out(self._consistent) else len(regions(self._model, self._consistent))
        return cubes + [Cube(region) for region in range(parts) if parts > 1]

    @cached_property
    def _whole(self) -> Session:
        return open_session(self._model, self._consistent, self._recipe, seed=self._seed)

    def _solve_whole(self, effort: float) -> Report:
        if wiped_out(self._consistent):
            return Report(exhausted=True)
        first = "_whole" not in vars(self)
        session, solutions = self._whole, list[Solution]()
        before = {} if first else session.stats
        # Turns lengthen, because some solvers start afresh each time.
        effort = max(effort, self._whole_effort / 2)
        conflicts = None if effort == np.inf else int(effort / conflict_effort(session.stats["clauses"])) + 1
        while verdict := session.solve(conflicts):
            solutions.append(session.solution)
            session.add(self._model.exclusion(session.solution))
            if len(solutions) == min(self._wanted or 200, 200):
                break
        stats = session.stats
        spent, self._whole_effort = solver_effort(stats) - self._whole_effort, solver_effort(stats)
        growing = set(stats) - {"variables", "clauses"}
        return Report(
            effort=spent + 1e-3 * len(solutions),
            solutions=solutions[: None if self._wanted else 1],
            count=len(solutions),
            exhausted=verdict is False,
            stats=stats | {name: stats[name] - before.get(name, 0) for name in growing},
        )
