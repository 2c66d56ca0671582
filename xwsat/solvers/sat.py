"""A session on a SAT solver."""

from collections.abc import Collection

from xwsat.encode.cnf import Cnf
from xwsat.encode.formula import Formula
from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Constraint, Origin, Solution
from xwsat.model.model import Domains, Model
from xwsat.solvers.abilities import PYSAT
from xwsat.solvers.engines import Engine, Incremental, OneShot
from xwsat.solvers.session import Clock, Stats


class SatSession:
    solution: Solution
    core: list[Origin]

    def __init__(
        self, model: Model, domains: Domains, recipe: Recipe, seed: int, guarded: Collection[Origin]
    ) -> None:
        self._clock = Clock()
        with self._clock.stage("encode"):
            self.formula = Formula(model, domains, recipe, guarded, seed)
        self._engine = _engine(self.formula.cnf, recipe)

    def add(self, constraint: Constraint) -> None:
        with self._clock.stage("encode"):
            self.formula.add(constraint)

    @property
    def stats(self) -> Stats:
        cnf = self.formula.cnf
        sizes = {"variables": cnf.variables, "clauses": cnf.clauses, "conflicts": self._engine.conflicts}
        return sizes | self._clock.seconds

    def solve(self, conflicts: int | None = None, off: Collection[Origin] = ()) -> bool | None:
        engine, formula = self._engine, self.formula
        assumptions = [-guard if origin in off else guard for origin, guard in formula.guards.items()]
        limit = None if conflicts is None else engine.conflicts + conflicts
        while True:
            with self._clock.stage("encode"):
                engine.load()
            with self._clock.stage("solve"):
                verdict = engine.solve(assumptions, None if limit is None else limit - engine.conflicts)
            if verdict is None:
                return None
            if not verdict:
                self.core = [origin for origin, guard in formula.guards.items() if guard in engine.failed]
                return False
            with self._clock.stage("encode"):
                self.solution = formula.decode(engine.assignment)
                if not formula.refine(self.solution, off):
                    return True


def _engine(cnf: Cnf, recipe: Recipe) -> Engine:
    if recipe.solver not in PYSAT:
        from xwsat.solvers.external import External

        return External(cnf, recipe)
    return (Incremental if PYSAT[recipe.solver].incremental else OneShot)(cnf, recipe)
