"""The whole split tree, in the order that a proof needs."""

from collections.abc import Iterator
from typing import NamedTuple

from xwsat.model.model import Domains, Model
from xwsat.search.split.conquer import leaf_rows
from xwsat.search.split.cube import Cube
from xwsat.search.split.memory import EXHAUSTED, PROVING, SMALL
from xwsat.search.split.splitter import Splitter


class Node(NamedTuple):
    cube: tuple[tuple[int, int], ...]  # variables and their values
    domains: Domains | None  # for a leaf, which a solver must refute; None if unit propagation does
    share: float  # of the search, done so far


def walk(model: Model) -> Iterator[Node]:
    """Each cube after its children, ending with the empty one. Symmetry and regions are not used."""
    splitter, small = Splitter(model, model.domains()), leaf_rows(model)
    if not splitter.consistent:
        yield Node((), None, 1.0)
        return
    splitter.enter(Cube(), PROVING)
    while (status := splitter.advance(small)) != EXHAUSTED:
        cube = tuple((decision.variable, decision.value) for decision in splitter.decisions())
        yield Node(cube, splitter.domains() if status == SMALL else None, splitter.done)
        if status == SMALL:
            splitter.close()
