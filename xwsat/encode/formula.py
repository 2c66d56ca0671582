"""A model as CNF: the literals that stand for its values, and the way back from an assignment.

A letter, here, is any variable that is not the row variable of a table.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager
from functools import cached_property

import numpy as np

from xwsat.encode import linear
from xwsat.encode.arrays import places_in, shared_places
from xwsat.encode.cardinality import at_most
from xwsat.encode.cnf import FALSE, TRUE, Cnf, truth
from xwsat.encode.implicit import ImplicitRow, Owner
from xwsat.encode.letters import Letters
from xwsat.encode.recipe import Recipe
from xwsat.encode.refinement import Examiner
from xwsat.encode.relation import Relation
from xwsat.encode.variables import Bits, OneHot
from xwsat.model.constraints import (
    Clause,
    Constraint,
    Distinct,
    Ints,
    Linear,
    Literal,
    Origin,
    Solution,
    Table,
)
from xwsat.model.model import Domains, Model


class Formula:
    """Encodes the model over `domains` alone: every other value is false.

    The constraints of each origin in `guarded` hold only under that origin's literal in `guards`. A `seed`
    other than 0 numbers each variable's values in another order, which leads a solver to another solution.
    """

    def __init__(
        self,
        model: Model,
        domains: Domains,
        recipe: Recipe,
        guarded: Collection[Origin] = (),
        seed: int = 0,
        cnf: Cnf | None = None,
    ) -> None:
        self.model, self.domains, self.recipe = model, domains, recipe
        self.cnf = cnf or Cnf()
        self.guards = {origin: self.cnf.new_one() for origin in guarded}
        self.tables = {table.row: table for table in model.tables}
        self._table_encoding = recipe.module("tables")
        self._unique_encoding = recipe.module("unique")
        self._row_variables: bool = getattr(self._table_encoding, "ROW_VARIABLES", False)
        self._random = np.random.default_rng(seed) if seed else None
        self._examiner = Examiner(model, recipe)
        self._declared: dict[int, OneHot | Bits] = {}
        self._implicit: dict[int, ImplicitRow] = {}
        self._projected_out = self._private_letters() if recipe.crossed_only else {}
        self._declare_all()
        for constraint in model.constraints:
            self.add(constraint)

    def _declare_all(self) -> None:
        binary = getattr(self._table_encoding, "BINARY_LETTERS", False)
        self.letters = Letters(self.cnf, self.model.sizes, self.domains, self.tables.values(), binary)
        self._places = {
            row: self.letters.places(table.scope, table.rows.take(self.domains[row], axis=0))
            for row, table in self.tables.items()
        }
        later = set(self._projected_out)
        if self.recipe.used_letters_only and self._row_variables and not binary:
            tables = zip(self.tables.values(), self._places.values(), strict=True)
            self.letters.declare_used(tables, self._projected_out, self.recipe.at_most_one)
            later.update(variable for variable in self.letters.variables if len(self.domains[variable]))
        for variable in range(len(self.domains)):
            if variable in self.tables:
                self._declare_row(self.tables[variable])
            elif variable not in later:
                self.declare_letters([variable])

    def _private_letters(self) -> dict[int, int]:
        """Each letter that only one table depends on, with that table's row variable."""
        uses = Counter(variable for table in self.tables.values() for variable in table.scope)
        for constraint in self.model.constraints:
            if isinstance(constraint, Clause):
                if not any(map(self._holds, constraint.literals)):
                    uses.update(constraint.variables)
            elif not isinstance(constraint, Table):
                uses.update(constraint.variables)
        private: dict[int, int] = {}
        for table in self.tables.values():
            own = [
                variable for variable in table.scope if uses[variable] == 1 and len(self.domains[variable])
            ]
            if len(own) == len(table.scope):
                own = own[1:]  # one column stays
            private |= dict.fromkeys(own, table.row)
        return private

    def declare_letters(self, variables: Iterable[int]) -> None:
        for variable in variables:
            if variable not in self._declared:
                self._projected_out.pop(variable, None)
                with self.cnf.guarded(None):
                    self._declared[variable] = self.letters.declare(
                        variable, self.recipe.at_most_one, self._random
                    )

    def _declare_row(self, table: Table) -> None:
        columns = [
            column for column, variable in enumerate(table.scope) if variable not in self._projected_out
        ]
        if self._row_variables and len(columns) == len(table.scope):
            self._declared[table.row] = OneHot(self._row_literals(table.row))  # its table makes one true
        else:
            owner = Owner(self.cnf, self.letters, self.declare_letters, self._relate)
            domain, places = self.domains[table.row], self._places[table.row]
            guard = self.guards.get(table.origin)
            self._implicit[table.row] = ImplicitRow(owner, table, domain, places, columns, guard)

    def _row_literals(self, row: int) -> Ints:
        domain, prior = self.domains[row], self.model.priors.get(row)
        literals = self.cnf.new(len(domain))
        if self.recipe.best_first and prior is not None:
            # CaDiCaL's first guesses follow the numbering. Forcing phases would undo its phase saving.
            preference = prior[domain] + (self._random.gumbel(size=len(domain)) if self._random else 0)
            literals[preference.argsort(kind="stable")] = literals.copy()
        elif self._random:
            self._random.shuffle(literals)
        return literals

    def under(self, origin: Origin) -> AbstractContextManager[None]:
        """Clauses added inside are switched off with this origin."""
        return self.cnf.guarded(self.guards.get(origin))

    def _variable(self, variable: int) -> OneHot | Bits | ImplicitRow:
        if variable in self._implicit:
            return self._implicit[variable]
        if variable in self._projected_out:
            self._implicit[self._projected_out[variable]].unproject()
        self.declare_letters([variable])
        return self._declared[variable]

    def is_implicit(self, variable: int) -> bool:
        """Whether this is a row variable whose values get literals only when they are named."""
        return variable in self._implicit

    def is_projected(self, variable: int) -> bool:
        """Whether this is the row variable of a table that is projected onto some of its columns."""
        return variable in self._implicit and self._implicit[variable].projected

    def values(self, variable: int) -> Ints:
        """A literal for each value in the variable's domain, true exactly when it takes that value.

        For a row variable this names every row, which `literal` and `lookup` avoid.
        """
        return self._variable(variable).literals(np.arange(len(self.domains[variable])))

    def spelling(self, variable: int) -> Ints:
        """For each value in the domain, a row of literals that together say that it is taken."""
        how = self._variable(variable)
        return self.values(variable)[:, None] if isinstance(how, ImplicitRow) else how.spelling

    def lookup(self, variable: int, values: Ints) -> Ints:
        """The literals of these values: FALSE for one outside the domain."""
        places = places_in(self.domains[variable], values)
        literals = np.full(places.shape, FALSE, np.int32)
        if (inside := places >= 0).any():
            literals[inside] = self._variable(variable).literals(places[inside])
        return literals

    def _holds(self, literal: Literal) -> bool:
        """Whether the domain alone makes the literal true."""
        domain = self.domains[literal.variable]
        return len(shared_places(domain, literal.values)) == (len(domain) if literal.positive else 0)

    def literal(self, literal: Literal) -> int:
        """A CNF literal that is equivalent to the model's."""
        domain, sign = self.domains[literal.variable], 1 if literal.positive else -1
        places = shared_places(domain, literal.values)
        if len(places) in (0, len(domain)):
            return sign * (TRUE if len(places) else FALSE)
        if literal.variable in self._implicit and 2 * len(places) > len(domain):  # name the fewer rows
            places, sign = np.delete(np.arange(len(domain)), places), -sign
        return sign * self.any_of(self._variable(literal.variable).literals(places))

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
        if isinstance(constraint, Clause):
            literals = [self.literal(literal) for literal in constraint.literals]
            if TRUE not in literals:
                with self.under(constraint.origin):
                    self.cnf.add([literal for literal in literals if literal != FALSE])
            return
        with self.under(constraint.origin):
            if isinstance(constraint, Table):
                self._add_table(constraint)
            elif isinstance(constraint, Distinct):
                self._examiner.distincts.append(constraint)
                self._unique_encoding.encode(self, constraint)
            elif self.recipe.cardinality == "auto" or not self._add_count(constraint):
                linear.encode(self.cnf, self.domains, self.literal, constraint)

    def _add_table(self, table: Table) -> None:
        if table.row in self._implicit:
            self._implicit[table.row].encode()
        else:
            relation = Relation(table.scope, self._places[table.row], self.spelling(table.row)[:, 0])
            self._table_encoding.encode(self, relation)

    def _relate(self, scope: tuple[int, ...], places: Ints) -> None:
        """The letters spell one of these rows of places, which are distinct and sorted."""
        if not len(places):
            self.cnf.add([])
            return
        chosen = self.cnf.new(len(places) if self._row_variables else 0)
        self._table_encoding.encode(self, Relation(scope, places, chosen))

    def _add_count(self, constraint: Linear) -> bool:
        """Hands a sum to PySAT's encoder, if each of its terms adds 0 or 1."""
        weights = [term.weights[self.domains[term.variable]] for term in constraint.terms]
        if not all(((each == 0) | (each == 1)).all() for each in weights):
            return False
        counted = [
            self.literal(Literal(variable, self.domains[variable][each == 1]))
            for variable, each in zip(constraint.variables, weights, strict=True)
        ]
        encoder = self.recipe.cardinality
        if constraint.upper is not None:
            at_most(self.cnf, counted, constraint.upper, encoder)
        if constraint.lower is not None:
            at_most(self.cnf, [-each for each in counted], len(counted) - constraint.lower, encoder)
        return True

    @cached_property
    def _loose_values(self) -> Ints:
        """For each value of each variable in no table, a column: the variable, the value, its literal."""
        tabled = {*self.tables, *self.letters.variables}
        loose = [each for each in range(len(self.domains)) if each not in tabled]
        none, domains = np.zeros(0, np.intp), [self.domains[each] for each in loose]
        literals = np.concatenate([none, *(self.spelling(each)[:, 0] for each in loose)])
        owners = np.repeat(np.array(loose, np.intp), [len(each) for each in domains])
        return np.array([owners, np.concatenate([none, *domains]), literals])

    def decode(self, assignment: Sequence[int] | Ints) -> Solution:
        """The solution that a solver's true literals stand for; -1 for the row of a table that is off."""
        true = truth(assignment, self.cnf.variables)
        off = {origin for origin, guard in self.guards.items() if not true[guard]}
        solution = np.full(len(self.domains), -1, np.intp)
        solution[self.letters.variables] = self.letters.decode(true)
        variables, values, literals = self._loose_values
        taken = true[literals]
        solution[variables[taken]] = values[taken]
        for variable in (solution < 0).nonzero()[0].tolist():
            if variable in self.tables and self.tables[variable].origin in off:
                continue
            if variable in self._implicit:
                self._implicit[variable].decode(true, solution, self.model.priors.get(variable))
            elif len(taken := true[self.spelling(variable)[:, 0]].nonzero()[0]):
                solution[variable] = self.domains[variable][taken[0]]
        return solution

    def refine(self, solution: Solution, off: Collection[Origin] = ()) -> bool:
        """Adds what a lazy encoding left out and `solution` breaks. False if it breaks nothing."""
        broken = self._examiner.repeats(solution, off)
        for distinct, clashes in broken:
            with self.under(distinct.origin):
                self._unique_encoding.refine(self, distinct, clashes)
        return bool(broken)
