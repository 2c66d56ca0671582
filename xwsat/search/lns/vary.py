"""Lists more solutions by solving one neighbourhood of a known solution again.

That costs a small part of a solution from nothing, and its rows are as good. Each of the first solutions
begins a random walk. The walks step in turn, so solutions that follow each other have little in common.
"""

import numpy as np

from xwsat.model.constraints import Solution
from xwsat.search import tuning
from xwsat.search.events import Events, Found
from xwsat.search.lns.construct import plain_approach
from xwsat.search.lns.neighbourhoods import NeighbourhoodSolver
from xwsat.search.lns.repair import BrokenClauses, no_weaker
from xwsat.search.lns.rewards import rewarded_tables
from xwsat.search.searcher import Searcher


def run(searcher: Searcher) -> Events:
    """It retires after a long run of tries that bring nothing new."""
    walks = list(searcher.turn.recent)  # where each has got to
    searchers = [no_weaker(searcher, solution) for solution in walks]
    solvers = [each.shared(NeighbourhoodSolver) for each in searchers]
    seen = {solution.tobytes() for solution in walks}
    failures = 0
    while failures < tuning.VARY_FAILURES:
        for walk, solver in enumerate(solvers):
            solver.keep_within(searchers[walk].domains)  # a construction may have left it within fewer
            varied = _varied(solver, walks[walk])
            if varied is None or varied.tobytes() in seen:
                failures += 1
                continue
            failures = 0
            seen.add(varied.tobytes())
            walks[walk] = varied
            yield Found(varied)
        for solver in dict.fromkeys(solvers):  # walks share them
            yield solver.meter.read()


def _varied(solver: NeighbourhoodSolver, solution: Solution) -> Solution | None:
    """Another solution, with no more flaws and no reward lost, if one of a few neighbourhoods has one."""
    graph = solver.graph
    flaws = BrokenClauses.of(graph.model, solution)
    pinned = rewarded_tables(graph, solution)
    chances = np.ones(len(graph.tables))
    for clause in flaws.clauses:  # a flaw that stays would need repair at every later step of the walk
        chances[graph.tables_with(clause.variables[0])] += len(graph.tables)
    for _ in range(tuning.VARY_TRIES):
        near = graph.neighbourhood(solver.random, chances, tuning.VARY_NEIGHBOURHOOD, np.ones(len(chances)))
        free = [index for index in near if index not in pinned]
        if not free:
            continue
        present_row = solution.item(graph.tables[free[0]].row)
        approach = plain_approach(graph.model)._replace(barred=(free[0], present_row))
        found = solver.construct(solution, free, approach.ranking.easy_keep, approach).found
        if found is not None and BrokenClauses.of(graph.model, found).badness <= flaws.badness:
            return found
    return None
