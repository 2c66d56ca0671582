"""A model as CNF: the literals that stand for its values, and the way back from an assignment."""

from collections.abc import Collection, Sequence
from importlib import import_module

import numpy as np

from xwsat.encode import linear
from xwsat.encode.at_most_one import at_most_one
from xwsat.encode.cnf import FALSE, TRUE, Cnf
from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Clause, Constraint, Distinct, Ints, Literal, Origin, Solution, Table
from xwsat.model.model import Domains, Model


class Formula:
    """Encodes the model over `domains` alone: every other value is false.

    The constraints of each origin in `guarded` hold only under that origin's literal in `guards`.
    """

    def __init__(
        self, model: Model, domains: Domains, recipe: Recipe, guarded: Collection[Origin] = ()
    ) -> None:
        self.model, self.domains, self.recipe = model, domains, recipe
        self.cnf = Cnf()
        self.guards = {origin: self.cnf.new_one() for origin in guarded}
        self._tables = {table.row: table for table in model.tables}
        self._table_encoding = import_module(f"xwsat.encode.tables.{recipe.tables}")
        self._unique_encoding = import_module(f"xwsat.encode.unique.{recipe.unique}")
        self._distincts: list[Distinct] = []
        self._values = [self._declare(variable) for variable in range(len(model.sizes))]
        for constraint in model.constraints:
            self.add(constraint)

    def _declare(self, variable: int) -> Ints:
        literals = self.cnf.new(len(self.domains[variable]))
        if variable not in self._tables:  # a table makes its own row variable take exactly one value
            self.cnf.add(literals.tolist())
            at_most_one(self.cnf, literals)
        return literals

    def values(self, variable: int) -> Ints:
        """A literal for each value in the variable's domain, true exactly when it takes that value."""
        return self._values[variable]

    def lookup(self, variable: int, values: Ints) -> Ints:
        """The literals of these values: FALSE for one outside the domain."""
        by_value = np.full(self.model.sizes[variable], FALSE, np.int32)
        by_value[self.domains[variable]] = self.values(variable)
        return by_value[values]

    def literal(self, literal: Literal) -> int:
        """A CNF literal that is equivalent to the model's."""
        domain = self.domains[literal.variable]
        inside = np.isin(domain, literal.values, assume_unique=True)
        sign = 1 if literal.positive else -1
        if not inside.any():
            return sign * FALSE
        if inside.all():
            return sign * TRUE
        return sign * self.any_of(self.values(literal.variable)[inside])

    def any_of(self, literals: Ints) -> int:
        """A literal that is equivalent to their disjunction."""
        if len(literals) == 1:
            return int(literals[0])
        either = self.cnf.new(1)
        with self.cnf.guarded(None):
            self.cnf.imply(literals, either)
            self.cnf.add([-int(either[0]), *literals.tolist()])
        return int(either[0])

    def add(self, constraint: Constraint) -> None:
        with self.cnf.guarded(self.guards.get(constraint.origin)):
            if isinstance(constraint, Table):
                self._table_encoding.encode(self, constraint)
            elif isinstance(constraint, Distinct):
                self._distincts.append(constraint)
                self._unique_encoding.encode(self, constraint)
            elif isinstance(constraint, Clause):
                literals = [self.literal(literal) for literal in constraint.literals]
                if TRUE not in literals:
                    self.cnf.add([literal for literal in literals if literal != FALSE])
            else:
                linear.encode(self, constraint)

    def decode(self, assignment: Sequence[int]) -> Solution:
        """The solution that a solver's true literals stand for; -1 where a guard left a row unchosen."""
        true = np.zeros(self.cnf.variables + 1, bool)
        signed = np.asarray(assignment)
        true[signed[signed > 0]] = True
        solution = np.full(len(self.domains), -1, np.intp)
        for variable, domain in enumerate(self.domains):
            taken = domain[true[self.values(variable)]]
            if len(taken):
                solution[variable] = taken[0]
        return solution

    def refine(self, solution: Solution, off: Collection[Origin] = ()) -> bool:
        """Adds what a lazy encoding left out and `solution` breaks. False if it breaks nothing."""
        refined = False
        for distinct in self._distincts:
            if distinct.origin not in off and (clashes := distinct.clashes(solution)):
                with self.cnf.guarded(self.guards.get(distinct.origin)):
                    self._unique_encoding.refine(self, distinct, clashes)
                refined = True
        return refined
