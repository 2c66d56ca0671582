"""No entry is used twice, unless the user typed it twice."""

import numpy as np

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Distinct, Ints, Origin
from xwsat.puzzle.wordlist import Words

NO_REPEATS = Origin("no repeats")


def state(compilation: Compilation) -> None:
    if compilation.problem.requirements.allow_repeats:
        return
    model = compilation.model
    for words, unless in compilation.given_groups():
        compilation.forbid(
            compilation.slots + compilation.crossing, compilation.having(words), NO_REPEATS, unless
        )
    # Slots of one length share a table, so a word is a row. Searches prune best on this form.
    rows: dict[Words, list[int]] = {}
    for slot in compilation.slots:
        if slot.plain:
            rows.setdefault(slot.words, []).append(slot.table.row)
    groups = [*rows.values(), *([*rows.get(slot.words, ()), slot.table.row] for slot in compilation.crossing)]
    for group in groups:
        if len(group) > 1:
            model.add(Distinct(tuple(group), NO_REPEATS))
    _across_tables(compilation)


def _across_tables(compilation: Compilation) -> None:
    """In a padded table a word's row is another, so its row in the list becomes a key."""
    lists = dict.fromkeys(part.words for slot in compilation.slots if not slot.plain for part in slot.parts)
    for words in lists:
        slots = [slot for slot in compilation.slots if any(part.words is words for part in slot.parts)]
        if len(slots) > 1 and len(words.rows):
            keys: dict[Words, Ints] = {}
            for slot in slots:
                if slot.words not in keys:
                    keys[slot.words] = np.full((len(slot.words.rows), 1), -1, np.int32)
                    for part in slot.parts:
                        if part.words is words:
                            keys[slot.words][part.first :][: len(words.rows), 0] = np.arange(len(words.rows))
            variables = tuple(slot.table.row for slot in slots)
            compilation.model.add(Distinct(variables, NO_REPEATS, tuple(keys[slot.words] for slot in slots)))
