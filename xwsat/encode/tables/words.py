"""One variable a row, with support clauses (Bacchus, "GAC via unit propagation", CP 2007).

A row implies each of its values, and a value implies one of the rows that have it. Unit propagation on
these clauses is arc consistency.
"""

import numpy as np

from xwsat.encode.formula import Formula
from xwsat.model.constraints import Table


def encode(formula: Formula, table: Table) -> None:
    cnf, chosen = formula.cnf, formula.values(table.row)
    rows = table.rows[formula.domains[table.row]]
    cnf.add(chosen.tolist())
    for variable, column in zip(table.scope, rows.T, strict=True):
        cnf.imply(chosen, formula.lookup(variable, column))
        order = np.argsort(column, kind="stable")
        supports, domain = chosen[order].tolist(), formula.domains[variable]
        starts, ends = (np.searchsorted(column[order], domain, side).tolist() for side in ("left", "right"))
        values = formula.values(variable).tolist()
        cnf.add_lists([[-v, *supports[a:b]] for v, a, b in zip(values, starts, ends, strict=True)])
