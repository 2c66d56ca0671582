"""An at-most-one for each key, over the members that could take it; as `encode.unique.per_word`."""

from collections.abc import Collection

import numpy as np

from xwsat.encode.cpsat.program import Guard, Program
from xwsat.model.constraints import Distinct, Literal


def encode(program: Program, distinct: Distinct, guard: Guard) -> None:
    take_once(program, distinct, guard)


def take_once(
    program: Program, distinct: Distinct, guard: Guard, only: Collection[int] | None = None
) -> None:
    """For every key, or `only` for these."""
    takers: dict[int, dict[int, list[int]]] = {}
    for member, variable in enumerate(distinct.variables):
        domain = program.domains[variable]
        keys = distinct.keys_of(member, domain)
        place, column = np.nonzero(keys >= 0 if only is None else np.isin(keys, list(only)))
        for value, key in zip(domain[place].tolist(), keys[place, column].tolist(), strict=True):
            takers.setdefault(key, {}).setdefault(variable, []).append(value)
    for values in takers.values():
        if len(values) > 1:
            flags = [program.literal(Literal.of(*taker)) for taker in values.items()]
            program.cp.add(sum(flags) <= 1).only_enforce_if(guard)
