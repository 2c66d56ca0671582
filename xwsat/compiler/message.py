"""The hidden message lies in one of its placings. A variable says which, and so fixes the letters."""

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Clause, Literal, Origin
from xwsat.puzzle.message import placings

MESSAGE = Origin("message")


def state(compilation: Compilation) -> None:
    model, problem = compilation.model, compilation.problem
    if not (message := problem.requirements.message):
        return
    if not (ways := placings(problem.grid, message, problem.requirements.along)):
        model.add(Clause((), MESSAGE))
        return
    placing = model.variable(len(ways), "message")
    model.add(Clause(tuple(Literal.of(placing, [way]) for way in range(len(ways))), MESSAGE))
    putting: dict[tuple[int, int], list[int]] = {}
    for way, cells in enumerate(ways):
        for at, letters in cells.items():
            for variable, letter in zip(compilation.letters[at], letters, strict=True):
                putting.setdefault((variable, compilation.words.alphabet.index(letter)), []).append(way)
    for (variable, code), those in putting.items():
        model.add(Clause((~Literal.of(placing, those), Literal.of(variable, [code])), MESSAGE))
