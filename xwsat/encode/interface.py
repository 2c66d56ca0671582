"""All that a plug-in encoding may rely on. encodings/README.md shows how to write one."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from xwsat.model.constraints import Ints

if TYPE_CHECKING:
    from ortools.sat.python import cp_model


class Clauses(Protocol):
    """Takes clauses of DIMACS literals. The literal 1 is true, and -1 false."""

    def new(self, count: int) -> Ints:
        """That many new variables."""

    def add(self, clause: Sequence[int] | Ints) -> None:
        """One clause."""

    def add_rows(self, clauses: Ints) -> None:
        """One clause for each row of a matrix."""

    def imply(self, premises: Ints, conclusions: Ints) -> None:
        """Each premise implies its conclusion; the arrays broadcast."""

    def imply_any(self, premises: Ints, conclusions: Ints, owners: Ints) -> None:
        """Each premise implies one of its conclusions. `owners` has each conclusion's index in `premises`."""


class CnfEncoder(Protocol):
    @property
    def cnf(self) -> Clauses: ...

    @property
    def domains(self) -> Sequence[Ints]:
        """For each variable, the values that it may take, sorted. A place is an index into these."""

    def values(self, variable: int) -> Ints:
        """A literal for each place, true exactly when the variable takes that value."""

    def lookup(self, variable: int, values: Ints) -> Ints:
        """The literals of these values: false for one outside the domain."""


class CpSatEncoder(Protocol):
    @property
    def cp(self) -> "cp_model.CpModel": ...

    @property
    def domains(self) -> Sequence[Ints]:
        """For each variable, the values that it may take, sorted."""

    def integer(self, variable: int) -> "cp_model.IntVar":
        """The variable as CP-SAT's, with the same values."""
