"""Arc consistency on the tables, in numpy."""

from collections import deque

import numpy as np

from xwsat.model.constraints import Ints
from xwsat.model.model import Domains, Model
from xwsat.search.graph import Graph


def arc_consistent(model: Model, domains: Domains) -> Domains:
    """The domains less every value that some table cannot support. Stops at the first empty one."""
    graph = Graph(model)
    domains, tables = list(domains), graph.tables
    # A table has been checked against the values that its variables had left, at these counts.
    checked = [[model.sizes[variable] for variable in table.scope] for table in tables]
    queue = deque(sorted(range(len(tables)), key=lambda index: len(domains[tables[index].row])))
    queued = set(queue)
    supports: dict[tuple[int, int], tuple[Ints, list[Ints]]] = {}  # many tables begin with the same rows
    while queue:
        queued.remove(index := queue.popleft())
        table, live = tables[index], domains[tables[index].row]
        for column, variable in enumerate(table.scope):
            if len(domains[variable]) < checked[index][column]:
                allowed = np.zeros(model.sizes[variable], bool)
                allowed[domains[variable]] = True
                kept = allowed[table.rows[:, column][live]]
                live = live if kept.all() else live[kept]
        if live is not domains[table.row]:
            supports.pop((id(table.rows), id(domains[table.row])), None)
        domains[table.row] = live
        if not len(live):
            break
        if (key := (id(table.rows), id(live))) not in supports:
            rows = table.rows.take(live, axis=0)
            supports[key] = live, [np.flatnonzero(np.bincount(values)) for values in rows.T]
        for column, (variable, supported) in enumerate(zip(table.scope, supports[key][1], strict=True)):
            checked[index][column] = len(supported)
            if len(supported) < len(domains[variable]):
                domains[variable] = supported
                woken = [other for other, _ in graph.on[variable] if other != index and other not in queued]
                queue.extend(woken)
                queued.update(woken)
    return domains


def wiped_out(domains: Domains) -> bool:
    return not all(map(len, domains))
