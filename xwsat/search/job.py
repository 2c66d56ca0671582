"""What a search is asked, the facts about it that the plan goes by, and what comes of it."""

import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from xwsat.errors import InputError
from xwsat.model.constraints import Clause, Linear, Solution, Term
from xwsat.model.model import Domains, Model
from xwsat.search import tuning
from xwsat.search.graph import Graph, is_lattice
from xwsat.search.kernels import loader
from xwsat.search.kernels.memory import fits_kernels
from xwsat.settings import Settings
from xwsat.solvers.session import Stats


class OtherInputs(InputError):
    """A checkpoint is of another job."""


@dataclass(eq=False)
class Job:
    model: Model
    settings: Settings
    wanted: int | None = 1  # so many solutions; None asks for their number
    optimising: bool = False  # the best solution is wanted
    repairs: bool = True  # a plain search works on each solution before it gives it out
    upgrades: bool = False  # and, if only one is wanted, swaps better rows into a rough one
    start: tuple[Solution, ...] = ()  # solutions that are known already
    goal: int | None = None  # a lower sum is of no use
    bound: int | None = None  # the caller has proved that no sum is greater
    budget: float = math.inf  # the effort after which it gives up
    patience: float = math.inf  # likewise, counted from the last new solution; an incumbent lifts it
    doubtful: bool = False  # having no solution is as likely as having one

    @property
    def counting(self) -> bool:
        return self.wanted is None

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.model)

    @cached_property
    def domains(self) -> Domains:
        return self.model.domains()

    @cached_property
    def table_cells(self) -> int:
        """The size of the tables."""
        return self.model.table_cells(self.domains)

    @property
    def small(self) -> bool:
        """Whether a solver takes the whole of it at once."""
        return self.table_cells <= tuning.SMALL_CELLS

    @property
    def scale(self) -> float:
        """How many times the usual size it is, and at least 1."""
        return max(1, len(self.graph.tables) / tuning.USUAL_TABLES)

    @cached_property
    def lattice(self) -> bool:
        return is_lattice(table.scope for table in self.graph.tables)

    @property
    def may_shortlist(self) -> bool:
        """Whether the solver may be handed only the likeliest rows."""
        return not self.counting and self.settings.recipe.shortlist and bool(self.graph.tables)

    @property
    def may_split(self) -> bool:
        """Whether the splitter may, and can, cut it into cubes."""
        return self.settings.recipe.split and self._fits_kernels and not loader.broken()

    @cached_property
    def _fits_kernels(self) -> bool:
        return fits_kernels(self.model)

    @property
    def has_clauses_or_sums(self) -> bool:
        return any(isinstance(each, Clause | Linear) for each in self.graph.side_constraints)

    @cached_property
    def sparse(self) -> bool:
        """Whether the objective rewards only rare rows, as that of a theme does."""
        return all(self._is_sparse(term) for term in self.model.objective if len(term.weights))

    @cached_property
    def targeted(self) -> bool:
        """Whether each term is on a variable of a table's scope, and favours one of its values at most."""
        return all(
            term.variable in self.graph.on and np.count_nonzero(term.weights > term.weights.min()) <= 1
            for term in self.model.objective
        )

    def _is_sparse(self, term: Term) -> bool:
        if term.variable in self.graph.of_row:
            return bool(np.mean(term.weights > term.weights.min()) <= tuning.RARE)
        # A term on a table's scope, such as a letter's points, gives nearly every row a weight.
        return term.variable not in self.graph.on


@dataclass
class Outcome:
    solutions: list[Solution] = field(default_factory=list)  # no two agree on the outputs; or the best alone
    count: int = 0  # of the solutions that a complete method has met
    exhausted: bool = False  # it has met them all; or none is left that reaches the goal
    decided_by: str | None = None
    stats: Stats = field(default_factory=dict)
    effort: float = 0  # that the search took, once it has ended
    value: int | None = None  # the best solution's sum
    goal: int = 0  # the least sum that is still of use
    bound: int = 0  # no solution that reaches the goal has a greater sum
    withheld: Solution | None = None  # one that breaks a soft tier, and at which the search stopped

    @property
    def solution(self) -> Solution | None:
        return self.solutions[0] if self.solutions else None
