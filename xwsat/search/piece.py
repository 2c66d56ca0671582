"""Some tables of a model as a model of their own, with the rest held or undecided."""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from xwsat.model.constraints import (
    Clause,
    Constraint,
    Distinct,
    Linear,
    Literal,
    Origin,
    Solution,
    Table,
    Term,
)
from xwsat.model.model import Domains, Model
from xwsat.search.graph import Graph


def released(graph: Graph, solution: Solution, free: Collection[int]) -> Solution:
    """The solution with -1 for each variable that no table holds, once the `free` ones let go."""
    held, free = np.full(len(solution), -1, np.intp), set(free)
    tables = (table for index, table in enumerate(graph.tables) if index not in free)
    kept = [variable for table in tables if solution.item(table.row) >= 0 for variable in table.variables]
    held[kept] = solution[kept]
    return held


class Piece:
    """It has the free tables, their variables, and the variables that are in no table.

    Values keep their meaning. Any other variable is as `held` has it or, where that is -1, is taken to turn
    out for the best. So once no table is undecided, a solution of the piece lifts to one of the whole.
    """

    def __init__(
        self,
        graph: Graph,
        domains: Domains,
        held: Solution,
        free: Sequence[int],
        side: Iterable[Constraint] | None = None,
    ) -> None:
        """`side` stands in for the graph's side constraints."""
        whole, tables = graph.model, [graph.tables[index] for index in free]
        self._held, self._whole_domains = held, domains
        self._variables = list(
            dict.fromkeys([*(v for table in tables for v in table.variables), *graph.loose])
        )
        index = self._index = {variable: place for place, variable in enumerate(self._variables)}
        values = held.tolist()
        self.domains = [domains[each] if values[each] < 0 else held[each : each + 1] for each in index]
        self.model = Model(
            [whole.sizes[variable] for variable in self._variables],
            [whole.names[variable] for variable in self._variables],
            [Table(index[t.row], tuple(map(index.__getitem__, t.scope)), t.rows, t.origin) for t in tables],
            [place for variable, place in index.items() if variable not in graph.of_row],
            priors={index[t.row]: whole.priors[t.row] for t in tables if t.row in whole.priors},
        )
        self.model.constraints += self._restated(graph.side_constraints if side is None else side)

    def alone(self) -> Model:
        """With its domains as clauses, for a search of its own."""
        units = (Clause((Literal(*each),), Origin("held")) for each in enumerate(self.domains))
        return self.model.with_constraints(units)

    def lift(self, solution: Solution) -> Solution:
        lifted = self._held.copy()
        lifted[self._variables] = solution
        return lifted

    def lower(self, solution: Solution) -> Solution:
        return solution[self._variables]

    def terms(self, terms: Iterable[Term]) -> list[Term]:
        return [Term(self._index[t.variable], t.weights) for t in terms if t.variable in self._index]

    def _restated(self, constraints: Iterable[Constraint]) -> list[Constraint]:
        """What these constraints of the whole, which are not tables, ask of the piece."""
        own: list[Constraint] = []
        for each in constraints:
            if self._index.keys().isdisjoint(each.variables) and each.variables:
                continue
            if isinstance(each, Clause):
                own += self._clause(each)
            elif isinstance(each, Linear):
                own.append(self._linear(each))
            elif isinstance(each, Distinct):
                own += self._distinct(each)
        return own

    def _clause(self, clause: Clause) -> list[Clause]:
        outside = (each for each in clause.literals if each.variable not in self._index)
        if any(self._held[each.variable] < 0 or each.holds(self._held) for each in outside):
            return []
        inside = (each for each in clause.literals if each.variable in self._index)
        literals = (Literal(self._index[each.variable], each.values, each.positive) for each in inside)
        return [Clause(tuple(literals), clause.origin)]

    def _linear(self, linear: Linear) -> Linear:
        least = most = 0
        for term in linear.terms:
            if term.variable not in self._index:
                value = self._held[term.variable]
                weights = term.weights[self._whole_domains[term.variable] if value < 0 else [value]]
                least, most = least + int(weights.min()), most + int(weights.max())
        lower = None if linear.lower is None else linear.lower - most
        upper = None if linear.upper is None else linear.upper - least
        return Linear(tuple(self.terms(linear.terms)), lower, upper, linear.origin)

    def _distinct(self, distinct: Distinct) -> list[Constraint]:
        members, taken = [], set[int]()
        for member, variable in enumerate(distinct.variables):
            if variable in self._index:
                members.append((member, self._index[variable]))
            elif (value := self._held.item(variable)) >= 0:
                taken.update([value] if distinct.keys is None else distinct.keys[member][value].tolist())
        taken.discard(-1)
        own: list[Constraint] = []
        for member, place in members if taken else ():
            keys = distinct.keys_of(member, self.domains[place])
            if not taken.isdisjoint(keys.ravel().tolist()):
                used = self.domains[place][[not taken.isdisjoint(each) for each in keys.tolist()]]
                own.append(Clause((~Literal(place, used),), distinct.origin))
        if len(members) > 1:
            kept = None if distinct.keys is None else tuple(distinct.keys[member] for member, _ in members)
            own.append(Distinct(tuple(place for _, place in members), distinct.origin, kept))
        return own
