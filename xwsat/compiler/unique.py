"""No entry is used twice, unless the user typed it twice."""

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Distinct, Origin

NO_REPEATS = Origin("no repeats")


def state(compilation: Compilation) -> None:
    if compilation.problem.requirements.allow_repeats:
        return
    model, grid = compilation.model, compilation.problem.grid
    typed = {word for slot in grid.slots if (word := grid.typed(slot))}
    by_length: dict[int, list[int]] = {}
    for slot in compilation.slots:
        by_length.setdefault(len(slot.table.scope), []).append(slot.table.row)
        if len((used := compilation.takes(slot, typed)).values):
            model.require(~used, NO_REPEATS)
    for rows in by_length.values():
        if len(rows) > 1:
            model.add(Distinct(tuple(rows), NO_REPEATS))
