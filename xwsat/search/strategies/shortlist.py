"""The solver fills the model patch by patch, from lists of the likeliest rows.

Its cores say which patch is next. A solver that is handed every row takes many seconds on an ordinary grid.
This settles most of them, on either backend. See `patches.py`.
"""

from collections.abc import Generator

import numpy as np

from xwsat.model.constraints import Solution
from xwsat.model.model import Model
from xwsat.search import demands, tuning
from xwsat.search.patches import Brief, Patcher
from xwsat.search.strategy import Found, Job, Searcher, Share, Spent, Stage, Steps


def share(job: Job, stage: Stage) -> Share | None:
    if stage is Stage.FINDING and job.shortlists:
        return Share(tuning.SMALL_SHORTLIST_PART if job.small else 1)
    return None


def plain_brief(model: Model) -> Brief:
    return Brief(tuning.PLAIN, terms=model.rewards, conflicts=tuning.REWARD_CONFLICTS)


def run(searcher: Searcher) -> Steps:
    while (solution := (yield from construct(searcher, plain_brief(searcher.model)))) is not None:
        yield Found(solution)
        yield (patcher := searcher.shared(Patcher)).meter.read()
        patcher.trouble /= 2  # so that later solutions have good rows too


def construct(
    searcher: Searcher, brief: Brief, effort: float = np.inf
) -> Generator[Spent, None, Solution | None]:
    """A solution from nothing; or None once `effort` is spent, or if shortlists cannot find one."""
    patcher = searcher.shared(Patcher)
    if not demands.has_demands(searcher.model):
        return (yield from patcher.complete(patcher.nothing, brief, effort))
    patience = tuning.DEMAND_PATIENCE
    for chosen, cost in demands.ways_to_meet(searcher.graph, searcher.consistent, searcher.random):
        yield Spent(cost)
        if (solution := (yield from patcher.complete(patcher.nothing, brief, patience, chosen))) is not None:
            return solution
        yield patcher.meter.read()
        if (effort := effort - cost - patience) < 0:
            break
        patience *= tuning.DEMAND_PATIENCE_GROWTH
    return None
