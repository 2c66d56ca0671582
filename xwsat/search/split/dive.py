"""Looks for a cube that holds a solution, by short searches that follow belief propagation.

A dive that gets stuck keeps what it has decided far from the trouble, and frees the rest; the freed patch
grows for as long as the trouble lasts. Dives skip unlikely values, so they never give a verdict.
"""

import numpy as np

from xwsat.model.model import neighbours
from xwsat.search.split import memory as codes
from xwsat.search.split.bitsets import SHARPNESS
from xwsat.search.split.conquer import Conqueror
from xwsat.search.split.cube import Cube
from xwsat.search.turn import Report

FAILS = 100
FAILS_GROWTH = 1.1
SAMPLE = 3000
NOISE = 2.0
CUTOFF = 0.01
STALE = 1.3
FLOOR = 1e-4
FAILURE_WEIGHT = 0.05
DECAY = 0.9
PATCH = 12
PATCH_GROWTH = 1.3
SOFTEN = 400
SWEEPS = 2
ROWS_PER_TABLE = 2
LEVEL = 0


class Diver:
    def __init__(self, conqueror: Conqueror, random: np.random.Generator) -> None:
        self._conqueror, self._splitter, self._random = conqueror, conqueror.splitter, random
        memory, self._tables = self._splitter.memory, self._splitter.model.tables
        self._neighbours = [sorted(each) for each in neighbours(self._tables)]
        memory.registers[[codes.RANDOM, codes.SAMPLE]] = random.integers(2**62), SAMPLE
        memory.reals[[codes.NOISE, codes.CUTOFF, codes.STALE, codes.FLOOR]] = NOISE, CUTOFF, STALE, FLOOR
        self._kept: dict[int, int] = {}
        self._patch, self._fails, self._best = float(PATCH), float(FAILS), np.inf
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
        report.effort += 2e-4 + 2e-6 * len(self._kept)
        report.add_stats({"dives": 1})
        splitter.enter(Cube(limits=tuple(self._kept.items())), codes.DIVING)
        memory.reals[codes.FAILURE_WEIGHT] = FAILURE_WEIGHT
        for _ in range(SWEEPS):
            splitter.call(codes.SWEEP)
        before = memory.failures.copy()
        status = splitter.advance(ROWS_PER_TABLE * len(self._tables), fails=int(self._fails))
        if status == codes.SMALL and (found := self._conqueror.solve_leaf(report, 1)):
            report.solutions = found
            self._start_again()
            return
        failed = (memory.failures - before) / FAILURE_WEIGHT
        self._trouble += failed
        memory.levels[:] = np.minimum(LEVEL + np.log2(1 + self._trouble / SOFTEN * 10), len(SHARPNESS) - 1)
        memory.failures[:] = 1 + (memory.failures - 1) * DECAY
        if status != codes.EXHAUSTED:
            decided = np.setdiff1d(memory.choices, left := splitter.undecided(), assume_unique=True)
            self._kept = dict(zip(decided.tolist(), memory.state[decided].tolist(), strict=True))
            if len(left) < self._best:
                self._best, self._patch = len(left), PATCH / PATCH_GROWTH
        self._patch *= PATCH_GROWTH
        if self._patch >= len(self._tables):
            self._start_again()
            self._fails *= FAILS_GROWTH
            return
        for table in self._patch_round(int(np.argmax(failed + self._random.random(len(failed))))):
            for variable in self._tables[table].scope:
                self._kept.pop(variable, None)

    def _start_again(self) -> None:
        self._kept, self._patch, self._best = {}, PATCH, np.inf

    def _patch_round(self, centre: int) -> list[int]:
        """The tables nearest to `centre`."""
        patch, seen = [centre], {centre}
        for table in patch:
            if len(patch) >= self._patch:
                break
            new = [other for other in self._neighbours[table] if other not in seen]
            self._random.shuffle(new)
            patch += new
            seen.update(new)
        return patch[: int(self._patch)]
