"""One solver has the whole model, and is asked for a better solution until it says that there is none.

It proves the optima of sparse objectives, such as a lattice's theme words, and of models with constraints
that the dual bound leaves out. CP-SAT gets the objective itself, with the best solution as a hint, and gives
a bound.
"""

from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Clause, Linear, at_least
from xwsat.model.model import Domains
from xwsat.search import tuning
from xwsat.search.propagate import wiped_out
from xwsat.search.strategy import Bound, Found, Job, Meter, Searcher, Share, Stage, Steps
from xwsat.solvers import open_session
from xwsat.solvers.abilities import abilities


def leads(job: Job) -> bool:
    """Here the solver beats the patches even at finding solutions."""
    return job.sparse and job.lattice


def share(job: Job, stage: Stage) -> Share | None:
    if stage is not Stage.IMPROVING:
        return None
    if leads(job):
        return Share(1, workers=tuning.MOST_SOLVERS)
    unseen = any(isinstance(each, Linear | Clause) for each in job.graph.side_constraints)
    if job.sparse or unseen or not job.settings.recipe.split or job.settings.recipe.backend == "cpsat":
        # Encoding the whole model is one long step, so it waits until that is within its share.
        loading = job.cells * tuning.LOADED_CELL_EFFORT
        return Share(job.proof_part, loading / min(1, job.proof_part), workers=1)
    return None


def run(searcher: Searcher) -> Steps:
    if not wiped_out(searcher.consistent):
        recipe = searcher.settings.lattice_recipe if searcher.job.lattice else searcher.settings.recipe
        yield from ascend(searcher, searcher.consistent, recipe)
    yield Bound(searcher.goal - 1)


def ascend(searcher: Searcher, domains: Domains, recipe: Recipe, least: int | None = None) -> Steps:
    """Ends once no solution within `domains` reaches both `least` and the goal.

    With no `least`, they are whole.
    """
    session = open_session(searcher.model, domains, recipe, seed=searcher.settings.seed + searcher.index)
    native = recipe.backend == "cpsat"
    meter, asked, conflicts = Meter(session), None, tuning.ASCENT_CONFLICTS
    while True:
        goal = searcher.goal if least is None else max(least, searcher.goal)
        if native:
            yield from map(Found, session.maximise(conflicts, goal, searcher.best))
            if least is None:
                yield Bound(max(session.bound, goal - 1))
            verdict = False if session.bound < max(goal, searcher.goal) else None
        else:
            if asked != (asked := goal):
                session.add(at_least(searcher.model.objective, goal))
            if verdict := session.solve(conflicts):
                yield Found(session.solution)
        if verdict is False:
            return
        if verdict is None and (native or not abilities(recipe).incremental):
            conflicts *= 2  # it starts afresh each time
        yield meter.read()
