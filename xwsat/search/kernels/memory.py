"""What the kernels see: structures of plain pointers into numpy arrays, and the codes that they trade in."""

from typing import Annotated, Any, NamedTuple

import numpy as np

from xwsat.model.model import Model

MAX_VALUES = 64  # a variable's domain is one machine word

Int64s = Annotated[Any, "int64"]
Int32s = Annotated[Any, "int32"]
Bytes = Annotated[Any, "uint8"]
Float64s = Annotated[Any, "float64"]
Float32s = Annotated[Any, "float32"]


BLOCK = 8  # words of a bitset that are worked on together
CANDIDATES = 4  # the variables that are weighed in full at a branch
NO_EDGE = -1


class TableLayout(NamedTuple):
    """Where one table's parts are. An edge is a column of a table."""

    arity: int
    stride: int  # the bytes of a row in `rows`: the arity, rounded up to whole blocks
    edge: int  # its first
    current: int  # in `state`: the word that says where its version is
    columns: int  # in `cells`: those of its whole relation
    words: int  # in a bitset of the whole relation
    id_bytes: int  # so many columns follow the table's own, and spell each row's place in the relation
    supports: int
    rows: int
    priors: int
    group: int  # of tables that must differ, or -1


# A version of a table is a list of rows, held column by column, and a bitset of those that are live. These
# are offsets from its start in `state`. In a mask of columns, a bit also stands for each 64th column after.
COUNT = 0  # the live rows
WORDS = 1  # in the bitset
OPEN = 2  # a mask of the columns in which live rows may differ; the list may lack the others
COLUMNS = 3  # where the list starts in `cells`
LIVE = BLOCK  # the bitset


class Memory(NamedTuple):
    """All that the splitter's kernels read and write."""

    width: int  # the most values of any variable
    padded_width: int  # the room for them in `messages`, `heard` and `told`
    table_count: int
    choice_count: int
    hidden_count: int
    beliefs_at: int  # in `shares`: where a guided search keeps its beliefs, by depth and value
    top_at: int  # in `state`: the word that says where its free room starts

    # The model.
    tables: Annotated[Any, TableLayout]
    scopes: Int64s  # by edge: its variable
    edge_tables: Int64s  # by edge: its table
    edge_bits: Int64s  # by edge: its bit in a mask of columns
    edge_starts: Int64s  # by variable: where its edges begin in `edges`
    edges: Int64s
    group_starts: Int64s  # by group: where its tables begin in `groups`
    groups: Int64s
    supports: Int64s  # by relation, column, value and word: the rows that have that value there
    rows: Bytes  # by relation, row and column: the value
    choices: Int64s  # the variables that may be branched on
    hidden: Int64s  # the tables' other variables, which are no outputs

    # Propagation.
    state: Int64s  # each variable's mask of values, then the tables, then a stack of their later versions
    cells: Bytes  # the same memory
    trail: Int64s  # pairs of an index into `state` and its old content
    residues: Int32s  # by edge and value: the block where a support was last found
    gone: Int64s  # by edge: the values lost since its table last looked, and perhaps others
    changed: Int64s  # by table: a mask of the columns that have lost values since then
    queue: Int64s  # by table: IDLE, or else its place in the order of revision

    # Branching.
    frames: Int64s  # by depth: VARIABLE, VALUE, REST and MARK
    shares: Float64s  # by depth and value: the share of the search that lies below that decision
    failures: Int64s  # by table: how often it has been left with no row
    urgency: Float64s  # by table: how much sooner its variables are to be decided
    appeal: Float64s  # by table: that, and what its open columns add to it
    overlaps: Float64s  # by variable: the branching rule's last sum, over the product of its tables' sizes

    # A dive's beliefs.
    priors: Float32s  # by relation, level of sharpness and row
    levels: Int64s  # by table
    messages: Float32s  # by edge and value
    count_when_sent: Int64s  # by table: its rows when it last sent messages

    registers: Int64s
    reals: Float64s

    # Working space, which holds nothing from one call to the next.
    filled: Int32s  # the words of a bitset that have a live row
    word_bits: Int64s  # and the rows of each that are still to list
    listed: Int32s  # rows
    found: Int64s  # by column: a mask of the values that live rows have
    candidates: Int64s  # variables to branch on
    estimates: Float32s  # and the work below each
    open_columns: Int64s
    weights: Float32s  # of the listed rows
    heard: Float32s  # by open column and value
    told: Float32s  # likewise

    # The last levels of a count: see `counting.py`.
    stages: Int64s  # by depth: a STAGE
    having: Int64s  # by depth, side and value: the rows of that side's table that have it
    left: Int64s  # by table: the word of its live rows
    sizes: Float32s  # by table: a guess at its rows
    open_tables: Int64s
    rivals: Int64s  # pairs of those that might yet take the same row
    solutions: Int32s  # those that are listed: the weight of each, and then its row in each table


