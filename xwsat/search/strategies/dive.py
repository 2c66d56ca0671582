"""Short backtracking searches that follow belief propagation, and hand the solver the last few rows.

This is hand-written search, and the last resort: it starts only once the solver has had a fair try, and never
if a backend or a solver was asked for. It still wins the hardest open grids.

A dive that gets stuck keeps what it has decided, less a patch round the trouble. The next one starts on the
troubled tables, and the patch grows for as long as the trouble lasts. Dives skip unlikely values, so they
never give a verdict.
"""

import numpy as np

from xwsat.model.constraints import Floats, Solution
from xwsat.search import demands, tuning
from xwsat.search.kernels import memory as codes
from xwsat.search.kernels.bitsets import mask_of
from xwsat.search.kernels.memory import COUNT, Layout
from xwsat.search.split.cube import Cube
from xwsat.search.strategies.cubes import conqueror
from xwsat.search.strategy import Found, Job, Searcher, Share, Stage, Steps


def share(job: Job, stage: Stage) -> Share | None:
    suits = job.settings.automatic and job.shortlists and job.splits and not job.small
    if stage is Stage.FINDING and suits:
        wait = max(tuning.LEAST_DIVE_WAIT, job.cells * tuning.DIVE_WAIT_A_CELL)
        return Share(tuning.DIVE_PART, min(wait, job.effort * tuning.FAIR_TRY), compiled=True)
    return None


def run(searcher: Searcher) -> Steps:
    diver, meter = Diver(searcher), searcher.shared(conqueror).meter
    if not diver.splitter.consistent:
        return
    starts = demands.ways_to_meet(searcher.graph, searcher.consistent, searcher.random)
    while True:
        if diver.patch >= tuning.DIVE_RESTART * len(searcher.graph.tables):
            start = {}
            if diver.has_demands:
                domains, effort = next(starts)
                meter.effort += effort
                start = {each: mask_of(domains[each]) for each in searcher.graph.on}
            diver.restart(start)
        yield from map(Found, diver.dive())
        meter.add(tuning.DIVE_EFFORT + tuning.DIVE_TABLE_EFFORT * len(searcher.graph.tables), {"dives": 1})
        yield meter.read()


class Diver:
    def __init__(self, searcher: Searcher) -> None:
        self._conqueror = searcher.shared(conqueror)
        self._graph, self._random = searcher.graph, searcher.random
        self.splitter, self.has_demands = self._conqueror.splitter, demands.has_demands(searcher.model)
        self._memory, self._tables = self.splitter.memory, searcher.graph.tables
        self._memory.registers[codes.RANDOM] = self._random.integers(2**62)
        self._memory.reals[codes.CUTOFF] = tuning.DIVE_CUTOFF
        self._small = tuning.DIVE_ROWS_A_TABLE * len(self._tables)
        self._trouble = np.zeros(len(self._tables))  # failures, by table
        self._recent: Floats = np.zeros(len(self._tables))
        self._open = np.ones(len(self._tables), bool)  # the tables that `_kept` leaves undecided
        self._kept: dict[int, int] = {}  # variables and their masks
        self._start: dict[int, int] = {}
        self.patch = np.inf  # in tables; infinite asks for a restart

    def restart(self, start: dict[int, int]) -> None:
        self._start, self._kept = start, {}
        self.patch = tuning.DIVE_PATCH if len(self._tables) > tuning.DIVE_PATCH else 1

    def dive(self) -> list[Solution]:
        splitter, memory, kept = self.splitter, self._memory, dict(self._kept)
        for table in self._patch_round_trouble() if kept else ():
            for variable in self._tables[table].scope:
                kept.pop(variable, None)
        splitter.enter(Cube(limits=tuple((self._start | kept).items())), codes.DIVING)
        how = tuning.HASTY if self._trouble.sum() > tuning.DIVE_PATIENCE else tuning.CAREFUL
        memory.registers[[codes.SAMPLE, codes.FAR]] = how.sample, how.far
        memory.reals[[codes.STALE, codes.FLOOR, codes.NOISE]] = how.stale, how.floor, how.noise
        memory.urgency[:] = 1 + tuning.URGENCY * (self._recent > tuning.TROUBLED * self._recent.max())
        memory.failures[:] = 0
        splitter.call(codes.SWEEP)
        fails = int(tuning.DIVE_FAILS * (self.patch / tuning.DIVE_PATCH) ** 0.5) + 1
        status = splitter.advance(self._small, fails=fails)
        if status == codes.SMALL:
            if found := self._conqueror.solve_leaf(1):
                self.patch = np.inf
                return found
            if not self._small:  # a constraint that only the solver sees is at fault
                self.patch = np.inf
                self._small = tuning.DIVE_ROWS_A_TABLE * len(self._tables) // 2
            self._small //= 4
        elif status == codes.EXHAUSTED and self.has_demands and not kept:
            self.patch = np.inf
        self._learn(memory.failures.astype(float), stuck=status != codes.EXHAUSTED)
        return []

    def _learn(self, failures: Floats, *, stuck: bool) -> None:
        memory = self._memory
        self._trouble += failures
        self._recent = self._recent * tuning.FAILURE_DECAY + failures
        memory.levels[:] = np.log2(1 + self._trouble / tuning.DIVE_SOFTEN).clip(
            max=len(tuning.DIVE_SHARPNESS) - 1
        )
        self.patch *= tuning.DIVE_PATCH_GROWTH
        if not self.has_demands and self.patch < np.inf:  # freeing every table is as good as a restart
            self.patch = min(self.patch, len(self._tables))
        if not stuck:
            return
        left = memory.state[memory.tables[:, Layout._fields.index("head")] + COUNT] > 1
        # A table that has given trouble counts for more, so deciding it is worth undoing easy ones.
        weights = self._weights()
        if self._kept and weights[left].sum() > weights[self._open].sum() * tuning.DIVE_SLACK:
            return
        if self.patch < np.inf and (not self._kept or self._recent[~left].sum() > self._recent.sum() / 2):
            # The trouble has moved on.
            self._recent, self.patch = failures, min(self.patch, tuning.DIVE_PATCH)
        decided = np.setdiff1d(memory.choices, self.splitter.undecided(), assume_unique=True)
        self._kept = dict(zip(decided.tolist(), memory.state[decided].tolist(), strict=True))
        self._open = left

    def _weights(self) -> Floats:
        return np.asarray(1 + self._trouble / (self._trouble.mean() + 1))

    def _patch_round_trouble(self) -> list[int]:
        """The tables nearest to a recent failure. One that was hard to decide counts as further away."""
        size = tuning.DIVE_PATCH * (self.patch / tuning.DIVE_PATCH) ** self._random.random()
        chances = self._recent + 1e-9 * self._open + 1e-15
        return self._graph.patch(self._random, chances, size, np.where(self._open, 1, self._weights()))
