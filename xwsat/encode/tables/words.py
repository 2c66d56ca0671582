"""One variable a row, with support clauses (Bacchus, "GAC via unit propagation", CP 2007).

A row implies each of its values, and a value implies one of the rows that have it. Unit propagation on
these clauses is arc consistency. Certificates depend on the clauses and their order.
"""

from xwsat.encode.cnf import FALSE
from xwsat.encode.formula import Formula
from xwsat.encode.relation import Relation
from xwsat.encode.tables import direct

ROW_VARIABLES = True


def encode(formula: Formula, relation: Relation) -> None:
    direct.encode(formula, relation)
    values = formula.letters.offered(relation.scope)
    offered = values != FALSE
    clause = offered.cumsum().reshape(offered.shape) - 1
    row, column = (relation.places >= 0).nonzero()
    formula.cnf.imply_any(values[offered], relation.chosen[row], clause[column, relation.places[row, column]])