IDLE = (1 << 63) - 1
LAST_VARIABLES = 32  # the most that are left when a count goes on without propagation
MOST_LISTED = 20_000  # the most solutions that it then takes from one cube
# For one of those variables: its two tables, their rows on the way down, and its values in all and to come.
STAGE_VARIABLE, FIRST, SECOND, FIRST_ROWS, SECOND_ROWS, VALUES, TO_COME, STAGE = range(8)
# A frame: its variable, the value being searched, a mask of those to come, and the trail before any of them.
VARIABLE, VALUE, REST, MARK, FRAME = range(5)

# `registers`.
TRAIL = 0  # its height
FRESH = 1  # versions from here on were made by the propagation in hand, which may change them
DEPTH = 2
STEPS = 3  # the work so far
NODES = 4
FAILS = 5
FAILED = 6  # the table that failed last
RANDOM = 7
SMALL_ROWS = 8  # `advance` stops at a cube with no more spare rows than this
MAX_STEPS = 9  # or at this limit
MAX_FAILS = 10  # or at this one
MODE = 11
SAMPLE = 12  # `tuning.Freshness` explains this, FAR and BEAM
FAR = 13
TALLY = 14  # the solutions counted
ORIGINAL = 15  # a variable, or -1 if the cube is not mirrored
IMAGE = 16  # its mirror image, or -1; a solution in which the two differ counts twice
BEAM = 17
LISTED = 18  # the solutions in `solutions`
MAX_LISTED = 19  # `advance` pauses at so many
REGISTERS = 20

# `reals`.
DONE = 0  # the share of the search that is closed
ROOT_SHARE = 1  # that of the cube which was entered
CUTOFF = 2  # the least belief in a value that a dive tries
NOISE, STALE, FLOOR = 3, 4, 5  # see `tuning.Freshness`
REALS = 6

# MODE.
COMPLETE = 0  # `advance` tries every value
GUIDED = 1  # likewise, but in order of belief, and it turns first to the tables that fail most
DIVING = 2  # it tries only the values that it believes in
COUNTING = 3  # it tries every value, and itself counts the solutions
LISTING = 4  # or lists them
# What `advance` does first at the current cube.
EXAMINE, BRANCH, LEAVE = range(3)
# Why it returned.
EXHAUSTED, PAUSED, SMALL = range(3)


class List(NamedTuple):
    """The rows of one table that a ranking still holds."""

    arity: int
    edge: int  # its first
    stride: int  # from one column to the next
    columns: Bytes  # by column and place in the list: the value
    rows: Int32s  # by place
    priors: Float32s  # by place


class Lists(NamedTuple):
    """A ranking. The last list is where a table's rows wait for their first cut."""

    width: int  # the most values of any variable, rounded up to whole pairs of vectors
    degree: int  # the most other edges that an edge's variable has
    tables: Annotated[Any, List]
    counts: Int64s  # by list
    scopes: Int64s  # by edge: its variable
    others: Int64s  # by edge: those other edges, padded with one that sends only ones
    allowed: Float32s  # by variable and value: 0 or 1
    messages: Float32s  # by edge and value
    reals: Float32s  # DAMPING and MESSAGE_FLOOR
    free: Int64s  # the tables to sweep, or to make consistent
    # For the table in hand:
    heard: Float32s  # by column and value
    told: Float32s  # likewise
    weights: Float32s  # by place
    places: Int32s  # of the rows that are kept


