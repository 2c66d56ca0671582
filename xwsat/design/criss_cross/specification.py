"""What a criss-cross must be, and which of two is the better."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from xwsat.design.criss_cross.layout import Box, Layout

CELLS_PER_CROSSING = 5  # the area that one more crossing is worth
MOST_ELONGATION = 1.5  # of a box with a good shape
FIRST_RINGS = 3  # a grid with fewer rings of words looks like a chain, so these count for more
FIRST_RING_BONUS = 4


class MaxSize(NamedTuple):
    """The most rows and columns."""

    height: int
    width: int

    def allow(self, box: Box) -> bool:
        return box.height <= self.height and box.width <= self.width

    def capped(self, height: int, width: int) -> "MaxSize":
        return MaxSize(min(height, self.height), min(width, self.width))

    def fits(self, word: str) -> bool:
        return 2 <= len(word) <= max(self)

    def can_cross(self, across: str, down: str) -> bool:
        both_fit = 2 <= len(across) <= self.width and 2 <= len(down) <= self.height
        return both_fit and across != down and not set(across).isdisjoint(down)


class Merit(NamedTuple):
    """Greater is better."""

    required: int
    words: int
    tightness: float  # the crossings, less the cost of the box


@dataclass(frozen=True)
class CrissCrossSpecification:
    words: tuple[str, ...]  # each can cross another
    required: frozenset[str]
    limits: MaxSize

    def merit(self, layout: Layout) -> Merit:
        rings = layout.crossings - (len(layout.words) - 1)
        tightness = layout.crossings + FIRST_RING_BONUS * min(rings, FIRST_RINGS) - cost(layout.box)
        return Merit(len(layout.words & self.required), len(layout.words), tightness)


def cost(box: Box | MaxSize) -> float:
    """In crossings. A strip prints badly, so it costs as much as the least box of a good shape round it."""
    shorter, longer = sorted((box.height, box.width))
    return longer * max(shorter, longer / MOST_ELONGATION) / CELLS_PER_CROSSING


def crossable(words: Sequence[str], limits: MaxSize) -> tuple[str, ...]:
    """The words that can cross some other one, within the limits. No criss-cross has any of the rest."""
    return tuple(
        word
        for word in words
        if any(limits.can_cross(word, other) or limits.can_cross(other, word) for other in words)
    )
