"""A crossword problem as a model, one module a requirement."""

from xwsat.compiler import (
    apart,
    ban,
    dupes,
    matching,
    message,
    pangram,
    score,
    shape,
    shared,
    symmetry,
    theme,
    unique,
    words,
)
from xwsat.compiler.compilation import Compilation
from xwsat.puzzle.grid import NO_LETTER
from xwsat.puzzle.problem import Problem

# Stored certificates and checkpoints depend on this order.
_REQUIREMENTS = (
    *(shape, words, ban, score, matching, unique, shared, apart, theme, pangram),
    *(dupes, message, symmetry),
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
