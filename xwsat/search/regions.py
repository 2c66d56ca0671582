"""Parts of a model that no table joins.

A region drops the constraints that reach outside it, so it is a relaxation: if it has no solution, nor
has the model. Its solutions say nothing, because the constraints that were dropped still tie the regions.
"""

from dataclasses import replace

from xwsat.model.constraints import Constraint, Distinct, Table
from xwsat.model.model import Domains, Model


def regions(model: Model, domains: Domains) -> list[list[Table]]:
    """The tables, grouped by the undecided variables that they share. Decided tables are left out."""
    tables = [table for table in model.tables if len(domains[table.row]) > 1]
    on: dict[int, list[Table]] = {}
    for table in tables:
        for variable in table.scope:
            if len(domains[variable]) > 1:
                on.setdefault(variable, []).append(table)
    groups: list[list[Table]] = []
    seen: set[Table] = set()
    for start in tables:
        if start not in seen:
            seen.add(start)
            groups.append(group := [start])
            for table in group:
                joined = dict.fromkeys(other for each in table.scope for other in on.pop(each, ()))
                group.extend(other for other in joined if other not in seen)
                seen.update(joined)
    return groups


def isolate(model: Model, domains: Domains, region: list[Table]) -> tuple[Model, Domains]:
    """The region as a model of its own, on the same variables; those outside it are held to one value."""
    inside = {variable for table in region for variable in table.variables}
    constraints: list[Constraint] = []
    for constraint in model.constraints:
        if inside.issuperset(constraint.variables):
            constraints.append(constraint)
        elif isinstance(constraint, Distinct) and constraint.keys is None:
            members = tuple(variable for variable in constraint.variables if variable in inside)
            if len(members) > 1:
                constraints.append(replace(constraint, variables=members))
    outputs = [variable for variable in model.outputs if variable in inside]
    held = [domain if variable in inside else domain[:1] for variable, domain in enumerate(domains)]
    wishes = [wish for wish in model.wishes if wish.variable in inside]
    return replace(model, constraints=constraints, outputs=outputs, wishes=wishes, symmetry=None), held
