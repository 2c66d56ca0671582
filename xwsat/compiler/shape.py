"""A variable for each letter of the grid, held to what is typed in. No letter is outside every entry."""

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Clause, Literal, Origin
from xwsat.puzzle.grid import NO_LETTER, Position
from xwsat.puzzle.problem import allowed

SHAPE = Origin("shape")


def state(compilation: Compilation) -> None:
    for position in sorted(compilation.problem.region):
        compilation.letters[position] = new_letters(compilation, position)
        compilation.model.outputs.extend(compilation.letters[position])
    if compilation.problem.grid.has_optional_cells:
        _no_stray_letters(compilation)


def cell_origin(position: Position) -> Origin:
    return Origin("cell", f"r{position[0] + 1}c{position[1] + 1}")


def new_letters(compilation: Compilation, position: Position) -> tuple[int, ...]:
    model, alphabet = compilation.model, compilation.words.alphabet
    cell, name = compilation.problem.frame.grid[position], cell_origin(position).subject
    variables = []
    for letters in allowed(cell):
        variables.append(variable := model.variable(len(alphabet), name))
        if letters:
            codes = map(alphabet.index, letters + NO_LETTER * cell.optional)
            model.require(Literal.of(variable, codes), cell_origin(position))
        if NO_LETTER in alphabet and not cell.optional:
            model.require(~Literal.of(variable, [alphabet.index(NO_LETTER)]), SHAPE)
    return tuple(variables)


def _no_stray_letters(compilation: Compilation) -> None:
    grid, block = compilation.problem.grid, compilation.words.alphabet.index(NO_LETTER)
    neighbours: dict[Position, list[Position]] = {at: [] for at, cell in grid.cells() if cell.optional}
    for slot in grid.slots:
        for index, at in enumerate(slot.cells):
            neighbours.setdefault(at, []).extend(slot.cells[max(index - 1, 0) : index])
            neighbours[at].extend(slot.cells[index + 1 : index + 2])
    for at, others in neighbours.items():
        if all(grid[other].optional for other in others):
            own, *theirs = (Literal.of(compilation.letters[each][0], [block]) for each in (at, *others))
            compilation.model.add(Clause((own, *(~literal for literal in theirs)), SHAPE))
