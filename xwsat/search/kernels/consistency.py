"""Arc consistency: revises tables until none loses a row.

A table that is down to one row also takes that row from the tables that must differ from it.
"""

from xwsat.search.kernels import blocks, columns
from xwsat.search.kernels.jit import kernel, lowest, popcount
from xwsat.search.kernels.live import column_of, row_at, row_count, version_of
from xwsat.search.kernels.memory import BLOCK, COUNT, FAILED, IDLE, LIVE, STEPS, WORDS, Memory, TableLayout
from xwsat.search.kernels.revision import drop_rows, find_values, is_sparse, shorten
from xwsat.search.kernels.trail import freeze, store, writable

TABLE_BITS = 20  # of an entry of the queue
FINENESS = 1024  # an entry's guess is in such parts of a row
SHARE_BITS = 12  # after the point of a share
WHOLE_SHARE = 1 << SHARE_BITS
REVISION_STEPS = 60  # besides those that grow with the table


@kernel
def restrict(memory: Memory, variable: int, mask: int, source: int) -> None:
    """Leaves the variable these values, and queues the tables of its edges other than `source`."""
    before = memory.state[variable]
    share_left = int(popcount(mask) * (WHOLE_SHARE / popcount(before)))
    store(memory, variable, mask)
    for at in range(memory.edge_starts[variable], memory.edge_starts[variable + 1]):
        edge = memory.edges[at]
        table = memory.edge_tables[edge]
        if edge != source:
            memory.gone[edge] |= before & ~mask
            memory.changed[table] |= memory.edge_bits[edge]
            _enqueue(memory, table, share_left)


@kernel
def propagate(memory: Memory) -> bool:
    """Revises the queued tables until none is left. False if one is left with no row."""
    freeze(memory)
    while True:
        table = _dequeue_smallest(memory)
        if table < 0:
            return True
        if not _revise(memory, table):
            _fail(memory, table)
            return False


@kernel
def _enqueue(memory: Memory, table: int, share_left: int) -> None:
    """An entry has the table's number in its low bits, and above them a guess at the rows it will keep."""
    entry = memory.queue[table]
    whole = row_count(memory, table) * FINENESS
    rows_left = min(whole, entry >> TABLE_BITS) * share_left >> SHARE_BITS
    memory.queue[table] = rows_left << TABLE_BITS | table


@kernel
def _dequeue_smallest(memory: Memory) -> int:
    """The table that is likely to be left with the fewest rows, and so to fail; or -1 if none is queued."""
    entries = blocks.repeated(IDLE)
    for first in range(0, memory.table_count, BLOCK):
        entries = blocks.lesser(entries, blocks.load(memory.queue, first))
    entry: int = blocks.least(entries)
    if entry == IDLE:
        return -1
    table = entry & ((1 << TABLE_BITS) - 1)
    memory.queue[table] = IDLE
    memory.registers[STEPS] += REVISION_STEPS + memory.table_count // BLOCK
    return table


@kernel
def _fail(memory: Memory, table: int) -> None:
    for first in range(0, memory.table_count, BLOCK):
        blocks.store(memory.queue, first, blocks.repeated(IDLE))
        blocks.store(memory.changed, first, blocks.zero())
    memory.registers[FAILED] = table


@kernel
def _revise(memory: Memory, table: int) -> bool:
    layout = memory.tables[table]
    version = memory.state[layout.current]
    if memory.changed[table]:
        version = writable(memory, layout)
        drop_rows(memory, layout, version, memory.changed[table])
        memory.changed[table] = 0
    count = memory.state[version + COUNT]
    if not count:
        return False
    if is_sparse(memory, layout, version):
        version = shorten(memory, layout, version)
    losing = find_values(memory, layout, version)
    while losing:
        for column in range(lowest(losing), layout.arity, 64):
            edge = layout.edge + column
            if memory.found[column] != memory.state[memory.scopes[edge]]:
                restrict(memory, memory.scopes[edge], memory.found[column], edge)
        losing &= losing - 1
    if count == 1 and layout.group >= 0:
        _drop_repeats(memory, table)
    return True


@kernel
def may_share_a_row(memory: Memory, one: TableLayout, other: TableLayout) -> bool:
    """Whether two tables of one relation have a value in common in every column."""
    last = one.arity - 1
    # Mostly one of the two ends tells, and one branch on both is easier to predict than one on each.
    if (_common_values(memory, one, other, 0) == 0) | (_common_values(memory, one, other, last) == 0):
        return False
    disjoint = 0
    for column in range(1, last):
        disjoint += _common_values(memory, one, other, column) == 0
    return not disjoint


@kernel
def _common_values(memory: Memory, one: TableLayout, other: TableLayout, column: int) -> int:
    ours: int = memory.state[memory.scopes[one.edge + column]]
    theirs: int = memory.state[memory.scopes[other.edge + column]]
    return ours & theirs


@kernel
def _drop_repeats(memory: Memory, table: int) -> None:
    """The table has one row, which no other table of its group may take."""
    layout = memory.tables[table]
    version = version_of(memory, table)
    first = memory.group_starts[layout.group]
    end = memory.group_starts[layout.group + 1]
    memory.registers[STEPS] += 2 * (end - first)
    for at in range(first, end):
        other = memory.groups[at]
        if may_share_a_row(memory, layout, memory.tables[other]) and other != table:
            _drop_row(memory, other, row_at(memory, layout, version, lowest(memory.state[version + LIVE])))


@kernel
def _drop_row(memory: Memory, table: int, row: int) -> None:
    """It makes no new version, since in a large grid a table may lose a row to each of a thousand others."""
    layout = memory.tables[table]
    version = version_of(memory, table)
    memory.registers[STEPS] += memory.state[version + WORDS]
    for word in range(memory.state[version + WORDS]):
        same = memory.state[version + LIVE + word]
        for digit in range(layout.id_bytes):
            start = column_of(memory, version, layout.arity + digit)
            same &= columns.equal_to(memory.cells, start + 64 * word, row >> 8 * digit)
        if same:
            store(memory, version + LIVE + word, memory.state[version + LIVE + word] ^ same)
            store(memory, version + COUNT, memory.state[version + COUNT] - 1)
            _enqueue(memory, table, WHOLE_SHARE)
            return
