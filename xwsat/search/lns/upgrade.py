"""Swaps a solution's rows for ones with better priors, a neighbourhood at a time.

Cubes and dives take what fits, in the easy parts of a model as in the hard ones. In the easy parts a
shortlist does better.
"""

from collections.abc import Generator

import numpy as np

from xwsat.model.constraints import Floats, Solution, Table, total
from xwsat.search import tuning
from xwsat.search.effort import Spent
from xwsat.search.graph import Graph
from xwsat.search.lns.construct import plain_approach
from xwsat.search.lns.neighbourhoods import NeighbourhoodSolver
from xwsat.search.searcher import Searcher


def upgraded(searcher: Searcher, solution: Solution) -> Generator[Spent, None, Solution]:
    """A solution with a greater sum of priors, no less reward and no newly broken tier; or the same one."""
    graph = searcher.graph
    solver = searcher.shared(NeighbourhoodSolver)
    solver.keep_within(searcher.domains)
    solver.conflict_weights[:] = 0  # or earlier failures would soften the priors
    approach = plain_approach(searcher.model)
    best_priors = np.array([_all_priors(graph, table).max() for table in graph.tables])
    times_freed = np.zeros(len(graph.tables))
    distances = np.ones(len(graph.tables))
    effort_left = tuning.UPGRADE_EFFORT_A_TABLE * len(graph.tables)
    while effort_left > 0:
        # The likeliest centre is a table whose row is far below its best, and which has seldom been freed.
        losses = best_priors - _chosen_priors(graph, solution)
        discounts = tuning.UPGRADE_RETRY ** (times_freed - times_freed.min())
        chances = losses * discounts + 1e-9
        free = graph.neighbourhood(searcher.random, chances, tuning.UPGRADE_NEIGHBOURHOOD, distances)
        times_freed[free] += 1
        found = solver.construct(solution, free, tuning.UPGRADE_KEEP, approach).found
        if found is not None and _is_better(graph, found, solution):
            solution = found
        spent = solver.meter.read()
        effort_left -= spent.effort
        yield spent
    return solution


def _all_priors(graph: Graph, table: Table) -> Floats:
    priors = graph.model.priors.get(table.row)
    return np.zeros(len(table.rows)) if priors is None else priors


def _chosen_priors(graph: Graph, solution: Solution) -> Floats:
    """For each table, the prior of its row in the solution."""
    return np.array([_all_priors(graph, table)[solution[table.row]] for table in graph.tables])


def _is_better(graph: Graph, found: Solution, solution: Solution) -> bool:
    model = graph.model
    if total(model.rewards, found) < total(model.rewards, solution):
        return False
    if not set(model.broken_tiers(found)) <= set(model.broken_tiers(solution)):
        return False
    return bool(_chosen_priors(graph, found).sum() > _chosen_priors(graph, solution).sum())
