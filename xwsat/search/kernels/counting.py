"""Counts a cube's solutions without listing them, once one table's row decides all the rest."""

from xwsat.search.kernels.jit import kernel
from xwsat.search.kernels.memory import COUNT, IMAGE, LIMIT, ORIGINAL, SEEN, STEPS, TALLY, Memory


@kernel
def _open_columns(m: Memory, table: int) -> int:
    t, columns = m.tables[table], 0
    for column in range(t.arity):
        mask = m.state[m.scopes[t.edge + column]]
        columns += mask & (mask - 1) != 0
    return columns


@kernel
def _share_a_row(m: Memory, first: int, second: int) -> bool:
    t, other = m.tables[first], m.tables[second]
    if t.group < 0 or t.group != other.group:
        return False
    for at in range(m.state[t.head + LIMIT]):
        word = SEEN + t.arity + m.order[t.order + at]
        if m.state[t.head + word] & m.state[other.head + word]:
            return True
    return False


@kernel
def tally(m: Memory) -> bool:
    """Adds the solutions of an arc-consistent cube to TALLY. False if it must be split further first.

    If one table has every open variable, and each other table has one at most, then each of its rows is one
    solution, unless two tables that must differ can still take the same row.
    """
    undecided, held = 0, 0
    for choice in range(m.choice_count):
        mask = m.state[m.choices[choice]]
        undecided += mask & (mask - 1) != 0
    m.registers[STEPS] += 2 * m.choice_count
    rows, wide = 0 if undecided else 1, 0
    for table in range(m.table_count):
        if m.state[m.tables[table].head + COUNT] > 1:
            columns = _open_columns(m, table)
            wide += columns > 1
            if wide > 1:
                return False
            if columns == undecided:
                rows = m.state[m.tables[table].head + COUNT]
            for at in range(held):
                if _share_a_row(m, table, m.open_tables[at]):
                    return False
            m.open_tables[held] = table
            held += 1
    if rows and m.registers[IMAGE] >= 0:
        original, image = m.state[m.registers[ORIGINAL]], m.state[m.registers[IMAGE]]
        if original != image:
            rows *= 0 if original & image else 2
    m.registers[TALLY] += rows
    return rows > 0
