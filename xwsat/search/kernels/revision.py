"""Brings one table up to date: drops the rows that have lost a value, and finds the values that are left.

The whole relation is revised through its index, as in Compact-Table (Demeulenaere and others, CP 2016). A
shorter list is simply read.
"""

from xwsat.search.kernels import blocks, columns
from xwsat.search.kernels.columns import CAN_COMPRESS, SPAN
from xwsat.search.kernels.jit import kernel, lowest, popcount
from xwsat.search.kernels.live import (
    EVERY_ROW,
    column_of,
    is_indexed,
    is_open,
    list_filled,
    list_places,
    support_of,
)
from xwsat.search.kernels.memory import BLOCK, COLUMNS, COUNT, LIVE, OPEN, STEPS, WORDS, Memory, TableLayout
from xwsat.search.kernels.trail import allocate, store

# A list is shortened once no more than one of so many rows is live. `bitsets.py` sizes the stack on the
# assumption that these are at least 4 and 2.
SPARSE_RELATION = 8 if CAN_COMPRESS else 32
SPARSE_LIST = 2 if CAN_COMPRESS else 4
FEW_ROWS = 128  # so few are never worth an index


@kernel
def drop_rows(memory: Memory, layout: TableLayout, version: int, changed: int) -> None:
    """Drops the rows whose values have gone from the `changed` columns. The version must be writable."""
    indexed = is_indexed(memory, layout, version)
    open_columns = memory.state[version + OPEN]
    changed &= open_columns
    open_columns ^= changed
    count = memory.state[version + COUNT]
    while changed:
        for column in range(lowest(changed), layout.arity, 64):
            edge = layout.edge + column
            variable = memory.scopes[edge]
            if indexed:
                count = _drop_by_index(memory, layout, version, column)
            else:
                count = _drop_by_reading(memory, version, column, memory.state[variable])
            memory.gone[edge] = 0
            open_columns |= is_open(memory, variable) << (column & 63)
        changed &= changed - 1
    memory.state[version + OPEN] = open_columns
    memory.state[version + COUNT] = count


@kernel
def _drop_by_reading(memory: Memory, version: int, column: int, mask: int) -> int:
    start = column_of(memory, version, column)
    count = 0
    for word in range(memory.state[version + WORDS]):
        kept = memory.state[version + LIVE + word] & columns.among(memory.cells, start + 64 * word, mask)
        memory.state[version + LIVE + word] = kept
        count += popcount(kept)
    return count


@kernel
def _drop_by_index(memory: Memory, layout: TableLayout, version: int, column: int) -> int:
    """Goes by the supports of the values that have gone or of those that are left, whichever are fewer."""
    mask = memory.state[memory.scopes[layout.edge + column]]
    gone = memory.gone[layout.edge + column] & ~mask
    by_gone = popcount(gone) <= popcount(mask)
    values = gone if by_gone else mask
    first_support = support_of(memory, layout, column, 0)
    memory.registers[STEPS] += 2 * (popcount(values) + 1) * layout.words // BLOCK
    counts = blocks.zero()
    for word in range(0, layout.words, BLOCK):
        live = blocks.load(memory.state, version + LIVE + word)
        having = blocks.zero()
        rest = values
        while rest:
            support = first_support + lowest(rest) * layout.words
            having = blocks.either(having, blocks.load(memory.supports, support + word))
            rest &= rest - 1
        kept = blocks.without(live, having) if by_gone else blocks.both(live, having)
        blocks.store(memory.state, version + LIVE + word, kept)
        counts = blocks.add_bit_counts(counts, kept)
    count: int = blocks.total(counts)
    return count


