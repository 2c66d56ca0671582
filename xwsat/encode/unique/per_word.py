"""An at-most-one for each key, over the members that could take it.

After Gent and Nightingale, "A new encoding of AllDifferent into SAT", ModRef 2004, with a sequential counter
in place of their ladder. Unit propagation removes a taken key from every other member.
"""

import numpy as np

from xwsat.encode.cardinality import at_most_one_a_row
from xwsat.encode.formula import Formula
from xwsat.model.constraints import Distinct, Ints


def encode(formula: Formula, distinct: Distinct) -> None:
    if len(distinct.variables) < 2:
        return
    takers = [_takers(formula, distinct, member) for member in range(len(distinct.variables))]
    keys, literals = (np.concatenate(part) for part in zip(*takers, strict=True))
    literals = literals[keys.argsort(kind="stable")]
    _, counts = np.unique(keys, return_counts=True)
    starts = counts.cumsum() - counts
    for count in np.unique(counts[counts > 1]).tolist():
        at_most_one_a_row(formula.cnf, literals[starts[counts == count, None] + np.arange(count)])


def _takers(formula: Formula, distinct: Distinct, member: int) -> tuple[Ints, Ints]:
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
