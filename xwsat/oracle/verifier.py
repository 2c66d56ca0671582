"""Judges a fill against its problem."""

from xwsat.puzzle.grid import Grid, describe
from xwsat.puzzle.problem import Problem


def verify(problem: Problem, filled: Grid) -> list[str]:
    """What is wrong with `filled` as a fill of the problem: nothing, if it is one."""
    grid, rules = problem.grid, problem.requirements
    if (filled.height, filled.width) != (grid.height, grid.width):
        return ["the fill and the grid differ in size"]
    faults = []
    for position, cell in grid.cells():
        found = filled[position]
        fits = found.letters == cell.letters if cell.letters or cell.block else len(found.letters) == 1
        if not fits or found.block != cell.block or (cell.choices and found.letters not in cell.choices):
            faults.append(f"the cell at {describe(position)} does not fit the grid")
    if faults:
        return faults
    words = [filled.typed(slot) or "" for slot in grid.slots]
    for slot, word in zip(grid.slots, words, strict=True):
        if grid.typed(slot):
            continue
        score = problem.words.score(word)
        if not score or score < rules.min_score or word in rules.banned:
            faults.append(f"{slot.name}: {word} is not allowed")
        if not rules.allow_repeats and words.count(word) > 1:
            faults.append(f"{slot.name}: {word} is repeated")
    return faults
