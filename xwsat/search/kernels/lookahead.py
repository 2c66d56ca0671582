"""Depth-first search on the variables' values, which stops at each cube that is small enough to hand over."""

from xwsat.search.kernels import memory as codes
from xwsat.search.kernels.branching import choose, write_products
from xwsat.search.kernels.consistency import propagate, restrict
from xwsat.search.kernels.counting import has_short_lists, mirror_weight, tally
from xwsat.search.kernels.jit import kernel, lowest
from xwsat.search.kernels.live import row_count
from xwsat.search.kernels.memory import DEPTH, FRAME, NO_EDGE, REST, STEPS, TRAIL, VALUE, Memory
from xwsat.search.kernels.messages import believe, refresh
from xwsat.search.kernels.trail import undo


@kernel
def advance(memory: Memory, action: int) -> int:
    """Searches on until a cube is small, or a limit in the registers is reached.

    After a pause go on with EXAMINE; after a small cube with LEAVE, or with BRANCH to split it further.
    """
    while True:
        if action == codes.EXAMINE:
            if spare_rows(memory) <= memory.registers[codes.SMALL_ROWS]:
                return codes.SMALL
            if _at_a_limit(memory):
                return codes.PAUSED
            action = _count(memory) if memory.registers[codes.MODE] >= codes.COUNTING else codes.BRANCH
        if action == codes.BRANCH:
            variable = choose(memory)
            if variable < 0:
                return codes.SMALL
            push(memory, variable)
        if not memory.registers[DEPTH]:
            return codes.EXHAUSTED
        action = codes.EXAMINE if _take_next_value(memory) else codes.LEAVE


@kernel
def push(memory: Memory, variable: int) -> None:
    """Opens a decision on the variable. A dive leaves out the values that it hardly believes in."""
    shares = memory.registers[DEPTH] * memory.width
    values = memory.state[variable]
    if memory.registers[codes.MODE] == codes.DIVING:
        refresh(memory, variable)
        believe(memory, variable, shares)
        for value in range(memory.width):
            if memory.shares[shares + value] < memory.reals[codes.CUTOFF]:
                values &= ~(1 << value)
    else:
        scale = _share_here(memory) / write_products(memory, variable)
        rest = values
        while rest:
            memory.shares[shares + lowest(rest)] *= scale
            rest &= rest - 1
    if memory.registers[codes.MODE] == codes.GUIDED:
        refresh(memory, variable)
        believe(memory, variable, memory.beliefs_at + shares)
    frame = memory.registers[DEPTH] * FRAME
    memory.frames[frame + codes.VARIABLE] = variable
    memory.frames[frame + VALUE] = -1
    memory.frames[frame + REST] = values
    memory.frames[frame + codes.MARK] = memory.registers[TRAIL]
    memory.registers[DEPTH] += 1


@kernel
def decide(memory: Memory, value: int) -> bool:
    """Gives the newest decision this value. False if propagation refutes it."""
    frame = (memory.registers[DEPTH] - 1) * FRAME
    undo(memory, memory.frames[frame + codes.MARK])
    memory.frames[frame + VALUE] = value
    memory.frames[frame + REST] &= ~(1 << value)
    memory.registers[codes.NODES] += 1
    restrict(memory, memory.frames[frame + codes.VARIABLE], 1 << value, NO_EDGE)
    if propagate(memory):
        return True
    memory.registers[codes.FAILS] += 1
    memory.failures[memory.registers[codes.FAILED]] += 1
    return False


@kernel
def spare_rows(memory: Memory) -> int:
    """The live rows beyond one for each table."""
    rows = 0
    for table in range(memory.table_count):
        rows += row_count(memory, table) - 1
    return rows


@kernel
def _take_next_value(memory: Memory) -> bool:
    """Tries the newest decision's best remaining value, or closes that decision if it has none left.

    True if the search now stands at a new consistent cube.
    """
    depth = memory.registers[DEPTH] - 1
    rest = memory.frames[depth * FRAME + REST]
    if not rest:
        memory.registers[DEPTH] = depth
        return False
    merits = depth * memory.width
    if memory.registers[codes.MODE] == codes.GUIDED:
        merits += memory.beliefs_at
    best = lowest(rest)
    while rest:
        if memory.shares[merits + lowest(rest)] > memory.shares[merits + best]:
            best = lowest(rest)
        rest &= rest - 1
    if decide(memory, best):
        return True
    memory.reals[codes.DONE] += _share_here(memory)
    return False


@kernel
def _at_a_limit(memory: Memory) -> bool:
    out_of_steps: bool = memory.registers[STEPS] >= memory.registers[codes.MAX_STEPS]
    out_of_room: bool = memory.registers[codes.LISTED] >= memory.registers[codes.MAX_LISTED]
    return out_of_steps or out_of_room or memory.registers[codes.FAILS] >= memory.registers[codes.MAX_FAILS]


@kernel
def _count(memory: Memory) -> int:
    """Closes the cube by counting its solutions, if that is easy. Returns what to do next.

    LEAVE takes the newest decision's next value, which is its first if the decision has just been opened.
    """
    if not has_short_lists(memory):
        return codes.BRANCH
    if not mirror_weight(memory):  # the image is decided first, so that all the solutions weigh the same
        push(memory, memory.registers[codes.IMAGE])
    elif tally(memory):
        memory.reals[codes.DONE] += _share_here(memory)
    else:
        return codes.BRANCH
    return codes.LEAVE


@kernel
def _share_here(memory: Memory) -> float:
    """The current cube's share of the search."""
    depth = memory.registers[DEPTH] - 1
    share: float = memory.reals[codes.ROOT_SHARE]
    if depth >= 0:
        share = memory.shares[depth * memory.width + memory.frames[depth * FRAME + VALUE]]
    return share
