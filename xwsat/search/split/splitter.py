"""The Python face of the kernels: enter a cube, search on, and read off where the search stands."""

import numpy as np

from xwsat.model.constraints import Ints
from xwsat.model.model import Domains, Model
from xwsat.search.effort import SECONDS_PER_STEP
from xwsat.search.split import memory as codes
from xwsat.search.split import native
from xwsat.search.split.bitsets import addresses, lay_out, values_of
from xwsat.search.split.cube import Cube, Decision
from xwsat.search.split.memory import (
    DEPTH,
    DONE,
    EXAMINE,
    LEAVE,
    REST,
    ROOT_SHARE,
    SEEN,
    STEPS,
    VALUE,
    Layout,
)

_MASK = (1 << 64) - 1
_NEVER = 1 << 62


def _signed(mask: int) -> int:
    return (mask & _MASK) - (mask >> 63 & 1) * (1 << 64)


class Splitter:
    def __init__(self, model: Model, domains: Domains) -> None:
        self.model, self._domains, self._tables = model, domains, model.tables
        self.memory, self._row_ids = lay_out(model, domains)
        self._structure, self._entry = addresses(self.memory), native.entry()
        self._address = self._structure.ctypes.data
        self._scoped = sorted(set(self.memory.scopes.tolist()))
        self.consistent = all(map(len, domains)) and bool(self.call(codes.PROPAGATE))
        self.memory.registers[codes.TRAIL] = 0
        self._action = EXAMINE

    def call(self, operation: int, first: int = 0, second: int = 0) -> int:
        return self._entry(self._address, operation, first, second)

    @property
    def effort(self) -> float:
        return int(self.memory.registers[STEPS]) * SECONDS_PER_STEP

    @property
    def nodes(self) -> int:
        return int(self.memory.registers[codes.NODES])

    @property
    def done(self) -> float:
        """The share of the search that has been closed since the cube was entered."""
        return float(self.memory.reals[DONE])

    @property
    def spare_rows(self) -> int:
        return self.call(codes.SPARE)

    def undecided(self) -> Ints:
        """The variables that are left to branch on."""
        masks = self.memory.state[self.memory.choices]
        return np.asarray(self.memory.choices[masks & (masks - 1) != 0])

    def choose(self, among: Ints) -> int:
        """The best of these variables to branch on, or -1 if each has its value."""
        few = self.memory._replace(choices=np.ascontiguousarray(among, np.int64), choice_count=len(among))
        structure = addresses(few)
        return self._entry(structure.ctypes.data, codes.CHOOSE, 0, 0)

    def enter(self, cube: Cube, mode: int = codes.COMPLETE) -> None:
        memory = self.memory
        self.call(codes.UNDO, 0)
        memory.registers[[DEPTH, codes.MODE]] = 0, mode
        memory.reals[[DONE, ROOT_SHARE]] = 0, cube.share
        memory.urgency[:] = 1
        limits = [(variable, int(memory.state[variable]) & _signed(mask)) for variable, mask in cube.limits]
        if alive := self.consistent and all(mask for _, mask in limits):
            for variable, mask in limits:
                self.call(codes.RESTRICT, variable, mask)
            alive = bool(self.call(codes.PROPAGATE))
        if not alive:
            self.close()
            return
        self._action = EXAMINE
        for depth, (variable, value, rest) in enumerate(cube.decisions):
            # The kernels check no bounds, and a cube may come from a file.
            if variable not in self.undecided() or self._action == LEAVE:
                raise ValueError("a cube does not belong to this model")
            self.call(codes.PUSH, variable)
            possible = memory.frames[depth, REST]
            memory.frames[depth, REST] &= _signed(rest)
            if value < 0:
                self._action = LEAVE
            elif not (int(possible) >> value & 1 and value < memory.width and self.call(codes.DECIDE, value)):
                raise ValueError("a cube does not belong to this model")

    def advance(self, small: int, effort: float = 1e9, fails: int = _NEVER) -> int:
        """Searches on to the next cube with no more than `small` spare rows, or to either limit.

        A small cube is split further unless it is closed first.
        """
        registers = self.memory.registers
        registers[codes.SMALL_ROWS] = small
        registers[codes.MAX_STEPS] = registers[STEPS] + max(1, int(effort / SECONDS_PER_STEP))
        registers[codes.MAX_FAILS] = registers[codes.FAILS] + fails
        status = self.call(codes.ADVANCE, self._action)
        self._action = {codes.PAUSED: EXAMINE, codes.SMALL: codes.BRANCH}.get(status, LEAVE)
        return status

    def close(self) -> None:
        """Marks the current cube as done."""
        memory, depth = self.memory, self.memory.registers[DEPTH] - 1
        share = memory.shares[depth, memory.frames[depth, VALUE]] if depth >= 0 else memory.reals[ROOT_SHARE]
        memory.reals[DONE] += share
        self._action = LEAVE

    def decisions(self) -> tuple[Decision, ...]:
        frames = self.memory.frames[: self.memory.registers[DEPTH]].tolist()
        return tuple(Decision(variable, value, rest & _MASK) for variable, value, rest, _ in frames)

    def root_domains(self) -> Domains:
        """What propagation leaves before any decision: all empty, if it refutes the model."""
        self.enter(Cube())
        return self.domains() if self.consistent else [domain[:0] for domain in self._domains]

    def domains(self) -> Domains:
        """What propagation leaves in the current cube."""
        domains, state = list(self._domains), self.memory.state
        masks = state[self._scoped].tolist()
        values = {mask: values_of(mask) for mask in set(masks)}
        for variable, mask in zip(self._scoped, masks, strict=True):
            domains[variable] = values[mask]
        layouts = map(Layout._make, self.memory.tables.tolist())
        for table, layout, row_ids in zip(self._tables, layouts, self._row_ids, strict=True):
            words = state[layout.head + SEEN + layout.arity :][: layout.words]
            filled = np.flatnonzero(words)
            bits = np.flatnonzero(np.unpackbits(words[filled].view(np.uint8), bitorder="little"))
            domains[table.row] = row_ids[filled[bits >> 6] * 64 + (bits & 63)]
        return domains
