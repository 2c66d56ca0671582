"""An at-most-one for each key, over the members that could take it.

This is the direct encoding of all-different (Gent and Nightingale, 2004), with the sequential counter of
Sinz (2005) for a key that many could take. Unit propagation removes a taken key from every other member.
"""

from typing import TYPE_CHECKING

import numpy as np

from xwsat.encode.cnf import Cnf
from xwsat.model.constraints import Distinct, Ints

if TYPE_CHECKING:
    from xwsat.encode.formula import Formula

PAIRWISE_UP_TO = 5  # beyond it the counter has fewer clauses


def encode(formula: "Formula", distinct: Distinct) -> None:
    if len(distinct.variables) < 2:
        return
    takers = [_takers(formula, distinct, member) for member in range(len(distinct.variables))]
    keys, literals = (np.concatenate(part) for part in zip(*takers, strict=True))
    literals = literals[keys.argsort(kind="stable")]
    _, counts = np.unique(keys, return_counts=True)
    starts = counts.cumsum() - counts
    for count in np.unique(counts[counts > 1]).tolist():
        _at_most_one_a_row(formula.cnf, literals[starts[counts == count, None] + np.arange(count)])


def _takers(formula: "Formula", distinct: Distinct, member: int) -> tuple[Ints, Ints]:
    """The keys that the member could take, and for each a literal that is true if it does."""
    variable = distinct.variables[member]
    domain, values = formula.domains[variable], formula.values(variable)
    if distinct.keys is None:
        return domain, values
    held = distinct.keys_of(member, domain)
    value, column = np.nonzero(held >= 0)
    keys, key = np.unique(held[value, column], return_inverse=True)
    takes = formula.cnf.new(len(keys))
    formula.cnf.imply(values[value], takes[key])
    return keys, takes


def _at_most_one_a_row(cnf: Cnf, literals: Ints) -> None:
    rows, count = literals.shape
    if count <= PAIRWISE_UP_TO:
        first, second = np.triu_indices(count, 1)
        cnf.imply(literals[:, first], -literals[:, second])
        return
    seen = cnf.new(rows * (count - 1)).reshape(rows, count - 1)
    cnf.imply(literals[:, :-1], seen)
    cnf.imply(seen[:, :-1], seen[:, 1:])
    cnf.imply(seen, -literals[:, 1:])
