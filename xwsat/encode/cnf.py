"""The sink that every encoder writes its clauses to."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from xwsat.model.constraints import Ints

TRUE = 1  # the first variable is held true, so that a constant is a literal like any other
FALSE = -1
_CHUNK = 1 << 16


class _Ragged(NamedTuple):
    literals: Ints
    bounds: Ints  # clause i is literals[bounds[i] : bounds[i + 1]]


class Cnf:
    """Clauses wait here, as arrays, until they are drained into a solver or a file."""

    def __init__(self) -> None:
        self.variables = 1
        self.clauses = 0
        self._waiting: list[Ints | _Ragged | list[list[int]]] = []
        self._guard: int | None = None
        self.add([TRUE])

    def new(self, count: int) -> Ints:
        self.variables += count
        return np.arange(self.variables - count + 1, self.variables + 1, dtype=np.int32)

    def new_one(self) -> int:
        self.variables += 1
        return self.variables

    @contextmanager
    def guarded(self, guard: int | None) -> Iterator[None]:
        """Clauses added inside hold only if `guard` does. None lifts an outer guard, for definitions."""
        outer, self._guard = self._guard, guard
        try:
            yield
        finally:
            self._guard = outer

    def add(self, clause: Sequence[int]) -> None:
        """One clause of Python integers."""
        self.add_lists([list(clause)])

    def add_lists(self, clauses: list[list[int]]) -> None:
        """Clauses of Python integers; the lists are taken over."""
        for clause in clauses:
            if self._guard is not None:
                clause.append(-self._guard)
            elif not clause:
                clause.append(FALSE)  # solvers and checkers mishandle an empty clause
        self._waiting.append(clauses)
        self.clauses += len(clauses)

    def add_rows(self, clauses: Ints) -> None:
        """One clause for each row of a matrix."""
        if self._guard is not None:
            clauses = np.column_stack([clauses, np.full(len(clauses), -self._guard, clauses.dtype)])
        self._waiting.append(clauses)
        self.clauses += len(clauses)

    def imply_any(self, premises: Ints, conclusions: Ints, owners: Ints) -> None:
        """Each premise implies one of its conclusions. `owners` has each conclusion's index in `premises`."""
        guards = np.full(len(premises) if self._guard else 0, -(self._guard or 0), np.int32)
        every = np.arange(len(premises))
        clause = np.concatenate([every, owners, every[: len(guards)]])
        clause = clause.astype(np.min_scalar_type(len(premises)))  # numpy sorts narrow integers by radix
        literals = np.concatenate([-premises, conclusions, guards])[clause.argsort(kind="stable")]
        self._waiting.append(_Ragged(literals, np.concatenate([[0], np.bincount(clause).cumsum()])))
        self.clauses += len(premises)

    def imply(self, premises: Ints, conclusions: Ints) -> None:
        """Each premise implies its conclusion; the arrays broadcast."""
        pairs = np.empty((*np.broadcast_shapes(premises.shape, conclusions.shape), 2), np.int32)
        pairs[..., 0], pairs[..., 1] = -premises, conclusions
        self.add_rows(pairs.reshape(-1, 2))

    def drain(self) -> Iterator[list[list[int]]]:
        """The clauses added since the last call, in order, a bounded chunk at a time."""
        waiting, self._waiting = self._waiting[::-1], []
        while waiting:
            block = waiting.pop()
            if isinstance(block, list):
                yield block
            elif isinstance(block, _Ragged):
                literals = block.literals.tolist()
                yield [literals[start:end] for start, end in pairwise(block.bounds.tolist())]
            else:
                for start in range(0, len(block), _CHUNK):
                    yield block[start : start + _CHUNK].tolist()

    def terminated(self) -> Iterator[Ints]:
        """The clauses that wait, in order, as runs of literals with a 0 after each clause. They stay."""
        for block in self._waiting:
            if isinstance(block, list):
                yield np.array([literal for clause in block for literal in (*clause, 0)], np.int32)
            elif isinstance(block, _Ragged):
                yield np.insert(block.literals, block.bounds[1:], 0)
            else:
                for start in range(0, len(block), _CHUNK):
                    yield np.pad(block[start : start + _CHUNK], ((0, 0), (0, 1))).ravel()
