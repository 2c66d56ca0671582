"""Each letter of the pangram is somewhere in the grid."""

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Clause, Literal, Origin

PANGRAM = Origin("pangram")


def state(compilation: Compilation) -> None:
    model, letters = compilation.model, sorted(set(compilation.problem.requirements.pangram))
    if len(letters) > len(model.outputs):
        model.add(Clause((), PANGRAM))  # a pigeonhole argument, which clause learning would not finish
        return
    for letter in letters:
        code = Literal.of(0, [compilation.words.alphabet.index(letter)]).values
        model.add(Clause(tuple(Literal(variable, code) for variable in model.outputs), PANGRAM))
