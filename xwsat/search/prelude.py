"""An easy fill's few steps, taken before any worker is started.

To start a worker, and to look each word up in two processes, would cost such a fill a sixth of its time.
Nothing can interrupt a step here, so this is only for jobs whose first steps are sure to be short.
"""

from xwsat.search import plan, tuning
from xwsat.search.effort import Spent
from xwsat.search.events import Turn
from xwsat.search.job import Job
from xwsat.search.kernels import loader
from xwsat.search.schedule import Schedule
from xwsat.search.searcher import Searcher
from xwsat.search.worker import recorded_steps
from xwsat.watch import Watch


def take(schedule: Schedule, searcher: Searcher, watch: Watch) -> Turn | None:
    """Takes the first worker's first turns here. Returns the turn that it is to take over, if any."""
    if not _begins_briefly(schedule.job):
        return None
    while schedule.stage and not watch.expired:
        turn = schedule.next_turn(worker=0, workers=1)
        if turn is None or plan.STRATEGIES[turn.strategy].compiled:
            return turn
        for step in recorded_steps(schedule, searcher, turn):
            # Any other event may have ended the turn, and then the schedule must choose the next.
            may_hand_over = all(isinstance(event, Spent) for event in step)
            if may_hand_over and (schedule.effort > tuning.PRELUDE_EFFORT or watch.expired):
                return turn
    return None


def _begins_briefly(job: Job) -> bool:
    """Whether it begins with shortlists, on the default solver, which stops at a limit of conflicts."""
    if job.wanted != 1 or job.optimising or job.settings.shares_cubes or not job.graph.plain:
        return False
    if job.table_cells > tuning.PRELUDE_CELLS:
        return False
    # A plain model that may be dived into is large, has the default solver, and is never loaded whole.
    # The soft strategy's model is searched first, and may be small where the job's own is not.
    tightest = Job(job.model.hardened(), job.settings) if job.model.soft_literals else job
    return plan.may_dive(tightest) and bool(loader.ready())
