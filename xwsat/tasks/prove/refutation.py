"""Writes a DRAT refutation of a model's whole CNF.

Unit propagation on this CNF is arc consistency, so the split tree is itself a proof: each refuted cube,
negated, follows from the cubes before it. A leaf that propagation does not refute needs lemmas first, from
the counting argument or from a SAT solver.
"""

import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import BinaryIO

import numpy as np

from xwsat.encode.formula import Formula
from xwsat.model.constraints import Solution
from xwsat.model.model import Domains
from xwsat.search.hall import shortage
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.search.settings import Settings
from xwsat.search.split import can_split, only_tables
from xwsat.tasks.prove.leaves import Leaf, Step, WholeCnf
from xwsat.tasks.prove.pigeonhole import MAX_KEYS, Pigeonhole

_TURN = 2000  # conflicts of the plain solver, where it takes turns with the splitter


class Refutation:
    """Once `write` has run, `file` holds the proof, unless `solution` shows that there is none."""

    def __init__(self, formula: Formula, settings: Settings, file: BinaryIO) -> None:
        self.solution: Solution | None = None
        self.lemmas = 0
        self._formula, self._settings, self._file = formula, settings, file
        self._pigeonhole = Pigeonhole(formula)
        self._whole: WholeCnf | None = None

    def write(self) -> Iterator[float]:
        """Yields the share of the split tree that is done, as it goes."""
        model = self._formula.model
        domains = arc_consistent(model, self._formula.domains)
        if wiped_out(domains):
            self._emit([(True, [])])
        elif self._settings.split is False or not can_split(model) or shortage(model, domains):
            self._conquer([], domains)
        elif only_tables(model):
            yield from self._split()
        else:
            yield from self._take_turns(domains)

    def _split(self) -> Iterator[float]:
        from xwsat.search.split.tree import walk  # numba takes a second to import

        for node in walk(self._formula.model):
            cube = [self._literal(variable, value) for variable, value in node.cube]
            if node.domains is None:
                self._emit([(True, [-literal for literal in cube])])
            else:
                self._conquer(cube, node.domains)
            if self.solution is not None:
                return
            yield node.share

    def _take_turns(self, domains: Domains) -> Iterator[float]:
        """The splitter is blind to some constraints, and may never end where those are the cause."""
        shares = self._split()
        with closing(self._leaf([], domains)) as plain:
            while True:
                start = time.process_time()
                if (verdict := plain.solve(_TURN)) is not None:
                    self._file.seek(0)
                    self._file.truncate()
                    self.lemmas = 0
                    return self._conclude(plain, verdict)
                until = 2 * time.process_time() - start
                for share in shares:
                    yield share
                    if time.process_time() > until:
                        break
                else:
                    return None

    def _conquer(self, cube: list[int], domains: Domains) -> None:
        short = shortage(self._formula.model, domains)
        if short and len(short.keys) <= MAX_KEYS:
            unless = [-literal for literal in cube]
            for added, clauses in self._pigeonhole.steps(short, domains, unless):
                self._emit((added, clause) for clause in clauses)
            self._emit([(True, unless)])
        else:
            with closing(self._leaf(cube, domains)) as leaf:
                self._conclude(leaf, bool(leaf.solve()))

    def _conclude(self, leaf: Leaf, satisfiable: bool) -> None:
        if satisfiable:
            self.solution = leaf.solution
        else:
            self._emit(leaf.steps())

    def _leaf(self, cube: list[int], domains: Domains) -> Leaf:
        self._whole = self._whole or WholeCnf(self._formula)
        return Leaf(self._whole, cube, domains, self._settings.solver)

    def _literal(self, variable: int, value: int) -> int:
        return int(self._formula.lookup(variable, np.array([value]))[0])

    def _emit(self, steps: Iterable[Step]) -> None:
        for added, clause in steps:
            self.lemmas += added
            self._file.write(("" if added else "d ").encode() + " ".join(map(str, [*clause, "0\n"])).encode())
