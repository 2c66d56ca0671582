"""Tells the search when the transpose of a fill is always a fill, so that it can skip half the work."""

from collections.abc import Iterable

from xwsat.compiler.compilation import Compilation
from xwsat.puzzle.grid import Position
from xwsat.puzzle.problem import Problem


def state(compilation: Compilation) -> None:
    if not _is_own_transpose(compilation.problem):
        return
    image = list(range(len(compilation.model.sizes)))
    pairs = [(variables, compilation.letters[c, r]) for (r, c), variables in compilation.letters.items()]
    tables = {
        slot.parts[0].cells: slot.table for slot in compilation.slots + compilation.crossing if slot.parts
    }
    pairs += [(table.variables, tables[_transposed(cells)].variables) for cells, table in tables.items()]
    for ours, theirs in pairs:
        for variable, other in zip(ours, theirs, strict=True):
            image[variable] = other
    compilation.model.symmetry = tuple(image)


def _transposed(cells: Iterable[Position]) -> tuple[Position, ...]:
    return tuple((c, r) for r, c in cells)


def _is_own_transpose(problem: Problem) -> bool:
    grid, rules, frame = problem.grid, problem.requirements, problem.frame
    if grid.height != grid.width or rules.message:
        return False
    for (r, c), cell in grid.cells():
        other = grid[c, r]
        if (cell.block, cell.optional, cell.letters) != (other.block, other.optional, other.letters):
            return False
        if cell.choices != other.choices and set(cell.choices) != set(other.choices):
            return False
    # Bars matter only through the slots that they make.
    ids = {cells: slot.id for slot, cells in frame.reach.items()}
    turned = {slot_id: ids.get(_transposed(cells), "") for cells, slot_id in ids.items()}
    return (
        all(turned.values())
        and problem.region == set(_transposed(problem.region))
        and set(rules.patterns) == {(turned[slot], pattern) for slot, pattern in rules.patterns}
        and all(rules.floor(slot) == rules.floor(turned[slot]) for slot, _ in rules.slot_floors)
        and (not rules.symmetric_theme or all(grid.flip))
    )
