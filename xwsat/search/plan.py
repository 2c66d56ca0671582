"""Which method each worker runs next, and what their reports add up to."""

import math
from collections import defaultdict
from dataclasses import dataclass, field

from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Solution
from xwsat.model.model import Model
from xwsat.search.effort import SECONDS_PER_CLAUSE
from xwsat.search.frontier import Frontier
from xwsat.search.split import can_split, only_tables
from xwsat.search.turn import Method, Report, Turn, add_stats
from xwsat.solvers.session import Stats

SMALL_CELLS = 20_000  # a model with no more table cells than this goes to the solver whole
TURN = 0.1
HEAD_START = 0.1
SHORTLIST_HEAD_START = 0.2


@dataclass
class Outcome:
    solutions: list[Solution] = field(default_factory=list)  # no two agree on the outputs
    count: int = 0  # of the solutions that the complete method has met
    exhausted: bool = False  # the complete method has met them all
    stats: Stats = field(default_factory=dict)


class Plan:
    """Each worker runs the method that is furthest behind its share of that worker's effort."""

    def __init__(self, model: Model, recipe: Recipe, wanted: int | None, *, always_split: bool) -> None:
        self.outcome, self.frontier, self.effort = Outcome(), Frontier(), 0.0
        self._model, self._wanted = model, wanted
        self._seen: set[bytes] = set()
        self._counted_whole = 0
        self._spent: defaultdict[tuple[int, Method], float] = defaultdict(float)
        self._retired: set[tuple[int, Method]] = set()
        domains = model.domains()
        cells = sum(len(domains[table.row]) * len(table.scope) for table in model.tables)
        small = cells <= SMALL_CELLS
        self.splits = recipe.split and can_split(model)
        # For each method, its share, and the effort that goes to the others before its first turn.
        self._methods: dict[Method, tuple[float, float]] = {}
        guessing = bool(wanted and recipe.shortlist and model.tables)
        plain = only_tables(model)
        diving = guessing and self.splits and not small
        if diving:
            self._methods["dive"] = (1, 0) if plain else (0.5, SHORTLIST_HEAD_START)
        if guessing:
            self._methods["shortlist"] = (0.1, 1) if diving and plain else (0.1 if small else 1, 0)
        self._methods["presolve"] = (1, HEAD_START if diving and plain else 1e-9 if guessing else -1)
        wait = HEAD_START if guessing or small else 0
        if self.splits:
            self._methods["cubes"] = (0.3 if diving else 1, 0 if always_split else wait)
        if not self.splits or (not always_split and (small or (wanted and not plain))):
            self._methods["whole"] = (1, cells * SECONDS_PER_CLAUSE if guessing else 0)

    @property
    def finished(self) -> bool:
        return self.outcome.exhausted or len(self.outcome.solutions) == self._wanted

    def next_turn(self, worker: int, workers: int) -> Turn | None:
        """None if the worker has nothing to do until another reports."""
        lateness = {
            method: wait + self._spent[worker, method] / share
            for method, (share, wait) in self._methods.items()
            if (worker, method) not in self._retired
            and (method != "presolve" or worker == 0)
            and (method != "whole" or worker == 0)
            and (method != "cubes" or self.frontier.available)
        }
        if not lateness:
            return None
        method = min(lateness, key=lateness.__getitem__)
        if method == "cubes":
            return Turn(method, TURN, self.frontier.lend(workers))
        alone = len(lateness) == 1 and not self.splits
        return Turn(method, math.inf if alone else TURN)

    def record(self, worker: int, turn: Turn, report: Report) -> None:
        outcome = self.outcome
        self.effort += report.effort
        self._spent[worker, turn.method] += report.effort
        add_stats(outcome.stats, report.stats)
        if report.retired:
            self._retired.add((worker, turn.method))
        if turn.cube is None or turn.cube.region < 0:
            self._keep(report.solutions)
        if turn.method == "cubes":
            self.frontier.record(turn.cube, report)
            if self.frontier.exhausted:
                outcome.count, outcome.exhausted = self.frontier.count, True
        elif turn.method == "whole":
            self._counted_whole += report.count
            if report.exhausted:
                outcome.count, outcome.exhausted = self._counted_whole, True
        elif report.exhausted:
            outcome.count, outcome.exhausted = 0, True
        if not outcome.exhausted:
            outcome.count = max(self.frontier.count, self._counted_whole)

    def _keep(self, solutions: list[Solution]) -> None:
        for solution in solutions:
            key = solution[self._model.outputs].tobytes()
            if key not in self._seen and len(self._seen) < (self._wanted or 1):
                self._seen.add(key)
                self.outcome.solutions.append(solution)
