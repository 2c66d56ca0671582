"""Off-the-shelf solvers behind one interface."""

from collections.abc import Collection

from xwsat.encode.recipe import Recipe
from xwsat.model.constraints import Origin
from xwsat.model.model import Domains, Model
from xwsat.solvers.abilities import abilities
from xwsat.solvers.session import Session


def open_session(
    model: Model, domains: Domains, recipe: Recipe, *, seed: int = 0, guarded: Collection[Origin] = ()
) -> Session:
    """Encodes the model over `domains` and loads the recipe's solver with it."""
    abilities(recipe)
    if recipe.backend == "cpsat":
        from xwsat.solvers.cpsat import CpSatSession  # ortools takes over a second to import

        return CpSatSession(model, domains, recipe, seed, guarded)
    from xwsat.solvers.sat import SatSession

    return SatSession(model, domains, recipe, seed, guarded)


def supports_guards(recipe: Recipe) -> bool:
    """Whether the recipe's solver finds cores and keeps to a budget of conflicts.

    The session of one that does not still answers rightly, but its core may be every guard that is on, and
    it may search past its budget. A solver or option that does not exist is an InputError.
    """
    able = abilities(recipe)
    return able.cores and able.budgets
