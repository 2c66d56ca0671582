"""The ways in which CNF literals stand for one variable of the model.

A place is an index into the variable's domain. `literals` gives for each place a literal that is true exactly
when the variable takes it.
"""

import numpy as np

from xwsat.encode.cnf import Cnf
from xwsat.model.constraints import Ints


class OneHot:
    """A literal for each value."""

    def __init__(self, literals: Ints) -> None:
        self.spelling = literals[:, None]  # for each place, the literals that together say it is taken
        self._literals = literals

    def literals(self, places: Ints) -> Ints:
        return self._literals[places]


class Bits:
    """The place in binary. A value gets a literal of its own only when one is asked for."""

    def __init__(self, cnf: Cnf, count: int, width: int, random: "np.random.Generator | None") -> None:
        self._cnf, bits = cnf, cnf.new(width)
        ones = np.arange(1 << width)[:, None] >> np.arange(width) & 1
        codes = np.where(ones, bits, -bits)
        cnf.add_rows(-codes[count:])
        self.spelling = random.permutation(codes[:count]) if random else codes[:count]
        self._named = np.zeros(count, np.int32)

    def literals(self, places: Ints) -> Ints:
        if len(fresh := np.unique(places[self._named[places] == 0])):
            self._named[fresh] = self._cnf.new(len(fresh))
            with self._cnf.guarded(None):
                define_all_of(self._cnf, self._named[fresh], self.spelling[fresh])
        return self._named[places]


def define_all_of(cnf: Cnf, names: Ints, parts: Ints) -> None:
    """Each name is true exactly when all of its row of `parts` is."""
    cnf.imply(names[:, None], parts)
    cnf.add_rows(np.column_stack([-parts, names]))
