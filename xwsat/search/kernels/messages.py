"""Belief propagation over the live rows, as in `search/beliefs.py`, kept up to date as the search moves.

A table sends again once its count of rows has changed by the factor STALE, unless it has FAR rows or more.
It reads about SAMPLE rows at most. Each message is raised by FLOOR, because loops make beliefs too sure.
"""

import math

from xwsat.search.kernels import memory as codes
from xwsat.search.kernels.jit import kernel, lowest
from xwsat.search.kernels.memory import COUNT, LIMIT, SEEN, STEPS, Memory


@kernel
def _random(m: Memory) -> int:
    """24 bits, from Knuth's 64-bit linear congruential generator."""
    m.registers[codes.RANDOM] = m.registers[codes.RANDOM] * 6364136223846793005 + 1442695040888963407
    bits: int = m.registers[codes.RANDOM] >> 40 & 0xFFFFFF
    return bits


@kernel
def send(m: Memory, table: int) -> None:
    """Works out the table's messages; from a sample of its rows, if it has very many."""
    t, state, width, work = m.tables[table], m.state, m.width, m.scratch_reals
    bitset, count = t.head + SEEN + t.arity, state[t.head + COUNT]
    m.heard[table] = count
    # Only the undecided columns matter. `work` holds what each hears, and then what it is told.
    columns, sums = 0, t.arity * width
    for column in range(t.arity):
        variable = m.scopes[t.edge + column]
        if state[variable] & (state[variable] - 1):
            for value in range(width):
                work[columns * width + value], work[sums + columns * width + value] = 1, 0
            for at in range(m.edge_starts[variable], m.edge_starts[variable + 1]):
                if m.edges[at] != t.edge + column:
                    for value in range(width):
                        work[columns * width + value] *= m.messages[m.edges[at] * width + value]
            m.scratch[columns] = column
            columns += 1
    sample, stride = -1, 1
    while count > stride * m.registers[codes.SAMPLE] and stride < 32:
        stride *= 2
    if stride > 1:
        sample = 0
        for bit in range(_random(m) % stride, 64, stride):
            sample |= 1 << bit
    priors = t.priors + m.levels[table] * t.words * 64
    for at in range(state[t.head + LIMIT]):
        word = m.order[t.order + at]
        bits = state[bitset + word] & sample
        while bits:
            row = word * 64 + lowest(bits)
            bits &= bits - 1
            weight, cells = m.priors[priors + row], t.rows + row * t.arity
            for each in range(columns):
                weight *= work[each * width + m.rows[cells + m.scratch[each]]]
            for each in range(columns):
                work[sums + each * width + m.rows[cells + m.scratch[each]]] += weight
    m.registers[STEPS] += (count // stride + 2 * width) * (2 * columns + 2)
    for each in range(columns):
        most, message = 1e-35, (t.edge + m.scratch[each]) * width
        for value in range(width):
            m.messages[message + value] = work[sums + each * width + value] / work[each * width + value]
            most = max(most, m.messages[message + value])
        scale, floor = 1 / most, m.reals[codes.FLOOR]
        for value in range(width):
            m.messages[message + value] = m.messages[message + value] * scale + floor


@kernel
def refresh(m: Memory, variable: int) -> None:
    """Sends from each table whose rows have changed much, and last from the variable's own."""
    m.registers[STEPS] += 2 * m.table_count
    for table in range(m.table_count):
        count, heard = m.state[m.tables[table].head + COUNT], m.heard[table]
        if 1 < count < m.registers[codes.FAR] and max(count, heard) > m.reals[codes.STALE] * min(
            count, heard
        ):
            send(m, table)
        elif count == 1:
            m.heard[table] = 1
    for at in range(m.edge_starts[variable], m.edge_starts[variable + 1]):
        send(m, m.edge_tables[m.edges[at]])


@kernel
def believe(m: Memory, variable: int, into: int) -> None:
    """Writes the belief in each value, shaken by noise, to `shares` from `into` on. The largest is 1."""
    most = 1e-300
    for value in range(m.width):
        belief = float(m.state[variable] >> value & 1)
        for at in range(m.edge_starts[variable], m.edge_starts[variable + 1]):
            belief *= m.messages[m.edges[at] * m.width + value]
        if belief:  # with NOISE at 1, each value comes first as often as it is believed in
            belief *= (-math.log((_random(m) + 0.5) / 0x1000000)) ** -m.reals[codes.NOISE]
        m.shares[into + value] = belief
        most = max(most, belief)
    for value in range(m.width):
        m.shares[into + value] /= most
