"""An upper bound on the objective, by dual decomposition.

Each table picks its best row alone, and the bound is the sum. Weight may be moved between a table and the
variables of its scope without changing any solution's sum, and is moved so that crossing tables come to
agree, which lowers the bound (max-product linear programming; Globerson and Jaakkola, NIPS 2007). A row
that would take the bound below the goal is dropped, and so is one that crosses nothing. Constraints other
than tables are left out, so this is a relaxation.

Weights are whole numbers of a small unit, held as floats so that -inf can mark a value that has gone. All
sums are exact.
"""

import copy
import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xwsat.model.constraints import Floats, Ints, Solution, Table
from xwsat.model.model import Domains, Model
from xwsat.search import tuning
from xwsat.search.effort import Meter
from xwsat.search.graph import Graph

_EXACT_UP_TO = 1 << 50
_MOST_UNITS = 1024  # to a point of the objective
_GONE = -np.inf


class _Rows(NamedTuple):
    """What is left of one table."""

    live: Ints
    cells: Ints  # for each column and live row, its index into the flat `moved`
    weights: Floats  # the objective's own
    moved: Floats  # the weight that the table has taken from each value of each column
    top: float  # the weight of its best row, with what it has taken
    pick: int  # that row

    @classmethod
    def of(cls, table: Table, live: Ints, weights: Floats, width: int) -> "_Rows":
        arity = len(table.scope)
        offsets = (np.arange(arity) * width).astype(np.min_scalar_type(arity * width))
        cells = np.ascontiguousarray(table.rows.take(live, axis=0).T) + offsets[:, None]
        return cls(live, cells, weights, np.zeros((arity, width)), weights.max(), live[0])

    def only(self, kept: Ints) -> "_Rows":
        cells = self.cells.take(kept, axis=1)
        return _Rows(self.live[kept], cells, self.weights[kept], self.moved, self.top, self.pick)


