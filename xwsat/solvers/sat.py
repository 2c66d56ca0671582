"""A session on one of PySAT's solvers."""

from collections.abc import Collection

from pysat.solvers import Solver

from xwsat.encode.formula import Formula
from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Constraint, Origin, Solution
from xwsat.model.model import Domains, Model
from xwsat.solvers.session import Stats


class SatSession:
    solution: Solution
    core: list[Origin]

    def __init__(
        self, model: Model, domains: Domains, recipe: Recipe, seed: int, guarded: Collection[Origin]
    ) -> None:
        self.formula = Formula(model, domains, recipe, guarded)
        self._solver = Solver(name=recipe.solver)

    def add(self, constraint: Constraint) -> None:
        self.formula.add(constraint)

    @property
    def stats(self) -> Stats:
        cnf = self.formula.cnf
        return {"variables": cnf.variables, "clauses": cnf.clauses, "conflicts": self._conflicts()}

    def _conflicts(self) -> int:
        return int(self._solver.accum_stats()["conflicts"])

    def solve(self, conflicts: int | None = None, off: Collection[Origin] = ()) -> bool | None:
        solver, formula = self._solver, self.formula
        assumptions = [-guard if origin in off else guard for origin, guard in formula.guards.items()]
        start = self._conflicts()
        while True:
            for chunk in formula.cnf.drain():
                for clause in chunk:
                    solver.add_clause(clause)
            if conflicts is None:
                verdict = solver.solve(assumptions)
            else:
                solver.conf_budget(max(1, start + conflicts - self._conflicts()))
                verdict = solver.solve_limited(assumptions)
            if verdict is None:
                return None
            if not verdict:
                failed = set(solver.get_core() or ())
                self.core = [origin for origin, guard in formula.guards.items() if guard in failed]
                return False
            self.solution = formula.decode(solver.get_model())
            if not formula.refine(self.solution, off):
                return True
