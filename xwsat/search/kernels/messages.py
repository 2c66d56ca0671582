"""Belief propagation over the live rows, as in `lns/lists.py`, kept up to date as a dive moves.

`tuning.Freshness` explains the registers SAMPLE, BEAM, FAR, STALE, FLOOR and NOISE.
"""

import math

from xwsat.search.kernels import lanes
from xwsat.search.kernels import memory as codes
from xwsat.search.kernels.jit import kernel, lowest
from xwsat.search.kernels.live import EVERY_ROW, is_open, list_rows, row_count
from xwsat.search.kernels.memory import LANES, STEPS, Memory, TableLayout
from xwsat.search.kernels.sending import publish

OCTET = 8  # the columns of a row that are read at once
DOUBLING = 1 << 23  # what doubling a single-precision number adds to its bits
RANDOM_BITS = 24
THINNEST_SAMPLE = 32  # one row in so many


@kernel
def send(memory: Memory, table: int) -> None:
    """Works out the table's messages; from a sample of its rows, if it has very many."""
    layout = memory.tables[table]
    count = row_count(memory, table)
    memory.count_when_sent[table] = count
    columns = _hear(memory, layout)
    listed = list_rows(memory, layout, _sample(memory, count))
    heaviest = _weigh(memory, layout, memory.levels[table], columns, listed)
    # Weights are compared by their bits, which are in the same order. A weight of 0 never counts.
    least = max(1, heaviest - memory.registers[codes.BEAM] * DOUBLING)
    heavy = _tell(memory, layout, columns, listed, least)
    memory.registers[STEPS] += listed + (heavy // 2 + 12) * (columns + 1)
    for open_column in range(columns):
        edge = layout.edge + memory.open_columns[open_column]
        publish(memory, open_column, edge, memory.padded_width, memory.reals[codes.FLOOR], 0.0)


@kernel
def refresh(memory: Memory, variable: int) -> None:
    """Sends from each table whose rows have changed much, and last from the variable's own."""
    memory.registers[STEPS] += 2 * memory.table_count
    for table in range(memory.table_count):
        count = row_count(memory, table)
        before = memory.count_when_sent[table]
        is_stale = max(count, before) > memory.reals[codes.STALE] * min(count, before)
        if count == 1:
            memory.count_when_sent[table] = 1
        elif is_stale and count < memory.registers[codes.FAR]:
            send(memory, table)
    for at in range(memory.edge_starts[variable], memory.edge_starts[variable + 1]):
        send(memory, memory.edge_tables[memory.edges[at]])


@kernel
def believe(memory: Memory, variable: int, into: int) -> None:
    """Writes the belief in each value, shaken by noise, to `shares` from `into` on. The largest is 1."""
    most = 1e-300
    for value in range(memory.width):
        belief = float(memory.state[variable] >> value & 1)
        for at in range(memory.edge_starts[variable], memory.edge_starts[variable + 1]):
            belief *= memory.messages[memory.edges[at] * memory.padded_width + value]
        if belief:  # Gumbel noise: with NOISE at 1, a value's chance of coming first is its belief
            exponential = -math.log((_random(memory) + 0.5) / (1 << RANDOM_BITS))
            belief *= exponential ** -memory.reals[codes.NOISE]
        memory.shares[into + value] = belief
        most = max(most, belief)
    for value in range(memory.width):
        memory.shares[into + value] /= most


@kernel
def _hear(memory: Memory, layout: TableLayout) -> int:
    """Lists the undecided columns, which alone matter, with what each hears. Returns how many there are."""
    width = memory.padded_width
    columns = 0
    for column in range(layout.arity):
        edge = layout.edge + column
        variable = memory.scopes[edge]
        if not is_open(memory, variable):
            continue
        for value in range(0, width, LANES):
            heard = lanes.spread(1)
            for at in range(memory.edge_starts[variable], memory.edge_starts[variable + 1]):
                if memory.edges[at] != edge:
                    heard = lanes.times(heard, lanes.load(memory.messages, memory.edges[at] * width + value))
            lanes.store(memory.heard, columns * width + value, heard)
            lanes.store(memory.told, columns * width + value, lanes.spread(0))
        memory.open_columns[columns] = column
        columns += 1
    return columns


@kernel
def _sample(memory: Memory, count: int) -> int:
    """A mask of the rows to read in each word of a bitset: evenly spaced, from a random start."""
    stride = 1
    while count > stride * memory.registers[codes.SAMPLE] and stride < THINNEST_SAMPLE:
        stride *= 2
    if stride == 1:
        return EVERY_ROW
    sample = 0
    for bit in range(_random(memory) % stride, 64, stride):
        sample |= 1 << bit
    return sample


@kernel
def _weigh(memory: Memory, layout: TableLayout, level: int, columns: int, listed: int) -> int:
    """Writes the listed rows' `weights`. Returns the bits of the greatest."""
    width = memory.padded_width
    priors = layout.priors + level * layout.words * 64
    for past_the_end in range(listed, listed + LANES):  # the last vector must name real rows too
        memory.listed[past_the_end] = memory.listed[0]
    most = lanes.spread(0)
    for at in range(0, listed, LANES):
        weights = lanes.gather(memory.priors, priors, memory.listed, at)
        each = 0
        while each < columns:  # one read of each row serves all the open columns in the same octet
            first = memory.open_columns[each] & -OCTET
            octets = lanes.gather_octets(memory.rows, layout.rows + first, layout.stride, memory.listed, at)
            while each < columns and memory.open_columns[each] < first + OCTET:
                values = lanes.byte_of(octets, memory.open_columns[each] - first)
                weights = lanes.times(weights, lanes.look_up(memory.heard, each * width, width, values))
                each += 1
        lanes.store(memory.weights, at, weights)
        most = lanes.greater(most, weights)
    for past_the_end in range(listed, listed + LANES):
        memory.weights[past_the_end] = 0
    bits: int = lanes.greatest_bits(most)
    return bits


@kernel
def _tell(memory: Memory, layout: TableLayout, columns: int, listed: int, least: int) -> int:
    """Keeps the listed rows whose weights' bits reach `least`, and returns how many.

    Their weights are summed in `told`, by open column and value.
    """
    heavy_count = 0
    for at in range(0, listed, LANES):
        heavy = lanes.at_least(lanes.load(memory.weights, at), least)
        while heavy:
            place = at + lowest(heavy)
            memory.listed[heavy_count] = memory.listed[place]
            memory.weights[heavy_count] = memory.weights[place]
            heavy_count += 1
            heavy &= heavy - 1
    for open_column in range(columns):
        cells = layout.rows + memory.open_columns[open_column]
        told = open_column * memory.padded_width
        for at in range(heavy_count):
            memory.told[told + memory.rows[cells + memory.listed[at] * layout.stride]] += memory.weights[at]
    return heavy_count


@kernel
def _random(memory: Memory) -> int:
    """The high bits of Knuth's 64-bit linear congruential generator."""
    state: int = memory.registers[codes.RANDOM] * 6364136223846793005 + 1442695040888963407
    memory.registers[codes.RANDOM] = state
    return state >> (64 - RANDOM_BITS) & ((1 << RANDOM_BITS) - 1)
