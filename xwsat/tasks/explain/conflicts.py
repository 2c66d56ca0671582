"""Narrows an unsatisfiable model to a minimal set of origins.

Solver cores need the whole dictionary as CNF, which is far too slow on a real grid. So each question is
put as a small model of its own: first to propagation, and only then to a search with a bounded effort.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from xwsat.model.constraints import Clause, Literal, Origin, Solution, Table
from xwsat.model.model import Domains, Model
from xwsat.search.hall import shortage
from xwsat.search.portfolio import solve_here
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.settings import Settings
from xwsat.tasks.explain.relaxation import relaxed

Refuter = Callable[[Model], bool | None]  # whether the model has no solution; None if undecided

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


def search(model: Model, settings: Settings, effort: float) -> tuple[bool | None, Solution | None]:
    """Whether the model is refuted within this effort, and a solution if one was found."""
    if by_propagation(model):
        return True, None
    outcome = solve_here(model, settings, effort)
    if outcome.solutions:
        return False, outcome.solutions[0]
    return outcome.exhausted or None, None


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
        if not _has_row(table, domains, model):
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


def _has_row(table: Table, domains: Domains, model: Model) -> bool:
    live = domains[table.row]
    for column, variable in enumerate(table.scope):
        if len(domains[variable]) < model.sizes[variable]:
            allowed = np.zeros(model.sizes[variable], bool)
            allowed[domains[variable]] = True
            live = live[allowed[table.rows[:, column][live]]]
    return bool(len(live))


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
    crossing: dict[int, list[Table]] = {}
    for table in model.tables:
        for variable in table.scope:
            crossing.setdefault(variable, []).append(table)
    rank = {table: (table not in first, True, math.log1p(len(domains[table.row]))) for table in model.tables}
    order = []
    while rank:
        order.append(chosen := min(rank, key=rank.__getitem__))
        del rank[chosen]
        for variable in chosen.scope:
            for table in crossing[variable]:
                if table in rank:
                    rank[table] = (rank[table][0], False, rank[table][2] - CROSSING_COST)
    return order


def shrink(
    suspects: Suspects, origins: list[Origin], needed: set[Origin], refuted: Refuter
) -> Iterator[None]:
    """Deletes from `origins`, a list of the suspects, all that it can; and yields after each attempt.

    An origin without which there is a solution joins `needed`. It stays needed as the rest shrinks.
    """
    doubtful = [origin for origin in origins if origin not in needed]
    half = len(doubtful) // 2
    batches = [doubtful[half:], doubtful[:half]]
    while batches:
        if not (batch := batches.pop()):
            continue
        verdict = refuted(relaxed(suspects.model, {*suspects.entries, *suspects.others} - set(batch)))
        if verdict:
            origins[:] = [origin for origin in origins if origin not in batch]
        elif len(batch) > 1:
            batches += [batch[len(batch) // 2 :], batch[: len(batch) // 2]]
        elif verdict is False:
            needed.update(batch)
        yield
