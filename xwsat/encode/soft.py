"""A model's objective as the soft clauses of MaxSAT."""

import numpy as np

from xwsat.encode.formula import Formula
from xwsat.model.constraints import Literal


def soft_literals(formula: Formula) -> list[tuple[int, int]]:
    """Pairs of a cost and the literal that avoids it. A value costs what it lacks of its term's best."""
    soft = []
    for term in formula.model.objective:
        domain = formula.domains[term.variable]
        weights = term.weights[domain]
        steps = np.unique(weights).tolist()
        for step in steps[:-1]:
            taken = formula.literal(Literal(term.variable, domain[weights == step]))
            soft.append((steps[-1] - step, -taken))
    return soft
