"""The Python face of the kernels: enter a cube, search on, and read off where the search stands."""

from functools import cached_property

import numpy as np

from xwsat.errors import SolverError
from xwsat.model.constraints import Ints
from xwsat.model.model import Domains, Model
from xwsat.search import tuning
from xwsat.search.graph import Graph
from xwsat.search.kernels import loader
from xwsat.search.kernels import memory as codes
from xwsat.search.kernels.bitsets import distinct_groups, lay_out, values_of
from xwsat.search.kernels.memory import Layout, addresses
from xwsat.search.split.cube import Cube, Decision

_MASK = (1 << 64) - 1
_NEVER = 1 << 62


def _signed(mask: int) -> int:
    return (mask & _MASK) - (mask >> 63 & 1) * (1 << 64)


class Splitter:
    def __init__(self, model: Model, domains: Domains) -> None:
        if not (entry := loader.awaited()):
            raise SolverError("the splitter cannot run without its kernels")
        self.model, self._domains, self._tables = model, domains, model.tables
        self._graph = Graph(model)
        self.plain = self._graph.plain
        self.memory, self._row_ids = lay_out(model, domains)
        self._structure, self._entry = np.array(addresses(self.memory), np.uint64), entry
        self._address = self._structure.ctypes.data
        self._scoped = sorted(self._graph.on)
        self.consistent = all(map(len, domains)) and bool(self.call(codes.PROPAGATE))
        self.memory.registers[codes.TRAIL] = 0
        self._action = codes.EXAMINE

    def call(self, operation: int, first: int = 0, second: int = 0) -> int:
        return self._entry(self._address, 0, operation, first, second)

    @property
    def effort(self) -> float:
        return int(self.memory.registers[codes.STEPS]) * tuning.STEP_EFFORT

    @property
    def stats(self) -> dict[str, float]:
        return {"nodes": int(self.memory.registers[codes.NODES])}

    @property
    def done(self) -> float:
        """The share of the search that has been closed since the cube was entered."""
        return float(self.memory.reals[codes.DONE])

    @property
    def tally(self) -> int:
        """The solutions that the kernels have counted since the cube was entered."""
        return int(self.memory.registers[codes.TALLY])

    @cached_property
    def can_tally(self) -> bool:
        """Whether the kernels see every constraint, and the variables that they branch on are the outputs."""
        graph, outputs = self._graph, set(self.model.outputs)
        pruned = len(distinct_groups(self.model)[0])
        return (
            self.plain
            and pruned == sum(len(each.variables) for each in graph.side_constraints)
            and all(each in outputs or len(self._domains[each]) == 1 for each in graph.on)
            and all(len(self._domains[each]) == 1 for each in outputs - graph.on.keys())
        )

    @property
    def leaf_rows(self) -> int:
        """The spare rows at which a cube goes to the solver: sooner if only that sees some constraint."""
        return tuning.LEAF_ROWS_A_TABLE * len(self._tables) + (0 if self.plain else tuning.LEAF_ROWS_UNSEEN)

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
        structure = np.array(addresses(few), np.uint64)
        return self._entry(structure.ctypes.data, 0, codes.CHOOSE, 0, 0)

    def enter(self, cube: Cube, mode: int = codes.COMPLETE) -> None:
        memory = self.memory
        self.call(codes.UNDO, 0)
        memory.registers[[codes.DEPTH, codes.MODE, codes.TALLY]] = 0, mode, 0
        pair = [each for each, _ in cube.limits] if cube.mirrored else -1
        memory.registers[[codes.ORIGINAL, codes.IMAGE]] = pair
        memory.reals[[codes.DONE, codes.ROOT_SHARE]] = 0, cube.share
        memory.urgency[:] = 1
        limits = [(variable, int(memory.state[variable]) & _signed(mask)) for variable, mask in cube.limits]
        if alive := self.consistent and all(mask for _, mask in limits):
            for variable, mask in limits:
                self.call(codes.RESTRICT, variable, mask)
            alive = bool(self.call(codes.PROPAGATE))
        if not alive:
            self.close()
            return
        self._action = codes.EXAMINE
        for depth, (variable, value, rest) in enumerate(cube.decisions):
            # The kernels check no bounds, and a cube may come from a file.
            if variable not in self.undecided() or self._action == codes.LEAVE:
                raise ValueError("a cube does not belong to this model")
            self.call(codes.PUSH, variable)
            possible = memory.frames[depth, codes.REST]
            memory.frames[depth, codes.REST] &= _signed(rest)
            if value < 0:
                self._action = codes.LEAVE
            elif not (int(possible) >> value & 1 and value < memory.width and self.call(codes.DECIDE, value)):
                raise ValueError("a cube does not belong to this model")

    def advance(self, small: int, effort: float = 1e9, fails: int = _NEVER) -> int:
        """Searches on to the next cube with no more than `small` spare rows, or to either limit.

        A small cube is split further unless it is closed first.
        """
        registers = self.memory.registers
        registers[codes.SMALL_ROWS] = small
        registers[codes.MAX_STEPS] = registers[codes.STEPS] + max(1, int(effort / tuning.STEP_EFFORT))
        registers[codes.MAX_FAILS] = registers[codes.FAILS] + fails
        status = self.call(codes.ADVANCE, self._action)
        self._action = {codes.PAUSED: codes.EXAMINE, codes.SMALL: codes.BRANCH}.get(status, codes.LEAVE)
        return status

    def close(self) -> None:
        """Marks the current cube as done."""
        memory, depth = self.memory, self.memory.registers[codes.DEPTH] - 1
        share = (
            memory.shares[depth, memory.frames[depth, codes.VALUE]]
            if depth >= 0
            else memory.reals[codes.ROOT_SHARE]
        )
        memory.reals[codes.DONE] += share
        self._action = codes.LEAVE

    def decisions(self) -> tuple[Decision, ...]:
        frames = self.memory.frames[: self.memory.registers[codes.DEPTH]].tolist()
        return tuple(Decision(variable, value, rest & _MASK) for variable, value, rest, _ in frames)

    def mirrored_cubes(self) -> list[Cube]:
        """Cubes that hold every solution or its mirror image, by ordering one variable before its image."""
        image = self.model.symmetry
        self.enter(Cube())
        if image is None or not self.consistent:
            return [Cube()]
        choices = self.memory.choices
        moved = choices[np.array(image)[choices] != choices]
        variable = self.choose(moved)
        if variable < 0:
            return [Cube()]
        values = values_of(self.memory.state[variable]).tolist()
        if values != values_of(self.memory.state[image[variable]]).tolist():
            return [Cube()]
        domains = self.domains()
        table = next(table for table in self._tables if variable in table.scope)
        column = table.rows[domains[table.row], table.scope.index(variable)]
        often = np.bincount(column) / len(column)
        cubes, later, mass = [], sum(1 << value for value in values), 1.0
        for value in sorted(values, key=lambda value: often[value]):
            limits, own = ((variable, 1 << value), (image[variable], later)), float(often[value])
            cubes.append(Cube(limits=limits, mirrored=True, share=own * (2 * mass - own)))
            later, mass = later ^ 1 << value, mass - own
        return cubes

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
            words = state[layout.head + codes.SEEN + layout.arity :][: layout.words]
            filled = np.flatnonzero(words)
            bits = np.flatnonzero(np.unpackbits(words[filled].view(np.uint8), bitorder="little"))
            domains[table.row] = row_ids[filled[bits >> 6] * 64 + (bits & 63)]
        return domains
