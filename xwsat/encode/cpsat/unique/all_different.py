"""One all-different on the row variables (OR-Tools' `add_all_different`).

Members that have keys of their own are left to `per_word`.
"""

from xwsat.encode.cpsat.program import Guard, Program
from xwsat.encode.cpsat.unique import per_word
from xwsat.model.constraints import Distinct


def encode(program: Program, distinct: Distinct, guard: Guard) -> None:
    if distinct.keys is None:
        program.cp.add_all_different(map(program.integer, distinct.variables)).only_enforce_if(guard)
    else:
        per_word.encode(program, distinct, guard)
