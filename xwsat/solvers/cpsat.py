"""A session on OR-Tools' CP-SAT."""

from collections.abc import Collection

import numpy as np
from ortools.sat.python import cp_model

from xwsat.encode.cpsat.program import Program
from xwsat.encode.recipe import Recipe
from xwsat.errors import SolverError
from xwsat.model.constraints import Constraint, Origin, Solution
from xwsat.model.model import Domains, Model
from xwsat.solvers.session import Stats

# On word tables, presolve and probing cost more than the search that they save.
PARAMETERS = {
    "num_workers": 1,
    "catch_sigint_signal": False,
    "cp_model_presolve": False,
    "table_compression_level": 0,
    "cp_model_probing_level": 0,
    "symmetry_level": 0,
    "linearization_level": 0,
}


class CpSatSession:
    solution: Solution
    core: list[Origin]

    def __init__(
        self, model: Model, domains: Domains, recipe: Recipe, seed: int, guarded: Collection[Origin]
    ) -> None:
        self.program = Program(model, domains, recipe, guarded)
        self._parameters = PARAMETERS | {"random_seed": seed % 2**31} | dict(recipe.options)
        self._conflicts = 0

    def add(self, constraint: Constraint) -> None:
        self.program.add(constraint)

    @property
    def stats(self) -> Stats:
        proto = self.program.cp.proto
        return {
            "variables": len(proto.variables),
            "clauses": len(proto.constraints),
            "conflicts": self._conflicts,
        }

    def solve(self, conflicts: int | None = None, off: Collection[Origin] = ()) -> bool | None:
        program, solver = self.program, cp_model.CpSolver()
        for name, value in self._parameters.items():
            setattr(solver.parameters, name, value)
        if conflicts is not None:
            solver.parameters.max_number_of_conflicts = conflicts
        program.cp.clear_assumptions()
        program.cp.add_assumptions([~on if origin in off else on for origin, on in program.guards.items()])
        status = solver.solve(program.cp)
        self._conflicts += solver.num_conflicts
        if status in (cp_model.OPTIMAL, cp_model.FEASIBLE):
            self.solution = np.array([solver.value(variable) for variable in program.variables], np.intp)
            return True
        if status == cp_model.INFEASIBLE:
            failed = set(solver.sufficient_assumptions_for_infeasibility())
            self.core = [origin for origin, guard in program.guards.items() if guard.index in failed]
            return False
        if status == cp_model.UNKNOWN and conflicts is not None:
            return None
        raise SolverError(f"CP-SAT stopped with {solver.status_name(status)}: {solver.solution_info()}")
