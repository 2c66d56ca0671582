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

TURN = 0.15
RARE = 0.05  # a term counts rows if no more than this share of them weigh anything
LOOSE = 0.25  # the share of uncrossed columns from which a model counts as loosely crossed
MOST_SOLVERS = 4  # each holds the whole model
SOLVERS_START = 3.0  # their effort before any goes to the neighbourhoods
PATIENCE_A_TABLE = 0.03  # the effort without a gain after which the neighbourhoods have stalled
CLOSE = 5  # a gap to the bound that branch and bound soon closes
GIVE_UP = 100  # times its patience, after which a worker that has no proof to work on stops
SMALL_TABLES = 10
PAYING, STALLED = 5.0, 0.2  # their share of the effort until then, and after, when a proof's is 1


@dataclass
class _Running:
    steps: Method
    late: float = 0  # its effort over its share: the lowest goes next
    proves: bool = True


class Methods:
    """One worker's methods. All workers look for better solutions, and the first also for the proof."""

    def __init__(self, state: State, index: int) -> None:
        self.state, self._index = state, index
        self._random = np.random.default_rng([state.settings.seed, index])
        self._tried = self._gained = 0.0  # the neighbourhoods' effort in all, and at their last gain
        self._solver_leads = self._branches = False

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
        if not self._running or (self._index and self._stall > GIVE_UP):
            yield None

    def _share(self, effort: float, gained: bool) -> float:
        self._tried += effort
        if gained:
            self._gained = self._tried
        if self._solver_leads or (self._branches and self.state.bound - self.state.goal < CLOSE):
            return STALLED
        # The larger the model, the less hope there is of a proof.
        return PAYING if self._stall < 1 else STALLED * max(1, len(self.state.model.tables) / SMALL_TABLES)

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
        # Here the solver beats the neighbourhoods even at finding solutions, so each worker has one.
        self._solver_leads = counting and _loosely_crossed(model) and self._index < MOST_SOLVERS
        if self._solver_leads:
            running.append(_Running(self._climb(domains)))
        elif not self._index:
            self._branches = recipe.split and not counting
            if self._branches:
                running.append(_Running(self._branch(domains)))
            if not self._branches or _has_side_constraints(model):
                cells = model.table_cells(domains)
                # The whole model is encoded once the other methods have had as long as that takes.
                running.append(_Running(self._climb(domains), cells * SECONDS_PER_CLAUSE))
        if recipe.shortlist and model.tables and not wiped_out(domains):
            steps = neighbourhoods(state, domains, self._random, counting=counting)
            running.append(_Running(steps, SOLVERS_START if self._solver_leads else 1e-9, proves=False))
        return running

    def _branch(self, domains: Domains) -> Method:
        if wiped_out(domains):
            self.state.refute(self.state.goal)
            return
        yield from branch(self.state, domains)
        yield from self._climb(domains)  # reached only if the cubes outgrew their memory

    def _climb(self, domains: Domains) -> Method:
        state = self.state
        settings = replace(state.settings, seed=state.settings.seed + self._index)
        if settings.encoding is None and settings.backend != "cpsat" and _loosely_crossed(state.model):
            settings = replace(settings, encoding="lattice")  # it refutes a bound many times sooner
        if not wiped_out(domains) and not wiped_out(domains := arc_consistent(state.model, domains)):
            yield from climb(state, domains, state.goal, settings)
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


def _loosely_crossed(model: Model) -> bool:
    """Whether a good part of the tables' columns are variables that no other table has."""
    uses = np.bincount([variable for table in model.tables for variable in table.scope])
    return bool(np.count_nonzero(uses == 1) > LOOSE * uses.sum())
