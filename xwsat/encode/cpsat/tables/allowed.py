"""The table as it is, with the row's number as one more column (OR-Tools' `add_allowed_assignments`)."""

import numpy as np

from xwsat.encode.cpsat.program import Guard
from xwsat.encode.interface import CpSatEncoder
from xwsat.model.constraints import Table

ROW_VARIABLES = True


def encode(program: CpSatEncoder, table: Table, guard: Guard) -> None:
    live = program.domains[table.row]
    scope = [program.integer(variable) for variable in table.variables]
    program.cp.add_allowed_assignments(
        scope, np.column_stack([live, table.rows[live]]).tolist()
    ).only_enforce_if(guard)
