"""Makes a problem smaller while it keeps some property."""

from collections.abc import Callable, Iterator
from dataclasses import fields, replace
from functools import partial

from xwsat.errors import InputError
from xwsat.puzzle.grid import BLOCK, EMPTY, Grid
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements

Change = Callable[[Problem], Problem]


def shrinking(problem: Problem, keeps: Callable[[Problem], object]) -> Iterator[Problem]:
    """Ever smaller problems that `keeps` accepts, until no single change gives another."""
    progress = True
    while progress:
        progress = False
        for changes in (_fewer_rules, _fewer_cells, _fewer_words):
            for change in list(changes(problem)):
                try:
                    smaller = change(problem)
                except InputError:  # the change left a rule with nothing to name
                    continue
                if _outline(smaller) != _outline(problem) and keeps(smaller):
                    problem, progress = smaller, True
                    yield problem


def _outline(problem: Problem) -> tuple[Grid, Requirements, int]:
    return problem.grid, problem.requirements, len(problem.words)


def _fewer_rules(_: Problem) -> Iterator[Change]:
    def without(name: str, problem: Problem) -> Problem:
        rules = replace(problem.requirements, **{name: getattr(Requirements(), name)})
        return replace(problem, requirements=rules)

    return (partial(without, rule.name) for rule in fields(Requirements))


def _fewer_cells(problem: Problem) -> Iterator[Change]:
    def on(grid: Grid, problem: Problem) -> Problem:
        covered = {position for slot in grid.slots for position in slot.cells}
        stray = {position: BLOCK for position, _ in grid.cells() if position not in covered}
        return replace(problem, grid=grid.with_cells(stray))

    def cropped(down: slice, across: slice, problem: Problem) -> Problem:
        return on(replace(problem.grid, rows=tuple(row[across] for row in problem.grid.rows[down])), problem)

    def simpler(row: int, column: int, block: bool, problem: Problem) -> Problem:
        grid = problem.grid
        if row >= grid.height or column >= grid.width or grid[row, column].block:
            return problem
        return on(grid.with_cells({(row, column): BLOCK if block else EMPTY}), problem)

    for part in (slice(1, None), slice(-1)):
        yield partial(cropped, part, slice(None))
        yield partial(cropped, slice(None), part)
    for block in (True, False):
        yield from (partial(simpler, *position, block) for position, _ in problem.grid.cells())


def _fewer_words(problem: Problem) -> Iterator[Change]:
    def without(dropped: frozenset[str], problem: Problem) -> Problem:
        kept = {word: score for word, score in problem.words.items() if word not in dropped}
        return replace(problem, words=replace(problem.words, alphabet="", by_length={}).with_words(kept))

    # Halves, then quarters, and so on, as in delta debugging. A long list gets shorter round by round.
    words = [word for word, _ in problem.words.items()]
    for size in sorted({-(-len(words) >> halvings) for halvings in range(7)} - {0}, reverse=True):
        yield from (partial(without, frozenset(words[at : at + size])) for at in range(0, len(words), size))
