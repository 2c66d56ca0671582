"""Nothing at first; once a solution repeats a key, the members that took it are made to differ."""

from itertools import combinations

import numpy as np

from xwsat.encode.formula import Formula
from xwsat.model.constraints import Distinct


def encode(formula: Formula, distinct: Distinct) -> None:
    """States nothing in advance."""


def refine(formula: Formula, distinct: Distinct, clashes: dict[int, list[int]]) -> None:
    for key, members in clashes.items():
        for pair in combinations(members, 2):
            first, second = (distinct.variables[member] for member in pair)
            if distinct.keys is None:
                both = np.intersect1d(formula.domains[first], formula.domains[second], assume_unique=True)
                formula.cnf.imply(formula.lookup(first, both), -formula.lookup(second, both))
            else:
                formula.cnf.add([-_takes(formula, distinct, member, key) for member in pair])


def _takes(formula: Formula, distinct: Distinct, member: int, key: int) -> int:
    variable = distinct.variables[member]
    having = (distinct.keys_of(member, formula.domains[variable]) == key).any(axis=1)
    return formula.any_of(formula.values(variable)[having])
