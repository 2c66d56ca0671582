"""A model as a CP-SAT model, with each table as a list of allowed assignments."""

from collections.abc import Collection

import numpy as np
from ortools.sat.python import cp_model

from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Clause, Constraint, Distinct, Ints, Linear, Literal, Origin, Table, Term
from xwsat.model.model import Domains, Model


class Program:
    """The CP-SAT counterpart of `Formula`."""

    def __init__(
        self, model: Model, domains: Domains, recipe: Recipe, guarded: Collection[Origin] = ()
    ) -> None:
        self.model, self.domains, self.recipe = model, domains, recipe
        self.cp = cp_model.CpModel()
        self.guards = {origin: self.cp.new_bool_var("") for origin in guarded}
        self.variables = [self._integer(domain) for domain in domains]
        for constraint in model.constraints:
            self.add(constraint)

    def _integer(self, values: Ints) -> cp_model.IntVar:
        # CP-SAT calls an empty domain an invalid model; -1 is in no table.
        return self.cp.new_int_var_from_domain(cp_model.Domain.from_values(values.tolist() or [-1]), "")

    def literal(self, literal: Literal) -> cp_model.LiteralT:
        inside = cp_model.Domain.from_values(np.intersect1d(literal.values, self.domains[literal.variable]))
        holds, variable = self.cp.new_bool_var(""), self.variables[literal.variable]
        self.cp.add_linear_expression_in_domain(variable, inside).only_enforce_if(holds)
        self.cp.add_linear_expression_in_domain(variable, inside.complement()).only_enforce_if(~holds)
        return holds if literal.positive else ~holds

    def weight(self, term: Term) -> cp_model.LinearExpr:
        domain = self.domains[term.variable]
        weights = term.weights[domain]
        steps = np.unique(weights).tolist()
        flags = [self.literal(Literal(term.variable, domain[weights == step])) for step in steps]
        return cp_model.LinearExpr.weighted_sum(flags, steps)

    def add(self, constraint: Constraint) -> None:
        guard = [self.guards[constraint.origin]] if constraint.origin in self.guards else []
        if isinstance(constraint, Table):
            live = self.domains[constraint.row]
            tuples = np.column_stack([live, constraint.rows[live]]).tolist()
            scope = [self.variables[variable] for variable in constraint.variables]
            self.cp.add_allowed_assignments(scope, tuples).only_enforce_if(guard)
        elif isinstance(constraint, Distinct):
            self._distinct(constraint, guard)
        elif isinstance(constraint, Clause):
            self.cp.add_bool_or([self.literal(each) for each in constraint.literals]).only_enforce_if(guard)
        elif isinstance(constraint, Linear):
            lower = cp_model.INT_MIN if constraint.lower is None else constraint.lower
            upper = cp_model.INT_MAX if constraint.upper is None else constraint.upper
            weights = cp_model.LinearExpr.sum([self.weight(term) for term in constraint.terms])
            self.cp.add_linear_constraint(weights, lower, upper).only_enforce_if(guard)

    def _distinct(self, distinct: Distinct, guard: list[cp_model.IntVar]) -> None:
        takers: dict[int, dict[int, list[int]]] = {}
        for member, variable in enumerate(distinct.variables):
            domain = self.domains[variable]
            for value, keys in zip(domain.tolist(), distinct.keys_of(member, domain).tolist(), strict=True):
                for key in keys:
                    takers.setdefault(key, {}).setdefault(variable, []).append(value)
        for key, values in takers.items():
            if key >= 0 and len(values) > 1:
                flags = [self.literal(Literal.of(*taker)) for taker in values.items()]
                self.cp.add(cp_model.LinearExpr.sum(flags) <= 1).only_enforce_if(guard)
