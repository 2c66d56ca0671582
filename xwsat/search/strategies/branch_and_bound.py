"""Branch and bound: splits the model into cubes until the dual bound or the solver settles each.

It proves the optima of dense objectives, such as scores and Scrabble points, on small grids, and gives a
bound on large ones. A search for a high goal prunes more than one for a low goal. So the goal starts at the
bound and comes down, and each pass that finds nothing lowers the proved bound.
"""

from xwsat.model.constraints import Distinct
from xwsat.search import tuning
from xwsat.search.dual import Dual
from xwsat.search.propagate import wiped_out
from xwsat.search.strategies import linear_search
from xwsat.search.strategy import Bound, Found, Job, Searcher, Share, Stage, Steps


def share(job: Job, stage: Stage) -> Share | None:
    if stage is Stage.IMPROVING and job.settings.recipe.split and not job.sparse:
        return Share(job.proof_part, workers=1)
    return None


def run(searcher: Searcher) -> Steps:
    if wiped_out(searcher.domains):
        yield Bound(searcher.goal - 1)
        return
    root = Dual(searcher.model, searcher.domains)
    for _ in range(tuning.ROOT_SWEEPS):
        before, goal = root.bound, searcher.goal
        yield Bound(max(root.bound, goal - 1) if root.tighten(goal, 1) else goal - 1)
        yield root.meter.read()
        if root.bound == before:
            break
    step, last = 1, 0.0
    while True:
        goal, cost = searcher.bound + 1 - step, 0.0
        if goal - searcher.goal < step:  # a pass so near the last one would cost almost as much
            goal = searcher.goal
        stack = [root.copy()]
        stack[0].wake()
        while stack:
            if len(stack) * root.gains.nbytes > tuning.MAX_STACK_BYTES:
                yield from linear_search.run(searcher)
                return
            yield from _explore(searcher, stack, goal)
            if not stack:
                yield Bound(max(goal, searcher.goal) - 1)
            cost += root.meter.effort
            yield root.meter.read()
        step, last = step * 2 ** sum(cost < ratio * last for ratio in tuning.CHEAP_PASS), cost


def _explore(searcher: Searcher, stack: list[Dual], goal: int) -> Steps:
    """Settles the last cube, or puts its halves in its place."""
    cube, goal = stack.pop(), max(goal, searcher.goal)
    if not cube.tighten(goal, tuning.CUBE_SWEEPS):
        return
    guess, disputed = cube.guess()
    if disputed:
        variable = cube.narrowest(disputed, goal)
        if variable is None:  # a table has yet to hear that these variables are fixed
            stack.append(cube)
            return
    else:
        broken = next((each for each in searcher.graph.side_constraints if not each.holds(guess)), None)
        if broken is None:
            yield Found(guess)  # it reaches the cube's bound
            return
        if isinstance(broken, Distinct):
            clash = next(iter(broken.clashes(guess).values()))
            variable = cube.narrowest([broken.variables[member] for member in clash], goal)
        elif cube.size <= tuning.SOLVER_ROWS:
            yield from linear_search.ascend(searcher, cube.domains(), searcher.settings.recipe, goal)
            return
        else:
            variable = cube.narrowest(broken.variables, goal)
        if variable is None:
            return
    value, rest = cube.favourite(variable, int(guess[variable])), cube.copy()
    rest.restrict(variable, value, equal=False)
    cube.restrict(variable, value, equal=True)
    stack += [rest, cube]
