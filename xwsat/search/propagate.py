"""Arc consistency on the tables, in numpy."""

from collections import deque

import numpy as np

from xwsat.model.model import Domains, Model


def arc_consistent(model: Model, domains: Domains) -> Domains:
    """The domains less every value that some table cannot support. Stops at the first empty one."""
    domains, tables = list(domains), model.tables
    crossing: dict[int, list[int]] = {}
    for index, table in enumerate(tables):
        for variable in table.scope:
            crossing.setdefault(variable, []).append(index)
    # A table has been checked against the values that its variables had left, at these counts.
    checked = [[model.sizes[variable] for variable in table.scope] for table in tables]
    queue = deque(sorted(range(len(tables)), key=lambda index: len(domains[tables[index].row])))
    queued = set(queue)
    while queue:
        queued.remove(index := queue.popleft())
        table, live = tables[index], domains[tables[index].row]
        for column, variable in enumerate(table.scope):
            if len(domains[variable]) < checked[index][column]:
                allowed = np.zeros(model.sizes[variable], bool)
                allowed[domains[variable]] = True
                live = live[allowed[table.rows[:, column][live]]]
        domains[table.row] = live
        if not len(live):
            break
        rows = table.rows.take(live, axis=0)
        for column, variable in enumerate(table.scope):
            supported = np.flatnonzero(np.bincount(rows[:, column]))
            checked[index][column] = len(supported)
            if len(supported) < len(domains[variable]):
                domains[variable] = supported
                woken = [other for other in crossing[variable] if other != index and other not in queued]
                queue.extend(woken)
                queued.update(woken)
    return domains


def wiped_out(domains: Domains) -> bool:
    return not all(map(len, domains))
