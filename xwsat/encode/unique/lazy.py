"""Nothing at first; once a solution repeats a key, the members that took it are made to differ.

Few solutions repeat anything, so most of an eager encoding is never needed.
"""

from itertools import combinations

import numpy as np

from xwsat.encode.cardinality import at_most_one
from xwsat.encode.cnf import FALSE
from xwsat.encode.formula import Formula
from xwsat.encode.relation import same_rows
from xwsat.encode.unique.pairwise import differ
from xwsat.model.constraints import Distinct, Literal


def encode(formula: Formula, distinct: Distinct) -> None:
    """States nothing in advance."""


def refine(formula: Formula, distinct: Distinct, clashes: dict[int, list[int]]) -> None:
    tables = same_rows(distinct, formula.tables)
    for key, members in clashes.items():
        variables = [distinct.variables[member] for member in members]
        if distinct.keys is None and not any(map(formula.is_implicit, variables)):
            for first, second in combinations(variables, 2):
                both = np.intersect1d(formula.domains[first], formula.domains[second], assume_unique=True)
                formula.cnf.imply(formula.lookup(first, both), -formula.lookup(second, both))
        elif tables and not any(map(formula.is_projected, variables)):
            for pair in combinations([tables[member] for member in members], 2):
                differ(formula, pair)
        else:
            _take_once(formula, distinct, key)


def _take_once(formula: Formula, distinct: Distinct, key: int) -> None:
    takes = []
    for member, variable in enumerate(distinct.variables):
        values = np.array([key])
        if distinct.keys is not None:
            domain = formula.domains[variable]
            values = domain[(distinct.keys_of(member, domain) == key).any(axis=1)]
        takes.append(formula.literal(Literal(variable, values)))
    at_most_one(formula.cnf, np.array([each for each in takes if each != FALSE]), "compact")
