"""Lays a model's tables out in memory, as the kernels expect them."""

from typing import Any, NamedTuple, get_type_hints

import numpy as np
from numpy.typing import NDArray

from xwsat.model.constraints import Floats, Ints, Table
from xwsat.model.model import Domains, Model
from xwsat.search import tuning
from xwsat.search.kernels.memory import FRAME, LOST_A_ROW, QUEUED, REALS, REGISTERS, SEEN, Layout, Memory

_DTYPES = {
    name: np.int64 if hint.__metadata__[0] is Layout else hint.__metadata__[0]
    for name, hint in get_type_hints(Memory, include_extras=True).items()
    if hint is not int
}


def mask_of(values: Ints) -> int:
    return int(np.bitwise_or.reduce(np.int64(1) << values.astype(np.int64)))


def values_of(mask: int) -> Ints:
    return np.flatnonzero(np.int64(mask) >> np.arange(64) & 1)


def _pack(flags: NDArray[np.bool_]) -> Ints:
    return np.packbits(flags, axis=-1, bitorder="little").view("<i8")


class _Pool:
    """Arrays that are laid end to end."""

    def __init__(self) -> None:
        self.parts: list[NDArray[Any]] = []
        self._size = 0

    def add(self, part: NDArray[Any]) -> int:
        self.parts.append(part.ravel())
        self._size += part.size
        return self._size - part.size


class _Relation(NamedTuple):
    """Tables with the same rows share their bits, so that a bit is the same row in all of them."""

    row_ids: Ints
    bits: int
    supports: int
    rows: int


def lay_out(model: Model, domains: Domains) -> tuple[Memory, list[Ints]]:
    """The arrays, with every table queued; and for each table, the row that each bit stands for."""
    tables = model.tables
    scopes = np.concatenate([table.scope for table in tables])
    scoped = sorted(set(scopes.tolist()))
    width = max(1, *(model.sizes[variable] for variable in scoped))
    supports, rows, priors, state, order = (_Pool() for _ in range(5))
    relations = _relations(tables, domains, width, supports, rows)
    masks = np.zeros(len(domains), np.int64)
    masks[scoped] = [mask_of(domains[variable]) for variable in scoped]
    state.add(masks)
    group_of, groups = distinct_groups(model)
    layouts, edge, everything = [], 0, mask_of(np.arange(width))
    bitsets: dict[tuple[int, int], Ints] = {}
    weighted: dict[tuple[int, int], int] = {}
    for index, table in enumerate(tables):
        relation, live, arity = relations[id(table.rows)], domains[table.row], len(table.scope)
        if (key := (id(table.rows), id(live))) not in bitsets:
            flags = np.zeros(relation.bits, bool)
            flags[np.searchsorted(relation.row_ids, live)] = True
            bitsets[key] = _pack(flags)
        words, prior = bitsets[key], model.priors.get(table.row)
        if (key := (id(table.rows), id(prior))) not in weighted:
            weighted[key] = priors.add(_weights(prior, relation))
        layouts.append(
            Layout(
                arity=arity,
                edge=edge,
                head=state.add(np.array([len(live), np.count_nonzero(words), *[everything] * arity])),
                words=len(words),
                order=order.add(np.argsort(words == 0, kind="stable")),
                supports=relation.supports,
                rows=relation.rows,
                priors=weighted[key],
                group=group_of.get(index, -1),
            )
        )
        state.add(words)
        edge += arity

    # Branching on outputs alone keeps the cubes disjoint in what is counted.
    choices = sorted(set(model.outputs).intersection(scoped))
    arity, words_held = (max(sizes) for sizes in zip(*((t.arity, t.words) for t in layouts), strict=True))
    # Along a branch, every change takes away a row or a value; untouched pages of the trail cost nothing.
    changes = 3 * sum(len(domains[table.row]) for table in tables) + 3 * width * len(scopes) + SEEN
    arrays = {
        "tables": np.array(layouts),
        "scopes": scopes,
        "edge_tables": np.repeat(np.arange(len(tables)), [layout.arity for layout in layouts]),
        "edge_starts": np.searchsorted(np.sort(scopes), np.arange(len(domains) + 1)),
        "edges": np.argsort(scopes, kind="stable"),
        "group_starts": np.cumsum([0, *map(len, groups)]),
        "groups": [index for group in groups for index in group],
        "supports": np.concatenate(supports.parts),
        "rows": np.concatenate(rows.parts),
        "choices": choices,
        "state": np.concatenate(state.parts),
        "trail": np.empty(2 * changes, np.int64),
        "order": np.concatenate(order.parts),
        "residues": np.zeros(len(scopes) * width),
        "queue": np.arange(len(tables)),
        "queued": np.full(len(tables), LOST_A_ROW),
        "likely": np.ones(len(tables)),
        "frames": np.zeros((len(choices) + 1, FRAME)),
        "shares": np.zeros((len(choices) + 1, width)),
        "failures": np.zeros(len(tables)),
        "urgency": np.ones(len(tables)),
        "overlaps": np.full(len(domains), 1 / width),
        "priors": np.concatenate(priors.parts),
        "levels": np.zeros(len(tables)),
        "messages": np.ones(len(scopes) * width),
        "heard": np.zeros(len(tables)),
        "registers": np.zeros(REGISTERS),
        "reals": np.zeros(REALS),
        "open_tables": np.zeros(len(tables)),
        "scratch": np.zeros(max(arity, 2 * words_held + 24, width + 64)),
        "scratch_reals": np.zeros(max(2 * arity * width, 64)),
    }
    typed = {name: np.ascontiguousarray(array, _DTYPES[name]) for name, array in arrays.items()}
    memory = Memory(width, len(tables), len(choices), **typed)
    memory.registers[QUEUED] = len(tables)
    return memory, [relations[id(table.rows)].row_ids for table in tables]


def _relations(
    tables: list[Table], domains: Domains, width: int, supports: _Pool, rows: _Pool
) -> dict[int, _Relation]:
    sharing: dict[int, list[Table]] = {}
    for table in tables:
        sharing.setdefault(id(table.rows), []).append(table)
    relations, values = {}, np.arange(width, dtype=np.uint8)[:, None]
    for key, alike in sharing.items():
        used = np.zeros(len(alike[0].rows), bool)
        for live in {id(domains[table.row]): domains[table.row] for table in alike}.values():
            used[live] = True
        row_ids = np.flatnonzero(used)
        padded = np.full((len(row_ids) // 64 * 64 + 64, len(alike[0].scope)), 255, np.uint8)
        padded[: len(row_ids)] = alike[0].rows.take(row_ids, axis=0)
        having = np.stack([_pack(column == values) for column in padded.T.copy()])
        relations[key] = _Relation(row_ids, len(padded), supports.add(having), rows.add(padded))
    return relations


def _weights(prior: Floats | None, relation: _Relation) -> Floats:
    logs = np.zeros(relation.bits, np.float32)
    if prior is not None and len(relation.row_ids):
        own = prior[relation.row_ids]
        logs[: len(own)] = np.maximum(own - own.max(), -tuning.MAX_LOG_PRIOR)
    return np.asarray(np.exp(np.array(tuning.DIVE_SHARPNESS, np.float32)[:, None] * logs))


def distinct_groups(model: Model) -> tuple[dict[int, int], list[list[int]]]:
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
