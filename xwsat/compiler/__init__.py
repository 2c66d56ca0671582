"""A crossword problem as a model, one module a requirement."""

from xwsat.compiler import (
    apart,
    ban,
    classes,
    dupes,
    matching,
    message,
    optional_blocks,
    pangram,
    score,
    shape,
    shared,
    symmetry,
    taste,
    theme,
    unique,
    words,
)
from xwsat.compiler.compilation import Compilation
from xwsat.puzzle.grid import NO_LETTER
from xwsat.puzzle.objective import Objective
from xwsat.puzzle.problem import Problem

# Stored certificates and checkpoints depend on this order.
_REQUIREMENTS = (
    *(shape, words, ban, score, matching, unique, shared, apart, theme, pangram),
    *(dupes, message, classes, symmetry, optional_blocks),
)


def compile_problem(problem: Problem) -> Compilation:
    grid = problem.frame.grid
    letters = "".join(cell.letters + cell.choices for row in grid.rows for cell in row)
    letters += (
        problem.requirements.pangram + problem.requirements.message + NO_LETTER * grid.has_optional_cells
    )
    compilation = Compilation(problem, theme.with_theme_words(problem).with_letters(letters))
    for requirement in _REQUIREMENTS:
        requirement.state(compilation)
    return compilation


def compile_puzzle(problem: Problem) -> Compilation:
    """A grid in which every `[.#]` cell is a block counts, but is no puzzle. This rules it out."""
    compilation = compile_problem(problem)
    for clause in optional_blocks.some_entry(compilation):
        compilation.model.add(clause)
    return compilation


def compile_for_showing(problem: Problem, aim: Objective | None = None) -> Compilation:
    """For a task that shows fills, with an editor's preferences, but none that would work against `aim`."""
    compilation = compile_puzzle(problem)
    taste.avoid_crossing_names(compilation)
    if aim is None or aim.by in ("score", "min", "near"):
        taste.break_ties(compilation)
    if aim is None or aim.by in ("min", "near"):
        taste.prefer_few_of_each_class(compilation)
    return compilation
