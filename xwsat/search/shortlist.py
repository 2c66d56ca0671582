"""Hands the solver only the likeliest few rows of each table, and repairs the lists where it fails.

An unsatisfiable shortlist says nothing about the model, so this method never gives a verdict.
"""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Origin, Solution
from xwsat.model.model import Domains, Model, neighbours
from xwsat.search.belief import Beliefs
from xwsat.search.effort import SECONDS_PER_CELL, solver_effort
from xwsat.search.propagate import wiped_out
from xwsat.search.turn import Report
from xwsat.solvers import open_session, supports_guards
from xwsat.solvers.session import Stats

CAP = 3000  # rows of a table, after its first cut
SHRINK = 0.55  # of the cap, at each step
KEEP = 30  # rows of a table that the solver sees at first
GROWTH = 1.3  # of that, each time the table is blamed
MOST_KEPT = 400
FIRST_NOISE = 0.3  # the standard deviation of what is added to the log priors
REPAIR_NOISE = 0.6
CONFLICTS = 3000  # for each call of the solver
MOST_CORES = 40
ROUNDS = 12  # of repair, before starting again
SOFTEN = 0.8  # of the priors' sharpness, at each repair


def shortlists(
    model: Model, domains: Domains, recipe: Recipe, random: "np.random.Generator"
) -> Iterator[Report]:
    """A report of each attempt."""
    if wiped_out(domains):
        return
    beliefs = Beliefs(model, domains, random)
    tables = beliefs.tables
    if not all(map(len, beliefs.live)):
        return
    crossing = neighbours(tables)
    origins = list(dict.fromkeys(table.origin for table in tables)) if supports_guards(recipe) else []
    counted = 0
    while True:
        keep, failures = dict.fromkeys(range(len(tables)), KEEP), Counter[int]()
        beliefs.narrow(keep, (), CAP, SHRINK, FIRST_NOISE)
        for _ in range(ROUNDS):
            solution, blamed, stats = _attempt(beliefs, origins, recipe, int(random.integers(2**31)))
            yield Report(
                effort=solver_effort(stats) + (beliefs.work - counted) * SECONDS_PER_CELL,
                solutions=[] if solution is None else [solution],
                stats=stats | {"shortlists": 1},
            )
            counted = beliefs.work
            if solution is not None:
                break
            failed = {index for index, table in enumerate(tables) if table.origin in blamed}
            failures.update(failed)
            failed.update(*(crossing[index] for index in list(failed) if failures[index] % 3 == 0))
            again = {index: min(MOST_KEPT, int(keep[index] * GROWTH)) for index in sorted(failed)}
            keep |= again
            around = set().union(*(crossing[index] for index in failed)) - failed
            beliefs.sharpness *= SOFTEN  # too sharp a prior can stall
            beliefs.narrow(again, sorted(around), CAP, SHRINK, REPAIR_NOISE)
        if solution is not None:
            beliefs.sharpness = 1.0


def _attempt(
    beliefs: Beliefs, origins: list[Origin], recipe: Recipe, seed: int
) -> tuple[Solution | None, set[Origin], Stats]:
    """A solution within the lists, or else the origins of some disjoint cores."""
    domains = list(beliefs.domains)
    for table, live in zip(beliefs.tables, beliefs.live, strict=True):
        domains[table.row] = live
    session = open_session(beliefs.model, domains, recipe, seed=seed, guarded=origins)
    blamed: set[Origin] = set()
    for _ in range(MOST_CORES):
        verdict = session.solve(CONFLICTS, blamed)
        if verdict and not blamed:
            return session.solution, blamed, session.stats
        if verdict is not False or not session.core:
            break
        blamed.update(session.core)
    return None, blamed or {table.origin for table in beliefs.tables}, session.stats
