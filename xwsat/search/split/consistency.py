"""Arc consistency over bitsets of rows: Compact-Table (Demeulenaere and others, CP 2016).

A table that is down to one row also takes that row from the tables that must differ from it.
"""

from typing import Any

from xwsat.search.split.bitsets import (
    ARITY,
    COUNT,
    EDGE,
    FAILED,
    GROUP,
    HEAD,
    LIMIT,
    ORDER,
    QUEUED,
    ROWS,
    SEEN,
    STEPS,
    SUPPORTS,
    TRAIL,
    WORDS,
    Bitsets,
)
from xwsat.search.split.jit import inline, kernel, lowest, popcount, unsigned


@inline
def _store(b: Bitsets, index: int, content: int) -> None:
    top = unsigned(b.registers[TRAIL])
    b.trail[top, 0], b.trail[top, 1] = index, b.state[unsigned(index)]
    b.registers[TRAIL] += 1
    b.state[unsigned(index)] = content


@kernel
def undo(b: Bitsets, mark: int) -> None:
    for top in range(b.registers[TRAIL] - 1, mark - 1, -1):
        b.state[unsigned(b.trail[unsigned(top), 0])] = b.trail[unsigned(top), 1]
    b.registers[TRAIL] = mark


@inline
def _enqueue(b: Bitsets, table: int, reason: int) -> None:
    if not b.queued[table]:
        b.queue[b.registers[QUEUED]] = table
        b.registers[QUEUED] += 1
    b.queued[table] = max(b.queued[table], reason)


@kernel
def restrict(b: Bitsets, variable: int, mask: int, source: int) -> None:
    """Leaves the variable these values, and queues its tables other than `source`."""
    _store(b, variable, mask)
    for at in range(b.edge_starts[variable], b.edge_starts[variable + 1]):
        if b.edge_tables[b.edges[at]] != source:
            _enqueue(b, b.edge_tables[b.edges[at]], 1)


@kernel
def propagate(b: Bitsets) -> bool:
    """Revises the queued tables, the smallest first. False if one is left with no row."""
    while b.registers[QUEUED]:
        best, fewest = 0, 1 << 62
        for at in range(b.registers[QUEUED]):
            count = b.state[unsigned(b.tables[unsigned(b.queue[at]), HEAD] + COUNT)]
            if count < fewest:
                best, fewest = at, count
        table = b.queue[best]
        b.registers[STEPS] += 40 + b.registers[QUEUED]
        b.registers[QUEUED] -= 1
        b.queue[best] = b.queue[b.registers[QUEUED]]
        lost_a_row = b.queued[table] == 2
        b.queued[table] = 0
        count = _drop_rows(b, table) if fewest else 0
        if not count:
            for at in range(b.registers[QUEUED]):
                b.queued[b.queue[at]] = 0
            b.registers[QUEUED], b.registers[FAILED] = 0, table
            return False
        if count < fewest or lost_a_row:
            _drop_values(b, table)
            if count == 1 and b.tables[table, GROUP] >= 0:
                _drop_repeats(b, table)
    return True


@kernel
def _drop_rows(b: Bitsets, table: int) -> int:
    """Drops the rows with a value that has gone since the table last looked, and counts the rest."""
    state, supports, kept = b.state, b.supports, b.scratch
    arity, head, words = b.tables[table, ARITY], b.tables[table, HEAD], b.tables[table, WORDS]
    order, bitset, limit = b.order[b.tables[table, ORDER] :], head + SEEN + arity, state[head + LIMIT]
    for at in range(limit):
        kept[at] = state[unsigned(bitset + order[at])]
    sparse = state[head + COUNT] // limit
    for column in range(arity):
        mask = state[b.scopes[b.tables[table, EDGE] + column]]
        gone = state[head + SEEN + column] & ~mask
        if not gone:
            continue
        _store(b, head + SEEN + column, mask)
        first = b.tables[table, SUPPORTS] + column * b.residues.shape[1] * words
        passes = min(popcount(gone), popcount(mask))
        if passes > 3 * sparse + 1:
            b.registers[STEPS] += 3 * state[head + COUNT]
            rows = b.tables[table, ROWS] + column
            for at in range(limit):
                bits = kept[at]
                while bits:
                    bit = lowest(bits)
                    bits &= bits - 1
                    value = b.rows[unsigned(rows + (order[at] * 64 + bit) * arity)]
                    kept[at] ^= (gone >> value & 1) << bit
            continue
        b.registers[STEPS] += passes * limit
        if passes == popcount(gone):
            while gone:
                support = first + lowest(gone) * words
                gone &= gone - 1
                for at in range(limit):
                    kept[at] &= ~supports[unsigned(support + order[at])]
        else:
            for at in range(limit):
                allowed, values = 0, mask
                while values:
                    allowed |= supports[unsigned(first + lowest(values) * words + order[at])]
                    values &= values - 1
                kept[at] &= allowed
    b.registers[STEPS] += 3 * limit
    count = 0
    for at in range(limit):
        count += popcount(kept[at])
    if count == 0 or count == state[head + COUNT]:
        return count  # a failure is undone at once, so nothing need be stored
    # Branch-free, because whether a word changed or emptied is a coin toss.
    top, filled = b.registers[TRAIL], 0
    for at in range(limit):
        word = order[at]
        old = state[unsigned(bitset + word)]
        b.trail[unsigned(top), 0], b.trail[unsigned(top), 1] = bitset + word, old
        top += old != kept[at]
        state[unsigned(bitset + word)] = kept[at]
        order[at], order[unsigned(filled)] = order[unsigned(filled)], word
        filled += kept[at] != 0
    b.registers[TRAIL] = top
    _store(b, head + COUNT, count)
    _store(b, head + LIMIT, filled)
    return count


