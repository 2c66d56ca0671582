"""Branch and bound: splits the model into cubes until the dual bound or the solver settles each.

A search for a high goal prunes more than one for a low goal. So the goal starts at the bound and comes
down, and each pass that finds nothing lowers the proved bound.
"""

from xwsat.model.constraints import Distinct, Table
from xwsat.model.model import Domains
from xwsat.search.optimise.climb import climb
from xwsat.search.optimise.dual import Dual
from xwsat.search.optimise.state import Method, State

SOLVER_ROWS = 2000  # a cube that other constraints than tables keep open goes to the solver at this size
MAX_STACK_BYTES = 1 << 29


def branch(state: State, domains: Domains) -> Method:
    root = Dual(state.model, domains)
    for _ in range(30):
        before, spent, goal = root.bound, root.work[0], state.goal
        state.refute(max(root.bound + 1, goal) if root.tighten(goal, 1) else goal)
        yield root.work[0] - spent
        if state.settled or root.bound == before:
            break
    step, last = 1, 0.0
    while not state.settled:
        goal, cost = state.bound + 1 - step, 0.0
        if goal - state.goal < step:  # a pass so near the last one would cost almost as much
            goal = state.goal
        stack = [root.copy()]
        stack[0].wake()
        for effort in _search(state, stack, goal):
            cost += effort
            yield effort
        if stack:
            return
        state.refute(max(goal, state.goal))
        step, last = step * (4 if cost < 1.5 * last else 2 if cost < 4 * last else 1), cost


def dive(state: State, domains: Domains) -> Method:
    """One pass, at the state's goal, for when a better solution is wanted and a bound is not."""
    return _search(state, [Dual(state.model, domains)], state.goal)


def _search(state: State, stack: list[Dual], goal: int) -> Method:
    """Empties the stack, unless it outgrows its memory."""
    work = stack[0].work
    while stack and len(stack) * stack[0].gains.nbytes < MAX_STACK_BYTES:
        spent = work[0]
        yield from _explore(state, stack, goal)
        yield work[0] - spent


def _explore(state: State, stack: list[Dual], goal: int) -> Method:
    """Settles the last cube, or puts its halves in its place."""
    cube, goal = stack.pop(), max(goal, state.goal)
    if not cube.tighten(goal, 6):
        return
    guess, disputed = cube.guess()
    if disputed:
        variable = cube.narrowest(disputed, goal)
        if variable is None:  # a table has yet to hear that these variables are fixed
            stack.append(cube)
            return
    else:
        others = (each for each in state.model.constraints if not isinstance(each, Table))
        broken = next((each for each in others if not each.holds(guess)), None)
        if broken is None:
            state.offer(guess)  # it reaches the cube's bound
            return
        if isinstance(broken, Distinct):
            clash = next(iter(broken.clashes(guess).values()))
            variable = cube.narrowest([broken.variables[member] for member in clash], goal)
        elif cube.size <= SOLVER_ROWS:
            yield from climb(state, cube.domains(), goal, state.settings)
            return
        else:
            variable = cube.narrowest(broken.variables, goal)
        if variable is None:
            return
    value, rest = cube.favourite(variable, int(guess[variable])), cube.copy()
    rest.restrict(variable, value, equal=False)
    cube.restrict(variable, value, equal=True)
    stack += [rest, cube]
