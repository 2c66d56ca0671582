"""Counts a cube's solutions with no solver, since a solver lists only a few thousand a second.

The kernels count by themselves if they see every constraint. Otherwise they list the solutions of the tables,
and a sieve tests those.
"""

from xwsat.model.model import Domains
from xwsat.search import tuning
from xwsat.search.effort import Meter
from xwsat.search.exact.cube import Cube
from xwsat.search.exact.sieve import Sieve, can_sift
from xwsat.search.exact.splitter import Splitter
from xwsat.search.kernels import memory as codes

_NO_LEAVES = -1  # no cube has so few spare rows, so none is handed over for being small


def can_tally(splitter: Splitter) -> bool:
    return splitter.branches_on_outputs and can_sift(splitter.graph, splitter.unseen)


class Tallier:
    def __init__(self, splitter: Splitter, domains: Domains, meter: Meter) -> None:
        self._splitter = splitter
        self._meter = meter
        self._sieve = Sieve(splitter.graph, domains, splitter.unseen) if splitter.unseen else None
        self.example: Cube | None = None  # one that holds just the first solution to pass the sieve

    def count(self, cube: Cube, effort: float) -> tuple[int, int]:
        """Searches until about `effort` is spent. Returns the splitter's status, and the solutions met.

        SMALL is a cube in which the outputs are decided and other variables are not, which takes a solver.
        """
        self._splitter.enter(cube, codes.LISTING if self._sieve else codes.COUNTING)
        # Entering is not held against the turn, or a deep cube would never get any further.
        limit = self._splitter.effort + effort
        count = 0
        while True:
            status = self._splitter.advance(_NO_LEAVES, limit - self._meter.effort - self._splitter.effort)
            if not self._sieve:
                return status, self._splitter.tally
            paused_for_room = status == codes.PAUSED and self._splitter.is_full
            count += self._sift(self._sieve)
            if not paused_for_room or self._meter.effort + self._splitter.effort >= limit:
                return status, count

    def _sift(self, sieve: Sieve) -> int:
        weights, rows = self._splitter.take_listed()
        if not len(weights):
            return 0
        self._meter.effort += (len(weights) + tuning.ROWS_A_CALL) * sieve.reads * tuning.SIFTED_CELL_EFFORT
        passing = sieve.passes(rows)
        if self.example is None and passing.any():
            self.example = self._cube_of([int(each[passing.argmax()]) for each in rows])
        return int(weights[passing].sum())

    def _cube_of(self, rows: list[int]) -> Cube:
        values: dict[int, int] = {}
        for table, row in zip(self._splitter.graph.tables, rows, strict=True):
            values.update(zip(table.scope, table.rows[row].tolist(), strict=True))
        return Cube(limits=tuple((variable, 1 << value) for variable, value in values.items()))
