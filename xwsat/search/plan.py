"""Which method each worker runs next, and what their reports add up to."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from xwsat.encode.recipe import Recipe, load_recipe
from xwsat.errors import InputError
from xwsat.model.constraints import Solution
from xwsat.model.model import Model
from xwsat.search.effort import SECONDS_PER_CLAUSE
from xwsat.search.frontier import Frontier
from xwsat.search.settings import Settings
from xwsat.search.split import MAX_VALUES, can_split, only_tables
from xwsat.search.turn import Method, Report, Turn, add_stats
from xwsat.solvers.session import Stats

SMALL_CELLS = 20_000  # a model with no more table cells than this goes to the solver whole
LATTICE = 0.25  # the share of variables in one table only, from which cut-down tables are faster
TURN = 0.1
HEAD_START = 0.1
LATTICE_HEAD_START = 2.0  # before the first cube, where the solver has the whole of a lattice
WISH_HEAD_START = 0.6  # the effort that is spent on a solution that keeps the wishes, before any other


@dataclass
class Outcome:
    solutions: list[Solution] = field(default_factory=list)  # no two agree on the outputs
    count: int = 0  # of the solutions that the complete method has met
    exhausted: bool = False  # the complete method has met them all
    stats: Stats = field(default_factory=dict)


class Share(NamedTuple):
    """A method's part of a worker's effort."""

    part: float
    wait: float = 0  # the effort that the leading method gets before this one's first turn


def whole_recipe(model: Model, settings: Settings) -> Recipe:
    """The recipe for the whole model: the user's choice, or else the one that suits its shape."""
    if settings.backend == "auto" and not (settings.encoding or settings.solver):
        tables_on = list(Counter(variable for table in model.tables for variable in table.scope).values())
        if tables_on.count(1) > LATTICE * len(tables_on) and model.table_cells(model.domains()) > SMALL_CELLS:
            return load_recipe("lattice")
    return settings.recipe


def shares(model: Model, settings: Settings, wanted: int | None) -> dict[Method, Share]:
    """The methods that suit the model. One of them is always complete."""
    recipe, cells = settings.recipe, model.table_cells(model.domains())
    small, plain = cells <= SMALL_CELLS, only_tables(model)
    splits = recipe.split and can_split(model)
    cubes_only = bool(model.tables and (settings.checkpoint or settings.scheduler))
    if cubes_only and not splits:
        raise InputError(
            f"--checkpoint and --scheduler need --split, and an alphabet of {MAX_VALUES} letters at most"
        )
    guesses = bool(wanted and recipe.shortlist and model.tables)
    dives = guesses and splits and not small
    # A named backend is asked for its own sake, so its solver leads, on the shortlist.
    dives_lead = dives and plain and settings.backend == "auto"

    methods: dict[Method, Share] = {}
    if dives:
        methods["dive"] = Share(1, 0 if dives_lead else HEAD_START if settings.backend == "auto" else 1)
    if guesses:
        methods["shortlist"] = Share(0.05, 2) if dives_lead else Share(0.1 if small else 0.5 if dives else 1)
    methods["presolve"] = Share(1, -1 if small or not (guesses or splits) else HEAD_START / 2)
    # Only the solver sees the other constraints, so it also gets the whole of a model that has any.
    whole = not splits or (not cubes_only and (small or (wanted and not plain)))
    cut_down = whole and whole_recipe(model, settings).crossed_only
    if splits:
        waits = (guesses or small) and not cubes_only
        # Beside a cut-down whole, each cube would be a large formula, and the whole usually ends first.
        wait = LATTICE_HEAD_START if cut_down and dives else HEAD_START * (5 if small else waits)
        methods["cubes"] = Share(0.25 if dives else 1, wait)
    if whole:
        loading = cells * SECONDS_PER_CLAUSE  # cut-down tables cost next to nothing
        methods["whole"] = Share(2 if cut_down else 1, guesses * (HEAD_START / 2 if cut_down else loading))
    if dives_lead and model.wishes and not model.objective:
        later = {method: Share(part, wait + WISH_HEAD_START) for method, (part, wait) in methods.items()}
        methods = later | {"wish": Share(1), "presolve": methods["presolve"]}
    return methods


class Plan:
    """Each worker runs the method that is furthest behind its share of that worker's effort."""

    def __init__(self, model: Model, settings: Settings, wanted: int | None) -> None:
        self.outcome, self.frontier, self.effort = Outcome(), Frontier(), 0.0
        self.methods = shares(model, settings, wanted)
        self._heard = False  # from the first worker
        self._outputs, self._wanted = model.outputs, wanted
        self._seen: set[bytes] = set()
        self._counted_whole = 0
        self._spent: defaultdict[tuple[int, Method], float] = defaultdict(float)
        self._retired: set[tuple[int, Method]] = set()

    @property
    def finished(self) -> bool:
        return self.outcome.exhausted or len(self.outcome.solutions) == self._wanted

    def resume(self, frontier: Frontier, solutions: Iterable[Solution]) -> None:
        self.frontier = frontier
        self._keep(solutions)
        self._take_stock()

    def next_turn(self, worker: int, workers: int) -> Turn | None:
        """None if the worker has nothing to do until another reports."""
        lateness = {
            method: wait + self._spent[worker, method] / part
            for method, (part, wait) in self.methods.items()
            if (worker, method) not in self._retired
            and (worker == 0 or method not in ("presolve", "whole"))
            and (method != "cubes" or self.frontier.available)
        }
        if not lateness:
            return None
        if worker and not self._heard and "shortlist" in lateness:
            return Turn("shortlist", TURN)  # the first worker is silent, as when it compiles the kernels
        method = min(lateness, key=lateness.__getitem__)
        if method == "cubes":
            # A cube is shared out only between turns, so a short search takes short ones.
            effort = TURN if workers == 1 else min(TURN, (TURN + self.effort) / 20)
            return Turn(method, effort, self.frontier.lend(workers))
        alone = len(lateness) == 1 and "cubes" not in self.methods and method == "whole"
        return Turn(method, math.inf if alone else TURN)

    def record(self, worker: int, turn: Turn, report: Report) -> None:
        self.effort += report.effort
        self._heard |= worker == 0
        self._spent[worker, turn.method] += report.effort
        add_stats(self.outcome.stats, report.stats)
        if report.retired:
            self._retired.add((worker, turn.method))
        if turn.cube is None or turn.cube.region < 0:
            self._keep(report.solutions)
        if turn.method == "cubes":
            self.frontier.record(turn.cube, report)
        elif turn.method == "whole":
            self._counted_whole += report.count
        self._take_stock()
        if report.exhausted:
            self.outcome.count, self.outcome.exhausted = self._counted_whole, True

    def _take_stock(self) -> None:
        outcome, frontier = self.outcome, self.frontier
        outcome.exhausted = frontier.exhausted
        outcome.count = frontier.count if frontier.exhausted else max(frontier.count, self._counted_whole)

    def _keep(self, solutions: Iterable[Solution]) -> None:
        for solution in solutions:
            key = solution[self._outputs].tobytes()
            if key not in self._seen and len(self._seen) < (self._wanted or 1):
                self._seen.add(key)
                self.outcome.solutions.append(solution)
