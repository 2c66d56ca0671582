"""What the methods in one process know, and what they have learnt since they last reported."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from xwsat.model.constraints import Linear, Origin, Solution, total
from xwsat.model.model import Model
from xwsat.search.settings import Settings

BETTER = Origin("better")

# A method yields the effort, in rough CPU seconds, of each short step. Between steps the state may change.
Method = Iterator[float]


@dataclass
class State:
    model: Model
    settings: Settings
    goal: int  # only a solution with this sum or more is of use
    bound: int  # no solution has a greater sum; one below `goal` says no more than that none is of use
    best: Solution | None = None  # below the goal, always
    news: list[Solution | int] = field(default_factory=list)  # better solutions, and lower bounds

    @property
    def settled(self) -> bool:
        return self.bound < self.goal

    def value(self, solution: Solution) -> int:
        return total(self.model.objective, solution)

    def offer(self, solution: Solution) -> None:
        value = self.value(solution)
        if self.best is None or value > self.value(self.best):
            self.best, self.goal = solution, max(self.goal, value + 1)
            self.news.append(solution)

    def refute(self, goal: int) -> None:
        """Records that a complete method has found no solution of the whole model with this sum or more."""
        if goal <= self.bound:
            self.bound = goal - 1
            self.news.append(self.bound)

    def reaching(self, goal: int) -> Linear:
        return Linear(tuple(self.model.objective), goal, None, BETTER)
