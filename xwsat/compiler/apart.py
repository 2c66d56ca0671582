"""No two different words of a group are both entries, unless the user typed both."""

import numpy as np

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Linear, Origin, Term

_COUNTS = np.array([0, 1])


def state(compilation: Compilation) -> None:
    given = list(compilation.given_groups())
    for group in compilation.problem.requirements.apart:
        origin = Origin("apart", " ".join(sorted(group)))
        for words, unless in given:
            if typed := words & group:
                others = group - typed if len(typed) == 1 else group
                compilation.forbid(compilation.slots, compilation.having(others), origin, unless)
        takers = {word: literals for word in sorted(group) if (literals := compilation.takers(word))}
        if len(takers) > 1:
            used = [compilation.any_of(literals, f"uses.{word}", origin) for word, literals in takers.items()]
            compilation.model.add(
                Linear(tuple(Term(variable, _COUNTS) for variable in used), None, 1, origin)
            )
