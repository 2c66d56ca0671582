"""A model as CNF: the literals that stand for its values, and the way back from an assignment.

A letter, here, is any variable that is not the row variable of a table.
"""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from contextlib import AbstractContextManager

import numpy as np

from xwsat.encode import linear
from xwsat.encode.arrays import places_in, shared_places
from xwsat.encode.cardinality import at_most, at_most_one
from xwsat.encode.cnf import FALSE, TRUE, Cnf, Truth, truth
from xwsat.encode.recipe import Recipe, encoding
from xwsat.encode.relation import Relation
from xwsat.encode.spelt import SpeltRow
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
        self, model: Model, domains: Domains, recipe: Recipe, guarded: Collection[Origin] = (), seed: int = 0
    ) -> None:
        self.model, self.domains, self.recipe = model, domains, recipe
        self.cnf = Cnf()
        self.guards = {origin: self.cnf.new_one() for origin in guarded}
        self.tables = {table.row: table for table in model.tables}
        self._table_encoding = encoding("sat", "tables", recipe.tables)
        self._unique_encoding = encoding("sat", "unique", recipe.unique)
        self._row_variables: bool = getattr(self._table_encoding, "ROW_VARIABLES", False)
        self._binary: bool = getattr(self._table_encoding, "BINARY_LETTERS", False)
        self._random = np.random.default_rng(seed) if seed else None
        self._distincts: list[Distinct] = []
        self._declared: dict[int, OneHot | Bits] = {}
        self._spelt: dict[int, SpeltRow] = {}
        self._cut_off = self._private_letters() if recipe.crossed_only else {}
        self._index_letters()
        for variable in range(len(model.sizes)):
            if variable in self.tables:
                self._declare_row(self.tables[variable])
            elif variable not in self._cut_off:
                self.declare_letters([variable])
        for constraint in model.constraints:
            self.add(constraint)

    def _private_letters(self) -> dict[int, int]:
        """Each letter that only one table depends on, with that table's row variable."""
        uses = Counter(variable for table in self.tables.values() for variable in table.scope)
        for constraint in self.model.constraints:
            if isinstance(constraint, Clause):
                if not any(self._constant(each) == TRUE for each in constraint.literals):
                    uses.update(constraint.variables)
            elif not isinstance(constraint, Table):
                uses.update(constraint.variables)
        private = {}
        for table in self.tables.values():
            own = [
                variable for variable in table.scope if uses[variable] == 1 and len(self.domains[variable])
            ]
            private |= dict.fromkeys(own[len(own) == len(table.scope) :], table.row)  # one column stays
        return private

    def _index_letters(self) -> None:
        """One matrix finds any letter's place in its domain, so that a table is looked up in one step."""
        scoped = sorted({variable for table in self.tables.values() for variable in table.scope})
        self._widest = max((len(self.domains[variable]) for variable in scoped), default=1)
        size = max((self.model.sizes[variable] for variable in scoped), default=0)
        self._line = {variable: line for line, variable in enumerate(scoped)}
        self._places = np.full((len(scoped), size), -1, np.min_scalar_type(-size - 1))
        counting = np.arange(size)
        for line, variable in enumerate(scoped):
            self._places[line, self.domains[variable]] = counting[: len(self.domains[variable])]
        self._depth = max(1, (self._widest - 1).bit_length()) if self._binary else 1
        self._spellings = np.full((len(scoped), self._widest + 1, self._depth), FALSE, np.int32)

    def declare_letters(self, variables: Iterable[int]) -> None:
        for variable in variables:
            if variable in self._declared:
                continue
            self._cut_off.pop(variable, None)
            count = len(self.domains[variable])
            with self.cnf.guarded(None):
                if self._binary and variable in self._line:
                    self._declared[variable] = Bits(self.cnf, count, self._depth)
                else:
                    self._declared[variable] = OneHot(literals := self._new_values(variable))
                    self.cnf.add(literals.tolist())
                    at_most_one(self.cnf, literals, self.recipe.at_most_one)
            if variable in self._line:
                self._spellings[self._line[variable], :count] = self._declared[variable].spelling

    def _declare_row(self, table: Table) -> None:
        columns = [column for column, variable in enumerate(table.scope) if variable not in self._cut_off]
        if self._row_variables and len(columns) == len(table.scope):
            self._declared[table.row] = OneHot(self._new_values(table.row))  # its table makes one true
        else:
            self._spelt[table.row] = SpeltRow(self, table, columns)

    def _new_values(self, variable: int) -> Ints:
        literals = self.cnf.new(len(self.domains[variable]))
        if self._random:
            self._random.shuffle(literals)
        return literals

    def under(self, origin: Origin) -> AbstractContextManager[None]:
        """Clauses added inside are switched off with this origin."""
        return self.cnf.guarded(self.guards.get(origin))

    def places(self, scope: Sequence[int], rows: Ints) -> Ints:
        """For rows of values of these letters, each value's place in its domain, or -1."""
        return self._places[[self._line[variable] for variable in scope], rows]

    def spell(self, scope: Sequence[int], places: Ints) -> Ints:
        """For rows of places, the literals that together say so: one a column, unless letters are binary."""
        literals = self._spellings[[self._line[variable] for variable in scope], places]
        return literals.reshape(len(places), len(scope) * self._depth)

    def _variable(self, variable: int) -> OneHot | Bits | SpeltRow:
        if variable in self._cut_off:
            self._spelt[self._cut_off[variable]].uncut()
        return self._declared.get(variable) or self._spelt[variable]

    def is_spelt(self, variable: int) -> bool:
        """Whether this is a row variable whose values get literals only when they are named."""
        return variable in self._spelt

    def is_cut(self, variable: int) -> bool:
        """Whether this is the row variable of a table that is cut down."""
        return variable in self._spelt and self._spelt[variable].cut

    def values(self, variable: int) -> Ints:
        """A literal for each value in the variable's domain, true exactly when it takes that value.

        For a row variable this names every row, which `literal` and `lookup` avoid.
        """
        return self._variable(variable).literals(np.arange(len(self.domains[variable])))

    def spelling(self, variable: int) -> Ints:
        """For each value in a letter's domain, a row of literals that together say that it is taken."""
        self._variable(variable)
        return self._declared[variable].spelling

    def lookup(self, variable: int, values: Ints) -> Ints:
        """The literals of these values: FALSE for one outside the domain."""
        places = places_in(self.domains[variable], values)
        literals = np.full(places.shape, FALSE, np.int32)
        if (inside := places >= 0).any():
            literals[inside] = self._variable(variable).literals(places[inside])
        return literals

    def _constant(self, literal: Literal) -> int | None:
        """TRUE or FALSE, if the domain settles the literal."""
        domain = self.domains[literal.variable]
        inside = len(shared_places(domain, literal.values))
        if 0 < inside < len(domain):
            return None
        return TRUE if (inside > 0) == literal.positive else FALSE

    def literal(self, literal: Literal) -> int:
        """A CNF literal that is equivalent to the model's."""
        if constant := self._constant(literal):
            return constant
        domain, sign = self.domains[literal.variable], 1 if literal.positive else -1
        places = shared_places(domain, literal.values)
        if literal.variable in self._spelt and 2 * len(places) > len(domain):  # name the fewer rows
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
                self._distincts.append(constraint)
                self._unique_encoding.encode(self, constraint)
            elif self.recipe.cardinality == "auto" or not self._add_count(constraint):
                linear.encode(self, constraint)

    def _add_table(self, table: Table) -> None:
        if table.row in self._spelt:
            self._spelt[table.row].encode()
        else:
            places = self.places(table.scope, table.rows.take(self.domains[table.row], axis=0))
            self._table_encoding.encode(self, Relation(table.scope, places, self.values(table.row)))

    def relate(self, scope: tuple[int, ...], places: Ints) -> None:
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

    def place(self, variable: int, true: Truth) -> int:
        """The place that a declared variable takes, or -1."""
        return self._declared[variable].decode(true)

    def decode(self, assignment: Sequence[int] | Ints) -> Solution:
        """The solution that a solver's true literals stand for; -1 for the row of a table that is off."""
        true = truth(assignment, self.cnf.variables)
        off = {origin for origin, guard in self.guards.items() if not true[guard]}
        places = {
            variable: -1
            if variable in self.tables and self.tables[variable].origin in off
            else how.decode(true)
            for variable, how in (self._declared | self._spelt).items()
        }
        for variable, row in self._cut_off.items():
            places[variable] = self._spelt[row].letter(variable, places[row]) if places[row] >= 0 else 0
        return np.array(
            [domain[places[each]] if places[each] >= 0 else -1 for each, domain in enumerate(self.domains)],
            np.intp,
        )

    def refine(self, solution: Solution, off: Collection[Origin] = ()) -> bool:
        """Adds what a lazy encoding left out and `solution` breaks. False if it breaks nothing."""
        if not hasattr(self._unique_encoding, "refine"):
            return False
        refined = False
        for distinct in self._distincts:
            if distinct.origin not in off and (clashes := distinct.clashes(solution)):
                with self.under(distinct.origin):
                    self._unique_encoding.refine(self, distinct, clashes)
                refined = True
        return refined
