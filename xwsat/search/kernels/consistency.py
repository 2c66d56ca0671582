"""Arc consistency over bitsets of rows: Compact-Table (Demeulenaere and others, CP 2016).

A table that is down to one row also takes that row from the tables that must differ from it.
"""

from xwsat.search.kernels import memory as codes
from xwsat.search.kernels.jit import kernel, lowest, popcount
from xwsat.search.kernels.memory import COUNT, LIMIT, QUEUED, SEEN, STEPS, TRAIL, Memory


@kernel
def _store(m: Memory, index: int, content: int) -> None:
    top = m.registers[TRAIL]
    m.trail[top], m.trail[top + 1] = index, m.state[index]
    m.registers[TRAIL] = top + 2
    m.state[index] = content


@kernel
def undo(m: Memory, mark: int) -> None:
    top = m.registers[TRAIL]
    m.registers[STEPS] += (top - mark) // 2
    while top > mark:
        top -= 2
        m.state[m.trail[top]] = m.trail[top + 1]
    m.registers[TRAIL] = mark


@kernel
def _enqueue(m: Memory, table: int) -> None:
    if not m.queued[table]:
        m.queue[m.registers[QUEUED]] = table
        m.registers[QUEUED] += 1
        m.queued[table] = codes.CHANGED
        m.likely[table] = 1


@kernel
def restrict(m: Memory, variable: int, mask: int, source: int) -> None:
    """Leaves the variable these values, and queues the tables of its edges other than `source`."""
    left = popcount(mask) / popcount(m.state[variable])
    _store(m, variable, mask)
    for at in range(m.edge_starts[variable], m.edge_starts[variable + 1]):
        if m.edges[at] != source:
            _enqueue(m, m.edge_tables[m.edges[at]])
            m.likely[m.edge_tables[m.edges[at]]] *= left


@kernel
def propagate(m: Memory) -> bool:
    """Revises the queued tables, the likeliest to be smallest first. False if one is left with no row."""
    while m.registers[QUEUED]:
        best, least, last = 0, 1e18, m.registers[QUEUED] - 1
        for at in range(max(0, last - 40), last + 1):  # a long queue is not worth reading to its end
            likely = m.state[m.tables[m.queue[at]].head + COUNT] * m.likely[m.queue[at]]
            if likely < least:
                best, least = at, likely
        table = m.queue[best]
        before = m.state[m.tables[table].head + COUNT]
        m.queue[best], m.registers[QUEUED] = m.queue[last], last
        m.registers[STEPS] += 120
        lost_a_row = m.queued[table] == codes.LOST_A_ROW
        m.queued[table] = 0
        count = _drop_rows(m, table) if before else 0
        if not count:
            for at in range(last):
                m.queued[m.queue[at]] = 0
            m.registers[QUEUED], m.registers[codes.FAILED] = 0, table
            return False
        if count < before or lost_a_row:
            _drop_values(m, table)
            if count == 1 and m.tables[table].group >= 0:
                _drop_repeats(m, table)
    return True


@kernel
def _drop_rows(m: Memory, table: int) -> int:
    """Drops the rows with a value that has gone since the table last looked, and counts the rest."""
    t, state, kept = m.tables[table], m.state, m.scratch
    bitset, limit, before = t.head + SEEN + t.arity, state[t.head + LIMIT], state[t.head + COUNT]
    for at in range(limit):
        kept[at] = state[bitset + m.order[t.order + at]]
    steps = 3 * limit
    for column in range(t.arity):
        mask = state[m.scopes[t.edge + column]]
        gone = state[t.head + SEEN + column] & ~mask
        if not gone:
            continue
        _store(m, t.head + SEEN + column, mask)
        first = t.supports + column * m.width * t.words
        passes = min(popcount(gone), popcount(mask))
        steps += min(passes * limit, 3 * before + limit)
        if passes * limit > 3 * before + limit:  # so few rows that it is quicker to read them
            for at in range(limit):
                bits = left = kept[at]
                rows = t.rows + m.order[t.order + at] * 64 * t.arity + column
                while bits:
                    bit = lowest(bits)
                    bits &= bits - 1
                    left ^= (gone >> m.rows[rows + bit * t.arity] & 1) << bit
                kept[at] = left
        elif passes == popcount(gone):
            while gone:
                support = first + lowest(gone) * t.words
                gone &= gone - 1
                for at in range(limit):
                    kept[at] &= ~m.supports[support + m.order[t.order + at]]
        else:
            for at in range(limit):
                allowed, values, word = 0, mask, first + m.order[t.order + at]
                while values:
                    allowed |= m.supports[word + lowest(values) * t.words]
                    values &= values - 1
                kept[at] &= allowed
    m.registers[STEPS] += steps
    count = 0
    for at in range(limit):
        count += popcount(kept[at])
    if count == 0 or count == before:
        return count  # a failure is undone at once, so nothing need be stored
    # Branch-free, because whether a word changed or emptied is a coin toss.
    top, filled = m.registers[TRAIL], 0
    for at in range(limit):
        word, new = m.order[t.order + at], kept[at]
        old = state[bitset + word]
        m.trail[top], m.trail[top + 1] = bitset + word, old
        top += 2 * (old != new)
        state[bitset + word] = new
        m.order[t.order + at] = m.order[t.order + filled]
        m.order[t.order + filled] = word
        filled += new != 0
    m.registers[TRAIL] = top
    _store(m, t.head + COUNT, count)
    _store(m, t.head + LIMIT, filled)
    return count