DAMPING, MESSAGE_FLOOR = range(2)
LANES = 16  # numbers in a vector
BAND = 1 << 19  # lists are cut at weights whose bits are a multiple of this: sixteen to each doubling
SPAN = 1024  # in bands: a cut also drops the rows that are this far below the best
# Weights start high and are kept from falling low, since single precision spans only 76 powers of ten.
TOP_WEIGHT = np.float32(1e30)
LEAST_WEIGHT = np.float32(1e-24)
TINY = np.float32(1e-13)  # the least that is heard of an allowed value


class Lines(NamedTuple):
    """An array of variables whose rows, and then columns, are numbered as lines. See `lines.py`."""

    height: int
    width: int
    symbols: int  # the values of a variable; the last is the separator
    claimed: int  # each string with a lower number is wanted once at most
    visit_room: int  # for each trie
    list_room: int

    # The tries. Nodes are in breadth-first order.
    roots: Int64s  # by trie
    children: Int32s  # by node: its first child. They end where the next node's begin
    labels: Bytes  # by node: the symbol that leads to it
    strings: Int32s  # by node: the string that ends there, or NO_STRING
    priors: Float64s  # by string: its weight, divided by its trie's gain for each of its symbols
    gains: Float64s  # by trie: a prefix's weight grows so much with each symbol, to hold its own in a beam
    beams: Float64s  # by trie: a visit is dropped if it weighs less than this share of the best
    beam_widths: Int64s  # by trie: the most visits that are kept at a place
    damping: Float64s  # one number: the share of an old message that stays

    order: Int64s  # the lines to update
    field: Float64s  # by variable and symbol: what is believed from outside
    messages: Float64s  # from the rows and then from the columns, by variable and symbol
    odds: Float64s  # by line and claimed string
    claims: Float64s  # by claimed string: the sum of the lines' odds
    listed: Int32s  # triples of a line, a place, and a likely string that ends there
    listed_chances: Float64s

    # For the line in hand:
    heard: Float64s  # by place and symbol
    told: Float64s  # likewise
    used: Float64s  # by claimed string
    ends: Float64s  # by place
    levels: Int64s  # by place and trie: the first visit that is extended there
    bands: Int64s  # how many visits lie so many half-doublings below the best
    nodes: Int32s  # by visit
    parents: Int32s  # by visit: the one before it
    before: Float64s  # by visit: the weight of the line as far as it
    before_bits: Int64s  # the same memory
    after: Float64s  # by visit: the weight of the rest of the line


TRIES = 2
NO_STRING = -1
BEAM_BANDS = 96


class Mesh(NamedTuple):
    """A graph in which some vertices are closed."""

    vertex_count: int
    neighbours: Int64s  # by vertex, DEGREE of them; the vertex itself stands for one that it lacks
    closed: Bytes
    candidates: Int64s
    cutting: Bytes
    # By vertex, for the depth-first search:
    reached: Int64s  # in what order
    low: Int64s  # the earliest vertex that its subtree touches
    sizes: Int64s  # of its subtree
    tried: Int64s  # how many of its edges
    stack: Int64s


DEGREE = 4


def padded(width: int) -> int:
    """Rounded up to whole pairs of vectors."""
    return -(-width // (2 * LANES)) * 2 * LANES


def fits_kernels(model: Model) -> bool:
    tables = model.tables
    return bool(tables) and all(model.sizes[each] <= MAX_VALUES for table in tables for each in table.scope)


def addresses(structure: tuple[Any, ...]) -> list[int]:
    """The words of the structure that the kernels are handed. They are valid while its arrays live."""
    return [each if isinstance(each, int) else each.ctypes.data for each in structure]
