"""One incremental solver, asked for a better solution until it says that there is none."""

from xwsat.model.model import Domains
from xwsat.search.effort import solver_effort
from xwsat.search.optimise.state import Method, State
from xwsat.search.settings import Settings
from xwsat.solvers import open_session

FIRST_CONFLICTS = 2000


def climb(state: State, domains: Domains, least: int, settings: Settings) -> Method:
    """Ends once no solution within `domains` reaches both `least` and the state's goal."""
    session = open_session(state.model, domains, settings.recipe, seed=settings.seed)
    asked, conflicts, spent = None, FIRST_CONFLICTS, 0.0
    while True:
        if asked != (goal := max(least, state.goal)):
            session.add(state.reaching(asked := goal))
        verdict = session.solve(conflicts)
        if verdict is False:
            return
        if verdict:
            state.offer(session.solution)
        else:
            conflicts += conflicts // 2  # a solver that is not incremental starts again at each call
        before, spent = spent, solver_effort(session.stats)
        yield max(spent - before, 0.001)
