"""Writes a DRAT refutation of a model's whole CNF.

Where unit propagation on the CNF is arc consistency, the split tree is itself a proof: each refuted cube,
negated, follows from the cubes before it. A leaf that propagation does not refute needs lemmas first, from
the counting argument or from a SAT solver. Any other CNF goes to the solver whole.
"""

import time
from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import cached_property, partial
from typing import BinaryIO

import numpy as np

from xwsat.encode.formula import Formula
from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Solution
from xwsat.model.model import Domains, Model
from xwsat.process import share_out
from xwsat.search.exact.hall import shortage
from xwsat.search.exact.splitter import can_split
from xwsat.search.graph import Graph
from xwsat.search.propagate import arc_consistent, wiped_out
from xwsat.settings import Settings
from xwsat.tasks.prove.derivations import propagates
from xwsat.tasks.prove.leaves import Leaf, ProofStep, WholeCnf
from xwsat.tasks.prove.pigeonhole import MAX_KEYS, Pigeonhole
from xwsat.tasks.prove.tree import Node, Subtree, Tree
from xwsat.watch import Watch

_TURN = 2000  # conflicts of the plain solver, where it takes turns with the splitter
_SUBTREES_PER_CORE = 4  # so that none is a large part of a core's work

# What closes a node: a solver's steps, if it needs any; a solution; or None for the counting argument.
Closure = Iterable[ProofStep] | Solution | None


class Refutation:
    """Once `write` has run, `file` holds the proof, unless `solution` shows that there is none."""

    def __init__(self, formula: Formula, settings: Settings, file: BinaryIO) -> None:
        self.solution: Solution | None = None
        self.lemmas = 0
        self.decided_by = "whole"
        self._formula, self._settings, self._file = formula, settings, file
        self._prover = _Prover(formula.model, formula.recipe, settings.solver)
        self._prover.formula = formula
        self._pigeonhole = Pigeonhole(formula)  # one for the whole proof, so that its variables are new
        self._open: list[list[int]] = []  # the lemmas of the nodes whose parents are still to come

    def write(self) -> Iterator[float]:
        """Yields the share of the split tree that is done, as it goes."""
        model, domains = self._formula.model, self._formula.domains
        if not propagates(self._formula.recipe):
            with closing(self._prover.leaf([], domains)) as plain:
                self._record(Node((), domains, 0, 1), plain.solution if plain.solve() else plain.steps())
            return
        domains = arc_consistent(model, domains)
        root = Node((), None if wiped_out(domains) else domains, 0, 1)
        self.decided_by = "whole" if root.domains else "presolve"
        splits = root.domains and self._settings.split is not False and can_split(model)
        if not splits or shortage(model, domains):
            self._record(root, self._prover.close(root))
        elif Graph(model).plain:
            yield from self._split()
        else:
            yield from self._take_turns(root, domains)

    def _split(self) -> Generator[float, None, None]:
        done, self.decided_by = 0.0, "cubes"
        with closing(self._closed_nodes()) as nodes:
            for closed in nodes:
                for node, closure in closed:
                    self._record(node, closure)
                    done += node.share
                    if self.solution is not None:
                        return
                yield min(done, 1.0)

    def _closed_nodes(self) -> Generator[list[tuple[Node, Closure]], None, None]:
        """In the proof's order, in batches that may be empty. Workers search under the top cubes."""
        cores, prover = self._settings.cores, self._prover
        if cores == 1:
            yield from ([closed] for closed in prover.search(Subtree()))
            return
        top = list(prover.tree.walk(Subtree(), least=1 / (_SUBTREES_PER_CORE * cores)))
        subtrees = {place: each for place, each in enumerate(top) if isinstance(each, Subtree)}
        jobs, places = [partial(_search, each) for each in subtrees.values()], list(subtrees)
        early: defaultdict[int, list[tuple[Node, Closure]]] = defaultdict(list)
        setup = partial(_set_up, self._formula.model, self._formula.recipe, self._settings.solver)
        with closing(share_out(jobs, cores, Watch(), setup)) as results:
            for place, each in enumerate(top):
                if isinstance(each, Node):
                    yield [(each, prover.close(each))]
                    continue
                while True:
                    batch = early.pop(place, [])
                    yield batch
                    if batch and batch[-1][0].cube == each.cube:
                        break
                    for job, (node, closure) in next(results):
                        solved = isinstance(closure, np.ndarray)  # a solution need not wait its turn
                        early[place if solved else places[job]].append((node, closure))

    def _take_turns(self, root: Node, domains: Domains) -> Iterator[float]:
        """The splitter is blind to some constraints, and may never end where those are the cause."""
        with closing(self._split()) as shares, closing(self._prover.leaf([], domains)) as plain:
            while True:
                start = time.monotonic()
                if (verdict := plain.solve(_TURN)) is not None:
                    self._file.seek(0)
                    self._file.truncate()
                    self.lemmas, self.decided_by = 0, "whole"
                    self._record(root, plain.solution if verdict else plain.steps())
                    return
                now = time.monotonic()
                until = now + (now - start)  # the splitter's turn is as long as the solver's was
                for share in shares:
                    yield share
                    if time.monotonic() > until:
                        break
                else:
                    return

    def _record(self, node: Node, closure: Closure) -> None:
        if isinstance(closure, np.ndarray):
            self.solution = closure
            return
        unless = self._prover.negated(node)
        if closure is None and node.domains and (short := shortage(self._formula.model, node.domains)):
            for added, clauses in self._pigeonhole.steps(short, node.domains, unless):
                self._emit((added, clause) for clause in clauses)
        self._emit(closure or [(True, unless)])
        if unless:  # what stays is all that a later part of the proof needs from this one
            self._emit((False, self._open.pop()) for _ in range(node.children))
            self._open.append(unless)

    def _emit(self, steps: Iterable[ProofStep]) -> None:
        for added, clause in steps:
            self.lemmas += added
            self._file.write(("" if added else "d ").encode() + " ".join(map(str, [*clause, "0\n"])).encode())


