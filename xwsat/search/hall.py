"""Finds a shortage: more variables of a Distinct than keys between them, which CDCL cannot refute."""

from typing import NamedTuple

from xwsat.model.constraints import Distinct
from xwsat.model.model import Domains, Model


class Shortage(NamedTuple):
    distinct: Distinct
    variables: tuple[int, ...]
    keys: tuple[int, ...]  # fewer than the variables; each value of theirs takes one of these


def shortage(model: Model, domains: Domains) -> Shortage | None:
    """A set of variables that breaks Hall's condition, found by augmenting paths."""
    for distinct in model.distincts:
        options = _options(distinct, domains)
        owners: dict[int, int] = {}
        held: dict[int, int] = {}
        for variable in options:
            reached_from: dict[int, int] = {}
            free, searched = None, [variable]
            for member in searched:
                new = [key for key in options[member] if key not in reached_from]
                reached_from.update(dict.fromkeys(new, member))
                free = next((key for key in new if key not in owners), None)
                if free is not None:
                    break
                searched.extend(owners[key] for key in new)
            if free is None:
                return Shortage(distinct, tuple(sorted(searched)), tuple(sorted(reached_from)))
            while free is not None:
                member = owners[free] = reached_from[free]
                given_up = held.get(member)
                held[member], free = free, given_up
    return None


def _options(distinct: Distinct, domains: Domains) -> dict[int, list[int]]:
    """The first key of each value, for the variables that could be part of a shortage."""
    options = {}
    for member, variable in enumerate(distinct.variables):
        if distinct.keys is not None or len(domains[variable]) < len(distinct.variables):
            keys = set(distinct.keys_of(member, domains[variable])[:, :1].ravel().tolist())
            if keys and min(keys) >= 0 and len(keys) < len(distinct.variables):
                options[variable] = sorted(keys)
    return options
