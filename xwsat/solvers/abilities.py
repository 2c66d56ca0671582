"""What each solver can do. It is declared, because PySAT ignores or aborts on calls that a solver lacks."""

from collections.abc import Collection
from typing import NamedTuple

from xwsat.encode.recipe import Recipe, check_choice
from xwsat.errors import InputError


class Abilities(NamedTuple):
    incremental: bool = True  # takes assumptions, and more clauses after a solve
    cores: bool = True
    budgets: bool = True
    options: Collection[str] = ()


# PySAT passes over an option that CaDiCaL lacks in silence, so only these are let through.
_CADICAL_OPTIONS = (
    *("chrono", "compact", "decompose", "deduplicate", "elim", "forcephase"),
    *("inprocessing", "lucky", "phase", "probe", "reduceint", "reducetarget"),
    *("rephase", "rephaseint", "restart", "restartint", "restartmargin", "reverse"),
    *("score", "seed", "shuffle", "stabilize", "stabilizeonly", "subsume"),
    *("target", "ternary", "transred", "vivify", "walk"),
)
_PLAIN = (
    *("cadical103", "ergo", "gluecard3", "gluecard4", "glucose3", "glucose4", "maplechrono", "maplecm"),
    *("maplesat", "mergesat3", "minicard", "minisat-gh", "minisat22", "minisatep"),
)
PYSAT = {
    **dict.fromkeys(_PLAIN, Abilities()),
    **dict.fromkeys(("cadical153", "cadical195", "cadical300"), Abilities(options=_CADICAL_OPTIONS)),
    "glucose42": Abilities(options=("rnd-first-descent", "rnd-freq", "rnd-init-act", "rnd-pol", "rnd-seed")),
    "kissat404": Abilities(incremental=False, cores=False),
    "lingeling": Abilities(budgets=False),
}
# Stands for `encode/batch.py`, which only shortlists use.
BATCH = Recipe(name="batch", solver="gluecard4", at_most_one="compact")
_BINARY = Abilities(incremental=False, cores=False, budgets=False)


def abilities(recipe: Recipe) -> Abilities:
    """Refuses a solver that does not exist or suit the recipe, and an option that it does not have."""
    if (recipe.backend == "cpsat") != (recipe.solver == "cpsat"):
        raise InputError(f"the solver {recipe.solver} is not for --backend {recipe.backend}")
    if recipe.backend == "cpsat":
        return Abilities()  # only ortools knows its options, and it is slow to import
    if recipe.solver not in PYSAT:
        find_binary(recipe.solver)
        return _BINARY
    able = PYSAT[recipe.solver]
    for option, value in recipe.options.items():
        if not able.options:
            raise InputError(f"the solver {recipe.solver} takes no options, and the recipe sets {option}")
        check_choice(f"{recipe.solver} option", option, able.options)
        if option != "rnd-freq" and (isinstance(value, float) or not 0 <= value < 2**31):
            raise InputError(f"the option {option} is true, false, or a whole number from 0 up to 2**31")
    return able


def find_binary(solver: str) -> str:
    """The program at this path, or of this name on the PATH."""
    from shutil import which

    if path := which(solver):
        return path
    names = ", ".join(sorted(PYSAT))
    raise InputError(f"unknown solver {solver!r}: give the path of a program that runs, or one of {names}")
