"""The sink that every encoder writes its clauses to."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from xwsat.model.constraints import Ints

TRUE = 1  # the first variable is held true, so that a constant is a literal like any other
FALSE = -1
_CHUNK = 1 << 16

Truth = NDArray[np.bool_]  # indexed by a literal: a negative one counts from the end


class _Ragged(NamedTuple):
    literals: Ints
    bounds: Ints  # clause i is literals[bounds[i] : bounds[i + 1]]


class Cnf:
    """Clauses wait here, as arrays, until they are drained into a solver or a file."""

    def __init__(self, keep_at_most_ones: bool = False) -> None:
        # For a pseudo-Boolean solver: matrices with an at-most-one a row, in place of their clauses.
        self.at_most_ones: list[Ints] | None = [] if keep_at_most_ones else None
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

    def keeps_at_most_one(self, rows: Ints) -> bool:
        """Takes the rows as they are, if it can."""
        if self.at_most_ones is None or self._guard is not None:
            return False
        if rows.shape[1] > 1:
            self.at_most_ones.append(rows.copy())
        return True

    def add(self, clause: Sequence[int] | Ints) -> None:
        # PySAT refuses numpy's integers.
        self.add_lists([clause.tolist() if isinstance(clause, np.ndarray) else list(map(int, clause))])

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
        if not clauses.shape[1]:
            clauses = np.full((len(clauses), 1), FALSE, np.int32)
        if self._guard is not None:
            clauses = np.column_stack([clauses, np.full(len(clauses), -self._guard, clauses.dtype)])
        self._waiting.append(clauses)
        self.clauses += len(clauses)

    def imply(self, premises: Ints, conclusions: Ints) -> None:
        """Each premise implies its conclusion; the arrays broadcast."""
        shape = np.broadcast(premises, conclusions).shape
        clauses = np.empty((*shape, 2 if self._guard is None else 3), np.int32)
        clauses[..., 0], clauses[..., 1] = -premises, conclusions
        if self._guard is not None:
            clauses[..., 2] = -self._guard
        self._waiting.append(rows := clauses.reshape(-1, clauses.shape[-1]))
        self.clauses += len(rows)

    def imply_any(self, premises: Ints, conclusions: Ints, owners: Ints) -> None:
        """Each premise implies one of its conclusions. `owners` has each conclusion's index in `premises`.

        In a matrix, a premise is a row of literals that hold together, padded with 0.
        """
        count = len(premises)
        every = np.arange(count)
        literals, clause = [-premises, conclusions], [every, owners]
        if premises.ndim == 2:
            literals[0], clause[0] = -premises[premises != 0], np.nonzero(premises)[0]
        if self._guard is not None:
            literals.append(np.full(count, -self._guard, np.int32))
            clause.append(every)
        owner = np.concatenate(clause).astype(np.min_scalar_type(count))  # narrow integers sort by radix
        bounds = np.zeros(count + 1, np.intp)
        np.bincount(owner, minlength=count).cumsum(out=bounds[1:])
        self._waiting.append(_Ragged(np.concatenate(literals)[owner.argsort(kind="stable")], bounds))
        self.clauses += count

    def with_units(self, literals: Iterable[int]) -> "Cnf":
        """A copy in which these literals hold."""
        other = copy(self)
        other._waiting = self._waiting.copy()
        other.add_lists([[literal] for literal in literals])
        return other

    def stream(self, keep: bool = False) -> Iterator[Iterable[Sequence[int]]]:
        """The clauses that wait, in order and in chunks. They are drained, unless they are to be kept.

        A clause is made only as it is read, which spares the garbage collector.
        """
        waiting = self._waiting[::-1]
        if not keep:
            self._waiting = []
        while waiting:
            block = waiting.pop()
            if isinstance(block, list):
                yield block
            elif isinstance(block, _Ragged):
                literals = block.literals.tolist()
                yield (literals[start:end] for start, end in pairwise(block.bounds.tolist()))
            else:
                for start in range(0, len(block), _CHUNK):
                    yield zip(*block[start : start + _CHUNK].T.tolist(), strict=True)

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

    def satisfied_by(self, true: Truth) -> bool:
        """Whether every clause that waits has a true literal."""
        for run in self.terminated():
            held = true[run].cumsum()[run == 0]
            if not np.diff(held, prepend=0).all():
                return False
        return True


def truth(assignment: Sequence[int] | Ints, variables: int) -> Truth:
    """Which literals hold. A variable that the assignment leaves out is false."""
    signed = np.asarray(assignment, np.intp)
    true = np.zeros(2 * variables + 1, bool)
    true[signed[signed > 0]] = True
    true[:variables:-1] = ~true[1 : variables + 1]
    return true
