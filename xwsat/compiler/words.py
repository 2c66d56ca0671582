"""Each slot that is not fully typed in spells a word of the list, and not a banned one."""

import numpy as np

from xwsat.compiler.compilation import Compilation, OpenSlot
from xwsat.model.constraints import Literal, Origin, Table


def state(compilation: Compilation) -> None:
    model, grid = compilation.model, compilation.problem.grid
    never = {size: np.flatnonzero(words.scores <= 0) for size, words in compilation.words.by_length.items()}
    for slot in grid.slots:
        if grid.typed(slot):
            continue
        scope = tuple(variable for position in slot.cells for variable in compilation.letters[position])
        words = compilation.words.of_length(len(scope))
        table = Table(model.variable(len(words.rows), slot.id), scope, words.rows, Origin("entry", slot.id))
        model.add(table)
        if len(never.get(len(scope), ())):
            model.require(~Literal(table.row, never[len(scope)]), table.origin)
        compilation.slots.append(OpenSlot(slot, table, words))
        for word in sorted(compilation.problem.requirements.banned):
            if len((banned := compilation.takes(compilation.slots[-1], [word])).values):
                model.require(~banned, Origin("ban", word))
