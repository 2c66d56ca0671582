"""One variable a row, with support clauses (Bacchus, "GAC via unit propagation", CP 2007).

A row implies each of its values, and a value implies one of the rows that have it. Unit propagation on
these clauses is arc consistency. Certificates depend on the clauses and their order.
"""

import numpy as np

from xwsat.encode.formula import Formula
from xwsat.encode.relation import Relation
from xwsat.encode.tables import direct

ROW_VARIABLES = True


def encode(formula: Formula, relation: Relation) -> None:
    direct.encode(formula, relation)
    values = [formula.spelling(variable)[:, 0] for variable in relation.scope]
    starts = np.cumsum([0, *map(len, values[:-1])])
    row, column = (relation.places >= 0).nonzero()
    owners = starts[column] + relation.places[row, column]
    formula.cnf.imply_any(np.concatenate(values), relation.chosen[row], owners)
