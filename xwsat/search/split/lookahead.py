"""Depth-first search on the variables' values, which stops at each cube that is small enough to hand over.

It branches on the variable with the least sum, over its values, of the product of its tables' rows with
that value (the rule of Orca, by John Hawksley), divided by how often those tables have failed.
"""

from collections import namedtuple
from typing import Any

from xwsat.search.split.bitsets import COUNT, DEPTH, FAILED, HEAD, NODES, STEPS, TRAIL, Bitsets
from xwsat.search.split.consistency import count_values, propagate, restrict, undo
from xwsat.search.split.jit import kernel, lowest, popcount

# Columns of `frames`: one decision each.
VARIABLE, VALUE, REST, MARK = range(4)
# Why `advance` returned.
EXHAUSTED, PAUSED, SMALL, CLOSED = range(4)
# What `advance` does first at the current node.
EXAMINE, BRANCH, LEAVE = range(3)

CANDIDATES = 6  # variables whose sums are worked out, picked by a cheap estimate

Stack = namedtuple(
    "Stack",
    [
        "frames",
        "shares",  # by depth and value: the share of the whole search below that decision
        "choices",  # the variables that may be branched on
        "failures",  # by table
        "counts",
        "candidates",
        "estimates",
        "progress",  # the share done, the root's share, and what a failure adds to `failures`
    ],
)


@kernel
def _products(b: Bitsets, s: Stack, variable: int, products: Any) -> float:
    products[:] = 1.0
    for at in range(b.edge_starts[variable], b.edge_starts[variable + 1]):
        count_values(b, b.edges[at], s.counts)
        for value in range(len(products)):
            products[value] *= s.counts[value]
    total = 0.0
    for value in range(len(products)):
        total += products[value]
    return total


@kernel
def _urgency(b: Bitsets, s: Stack, variable: int) -> float:
    """How often the variable's tables have failed. A variable in one table prunes nothing, and waits."""
    first, last = b.edge_starts[variable], b.edge_starts[variable + 1]
    urgency = 1.0 if last - first > 1 else 1e-12
    for at in range(first, last):
        urgency *= s.failures[b.edge_tables[b.edges[at]]]
    return urgency


@kernel
def choose(b: Bitsets, s: Stack) -> int:
    """The variable to branch on, or -1 if every one has its value."""
    held = 0
    for variable in s.choices:
        mask = b.state[variable]
        if not mask & (mask - 1):
            continue
        estimate = 1.0 / (popcount(mask) * _urgency(b, s, variable))
        for at in range(b.edge_starts[variable], b.edge_starts[variable + 1]):
            estimate *= b.state[b.tables[b.edge_tables[b.edges[at]], HEAD] + COUNT]
        at = held
        while at and s.estimates[at - 1] > estimate:
            s.estimates[at], s.candidates[at] = s.estimates[at - 1], s.candidates[at - 1]
            at -= 1
        s.estimates[at], s.candidates[at] = estimate, variable
        held = min(held + 1, len(s.candidates) - 1)
    b.registers[STEPS] += 8 * len(s.choices)
    best, least = -1, 0.0
    for at in range(held):
        variable = s.candidates[at]
        work = _products(b, s, variable, s.shares[b.registers[DEPTH]]) / _urgency(b, s, variable)
        if best < 0 or work < least:
            best, least = variable, work
    return best


@kernel
def _share(b: Bitsets, s: Stack) -> float:
    depth = b.registers[DEPTH]
    share: float = s.shares[depth - 1, s.frames[depth - 1, VALUE]] if depth else s.progress[1]
    return share


@kernel
def push(b: Bitsets, s: Stack, variable: int) -> None:
    """Opens a decision on the variable, with all its values still to try."""
    depth = b.registers[DEPTH]
    scale = _share(b, s) / _products(b, s, variable, s.shares[depth])
    for value in range(s.shares.shape[1]):
        s.shares[depth, value] *= scale
    s.frames[depth, VARIABLE], s.frames[depth, VALUE] = variable, -1
    s.frames[depth, REST], s.frames[depth, MARK] = b.state[variable], b.registers[TRAIL]
    b.registers[DEPTH] += 1


@kernel
def decide(b: Bitsets, s: Stack, value: int) -> bool:
    """Gives the newest decision this value. False if propagation refutes it."""
    frame = s.frames[b.registers[DEPTH] - 1]
    undo(b, frame[MARK])
    frame[VALUE] = value
    frame[REST] &= ~(1 << value)
    b.registers[NODES] += 1
    restrict(b, frame[VARIABLE], 1 << value, -1)
    if propagate(b):
        return True
    s.failures[b.registers[FAILED]] += s.progress[2]
    return False


@kernel
def spare_rows(b: Bitsets) -> int:
    """The live rows beyond one for each table."""
    rows = 0
    for table in range(len(b.tables)):
        rows += b.state[b.tables[table, HEAD] + COUNT] - 1
    return rows


@kernel
def advance(b: Bitsets, s: Stack, action: int, small: int, until: int, every: bool) -> int:
    """Searches on until a cube has `small` spare rows or fewer, or the step count reaches `until`.

    With `every`, it also returns at each cube that it closes, for a proof. After a pause go on with
    EXAMINE; after a small cube with LEAVE, or BRANCH to split it further; after a closed one with LEAVE.
    """
    while True:
        if action == EXAMINE:
            if b.registers[STEPS] >= until:
                return PAUSED
            if spare_rows(b) <= small:
                return SMALL
        if action != LEAVE:
            variable = choose(b, s)
            if variable < 0:
                return SMALL
            push(b, s, variable)
        elif not b.registers[DEPTH]:
            return EXHAUSTED
        depth = b.registers[DEPTH] - 1
        rest, action = s.frames[depth, REST], LEAVE
        if rest:
            best = lowest(rest)
            while rest:
                if s.shares[depth, lowest(rest)] > s.shares[depth, best]:
                    best = lowest(rest)
                rest &= rest - 1
            if decide(b, s, best):
                action = EXAMINE
                continue
            s.progress[0] += _share(b, s)
        else:
            b.registers[DEPTH] = depth
        if every:
            return CLOSED
