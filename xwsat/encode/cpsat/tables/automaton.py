"""The smallest automaton that accepts the rows (OR-Tools' `add_automaton`).

This is the regular constraint of Pesant, "A regular language membership constraint for finite sequences of
variables", CP 2004.
"""

import numpy as np

from xwsat.encode.arrays import row_keys
from xwsat.encode.cpsat.program import Guard
from xwsat.encode.interface import CpSatEncoder
from xwsat.encode.trie import diagram
from xwsat.model.constraints import Table


def encode(program: CpSatEncoder, table: Table, guard: Guard) -> None:
    rows = table.rows[program.domains[table.row]]
    transitions = []
    below, states = 0, 1  # the accepting state is 0, and the first state is numbered last
    for level in diagram(rows[row_keys(rows).argsort()]):
        transitions.append(np.column_stack([states + level.source, level.value, below + level.target]))
        below, states = states, states + level.nodes
    scope = [program.integer(variable) for variable in table.scope]
    triples = list(zip(*np.concatenate(transitions).T.tolist(), strict=True))
    program.cp.add_automaton(scope, below, [0], triples).only_enforce_if(guard)
