"""No entry is a banned word, unless the user typed it."""

from xwsat.compiler.compilation import Compilation
from xwsat.model.constraints import Origin

# Up to this many, each ban has its own origin, so that an explanation can name the word.
NAMED_BANS = 100


def state(compilation: Compilation) -> None:
    banned, slots = compilation.problem.requirements.banned, compilation.slots + compilation.crossing
    if len(banned) > NAMED_BANS:
        compilation.forbid(slots, compilation.having(banned), Origin("bans"))
    else:
        for word in sorted(banned):
            compilation.forbid(slots, compilation.having([word]), Origin("ban", word))
