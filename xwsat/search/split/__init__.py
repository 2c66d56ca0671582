"""Cube and conquer: a lookahead search cuts the model into cubes, and the solver takes the small ones."""

from xwsat.model.constraints import Clause, Distinct, Table
from xwsat.model.model import Model

MAX_VALUES = 64  # a variable's domain is one machine word


def can_split(model: Model) -> bool:
    tables = model.tables
    return bool(tables) and all(model.sizes[each] <= MAX_VALUES for table in tables for each in table.scope)


def only_tables(model: Model) -> bool:
    """Whether the splitter's propagation sees every constraint."""
    return all(
        isinstance(each, Table)
        or (isinstance(each, Distinct) and each.keys is None)
        or (isinstance(each, Clause) and len(each.literals) == 1)
        for each in model.constraints
    )
