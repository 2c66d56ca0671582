"""Arc consistency, and Hall's condition.

It refutes most grids that a typed entry has spoiled, with no search. Where there are shortlists it waits a
moment, because an easy solution costs less than a pass over every table.
"""

from xwsat.search import tuning
from xwsat.search.hall import shortage
from xwsat.search.propagate import wiped_out
from xwsat.search.strategy import EXHAUSTED, Job, Searcher, Share, Stage, Steps


def share(job: Job, stage: Stage) -> Share | None:
    if stage is not Stage.FINDING:
        return None
    first = job.small or not (job.shortlists or job.splits)
    return Share(1, -1 if first else tuning.PRESOLVE_WAIT, workers=1)


def run(searcher: Searcher) -> Steps:
    consistent = searcher.consistent
    if wiped_out(consistent) or shortage(searcher.model, consistent):
        yield EXHAUSTED
        return
    # Tables that have lost little go on sharing one array, and all that is worked out from it.
    pairs = zip(consistent, searcher.domains, strict=True)
    domains = [new if len(new) < tuning.WORTH_NARROWING * len(old) else old for new, old in pairs]
    if any(new is not old for new, old in zip(domains, searcher.domains, strict=True)):
        searcher.domains = domains
