"""Tables as an encoder sees them."""

from collections.abc import Mapping
from typing import NamedTuple

from xwsat.model.constraints import Distinct, Ints, Table


class Relation(NamedTuple):
    """The scope must spell one of the rows, which are distinct."""

    scope: tuple[int, ...]
    # For each row and column, the index of the value in that variable's domain. With ROW_VARIABLES it is -1
    # for a value outside the domain; without, there is a row at least, and rows that share a prefix adjoin.
    places: Ints
    # With ROW_VARIABLES, a literal for each row, which the encoder must make true exactly when it is spelt.
    chosen: Ints


def same_rows(distinct: Distinct, tables: Mapping[int, Table]) -> list[Table]:
    """The members' tables, if to differ is just to have other letters; else none. `tables` is by row."""
    if distinct.keys is not None or not all(variable in tables for variable in distinct.variables):
        return []
    members = [tables[variable] for variable in distinct.variables]
    return members if all(table.rows is members[0].rows for table in members) else []
