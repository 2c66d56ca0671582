"""A model's tables as the flat arrays that the kernels work on.

All that backtracking restores is in `state`: the variables' masks first, then for each table its count of
live rows, its count of non-zero bitset words, the masks that it last saw, and its bitset.
"""

from collections import namedtuple

import numpy as np

from xwsat.model.constraints import Ints
from xwsat.model.model import Domains, Model

# Columns of `tables`.
ARITY, EDGE, HEAD, WORDS, ORDER, SUPPORTS, ROWS, GROUP = range(8)
# Offsets from a table's HEAD in `state`.
COUNT, LIMIT, SEEN = range(3)
# Entries of `registers`.
TRAIL, QUEUED, STEPS, DEPTH, NODES, FAILED = range(6)

Bitsets = namedtuple(
    "Bitsets",
    [
        "tables",
        "scopes",  # by edge (a table's column): its variable
        "edge_tables",  # by edge: its table
        "edge_starts",  # by variable: where its edges begin in `edges`
        "edges",
        "group_starts",  # by group of distinct tables: where its tables begin in `groups`
        "groups",
        "supports",  # by relation, column, value and word: the rows that have that value there
        "rows",  # by relation, row and column: the value
        "residues",  # by edge and value: the word where a support was last found
        "order",  # by table: its bitset's words, the non-zero ones first
        "state",
        "trail",  # pairs of an index into `state` and its old content
        "queue",
        "queued",  # by table: 0, or 1 if it is queued, or 2 if it has also lost a row to a distinct table
        "scratch",
        "registers",
    ],
)


def pack(flags: np.ndarray) -> Ints:
    """Flags along the last axis, whose length is a multiple of 64, as words."""
    return np.packbits(flags, axis=-1, bitorder="little").view("<i8")


def mask_of(values: Ints) -> int:
    return int(np.bitwise_or.reduce(np.int64(1) << values.astype(np.int64)))


def values_of(mask: int) -> Ints:
    return np.flatnonzero(np.int64(mask) >> np.arange(64) & 1)


def lay_out(model: Model, domains: Domains) -> tuple[Bitsets, list[Ints]]:
    """The arrays, with every table queued; and for each table, the row that each bit stands for."""
    tables = model.tables
    width = max(model.sizes[variable] for table in tables for variable in table.scope)
    # Tables of one relation share its bits, so that a bit is the same row in all of them.
    used = {id(table.rows): np.zeros(len(table.rows), bool) for table in tables}
    for relation, live in {(id(t.rows), id(domains[t.row])): domains[t.row] for t in tables}.items():
        used[relation[0]][live] = True
    supports: list[Ints] = []
    rows: list[Ints] = []
    relations: dict[int, tuple[Ints, int, int]] = {}
    for table in tables:
        if id(table.rows) not in relations:
            kept = np.flatnonzero(used[id(table.rows)])
            relations[id(table.rows)] = kept, sum(map(len, supports)), sum(map(len, rows))
            padded = np.full((len(kept) // 64 * 64 + 64, len(table.scope)), 255, np.uint8)
            padded[: len(kept)] = table.rows[kept]
            rows.append(padded.ravel())
            values = np.arange(width, dtype=np.uint8)[:, None]
            supports.append(np.concatenate([pack(each == values) for each in padded.T.copy()]).ravel())

    masks = np.zeros(len(domains), np.int64)
    for variable in {variable for table in tables for variable in table.scope}:
        masks[variable] = mask_of(domains[variable])
    group_of, groups = _groups(model)
    state, order, heads = [masks], [], []
    edge, head, ordered = 0, len(masks), 0
    for index, table in enumerate(tables):
        kept, support, row = relations[id(table.rows)]
        live = np.zeros(len(table.rows), bool)
        live[domains[table.row]] = True
        words = pack(np.append(live[kept], np.zeros(64 - len(kept) % 64, bool)))
        arity = len(table.scope)
        heads.append((arity, edge, head, len(words), ordered, support, row, group_of.get(index, -1)))
        seen = [mask_of(np.arange(width))] * arity
        state += [np.array([len(domains[table.row]), np.count_nonzero(words), *seen]), words]
        order.append(np.argsort(words == 0, kind="stable"))
        edge, head, ordered = edge + arity, head + SEEN + arity + len(words), ordered + len(words)

    scopes = np.concatenate([table.scope for table in tables])
    # Along a branch, every change takes away a row or a value; untouched pages of the trail cost nothing.
    changes = 3 * sum(len(domains[table.row]) for table in tables) + 3 * width * len(scopes) + 64
    bitsets = Bitsets(
        tables=np.array(heads),
        scopes=scopes,
        edge_tables=np.repeat(np.arange(len(tables)), [len(table.scope) for table in tables]),
        edge_starts=np.searchsorted(np.sort(scopes), np.arange(len(domains) + 1)),
        edges=np.argsort(scopes, kind="stable"),
        group_starts=np.cumsum([0, *map(len, groups)]),
        groups=np.array([index for group in groups for index in group], np.int64),
        supports=np.concatenate(supports),
        rows=np.concatenate(rows),
        residues=np.zeros((len(scopes), width), np.int32),
        order=np.concatenate(order).astype(np.int32),
        state=np.concatenate(state),
        trail=np.empty((changes, 2), np.int64),
        queue=np.arange(len(tables)),
        queued=np.full(len(tables), 2, np.uint8),
        scratch=np.zeros(max(*(len(table.scope) for table in tables), *map(len, order)), np.int64),
        registers=np.array([0, len(tables), 0, 0, 0, 0]),
    )
    return bitsets, [relations[id(table.rows)][0] for table in tables]


def _groups(model: Model) -> tuple[dict[int, int], list[list[int]]]:
    """The Distincts that the kernels prune: on rows of one relation, each table in one at most."""
    tables = model.tables
    table_of = {table.row: index for index, table in enumerate(tables)}
    group_of: dict[int, int] = {}
    groups: list[list[int]] = []
    for distinct in model.distincts:
        members = [table_of[variable] for variable in distinct.variables if variable in table_of]
        alike = len({id(tables[index].rows) for index in members}) == 1
        if distinct.keys is None and alike and not any(index in group_of for index in members):
            group_of |= dict.fromkeys(members, len(groups))
            groups.append(members)
    return group_of, groups
