"""Follows the plan: which strategy each worker runs next, and what their events add up to."""

import math
from collections.abc import Sequence

from xwsat.model.constraints import Solution
from xwsat.search import plan, tuning
from xwsat.search.effort import FairShare, Spent, add_stats
from xwsat.search.events import Bound, Conquered, Counted, Event, Found, Repaired, Retired, Step, Turn
from xwsat.search.exact.frontier import Frontier
from xwsat.search.incumbent import Incumbent
from xwsat.search.job import Job, Outcome
from xwsat.search.kernels import loader
from xwsat.search.listing import Listing
from xwsat.search.plan import STRATEGIES, Role, Stage, Strategy, Takes


class Schedule:
    """It holds all the state that outlives a worker, and so is what a checkpoint stores."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.outcome = Outcome()
        self.frontier = Frontier()
        self.listing = Listing(job, self.outcome)
        self.effort = 0.0
        self._incumbent = Incumbent(job, self.outcome) if job.optimising else None
        self._effort_at_last_gain = 0.0
        self._counted = 0  # the solutions that the whole formula has listed
        self._met_all = False  # it has listed them all, or presolve has refuted the model
        # Under a goal, just any solution is of no use, so there is none to find first.
        self._enter(Stage.FINDING if job.goal is None else Stage.IMPROVING)
        self.resume(Frontier(), job.start, plan.PRESOLVE.name)

    def resume(self, frontier: Frontier, solutions: Sequence[Solution], by: str) -> None:
        """Goes on from what an earlier search left. `by` gets the credit if that is enough."""
        self.frontier = frontier
        if self._incumbent:
            for solution in solutions:
                self._incumbent.add(solution)
        else:
            self.listing.resume(solutions)
        if solutions:
            self.outcome.decided_by = by
        self._take_stock(by)

    def close(self) -> Outcome:
        self.listing.close()
        self.outcome.effort = self.effort
        return self.outcome

    # Turns.

    def next_turn(self, worker: int, workers: int, *, lend_cubes: bool = True) -> Turn | None:
        """None if the worker has nothing to do until another reports, or until the kernels are ready."""
        if self._kernels_broken != loader.broken():  # then other roles apply
            self._enter(self.stage)
        due = [STRATEGIES[name] for name in self._shares_of(worker).due()]
        for strategy in due:
            if self._can_run(strategy, lend_cubes):
                # A repair waits for a new solution, which ends a turn anyway.
                has_rivals = any(each is not strategy and each.takes is not Takes.SOLUTIONS for each in due)
                effort = self._effort_for(strategy, workers, has_rivals)
                return self._turn(strategy, effort, workers)
        return None

    def cluster_turn(self, takers: int) -> Turn | None:
        """A cube for a worker on another machine, if there is one to conquer."""
        for role in self._roles.values():
            if role.strategy.takes is Takes.CUBE and self.frontier.available:
                return self._turn(role.strategy, tuning.CLUSTER_TURN, takers)
        return None

    def _shares_of(self, worker: int) -> FairShare[str]:
        if worker not in self._shares:
            own = {name: role.share(self.job) for name, role in self._roles.items() if worker < role.workers}
            self._shares[worker] = FairShare(own)
        return self._shares[worker]

    def _can_run(self, strategy: Strategy, lend_cubes: bool) -> bool:
        if strategy.takes is Takes.CUBE and not (lend_cubes and self.frontier.available):
            return False
        if strategy.takes is Takes.SOLUTIONS:
            return self.listing.has_waiting
        if strategy.takes is Takes.RECENT:
            return bool(self.outcome.solutions) and not self._wants_fresh_solutions
        return not strategy.compiled or bool(loader.ready(needed=True))

    @property
    def _wants_fresh_solutions(self) -> bool:
        """A listing's first solutions are each built from nothing, unless that is slow."""
        return len(self.outcome.solutions) < tuning.FRESH_SOLUTIONS and self.effort < tuning.FRESH_EFFORT

    def _effort_for(self, strategy: Strategy, workers: int, has_rivals: bool) -> float:
        if strategy.takes is Takes.SOLUTIONS:
            return math.inf  # the turn ends with its batch
        effort = tuning.TURN
        if strategy.takes is Takes.CUBE and workers > 1:
            # A cube is shared out only between turns, so a short search takes short ones.
            effort = min(effort, (tuning.TURN + self.effort) / tuning.SHORT_TURNS)
        elif strategy.hurt_by_pauses and not has_rivals:
            effort = self.job.patience  # which is mostly infinite
        elif self.job.doubtful:  # each method gets an early chance, since one of them often needs no more
            effort = min(effort, tuning.TURN / tuning.SHORT_TURNS + self.effort)
        if self.stage is Stage.REPAIRING:  # a solution in hand is repaired whatever the budget
            return effort
        return min(effort, self.job.budget - self.effort)

    def _turn(self, strategy: Strategy, effort: float, takers: int) -> Turn:
        outcome = self.outcome
        turn = Turn(strategy.name, effort, self.listing.to_list, goal=outcome.goal, bound=outcome.bound)
        if strategy.takes is Takes.CUBE:
            return turn._replace(cube=self.frontier.lend(takers))
        if strategy.takes is Takes.SOLUTIONS:
            recent = tuple(outcome.solutions[-tuning.REPAIR_RIVALS :])
            return turn._replace(to_repair=self.listing.lend(), upgrade=self.listing.upgrade, recent=recent)
        if strategy.takes is Takes.RECENT:
            return turn._replace(recent=tuple(outcome.solutions[-tuning.FRESH_SOLUTIONS :]))
        return turn._replace(incumbent=outcome.solution if self._incumbent else None)

    # Events.

    def heeds(self, turn: Turn) -> bool:
        """A turn may outlast its stage. What it then finds is of use only to improve an incumbent."""
        return turn.strategy in self._roles or self.stage is Stage.IMPROVING

    def record(self, worker: int, turn: Turn, step: Step) -> None:
        if not self.heeds(turn):
            return
        for event in step:
            self._record(worker, turn, event)
        self._take_stock(turn.strategy)

    def _record(self, worker: int, turn: Turn, event: Event) -> None:
        if isinstance(event, Found):
            self._add(event.solution, event.by or turn.strategy)
        elif isinstance(event, Repaired):
            self._keeper.take_back(event.before, event.after)
        elif isinstance(event, Bound):
            assert self._incumbent
            self._incumbent.tighten_bound(event.value)
        elif isinstance(event, Counted):
            self._counted += event.solutions
            self._met_all |= event.exhausted
        elif isinstance(event, Conquered):
            self.frontier.record(turn.cube, event)
        elif isinstance(event, Spent):
            self._charge(worker, turn.strategy, event)
        elif isinstance(event, Retired):
            self._retire(worker, turn.strategy)

    @property
    def _keeper(self) -> Incumbent | Listing:
        """Where solutions go."""
        return self._incumbent or self.listing

    def _retire(self, worker: int, name: str) -> None:
        if self.stage is Stage.REPAIRING:  # it has no other strategy
            self._enter(None)
        else:
            self._shares_of(worker).retire(name)

    def _add(self, solution: Solution, by: str) -> None:
        finder = STRATEGIES[by]
        if self._incumbent:
            is_gain = self._incumbent.add(solution)
        else:
            is_gain = self.listing.add(solution, finder.rough)
        if not is_gain:
            return
        self._effort_at_last_gain = self.effort
        # A better solution replaces the incumbent, but a listing keeps its earlier ones.
        self.outcome.decided_by = by if self._incumbent else plan.credited(self.outcome.decided_by, by)
        if finder.renews_waits and self._wants_fresh_solutions:
            for shares in self._shares.values():  # the next is looked for as the first was
                shares.restart()

    def _charge(self, worker: int, name: str, spent: Spent) -> None:
        self.effort += spent.effort
        add_stats(self.outcome.stats, spent.stats)
        role = self._roles.get(name)
        if role:
            shares = self._shares_of(worker)
            promising = self._is_promising(role, shares.spent[name] + spent.effort)
            shares.charge(name, spent.effort, role.boost if promising else 1)

    def _is_promising(self, role: Role, spent: float) -> bool:
        """Whether the strategy, which has `spent` so much in this worker, has earned its boost."""
        if role.strategy.takes is Takes.CUBE:
            should_end_soon = spent < self.frontier.done * tuning.CUBES_HOPE
            return self.frontier.count > 0 or should_end_soon
        # Any other has as long again as it took to reach the last gain.
        grace = tuning.PATIENCE_A_TABLE * len(self.job.graph.tables)
        return self.effort < 2 * self._effort_at_last_gain + grace

    # Stages.

    def _enter(self, stage: Stage | None) -> None:
        """None is the end."""
        self.stage = stage
        self._kernels_broken = loader.broken()
        self._roles = plan.roles_for(self.job, stage) if stage else {}
        self._shares: dict[int, FairShare[str]] = {}  # by worker
        self._effort_at_last_gain = self.effort
        if not self._roles:
            self.stage = None

    def _take_stock(self, by: str) -> None:
        """Moves on if the stage is done. The strategy `by` has just reported."""
        if self.stage is None:
            return
        if self.outcome.withheld is not None:
            stage = None
        elif self._incumbent:
            stage = self._stage_of_optimiser(self._incumbent, by)
        else:
            stage = self._stage_of_listing(by)
        if stage is not self.stage:
            self._enter(stage)

    def _stage_of_optimiser(self, incumbent: Incumbent, by: str) -> Stage | None:
        outcome = self.outcome
        if self.stage is Stage.REPAIRING:
            return self.stage
        if not outcome.solutions and (self._met_all or self.frontier.exhausted):
            incumbent.tighten_bound(outcome.goal - 1)
        if incumbent.proved:
            outcome.exhausted = True
            outcome.decided_by = by
            return Stage.REPAIRING if outcome.solutions else None
        if outcome.solutions:
            return Stage.IMPROVING if self.effort < self.job.budget else None
        return None if self._gives_up else self.stage

    def _stage_of_listing(self, by: str) -> Stage | None:
        outcome = self.outcome
        enough = not self.job.counting and self.listing.enough
        if self.stage is Stage.FINDING:
            outcome.exhausted = self._met_all or self.frontier.exhausted
            outcome.count = self._count()
            if outcome.exhausted and not enough:
                outcome.decided_by = by
            if not (outcome.exhausted or enough or self._gives_up):
                return Stage.FINDING
        return None if self.listing.settled else Stage.REPAIRING

    def _count(self) -> int:
        """The whole formula and the cubes each count by themselves, and the first to end has the answer."""
        if self._met_all:
            return self._counted
        if self.frontier.exhausted:
            return self.frontier.count
        return max(self._counted, self.frontier.count)

    @property
    def _gives_up(self) -> bool:
        return self.effort >= min(self.job.budget, self._effort_at_last_gain + self.job.patience)
