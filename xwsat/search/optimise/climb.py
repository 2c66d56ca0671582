"""One incremental solver, asked for a better solution until it says that there is none."""

from xwsat.model.model import Domains
from xwsat.search.effort import solver_effort
from xwsat.search.optimise.state import Method, State
from xwsat.search.settings import Settings
from xwsat.solvers import open_session
from xwsat.solvers.abilities import abilities

CONFLICTS = 3000


def climb(state: State, domains: Domains, least: int, settings: Settings) -> Method:
    """Ends once no solution within `domains` reaches both `least` and the state's goal."""
    session = open_session(state.model, domains, settings.recipe, seed=settings.seed)
    starts_afresh = settings.recipe.backend == "cpsat" or not abilities(settings.recipe).incremental
    asked, conflicts, spent = None, CONFLICTS, 0.0
    while True:
        if asked != (goal := max(least, state.goal)):
            session.add(state.reaching(asked := goal))
        verdict = session.solve(conflicts)
        if verdict is False:
            return
        if verdict:
            state.offer(session.solution)
        elif starts_afresh:
            conflicts *= 2
        before, spent = spent, solver_effort(session.stats)
        yield max(spent - before, 0.001)
