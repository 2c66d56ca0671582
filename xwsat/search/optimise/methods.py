"""Which methods suit a model, and how one worker shares its effort between them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from xwsat.model.constraints import Clause, Linear, Solution
from xwsat.model.model import Domains, Model
from xwsat.search.effort import SECONDS_PER_CLAUSE
from xwsat.search.optimise.branch import branch
from xwsat.search.optimise.climb import climb
from xwsat.search.optimise.ladder import Ladder
from xwsat.search.optimise.neighbourhood import neighbourhoods
from xwsat.search.optimise.state import Method, State
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.settings import Settings

TURN = 0.15
RARE = 0.05  # a term counts rows if no more than this share of them weigh anything
PATIENCE_A_TABLE = 0.03  # the effort without a gain after which the neighbourhoods have stalled
PAYING, STALLED = 5.0, 0.2  # their share of the effort until then, and after, when a proof's is 1


@dataclass
class _Running:
    steps: Method
    late: float = 0  # its effort over its share: the lowest goes next
    proves: bool = True


class Methods:
    """One worker's methods. The first worker has the proof, and all of them look for better solutions."""

    def __init__(self, state: State, index: int) -> None:
        self.state, self._index = state, index
        self._random = np.random.default_rng([state.settings.seed, index])
        self._tried = self._gained = 0.0  # the neighbourhoods' effort in all, and at their last gain

    def turn(self, goal: int, bound: int, best: Solution | None) -> Iterator[Solution | int | None]:
        """Each better solution and lower bound; and last, None if this worker has no more to do."""
        state, spent = self.state, 0.0
        if goal > state.goal:
            self._gained = self._tried
        state.goal, state.bound, state.best = goal, bound, best
        while self._running and spent < TURN and not state.settled:
            method, goal = min(self._running, key=lambda method: method.late), state.goal
            if (effort := next(method.steps, None)) is None:
                self._running.remove(method)
            else:
                spent += effort
                method.late += effort if method.proves else effort / self._share(effort, state.goal > goal)
            yield from state.news
            state.news.clear()
        if not self._running or (self._index and self._stall > 10):
            yield None

    def _share(self, effort: float, gained: bool) -> float:
        self._tried += effort
        if gained:
            self._gained = self._tried
        return STALLED if self._stall > 1 else PAYING

    @property
    def _stall(self) -> float:
        """The effort since the last gain, as a multiple of what a gain may be expected to take."""
        patience = PATIENCE_A_TABLE * (1 + len(self.state.model.tables)) + self._gained
        return (self._tried - self._gained) / patience

    @cached_property
    def _running(self) -> list[_Running]:
        state, model, recipe = self.state, self.state.model, self.state.settings.recipe
        if ladder := Ladder.of(model):
            return [_Running(ladder.search(state, self._random))]
        domains, counting, running = model.domains(), _counts(model), []
        if not self._index:
            if branches := recipe.split and not counting:
                running.append(_Running(self._branch(domains)))
            if not branches or _has_side_constraints(model):
                running.append(_Running(self._climb(domains), _wait(model, domains) * recipe.shortlist))
        if recipe.shortlist and model.tables and not wiped_out(domains):
            steps = neighbourhoods(state, domains, self._random, counting=counting)
            running.append(_Running(steps, 1e-9, proves=False))
        return running

    def _branch(self, domains: Domains) -> Method:
        if wiped_out(domains):
            self.state.refute(self.state.goal)
            return
        yield from branch(self.state, domains)
        yield from self._climb(domains)  # reached only if the cubes outgrew their memory

    def _climb(self, domains: Domains) -> Method:
        state = self.state
        if not wiped_out(domains) and not wiped_out(domains := arc_consistent(state.model, domains)):
            yield from climb(state, domains, state.goal, _for_whole(state.model, state.settings))
        state.refute(state.goal)


def _counts(model: Model) -> bool:
    """Whether the objective counts rare rows, or variables outside the tables.

    What limits such a sum is mostly the other constraints, which the dual bound leaves out.
    """
    rows = {table.row for table in model.tables}
    scoped = {variable for table in model.tables for variable in table.scope}
    return all(
        np.mean(term.weights > term.weights.min()) <= RARE
        if term.variable in rows
        else term.variable not in scoped
        for term in model.objective
        if len(term.weights)
    )


def _has_side_constraints(model: Model) -> bool:
    return any(
        isinstance(each, Linear) or (isinstance(each, Clause) and len(each.literals) > 1)
        for each in model.constraints
    )


def _crossed_share(model: Model) -> float:
    uses = np.bincount([variable for table in model.tables for variable in table.scope])
    return float(uses[uses > 1].sum() / max(1, uses.sum()))


def _for_whole(model: Model, settings: Settings) -> Settings:
    """Where many variables are in one table only, prefix clauses on the others refute a bound far sooner."""
    if settings.encoding is None and settings.backend != "cpsat" and _crossed_share(model) < 0.75:
        return replace(settings, encoding="lattice")
    return settings


def _wait(model: Model, domains: Domains) -> float:
    """The whole model goes to the solver once the other methods have had as long as encoding it takes."""
    cells = sum(len(domains[table.row]) * len(table.scope) for table in model.tables)
    return cells * _crossed_share(model) ** 6 * SECONDS_PER_CLAUSE
