"""A model cut down to some of its origins.

Leaving an origin out never loses a solution, so a relaxation with none shows that the problem has no fill.
An entry that is left out need be no word at all: every other constraint gives it the benefit of the doubt.
"""

from collections.abc import Collection, Mapping
from dataclasses import replace

from xwsat.model.constraints import Clause, Constraint, Distinct, Linear, Origin, Table
from xwsat.model.model import Model


def relaxed(model: Model, kept: Collection[Origin]) -> Model:
    """The constraints of the `kept` origins, over only the variables that they name."""
    kept = set(kept)
    free = {table.row for table in model.tables if table.origin not in kept}
    loosened = (_loosened(each, free) for each in model.constraints if each.origin in kept)
    constraints = [each for each in loosened if each is not None]
    used = sorted({variable for constraint in constraints for variable in constraint.variables})
    new = {variable: index for index, variable in enumerate(used)}
    rows = {each.row for each in constraints if isinstance(each, Table)}
    return Model(
        sizes=[model.sizes[variable] for variable in used],
        names=[model.names[variable] for variable in used],
        constraints=[_renumbered(constraint, new) for constraint in constraints],
        outputs=[new[variable] for variable in used if variable not in rows],
        priors={new[row]: prior for row, prior in model.priors.items() if row in new},
    )


def _loosened(constraint: Constraint, free: set[int]) -> Constraint | None:
    """What the constraint still asks when the `free` variables take whatever suits it."""
    if free.isdisjoint(constraint.variables):
        return constraint
    if isinstance(constraint, Distinct):
        members = [member for member, variable in enumerate(constraint.variables) if variable not in free]
        variables = tuple(constraint.variables[member] for member in members)
        keys = constraint.keys and tuple(constraint.keys[member] for member in members)
        return Distinct(variables, constraint.origin, keys) if len(members) > 1 else None
    if isinstance(constraint, Linear):
        loose = [term.weights for term in constraint.terms if term.variable in free]
        most = sum(int(weights.max(initial=0)) for weights in loose)
        least = sum(int(weights.min(initial=0)) for weights in loose)
        return Linear(
            tuple(term for term in constraint.terms if term.variable not in free),
            None if constraint.lower is None else constraint.lower - most,
            None if constraint.upper is None else constraint.upper - least,
            constraint.origin,
        )
    return None


def _renumbered(constraint: Constraint, new: Mapping[int, int]) -> Constraint:
    if isinstance(constraint, Table):
        return replace(constraint, row=new[constraint.row], scope=tuple(new[v] for v in constraint.scope))
    if isinstance(constraint, Distinct):
        return replace(constraint, variables=tuple(new[variable] for variable in constraint.variables))
    if isinstance(constraint, Clause):
        literals = tuple(replace(each, variable=new[each.variable]) for each in constraint.literals)
        return replace(constraint, literals=literals)
    terms = tuple(replace(term, variable=new[term.variable]) for term in constraint.terms)
    return replace(constraint, terms=terms)
