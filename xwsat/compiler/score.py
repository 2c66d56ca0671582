"""The score floor, and the preference for high scores."""

import numpy as np

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Literal, Origin

# A word this many points better is preferred e times as much.
POINTS_PER_FOLD = 6.0


def state(compilation: Compilation) -> None:
    model, floor = compilation.model, compilation.problem.requirements.min_score
    lists = {slot.words for slot in compilation.slots}
    below = {words: np.flatnonzero(words.scores < floor) for words in lists}
    priors = {words: (words.scores / POINTS_PER_FOLD).astype(np.float32) for words in lists}
    for slot in compilation.slots:
        model.priors[slot.table.row] = priors[slot.words]
        if len(below[slot.words]):
            model.require(~Literal(slot.table.row, below[slot.words]), Origin("floor"))
