"""A row variable that has no literals of its own: the letters of its table say which row is taken.

A row is given a literal only when a constraint names it, so that a few theme words cost a few clauses.

A table may be projected onto the columns that something else depends on. Rows that agree there form a class,
and the solver chooses within a class only among the rows that are named. If it takes none of those, an
unnamed one is taken: the best by the prior. So the rows of a class remain different. When a letter that was
projected out is asked for, the whole table is encoded after all.
"""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from xwsat.encode.arrays import row_keys
from xwsat.encode.cardinality import at_most_one
from xwsat.encode.cnf import FALSE, Cnf, Truth
from xwsat.encode.letters import Letters
from xwsat.encode.variables import define_all_of
from xwsat.model.constraints import Floats, Ints, Solution, Table

MOST_ROWS_NAMED = 500  # at once; for more, the whole table is cheaper


class Owner(NamedTuple):
    """What an implicit row needs of its formula."""

    cnf: Cnf
    letters: Letters
    declare_letters: Callable[[Sequence[int]], None]
    relate: Callable[[tuple[int, ...], Ints], None]


class ImplicitRow:
    def __init__(
        self,
        owner: Owner,
        table: Table,
        domain: Ints,
        places: Ints,
        columns: Sequence[int],
        guard: int | None,
    ) -> None:
        self._owner, self.table, self._guard = owner, table, guard
        self._domain, self._places = domain, places
        self._named = np.zeros(len(domain), np.int32)
        self._project(columns)

    @property
    def projected(self) -> bool:
        return len(self._columns) < len(self.table.scope)

    def _project(self, columns: Sequence[int]) -> None:
        self._columns = list(columns)
        self._scope = tuple(self.table.scope[column] for column in columns)
        possible = np.flatnonzero((self._places >= 0).all(axis=1))
        keys = row_keys(self._places[possible][:, self._columns])
        order = keys.argsort(kind="stable")
        self._sorted, keys = possible[order], keys[order]
        first = np.ones(len(keys), bool)
        first[1:] = keys[1:] != keys[:-1]
        self._keys, self._bounds = keys[first], np.append(first.nonzero()[0], len(keys))
        self._group = np.full(len(self._domain), -1)  # the class of each row
        self._group[self._sorted] = first.cumsum() - 1

    def _class_rows(self, group: int) -> Ints:
        return self._sorted[self._bounds[group] : self._bounds[group + 1]]

    def encode(self) -> None:
        with self._owner.cnf.guarded(self._guard):
            self._owner.relate(self._scope, self._places[self._sorted[self._bounds[:-1]]][:, self._columns])

    def unproject(self) -> None:
        if self.projected:
            self._project(range(len(self.table.scope)))
            self._owner.declare_letters(self._scope)
            self.encode()
            self._define(self._named.nonzero()[0])

    def literals(self, places: Ints) -> Ints:
        if len(fresh := np.unique(places[self._named[places] == 0])):
            if len(fresh) > MOST_ROWS_NAMED:
                self.unproject()
            self._named[fresh] = self._owner.cnf.new(len(fresh))
            self._define(fresh)
        return self._named[places]

    def _define(self, places: Ints) -> None:
        cnf = self._owner.cnf
        impossible = self._group[places] < 0
        with cnf.guarded(self._guard):
            cnf.imply(self._named[places[impossible]], np.array(FALSE))
            places = places[~impossible]
            letters = self._owner.letters.spell(self._scope, self._places[places][:, self._columns])
            if not self.projected:
                define_all_of(cnf, self._named[places], letters)
                return
            cnf.imply(self._named[places, None], letters)
            for group, row in zip(*np.unique(self._group[places], return_index=True), strict=True):
                names = self._named[self._class_rows(group)]
                at_most_one(cnf, names[names != 0], "compact")
                if names.all():
                    cnf.add([*(-letters[row]).tolist(), *names.tolist()])

    def decode(self, true: Truth, solution: Solution, prior: Floats | None) -> None:
        """Completes a solution that has the letters: with the row, and the letters projected out."""
        key = row_keys(self._owner.letters.places(self._scope, solution[None, list(self._scope)]))[0]
        group = int(self._keys.searchsorted(key))
        if group == len(self._keys) or self._keys[group] != key:
            return  # only a faulty encoding gets here, and the verifier will say so
        members = self._class_rows(group)
        if len(members) > 1:
            names = self._named[members]
            members = members[true[names]] if true[names].any() else members[names == 0]
        rows = self._domain[members]
        solution[self.table.row] = row = rows[0 if prior is None else prior[rows].argmax()]
        solution[list(self.table.scope)] = self.table.rows[row]
