"""Lays a model's tables out in memory, as the splitter's kernels expect them."""

from typing import Any, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from xwsat.model.constraints import Floats, Ints, Table
from xwsat.model.model import Domains, Model
from xwsat.search import tuning
from xwsat.search.kernels import memory as codes
from xwsat.search.kernels.memory import BLOCK, Memory, TableLayout

_BLOCK_ROWS = 64 * BLOCK
_CACHE_LINE = 64
_TOP_PRIOR = np.float32(1e20)  # weights fall far below their priors, and messages rise above them
_NO_ROW = 255  # the value of the rows that pad a relation
_LISTED_CELLS = 1 << 18  # about so many rows of tables are listed before they are handed over
_DIGIT_VALUES = 256 ** np.arange(4)
_DTYPES = {
    name: np.int64 if hint.__metadata__[0] is TableLayout else hint.__metadata__[0]
    for name, hint in get_type_hints(Memory, include_extras=True).items()
    if hint is not int
}


def mask_of(values: Ints) -> int:
    return int(np.bitwise_or.reduce(np.int64(1) << values.astype(np.int64)))


def values_of(mask: int) -> Ints:
    return np.flatnonzero(np.int64(mask) >> np.arange(64) & 1)


def distinct_groups(model: Model) -> tuple[dict[int, int], list[list[int]]]:
    """The Distincts that the kernels prune: on rows of one relation, with each table in one at most.

    Returns each table's group, and each group's tables.
    """
    tables = model.tables
    table_of = {table.row: index for index, table in enumerate(tables)}
    group_of: dict[int, int] = {}
    groups: list[list[int]] = []
    for distinct in model.distincts:
        members = [table_of[variable] for variable in distinct.variables if variable in table_of]
        one_relation = len({id(tables[index].rows) for index in members}) == 1
        if distinct.keys is None and one_relation and group_of.keys().isdisjoint(members):
            group_of |= dict.fromkeys(members, len(groups))
            groups.append(members)
    return group_of, groups


