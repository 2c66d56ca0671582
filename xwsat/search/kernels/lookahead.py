"""Depth-first search on the variables' values, which stops at each cube that is small enough to hand over.

For each value of a variable, multiply its tables' counts of rows with that value. Orca, by John Hawksley,
branches where these products sum to least. Summing their square roots instead makes smaller trees, since
a subtree grows more slowly than its product.
"""

import math

from xwsat.search.kernels import memory as codes
from xwsat.search.kernels.consistency import count_values, propagate, restrict, undo
from xwsat.search.kernels.counting import tally
from xwsat.search.kernels.jit import kernel, lowest
from xwsat.search.kernels.memory import COUNT, DEPTH, FRAME, REST, STEPS, TRAIL, VALUE, Memory
from xwsat.search.kernels.messages import believe, refresh

# These two stand here, and not in `tuning.py`, because they are compiled in.
THOROUGH = 2  # the depth down to which every variable is weighed
CANDIDATES = 4  # the variables that are weighed below it; a dive weighs one


@kernel
def _products(m: Memory, variable: int) -> float:
    """Writes each value's product to the next decision's `shares`, and returns their sum."""
    into = m.registers[DEPTH] * m.width
    for value in range(m.width):
        m.shares[into + value] = 1
    for at in range(m.edge_starts[variable], m.edge_starts[variable + 1]):
        count_values(m, m.edges[at])
        for value in range(m.width):
            m.shares[into + value] *= m.scratch[value]
    total = 0.0
    for value in range(m.width):
        total += m.shares[into + value]
    return total


@kernel
def _urgency(m: Memory, variable: int) -> float:
    """A variable in one table prunes nothing, and waits."""
    first, last = m.edge_starts[variable], m.edge_starts[variable + 1]
    urgency = 1.0 if last - first > 1 else 1e-12
    for at in range(first, last):
        urgency *= m.urgency[m.edge_tables[m.edges[at]]]
    return urgency


@kernel
def _pairs(m: Memory, variable: int) -> float:
    pairs = 1.0
    for at in range(m.edge_starts[variable], m.edge_starts[variable + 1]):
        pairs *= m.state[m.tables[m.edge_tables[m.edges[at]]].head + COUNT]
    return pairs


@kernel
def _work(m: Memory, variable: int) -> float:
    _products(m, variable)
    work = 0.0
    for value in range(m.width):
        work += math.sqrt(m.shares[m.registers[DEPTH] * m.width + value])
    work *= work
    m.overlaps[variable] = work / _pairs(m, variable)
    return work / _urgency(m, variable)


@kernel
def choose(m: Memory) -> int:
    """The variable to branch on, or -1 if every one has its value.

    Near the root, where the choice matters most, every variable is weighed. Below, only those are that
    would be best if their tables overlapped as they last did.
    """
    held, estimates, candidates = 0, m.scratch_reals, m.width
    best, least, diving = -1, 0.0, m.registers[codes.MODE] == codes.DIVING
    for choice in range(m.choice_count):
        variable = m.choices[choice]
        mask = m.state[variable]
        if not mask & (mask - 1):
            continue
        if m.registers[DEPTH] < THOROUGH and not diving:
            estimate = _work(m, variable)
        else:
            estimate = _pairs(m, variable) * m.overlaps[variable] / _urgency(m, variable)
        at = held
        while at and estimates[at - 1] > estimate:
            estimates[at], m.scratch[candidates + at] = estimates[at - 1], m.scratch[candidates + at - 1]
            at -= 1
        estimates[at], m.scratch[candidates + at] = estimate, variable
        held = min(held + 1, 1 if diving else CANDIDATES)
    m.registers[STEPS] += 8 * m.choice_count
    for at in range(held):
        variable = m.scratch[candidates + at]
        work = _work(m, variable)
        if best < 0 or work < least:
            best, least = variable, work
    return best


@kernel
def _share(m: Memory) -> float:
    depth = m.registers[DEPTH] - 1
    share: float = (
        m.shares[depth * m.width + m.frames[depth * FRAME + VALUE]]
        if depth >= 0
        else m.reals[codes.ROOT_SHARE]
    )
    return share


@kernel
def push(m: Memory, variable: int) -> None:
    """Opens a decision on the variable. A dive leaves out the values that it hardly believes in."""
    frame, into, rest = m.registers[DEPTH] * FRAME, m.registers[DEPTH] * m.width, m.state[variable]
    if m.registers[codes.MODE] == codes.DIVING:
        refresh(m, variable)
        believe(m, variable, into)
        for value in range(m.width):
            if m.shares[into + value] < m.reals[codes.CUTOFF]:
                rest &= ~(1 << value)
    else:
        scale = _share(m) / _products(m, variable)
        for value in range(m.width):
            m.shares[into + value] *= scale
    m.frames[frame + codes.VARIABLE], m.frames[frame + VALUE] = variable, -1
    m.frames[frame + REST], m.frames[frame + codes.MARK] = rest, m.registers[TRAIL]
    m.registers[DEPTH] += 1


@kernel
def decide(m: Memory, value: int) -> bool:
    """Gives the newest decision this value. False if propagation refutes it."""
    frame = (m.registers[DEPTH] - 1) * FRAME
    undo(m, m.frames[frame + codes.MARK])
    m.frames[frame + VALUE] = value
    m.frames[frame + REST] &= ~(1 << value)
    m.registers[codes.NODES] += 1
    restrict(m, m.frames[frame + codes.VARIABLE], 1 << value, -1)
    if propagate(m):
        return True
    m.registers[codes.FAILS] += 1
    m.failures[m.registers[codes.FAILED]] += 1
    return False


@kernel
def spare_rows(m: Memory) -> int:
    """The live rows beyond one for each table."""
    rows = 0
    for table in range(m.table_count):
        rows += m.state[m.tables[table].head + COUNT] - 1
    return rows


@kernel
def advance(m: Memory, action: int) -> int:
    """Searches on until a cube is small, or a limit in the registers is reached.

    After a pause go on with EXAMINE; after a small cube with LEAVE, or BRANCH to split it further.
    """
    while True:
        if action == codes.EXAMINE:
            if spare_rows(m) <= m.registers[codes.SMALL_ROWS]:
                return codes.SMALL
            if (
                m.registers[STEPS] >= m.registers[codes.MAX_STEPS]
                or m.registers[codes.FAILS] >= m.registers[codes.MAX_FAILS]
            ):
                return codes.PAUSED
            if m.registers[codes.MODE] == codes.COUNTING and tally(m):
                m.reals[codes.DONE] += _share(m)
                action = codes.LEAVE
        if action != codes.LEAVE:
            variable = choose(m)
            if variable < 0:
                return codes.SMALL
            push(m, variable)
        elif not m.registers[DEPTH]:
            return codes.EXHAUSTED
        depth = m.registers[DEPTH] - 1
        rest, shares, action = m.frames[depth * FRAME + REST], depth * m.width, codes.LEAVE
        if rest:
            best = lowest(rest)
            while rest:
                if m.shares[shares + lowest(rest)] > m.shares[shares + best]:
                    best = lowest(rest)
                rest &= rest - 1
            if decide(m, best):
                action = codes.EXAMINE
                continue
            m.reals[codes.DONE] += _share(m)
        else:
            m.registers[DEPTH] = depth
