"""For an objective that is one level: a variable that only switches clauses on as it rises.

With the level fixed, the model is a plain one, which the ordinary search solves or refutes. So this is a
binary search over the levels, with more effort each time round. It finds and proves the highest lowest score.
"""

import math
from dataclasses import replace

import numpy as np

from xwsat.model.constraints import Clause, Literal, Origin, Solution
from xwsat.model.model import Model
from xwsat.search import tuning
from xwsat.search.strategy import Bound, Found, Job, Searcher, Share, Spent, Stage, Steps

# Each clause that names the level, without it, and the level that it starts at.
Thresholds = list[tuple[int, Clause]]


def share(job: Job, stage: Stage) -> Share | None:
    suits = job.optimising and stage is not Stage.MENDING and _thresholds(job.model) is not None
    return Share(1, alone=True) if suits else None


def run(searcher: Searcher) -> Steps:
    model, thresholds, effort = searcher.model, _thresholds(searcher.model) or [], tuning.FIRST_PROBE
    if searcher.best is not None:
        yield Found(_raised(model, thresholds, searcher.best))
    while True:
        high = searcher.bound
        while searcher.goal <= (high := min(high, searcher.bound)):
            first = searcher.best is None
            goal = searcher.goal if first else (searcher.goal + high) // 2
            settings = replace(searcher.settings, seed=int(searcher.random.integers(2**31)))
            job = Job(_at_level(model, thresholds, goal), settings)
            outcome = yield from searcher.subsearch(job, math.inf if first else effort)
            if outcome.solutions:
                yield Found(_raised(model, thresholds, outcome.solutions[0]), by=outcome.decided_by)
            elif outcome.exhausted:
                yield Bound(goal - 1)
            else:
                high = goal - 1
            yield Spent(0)
        effort *= 2
        yield Spent(0)


def _thresholds(model: Model) -> Thresholds | None:
    """None unless the objective is such a level."""
    if len(model.objective) != 1 or (np.diff((term := model.objective[0]).weights) <= 0).any():
        return None
    thresholds = []
    for constraint in model.constraints:
        if term.variable in constraint.variables:
            if not isinstance(constraint, Clause):
                return None
            excused = np.zeros(len(term.weights), bool)
            for literal in constraint.literals:
                if literal.variable == term.variable:
                    listed = np.zeros(len(excused), bool)
                    listed[literal.values] = True
                    excused |= listed == literal.positive
            if not excused[: (first := int(excused.sum()))].all():
                return None
            rest = tuple(literal for literal in constraint.literals if literal.variable != term.variable)
            thresholds.append((first, Clause(rest, constraint.origin)))
    return thresholds


def _at_level(model: Model, thresholds: Thresholds, goal: int) -> Model:
    """The plain model at the lowest level that reaches `goal`."""
    (term,) = model.objective
    level = int(term.weights.searchsorted(goal))
    plain = [each for each in model.constraints if term.variable not in each.variables]
    plain += [clause for first, clause in thresholds if first <= level]
    plain.append(Clause((Literal.of(term.variable, [level]),), Origin("level")))
    return replace(model, constraints=plain, objective=[], symmetry=None)


def _raised(model: Model, thresholds: Thresholds, solution: Solution) -> Solution:
    """The solution at the highest level that it has."""
    (term,), solution = model.objective, solution.copy()
    broken = (first for first, clause in thresholds if not clause.holds(solution))
    solution[term.variable] = min(broken, default=len(term.weights)) - 1
    return solution
