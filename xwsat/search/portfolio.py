"""Runs the search methods on a model, in worker processes, and gathers what they find."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from xwsat.model.constraints import Solution
from xwsat.model.model import Model
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.settings import Settings
from xwsat.solvers import open_session, worker
from xwsat.solvers.session import Stats
from xwsat.watch import Watch


@dataclass
class Outcome:
    solutions: list[Solution] = field(default_factory=list)  # no two agree on the outputs
    count: int = 0  # of the solutions that the complete method has met
    exhausted: bool = False  # the complete method has met them all
    stats: Stats = field(default_factory=dict)


def find_solutions(model: Model, settings: Settings, watch: Watch, wanted: int = 1) -> Outcome:
    """Searches until it has `wanted` solutions, has them all, or the watch expires."""
    outcome = Outcome()
    with closing(worker.run(partial(_whole, model, settings), watch)) as events:
        for solution in events:
            if solution is None:
                outcome.exhausted = True
                break
            outcome.solutions.append(solution)
            outcome.count += 1
            if outcome.count == wanted:
                break
    return outcome


def count_solutions(model: Model, settings: Settings, watch: Watch) -> Outcome:
    """Counts by the complete method alone, and keeps the first solution."""
    return find_solutions(model, settings, watch, -1)


def _whole(model: Model, settings: Settings) -> Iterator[Solution | None]:
    domains = arc_consistent(model, model.domains())
    if not wiped_out(domains):
        session = open_session(model, domains, settings.recipe, seed=settings.seed)
        while session.solve():
            yield session.solution
            session.add(model.exclusion(session.solution))
    yield None
