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
    columns = list(zip(table.scope, rows.T, strict=True))
    for variable, column in columns:
        cnf.imply(chosen, formula.lookup(variable, column))
    for variable, column in columns:
        domain = formula.domains[variable]
        inside = np.isin(column, domain)
        cnf.imply_any(formula.values(variable), chosen[inside], np.searchsorted(domain, column[inside]))
