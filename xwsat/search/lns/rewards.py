"""Works rewarded rows, such as theme words, into a solution where that comes cheaply.

Beliefs favour rows that are easy to cross, so a shortlist seldom has a rewarded row with rare values. Here
one is put in by force, and the tables round it are solved again.
"""

from collections.abc import Generator, Sequence

import numpy as np

from xwsat.model.constraints import Constraint, Solution, Term, at_least, total
from xwsat.search import tuning
from xwsat.search.effort import Spent
from xwsat.search.graph import Graph, fitting
from xwsat.search.lns.construct import Construction, complete, plain_approach
from xwsat.search.lns.neighbourhoods import NeighbourhoodSolver
from xwsat.search.lns.submodel import released
from xwsat.search.searcher import Searcher


def with_more_rewards(
    searcher: Searcher, solution: Solution, extra: Sequence[Constraint]
) -> Generator[Spent, None, Solution]:
    """A solution with a greater reward that also keeps `extra`; or else the same one."""
    terms = [term for term in searcher.model.rewards if term.variable in searcher.graph.of_row]
    failures = 0
    for place in searcher.random.permutation(len(terms)).tolist():
        row = _nearest_better_row(searcher, terms[place], solution)
        if row is None:
            continue
        found = yield from _forcing(searcher, terms[place].variable, row, solution, extra)
        if found is not None:
            solution = found
            continue
        failures += 1
        if failures == tuning.REWARD_FAILURES:
            break
    if terms:
        yield searcher.shared(NeighbourhoodSolver).meter.read()
    return solution


def rewarded_tables(graph: Graph, solution: Solution) -> set[int]:
    """Those whose row has a reward. Freed, they would lose it, as no shortlist is sure to have that row."""
    rewarded = (term for term in graph.model.rewards if term.weights[solution[term.variable]] > 0)
    return {graph.of_row[term.variable] for term in rewarded if term.variable in graph.of_row}


def _nearest_better_row(searcher: Searcher, term: Term, solution: Solution) -> int | None:
    """Of the rows with more reward that the table could take, one that changes the fewest values."""
    index = searcher.graph.of_row[term.variable]
    table = searcher.graph.tables[index]
    rows = fitting(table, searcher.domains, searcher.model.sizes)
    rows = rows[term.weights[rows] > term.weights[solution[table.row]]]
    rows = np.setdiff1d(rows, solution[list(searcher.graph.rivals.get(index, ()))])
    if not len(rows):
        return None
    changes = (table.rows[rows] != solution[list(table.scope)]).sum(axis=1)
    return int(rows[np.argmin(changes + searcher.random.random(len(rows)))])


def _forcing(
    searcher: Searcher, variable: int, row: int, solution: Solution, extra: Sequence[Constraint]
) -> Construction:
    """Puts the row in, and solves again the tables that cross it. The reward must rise."""
    graph = searcher.graph
    rewards = searcher.model.rewards
    index = graph.of_row[variable]
    table = graph.tables[index]
    partial = released(graph, solution, [index, *graph.neighbours[index]])
    partial[list(table.scope)] = table.rows[row]
    partial[variable] = row
    pinned = rewarded_tables(graph, solution).difference(graph.neighbours[index]) | {index}
    gains = at_least(rewards, total(rewards, solution) + 1)
    approach = plain_approach(searcher.model)._replace(extra=[*extra, gains], pinned=pinned)
    found = yield from complete(searcher, partial, approach, tuning.REWARD_EFFORT)
    if found is None or (found < 0).any():  # with no neighbour to free, the solver was never called
        return None
    # A submodel restates only the constraints that touch a free table, and this table was never free.
    checked = [*graph.side_constraints, *approach.extra]
    return found if all(each.holds(found) for each in checked) else None
