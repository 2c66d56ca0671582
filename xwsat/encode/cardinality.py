"""At most one, and at most k, of some literals: by xwsat's own clauses, or by an encoder of PySAT's."""

from functools import cache

import numpy as np

from xwsat.encode.cnf import Cnf
from xwsat.model.constraints import Ints

# Beyond this many literals, a sequential counter. With `auto` an alphabet needs no auxiliary variables;
# `compact` takes whichever has fewer clauses.
_PAIRWISE_UP_TO = {"auto": 40, "compact": 5}


def at_most_one(cnf: Cnf, literals: Ints, encoder: str = "auto") -> None:
    at_most_one_a_row(cnf, literals[None], encoder)


def at_most_one_a_row(cnf: Cnf, literals: Ints, encoder: str = "compact") -> None:
    if cnf.keeps_at_most_one(literals):
        return
    if encoder in _PAIRWISE_UP_TO:
        (_pairwise if literals.shape[1] <= _PAIRWISE_UP_TO[encoder] else _counter)(cnf, literals)
    else:
        for row in literals.tolist():
            at_most(cnf, row, 1, encoder)


@cache
def _pairs(count: int) -> tuple[Ints, ...]:
    return np.triu_indices(count, 1)


def _pairwise(cnf: Cnf, literals: Ints) -> None:
    first, second = _pairs(literals.shape[-1])
    cnf.imply(literals[..., first], -literals[..., second])


def _counter(cnf: Cnf, literals: Ints) -> None:
    """Sinz, "Towards an optimal CNF encoding of Boolean cardinality constraints", CP 2005."""
    earlier = literals[..., :-1]
    seen = cnf.new(earlier.size).reshape(earlier.shape)
    cnf.imply(earlier, seen)
    cnf.imply(seen[..., :-1], seen[..., 1:])
    cnf.imply(seen, -literals[..., 1:])


def at_most(cnf: Cnf, literals: list[int], bound: int, encoder: str) -> None:
    """By the encoder that `pysat.card.EncType` calls so."""
    if bound < 0:
        cnf.add([])
    elif bound < len(literals):
        clauses, auxiliaries = _template(len(literals), bound, encoder)
        renamed = [0, *literals, *cnf.new(auxiliaries).tolist()]
        cnf.add_lists([[renamed[x] if x > 0 else -renamed[-x] for x in clause] for clause in clauses])


@cache
def _template(count: int, bound: int, encoder: str) -> tuple[list[list[int]], int]:
    """The clauses over the variables 1 to `count`, and how many more variables they use."""
    from pysat.card import CardEnc, EncType

    made = CardEnc.atmost(list(range(1, count + 1)), bound, encoding=getattr(EncType, encoder))
    return made.clauses, max(abs(x) for clause in [[count], *made.clauses] for x in clause) - count
