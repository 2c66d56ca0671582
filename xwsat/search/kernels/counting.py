"""Counts, or lists, the solutions of a cube whose tables each have 64 rows at most.

There a table's live rows are one word, and a step of plain backtracking takes a few instructions. It meets
more dead ends than propagation would, but at a hundredth of the cost of each. A cube in which it meets too
many is given back, to be split further.
"""

from xwsat.search.kernels import blocks, columns
from xwsat.search.kernels import memory as codes
from xwsat.search.kernels.consistency import may_share_a_row
from xwsat.search.kernels.jit import kernel, lowest, popcount
from xwsat.search.kernels.live import column_of, is_open, row_at, row_count, version_of
from xwsat.search.kernels.memory import (
    BLOCK,
    FIRST,
    FIRST_ROWS,
    LISTED,
    MAX_VALUES,
    SECOND,
    SECOND_ROWS,
    STAGE,
    STAGE_VARIABLE,
    STEPS,
    TO_COME,
    VALUES,
    Memory,
)

# The visits that a cube gets, and those that it gets for each solution.
FREE_VISITS = 600
VISITS_A_SOLUTION = 30
VISIT_STEPS = 9
TOO_HARD = -1


@kernel
def has_short_lists(memory: Memory) -> bool:
    most_words = 0
    for table in range(memory.table_count):
        most_words = max(most_words, memory.state[version_of(memory, table) + codes.WORDS])
    return most_words == 1


@kernel
def mirror_weight(memory: Memory) -> int:
    """How many solutions each one here stands for; 0 if that is not yet the same for all."""
    if memory.registers[codes.IMAGE] < 0:
        return 1
    original = memory.state[memory.registers[codes.ORIGINAL]]
    image = memory.state[memory.registers[codes.IMAGE]]
    if not original & image:
        return 2
    return 1 if original == image else 0  # the original has one value throughout


@kernel
def tally(memory: Memory) -> bool:
    """Adds the solutions of an arc-consistent cube to TALLY. False if it must be split further first."""
    stages = _list_variables(memory)
    if stages == TOO_HARD:
        return False
    for table in range(memory.table_count):
        memory.left[table] = memory.state[version_of(memory, table) + codes.LIVE]
        memory.sizes[table] = row_count(memory, table)
    for depth in range(stages):
        _bring_forward_tightest(memory, depth, stages)
        _index_values(memory, depth)
    listed_before = memory.registers[LISTED]
    rivals = _list_rivals(memory)
    solutions = _backtrack(memory, stages, rivals) if stages else _accept(memory, rivals)
    if solutions == TOO_HARD:
        memory.registers[LISTED] = listed_before
        return False
    memory.registers[codes.TALLY] += solutions * mirror_weight(memory)
    return True


@kernel
def _list_variables(memory: Memory) -> int:
    """Gives each open variable a stage, and returns how many, or TOO_HARD.

    If a variable is in only one table, that is both its FIRST and its SECOND.
    """
    memory.registers[STEPS] += memory.choice_count + memory.hidden_count
    for at in range(memory.hidden_count):
        if is_open(memory, memory.hidden[at]):  # then several solutions might count as one
            return TOO_HARD
    stages = 0
    for choice in range(memory.choice_count):
        variable = memory.choices[choice]
        if is_open(memory, variable):
            first = memory.edge_starts[variable]
            last = memory.edge_starts[variable + 1] - 1
            if stages == codes.LAST_VARIABLES or last > first + 1:
                return TOO_HARD
            memory.stages[stages * STAGE + STAGE_VARIABLE] = variable
            memory.stages[stages * STAGE + FIRST] = memory.edge_tables[memory.edges[first]]
            memory.stages[stages * STAGE + SECOND] = memory.edge_tables[memory.edges[last]]
            stages += 1
    return stages


@kernel
def _bring_forward_tightest(memory: Memory, depth: int, stages: int) -> None:
    """Swaps to this depth the variable whose tables are likely to have the fewest rows by then."""
    here = depth * STAGE
    best = here
    fewest = 1e30
    for stage in range(here, stages * STAGE, STAGE):
        first = memory.stages[stage + FIRST]
        second = memory.stages[stage + SECOND]
        pairs = memory.sizes[first] * memory.sizes[second] * (1e6 if first == second else 1.0)
        best = stage if pairs < fewest else best
        fewest = min(pairs, fewest)
    for field in range(SECOND + 1):
        displaced = memory.stages[here + field]
        memory.stages[here + field] = memory.stages[best + field]
        memory.stages[best + field] = displaced
    share = 1 / popcount(memory.state[memory.stages[here + STAGE_VARIABLE]])
    for side in range(FIRST, SECOND + 1):
        table = memory.stages[here + side]
        memory.sizes[table] = 1 + (memory.sizes[table] - 1) * share
    memory.registers[STEPS] += 15 + stages