@kernel
def is_sparse(memory: Memory, layout: TableLayout, version: int) -> bool:
    """Whether its live rows are worth a list of their own. If they would fit in one word, they always are."""
    count: int = memory.state[version + COUNT]
    length: int = 64 * memory.state[version + WORDS]
    if is_indexed(memory, layout, version):
        return count <= max(FEW_ROWS, length // SPARSE_RELATION)
    return (length > 64) & (count <= max(64, length // SPARSE_LIST))


@kernel
def shorten(memory: Memory, layout: TableLayout, version: int) -> int:
    """Gives the table a version whose list has only the live rows of this one, and returns it."""
    count = memory.state[version + COUNT]
    words = (count + 63) >> 6
    short = allocate(memory, LIVE + words)
    store(memory, layout.current, short)
    memory.state[short + COUNT] = count
    memory.state[short + WORDS] = words
    memory.state[short + OPEN] = memory.state[version + OPEN]
    memory.state[short + COLUMNS] = 8 * allocate(memory, (layout.arity + layout.id_bytes) * 8 * (words + 1))
    for word in range(0, words, BLOCK):
        blocks.store(memory.state, short + LIVE + word, blocks.repeated(-1))
    memory.state[short + LIVE + words - 1] = ~(-2 << ((count - 1) & 63))  # the rows of the last word

    pieces = list_filled(memory, version) if CAN_COMPRESS else list_places(memory, version, EVERY_ROW)
    open_columns = memory.state[version + OPEN]
    memory.registers[STEPS] += (popcount(open_columns) + layout.id_bytes) * (pieces + 2)
    while open_columns:
        for column in range(lowest(open_columns), layout.arity, 64):
            _copy_column(memory, version, short, column, pieces)
        open_columns &= open_columns - 1
    for column in range(layout.arity, layout.arity + layout.id_bytes):
        _copy_column(memory, version, short, column, pieces)
    return short


@kernel
def _copy_column(memory: Memory, version: int, short: int, column: int, pieces: int) -> None:
    """The pieces are the words in `filled` or, for a processor that cannot compress, the rows in `listed`."""
    source = column_of(memory, version, column)
    target = column_of(memory, short, column)
    for piece in range(pieces):
        if CAN_COMPRESS:
            word = memory.filled[piece]
            live = memory.state[version + LIVE + word]
            columns.compress(memory.cells, target, source + 64 * word, live)
            target += popcount(live)
        else:
            memory.cells[target + piece] = memory.cells[source + memory.listed[piece]]


@kernel
def find_values(memory: Memory, layout: TableLayout, version: int) -> int:
    """Leaves in `found` the values that live rows have, by open column. Returns the columns that lose any."""
    indexed = is_indexed(memory, layout, version)
    rest = memory.state[version + OPEN]
    if not indexed:
        memory.registers[STEPS] += 2 * popcount(rest) * memory.state[version + WORDS]
    open_columns = 0
    losing = 0
    while rest:
        for column in range(lowest(rest), layout.arity, 64):
            mask = memory.state[memory.scopes[layout.edge + column]]
            if indexed:
                found = _at_residues(memory, layout, version, column, mask)
                found |= _anywhere(memory, layout, version, column, mask & ~found)
            else:
                found = _read_values(memory, version, column)
            memory.found[column] = found
            open_columns |= (found & (found - 1) != 0) << (column & 63)
            losing |= (found != mask) << (column & 63)
        rest &= rest - 1
    store(memory, version + OPEN, open_columns)
    return losing


@kernel
def _read_values(memory: Memory, version: int, column: int) -> int:
    found = _read_span(memory, version, column, 0)
    for least in range(SPAN, memory.width, SPAN):
        found |= _read_span(memory, version, column, least) << least
    return found


@kernel
def _read_span(memory: Memory, version: int, column: int, least: int) -> int:
    start = column_of(memory, version, column)
    masks = columns.no_values()
    for word in range(memory.state[version + WORDS]):
        live = memory.state[version + LIVE + word]
        masks = columns.add_values(masks, memory.cells, start + 64 * word, live, least)
    found: int = columns.all_values(masks)
    return found


@kernel
def _at_residues(memory: Memory, layout: TableLayout, version: int, column: int, values: int) -> int:
    """Those of the values that a live row has in the block where one was last found. It does not branch."""
    residues = (layout.edge + column) * memory.width
    memory.registers[STEPS] += 2 * popcount(values)
    supported = 0
    while values:
        value = lowest(values)
        values &= values - 1
        support = support_of(memory, layout, column, value)
        supported |= _meet(memory, version, support, memory.residues[residues + value]) << value
    return supported


@kernel
def _anywhere(memory: Memory, layout: TableLayout, version: int, column: int, values: int) -> int:
    """Those of the values that any live row has. Their residues are brought up to date."""
    residues = (layout.edge + column) * memory.width
    memory.registers[STEPS] += popcount(values) * (8 + layout.words // BLOCK)
    supported = 0
    while values:
        value = lowest(values)
        values &= values - 1
        support = support_of(memory, layout, column, value)
        for word in range(0, layout.words, BLOCK):
            if _meet(memory, version, support, word):
                memory.residues[residues + value] = word
                supported |= 1 << value
                break
    return supported


@kernel
def _meet(memory: Memory, version: int, support: int, word: int) -> bool:
    """Whether the block from this word on has a live row that the support has too."""
    live = blocks.load(memory.state, version + LIVE + word)
    filled: int = blocks.filled_words(blocks.both(live, blocks.load(memory.supports, support + word)))
    return filled != 0