@kernel
def _drop_values(m: Memory, table: int) -> None:
    """Drops the values that no live row has."""
    t, state, found = m.tables[table], m.state, m.scratch
    bitset, limit, count = t.head + SEEN + t.arity, state[t.head + LIMIT], state[t.head + COUNT]
    by_rows, steps = count <= 2 * limit + 24, 0
    if by_rows:
        listed = 0
        for at in range(limit):
            word = m.order[t.order + at]
            bits = state[bitset + word]
            while bits:
                found[listed] = t.rows + (word * 64 + lowest(bits)) * t.arity
                listed += 1
                bits &= bits - 1
        steps += count * (t.arity + 4)
    for column in range(t.arity):
        seen, supported = state[t.head + SEEN + column], 0
        if not seen & (seen - 1):
            continue
        if by_rows:
            for at in range(count):
                supported |= 1 << m.rows[found[at] + column]
        else:
            values, residues = seen, (t.edge + column) * m.width
            steps += 3 * popcount(values)
            while values:
                value = lowest(values)
                values &= values - 1
                support = t.supports + (column * m.width + value) * t.words
                at, word = 0, m.residues[residues + value]
                while at < limit and not state[bitset + word] & m.supports[support + word]:
                    word = m.order[t.order + at]
                    at += 1
                steps += at
                if state[bitset + word] & m.supports[support + word]:
                    m.residues[residues + value] = word
                    supported |= 1 << value
        if supported != seen:
            _store(m, t.head + SEEN + column, supported)
            restrict(m, m.scopes[t.edge + column], supported, t.edge + column)
    m.registers[STEPS] += steps


@kernel
def _drop_repeats(m: Memory, table: int) -> None:
    t, offset = m.tables[table], 0
    for at in range(m.state[t.head + LIMIT]):
        if m.state[t.head + SEEN + t.arity + m.order[t.order + at]]:
            offset = SEEN + t.arity + m.order[t.order + at]
    bit = m.state[t.head + offset]
    m.registers[STEPS] += m.group_starts[t.group + 1] - m.group_starts[t.group]
    for at in range(m.group_starts[t.group], m.group_starts[t.group + 1]):
        other = m.groups[at]
        head = m.tables[other].head
        if other != table and m.state[head + offset] & bit:
            _store(m, head + offset, m.state[head + offset] ^ bit)
            _store(m, head + COUNT, m.state[head + COUNT] - 1)
            _enqueue(m, other)
            m.queued[other] = codes.LOST_A_ROW


@kernel
def count_values(m: Memory, edge: int) -> None:
    """Leaves in `scratch`, for each value, how many live rows of the edge's table have it there."""
    t, state, counts = m.tables[m.edge_tables[edge]], m.state, m.scratch
    bitset, limit, count = t.head + SEEN + t.arity, state[t.head + LIMIT], state[t.head + COUNT]
    column, values = edge - t.edge, state[m.scopes[edge]]
    for value in range(m.width):
        counts[value] = 0
    m.registers[STEPS] += min(3 * count, popcount(values) * limit) + 30
    if 3 * count < popcount(values) * limit:
        for at in range(limit):
            word = m.order[t.order + at]
            bits = state[bitset + word]
            while bits:
                counts[m.rows[t.rows + (word * 64 + lowest(bits)) * t.arity + column]] += 1
                bits &= bits - 1
        return
    while values:
        value, having = lowest(values), 0
        values &= values - 1
        support = t.supports + (column * m.width + value) * t.words
        for at in range(limit):
            word = m.order[t.order + at]
            having += popcount(state[bitset + word] & m.supports[support + word])
        counts[value] = having
