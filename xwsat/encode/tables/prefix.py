"""A clause for each node of the rows' trie: these first values imply one of these next.

Each clause gathers the conflict clauses of the direct encoding (Walsh, "SAT v CSP", CP 2000) that share a
prefix. There are no auxiliary variables. Unit propagation follows a settled prefix forwards, and removes a
value when that value would complete a prefix that can go no further.
"""

import numpy as np

from xwsat.encode.formula import Formula
from xwsat.encode.relation import Relation
from xwsat.encode.trie import common_prefixes


def encode(formula: Formula, relation: Relation) -> None:
    literals = formula.letters.spell(relation.scope, relation.places)
    shared = common_prefixes(relation.places)
    premises = np.zeros_like(literals)
    for column, variable in enumerate(relation.scope):
        node = (shared < column).cumsum() - 1  # for each row, the trie node of its first `column` values
        children = (shared <= column).nonzero()[0]
        fan_out = np.bincount(node[children])
        # A node with every value as a child says nothing.
        restricts = fan_out < len(formula.domains[variable])
        children = children[restricts[node[children]]]
        formula.cnf.imply_any(
            premises[(shared < column).nonzero()[0][restricts], :column],
            literals[children, column],
            (restricts.cumsum() - 1)[node[children]],
        )
        # An only child follows from its parent, so later clauses need not ask for it.
        premises[:, column] = np.where(fan_out[node] > 1, literals[:, column], 0)