@kernel
def _index_values(memory: Memory, depth: int) -> None:
    """Fills in `having` for this depth. The values that are left are numbered from 0, to keep it short."""
    variable = memory.stages[depth * STAGE + STAGE_VARIABLE]
    first = _column_at(memory, memory.edges[memory.edge_starts[variable]])
    second = _column_at(memory, memory.edges[memory.edge_starts[variable + 1] - 1])
    having = depth * 2 * MAX_VALUES
    values = memory.state[variable]
    memory.stages[depth * STAGE + VALUES] = popcount(values)
    last_block = having + ((popcount(values) - 1) & -BLOCK)
    blocks.store(memory.having, last_block, blocks.zero())
    while values:
        memory.having[having] = columns.equal_to(memory.cells, first, lowest(values))
        memory.having[having + MAX_VALUES] = columns.equal_to(memory.cells, second, lowest(values))
        having += 1
        values &= values - 1


@kernel
def _column_at(memory: Memory, edge: int) -> int:
    table = memory.edge_tables[edge]
    return column_of(memory, version_of(memory, table), edge - memory.tables[table].edge)


@kernel
def _list_rivals(memory: Memory) -> int:
    """Lists the pairs of tables that must differ, and might not. Returns how many there are."""
    open_tables = 0
    rivals = 0
    for table in range(memory.table_count):
        layout = memory.tables[table]
        if layout.group < 0 or row_count(memory, table) == 1:
            continue
        for at in range(open_tables):
            other = memory.tables[memory.open_tables[at]]
            if other.group == layout.group and may_share_a_row(memory, layout, other):
                memory.rivals[2 * rivals] = table
                memory.rivals[2 * rivals + 1] = memory.open_tables[at]
                rivals += 1
        memory.open_tables[open_tables] = table
        open_tables += 1
    memory.registers[STEPS] += open_tables * open_tables
    return rivals


@kernel
def _backtrack(memory: Memory, stages: int, rivals: int) -> int:
    """The number of solutions, or TOO_HARD."""
    # Unless each solution must be looked at, the last variable's values need only be counted.
    in_bulk = not rivals and memory.registers[codes.MODE] == codes.COUNTING
    solutions = 0
    visits = 0
    depth = 0
    _enter(memory, depth)
    while depth >= 0:
        if not _take_next(memory, depth):
            depth -= 1
        elif depth == stages - 1:
            solutions += _accept(memory, rivals)
        elif in_bulk and depth == stages - 2:
            solutions += popcount(_enter(memory, depth + 1))
        else:
            depth += _enter(memory, depth + 1) != 0
        visits += 1
        if solutions > codes.MOST_LISTED or visits > FREE_VISITS + VISITS_A_SOLUTION * solutions:
            solutions = TOO_HARD
            break
    memory.registers[STEPS] += VISIT_STEPS * visits
    return solutions


@kernel
def _enter(memory: Memory, depth: int) -> int:
    """Notes the rows of the stage's tables, and returns a mask of the values that both still have."""
    stage = depth * STAGE
    first_rows = memory.left[memory.stages[stage + FIRST]]
    second_rows = memory.left[memory.stages[stage + SECOND]]
    values = 0
    for value in range(0, memory.stages[stage + VALUES], BLOCK):
        having = depth * 2 * MAX_VALUES + value
        in_first = blocks.both(blocks.repeated(first_rows), blocks.load(memory.having, having))
        in_second = blocks.both(blocks.repeated(second_rows), blocks.load(memory.having, having + MAX_VALUES))
        values |= (blocks.filled_words(in_first) & blocks.filled_words(in_second)) << value
    memory.stages[stage + FIRST_ROWS] = first_rows
    memory.stages[stage + SECOND_ROWS] = second_rows
    memory.stages[stage + TO_COME] = values
    return values


@kernel
def _take_next(memory: Memory, depth: int) -> bool:
    """Gives the stage its next value. If it has none, its tables get their rows back."""
    stage = depth * STAGE
    first_rows = memory.stages[stage + FIRST_ROWS]
    second_rows = memory.stages[stage + SECOND_ROWS]
    values: int = memory.stages[stage + TO_COME]
    if values:
        having = depth * 2 * MAX_VALUES + lowest(values)
        first_rows &= memory.having[having]
        second_rows &= memory.having[having + MAX_VALUES]
        memory.stages[stage + TO_COME] = values & (values - 1)
    memory.left[memory.stages[stage + FIRST]] = first_rows
    memory.left[memory.stages[stage + SECOND]] = second_rows
    return values != 0


@kernel
def _accept(memory: Memory, rivals: int) -> int:
    """Every table has one row. Returns 1 if that is a solution, and 0 if two rivals have the same."""
    for at in range(0, 2 * rivals, 2):
        if _row_left(memory, memory.rivals[at]) == _row_left(memory, memory.rivals[at + 1]):
            return 0
    if memory.registers[codes.MODE] == codes.LISTING:
        start = memory.registers[LISTED] * (1 + memory.table_count)
        memory.solutions[start] = mirror_weight(memory)
        for table in range(memory.table_count):
            memory.solutions[start + 1 + table] = _row_left(memory, table)
        memory.registers[LISTED] += 1
        memory.registers[STEPS] += 2 * memory.table_count
    return 1


@kernel
def _row_left(memory: Memory, table: int) -> int:
    return row_at(memory, memory.tables[table], version_of(memory, table), lowest(memory.left[table]))
