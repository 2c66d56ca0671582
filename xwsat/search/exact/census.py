"""Counts the solutions of cubes, by the kernels or by the solver, whichever is the quicker."""

import math
from enum import Enum, auto

from xwsat.errors import SolverError
from xwsat.model.constraints import Solution
from xwsat.model.model import Domains
from xwsat.search import tuning
from xwsat.search.effort import FairShare, Share
from xwsat.search.events import Conquered
from xwsat.search.exact.conqueror import Conqueror
from xwsat.search.exact.cube import Cube
from xwsat.search.exact.tallier import Tallier, can_tally
from xwsat.search.kernels import memory as codes
from xwsat.settings import Settings


class _Method(Enum):
    KERNELS = auto()
    SOLVER = auto()


class _Race:
    """Shares a count's turns, where its rules reject nearly all that the kernels list.

    The solver lists slowly, but it sees the rules, and so can close a cube of countless rejects at once.
    """

    def __init__(self) -> None:
        shares = {_Method.KERNELS: Share(), _Method.SOLVER: Share(wait=tuning.LISTING_HEAD_START)}
        self._shares = FairShare(shares)
        self._paces = dict.fromkeys(_Method, math.inf)  # in its last turn, the share closed for its effort

    @property
    def due(self) -> _Method:
        return self._shares.due()[0]

    def record(self, method: _Method, effort: float, done: float) -> None:
        self._paces[method] = done / max(effort, tuning.STEP_EFFORT)
        is_faster = self._paces[method] == max(self._paces.values())
        self._shares.charge(method, effort, tuning.FASTER_BOOST if is_faster else 1)


class Census:
    def __init__(self, conqueror: Conqueror, domains: Domains, settings: Settings) -> None:
        self._conqueror = conqueror
        self._race = _Race()
        self._tallier = None
        if settings.automatic and can_tally(conqueror.splitter):  # a solver that was asked for does it all
            self._tallier = Tallier(conqueror.splitter, domains, conqueror.meter)

    def count(self, cube: Cube, effort: float) -> tuple[list[Solution], Conquered]:
        """Searches the cube until `effort` is spent. It gives one solution at most."""
        tallier = self._tallier
        if tallier is None:
            return self._conqueror.conquer(cube, effort, None)
        before = self._conqueror.spent
        method = self._race.due
        if method is _Method.SOLVER:
            found, conquered = self._count_by_solver(cube, effort)
        else:
            found, conquered = self._count_by_kernels(tallier, cube, effort)
        spent = self._conqueror.spent - before
        # While the kernels count faster than any solver could list, their turns are not held against them.
        solver_cannot_win = (
            not self._conqueror.splitter.unseen or conquered.solutions * tuning.SOLUTION_EFFORT > spent
        )
        if method is _Method.SOLVER or not solver_cannot_win:
            self._race.record(method, spent, conquered.done)
        return found, conquered

    def _count_by_kernels(
        self, tallier: Tallier, cube: Cube, effort: float
    ) -> tuple[list[Solution], Conquered]:
        had_example = tallier.example is not None
        status, count = tallier.count(cube, effort)
        # A solution that takes a solver to finish will not be the last, and a solver prefers larger cubes.
        if status == codes.SMALL:
            self._tallier = None
        conquered = self._conqueror.report(cube, status, count)
        if had_example or tallier.example is None:
            return [], conquered
        return self._confirmed(tallier.example), conquered

    def _confirmed(self, example: Cube) -> list[Solution]:
        """The solver completes one of the solutions that were counted, so that the verifier can check it."""
        self._conqueror.splitter.enter(example)
        solutions = self._conqueror.solve_leaf(wanted=1)
        if not solutions:
            raise SolverError("the solver refutes a solution that was counted, which is a fault in xwsat")
        return solutions

    def _count_by_solver(self, cube: Cube, effort: float) -> tuple[list[Solution], Conquered]:
        """It takes the untouched half of the cube, since the kernels pause far below the size of a leaf."""
        *put_by, untouched = cube.halves() or [cube]
        found, conquered = self._conqueror.conquer(untouched, effort, None)
        return found, conquered._replace(left=[*conquered.left, *put_by])
