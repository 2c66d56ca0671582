"""Nothing at first; once a solution repeats a key, the members that took it are made to differ.

CP-SAT starts again after each refinement, so a repeat costs it more than it costs a SAT solver.
"""

from itertools import combinations

from xwsat.encode.cpsat.program import Guard, Program
from xwsat.encode.cpsat.unique.per_word import take_once
from xwsat.model.constraints import Distinct


def encode(program: Program, distinct: Distinct, guard: Guard) -> None:
    """States nothing in advance."""


def refine(program: Program, distinct: Distinct, guard: Guard, clashes: dict[int, list[int]]) -> None:
    take_once(program, distinct, guard, clashes)
    if distinct.keys is None:
        for members in clashes.values():
            for first, second in combinations([distinct.variables[member] for member in members], 2):
                program.cp.add(program.integer(first) != program.integer(second)).only_enforce_if(guard)
