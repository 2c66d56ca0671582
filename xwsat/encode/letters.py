"""The letters' literals, in matrices with a line a letter, so that a table is looked up in one step.

A letter is any variable that is not the row variable of a table. A place is an index into its domain.
"""

from collections.abc import Collection, Iterable, Sequence

import numpy as np

from xwsat.encode.cardinality import at_most_one, at_most_one_a_row
from xwsat.encode.cnf import FALSE, Cnf, Truth
from xwsat.encode.variables import Bits, OneHot
from xwsat.model.constraints import Ints, Table
from xwsat.model.model import Domains


class Letters:
    """Holds the letters that are in some table's scope."""

    def __init__(
        self, cnf: Cnf, sizes: Sequence[int], domains: Domains, tables: Iterable[Table], binary: bool
    ) -> None:
        self._cnf, self._domains, self._binary = cnf, domains, binary
        self.variables = sorted({variable for table in tables for variable in table.scope})
        self._line = {variable: line for line, variable in enumerate(self.variables)}
        counts = np.array([len(domains[variable]) for variable in self.variables], np.intp)
        size, widest = max((sizes[each] for each in self.variables), default=0), int(counts.max(initial=1))
        # The last column, which is place -1, stands for a value outside the domain.
        self._values = np.full((len(counts), widest + 1), -1, np.intp)
        line, place = (np.arange(widest + 1) < counts[:, None]).nonzero()
        values = np.concatenate([np.zeros(0, np.intp), *(domains[each] for each in self.variables)])
        self._values[line, place] = values
        self._places = np.full((len(counts), size), -1, np.min_scalar_type(-size - 1))
        self._places[line, values] = place
        self._depth = max(1, (widest - 1).bit_length()) if binary else 1
        self._spellings = np.full((len(counts), widest + 1, self._depth), FALSE, np.int32)

    def _lines(self, scope: Iterable[int]) -> Ints:
        return np.array([self._line[variable] for variable in scope], np.intp)

    def places(self, scope: Sequence[int], rows: Ints) -> Ints:
        """For rows of values, each value's place, or -1 if it is outside the domain."""
        return self._places[self._lines(scope), rows]

    def spell(self, scope: Sequence[int], places: Ints) -> Ints:
        """For rows of places, the literals that together say so: one a column, unless letters are binary."""
        return self._spellings[self._lines(scope), places].reshape(len(places), len(scope) * self._depth)

    def offered(self, scope: Sequence[int]) -> Ints:
        """For each letter, unless they are binary, its literals by place; FALSE where it has none."""
        return self._spellings[self._lines(scope), :, 0]

    def declare_used(self, tables: Iterable[tuple[Table, Ints]], skip: Collection[int], encoder: str) -> None:
        """Gives literals only to the places that these rows use; a short table uses few.

        At most one of a letter's is true. A chosen row makes one true, and none stands for any other value.
        """
        used = np.zeros(self._values.shape, bool)
        for table, places in tables:
            used[self._lines(table.scope), places] = True
        used[:, -1] = used[self._lines(skip)] = False
        counts = used.sum(axis=1)
        self._spellings[used, 0] = literals = self._cnf.new(int(counts.sum()))
        starts = counts.cumsum() - counts
        for count in sorted(set(counts.tolist()) - {0, 1}):
            at_most_one_a_row(self._cnf, literals[starts[counts == count, None] + np.arange(count)], encoder)

    def declare(self, variable: int, encoder: str, random: "np.random.Generator | None") -> OneHot | Bits:
        """Gives a literal to each value that has none yet, and makes exactly one of them true."""
        cnf, count = self._cnf, len(self._domains[variable])
        spelling = np.full((count, 1), FALSE, np.int32)
        if variable in self._line:
            spelling = self._spellings[self._line[variable], :count]
            if self._binary:
                bits = Bits(cnf, count, self._depth, random)
                spelling[:] = bits.spelling
                return bits
        literals = spelling[:, 0]
        fresh = cnf.new(int(np.count_nonzero(literals == FALSE)))
        literals[literals == FALSE] = random.permutation(fresh) if random else fresh
        cnf.add(literals.tolist())
        if len(fresh):
            at_most_one(cnf, literals, encoder)
        return OneHot(literals)

    def decode(self, true: Truth) -> Ints:
        """The value of each of `variables`: where no literal is true, the first that has none."""
        rank = 2 * true[self._spellings].all(axis=2) + (self._spellings[:, :, 0] == FALSE)
        values: Ints = self._values[np.arange(len(rank)), rank.argmax(axis=1)]
        return values
