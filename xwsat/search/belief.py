"""Ranks the rows of tables by belief propagation.

A row's weight is its prior times, for each variable of its scope, what the other tables say of its value
there. A table's message to a variable is, for each value, the summed weight of its rows with that value,
less the part that came from the variable itself.
"""

from collections.abc import Collection, Iterable, Mapping

import numpy as np

from xwsat.model.constraints import Floats, Ints
from xwsat.model.model import Domains, Model

FLOOR = 1e-5  # of a message: no value is ruled out because a short list lacks it
SAMPLE = 800  # rows that stand for a long table in its first message
MAX_LOG_PRIOR = 25.0  # keeps weights within range whatever the scores are


class Beliefs:
    """A list of live rows for each table, and the messages that pass between the lists."""

    def __init__(self, model: Model, domains: Domains, random: "np.random.Generator") -> None:
        self.model, self.domains, self.tables = model, list(domains), model.tables
        self.sharpness = 1.0  # the power that the priors are raised to
        self.work = 0  # table cells read so far
        self._random = random
        self._scopes = [np.array(table.scope) for table in self.tables]
        variables = {variable for table in self.tables for variable in table.scope}
        self._width = max((model.sizes[variable] for variable in variables), default=0)
        self._products = np.zeros((len(domains), self._width))  # of all the messages to a variable
        for variable in variables:
            self._products[variable, domains[variable]] = 1
        self._messages = [np.ones((len(scope), self._width)) for scope in self._scopes]
        self._shared: dict[tuple[int, int], Ints] = {}
        self._shared_priors: dict[tuple[int, int, float], Floats] = {}
        self._drop_ruled_out_rows()
        self.live = [self.domains[table.row] for table in self.tables]
        self._cells: list[Ints] = [np.zeros(0, np.intp)] * len(self.tables)
        self._priors: list[Floats] = [np.zeros(0)] * len(self.tables)
        longest = max(map(len, self.live), default=0)
        self._normal = random.standard_normal(longest + 4096)

    def _drop_ruled_out_rows(self) -> None:
        for table in self.tables:
            live = self.domains[table.row]
            for column, variable in enumerate(table.scope):
                if len(self.domains[variable]) < self.model.sizes[variable]:
                    live = live[self._products[variable].astype(bool)[table.rows[:, column][live]]]
            self.domains[table.row] = live

    def narrow(
        self, keep: Mapping[int, int], around: Collection[int], cap: int, shrink: float, noise: float
    ) -> None:
        """Ranks the tables in `keep` afresh, and cuts each to that many rows, from `cap` down.

        Cutting a little at a time is what makes the lists fit each other. The tables `around` keep their
        lists, and only pass messages.
        """
        jitter = np.exp(noise * self._normal)
        for index in keep:
            self._sample(index)
        self.sweep([*keep, *around])
        for index, size in keep.items():
            self._open(index, jitter, max(cap, size))
        order = sorted([*keep, *around])
        while any(len(self.live[index]) > size for index, size in keep.items()):
            cap = int(cap * shrink)
            self.sweep(order)
            for index in order:
                self._update(index, max(cap, keep[index]) if index in keep else None)

    def sweep(self, indices: Iterable[int]) -> None:
        for index in indices:
            self._update(index, None)

    def _whole(self, index: int) -> tuple[Ints, Floats]:
        """Every row of the table's domain, as indices into its flat messages, and their priors."""
        table = self.tables[index]
        live, prior = self.domains[table.row], self.model.priors.get(table.row)
        if (key := (id(table.rows), id(live))) not in self._shared:
            cells = table.rows.take(live, axis=0).T.astype(np.intp, order="C")
            cells += np.arange(len(cells))[:, None] * self._width
            self._shared[key] = cells
        if (prior_key := (id(prior), id(live), self.sharpness)) not in self._shared_priors:
            logs = np.zeros(len(live)) if prior is None else prior[live].astype(float) * self.sharpness
            self._shared_priors[prior_key] = np.exp(np.maximum(logs - logs.max(), -MAX_LOG_PRIOR))
        return self._shared[key], self._shared_priors[prior_key]

    def _sample(self, index: int) -> None:
        cells, priors = self._whole(index)
        step = 1 + len(priors) // SAMPLE
        self._cells[index], self._priors[index] = np.ascontiguousarray(cells[:, ::step]), priors[::step]

    def _open(self, index: int, jitter: Floats, cap: int) -> None:
        cells, priors = self._whole(index)
        start = self._random.integers(len(jitter) - len(priors))
        self.live[index] = self.domains[self.tables[index].row]
        self._cells[index], self._priors[index] = cells, priors * jitter[start : start + len(priors)]
        self._update(index, cap)

    def _update(self, index: int, cap: int | None) -> None:
        scope, cells = self._scopes[index], self._cells[index]
        others = self._products[scope] / self._messages[index]
        incoming = others.ravel()
        weights = self._priors[index].copy()
        for column in cells:
            weights *= incoming.take(column, mode="wrap")  # the mode that checks least
        self.work += cells.size
        if cap is not None and len(weights) > cap:
            best = np.flatnonzero(weights >= np.partition(weights, -cap)[-cap])[:cap]
            self.live[index], self._priors[index] = self.live[index][best], self._priors[index][best]
            self._cells[index] = cells = cells.take(best, axis=1)
            weights = weights[best]
        spread = np.empty(cells.shape)
        spread[:] = weights
        sums = np.bincount(cells.ravel(), spread.ravel(), incoming.size).reshape(others.shape)
        message = sums / (others + 1e-300)
        message /= message.max(axis=1, keepdims=True) + 1e-300
        message += FLOOR
        self._messages[index] = message
        self._products[scope] = others * message
        self.work += 2 * cells.size + 6000  # and numpy's cost per call
