"""The Python face of the kernels: enter a cube, search on, and read off where the search stands."""

import numpy as np

from xwsat.model.model import Domains, Model
from xwsat.search.effort import SECONDS_PER_STEP
from xwsat.search.split import lookahead
from xwsat.search.split.bitsets import (
    ARITY,
    DEPTH,
    HEAD,
    NODES,
    SEEN,
    STEPS,
    TRAIL,
    WORDS,
    lay_out,
    values_of,
)
from xwsat.search.split.consistency import propagate, restrict, undo
from xwsat.search.split.cube import Cube, Decision
from xwsat.search.split.lookahead import EXAMINE, LEAVE, REST, VALUE, Stack

_MASK = (1 << 64) - 1
FAILURE_WEIGHT = 0.0


def _signed(mask: int) -> int:
    return mask - (mask >> 63 << 64)


class Splitter:
    def __init__(self, model: Model, domains: Domains) -> None:
        self.model, self._domains, self._tables = model, domains, model.tables
        self.bitsets, self.row_ids = lay_out(model, domains)
        self._scoped = np.unique(self.bitsets.scopes).tolist()
        # Branching on outputs alone keeps the cubes disjoint in what is counted.
        choices = np.intersect1d(self._scoped, model.outputs).astype(np.int64)
        width = self.bitsets.residues.shape[1]
        self.stack = Stack(
            frames=np.zeros((len(choices) + 1, 4), np.int64),
            shares=np.zeros((len(choices) + 1, width)),
            choices=choices,
            failures=np.ones(len(self._tables)),
            counts=np.zeros(width, np.int64),
            candidates=np.zeros(lookahead.CANDIDATES + 1, np.int64),
            estimates=np.zeros(lookahead.CANDIDATES + 1),
            progress=np.array([0.0, 1.0, FAILURE_WEIGHT]),
        )
        self.consistent = all(map(len, domains)) and propagate(self.bitsets)
        self.bitsets.registers[TRAIL] = 0
        self._action = EXAMINE

    @property
    def effort(self) -> float:
        return int(self.bitsets.registers[STEPS]) * SECONDS_PER_STEP

    @property
    def nodes(self) -> int:
        return int(self.bitsets.registers[NODES])

    @property
    def done(self) -> float:
        """The share of the search that has been closed since the cube was entered."""
        return float(self.stack.progress[0])

    @property
    def spare_rows(self) -> int:
        return lookahead.spare_rows(self.bitsets)

    @property
    def decided(self) -> bool:
        """Whether nothing is left to branch on."""
        masks = self.bitsets.state[self.stack.choices]
        return not (masks & (masks - 1)).any()

    def enter(self, cube: Cube) -> None:
        bitsets, stack = self.bitsets, self.stack
        undo(bitsets, 0)
        bitsets.registers[DEPTH] = 0
        stack.progress[:2] = 0, cube.share
        alive = self.consistent
        for variable, mask in cube.limits:
            left = int(bitsets.state[variable]) & _signed(mask)
            if alive := alive and bool(left):
                restrict(bitsets, variable, left, -1)
                alive = propagate(bitsets)
        if not alive:
            self.close()
            return
        self._action = EXAMINE
        for depth, (variable, value, rest) in enumerate(cube.decisions):
            lookahead.push(bitsets, stack, variable)
            stack.frames[depth, REST] &= _signed(rest)
            if value < 0:
                self._action = LEAVE
            elif not lookahead.decide(bitsets, stack, value):
                raise AssertionError("a paused search did not replay")

    def advance(self, small: int, effort: float = 1e9, *, every: bool = False) -> int:
        """See `lookahead.advance`. A small cube is split further unless it is closed first."""
        until = int(self.bitsets.registers[STEPS] + max(1, effort / SECONDS_PER_STEP))
        status = lookahead.advance(self.bitsets, self.stack, self._action, small, until, every)
        self._action = {lookahead.PAUSED: EXAMINE, lookahead.SMALL: lookahead.BRANCH}.get(status, LEAVE)
        return status

    def close(self) -> None:
        """Marks the current cube as done."""
        depth, stack = self.bitsets.registers[DEPTH], self.stack
        stack.progress[0] += (
            stack.shares[depth - 1, stack.frames[depth - 1, VALUE]] if depth else stack.progress[1]
        )
        self._action = LEAVE

    def decisions(self) -> tuple[Decision, ...]:
        frames = self.stack.frames[: self.bitsets.registers[DEPTH]].tolist()
        return tuple(Decision(variable, value, rest & _MASK) for variable, value, rest, _ in frames)

    def domains(self) -> Domains:
        """What propagation leaves in the current cube."""
        domains, state = list(self._domains), self.bitsets.state
        for variable in self._scoped:
            domains[variable] = values_of(state[variable])
        for table, layout, row_ids in zip(self._tables, self.bitsets.tables, self.row_ids, strict=True):
            words = state[layout[HEAD] + SEEN + layout[ARITY] :][: layout[WORDS]]
            filled = np.flatnonzero(words)
            bits = np.flatnonzero(np.unpackbits(words[filled].view(np.uint8), bitorder="little"))
            domains[table.row] = row_ids[filled[bits >> 6] * 64 + (bits & 63)]
        return domains