class Dual:
    """The bound over some domains. Copies share every array but `gains`, and so never write to them."""

    def __init__(self, model: Model, domains: Domains) -> None:
        graph = Graph(model)
        self.meter = Meter()  # its copies share it
        self._priors = model.priors
        self._tables = graph.tables
        self._table_of = graph.of_row
        self._columns_of = graph.on
        self._scopes = [np.array(table.scope, np.intp) for table in graph.tables]
        self._crossed = [
            np.array([len(graph.on[each]) > 1 for each in table.scope]) for table in graph.tables
        ]
        largest_sum = sum(int(np.abs(term.weights).max(initial=0)) for term in model.objective)
        self._units = max(1, min(_MOST_UNITS, _EXACT_UP_TO // (largest_sum + 1)))
        # For each variable that names no row: what each value still weighs, less what its best value does.
        self.gains = self._weights_of_values(model, domains)
        tops = self.gains.max(axis=1)
        self.gains -= tops[:, None]
        weights = self._weights_of_rows(model, domains)
        self._rows = [
            _Rows.of(table, domains[table.row], weights[table.row], self.gains.shape[1])
            for table in graph.tables
        ]
        self._sum = float(tops.sum() + sum(rows.top for rows in self._rows))
        self.wake()

    def _weights_of_values(self, model: Model, domains: Domains) -> Floats:
        variables = [variable for variable in range(len(domains)) if variable not in self._table_of]
        width = max((model.sizes[variable] for variable in variables), default=1)
        weights = np.full((len(domains), width), _GONE)
        weights[list(self._table_of), 0] = 0  # a row variable's line adds nothing
        for variable in variables:
            weights[variable, domains[variable]] = 0
        for term in model.objective:
            if term.variable not in self._table_of:
                weights[term.variable, : len(term.weights)] += term.weights * float(self._units)
        return weights

    def _weights_of_rows(self, model: Model, domains: Domains) -> dict[int, Floats]:
        weights: dict[int, Floats] = {row: np.zeros(len(domains[row])) for row in self._table_of}
        for term in model.objective:
            if term.variable in weights:
                weights[term.variable] += term.weights[domains[term.variable]] * float(self._units)
        return weights

    @property
    def bound(self) -> int:
        return math.floor(self._sum) // self._units

    @property
    def size(self) -> int:
        """The live rows."""
        return sum(len(rows.live) for rows in self._rows)

    def copy(self) -> "Dual":
        other = copy.copy(self)
        other.gains = self.gains.copy()
        other._rows = self._rows.copy()
        other._due = self._due.copy()
        return other

    def domain(self, variable: int) -> Ints:
        if variable in self._table_of:
            return self._rows[self._table_of[variable]].live
        return np.flatnonzero(self.gains[variable] > _GONE)

    def domains(self) -> Domains:
        return [self.domain(variable) for variable in range(len(self.gains))]

    def restrict(self, variable: int, value: int, equal: bool) -> None:
        """Holds the variable to the value, or keeps it from it. Some value must be left."""
        if variable in self._table_of:
            index = self._table_of[variable]
            rows = self._rows[index]
            self._rows[index] = rows.only(np.flatnonzero((rows.live == value) == equal))
            self._due.add(index)
            return
        gains = self.gains[variable]
        gains[(np.arange(len(gains)) == value) != equal] = _GONE
        top = gains.max()
        self._sum += top
        gains -= top
        self._due.update(index for index, _ in self._columns_of.get(variable, ()))

    def wake(self) -> None:
        """Makes every table due for an update, since a higher goal may drop rows from any."""
        self._due = set(range(len(self._tables)))

    def tighten(self, goal: int, sweeps: int) -> bool:
        """Updates each table up to `sweeps` times. False if no solution reaches `goal`."""
        least = float(goal * self._units)
        for _ in range(sweeps):
            slack_before = self._sum - least
            size_before = self.size
            for index in sorted(self._due, key=lambda index: len(self._rows[index].live)):
                if not self._update(index, least):
                    return False
            slack_stays = self._sum - least > tuning.DUAL_SLACK_KEPT * slack_before - 1
            if slack_stays and self.size > tuning.DUAL_ROWS_KEPT * size_before:
                break
        return self._sum >= least

    def _update(self, index: int, least: float) -> bool:
        """The table takes all its variables' weight, drops rows that fall short, and hands weight back."""
        self._due.remove(index)
        rows = self._rows[index]
        scope = self._scopes[index]
        self.meter.effort += (rows.cells.size + tuning.DUAL_CALL_CELLS) * tuning.DUAL_CELL_EFFORT
        before = self.gains[scope]
        taken = before + rows.moved
        cells = rows.cells.astype(np.intp)
        weights = taken.take(cells).sum(axis=0) + rows.weights
        top = weights.max()
        self._sum += top - rows.top
        if self._sum < least:
            return False
        weights -= top
        kept = (weights >= least - self._sum).nonzero()[0]
        if len(kept) < len(weights):
            rows = rows.only(kept)
            cells = cells.take(kept, axis=1)
            weights = weights[kept]
        best_with_value = np.full(taken.shape, _GONE)
        np.maximum.at(best_with_value.ravel(), cells.ravel(), np.concatenate([weights] * len(scope)))
        alive = best_with_value > _GONE
        handed_back = self._shared_out(index, best_with_value, alive)
        self.gains[scope] = np.where(alive, handed_back, _GONE)
        pick = self._likeliest(index, rows.live[weights == 0])
        moved = np.where(alive, taken - handed_back, 0)
        self._rows[index] = _Rows(rows.live, rows.cells, rows.weights, moved, top, pick)
        self._wake_neighbours(index, narrowed=(alive != (before > _GONE)).any(axis=1).tolist())
        return True

    def _shared_out(self, index: int, best_with_value: Floats, alive: NDArray[np.bool_]) -> Floats:
        """Each open crossing gets an equal share of what each of its values costs the table."""
        sharing = self._crossed[index] & (alive.sum(axis=1) > 1)
        costs = np.where(alive & sharing[:, None], best_with_value, 0)
        return np.asarray(np.ceil(costs / max(1, np.count_nonzero(sharing))))

    def _wake_neighbours(self, index: int, narrowed: list[bool]) -> None:
        """A crossing table is due if it has lost values, or if its pick is no longer among the best."""
        for variable, lost_values in zip(self._tables[index].scope, narrowed, strict=True):
            for other, column in self._columns_of[variable]:
                if other != index and (lost_values or self.gains[variable, self._picked(other, column)] < 0):
                    self._due.add(other)

    def _likeliest(self, index: int, tied: Ints) -> int:
        prior = self._priors.get(self._tables[index].row)
        return int(tied[0 if prior is None or len(tied) == 1 else prior[tied].argmax()])

    def _picked(self, index: int, column: int) -> int:
        return int(self._tables[index].rows[self._rows[index].pick, column])

    def guess(self) -> tuple[Solution, list[int]]:
        """Each table's best row and each variable's best value, and the variables on which they disagree.

        If there are none, the guess satisfies every table, and its sum is the bound.
        """
        solution = self.gains.argmax(axis=1)
        if not self._tables:
            return solution, []
        picks = [rows.pick for rows in self._rows]
        variables = np.concatenate(self._scopes)
        spelt = np.concatenate([table.rows[pick] for table, pick in zip(self._tables, picks, strict=True)])
        solution[list(self._table_of)] = picks
        solution[variables] = spelt  # where two tables differ, the later wins and the earlier shows it
        disputed = (solution[variables] != spelt) | (self.gains[variables, spelt] < 0)
        return solution, variables[disputed].tolist()

    def narrowest(self, variables: Iterable[int], goal: int) -> int | None:
        """The variable to split on, of those that are not fixed: it has the fewest values near its best."""
        slack = self._sum - (goal - 1) * self._units
        widths: dict[int, float] = {}
        for variable in sorted(set(variables)):
            size = len(self.domain(variable))
            if size > 1 and variable in self._table_of:
                widths[variable] = size
            elif size > 1:
                widths[variable] = np.exp(self.gains[variable] * tuning.DUAL_NEAR / slack).sum()
        return min(widths, key=widths.__getitem__, default=None)

    def favourite(self, variable: int, guess: int) -> int:
        """One of the variable's best values: `guess`, if it is one."""
        if variable in self._table_of or self.gains[variable, guess] == 0:
            return guess
        return int(self.gains[variable].argmax())
