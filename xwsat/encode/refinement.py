"""What a lazy encoding of Distinct has still to be told."""

from collections.abc import Collection, Iterable
from types import ModuleType

from xwsat.model.constraints import Distinct, Origin, Solution


def violated(
    encoding: ModuleType, distincts: Iterable[Distinct], solution: Solution, off: Collection[Origin]
) -> list[tuple[Distinct, dict[int, list[int]]]]:
    """The constraints that are on and that the solution breaks, with their clashes; none if it is eager."""
    if not hasattr(encoding, "refine"):
        return []
    on = (distinct for distinct in distincts if distinct.origin not in off)
    return [(distinct, clashes) for distinct in on if (clashes := distinct.clashes(solution))]
