"""What a strategy is asked, what it knows, and what it says.

A strategy is a module of `strategies/` with two functions. `share(job, stage)` says whether it suits the job,
and how much effort it gets. `run(searcher)` is a generator of events, in short steps that each end with
`Spent`.

Effort is work that is counted, and priced in rough seconds. Strategies take turns by effort, never by the
clock, so that a seed always gives the same result on one core.
"""

from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple, Protocol, TypeVar, cast

import numpy as np

from xwsat.encode.recipe import Recipe
from xwsat.errors import InputError
from xwsat.model.constraints import Solution, total
from xwsat.model.model import Domains, Model
from xwsat.search import tuning
from xwsat.search.graph import Graph, is_lattice
from xwsat.search.kernels import loader
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.split import fits_splitter
from xwsat.search.split.cube import Cube
from xwsat.settings import Settings
from xwsat.solvers.session import Stats

T = TypeVar("T")
SIZES = {"variables", "clauses"}  # the stats that do not add up


class Found(NamedTuple):
    solution: Solution
    replaces: int | None = None  # the place of an earlier one, which is no better and has more objections
    by: str | None = None  # the strategy that found it, if that was another


class Bound(NamedTuple):
    """No solution of the whole model that reaches the goal has a greater sum."""

    value: int


class Counted(NamedTuple):
    """A complete method has met so many more solutions, and with `exhausted` it has met them all."""

    solutions: int = 0
    exhausted: bool = False


class Conquered(NamedTuple):
    """What came of the turn's cube."""

    left: Sequence[Cube] = ()
    solutions: int = 0  # in the part that is closed
    done: float = 0.0  # that part's share of the search


class Spent(NamedTuple):
    effort: float
    stats: Stats = {}  # noqa: RUF012  (never written to)


class Retired(NamedTuple):
    """The strategy has nothing more to try in this worker."""


Event = Found | Bound | Counted | Conquered | Spent | Retired
Steps = Iterator[Event]
EXHAUSTED = Counted(exhausted=True)


class OtherInputs(InputError):
    """A checkpoint is of another job."""


class Stage(Enum):
    FINDING = auto()  # solutions, or their number
    IMPROVING = auto()  # the objective
    MENDING = auto()  # the model's objections to what was found


@dataclass(eq=False)
class Job:
    """`wanted` solutions. With None they are counted; with `optimising`, the best is wanted."""

    model: Model
    settings: Settings
    wanted: int | None = 1
    optimising: bool = False
    effort: float = float("inf")  # that the caller will give it, if it says

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.model)

    @cached_property
    def domains(self) -> Domains:
        return self.model.domains()

    @cached_property
    def cells(self) -> int:
        return self.model.table_cells(self.domains)

    @property
    def small(self) -> bool:
        """Whether a solver takes the whole of it at once."""
        return self.cells <= tuning.SMALL_CELLS

    @cached_property
    def lattice(self) -> bool:
        return is_lattice(table.scope for table in self.graph.tables)

    @property
    def shortlists(self) -> bool:
        return bool(self.wanted and self.settings.recipe.shortlist and self.graph.tables)

    @property
    def splits(self) -> bool:
        return self.settings.recipe.split and fits_splitter(self.model) and not loader.broken()

    @property
    def whole_recipe(self) -> Recipe:
        suits = self.settings.automatic and self.lattice and not self.small
        return self.settings.lattice_recipe if suits else self.settings.recipe

    @property
    def proof_part(self) -> float:
        """The larger the model, the less hope there is of proving an optimum."""
        hope = min(1, tuning.PROVABLE_TABLES / max(1, len(self.graph.tables))) ** 2
        return max(tuning.LEAST_PROOF_PART, tuning.PROOF_PART * hope)

    @cached_property
    def sparse(self) -> bool:
        """Whether the objective counts rare rows, or variables outside the tables."""
        return all(
            np.mean(term.weights > term.weights.min()) <= tuning.RARE
            if term.variable in self.graph.of_row
            else term.variable not in self.graph.on
            for term in self.model.objective
            if len(term.weights)
        )


class Share(NamedTuple):
    """A strategy's part of a worker's effort."""

    part: float
    wait: float = 0  # the effort that a strategy with a part of 1 gets before this one's first turn
    workers: float = float("inf")  # how many of the workers run it
    boost: float = 1  # multiplies the part while the search is promising
    alone: bool = False  # no other strategy runs beside it
    compiled: bool = False  # it needs the kernels


