"""The solver has the whole model. It is complete.

It wins on small models and on lattices, and only it sees at once the constraints that are not tables. On a
large, well-crossed model the formula takes seconds to load, so it runs only where cubes cannot.
"""

import math

from xwsat.search import tuning
from xwsat.search.propagate import wiped_out
from xwsat.search.strategy import EXHAUSTED, Counted, Found, Job, Meter, Searcher, Share, Stage, Steps
from xwsat.solvers import open_session


def suits(job: Job) -> bool:
    if not job.splits:
        return True
    return not job.settings.shares_cubes and (job.small or bool(job.wanted and not job.graph.plain))


def share(job: Job, stage: Stage) -> Share | None:
    if stage is not Stage.FINDING or not suits(job):
        return None
    if job.whole_recipe.crossed_only:  # tables that are cut down cost next to nothing to load
        return Share(tuning.LATTICE_PART, job.shortlists * tuning.LATTICE_WAIT, workers=1)
    return Share(1, job.shortlists * job.cells * tuning.LOADED_CELL_EFFORT, workers=1)


def run(searcher: Searcher) -> Steps:
    model, wanted = searcher.model, searcher.job.wanted
    if wiped_out(searcher.consistent):
        yield EXHAUSTED
        return
    session = open_session(model, searcher.consistent, searcher.job.whole_recipe, seed=searcher.settings.seed)
    meter, count = Meter(session), 0
    while True:
        # Turns lengthen, because some solvers start afresh each time.
        effort = max(searcher.turn.effort, session.effort / 2)
        conflicts, before = None if effort == math.inf else session.conflicts_in(effort), count
        while verdict := session.solve(conflicts):
            if wanted or not count:
                yield Found(session.solution)
            session.add(model.exclusion(session.solution))
            count += 1
            if count == wanted or count - before == tuning.SOLUTIONS_A_STEP:
                break
        yield Counted(count - before, exhausted=verdict is False)
        meter.effort += tuning.SOLUTION_EFFORT * (1 + count - before)
        yield meter.read()
