"""Letters in bits: the log encoding (Walsh, "SAT v CSP", CP 2000), with one variable a row.

A row implies each bit of its letters, and a bit, set or clear, implies one of the rows that agree with it.
Unit propagation is arc consistency on the bits, which is weaker than on the letters: it cannot see that a
letter is ruled out until a bit is.
"""

import numpy as np

from xwsat.encode.formula import Formula
from xwsat.encode.relation import Relation

ROW_VARIABLES = True
BINARY_LETTERS = True


def encode(formula: Formula, relation: Relation) -> None:
    cnf, chosen = formula.cnf, relation.chosen
    bits = formula.letters.spell(relation.scope, relation.places)
    cnf.add(chosen.tolist())
    cnf.imply(chosen[:, None], bits)
    possible = (relation.places >= 0).all(axis=1)
    if possible.any():
        bits = bits[possible]
        variables = np.abs(bits[0])
        owners = np.arange(len(variables)) + len(variables) * (bits < 0)
        supports = chosen[possible].repeat(len(variables))
        cnf.imply_any(np.concatenate([variables, -variables]), supports, owners.ravel())
