"""Runs a plan's turns, in worker processes or in this one."""

import math
from collections.abc import Iterator
from functools import partial

from xwsat.model.model import Model
from xwsat.search.plan import Outcome, Plan
from xwsat.search.searcher import Searcher
from xwsat.search.settings import Settings
from xwsat.search.turn import Report, Turn
from xwsat.solvers.worker import Crew, Worker
from xwsat.watch import Watch

__all__ = ["Outcome", "count_solutions", "find_solutions", "solve_here"]

ALONE = 0.15  # the effort that one worker gets before the others start


def find_solutions(model: Model, settings: Settings, watch: Watch, wanted: int | None = 1) -> Outcome:
    """Searches until it has `wanted` solutions, has them all, or the watch expires."""
    return _search(model, settings, watch, wanted)


def count_solutions(model: Model, settings: Settings, watch: Watch) -> Outcome:
    """Counts by a complete method, and keeps one solution."""
    return _search(model, settings, watch, None)


def solve_here(model: Model, settings: Settings, effort: float | None = None, wanted: int = 1) -> Outcome:
    """Searches in this process, which nothing can interrupt, until about `effort` is spent."""
    plan = Plan(model, settings.recipe, wanted, always_split=False)
    searcher = Searcher(model, settings.recipe, settings.seed, wanted)
    limit = math.inf if effort is None else effort
    while not plan.finished and plan.effort < limit and (turn := plan.next_turn(0, 1)):
        turn = turn._replace(effort=min(turn.effort, limit - plan.effort))
        plan.record(0, turn, searcher.take(turn))
    return plan.outcome


_searcher: Searcher  # in a worker, what it keeps between turns


def _take(turn: Turn, searcher: Searcher | None = None) -> Iterator[Report]:
    global _searcher
    if searcher:
        _searcher = searcher
    yield _searcher.take(turn)


def _search(model: Model, settings: Settings, watch: Watch, wanted: int | None) -> Outcome:
    plan = Plan(model, settings.recipe, wanted, always_split=False)
    workers: list[Worker] = []
    turns: dict[Worker, Turn] = {}

    def deal() -> None:
        cores = settings.cores if plan.effort >= ALONE else 1
        for index in range(cores):
            if index < len(workers) and workers[index] in turns:
                continue
            if (turn := plan.next_turn(index, cores)) is None:
                return
            if index < len(workers):
                workers[index].give(partial(_take, turn))
            else:
                searcher = Searcher(model, settings.recipe, settings.seed, wanted, index)
                workers.append(crew.start(partial(_take, turn, searcher)))
            turns[workers[index]] = turn

    with Crew(watch) as crew:
        deal()
        for worker, ended, report in crew.events():
            if not ended:
                plan.record(workers.index(worker), turns[worker], report)
                if plan.finished:
                    break
                watch.report("searching", plan.frontier.done if plan.frontier.cubes else None)
            else:
                del turns[worker]
                deal()
    return plan.outcome
