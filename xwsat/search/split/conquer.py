"""Searches a cube for a while: the splitter cuts it up, and the solver takes the small pieces."""

import numpy as np

from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Solution
from xwsat.model.model import Domains, Model
from xwsat.search.effort import solver_effort
from xwsat.search.split import only_tables
from xwsat.search.split.bitsets import values_of
from xwsat.search.split.cube import Cube
from xwsat.search.split.memory import EXHAUSTED, PAUSED
from xwsat.search.split.splitter import Splitter
from xwsat.search.turn import Report
from xwsat.solvers import open_session

ROWS_PER_TABLE = 6  # a solver call costs hundreds of nodes, and a cube any larger is seldom worth one
ROWS_WITH_SIDE_CONSTRAINTS = 8000
# Past either of these a cube is split further, so that a turn stays short.
LEAF_CONFLICTS = 20_000
LEAF_SOLUTIONS = 500


def leaf_rows(model: Model) -> int:
    """The spare rows at which a cube goes to the solver: sooner if it has constraints that only it sees."""
    return ROWS_PER_TABLE * len(model.tables) + (0 if only_tables(model) else ROWS_WITH_SIDE_CONSTRAINTS)


class Conqueror:
    def __init__(self, model: Model, domains: Domains, recipe: Recipe, seed: int) -> None:
        self.splitter = Splitter(model, domains)
        self._model, self._recipe, self._seed = model, recipe, seed
        self._small, self._plain = leaf_rows(model), only_tables(model)

    def conquer(self, cube: Cube, effort: float, wanted: int | None) -> Report:
        """Stops early at `wanted` solutions. With None it counts them, and reports one."""
        splitter, report = self.splitter, Report()
        start, nodes = splitter.effort, splitter.nodes
        splitter.enter(cube)
        entered = splitter.effort  # a deep cube takes long to enter, and must still get somewhere
        while True:
            status = splitter.advance(self._small, effort - report.effort - (splitter.effort - entered))
            if status == EXHAUSTED:
                break
            if status == PAUSED:
                report.cubes.append(cube._replace(decisions=splitter.decisions()))
                break
            solutions = self.solve_leaf(report, wanted)
            if solutions is None:
                continue
            if self._plain:  # an empty cube is cheaper to split, and a rich one to list
                self._small = self._small + len(solutions) if solutions else self._small * 3 // 4
            report.count += sum(map(cube.weight, solutions))
            report.solutions += solutions[: None if wanted else not report.solutions]
            if wanted and len(report.solutions) >= wanted:
                # The leaf may hold more, so the cube stays to do.
                report.cubes.append(cube._replace(decisions=splitter.decisions()))
                break
            splitter.close()
        report.effort += splitter.effort - start
        report.done = splitter.done
        report.add_stats({"nodes": splitter.nodes - nodes})
        return report

    def solve_leaf(self, report: Report, wanted: int | None) -> list[Solution] | None:
        """The solutions in the current cube; None if it is too hard or too rich, and must be split more."""
        splitter, solutions = self.splitter, list[Solution]()
        session = open_session(self._model, splitter.domains(), self._recipe, seed=self._seed)
        last = not len(splitter.undecided())
        while verdict := session.solve(None if last else LEAF_CONFLICTS):
            solutions.append(session.solution)
            if len(solutions) == wanted or (len(solutions) > LEAF_SOLUTIONS and not (last or wanted)):
                break
            session.add(self._model.exclusion(session.solution))
        report.effort += solver_effort(session.stats) * (1 + len(solutions) / 10)
        report.add_stats(session.stats | {"cubes": 1})
        if verdict is False or len(solutions) == wanted:
            return solutions
        self._small = splitter.spare_rows * 2 // 3
        return None

    def mirrored_cubes(self) -> list[Cube]:
        """Cubes that hold every solution or its mirror image, by ordering one variable before its image."""
        splitter, image = self.splitter, self._model.symmetry
        splitter.enter(Cube())
        if image is None or not splitter.consistent:
            return [Cube()]
        choices = splitter.memory.choices
        moved = choices[np.array(image)[choices] != choices]
        variable = splitter.choose(moved)
        if variable < 0:
            return [Cube()]
        values = values_of(splitter.memory.state[variable]).tolist()
        if values != values_of(splitter.memory.state[image[variable]]).tolist():
            return [Cube()]
        domains = splitter.domains()
        table = next(table for table in self._model.tables if variable in table.scope)
        often = np.bincount(table.rows[domains[table.row], table.scope.index(variable)]) / len(
            domains[table.row]
        )
        cubes, later, mass = [], sum(1 << value for value in values), 1.0
        for value in sorted(values, key=lambda value: often[value]):
            limits, own = ((variable, 1 << value), (image[variable], later)), float(often[value])
            cubes.append(Cube(limits=limits, mirrored=True, share=own * (2 * mass - own)))
            later, mass = later ^ 1 << value, mass - own
        return cubes
