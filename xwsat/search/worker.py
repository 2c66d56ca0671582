"""Takes turns in this process: those that a parent hands it, or all the turns of a search of its own."""

from collections.abc import Iterator
from contextlib import closing

from xwsat.search.effort import Spent
from xwsat.search.events import Step, Turn
from xwsat.search.job import Job, Outcome
from xwsat.search.kernels import loader
from xwsat.search.plan import STRATEGIES
from xwsat.search.schedule import Schedule
from xwsat.search.searcher import Searcher

_resident: Searcher  # what a worker process keeps between turns


def take_first_turn(searcher: Searcher, turn: Turn) -> Iterator[Step]:
    global _resident
    _resident = searcher
    return take_turn(turn)


def take_turn(turn: Turn) -> Iterator[Step]:
    return _resident.take(turn, STRATEGIES[turn.strategy].run)


def recorded_steps(schedule: Schedule, searcher: Searcher, turn: Turn) -> Iterator[Step]:
    """Takes a turn in the schedule's own process, and records each step before it gives it."""
    for step in searcher.take(turn, STRATEGIES[turn.strategy].run):
        schedule.record(searcher.index, turn, step)
        yield step
        if not schedule.heeds(turn):
            return


def subsearch(job: Job) -> Iterator[tuple[Spent, Outcome]]:
    """The cost of each step, and the outcome so far. The last is the final outcome."""
    schedule = Schedule(job)
    with closing(Searcher(job, 0, subsearch)) as searcher:
        while schedule.stage:
            turn = schedule.next_turn(worker=0, workers=1)
            if turn is None:  # every strategy that is left needs the kernels
                loader.awaited()
                continue
            for step in recorded_steps(schedule, searcher, turn):
                if isinstance(step[-1], Spent):
                    yield step[-1], schedule.outcome
    yield Spent(0), schedule.close()
