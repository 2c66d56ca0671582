"""Rough odds of a variable's values, from counts of rows, in domains that narrow as values are assigned.

An assignment is checked one table forward, which is much cheaper than arc consistency. `demands.py` chooses
by these odds.
"""

from typing import NamedTuple

import numpy as np

from xwsat.model.constraints import Clause, Floats, Ints, Literal, Table
from xwsat.model.model import Domains
from xwsat.search import tuning
from xwsat.search.graph import Graph

_CALL = 8000  # what a small step in numpy costs, in table cells


class _Dictate(NamedTuple):
    """If a variable that is in no table takes one of `values`, then `variable` takes `value`."""

    values: Ints
    variable: int
    value: int


class Odds:
    def __init__(self, graph: Graph, domains: Domains) -> None:
        self.domains = list(domains)
        self.clauses: list[Clause] = []  # those with a positive literal, other than the dictates
        self._graph = graph
        self._sizes = graph.model.sizes
        self._work = _CALL  # in table cells
        # For a variable that is in no table: the clauses by which it implies some rows, and what it dictates.
        self._implications: dict[int, list[Clause]] = {}
        self._dictates: dict[int, list[_Dictate]] = {}
        self._counts: dict[tuple[int, int], Ints] = {}
        self._beliefs: dict[int, Floats] = {}
        loose = set(graph.loose)
        for constraint in graph.side_constraints:
            if isinstance(constraint, Clause) and any(literal.positive for literal in constraint.literals):
                self._classify(constraint, loose)

    def _classify(self, clause: Clause, loose: set[int]) -> None:
        """Keeps it as a dictate, or else in `clauses`, and then perhaps as an implication too."""
        condition, *consequences = clause.literals
        is_implication = not condition.positive and all(each.positive for each in consequences)
        if is_implication and condition.variable in loose:
            first = consequences[0]
            if len(consequences) == 1 and first.variable in self._graph.on and len(first.values) == 1:
                dictate = _Dictate(condition.values, first.variable, int(first.values[0]))
                self._dictates.setdefault(condition.variable, []).append(dictate)
                return
            if all(each.variable in self._graph.of_row for each in consequences):
                self._implications.setdefault(condition.variable, []).append(clause)
        self.clauses.append(clause)

    @property
    def effort(self) -> float:
        return self._work * tuning.NUMPY_CELL_EFFORT

    def dictates_others(self, variable: int) -> bool:
        return variable in self._dictates

    def listed(self, literal: Literal) -> Ints:
        """The values that the literal lists and its variable still has."""
        self._work += _CALL
        domain = self.domains[literal.variable]
        if not len(domain):
            return domain
        nearest = domain.take(domain.searchsorted(literal.values), mode="clip")
        return np.compress(nearest == literal.values, literal.values)

    def chances(self, variable: int, values: Ints) -> Floats:
        """For each of the values, about how likely a solution is to have it."""
        table = self._table_of(variable)
        return self._chances_of_rows(table, values) if table else self._chances_of_values(variable, values)

    def merits(self, variable: int, values: Ints) -> Floats:
        """Their chances, lowered for each other table that they would leave few rows."""
        merits = self.chances(variable, values)
        own = self._table_of(variable)
        assigned = zip(own.scope, own.rows[values].T, strict=True) if own else [(variable, values)]
        for crossing, taken in assigned:
            for table, column in self._columns_of(crossing):
                if table is not own and len(self.domains[crossing]) > 1:
                    self._work += _CALL
                    rows_left = self._count(table, column)[taken]
                    merits *= rows_left / (rows_left + tuning.FEW_ROWS)
        return merits

    def assign(self, variable: int, value: int) -> None:
        self._fix(variable, value)
        for dictate in self._dictates.get(variable, ()):
            if value in dictate.values:
                self._fix(dictate.variable, dictate.value)
        table = self._table_of(variable)
        if table:
            for in_scope, taken in zip(table.scope, table.rows[value].tolist(), strict=True):
                self._fix(in_scope, taken)
            for rival in self._graph.rivals.get(self._graph.of_row[variable], ()):
                if rival != variable:
                    self.domains[rival] = self.domains[rival][self.domains[rival] != value]

    def _chances_of_rows(self, table: Table, rows: Ints) -> Floats:
        """An even chance, corrected in each column by what the crossing tables make of its value."""
        live = len(self.domains[table.row])
        chances = np.full(len(rows), 1 / max(live, 1))
        for column, variable in enumerate(table.scope):
            self._work += _CALL
            taken = table.rows[rows, column]
            chances *= self._belief(variable)[taken] * live / self._count(table, column)[taken]
        return chances

    def _chances_of_values(self, variable: int, values: Ints) -> Floats:
        chances = self._belief(variable)[values]
        for clause in self._implications.get(variable, ()):
            condition, *implied = clause.literals
            merit = sum(self.merits(each.variable, self.listed(each)).sum() for each in implied)
            chances[np.isin(values, condition.values)] *= min(1, merit)
        dictated = np.ones(self._sizes[variable])
        for dictate in self._dictates.get(variable, ()):
            dictated[dictate.values] *= self._belief(dictate.variable)[dictate.value]
        # These differ by orders of magnitude, so the chooser's greed is undone for them.
        return np.asarray(chances * dictated[values] ** (1 / tuning.GREED))

    def _belief(self, variable: int) -> Floats:
        """For each value, the product of its tables' counts of rows with it, as a probability."""
        if variable not in self._beliefs:
            product = np.zeros(self._sizes[variable])
            product[self.domains[variable]] = 1
            for table, column in self._columns_of(variable):
                product *= self._count(table, column)
            self._beliefs[variable] = product / (product.sum() or 1)
        return self._beliefs[variable]

    def _count(self, table: Table, column: int) -> Ints:
        """How many of the table's live rows have each value in this column."""
        if (table.row, column) not in self._counts:
            live = self.domains[table.row]
            self._work += 3 * len(live) + _CALL
            size = self._sizes[table.scope[column]]
            self._counts[table.row, column] = np.bincount(table.rows[:, column][live], minlength=size)
        return self._counts[table.row, column]

    def _fix(self, variable: int, value: int) -> None:
        """Leaves the variable that value alone, and its tables the rows that have it."""
        self.domains[variable] = self.domains[variable][self.domains[variable] == value]
        self._beliefs.pop(variable, None)
        for table, column in self._columns_of(variable):
            live = self.domains[table.row]
            self._work += 3 * len(live) + _CALL
            self.domains[table.row] = live[table.rows[:, column][live] == value]
            for other_column, other in enumerate(table.scope):
                self._counts.pop((table.row, other_column), None)
                self._beliefs.pop(other, None)

    def _table_of(self, variable: int) -> Table | None:
        index = self._graph.of_row.get(variable)
        return None if index is None else self._graph.tables[index]

    def _columns_of(self, variable: int) -> list[tuple[Table, int]]:
        return [(self._graph.tables[index], column) for index, column in self._graph.on.get(variable, ())]
