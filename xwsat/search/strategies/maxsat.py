"""MaxSAT on shortlists: the optimiser's main strategy, for every objective that is a sum.

The objective is in the priors. Beliefs converge over the whole lists, and name most rows of a very good
solution; a core-guided search finds the best one among the likeliest. Patches of that are then ranked and
solved again with the rest held. An optimum of a shortlist is no bound on the model.
"""

import numpy as np

from xwsat.model.constraints import Clause, Floats, Solution
from xwsat.search import tuning
from xwsat.search.patches import Brief, Patcher
from xwsat.search.strategies import linear_search
from xwsat.search.strategies.mend import mended
from xwsat.search.strategies.shortlist import construct
from xwsat.search.strategy import Found, Job, Searcher, Share, Stage, Steps


def share(job: Job, stage: Stage) -> Share | None:
    if stage is not Stage.IMPROVING or not job.shortlists:
        return None
    if linear_search.leads(job):
        return Share(tuning.MAXSAT_BESIDE_SOLVER, tuning.MAXSAT_WAIT)
    return Share(1, boost=tuning.MAXSAT_BOOST)


def run(searcher: Searcher) -> Steps:
    patcher, random, graph, model = searcher.shared(Patcher), searcher.random, searcher.graph, searcher.model
    plan, count = _ascent(searcher.job), len(graph.tables)
    # Where every row has a weight, a little can be given up to be rid of an objection.
    trades = not searcher.job.sparse and all(term.variable in graph.of_row for term in model.objective)
    objections = model.objections if trades and model.objections else lambda _: []
    refused: list[Clause] = []
    current, stale, starts = None, 0.0, list[int]()
    # Beliefs can do better than a plain solution of a sparse objective, so that is no start.
    known = _height(searcher, searcher.best) if searcher.job.sparse else -np.inf
    while not patcher.wiped_out:
        sharpness = plan.sharpness[random.integers(len(plan.sharpness))]
        adopting = _height(searcher, searcher.best) > known  # another strategy or worker has found it
        if adopting or current is None or stale > plan.patience * count:
            patcher.trouble[:] = stale = 0.0
            brief = Brief(plan.whole, sharpness, model.objective, plan.conflicts, refused)
            found = None if adopting else (yield from construct(searcher, brief, plan.construction * count))
            current = searcher.best if found is None else found
            if found is not None:  # the worse half of the fresh starts are not worth their patches
                starts.append(searcher.value(found))
                stale = np.inf if starts[-1] < np.median(starts) else 0
            if trades and current is not None:
                current = yield from mended(searcher, current, ())
        else:
            brief = Brief(plan.patch, sharpness, model.objective, plan.conflicts, refused)
            size, far = int(random.integers(*plan.sizes)), random.exponential(1, count)
            patch = graph.patch(random, _chances(searcher, current), size, far)
            found = patcher.attempt(current, patch, plan.patch.keep, brief, anchored=True).found
            if found is not None and len(raised := objections(found)) > len(objections(current)):
                refused, found = refused[-tuning.MOST_REFUSED :] + raised, None
            stale = 0 if _height(searcher, found) > searcher.value(current) else stale + 1
            if found is not None:  # an equal one is taken too: it has other neighbours
                current = found
        if current is not None and searcher.value(current) > _height(searcher, searcher.best):
            yield Found(current)
        known = _height(searcher, searcher.best)
        yield patcher.meter.read()


def _ascent(job: Job) -> tuning.Ascent:
    if not job.sparse:
        return tuning.DENSE
    shared = {id(term.weights): term.weights for term in job.model.objective if len(term.weights)}
    heavy = sum(np.count_nonzero(weights > weights.min()) for weights in shared.values())
    return tuning.SCARCE if heavy < len(job.graph.tables) else tuning.SPARSE


def _height(searcher: Searcher, solution: Solution | None) -> float:
    return -np.inf if solution is None else searcher.value(solution)


def _chances(searcher: Searcher, solution: Solution) -> Floats:
    """For each table, of being a patch's centre: most where the solution falls furthest short."""
    graph, losses = searcher.graph, np.zeros(len(searcher.graph.tables))
    for term in () if searcher.job.sparse else searcher.model.objective:
        on = graph.tables_with(term.variable)
        losses[on] += int(term.weights.max()) - int(term.weights[solution[term.variable]])
    losses = np.maximum(losses - np.median(losses), 0)  # most terms cannot reach their best
    return np.asarray(losses + tuning.EVEN_CHANCE * losses.mean() + 1e-9)
