"""A slot's entry matches the pattern that the user gave for it."""

from fnmatch import fnmatchcase
from functools import partial

import numpy as np

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Clause, Ints, Origin
from xwsat.puzzle.wordlist import Words


def state(compilation: Compilation) -> None:
    def misfits(pattern: str, words: Words) -> Ints:
        listed = compilation.words.items(words.rows.shape[1])
        return np.flatnonzero([not fnmatchcase(word, pattern) for word, _ in listed])

    for slot_id, pattern in compilation.problem.requirements.patterns:
        origin = Origin("pattern", slot_id)
        slots = [slot for slot in compilation.slots + compilation.crossing if slot.slot.id == slot_id]
        compilation.forbid(slots, compilation.select(partial(misfits, pattern)), origin)
        for given in compilation.given:
            if given.slot.id == slot_id and not fnmatchcase(given.word, pattern):
                compilation.model.add(Clause(given.unless, origin))
