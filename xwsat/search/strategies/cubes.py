"""Cube and conquer: the splitter cuts the model up, and the solver takes the pieces that are small.

It is complete, its work can be stored and shared out, and it is the only method that refutes a dense grid.
There propagation closes nearly every cube, so the splitter does nearly all of the work.
"""

from xwsat.errors import SolverError
from xwsat.model.constraints import Solution
from xwsat.model.model import Domains, Model
from xwsat.search import tuning
from xwsat.search.graph import isolate
from xwsat.search.kernels import memory as codes
from xwsat.search.split.cube import Cube
from xwsat.search.strategies import whole
from xwsat.search.strategy import Conquered, Found, Job, Meter, Searcher, Share, Stage, Steps
from xwsat.settings import Settings
from xwsat.solvers import open_session


def share(job: Job, stage: Stage) -> Share | None:
    if stage is not Stage.FINDING or not job.splits:
        return None
    if job.settings.shares_cubes or not (job.shortlists or job.small):
        wait = 0.0
    elif job.small:
        wait = tuning.SMALL_CUBES_WAIT if job.wanted else tuning.SMALL_COUNT_WAIT
    else:  # beside a lattice's whole, each cube would be a large formula, and the whole usually ends first
        wait = tuning.LATTICE_CUBES_WAIT if whole.suits(job) and job.lattice else tuning.CUBES_WAIT
    part = tuning.CUBES_PART if job.shortlists and not job.small else 1
    return Share(part, wait, boost=tuning.CUBES_BOOST, compiled=True)


def run(searcher: Searcher) -> Steps:
    first, wanted = searcher.shared(conqueror), searcher.job.wanted
    # Every worker must number the regions alike, so they all start from the splitter's domains.
    domains, parts = first.splitter.root_domains(), dict[int, Conqueror]()
    regions = searcher.graph.regions(domains)
    while True:
        cube, effort = searcher.turn.cube, searcher.turn.effort
        if cube is None:
            # A mirror image can be counted, but not listed: only the outputs are known to map.
            cubes = first.splitter.mirrored_cubes() if wanted in (1, None) else [Cube()]
            cubes += [Cube(region) for region in range(len(regions)) if len(regions) > 1]
            yield Conquered(cubes if first.splitter.consistent else [])
            yield first.meter.read()
        elif cube.region < 0:
            solutions, conquered = first.conquer(cube, effort, wanted)
            yield from map(Found, solutions)
            yield conquered
            yield first.meter.read()
        else:
            if not (part := parts.get(cube.region)):
                part = Conqueror(*isolate(searcher.model, domains, regions[cube.region]), searcher.settings)
            solutions, conquered = part.conquer(cube, effort, 1)
            parts = {region: each for region, each in parts.items() if region != cube.region}
            parts |= {} if solutions else {cube.region: part}
            yield conquered
            yield part.meter.read()


def conqueror(searcher: Searcher) -> "Conqueror":
    return Conqueror(searcher.model, searcher.job.domains, searcher.settings)


class Conqueror:
    def __init__(self, model: Model, domains: Domains, settings: Settings) -> None:
        from xwsat.search.split.splitter import Splitter  # most searches end before they need one

        self.splitter, self._model, self._settings = Splitter(model, domains), model, settings
        self._small = self.splitter.leaf_rows
        self.meter = Meter(self.splitter)

    def conquer(self, cube: Cube, effort: float, wanted: int | None) -> tuple[list[Solution], Conquered]:
        """Stops early at `wanted` solutions. With None it counts them, and gives one at most."""
        splitter, found, count = self.splitter, list[Solution](), 0
        # A solver call for each solution is slow, so unless a solver was asked for, the kernels count.
        tallies = wanted is None and self._settings.automatic and splitter.can_tally
        splitter.enter(cube, codes.COUNTING if tallies else codes.COMPLETE)
        limit = effort + splitter.effort  # a deep cube takes long to enter, and must still get somewhere
        while True:
            status = splitter.advance(
                -1 if tallies else self._small, limit - self.meter.effort - splitter.effort
            )
            if status != codes.SMALL:
                break
            if tallies:
                raise SolverError("the kernels could not count a cube, which is a fault in xwsat")
            if (solutions := self.solve_leaf(wanted)) is None:
                continue
            if splitter.plain:  # an empty cube is cheaper to split, and a rich one to list
                self._small = self._small + len(solutions) if solutions else self._small * 3 // 4
            count += sum(map(cube.weight, solutions))
            found += solutions[: None if wanted else not found]
            if wanted and len(found) >= wanted:
                break  # the leaf may hold more, so the cube stays to do
            splitter.close()
        left = [] if status == codes.EXHAUSTED else [cube._replace(decisions=splitter.decisions())]
        return found, Conquered(left, count + splitter.tally, splitter.done)

    def solve_leaf(self, wanted: int | None) -> list[Solution] | None:
        """The solutions in the current cube; None if it is too hard or too rich, and must be split more."""
        splitter, solutions, settings = self.splitter, list[Solution](), self._settings
        session = open_session(self._model, splitter.domains(), settings.recipe, seed=settings.seed)
        last = not len(splitter.undecided())
        while verdict := session.solve(None if last else tuning.LEAF_CONFLICTS):
            solutions.append(session.solution)
            if len(solutions) == wanted or (len(solutions) > tuning.LEAF_SOLUTIONS and not (last or wanted)):
                break
            session.add(self._model.exclusion(session.solution))
        self.meter.add(session.effort + tuning.SOLUTION_EFFORT * len(solutions), session.stats | {"cubes": 1})
        if verdict is False or len(solutions) == wanted:
            return solutions
        self._small = splitter.spare_rows * 2 // 3
        return None
