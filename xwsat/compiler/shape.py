"""A variable for each letter of the grid, held to what is typed in."""

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Literal, Origin


def state(compilation: Compilation) -> None:
    model, alphabet = compilation.model, compilation.words.alphabet
    for (row, column), cell in compilation.problem.grid.cells():
        if cell.block:
            continue
        name = f"r{row + 1}c{column + 1}"
        variables = []
        for allowed in cell.letters or [cell.choices]:
            variables.append(model.variable(len(alphabet), name))
            if allowed:
                model.require(Literal.of(variables[-1], map(alphabet.index, allowed)), Origin("cell", name))
        compilation.letters[row, column] = tuple(variables)
        model.outputs.extend(variables)
