"""Maximises a model's objective: better solutions as they come, and a bound that a complete method proves."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np

from xwsat.errors import SolverError
from xwsat.model.constraints import Clause, Literal, Origin, Solution, total
from xwsat.model.model import Model
from xwsat.process import Crew, Worker
from xwsat.search.optimise.ladder import Ladder
from xwsat.search.optimise.methods import Methods
from xwsat.search.optimise.state import State
from xwsat.search.portfolio import find_solutions
from xwsat.search.settings import Settings
from xwsat.solvers.session import Stats
from xwsat.watch import Watch

START = Origin("start")


@dataclass
class Optimum:
    """Where a search stands."""

    bound: int  # no solution has a greater sum
    goal: int  # the least sum that is still of use
    solution: Solution | None = None  # the best found
    value: int | None = None  # its sum
    stats: Stats = field(default_factory=dict)

    @property
    def proved(self) -> bool:
        """Nothing is left to find: the solution is optimal, or none reaches the goal."""
        return self.bound < self.goal


def maximise(
    model: Model,
    settings: Settings,
    watch: Watch,
    on_improvement: Callable[[Optimum], None] | None = None,
    *,
    start: Sequence[Literal] = (),
    at_least: int | None = None,
    at_most: int | None = None,
    describe: Callable[[Optimum], str] = lambda optimum: f"best {optimum.value}, bound {optimum.bound}",
) -> Optimum:
    """Searches until the optimum is proved or the watch expires.

    It begins from a solution in which the `start` literals hold, if there is one. A sum below `at_least` is
    of no use, though such a solution may be reported on the way. `at_most` is a bound that the caller has
    proved. `describe` words the watch's progress reports.
    """
    domains = model.domains()
    weights = [term.weights[domains[term.variable]] for term in model.objective]
    least, most = (sum(int(end(each)) for each in weights if len(each)) for end in (np.min, np.max))
    optimum = Optimum(
        min(most, most if at_most is None else at_most), least if at_least is None else at_least
    )
    search = _Search(model, optimum, on_improvement)
    ladder = Ladder.of(model)
    plain = ladder.rung(least) if ladder else model
    attempts = [plain.with_constraints(Clause((each,), START) for each in start)] if start else []
    for attempt in [*attempts, plain] if at_least is None else attempts:
        outcome = find_solutions(attempt, settings, watch)
        optimum.stats |= outcome.stats
        if outcome.solutions:
            search.offer(ladder.raised(outcome.solutions[0]) if ladder else outcome.solutions[0])
            break
        if outcome.exhausted and attempt is plain:
            optimum.bound = least - 1
    if not (optimum.proved or watch.expired):
        search.run(settings, watch, describe)
    return optimum


_methods: Methods  # in a worker, what it keeps between turns


def _turn(
    goal: int, bound: int, best: Solution | None, methods: Methods | None = None
) -> Iterator[Solution | int | None]:
    global _methods
    if methods:
        _methods = methods
    return _methods.turn(goal, bound, best)


class _Search:
    def __init__(
        self, model: Model, optimum: Optimum, on_improvement: Callable[[Optimum], None] | None
    ) -> None:
        self._model, self._optimum, self._on_improvement = model, optimum, on_improvement

    def offer(self, solution: Solution) -> None:
        optimum, value = self._optimum, total(self._model.objective, solution)
        if value > optimum.bound and value >= optimum.goal:
            raise SolverError("a solution beat a proved bound, which is a fault in xwsat")
        if optimum.value is None or value > optimum.value:
            optimum.solution, optimum.value = solution, value
            optimum.goal, optimum.bound = max(optimum.goal, value + 1), max(optimum.bound, value)
            optimum.stats["improvements"] = optimum.stats.get("improvements", -1) + 1
            if self._on_improvement:
                self._on_improvement(optimum)

    def run(self, settings: Settings, watch: Watch, describe: Callable[[Optimum], str]) -> None:
        optimum = self._optimum
        began: dict[Worker, Solution | None] = {}  # the solution that each worker's turn started from
        retired: set[Worker] = set()

        def hire() -> None:
            methods = Methods(State(self._model, settings, optimum.goal, optimum.bound), len(began))
            worker = crew.start(partial(_turn, optimum.goal, optimum.bound, optimum.solution, methods))
            began[worker] = optimum.solution

        with Crew(watch) as crew:
            hire()
            for worker, ended, news in crew.events():
                if ended:
                    if worker not in retired:
                        began[worker] = optimum.solution
                        worker.give(partial(_turn, optimum.goal, optimum.bound, optimum.solution))
                    while len(began) < settings.cores:  # a problem that one turn settles needs no more
                        hire()
                elif news is None:
                    retired.add(worker)
                elif isinstance(news, int):
                    optimum.bound = min(optimum.bound, max(news, optimum.goal - 1))
                else:
                    self.offer(self._merged(news, began[worker]))
                if optimum.proved:
                    return
                watch.report(describe(optimum))

    def _merged(self, solution: Solution, base: Solution | None) -> Solution:
        """A worker's changes to `base` together with those that others have made since, if both fit."""
        best, objective = self._optimum.solution, self._model.objective
        if base is None or best is None or best is base:
            return solution
        both = np.where(solution != base, solution, best)
        better = total(objective, both) > max(total(objective, solution), total(objective, best))
        return both if better and all(each.holds(both) for each in self._model.constraints) else solution
