"""Solves a small patch again round each objection that the model has to a solution, such as a dupe.

Objections are soft, so it gives up soon, and the solution then stands. Under an objective no weight is given
up.
"""

from collections.abc import Generator, Sequence
from itertools import product

from xwsat.model.constraints import Constraint, Solution, at_least
from xwsat.search import tuning
from xwsat.search.patches import Patcher
from xwsat.search.piece import released
from xwsat.search.strategies.shortlist import plain_brief
from xwsat.search.strategy import Found, Job, Searcher, Share, Spent, Stage, Steps


def share(job: Job, stage: Stage) -> Share | None:
    if job.model.objections and job.graph.tables and stage is not Stage.FINDING:
        return Share(tuning.MEND_PART, tuning.MEND_WAIT * (stage is Stage.IMPROVING), workers=1)
    return None


def run(searcher: Searcher) -> Steps:
    job, tried = searcher.job, None
    if job.optimising:
        while True:
            if (best := searcher.best) is not None and tried != (tried := best.tobytes()):
                keeps = [at_least(job.model.objective, searcher.value(best))]
                better = yield from mended(searcher, best, keeps)
                if better is not best and searcher.best is not None and searcher.best.tobytes() == tried:
                    tried = better.tobytes()
                    yield Found(better, replaces=0)
            elif searcher.bound < searcher.goal:
                return
            yield Spent(tuning.TURN)  # nothing to do before the next improvement
    solutions, failures, objections = list(searcher.turn.solutions), 0, job.model.objections or (lambda _: [])
    for place, solution in enumerate(solutions):
        others = [job.model.exclusion(each) for each in solutions[max(0, place - tuning.MEND_RIVALS) : place]]
        better = yield from mended(searcher, solution, others)
        if better is not solution:
            solutions[place], failures = better, 0
            yield Found(better, replaces=place)
        elif objections(solution) and (failures := failures + 1) == tuning.MEND_FAILURES:
            return


def mended(
    searcher: Searcher, solution: Solution, extra: Sequence[Constraint]
) -> Generator[Spent, None, Solution]:
    """A solution with fewer objections that also keeps `extra`; or else the same one."""
    model, graph = searcher.model, searcher.graph
    if not (model.objections and (objections := model.objections(solution))):
        return solution
    if model.soft_literals and all(each.holds(solution) for each in model.soft_literals):
        searcher = searcher.shared(_hardened)  # to mend one thing, it spoils no other
    patcher, best, fewest = searcher.shared(Patcher), solution, len(objections)
    kept, stuck, left = list(extra), 0, tuning.MEND_EFFORT_A_TABLE * len(graph.tables)
    for _ in range(tuning.MEND_ROUNDS * len(objections)):
        if len(objections) <= stuck or left <= 0:
            break
        clause = objections[stuck]
        tables = [index for variable in clause.variables for index in graph.tables_with(variable)[:1]]
        tables.sort(key=lambda index: (patcher.trouble[index], len(graph.tables[index].scope)))
        for effort, index in product(tuning.MEND_EFFORTS, tables):
            barred = index, solution.item(graph.tables[index].row)
            brief = plain_brief(model)._replace(extra=[*kept, clause], barred=barred)
            effort = min(effort, left)
            found = yield from patcher.complete(released(graph, solution, [index]), brief, effort)
            if found is not None:
                kept.append(clause)
                solution, objections = found, model.objections(found)
                break
            left -= effort
        else:
            stuck += 1
        if len(objections) < fewest:
            best, fewest = solution, len(objections)
    yield patcher.meter.read()
    return best


def _hardened(searcher: Searcher) -> Searcher:
    job = searcher.job
    return Searcher(Job(job.model.hardened(), job.settings), searcher.index, searcher.subsearch)
