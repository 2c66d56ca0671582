"""Runs a plan's turns: in worker processes, on a cluster, or in this process."""

import math
import time
from contextlib import ExitStack
from functools import partial

from xwsat.model.model import Model
from xwsat.process import Crew, Worker
from xwsat.search.plan import Outcome, Plan
from xwsat.search.searcher import Searcher, take_turn
from xwsat.search.settings import Settings
from xwsat.search.turn import Turn
from xwsat.solvers.abilities import abilities
from xwsat.watch import Watch

__all__ = ["Outcome", "find_solutions", "solve_here"]

ALONE_SECONDS = 0.2  # one worker's time before the others start: an easy fill needs no more
_CLUSTER = -1  # the cluster's number among the workers


def solve_here(model: Model, settings: Settings, effort: float | None = None, wanted: int = 1) -> Outcome:
    """Searches in this process, which nothing can interrupt, until about `effort` is spent."""
    plan, searcher = Plan(model, settings, wanted), Searcher(model, settings, wanted)
    limit = math.inf if effort is None else effort
    while not plan.finished and plan.effort < limit and (turn := plan.next_turn(0, 1)):
        turn = turn._replace(effort=min(turn.effort, limit - plan.effort))
        plan.record(0, turn, searcher.take(turn))
    return plan.outcome


def find_solutions(model: Model, settings: Settings, watch: Watch, wanted: int | None = 1) -> Outcome:
    """Searches until it has `wanted` solutions, has them all, or the watch expires.

    With None it counts them by a complete method, and keeps one.
    """
    abilities(settings.recipe)  # refuses a solver that does not exist, even where none would be needed
    plan = Plan(model, settings, wanted)
    searcher = partial(Searcher, model, settings, wanted)
    checkpoint = cluster = None
    with ExitStack() as stack:
        if settings.checkpoint:
            from xwsat.search.checkpoint import Checkpoint

            checkpoint = Checkpoint(settings.checkpoint, model, plan, wanted)
            stack.callback(checkpoint.save)
        if settings.scheduler and plan.methods.pop("cubes", None):
            from xwsat.search.cluster import Cluster

            cluster = Cluster(settings.scheduler, searcher(), watch.remaining)
            stack.callback(cluster.close)
        alone = ALONE_SECONDS if wanted or "whole" in plan.methods else 0
        team = _Team(stack.enter_context(Crew(watch)), plan, searcher, settings.cores, alone)
        while not plan.finished and not watch.expired:
            if cluster:
                cluster.deal(plan.frontier)
            team.step()
            for turn, report in cluster.collect(plan.frontier) if cluster else ():
                if not plan.finished:
                    plan.record(_CLUSTER, turn, report)
            if checkpoint:
                checkpoint.note()
            _report(plan, watch, wanted, team.start)
    return plan.outcome


class _Team:
    """The workers on this machine, each started when the plan first has a turn for it."""

    def __init__(self, crew: Crew, plan: Plan, searcher: partial[Searcher], cores: int, alone: float) -> None:
        self._crew, self._plan, self._searcher, self._cores = crew, plan, searcher, cores
        self._workers: dict[int, Worker] = {}
        self._turns: dict[Worker, tuple[int, Turn]] = {}
        self.start = time.monotonic()
        self._together = self.start + alone

    def step(self) -> None:
        """Gives each idle worker a turn, and records the reports that come within a moment."""
        cores = self._cores if time.monotonic() >= self._together else 1
        for index in range(cores):
            if self._workers.get(index) in self._turns or not (turn := self._plan.next_turn(index, cores)):
                continue
            if index in self._workers:
                self._workers[index].give(partial(take_turn, turn))
            else:
                self._workers[index] = self._crew.start(partial(take_turn, turn, self._searcher(index)))
            self._turns[self._workers[index]] = index, turn
        for worker, ended, report in self._crew.poll():
            if ended:
                del self._turns[worker]
            elif not self._plan.finished:
                self._plan.record(*self._turns[worker], report)


def _report(plan: Plan, watch: Watch, wanted: int | None, start: float) -> None:
    outcome = plan.outcome
    if not plan.effort and time.monotonic() > start + 1:
        text = "preparing (the first search on a machine compiles its kernels)"
    elif wanted is None:
        text = f"counting: {outcome.count:,} so far"
    else:
        text = "searching" if wanted == 1 else f"searching: {len(outcome.solutions):,} of {wanted:,} found"
    # A share too small to show would only promise an absurd time for a grid that may fill at any moment.
    watch.report(text, min(1, plan.frontier.done) if plan.frontier.done >= 1e-3 else None)
