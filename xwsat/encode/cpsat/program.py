"""A model as a CP-SAT model."""

from collections.abc import Collection, Sequence
from types import ModuleType

import numpy as np
from ortools.sat.python import cp_model

from xwsat.encode.arrays import shared_places
from xwsat.encode.recipe import Recipe, encoding
from xwsat.encode.refinement import Examiner
from xwsat.model.constraints import Clause, Constraint, Distinct, Literal, Origin, Solution, Table, Term
from xwsat.model.model import Domains, Model

Guard = list[cp_model.IntVar]

_FARTHEST_LIMIT = 2**62 - 1


class Program:
    """The CP-SAT counterpart of `Formula`. A variable is made when something first names it."""

    def __init__(
        self, model: Model, domains: Domains, recipe: Recipe, guarded: Collection[Origin] = ()
    ) -> None:
        self.model, self.domains, self.recipe = model, domains, recipe
        self.cp = cp_model.CpModel()
        self.guards = {origin: self.cp.new_bool_var("") for origin in guarded}
        self.tables = {table.row: table for table in model.tables}
        self._table_encoding = recipe.module("tables")
        self._unique_encoding = recipe.module("unique")
        self._true = self.cp.new_constant(1)
        self._integers: dict[int, cp_model.IntVar] = {}
        self._literals: dict[tuple[int, bytes], cp_model.IntVar] = {}
        self._examiner = Examiner(model, recipe)
        for variable in range(len(domains)):
            if variable not in self.tables:
                self.integer(variable)
                if not len(domains[variable]):
                    self.cp.add_bool_or([])
        for constraint in model.constraints:
            self.add(constraint)

    def _guard(self, origin: Origin) -> Guard:
        return [self.guards[origin]] if origin in self.guards else []

    def integer(self, variable: int) -> cp_model.IntVar:
        """The variable as CP-SAT's, with the same values."""
        if variable not in self._integers:
            values, table = self.domains[variable].tolist(), self.tables.get(variable)
            # CP-SAT calls an empty domain an invalid model. A table that is off needs a row of its own,
            # which no other takes.
            if not values or (table and table.origin in self.guards):
                values.append(-1 - variable)
            self._integers[variable] = self.cp.new_int_var_from_domain(
                cp_model.Domain.from_values(values), ""
            )
            if table and not getattr(self._table_encoding, "ROW_VARIABLES", False):
                self._add_table(table, encoding("cpsat", "tables", "allowed"))
        return self._integers[variable]

    def literal(self, literal: Literal) -> cp_model.LiteralT:
        domain = self.domains[literal.variable]
        values = domain[shared_places(domain, literal.values)]
        if len(values) in (0, len(domain)):
            return self._true if (len(values) > 0) == literal.positive else ~self._true
        if (key := (literal.variable, values.tobytes())) not in self._literals:
            inside, variable = cp_model.Domain.from_values(values.tolist()), self.integer(literal.variable)
            holds = self._literals[key] = self.cp.new_bool_var("")
            self.cp.add_linear_expression_in_domain(variable, inside).only_enforce_if(holds)
            self.cp.add_linear_expression_in_domain(variable, inside.complement()).only_enforce_if(~holds)
        return self._literals[key] if literal.positive else ~self._literals[key]

    def weight(self, term: Term) -> cp_model.LinearExpr:
        domain = self.domains[term.variable]
        weights = term.weights[domain]
        steps, counts = np.unique(weights, return_counts=True)
        usual = int(steps[counts.argmax()]) if len(steps) else 0  # the weight of most values needs no literal
        others = [step for step in steps.tolist() if step != usual]
        flags = [self.literal(Literal(term.variable, domain[weights == step])) for step in others]
        return cp_model.LinearExpr.weighted_sum(
            [self._true, *flags], [usual, *(step - usual for step in others)]
        )

    def add(self, constraint: Constraint) -> None:
        guard = self._guard(constraint.origin)
        if isinstance(constraint, Table):
            self._add_table(constraint, self._table_encoding)
        elif isinstance(constraint, Distinct):
            self._examiner.distincts.append(constraint)
            self._unique_encoding.encode(self, constraint, guard)
        elif isinstance(constraint, Clause):
            literals = [self.literal(each) for each in constraint.literals]
            if not any(each is self._true for each in literals):
                self.cp.add_bool_or(literals).only_enforce_if(guard)
        else:
            lower = cp_model.INT_MIN if constraint.lower is None else _in_range(constraint.lower)
            upper = cp_model.INT_MAX if constraint.upper is None else _in_range(constraint.upper)
            weights = cp_model.LinearExpr.sum([self.weight(term) for term in constraint.terms])
            self.cp.add_linear_constraint(weights, lower, upper).only_enforce_if(guard)

    def _add_table(self, table: Table, module: ModuleType) -> None:
        if len(self.domains[table.row]):
            module.encode(self, table, self._guard(table.origin))
        else:
            self.cp.add_bool_or([]).only_enforce_if(self._guard(table.origin))

    def decode(self, values: Sequence[int]) -> Solution:
        """The solution that CP-SAT's values stand for; -1 for the row of a table that is off."""
        solution = np.full(len(self.domains), -1, np.intp)
        solution[list(self._integers)] = [values[each.index] for each in self._integers.values()]
        for row, table in self.tables.items():
            if table.origin in self.guards and not values[self.guards[table.origin].index]:
                solution[row] = -1
            elif row not in self._integers:
                live = self.domains[row]
                spelt = live[(table.rows[live] == solution[list(table.scope)]).all(axis=1)]
                solution[row] = spelt[0] if len(spelt) else -1
        return solution

    def refine(self, solution: Solution, off: Collection[Origin] = ()) -> bool:
        """Adds what a lazy encoding left out and `solution` breaks. False if it breaks nothing."""
        broken = self._examiner.repeats(solution, off)
        for distinct, clashes in broken:
            self._unique_encoding.refine(self, distinct, self._guard(distinct.origin), clashes)
        return bool(broken)


def _in_range(limit: int) -> int:
    """A user's limit may be past CP-SAT's 64 bits, which no sum comes near."""
    return max(-_FARTHEST_LIMIT, min(limit, _FARTHEST_LIMIT))
