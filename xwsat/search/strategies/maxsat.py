"""MaxSAT on shortlists: the optimiser's main strategy, for every objective that is a sum.

The objective is in the priors. Beliefs converge over the whole lists, and name most rows of a very good
solution; a core-guided search finds the best one among the likeliest. Patches of that are then ranked and
solved again with the rest held. An optimum of a shortlist is no bound on the model.
"""

import numpy as np

from xwsat.model.constraints import Clause, Floats, Solution
from xwsat.search import tuning
from xwsat.search.patches import Brief, Patcher
from xwsat.search.strategies import binary_search, linear_search
from xwsat.search.strategies.shortlist import construct
from xwsat.search.strategy import Found, Job, Searcher, Share, Stage, Steps


def share(job: Job, stage: Stage) -> Share | None:
    if stage is not Stage.IMPROVING or not job.shortlists or binary_search.suits(job):
        return None
    return (
        Share(tuning.MAXSAT_BESIDE_SOLVER, tuning.MAXSAT_WAIT)
        if linear_search.leads(job)
        else Share(1, boost=tuning.MAXSAT_BOOST)
    )


def run(searcher: Searcher) -> Steps:
    patcher, random, graph, model = searcher.shared(Patcher), searcher.random, searcher.graph, searcher.model
    if patcher.wiped_out:
        return
    plan = tuning.SPARSE if searcher.job.sparse else tuning.DENSE
    # Where every row has a weight, a little can be given up to be rid of an objection.
    trades = (
        model.objections
        if not searcher.job.sparse and all(t.variable in graph.of_row for t in model.objective)
        else None
    )
    refused: list[Clause] = []
    current, stale = None, 0
    known = searcher.value(searcher.best) if searcher.best is not None else -np.inf
    while True:
        sharpness = plan.sharpness[random.integers(len(plan.sharpness))]
        if searcher.best is not None and searcher.value(searcher.best) > known:  # another has found it
            current, stale = searcher.best, 0
        if current is None or stale > plan.patience * len(graph.tables):
            brief = Brief(plan.whole, sharpness, model.objective, plan.conflicts, refused)
            patcher.trouble[:] = 0
            found = yield from construct(searcher, brief, plan.construction * len(graph.tables))
            current, stale = searcher.best if found is None else found, 0
        else:
            brief = Brief(plan.patch, sharpness, model.objective, plan.conflicts, refused)
            size = int(random.integers(*plan.sizes))
            centre = int(random.choice(len(graph.tables), p=_chances(searcher, current)))
            patch = graph.patch([centre], size, random.exponential(1, len(graph.tables)))
            found = patcher.attempt(current, patch, plan.patch.keep, brief, anchored=True).found
            if found is not None and trades and len(objections := trades(found)) > len(trades(current)):
                refused += objections
                found = None
            stale = 0 if found is not None and searcher.value(found) > searcher.value(current) else stale + 1
            current = (
                current if found is None else found
            )  # an equal one is taken too: it has other neighbours
        if current is not None and (
            searcher.best is None or searcher.value(current) > searcher.value(searcher.best)
        ):
            yield Found(current)
        known = searcher.value(searcher.best) if searcher.best is not None else -np.inf
        yield patcher.spent()


def _chances(searcher: Searcher, solution: Solution) -> Floats:
    """For each table, of being a patch's centre: most where the solution falls furthest short."""
    graph, losses = searcher.graph, np.zeros(len(searcher.graph.tables))
    for term in () if searcher.job.sparse else searcher.model.objective:
        on = (
            [graph.of_row[term.variable]]
            if term.variable in graph.of_row
            else [i for i, _ in graph.on.get(term.variable, ())]
        )
        losses[on] += int(term.weights.max()) - int(term.weights[solution[term.variable]])
    losses = np.maximum(losses - np.median(losses), 0)  # most terms cannot reach their best
    chances = losses + tuning.EVEN_CHANCE * losses.mean() + 1e-9
    return np.asarray(chances / chances.sum())
