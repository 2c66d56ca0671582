"""A model as linear pseudo-Boolean constraints, in the OPB format of the Pseudo-Boolean Competitions.

Tables and repeats are the recipe's clauses. Each at-most-one and each sum is one constraint, with no
auxiliary variables, since that is what a pseudo-Boolean solver is for.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from xwsat.encode.cnf import FALSE, Cnf
from xwsat.encode.dimacs import Sink, comment_text
from xwsat.encode.formula import Formula
from xwsat.encode.recipe import Recipe
from xwsat.encode.soft import soft_literals
from xwsat.model.constraints import Linear, Literal
from xwsat.model.model import Domains, Model

Weighted = Iterable[tuple[int, int]]  # pairs of a weight and a literal


class PseudoBoolean:
    def __init__(self, model: Model, domains: Domains, recipe: Recipe) -> None:
        clausal = replace(model, constraints=[x for x in model.constraints if not isinstance(x, Linear)])
        self.formula = Formula(clausal, domains, recipe, cnf=Cnf(keep_at_most_ones=True))
        self._sums: list[str] = []
        for constraint in model.constraints:
            if isinstance(constraint, Linear):
                self._add(constraint)
        self._costs = [(cost, -literal) for cost, literal in soft_literals(self.formula)]

    def _add(self, constraint: Linear) -> None:
        terms = []
        for term in constraint.terms:
            domain = self.formula.domains[term.variable]
            weights = term.weights[domain]
            for weight in np.unique(weights[weights != 0]).tolist():
                terms.append(
                    (weight, self.formula.literal(Literal(term.variable, domain[weights == weight])))
                )
        if constraint.lower is not None:
            self._sums.append(_at_least(terms, constraint.lower))
        if constraint.upper is not None:
            self._sums.append(_at_least([(-weight, each) for weight, each in terms], -constraint.upper))

    @property
    def constraints(self) -> int:
        cnf = self.formula.cnf
        return cnf.clauses + sum(map(len, cnf.at_most_ones or ())) + len(self._sums)

    def write(self, file: Sink, comments: Iterable[str]) -> None:
        cnf = self.formula.cnf
        file.write(f"* #variable= {cnf.variables} #constraint= {self.constraints}\n".encode())
        file.write(comment_text(comments, "*"))
        if self.formula.model.objective:
            file.write(f"min: {_sum(self._costs)[0]} ;\n".encode())
        # Indexed by a literal. Not-x is 1 - x, so each one lowers the bound by 1.
        numbers = range(cnf.variables + 1)
        term = [*(f"+1 x{each} " for each in numbers), *(f"-1 x{each} " for each in numbers[:0:-1])]
        for chunk in cnf.stream(keep=True):
            sums = ("".join(map(term.__getitem__, dict.fromkeys(clause))) for clause in chunk)
            file.write("".join(f"{each}>= {1 - each.count('-')} ;\n" for each in sums).encode())
        for matrix in cnf.at_most_ones or ():
            file.write("".join(_at_least(((-1, x) for x in row), -1) for row in matrix.tolist()).encode())
        file.write("".join(self._sums).encode())


def _sum(terms: Weighted) -> tuple[str, int]:
    """The terms over plain variables, each named once, and the constant that this leaves out."""
    weights, constant = Counter[int](), 0
    for weight, literal in terms:
        weights[abs(literal)] += weight if literal > 0 else -weight
        constant += weight * (literal < 0)
    if not (text := " ".join(f"{weight:+} x{each}" for each, weight in weights.items() if weight)):
        return f"-1 x{-FALSE}", constant + 1  # the format has no empty sum
    return text, constant


def _at_least(terms: Weighted, bound: int) -> str:
    text, constant = _sum(terms)
    return f"{text} >= {bound - constant} ;\n"
