"""Each letter is its column's element at the row's index (OR-Tools' `add_element`).

The crossword models of the MiniZinc Challenge 2017 and of PyCSP3 (CrosswordsOpt) are built on element too.
"""

from xwsat.encode.cpsat.program import Guard
from xwsat.encode.interface import CpSatEncoder
from xwsat.model.constraints import Table

ROW_VARIABLES = True


def encode(program: CpSatEncoder, table: Table, guard: Guard) -> None:
    cp, live = program.cp, program.domains[table.row]
    # The index runs over the live rows alone, so that the arrays are no longer than the domain.
    index = cp.new_int_var(0, len(live) - 1, "")
    for variable, column in zip(table.variables, [live, *table.rows[live].T], strict=True):
        cp.add_element(index, column.tolist(), program.integer(variable)).only_enforce_if(guard)
