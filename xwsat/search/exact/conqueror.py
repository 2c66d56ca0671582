"""Searches one cube: the splitter cuts it up, and the solver takes the parts that are small."""

from xwsat.model.constraints import Solution
from xwsat.model.model import Domains, Model
from xwsat.search import tuning
from xwsat.search.effort import Meter
from xwsat.search.events import Conquered
from xwsat.search.exact.cube import Cube
from xwsat.search.exact.splitter import Splitter
from xwsat.search.kernels import memory as codes
from xwsat.settings import Settings
from xwsat.solvers import open_session


class Conqueror:
    """A splitter, and the solver for its leaves. A leaf is a cube that is small enough to hand over."""

    def __init__(self, model: Model, domains: Domains, settings: Settings) -> None:
        self.splitter = Splitter(model, domains)
        self.meter = Meter(self.splitter)
        self._model = model
        self._settings = settings
        self._leaf_rows = self.splitter.leaf_rows

    @property
    def spent(self) -> float:
        """A running total, for as long as the meter is not read."""
        return self.meter.effort + self.splitter.effort

    def conquer(self, cube: Cube, effort: float, wanted: int | None) -> tuple[list[Solution], Conquered]:
        """Searches the cube until `effort` is spent or it has `wanted` solutions.

        With None it counts them, and gives one at most.
        """
        splitter = self.splitter
        is_guided = wanted is not None and len(splitter.graph.tables) >= tuning.GUIDED_TABLES
        splitter.enter(cube, codes.GUIDED if is_guided else codes.COMPLETE)
        # Entering is not held against the turn, or a deep cube would never get any further.
        limit = effort + splitter.effort
        found: list[Solution] = []
        count = 0
        while True:
            status = splitter.advance(self._leaf_rows, limit - self.spent)
            if status != codes.SMALL:
                break
            solutions = self.solve_leaf(wanted)
            if solutions is None:
                continue  # the splitter cuts the leaf further
            self._adapt_leaf_size(len(solutions))
            count += sum(map(cube.weight, solutions))
            if wanted:
                found += solutions
            elif not found:
                found = solutions[:1]
            if wanted and len(solutions) >= wanted:
                break  # the leaf may hold more, so it stays to do
            splitter.close()
        return found, self.report(cube, status, count)

    def report(self, cube: Cube, status: int, count: int) -> Conquered:
        """What has come of the cube, where the splitter stopped with this status."""
        left = [] if status == codes.EXHAUSTED else [cube._replace(decisions=self.splitter.decisions())]
        return Conquered(left, count, self.splitter.done)

    def _adapt_leaf_size(self, solutions: int) -> None:
        """An empty leaf is cheaper to split, and a rich one to list, if the splitter sees every rule."""
        if not self.splitter.plain:
            return
        if solutions:
            self._leaf_rows += solutions
        else:
            self._leaf_rows = self._leaf_rows * 3 // 4

    def solve_leaf(self, wanted: int | None) -> list[Solution] | None:
        """The solutions in the current cube; None if it is too hard or too rich, and must be split more."""
        splitter = self.splitter
        session = open_session(
            self._model, splitter.domains(), self._settings.recipe, seed=self._settings.seed
        )
        has_undecided = len(splitter.undecided()) > 0
        solutions: list[Solution] = []
        while verdict := session.solve(tuning.LEAF_CONFLICTS if has_undecided else None):
            solutions.append(session.solution)
            too_rich = has_undecided and len(solutions) > tuning.LEAF_SOLUTIONS
            if too_rich or len(solutions) == wanted:
                break
            session.add(self._model.exclusion(session.solution))
        self.meter.add(session.effort + tuning.SOLUTION_EFFORT * len(solutions), session.stats | {"cubes": 1})
        if verdict is False or len(solutions) == wanted:
            return solutions
        self._leaf_rows = splitter.spare_rows * 2 // 3
        return None