class _Prover:
    """Searches subtrees and closes their nodes. Each core has one."""

    def __init__(self, model: Model, recipe: Recipe, solver: str | None) -> None:
        self._model, self._recipe, self._solver = model, recipe, solver

    @cached_property
    def formula(self) -> Formula:
        return Formula(self._model, self._model.domains(), self._recipe)

    @cached_property
    def tree(self) -> Tree:
        return Tree(self._model)

    @cached_property
    def _whole(self) -> WholeCnf:
        return WholeCnf(self.formula)

    def search(self, subtree: Subtree) -> Iterator[tuple[Node, Closure]]:
        return ((node, self.close(node)) for node in self.tree.walk(subtree) if isinstance(node, Node))

    def close(self, node: Node) -> Closure:
        if node.domains is None:
            return []
        short = shortage(self._model, node.domains)
        if short and len(short.keys) <= MAX_KEYS:
            return None
        with closing(self.leaf([-literal for literal in self.negated(node)], node.domains)) as leaf:
            return leaf.solution if leaf.solve() else leaf.steps()

    def leaf(self, cube: list[int], domains: Domains) -> Leaf:
        return Leaf(self._whole, cube, domains, self._solver)

    def negated(self, node: Node) -> list[int]:
        return [-int(self.formula.lookup(variable, np.array([value]))[0]) for variable, value in node.cube]


_prover: _Prover  # in a worker


def _set_up(model: Model, recipe: Recipe, solver: str | None) -> tuple[()]:
    global _prover
    _prover = _Prover(model, recipe, solver)
    return ()


def _search(subtree: Subtree) -> Iterator[tuple[Node, Closure]]:
    for node, closure in _prover.search(subtree):
        if closure is None:  # only the counting argument needs the domains sent back
            yield node, closure
        elif isinstance(closure, np.ndarray):
            yield node._replace(domains=None), closure
        else:
            yield node._replace(domains=None), list(closure)
