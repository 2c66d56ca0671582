"""Each slot that is not fully typed in spells a word of the list."""

from functools import cache

from xwsat.compiler.compilation import Compilation, Given, OpenSlot, Part
from xwsat.compiler.shape import new_letters
from xwsat.compiler.stretch import Stretches
from xwsat.model.constraints import Origin, Table


def state(compilation: Compilation) -> None:
    model, frame, letters = compilation.model, compilation.problem.frame, compilation.letters
    of_length = cache(compilation.words.of_length)  # even a length with no words has one `Words`
    stretches = Stretches(compilation, of_length)
    for slot, cells in frame.reach.items():
        if word := compilation.problem.grid.typed(slot):
            compilation.given.append(Given(slot, cells, word))
        elif any(frame.grid[at].optional for at in cells):
            stretches.state(slot)
        elif any(at in letters and not frame.grid[at].letters for at in cells):
            # Outside the region a slot has letters of its own, so that it needs a word and nothing more.
            scope = tuple(each for at in cells for each in letters.get(at) or new_letters(compilation, at))
            words = of_length(len(scope))
            row = model.variable(len(words.rows), slot.id)
            model.add(table := Table(row, scope, words.rows, Origin("entry", slot.id)))
            whole = all(at in letters for at in cells)
            (compilation.slots if whole else compilation.crossing).append(
                OpenSlot(slot, table, words, (Part(cells, words),))
            )
