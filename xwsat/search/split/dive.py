"""Looks for a cube that holds a solution, by short searches that follow belief propagation.

A dive that gets stuck keeps what it has decided far from the trouble, and frees the rest; the freed patch
grows for as long as the trouble lasts. Dives skip unlikely values, so they never give a verdict.
"""

import heapq

import numpy as np

from xwsat.model.model import neighbours
from xwsat.search.split import memory as codes
from xwsat.search.split.bitsets import SHARPNESS
from xwsat.search.split.conquer import Conqueror
from xwsat.search.split.cube import Cube
from xwsat.search.turn import Report

FAILS = 400
FAILS_GROWTH = 0.5
SKEW = 0.5
CANDIDATES = 1
URGENCY = 30
ZONE = 0.03
PROTECT = 1
BREAKOUT = 1
SLACK = 1.05
RESTART = 1.5
SAMPLE = 1000
NOISE = 0.3
FAR = 600
CUTOFF = 0.01
STALE = 2
FLOOR = 0.01
FAILURE_WEIGHT = 0.05
DECAY = 0.9
PATCH = 12
PATCH_GROWTH = 1.12
SOFTEN = 400
SWEEPS = 1
ROWS_PER_TABLE = 2
LEVEL = 0


class Diver:
    def __init__(self, conqueror: Conqueror, random: np.random.Generator) -> None:
        self._conqueror, self._splitter, self._random = conqueror, conqueror.splitter, random
        memory, self._tables = self._splitter.memory, self._splitter.model.tables
        self._neighbours = [sorted(each) for each in neighbours(self._tables)]
        memory.registers[[codes.RANDOM, codes.SAMPLE]] = random.integers(2**62), SAMPLE
        memory.reals[[codes.NOISE, codes.CUTOFF, codes.STALE, codes.FLOOR]] = NOISE, CUTOFF, STALE, FLOOR
        memory.registers[codes.FAR] = FAR
        self._kept: dict[int, int] = {}
        self._patch, self._fails, self._best = float(PATCH), float(FAILS), np.inf
        self._small = ROWS_PER_TABLE * len(self._tables)
        self._recent = np.zeros(len(self._tables))
        self._trouble = np.zeros(len(self._tables))

    def dive(self, effort: float) -> Report:
        splitter, report = self._splitter, Report(retired=not self._splitter.consistent)
        start, nodes = splitter.effort, splitter.nodes
        while not (report.solutions or report.retired) and report.effort + splitter.effort - start < effort:
            self._once(report)
        report.effort += splitter.effort - start
        report.add_stats({"nodes": splitter.nodes - nodes})
        return report

    def _once(self, report: Report) -> None:
        splitter, memory = self._splitter, self._splitter.memory
        kept, share = dict(self._kept), self._random.random() ** SKEW
        for table in self._patch_round(int(PATCH * (self._patch / PATCH) ** share)) if kept else ():
            for variable in self._tables[table].scope:
                kept.pop(variable, None)
        report.effort += 2e-4 + 2e-6 * len(kept)
        report.add_stats({"dives": 1})
        splitter.enter(Cube(limits=tuple(kept.items())), codes.DIVING)
        memory.registers[codes.CANDIDATES] = CANDIDATES
        memory.reals[codes.FAILURE_WEIGHT] = 1e-7
        memory.failures[:] = before = 1 + URGENCY * (self._recent > ZONE * self._recent.max())
        for _ in range(SWEEPS):
            splitter.call(codes.SWEEP)
        while (status := splitter.advance(self._small, fails=int(FAILS * (self._patch / PATCH) ** FAILS_GROWTH))) == codes.SMALL:
            if found := self._conqueror.solve_leaf(report, 1):
                report.solutions = found
                self._start_again()
                return
            self._small //= 4
            splitter.close()
        failed = np.rint((memory.failures - before) / 1e-7)
        memory.failures[:] = 1
        self._trouble += failed
        self._recent = self._recent * DECAY + failed
        memory.levels[:] = np.minimum(LEVEL + np.log2(1 + self._trouble / SOFTEN * 10), len(SHARPNESS) - 1)
        self._patch *= PATCH_GROWTH
        if status != codes.EXHAUSTED:
            left = memory.state[memory.tables[:, 2]] > 1
            weight = 1 + BREAKOUT * self._trouble / (self._trouble.mean() + 1)
            if not self._kept or weight[left].sum() <= weight[self._left].sum() * SLACK:
                self._accept(left, failed)
        if self._patch >= RESTART * len(self._tables):
            self._start_again()

    def _accept(self, left, failed):
        splitter, memory = self._splitter, self._splitter.memory
        decided = np.setdiff1d(memory.choices, splitter.undecided(), assume_unique=True)
        if not self._kept or (self._recent[~left].sum() > .5 * self._recent.sum()):
            self._recent = failed
            self._patch = PATCH
        self._kept = dict(zip(decided.tolist(), memory.state[decided].tolist(), strict=True))
        self._left = left

    def _start_again(self) -> None:
        self._kept, self._patch = {}, PATCH

    def _patch_round(self, size: int) -> list[int]:
        """The tables nearest to the trouble. Those that were hard to decide count as further away."""
        chances = self._recent + 1e-9
        centre = int(self._random.choice(len(chances), p=chances / chances.sum()))
        costs = self._random.uniform(0.5, 1.5, len(chances)) * (1 + PROTECT * ~self._left * self._trouble / (self._trouble.mean() + 1))
        patch, seen, heap = [], {centre}, [(0.0, centre)]
        while heap and len(patch) < size:
            distance, table = heapq.heappop(heap)
            patch.append(table)
            for other in self._neighbours[table]:
                if other not in seen:
                    seen.add(other)
                    heapq.heappush(heap, (distance + costs[other], other))
        return patch