@kernel
def _drop_values(b: Bitsets, table: int) -> None:
    """Drops the values that no live row has."""
    state, supports, found = b.state, b.supports, b.scratch
    arity, head, words = b.tables[table, ARITY], b.tables[table, HEAD], b.tables[table, WORDS]
    order, bitset, limit = b.order[b.tables[table, ORDER] :], head + SEEN + arity, state[head + LIMIT]
    edge = b.tables[table, EDGE]
    found[:arity] = 0
    if state[head + COUNT] <= 2 * limit + 24:
        b.registers[STEPS] += state[head + COUNT] * (arity + 4)
        for at in range(limit):
            bits = state[unsigned(bitset + order[at])]
            while bits:
                row = b.tables[table, ROWS] + (order[at] * 64 + lowest(bits)) * arity
                bits &= bits - 1
                for column in range(arity):
                    found[column] |= 1 << b.rows[unsigned(row + column)]
    else:
        steps = 0
        for column in range(arity):
            values = state[head + SEEN + column]
            residues = b.residues[edge + column]
            first = b.tables[table, SUPPORTS] + column * len(residues) * words
            steps += 3 * popcount(values)
            while values:
                value = lowest(values)
                values &= values - 1
                support, word = first + value * words, residues[unsigned(value)]
                if state[unsigned(bitset + word)] & supports[unsigned(support + word)]:
                    found[column] |= 1 << value
                    continue
                for at in range(limit):
                    steps += 1
                    if state[unsigned(bitset + order[at])] & supports[unsigned(support + order[at])]:
                        residues[unsigned(value)] = order[at]
                        found[column] |= 1 << value
                        break
        b.registers[STEPS] += steps
    for column in range(arity):
        if found[column] != state[head + SEEN + column]:
            _store(b, head + SEEN + column, found[column])
            restrict(b, b.scopes[edge + column], found[column], table)


@kernel
def _drop_repeats(b: Bitsets, table: int) -> None:
    offset, group = SEEN + b.tables[table, ARITY], b.tables[table, GROUP]
    word = 0
    for at in range(b.state[b.tables[table, HEAD] + LIMIT]):
        if b.state[b.tables[table, HEAD] + offset + b.order[b.tables[table, ORDER] + at]]:
            word = b.order[b.tables[table, ORDER] + at]
    bit = b.state[b.tables[table, HEAD] + offset + word]
    b.registers[STEPS] += b.group_starts[group + 1] - b.group_starts[group]
    for at in range(b.group_starts[group], b.group_starts[group + 1]):
        other = b.groups[at]
        head = b.tables[other, HEAD]
        if other != table and b.state[head + offset + word] & bit:
            _store(b, head + offset + word, b.state[head + offset + word] ^ bit)
            _store(b, head + COUNT, b.state[head + COUNT] - 1)
            _enqueue(b, other, 2)


@kernel
def count_values(b: Bitsets, edge: int, counts: Any) -> None:
    """For each value, how many live rows of the edge's table have it in the edge's column."""
    state, table = b.state, b.edge_tables[edge]
    arity, head, words = b.tables[table, ARITY], b.tables[table, HEAD], b.tables[table, WORDS]
    order, bitset, limit = b.order[b.tables[table, ORDER] :], head + SEEN + arity, state[head + LIMIT]
    column, values = edge - b.tables[table, EDGE], state[b.scopes[edge]]
    counts[:] = 0
    if 3 * state[head + COUNT] < popcount(values) * limit:
        b.registers[STEPS] += 3 * state[head + COUNT] + 20
        rows = b.tables[table, ROWS] + column
        for at in range(limit):
            bits = state[unsigned(bitset + order[at])]
            while bits:
                counts[b.rows[unsigned(rows + (order[at] * 64 + lowest(bits)) * arity)]] += 1
                bits &= bits - 1
        return
    b.registers[STEPS] += popcount(values) * limit + 20
    while values:
        value, count = lowest(values), 0
        values &= values - 1
        support = b.tables[table, SUPPORTS] + (column * b.residues.shape[1] + value) * words
        for at in range(limit):
            count += popcount(state[unsigned(bitset + order[at])] & b.supports[unsigned(support + order[at])])
        counts[value] = count
