"""Narrows an unsatisfiable model to a minimal set of origins.

Solver cores need the whole dictionary as CNF, which is far too slow on a real grid. So each question is
put as a small model of its own: first to propagation, and only then to a search with a bounded effort.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from xwsat.model.constraints import Clause, Literal, Origin, Solution, Table
from xwsat.model.model import Domains, Model
from xwsat.search import cores
from xwsat.search.graph import Graph, fitting
from xwsat.search.hall import shortage
from xwsat.search.portfolio import solve_here
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.settings import Settings
from xwsat.tasks.explain.relaxation import relaxed

Refuter = Callable[[Model], bool | None]  # whether the model has no solution; None if undecided

PRESOLVE = "presolve"  # the search's name for propagation and counting
CROSSING_COST = 2.5  # a crossing leaves about 1 word in 12, and this is the log of that
FIRST_REGION = 6  # entries
REGIONS = 4  # how many tight spots are looked at


def by_propagation(model: Model) -> bool | None:
    """True if propagation or counting refutes the model."""
    domains = arc_consistent(model, model.domains())
    if wiped_out(domains) or shortage(model, domains):
        return True
    clauses = (each for each in model.constraints if isinstance(each, Clause) and len(each.literals) != 1)
    return any(not any(_possible(each, domains) for each in clause.literals) for clause in clauses) or None


def _possible(literal: Literal, domains: Domains) -> bool:
    return bool((np.isin(domains[literal.variable], literal.values) == literal.positive).any())


class Finding(NamedTuple):
    refuted: bool | None  # None if undecided
    solution: Solution | None = None
    decided_by: str | None = None


def search(model: Model, settings: Settings, effort: float) -> Finding:
    """Whether the model is refuted within this effort, and a solution if one was found."""
    if by_propagation(model):
        return Finding(True, decided_by=PRESOLVE)
    outcome = solve_here(model, settings, effort)
    if outcome.solutions:
        return Finding(False, outcome.solutions[0], outcome.decided_by)
    return Finding(outcome.exhausted or None, decided_by=outcome.decided_by)


def by_search(settings: Settings, effort: float) -> Refuter:
    return lambda model: search(model, settings, effort)[0]


@dataclass(eq=False)
class Suspects:
    """Origins of the model that cannot hold together, each list in the order in which to try them out."""

    model: Model
    entries: list[Origin]
    others: list[Origin]

    @classmethod
    def of(cls, model: Model, tables: Sequence[Table]) -> "Suspects":
        """These tables, the most suspect first, with every other origin that bears on them."""
        entries = list(dict.fromkeys(table.origin for table in tables))[::-1]
        others = {each.origin for each in model.constraints} - {table.origin for table in model.tables}
        return cls(model, entries, sorted(others))

    @property
    def relaxation(self) -> Model:
        return relaxed(self.model, [*self.entries, *self.others])

    def drop_idle(self) -> None:
        """Drops the origins that ask nothing of these entries, such as a typed letter far away."""
        part = self.relaxation
        domains = part.domains()
        wide = [each for each in part.constraints if not isinstance(each, Clause) or len(each.literals) != 1]
        bound = {variable for each in wide for variable in each.variables}
        bound |= {variable for variable, domain in enumerate(domains) if not len(domain)}
        busy = {each.origin for each in part.constraints if bound.issuperset(each.variables)}
        self.others[:] = [origin for origin in self.others if origin in busy]


def near_wipe_out(model: Model) -> Suspects | None:
    """Few entries that propagation or counting refutes, if it refutes the model."""
    domains, tables = model.domains(), model.tables
    for table in tables:  # an entry that fails alone is the plainest reason there is
        if not len(fitting(table, domains, model.sizes)):
            return Suspects.of(model, [table])
    # A variable of no table, such as a message's placing, can lose all its values to entries far apart.
    if empty := {variable for variable, domain in enumerate(domains) if not len(domain)}:
        origins = {each.origin for each in model.constraints if empty.issuperset(each.variables)}
        return Suspects.of(model, [table for table in tables if table.origin in origins])
    domains = arc_consistent(model, domains)
    if not wiped_out(domains) and (short := shortage(model, domains)):
        tables = [table for table in tables if table.row in short.variables]
    elif not by_propagation(model):
        return None
    else:
        tables = sorted(tables, key=lambda table: len(domains[table.row]))[:1]
    order, size = _spreading(model, domains, tables), max(len(tables), 1)
    while size < len(order) and not by_propagation(Suspects.of(model, order[:size]).relaxation):
        size *= 2
    return Suspects.of(model, order[:size])


def regions(model: Model) -> list[Suspects]:
    """Patches round the tightest entries, small ones first, and last of all the whole model."""
    domains = arc_consistent(model, model.domains())
    tables = sorted(model.tables, key=lambda table: len(domains[table.row]))
    orders: list[list[Table]] = []
    for table in tables:
        if len(orders) < REGIONS and not any(table in order[: 2 * FIRST_REGION] for order in orders):
            orders.append(_spreading(model, domains, [table]))
    sizes = [size for size in (FIRST_REGION << step for step in range(3)) if 2 * size <= len(tables)]
    patches = [order[:size] for size in sizes for order in orders]
    return [Suspects.of(model, patch) for patch in (*patches, orders[0] if orders else [])]


def _spreading(model: Model, domains: Domains, first: Sequence[Table]) -> list[Table]:
    """Every table, from `first` outwards: next is the neighbour that leaves the fewest ways to fill."""
    graph, sizes = Graph(model), np.log1p([len(domains[table.row]) for table in model.tables])
    order = dict.fromkeys(graph.outwards([graph.of_row[table.row] for table in first], sizes, CROSSING_COST))
    for index in sizes.argsort(kind="stable").tolist():  # and then the parts that those do not reach
        if index not in order:
            order |= dict.fromkeys(graph.outwards([index], sizes, CROSSING_COST))
    return [graph.tables[index] for index in order]


def shrink(
    suspects: Suspects, origins: list[Origin], needed: set[Origin], refuted: Refuter
) -> Iterator[None]:
    """Deletes from `origins`, a list of the suspects, all that it can; and yields after each attempt."""
    others = {*suspects.entries, *suspects.others} - set(origins)
    return cores.shrink(origins, needed, lambda rest: refuted(relaxed(suspects.model, others.union(rest))))
