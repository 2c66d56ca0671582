"""What each cell may hold in a new draft: which part of an earlier draft stays, and what is left open."""

import math
from collections import Counter

import numpy as np

from xwsat.design.pattern import Blocks
from xwsat.design.themed.frame import Allowed, DraftFrame
from xwsat.design.themed.vocabulary import DraftGrid, Vocabulary, cells_of

_WINDOW_SIDES = (6, 11)
_OVERHANG = 2  # how far a window may be drawn past the edge, before it is moved in
_CORNER_SIDES = (4, 8)


class Openings:
    def __init__(self, frame: DraftFrame, vocabulary: Vocabulary, random: np.random.Generator) -> None:
        self._frame = frame
        self._vocabulary = vocabulary
        self._random = random

    def blank(self) -> Allowed:
        return self._frame.allowed

    def window(self, draft: DraftGrid) -> Allowed:
        """The draft, but for a random rectangle and its images."""
        height, width = self._frame.shape
        inside = np.zeros((height, width), bool)
        inside[self._span(height), self._span(width)] = True
        return self._reopened(draft, inside)

    def corner(self, draft: DraftGrid) -> Allowed:
        """One corner of the draft, and nothing else."""
        random = self._random
        height, width = random.integers(*_CORNER_SIDES, size=2, endpoint=True)
        top_left = np.zeros(draft.shape, bool)
        top_left[:height, :width] = True
        flipped_axes = np.flatnonzero(random.random(2) < 0.5).tolist()
        kept = np.flip(top_left, tuple(flipped_axes))
        allowed = self._as_it_is(draft)
        allowed[~kept] = True
        return self._frame.narrowed(allowed)

    def _as_it_is(self, draft: DraftGrid) -> Allowed:
        allowed: Allowed = np.eye(self._vocabulary.block + 1, dtype=bool)[draft]
        return allowed

    def _span(self, side: int) -> slice:
        """With its images, a window has about the same area under every symmetry."""
        usual = self._random.integers(*_WINDOW_SIDES, endpoint=True)
        length = min(side, round(usual / math.sqrt(self._frame.orbit_size)))
        start = int(self._random.integers(-_OVERHANG, side - length + _OVERHANG, endpoint=True))
        start = min(max(start, 0), side - length)
        return slice(start, start + length)

    def _reopened(self, draft: DraftGrid, area: Blocks) -> Allowed:
        """Anything in the area. Outside it, any letter in the entries that it cuts, and in faulty ones.

        The letters of a sound theme word that lies wholly outside stay, whatever crosses it.
        """
        vocabulary = self._vocabulary
        inside = self._frame.with_images(area)
        entries = vocabulary.entries(draft)
        uses = Counter(entry.word for entry in entries)
        clashing = {word for pair in vocabulary.clashing_pairs(uses) for word in pair}
        loose = inside.copy()
        held = np.zeros(draft.shape, bool)
        for entry in entries:
            cells = cells_of(entry, *draft.shape)
            is_faulty = entry.word not in vocabulary.known or uses[entry.word] > 1 or entry.word in clashing
            if is_faulty or inside.flat[cells].any():
                loose.flat[cells] = True
            elif entry.word in vocabulary.weights:
                held.flat[cells] = True
        loose &= ~held
        allowed = self._as_it_is(draft)
        allowed[loose] = True
        allowed[loose & ~inside, vocabulary.block] = False
        return self._frame.narrowed(allowed)
