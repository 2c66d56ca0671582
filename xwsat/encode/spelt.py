"""A row variable that has no literals of its own: the letters of its table say which row is taken.

A row is given a literal only when a constraint names it, so that a few theme words cost a few clauses.

A table may be cut down to the columns that something else depends on. Rows that agree there are twins, and
the solver chooses between twins only once they are named. If it takes no named one, an unnamed one is
taken: the best by the prior. So twins remain different rows. When a letter that was cut off is asked for,
the whole table is encoded after all.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from xwsat.encode.arrays import row_keys
from xwsat.encode.cardinality import at_most_one
from xwsat.encode.cnf import FALSE, Truth
from xwsat.encode.variables import define_all_of
from xwsat.model.constraints import Ints, Solution, Table

if TYPE_CHECKING:
    from xwsat.encode.formula import Formula

MOST_TWINS_NAMED = 500  # at once; for more, the whole table is cheaper


class SpeltRow:
    def __init__(self, formula: "Formula", table: Table, places: Ints, columns: Sequence[int]) -> None:
        self._formula, self.table = formula, table
        self._domain = formula.domains[table.row]
        self._places = places
        self._named = np.zeros(len(self._domain), np.int32)
        self._keep(columns)

    @property
    def cut(self) -> bool:
        return len(self._columns) < len(self.table.scope)

    def _keep(self, columns: Sequence[int]) -> None:
        self._columns = list(columns)
        self._scope = tuple(self.table.scope[column] for column in columns)
        possible = np.flatnonzero((self._places >= 0).all(axis=1))
        keys = row_keys(self._places[possible][:, self._columns])
        order = keys.argsort(kind="stable")
        self._sorted, keys = possible[order], keys[order]
        first = np.ones(len(keys), bool)
        first[1:] = keys[1:] != keys[:-1]
        self._keys, self._bounds = keys[first], np.append(first.nonzero()[0], len(keys))
        self._group = np.full(len(self._domain), -1)  # twins are in one group
        self._group[self._sorted] = first.cumsum() - 1

    def _twins(self, group: int) -> Ints:
        return self._sorted[self._bounds[group] : self._bounds[group + 1]]

    def encode(self) -> None:
        with self._formula.under(self.table.origin):
            self._formula.relate(self._scope, self._places[self._sorted[self._bounds[:-1]]][:, self._columns])

    def uncut(self) -> None:
        if self.cut:
            self._keep(range(len(self.table.scope)))
            self._formula.declare_letters(self._scope)
            self.encode()
            self._define(self._named.nonzero()[0])

    def literals(self, places: Ints) -> Ints:
        if len(fresh := np.unique(places[self._named[places] == 0])):
            if len(fresh) > MOST_TWINS_NAMED:
                self.uncut()
            self._named[fresh] = self._formula.cnf.new(len(fresh))
            self._define(fresh)
        return self._named[places]

    def _define(self, places: Ints) -> None:
        formula, cnf = self._formula, self._formula.cnf
        impossible = self._group[places] < 0
        with formula.under(self.table.origin):
            cnf.imply(self._named[places[impossible]], np.array(FALSE))
            places = places[~impossible]
            letters = formula.letters.spell(self._scope, self._places[places][:, self._columns])
            if not self.cut:
                define_all_of(cnf, self._named[places], letters)
                return
            cnf.imply(self._named[places, None], letters)
            for group, row in zip(*np.unique(self._group[places], return_index=True), strict=True):
                names = self._named[self._twins(group)]
                at_most_one(cnf, names[names != 0], "compact")
                if names.all():
                    cnf.add([*(-letters[row]).tolist(), *names.tolist()])

    def decode(self, true: Truth, solution: Solution) -> None:
        """Completes a solution that has the letters: with the row, and the letters that were cut off."""
        key = row_keys(self._formula.letters.places(self._scope, solution[None, list(self._scope)]))[0]
        group = int(self._keys.searchsorted(key))
        if group == len(self._keys) or self._keys[group] != key:
            return  # only a faulty encoding gets here, and the verifier will say so
        twins = self._twins(group)
        if len(twins) > 1:
            names = self._named[twins]
            twins = twins[true[names]] if true[names].any() else twins[names == 0]
        rows, prior = self._domain[twins], self._formula.model.priors.get(self.table.row)
        solution[self.table.row] = row = rows[0 if prior is None else prior[rows].argmax()]
        solution[list(self.table.scope)] = self.table.rows[row]
