"""Effort: work counted in steps and priced in rough seconds.

Methods take turns by effort, never by the clock, so that a seed always gives the same result on one core.
"""

from xwsat.solvers.session import Stats

SECONDS_PER_CELL = 1.5e-9  # a table cell that numpy reads
SECONDS_PER_STEP = 1.5e-9  # a step of a compiled kernel
SECONDS_PER_CLAUSE = 1e-6  # encoding it and loading it
SECONDS_PER_CONFLICT = 5e-5  # in a small formula
SECONDS_PER_CONFLICT_CLAUSE = 3e-10  # a conflict costs more in a larger one


def conflict_effort(clauses: float) -> float:
    return SECONDS_PER_CONFLICT + clauses * SECONDS_PER_CONFLICT_CLAUSE


def solver_effort(stats: Stats) -> float:
    """What a session has cost so far."""
    return (
        1e-3 + stats["clauses"] * SECONDS_PER_CLAUSE + stats["conflicts"] * conflict_effort(stats["clauses"])
    )
