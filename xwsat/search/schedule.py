"""Which strategy each worker runs next, and what their events add up to."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

import numpy as np

from xwsat.errors import SolverError
from xwsat.model.constraints import Solution, total
from xwsat.search import tuning
from xwsat.search.kernels import loader
from xwsat.search.split.frontier import Frontier
from xwsat.search.strategy import (
    Bound,
    Conquered,
    Counted,
    Event,
    Found,
    Job,
    Outcome,
    Spent,
    Stage,
    Strategy,
    Turn,
    add_stats,
)

CUBES = "cubes"  # its turns each take a cube from the frontier


class Schedule:
    """Each worker runs the strategy that is furthest behind its share of that worker's effort."""

    def __init__(self, job: Job, strategies: Mapping[str, Strategy]) -> None:
        self.job, self._strategies = job, strategies
        self.outcome, self.frontier, self.effort = Outcome(), Frontier(), 0.0
        self._seen: set[bytes] = set()
        self._mender = 0  # the worker that ended the search, and so is free
        self._counted = 0  # by the one worker that has the whole model
        if job.optimising:
            weights = [term.weights[job.domains[term.variable]] for term in job.model.objective]
            ends = (sum(int(end(each)) for each in weights if len(each)) for end in (np.min, np.max))
            self.outcome.goal, self.outcome.bound = ends
        self.enter(Stage.FINDING)

    def enter(self, stage: Stage | None) -> None:
        """None is the end."""
        self.stage, self._degraded = stage, loader.broken()
        offers = ((name, each.share(self.job, stage)) for name, each in self._strategies.items() if stage)
        shares = {name: share for name, share in offers if share}
        self.shares = {name: share for name, share in shares.items() if share.alone} or shares
        self._spent: defaultdict[tuple[int, str], float] = defaultdict(float)
        self._late = self._spent.copy()  # the same, over the part that the strategy had at the time
        self._gained = self.effort  # at the last improvement
        self._retired: set[tuple[int, str]] = set()

    def resume(self, frontier: Frontier, solutions: Iterable[Solution], by: str) -> None:
        self.frontier = frontier
        for solution in solutions:
            self._keep(solution, by)
        self._take_stock(by)
        if self.stage is Stage.MENDING and not self.job.optimising:  # a stored answer stands as it was given
            self.enter(None)

    def next_turn(self, worker: int, workers: int, *, cubes: bool = True) -> Turn | None:
        """None if the worker has nothing to do until another reports."""
        if self._degraded != loader.broken():
            self.enter(self.stage)
        lateness = {
            name: share.wait + self._late[worker, name]
            for name, share in self.shares.items()
            if (worker == self._mender if self.stage is Stage.MENDING else worker < share.workers)
            and (worker, name) not in self._retired
            and (name != CUBES or (cubes and self.frontier.available))
        }
        for name in sorted(lateness, key=lateness.__getitem__):
            if not self.shares[name].compiled or loader.ready(needed=True):
                break
        else:
            return None
        outcome = self.outcome
        # With company, a cube is shared out only between turns, so a short search takes short ones.
        short = name == CUBES and workers > 1
        effort = min(tuning.TURN, (tuning.TURN + self.effort) / tuning.SHORT_TURNS) if short else tuning.TURN
        if len(self.shares) - sum(each == worker for each, _ in self._retired) == 1 and name == "whole":
            effort = np.inf
        cube = self.frontier.lend(workers) if name == CUBES else None
        solutions = () if self.stage is Stage.FINDING else tuple(outcome.solutions)
        return Turn(name, effort, cube, solutions, outcome.goal, outcome.bound)

    def _part(self, worker: int, name: str) -> float:
        share = self.shares[name]
        if name == CUBES:  # they promise to end soon
            promising = self.frontier.done * tuning.CUBES_HOPE > self._spent[worker, name]
        else:  # improvements keep coming
            promising = self.effort < 2 * self._gained + tuning.PATIENCE_A_TABLE * len(self.job.graph.tables)
        return share.part * (share.boost if promising else 1)

    def record(self, worker: int, turn: Turn, step: Iterable[Event]) -> None:
        outcome, name = self.outcome, turn.strategy
        if name not in self.shares and self.stage is not Stage.IMPROVING:
            return  # the turn began in an earlier stage
        for event in step:
            if isinstance(event, Found) and event.replaces is not None:
                self._replace(turn.solutions[event.replaces], event.solution)
            elif isinstance(event, Found):
                self._keep(event.solution, event.by or name)
            elif isinstance(event, Bound):
                outcome.bound = min(outcome.bound, max(event.value, outcome.goal - 1))
            elif isinstance(event, Counted):
                self._counted += event.solutions
                if event.exhausted:
                    outcome.count, outcome.exhausted = self._counted, True
            elif isinstance(event, Conquered):
                self.frontier.record(turn.cube, event)
            elif isinstance(event, Spent):
                self.effort += event.effort
                self._spent[worker, turn.strategy] += event.effort
                if turn.strategy in self.shares:
                    self._late[worker, turn.strategy] += event.effort / self._part(worker, turn.strategy)
                add_stats(outcome.stats, event.stats)
            else:
                self._retired.add((worker, turn.strategy))
        if self.stage is not Stage.MENDING:
            self._mender = max(0, worker)
        self._take_stock(name)

    def _take_stock(self, by: str | None) -> None:
        """Moves on to the next stage if this one is done, as the strategy `by` has brought about."""
        outcome, frontier, job = self.outcome, self.frontier, self.job
        if self.stage in (Stage.MENDING, None):
            if all((self._mender, name) in self._retired for name in self.shares):
                self.enter(None)
            return
        if job.optimising:
            if (outcome.exhausted or frontier.exhausted) and not outcome.solutions:
                outcome.bound = outcome.goal - 1
            outcome.exhausted = outcome.bound < outcome.goal
            if outcome.exhausted:
                outcome.decided_by = by
            elif outcome.solutions and self.stage is Stage.FINDING:
                self.enter(Stage.IMPROVING)
        elif not outcome.exhausted:
            outcome.exhausted = frontier.exhausted
            outcome.count = frontier.count if frontier.exhausted else max(frontier.count, self._counted)
        enough = not job.optimising and len(outcome.solutions) == job.wanted
        if outcome.exhausted or enough:
            outcome.decided_by = outcome.decided_by if enough else by
            mendable = job.model.objections and outcome.solutions and (enough or job.optimising)
            self.enter(Stage.MENDING if mendable else None)
            if not self.shares:
                self.enter(None)

    def _keep(self, solution: Solution, by: str) -> None:
        outcome = self.outcome
        if self.job.optimising:
            value = total(self.job.model.objective, solution)
            if value > outcome.bound and value >= outcome.goal:
                raise SolverError("a solution beat a proved bound, which is a fault in xwsat")
            if outcome.value is None or value > outcome.value:
                outcome.solutions, outcome.value, outcome.decided_by = [solution], value, by
                outcome.goal, outcome.bound = max(outcome.goal, value + 1), max(outcome.bound, value)
                self._gained = self.effort
                outcome.stats["improvements"] = outcome.stats.get("improvements", -1) + 1
        elif self._key(solution) not in self._seen and len(self._seen) < (self.job.wanted or 1):
            self._seen.add(self._key(solution))
            outcome.solutions.append(solution)
            # If hand-written search found any of them, the result says so.
            outcome.decided_by = outcome.decided_by if outcome.decided_by == "dive" else by

    def _replace(self, old: Solution, new: Solution) -> None:
        solutions, objective = self.outcome.solutions, self.job.model.objective
        if self.job.optimising and total(objective, new) > total(objective, old):
            self._keep(new, "maxsat")
        elif self.job.optimising or self._key(new) not in self._seen:
            self._seen.add(self._key(new))
            solutions[:] = [new if each is old else each for each in solutions]

    def _key(self, solution: Solution) -> bytes:
        return solution[self.job.model.outputs].tobytes()
