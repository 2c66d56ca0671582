"""A crossword problem as a model, one module a requirement."""

from xwsat.compiler import score, shape, unique, words
from xwsat.compiler.compilation import Compilation
from xwsat.puzzle.problem import Problem


def compile_problem(problem: Problem) -> Compilation:
    typed = "".join(cell.letters + cell.choices for _, cell in problem.grid.cells())
    compilation = Compilation(problem, problem.words.with_letters(typed))
    for requirement in (shape, words, score, unique):
        requirement.state(compilation)
    return compilation
