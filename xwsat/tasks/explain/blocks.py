"""Where a symmetric pair of blocks could cut through a conflict."""

from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from functools import partial

from xwsat.errors import InputError
from xwsat.puzzle.grid import BLOCK, Grid, Position, describe
from xwsat.puzzle.problem import Problem
from xwsat.tasks.explain.changes import Change, Ladder

SHORTEST_ENTRY = 3


def block_pairs(problem: Problem, entries: Collection[str], *, tidy: bool, most: int) -> list[Ladder]:
    """Pairs with a block in one of these entries; first those that cut most of them, and most evenly.

    A `tidy` pair leaves the grid as well made as it was: it adds no entry under three letters, no unchecked
    cell to a fully checked grid, and no separate region.
    """
    grid, shift = problem.grid, problem.grid.overhang
    cuts: dict[Position, tuple[int, int]] = {}
    for slot in grid.slots:
        if slot.id not in entries:
            continue
        for index, at in enumerate(slot.cells):
            count, evenness = cuts.get(at, (0, 0))
            cuts[at] = count + 1, evenness + index * (len(slot.cells) - 1 - index)
    pairs: dict[tuple[Position, ...], Change] = {}
    before = _flaws(grid)
    for row, column in sorted(cuts, key=cuts.__getitem__, reverse=True):
        [(r, c)] = grid.opposite([(row + shift, column + shift)])
        cells = tuple(sorted(at for at in {(row, column), (r - shift, c - shift)} if not grid[at].block))
        if len(pairs) == most:
            break
        if cells in pairs or any(grid[at].letters or grid[at].optional for at in cells):
            continue
        try:
            changed = _with_blocks(cells, problem).grid
        except InputError:
            continue
        if not tidy or all(after <= was for after, was in zip(_flaws(changed), before, strict=True)):
            what = f"{'blocks' if len(cells) > 1 else 'a block'} at {' and at '.join(map(describe, cells))}"
            pairs[cells] = Change("blocks", "add", what, partial(_with_blocks, cells), cells)
    return [[change] for change in pairs.values()]


def _with_blocks(cells: tuple[Position, ...], problem: Problem) -> Problem:
    """The problem renumbered. Refuses blocks that would only excuse letters from being words."""
    old, rules = problem.grid, problem.requirements
    grid = old.with_cells(dict.fromkeys(cells, BLOCK))
    was = {slot.cells for slot in old.slots}
    made = [word for slot in grid.slots if slot.cells not in was and (word := grid.typed(slot))]
    stranded = {at for slot in old.slots for at in slot.cells} - {at for s in grid.slots for at in s.cells}
    if not grid.slots or not stranded.issubset(cells):
        raise InputError("the blocks leave a letter in no entry")
    if any(not problem.words.score(word) or word in rules.banned for word in made):
        raise InputError("the blocks make an entry of letters that are no word")
    return renumbered(problem, grid)


def renumbered(problem: Problem, grid: Grid) -> Problem:
    """The problem on a grid with other blocks, whose rules name the same slots by their new numbers."""
    rules = problem.requirements
    was = {slot.cells: slot.id for slot in problem.grid.slots}
    renamed = {was[slot.cells]: slot.id for slot in grid.slots if slot.cells in was}
    if not rules.named_slots <= renamed.keys():
        raise InputError("the blocks cut a slot that a rule names")
    rules = replace(
        rules,
        only=frozenset(renamed[slot] for slot in rules.only),
        patterns=tuple((renamed[slot], pattern) for slot, pattern in rules.patterns),
        slot_floors=tuple((renamed[slot], floor) for slot, floor in rules.slot_floors),
    )
    return Problem(grid, problem.words, rules)


def _flaws(grid: Grid) -> tuple[int, bool, int]:
    """How many entries are too short, whether a cell is unchecked, and how many regions there are."""
    crossed = Counter(at for slot in grid.slots for at in slot.cells)
    regions: list[set[Position]] = []
    for slot in grid.slots:
        joined = [region for region in regions if not region.isdisjoint(slot.cells)]
        regions = [region for region in regions if region not in joined] + [set(slot.cells).union(*joined)]
    short = sum(len(slot.cells) < SHORTEST_ENTRY for slot in grid.slots)
    return short, 1 in crossed.values(), len(regions)