def lay_out(model: Model, domains: Domains) -> tuple[Memory, list[Ints]]:
    """The arrays, with every table queued; and for each table, the model's number of each row."""
    tables = _Tables(model, domains)
    group_of, groups = distinct_groups(model)
    layouts = [tables.add(table, group_of.get(index, -1)) for index, table in enumerate(model.tables)]
    scopes = np.concatenate([table.scope for table in model.tables])
    columns = np.concatenate([np.arange(layout.arity) for layout in layouts])
    # Branching on outputs alone keeps the cubes disjoint in what is counted.
    choices = sorted(set(model.outputs).intersection(scopes.tolist()))
    hidden = sorted(set(scopes.tolist()).difference(choices))
    stack_words, trail_words = _longest_branch(layouts, groups, tables.width)
    top_at = tables.state.add(np.zeros(1, np.int64))
    tables.state.align()
    state = tables.state.joined(spare=stack_words)
    state[top_at] = len(state) - stack_words
    arrays = {
        "tables": np.array(layouts),
        "scopes": scopes,
        "edge_tables": np.repeat(np.arange(len(layouts)), [layout.arity for layout in layouts]),
        "edge_bits": np.int64(1) << columns % 64,
        "edge_starts": np.searchsorted(np.sort(scopes), np.arange(len(domains) + 1)),
        "edges": np.argsort(scopes, kind="stable"),
        "group_starts": np.cumsum([0, *map(len, groups)]),
        "groups": [index for group in groups for index in group],
        "choices": choices,
        "hidden": hidden,
        "overlaps": np.full(len(domains), 1 / tables.width),
        "state": state,
        "cells": state.view(np.uint8),
        "trail": np.empty(trail_words, np.int64),
        "gone": np.full(len(scopes), mask_of(np.arange(tables.width))),
        **tables.arrays(),
        **_working_space(layouts, len(choices), tables.width),
        **_counting_space(len(layouts)),
    }
    typed = {name: np.ascontiguousarray(array, _DTYPES[name]) for name, array in arrays.items()}
    beliefs_at = typed["shares"].size // 2
    memory = Memory(
        tables.width,
        codes.padded(tables.width),
        len(layouts),
        len(choices),
        len(hidden),
        beliefs_at,
        top_at,
        **typed,
    )
    memory.registers[codes.MAX_LISTED] = max(1, _LISTED_CELLS // len(layouts))
    return memory, [tables.relation_of(table).row_ids for table in model.tables]


def live_rows(memory: Memory, layout: TableLayout) -> Ints:
    """The rows of its relation that the table has left, in order."""
    version = memory.state[layout.current]
    words, start = memory.state[[version + codes.WORDS, version + codes.COLUMNS]].tolist()
    bitset = memory.state[version + codes.LIVE :][:words]
    places = np.flatnonzero(np.unpackbits(bitset.view(np.uint8), bitorder="little").view(bool))
    if start == layout.columns:
        return places
    stride = 64 * (words + 1)
    digits = memory.cells[start + layout.arity * stride :][: layout.id_bytes * stride].reshape(-1, stride)
    return np.sort(_DIGIT_VALUES[: layout.id_bytes] @ digits[:, places])


class _Shelf:
    """Arrays that are laid end to end."""

    def __init__(self, dtype: Any) -> None:
        self._dtype = dtype
        self._parts: list[NDArray[Any]] = []
        self._size = 0

    def add(self, part: NDArray[Any]) -> int:
        """Returns where it starts."""
        self._parts.append(part.ravel())
        self._size += part.size
        return self._size - part.size

    def align(self) -> None:
        self.add(np.zeros(-self._size % BLOCK, self._dtype))

    def joined(self, spare: int = 0) -> NDArray[Any]:
        whole = _aligned(self._size + spare, self._dtype)
        np.concatenate(self._parts, out=whole[: self._size], casting="unsafe")
        return whole


def _aligned(size: int, dtype: Any) -> NDArray[Any]:
    """An empty array that starts at a cache line, so that no block lies in two."""
    padded = np.empty(size + _CACHE_LINE, dtype)
    skipped = -padded.ctypes.data % _CACHE_LINE // padded.itemsize
    return padded[skipped : skipped + size]


def _packed(flags: NDArray[np.bool_]) -> Ints:
    return np.packbits(flags, axis=-1, bitorder="little").view("<i8")


def _rounded_up(size: int, unit: int) -> int:
    return -(-max(1, size) // unit) * unit


class _Relation(NamedTuple):
    """Tables with the same rows share their bits, so that a bit is the same row in all of them."""

    row_ids: Ints  # by bit
    bits: int
    columns: int
    id_bytes: int
    supports: int
    rows: int


class _Tables:
    """What the tables put in memory. Those that share arrays share all that can be shared."""

    def __init__(self, model: Model, domains: Domains) -> None:
        in_tables = sorted({variable for table in model.tables for variable in table.scope})
        self.width = max(1, *(model.sizes[variable] for variable in in_tables))
        self.state = _Shelf(np.int64)
        self._model = model
        self._domains = domains
        self._supports = _Shelf(np.int64)
        self._rows = _Shelf(np.uint8)
        self._priors = _Shelf(np.float32)
        self._edges = 0
        self._relations: dict[int, _Relation] = {}
        self._versions: dict[tuple[int, int], Ints] = {}
        self._priors_at: dict[tuple[int, int], int] = {}
        masks = np.zeros(len(domains), np.int64)
        masks[in_tables] = [mask_of(domains[variable]) for variable in in_tables]
        self.state.add(masks)

    def arrays(self) -> dict[str, NDArray[Any]]:
        shelves = {"supports": self._supports, "rows": self._rows, "priors": self._priors}
        return {name: shelf.joined() for name, shelf in shelves.items()}

    def add(self, table: Table, group: int) -> TableLayout:
        relation = self.relation_of(table)
        arity = len(table.scope)
        self.state.align()
        version = self.state.add(self._first_version(table, relation))
        self._edges += arity
        return TableLayout(
            arity=arity,
            stride=_rounded_up(arity, BLOCK),
            edge=self._edges - arity,
            current=self.state.add(np.array([version])),
            columns=relation.columns,
            words=relation.bits // 64,
            id_bytes=relation.id_bytes,
            supports=relation.supports,
            rows=relation.rows,
            priors=self._priors_of(table, relation),
            group=group,
        )

    def relation_of(self, table: Table) -> _Relation:
        if id(table.rows) not in self._relations:
            self._relations[id(table.rows)] = self._add_relation(table.rows)
        return self._relations[id(table.rows)]

    def _add_relation(self, all_rows: Ints) -> _Relation:
        row_ids = self._rows_in_use(all_rows)
        rows = all_rows.take(row_ids, axis=0)
        count, arity = rows.shape
        bits = _rounded_up(count, _BLOCK_ROWS)
        id_bytes = _rounded_up(count.bit_length(), 8) // 8
        columns = np.full((arity + id_bytes, bits + 64), _NO_ROW, np.uint8)
        columns[:arity, :count] = rows.T
        columns[arity:, :count] = np.arange(count, dtype="<i4").view(np.uint8).reshape(-1, 4).T[:id_bytes]
        values = np.arange(self.width, dtype=np.uint8)[:, None]
        having = np.stack([_packed(column[:bits] == values) for column in columns[:arity]])
        padded = np.zeros((max(1, count), _rounded_up(arity, BLOCK)), np.uint8)
        padded[:count, :arity] = rows
        self.state.align()
        start = 8 * self.state.add(columns.view(np.int64))
        return _Relation(row_ids, bits, start, id_bytes, self._supports.add(having), self._rows.add(padded))

    def _rows_in_use(self, rows: Ints) -> Ints:
        domains = (self._domains[table.row] for table in self._model.tables if table.rows is rows)
        used = np.zeros(len(rows), bool)
        for domain in {id(domain): domain for domain in domains}.values():
            used[domain] = True
        return np.flatnonzero(used)

    def _first_version(self, table: Table, relation: _Relation) -> Ints:
        live = self._domains[table.row]
        key = (id(table.rows), id(live))
        if key not in self._versions:
            head = np.zeros(codes.LIVE, np.int64)
            head[codes.COUNT] = len(live)
            head[codes.WORDS] = relation.bits // 64
            head[codes.OPEN] = mask_of(np.arange(len(table.scope)) % 64)
            head[codes.COLUMNS] = relation.columns
            flags = np.zeros(relation.bits, bool)
            flags[np.searchsorted(relation.row_ids, live)] = True
            self._versions[key] = np.concatenate([head, _packed(flags)])
        return self._versions[key]

    def _priors_of(self, table: Table, relation: _Relation) -> int:
        prior = self._model.priors.get(table.row)
        key = (id(table.rows), id(prior))
        if key not in self._priors_at:
            self._priors_at[key] = self._priors.add(_weights(prior, relation))
        return self._priors_at[key]


def _weights(prior: Floats | None, relation: _Relation) -> Floats:
    """For each level of sharpness, each row's weight."""
    logs = np.zeros(relation.bits, np.float32)
    if prior is not None and len(relation.row_ids):
        own = prior[relation.row_ids]
        logs[: len(own)] = np.maximum(own - own.max(), -tuning.MAX_LOG_PRIOR)
    powers = np.array(tuning.DIVE_SHARPNESS, np.float32)[:, None]
    return np.asarray(_TOP_PRIOR * np.exp(powers * logs))


def _longest_branch(layouts: list[TableLayout], groups: list[list[int]], width: int) -> tuple[int, int]:
    """The most words of the stack, and of the trail, that one branch takes. Untouched pages cost nothing."""
    stack = 0
    trail = 0
    for layout in layouts:
        # A table changes only when one of its variables loses a value, or a rival takes one of its rows.
        # A cube's limits may also queue it to no effect.
        value_losses = layout.arity * (width + 1)
        row_losses = len(groups[layout.group]) if layout.group >= 0 else 0
        # But for rounding and padding, the first list has a quarter of the relation at most, and each next
        # one half of the last.
        lists = layout.words.bit_length() + 1
        list_words = 8 * (layout.arity + layout.id_bytes) * (layout.words // 2 + 2 * lists)
        stack += (value_losses + lists) * (codes.LIVE + layout.words) + list_words
        trail += 2 * (4 * value_losses + 3 * row_losses + lists)
    return stack, trail


def _working_space(layouts: list[TableLayout], choices: int, width: int) -> dict[str, NDArray[Any]]:
    tables = len(layouts)
    edges = sum(layout.arity for layout in layouts)
    most_words = max(layout.words for layout in layouts)
    most_columns = max(layout.arity for layout in layouts)
    queue = _aligned(_rounded_up(tables, BLOCK), np.int64)
    queue[:tables] = np.arange(tables)
    queue[tables:] = codes.IDLE
    return {
        "residues": np.zeros(edges * width),
        "queue": queue,
        "changed": np.full(len(queue), -1),
        "frames": np.zeros((choices + 1, codes.FRAME)),
        "shares": np.zeros((2 * (choices + 1), width)),
        "failures": np.zeros(tables),
        "urgency": np.ones(tables),
        "appeal": np.ones(tables),
        "levels": np.zeros(tables),
        "messages": np.ones(edges * codes.padded(width)),
        "count_when_sent": np.zeros(tables),
        "registers": np.zeros(codes.REGISTERS),
        "reals": np.zeros(codes.REALS),
        "filled": np.zeros(most_words + 1),
        "word_bits": np.zeros(most_words + 1),
        "listed": np.zeros(64 * most_words + codes.LANES, np.int32),
        "weights": np.empty(64 * most_words + codes.LANES, np.float32),
        "found": np.zeros(most_columns),
        "candidates": np.zeros(codes.CANDIDATES + 1),
        "estimates": np.zeros(codes.CANDIDATES + 1),
        "open_columns": np.zeros(most_columns),
        "heard": np.zeros(most_columns * codes.padded(width)),
        "told": np.zeros(most_columns * codes.padded(width)),
    }


def _counting_space(tables: int) -> dict[str, NDArray[Any]]:
    most_solutions = _LISTED_CELLS // tables + codes.MOST_LISTED + codes.MAX_VALUES
    return {
        "stages": np.zeros((codes.LAST_VARIABLES + 1, codes.STAGE)),
        "having": _aligned(codes.LAST_VARIABLES * 2 * codes.MAX_VALUES, np.int64),
        "left": np.zeros(tables),
        "sizes": np.zeros(tables),
        "open_tables": np.zeros(2 * codes.LAST_VARIABLES),
        "rivals": np.empty((2 * codes.LAST_VARIABLES) ** 2, np.int64),
        "solutions": np.empty((most_solutions, 1 + tables), np.int32),
    }
