"""At most one of some literals holds."""

from functools import cache

import numpy as np

from xwsat.encode.cnf import Cnf
from xwsat.model.constraints import Ints

# An alphabet stays below this, so that letters need no auxiliary variables.
PAIRWISE_UP_TO = 40


@cache
def _pairs(count: int) -> Ints:
    return np.column_stack(np.triu_indices(count, 1))


def at_most_one(cnf: Cnf, literals: Ints) -> None:
    """Pairwise for a few literals, else the sequential counter of Sinz (2005)."""
    if len(literals) <= PAIRWISE_UP_TO:
        cnf.add_rows(-literals[_pairs(len(literals))])
        return
    seen = cnf.new(len(literals) - 1)
    cnf.imply(literals[:-1], seen)
    cnf.imply(seen[:-1], seen[1:])
    cnf.imply(seen, -literals[1:])