class Turn(NamedTuple):
    strategy: str
    effort: float
    cube: Cube | None = None
    solutions: tuple[Solution, ...] = ()  # to improve or to mend
    goal: int = 0  # the least sum that is of use
    bound: int = 0


@dataclass
class Outcome:
    solutions: list[Solution] = field(default_factory=list)  # no two agree on the outputs; or the best alone
    count: int = 0  # of the solutions that the complete method has met
    exhausted: bool = False  # it has met them all; or none is left that reaches the goal
    decided_by: str | None = None
    stats: Stats = field(default_factory=dict)
    value: int | None = None  # the best solution's sum
    goal: int = 0  # the least sum that is still of use
    bound: int = 0  # no solution that reaches the goal has a greater sum

    @property
    def solution(self) -> Solution | None:
        return self.solutions[0] if self.solutions else None


Subsearch = Callable[[Job, float], Generator[Spent, None, Outcome]]


class Searcher:
    """One worker's side of a search: what its strategies share, and how things stood at its last turn."""

    turn: Turn

    def __init__(self, job: Job, index: int, subsearch: Subsearch) -> None:
        """`subsearch` searches another job in this worker, up to some effort."""
        self.job, self.index, self.subsearch = job, index, subsearch
        self.model, self.settings, self.graph = job.model, job.settings, job.graph
        self.domains = job.domains  # presolve narrows them
        self.goal = self.bound = 0
        self.best: Solution | None = None
        self._running: dict[str, Steps] = {}
        self._shared: dict[Callable[[Searcher], object], object] = {}

    @cached_property
    def random(self) -> "np.random.Generator":
        return np.random.default_rng([self.settings.seed, self.index])

    @cached_property
    def consistent(self) -> Domains:
        return self.domains if wiped_out(self.domains) else arc_consistent(self.model, self.domains)

    def shared(self, make: Callable[["Searcher"], T]) -> T:
        """The one that this worker's strategies have between them."""
        if make not in self._shared:
            self._shared[make] = make(self)
        return cast(T, self._shared[make])

    def value(self, solution: Solution) -> int:
        return total(self.model.objective, solution)

    def take(self, turn: Turn, run: Callable[["Searcher"], Steps]) -> Iterator[list[Event]]:
        """The events of each step, together, so that nobody acts on half of one."""
        self.turn, self.goal, self.bound = turn, turn.goal, turn.bound
        self.best = turn.solutions[0] if turn.solutions else None
        if turn.strategy not in self._running:
            self._running[turn.strategy] = run(self)
        step, left = list[Event](), turn.effort
        for event in self._running[turn.strategy]:
            step.append(event)
            if isinstance(event, Found | Bound | Conquered):
                left = 0  # the schedule may have other plans now
            if isinstance(event, Found) and self.job.optimising:
                if self.best is None or self.value(event.solution) > self.value(self.best):
                    self.best, self.goal = event.solution, max(self.goal, self.value(event.solution) + 1)
            elif isinstance(event, Bound):
                self.bound = min(self.bound, event.value)
            elif isinstance(event, Spent):
                yield step
                step, left = [], left - event.effort
                if left <= 0:
                    return
        yield [*step, Retired()]


class Strategy(Protocol):
    def share(self, job: Job, stage: Stage) -> Share | None: ...

    def run(self, searcher: Searcher) -> Steps: ...


def add_stats(total: Stats, stats: Stats) -> None:
    """The size of the largest formula stands; all else adds up."""
    for name, value in stats.items():
        so_far = total.get(name, 0)
        total[name] = max(so_far, value) if name in SIZES else so_far + value


class Costly(Protocol):
    @property
    def effort(self) -> float: ...

    @property
    def stats(self) -> Stats: ...


class Meter:
    """What has been spent since it was last read: all that was added, and all that its source has counted."""

    def __init__(self, source: Costly | None = None) -> None:
        self.effort, self._stats = 0.0, Stats()
        self._source, self._last = source, Spent(0.0)

    def add(self, effort: float, stats: Stats) -> None:
        self.effort += effort
        add_stats(self._stats, stats)

    def read(self) -> Spent:
        if self._source:
            last, now = self._last, Spent(self._source.effort, self._source.stats)
            since = {name: value - last.stats.get(name, 0) for name, value in now.stats.items()}
            self.add(
                now.effort - last.effort, since | {name: now.stats[name] for name in SIZES & since.keys()}
            )
            self._last = now
        spent, self.effort, self._stats = Spent(self.effort, self._stats), 0.0, {}
        return spent
