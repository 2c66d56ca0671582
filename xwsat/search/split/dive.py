"""Looks for a cube that holds a solution, by short searches that follow belief propagation.

A dive that gets stuck keeps what it has decided, less a patch round the trouble. The next one starts on
the troubled tables, and the patch grows for as long as the trouble lasts. Dives skip unlikely values, so
they never give a verdict.
"""

import heapq
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xwsat.model.constraints import Floats
from xwsat.model.model import Domains, neighbours
from xwsat.search.split import memory as codes
from xwsat.search.split.bitsets import SHARPNESS, mask_of
from xwsat.search.split.conquer import Conqueror
from xwsat.search.split.cube import Cube
from xwsat.search.split.memory import COUNT, Layout
from xwsat.search.turn import Report


class Care(NamedTuple):
    """How closely the messages follow the search; see `kernels/messages.py`."""

    sample: int
    far: int
    stale: float
    floor: float
    noise: float


# The first dive looks for good rows. Once that has failed, speed and variety find more solutions.
CAREFUL = Care(sample=1 << 40, far=1 << 60, stale=1.2, floor=1e-5, noise=0.2)
HASTY = Care(sample=1000, far=600, stale=2, floor=0.01, noise=0.3)

PATIENCE = 500  # failures, after which dives are hasty
ROWS_PER_TABLE = 8  # that the solver is handed at first; fewer after each cube that it refutes
FAILS = 100  # that end a dive in the smallest patch; they grow with the root of its size
CUTOFF = 0.01  # of the best value's belief, below which a value is skipped
PATCH = 12  # tables
PATCH_GROWTH = 1.12
RESTART = 1.5  # with demands, the patch's size, in models, at which they are met another way
URGENCY = 30  # how much sooner a troubled table's variables are decided
TROUBLED = 0.03  # of the worst table's recent failures
DECAY = 0.9
SLACK = 1.05  # how much worse a dive may end and still be built on
SOFTEN = 40  # failures of a table, at each doubling of which its prior counts for less


class Diver:
    def __init__(
        self,
        conqueror: Conqueror,
        random: np.random.Generator,
        starts: Iterator[tuple[Domains, float]] | None,
    ) -> None:
        """`starts` gives narrower domains to dive in, for a model with demands, and the effort of each."""
        self._conqueror, self._splitter = conqueror, conqueror.splitter
        self._random, self._starts = random, starts
        self._memory, self._tables = self._splitter.memory, self._splitter.model.tables
        self._neighbours = [sorted(each) for each in neighbours(self._tables)]
        self._memory.registers[codes.RANDOM] = random.integers(2**62)
        self._memory.reals[codes.CUTOFF] = CUTOFF
        self._small = ROWS_PER_TABLE * len(self._tables)
        self._trouble = np.zeros(len(self._tables))  # failures, by table
        self._recent: Floats = np.zeros(len(self._tables))
        self._open = np.ones(len(self._tables), bool)  # the tables that `_kept` leaves undecided
        self._kept: dict[int, int] = {}  # variables and their masks
        self._start: dict[int, int] = {}
        self._patch = np.inf

    def dive(self, effort: float) -> Report:
        splitter, report = self._splitter, Report(retired=not self._splitter.consistent)
        start, nodes = splitter.effort, splitter.nodes
        while not (report.solutions or report.retired) and report.effort + splitter.effort - start < effort:
            if self._patch < RESTART * len(self._tables):
                self._once(report)
            else:
                self._restart(report)
        report.effort += splitter.effort - start
        report.add_stats({"nodes": splitter.nodes - nodes})
        return report

    def _restart(self, report: Report) -> None:
        self._kept, self._patch = {}, PATCH if len(self._tables) > PATCH else 1
        if self._starts is None:
            return
        domains, effort = next(self._starts, (None, 0.0))
        report.effort += effort
        if domains is None:
            report.retired = True
        else:
            self._start = {each: mask_of(domains[each]) for each in set(self._memory.scopes.tolist())}

    def _once(self, report: Report) -> None:
        splitter, memory = self._splitter, self._memory
        kept = dict(self._kept)
        for table in self._patch_round_trouble() if kept else ():
            for variable in self._tables[table].scope:
                kept.pop(variable, None)
        report.effort += 2e-4 + 3e-6 * (len(kept) + len(self._start))
        report.add_stats({"dives": 1})
        splitter.enter(Cube(limits=tuple((self._start | kept).items())), codes.DIVING)
        care = HASTY if self._trouble.sum() > PATIENCE else CAREFUL
        memory.registers[[codes.SAMPLE, codes.FAR]] = care.sample, care.far
        memory.reals[[codes.STALE, codes.FLOOR, codes.NOISE]] = care.stale, care.floor, care.noise
        memory.urgency[:] = 1 + URGENCY * (self._recent > TROUBLED * self._recent.max())
        memory.failures[:] = 0
        splitter.call(codes.SWEEP)
        status = splitter.advance(self._small, fails=int(FAILS * (self._patch / PATCH) ** 0.5) + 1)
        if status == codes.SMALL:
            if found := self._conqueror.solve_leaf(report, 1):
                report.solutions, self._patch = found, np.inf
                return
            if not self._small:  # a constraint that only the solver sees is at fault
                self._patch = np.inf
                self._small = ROWS_PER_TABLE * len(self._tables) // 2
            self._small //= 4
        elif status == codes.EXHAUSTED and self._starts and not kept:
            self._patch = np.inf
        self._learn(memory.failures.astype(float), stuck=status != codes.EXHAUSTED)

    def _learn(self, failures: Floats, *, stuck: bool) -> None:
        memory = self._memory
        self._trouble += failures
        self._recent = self._recent * DECAY + failures
        memory.levels[:] = np.minimum(np.log2(1 + self._trouble / SOFTEN), len(SHARPNESS) - 1)
        self._patch *= PATCH_GROWTH
        if self._starts is None and self._patch < np.inf:  # freeing every table is as good as a restart
            self._patch = min(self._patch, len(self._tables))
        if not stuck:
            return
        left = memory.state[memory.tables[:, Layout._fields.index("head")] + COUNT] > 1
        # A table that has given trouble counts for more, so deciding it is worth undoing easy ones.
        weights = self._weights()
        if self._kept and weights[left].sum() > weights[self._open].sum() * SLACK:
            return
        if self._patch < np.inf and (not self._kept or self._recent[~left].sum() > self._recent.sum() / 2):
            self._recent, self._patch = failures, min(self._patch, PATCH)  # the trouble has moved on
        decided = np.setdiff1d(memory.choices, self._splitter.undecided(), assume_unique=True)
        self._kept = dict(zip(decided.tolist(), memory.state[decided].tolist(), strict=True))
        self._open = left

    def _weights(self) -> Floats:
        return np.asarray(1 + self._trouble / (self._trouble.mean() + 1))

    def _patch_round_trouble(self) -> list[int]:
        """The tables nearest to a recent failure. One that was hard to decide counts as further away."""
        size = PATCH * (self._patch / PATCH) ** self._random.random()
        chances = self._recent + 1e-9 * self._open + 1e-15
        centre = int(self._random.choice(len(chances), p=chances / chances.sum()))
        steps = self._random.uniform(0.5, 1.5, len(chances)) * np.where(self._open, 1, self._weights())
        patch: list[int] = []
        seen, heap = {centre}, [(0.0, centre)]
        while heap and len(patch) < size:
            distance, table = heapq.heappop(heap)
            patch.append(table)
            for other in self._neighbours[table]:
                if other not in seen:
                    seen.add(other)
                    heapq.heappush(heap, (distance + steps[other], other))
        return patch
