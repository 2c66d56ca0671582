"""Searches the tighter model in which every soft literal holds: in a crossword, the one with no weak word.

It leads for a moment, and then gives way. Under an objective it goes on until it has a solution, which is the
very one that a plain search of the tighter model gives. That model may have none, which says nothing.
"""

import math
from dataclasses import replace

from xwsat.search import tuning
from xwsat.search.strategy import Found, Job, Searcher, Share, Spent, Stage, Steps


def leads(job: Job) -> float:
    """The effort that it has before the other strategies start."""
    if not (job.model.soft_literals and job.shortlists) or job.small:
        return 0
    return tuning.SOFT_LEAD_OPTIMISING if job.optimising else tuning.SOFT_LEAD


def share(job: Job, stage: Stage) -> Share | None:
    if not (job.model.soft_literals and job.shortlists) or stage is Stage.MENDING:
        return None
    return Share(tuning.SOFT_PART if job.optimising else 1, -leads(job) - 1e-9)


def run(searcher: Searcher) -> Steps:
    job, seed = searcher.job, searcher.settings.seed + searcher.index
    model = replace(
        job.model.hardened(), objective=[], objections=job.model.objections if job.optimising else None
    )
    tighter = Job(model, replace(job.settings.local, seed=seed), job.wanted)
    effort = math.inf if job.optimising else tuning.SOFT_LEAD * (job.wanted or 1)
    steps, held = searcher.subsearch(tighter, effort), Spent(0)
    try:
        while (
            True
        ):  # a step's effort goes out with the next one, so that the last goes out with its solutions
            spent = next(steps)
            if (
                searcher.index
                and searcher.best is not None
                and all(x.holds(searcher.best) for x in job.model.soft_literals)
            ):
                return
            yield held
            held = spent
    except StopIteration as end:
        yield from (Found(solution, by=end.value.decided_by) for solution in end.value.solutions)
        yield held
