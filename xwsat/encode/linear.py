"""A weighted sum within limits, as a generalized totalizer (Joshi, Martins and Manquinho, CP 2015).

A variable takes one value at a time, so each leaf of the tree is a whole term.
"""

from typing import TYPE_CHECKING

import numpy as np

from xwsat.encode.cnf import TRUE, Cnf
from xwsat.model.constraints import Linear

if TYPE_CHECKING:
    from xwsat.encode.formula import Formula

Sums = dict[int, int]  # for each sum, a literal that is true if the terms reach exactly that sum


def encode(formula: "Formula", constraint: Linear) -> None:
    if constraint.upper is not None:
        _at_most(formula, constraint, 1, constraint.upper)
    if constraint.lower is not None:
        _at_most(formula, constraint, -1, -constraint.lower)


def _at_most(formula: "Formula", constraint: Linear, sign: int, limit: int) -> None:
    nodes: list[Sums] = [{0: TRUE}]
    for term in constraint.terms:
        weights = sign * term.weights[formula.domains[term.variable]].astype(np.int64)
        if len(weights):
            least, values = int(weights.min()), formula.values(term.variable)
            limit -= least
            steps = np.unique(weights)[1:].tolist()
            nodes.append({0: TRUE} | {w - least: formula.any_of(values[weights == w]) for w in steps})
    while len(nodes) > 1:
        nodes = [*nodes[2:], _merge(formula.cnf, nodes[0], nodes[1], limit)]
    if limit < 0:
        formula.cnf.add([])


def _merge(cnf: Cnf, left: Sums, right: Sums, limit: int) -> Sums:
    sums = {0: TRUE}
    for a, has_a in left.items():
        for b, has_b in right.items():
            premise = [-has for has in (has_a, has_b) if has != TRUE]
            if a + b > limit:
                cnf.add(premise)
            elif a + b:
                if a + b not in sums:
                    sums[a + b] = cnf.new_one()
                cnf.add([*premise, sums[a + b]])
    return sums
