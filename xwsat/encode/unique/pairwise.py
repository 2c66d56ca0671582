"""Each two rows of the same table differ in some letter.

This is the usual decomposition of all-different into disequalities (Gent and Nightingale, "A new encoding
of AllDifferent into SAT", ModRef 2004), stated on the letters, so that its size does not depend on the number
of rows. Unit propagation acts only once the two agree in all columns but one. Members that are not rows of
one array have no letters to compare, and are left to `per_word`.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from xwsat.encode.formula import Formula
from xwsat.encode.relation import same_rows
from xwsat.encode.unique import per_word
from xwsat.model.constraints import Distinct, Table


def encode(formula: Formula, distinct: Distinct) -> None:
    if tables := same_rows(distinct, formula.tables):
        for pair in combinations(tables, 2):
            differ(formula, pair)
    else:
        per_word.encode(formula, distinct)


def differ(formula: Formula, pair: Sequence[Table]) -> None:
    cnf, (first, second) = formula.cnf, pair
    columns = [(a, b) for a, b in zip(first.scope, second.scope, strict=True) if a != b]
    differs = cnf.new(len(columns))
    for flag, (a, b) in zip(differs.tolist(), columns, strict=True):
        both = np.intersect1d(formula.domains[a], formula.domains[b], assume_unique=True)
        letters = formula.lookup(a, both), formula.lookup(b, both)
        with cnf.guarded(flag):
            cnf.imply(letters[0], -letters[1])
    # The letters of a table that is off say nothing of its row.
    off = {-formula.guards[table.origin] for table in pair if table.origin in formula.guards}
    cnf.add([*differs.tolist(), *sorted(off)])
