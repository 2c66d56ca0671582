"""A piece of a model as a model of its own, with the rest held as one solution has it."""

from collections.abc import Collection

import numpy as np

from xwsat.model.constraints import (
    Clause,
    Distinct,
    Ints,
    Linear,
    Literal,
    Origin,
    Solution,
    Table,
    Term,
    total,
)
from xwsat.model.model import Domains, Model

HELD = Origin("held")


class Piece:
    """Only the variables in `free` may change. It has the row variable of each table that it meets.

    `domains` already reflect the whole model's clauses of one literal. The piece's tables have only the rows
    that fit what is held, and its objective only the terms of its variables.
    """

    def __init__(self, whole: Model, domains: Domains, solution: Solution, free: Collection[int]) -> None:
        self.model, self._solution = Model(), solution
        self._index: dict[int, int] = {}  # the piece's variable for each of the whole model's
        self._values: dict[int, Ints] = {}  # and the whole model's value for each of its values
        tables = [table for table in whole.tables if table.row in free]
        sharing: dict[int, list[Table]] = {}
        for table in tables:
            sharing.setdefault(id(table.rows), []).append(table)
        # Tables that share their rows still do, so that a row means the same in each.
        rows = {}
        for key, group in sharing.items():
            lives = [_fitting(table, domains[table.row], solution, free) for table in group]
            kept = np.flatnonzero(np.bincount(np.concatenate(lives)))
            rows[key] = group[0].rows.take(kept, axis=0)
            for table, live in zip(group, lives, strict=True):
                self._declare(table.row, kept, whole)
                self.model.require(Literal(self._index[table.row], kept.searchsorted(live)), HELD)
                if table.row in whole.priors:
                    self.model.priors[self._index[table.row]] = whole.priors[table.row][kept]
        for variable in sorted(set(free).union(*(table.scope for table in tables)) - set(self._index)):
            self._declare(variable, np.arange(whole.sizes[variable]), whole)
            self.model.outputs.append(self._index[variable])
            allowed = domains[variable] if variable in free else solution[[variable]]
            if len(allowed) < whole.sizes[variable]:
                self.model.require(Literal(self._index[variable], allowed), HELD)
        for each in whole.constraints:
            if isinstance(each, Table):
                if each.row in free:
                    scope = tuple(self._index[variable] for variable in each.scope)
                    self.model.add(Table(self._index[each.row], scope, rows[id(each.rows)], each.origin))
            elif isinstance(each, Clause):
                self._clause(each)
            elif isinstance(each, Linear):
                terms, held = self._terms(each.terms)
                lower, upper = (None if limit is None else limit - held for limit in (each.lower, each.upper))
                self.model.add(Linear(tuple(terms), lower, upper, each.origin))
            else:
                self._distinct(each)
        self.model.objective = self._terms(whole.objective)[0]
        # The given solution, as one of the piece.
        self.solution = np.array(
            [values.searchsorted(solution[each]) for each, values in self._values.items()]
        )

    def lift(self, solution: Solution) -> Solution:
        """The whole model's solution that has this solution of the piece."""
        lifted = self._solution.copy()
        for variable, index in self._index.items():
            lifted[variable] = self._values[variable][solution[index]]
        return lifted

    def _declare(self, variable: int, values: Ints, whole: Model) -> None:
        self._index[variable] = self.model.variable(len(values), whole.names[variable])
        self._values[variable] = values

    def _terms(self, terms: Collection[Term]) -> tuple[list[Term], int]:
        own = [
            Term(self._index[term.variable], term.weights[self._values[term.variable]])
            for term in terms
            if term.variable in self._index
        ]
        return own, total((term for term in terms if term.variable not in self._index), self._solution)

    def _clause(self, clause: Clause) -> None:
        own = [literal for literal in clause.literals if literal.variable in self._index]
        if len(clause.literals) == 1 or not own:
            return
        if any(each.holds(self._solution) for each in clause.literals if each.variable not in self._index):
            return
        literals = []
        for each in own:
            values = np.flatnonzero(np.isin(self._values[each.variable], each.values, assume_unique=True))
            literals.append(Literal(self._index[each.variable], values, each.positive))
        self.model.add(Clause(tuple(literals), clause.origin))

    def _distinct(self, distinct: Distinct) -> None:
        own, taken = {}, set()
        for member, variable in enumerate(distinct.variables):
            if variable in self._index:
                own[self._index[variable]] = distinct.keys_of(member, self._values[variable])
            else:
                taken.update(distinct.keys_of(member, self._solution[[variable]])[0].tolist())
        for index, keys in own.items():
            if len(used := np.flatnonzero(np.isin(keys, list(taken - {-1})).any(axis=1))):
                self.model.require(~Literal(index, used), distinct.origin)
        if len(own) > 1:
            values = {
                id(self._values[variable]) for variable in distinct.variables if variable in self._index
            }
            plain = distinct.keys is None and len(values) == 1  # which the splitter can propagate
            self.model.add(Distinct(tuple(own), distinct.origin, None if plain else tuple(own.values())))


def _fitting(table: Table, live: Ints, solution: Solution, free: Collection[int]) -> Ints:
    for column, variable in enumerate(table.scope):
        if variable not in free:
            live = live[table.rows[:, column][live] == solution[variable]]
    return live
