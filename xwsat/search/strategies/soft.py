"""Searches the tighter model in which every soft literal holds: in a crossword, the one with no weak word.

It leads for a moment, and then gives way. Under an objective it goes on until it has a solution, which is the
very one that a plain search of the tighter model gives. That model may have none, which says nothing.
"""

import math
from dataclasses import replace

from xwsat.search import tuning
from xwsat.search.strategy import Found, Job, Searcher, Share, Spent, Stage, Steps


def share(job: Job, stage: Stage) -> Share | None:
    if not (job.model.soft_literals and job.shortlists) or stage is Stage.MENDING:
        return None
    return (
        Share(1, 0 if job.small else -tuning.SOFT_LEAD) if stage is Stage.FINDING else Share(tuning.SOFT_PART)
    )


def run(searcher: Searcher) -> Steps:
    job, model = searcher.job, searcher.model

    def needless() -> bool:
        return searcher.best is not None and all(each.holds(searcher.best) for each in model.soft_literals)

    if needless():
        return
    hard = replace(model.hardened(), objective=[], objections=model.objections if job.optimising else None)
    tighter = Job(hard, replace(job.settings.local, seed=job.settings.seed + searcher.index), job.wanted)
    steps = searcher.subsearch(tighter, math.inf if job.optimising else tuning.SOFT_LEAD * (job.wanted or 1))
    # Each step's effort goes out with the next one, so that the solutions go out with the last.
    last = Spent(0)
    try:
        while not (searcher.index and needless()):
            spent, last = last, next(steps)
            yield spent
    except StopIteration as end:
        yield from (Found(solution, by=end.value.decided_by) for solution in end.value.solutions)
        yield last
