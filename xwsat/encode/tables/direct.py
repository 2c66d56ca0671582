"""One variable a row, with no support clauses: the DNF of the table, through Tseitin's transformation.

Some row is chosen, and a row implies each of its values. Unit propagation removes the rows that a false
value rules out, but no value until one row is left. Bacchus ("GAC via unit propagation", CP 2007) adds what
is missing; see `words`.
"""

from xwsat.encode.formula import Formula
from xwsat.encode.relation import Relation

ROW_VARIABLES = True


def encode(formula: Formula, relation: Relation) -> None:
    formula.cnf.add(relation.chosen.tolist())
    formula.cnf.imply(relation.chosen, formula.letters.spell(relation.scope, relation.places).T)
