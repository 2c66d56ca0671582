"""The splitter: a lookahead search that cuts a model into cubes."""

from xwsat.model.model import Model
from xwsat.search.kernels import loader

MAX_VALUES = 64  # a variable's domain is one machine word


def fits_splitter(model: Model) -> bool:
    tables = model.tables
    return bool(tables) and all(model.sizes[each] <= MAX_VALUES for table in tables for each in table.scope)


def can_split(model: Model) -> bool:
    """This waits for the kernels."""
    return fits_splitter(model) and loader.awaited() is not None
