"""A reduced decision diagram, with a variable for each node and edge.

This is the Tseitin encoding of Abío, Gange, Mayer-Eichberger and Stuckey, "On CNF encodings of decision
diagrams", CPAIOR 2016. An edge implies its value and both its ends; a node implies an edge out and an edge
in; a value implies an edge that bears it. Unit propagation is arc consistency.
"""

from xwsat.encode.interface import CnfEncoder
from xwsat.encode.relation import Relation
from xwsat.encode.trie import diagram


def encode(formula: CnfEncoder, relation: Relation) -> None:
    cnf = formula.cnf
    targets = cnf.new(1)
    for level in diagram(relation.places):
        values = formula.values(relation.scope[level.column])
        sources, edges = cnf.new(level.nodes), cnf.new(len(level.source))
        for literals, owners in ((sources, level.source), (values, level.value), (targets, level.target)):
            cnf.imply(edges, literals[owners])
            cnf.imply_any(literals, edges, owners)
        targets = sources
    cnf.add(targets.tolist())  # the root
