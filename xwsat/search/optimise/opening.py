"""A good solution to start from, by a few plain searches of the whole model."""

from dataclasses import replace

import numpy as np

from xwsat.model.constraints import Clause, Literal, Solution
from xwsat.model.model import Model
from xwsat.search.optimise.state import BETTER, Method, State
from xwsat.search.portfolio import Outcome, solve_here

EFFORT_A_TABLE = 0.005
QUANTILES = (0.1, 0.2, 0.35, 0.5)


def opening(state: State, random: np.random.Generator, *, counting: bool) -> Method:
    """Ends with a solution in the state. If the model has none, it refutes the goal and does not end."""
    model = state.model
    effort = EFFORT_A_TABLE * (1 + len(model.tables))

    def solve(model: Model, effort: float, split: bool | None = state.settings.split) -> Outcome:
        settings = replace(state.settings, seed=int(random.integers(2**31)), split=split)
        outcome = solve_here(model, settings, effort)
        for solution in outcome.solutions:
            state.offer(solution)
        return outcome

    patience = effort
    while state.best is None:
        if solve(model, patience).exhausted and state.best is None:
            state.refute(state.goal)
        yield patience
        patience *= 2
    if counting:
        return
    if not weighs_rows(model):
        solve(model, effort, split=False)  # of the searches, the shortlist heeds the priors most
        yield effort
        return
    # A floor under every term turns the sum into a plain search, which is far quicker than any on the sum.
    for quantile in QUANTILES:
        if floors := _floors(model, state.best, quantile):
            found = solve(model.with_constraints(floors), effort / 2).solutions
            yield effort / 3 if found else effort
            if not found:
                return


def weighs_rows(model: Model) -> bool:
    return {term.variable for term in model.objective} <= {table.row for table in model.tables}


def _floors(model: Model, solution: Solution, quantile: float) -> list[Clause]:
    """That no term weighs less than this quantile of them does now, if it can weigh that much."""
    now = sorted(int(term.weights[solution[term.variable]]) for term in model.objective)
    if not now or (floor := now[int(quantile * len(now))]) == now[0]:
        return []
    shared = {id(term.weights): term.weights for term in model.objective}
    heavy = {key: np.flatnonzero(weights >= min(floor, weights.max())) for key, weights in shared.items()}
    return [Clause((Literal(term.variable, heavy[id(term.weights)]),), BETTER) for term in model.objective]
