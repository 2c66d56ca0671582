"""Searching sorted arrays, and grouping the rows of a matrix."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from xwsat.model.constraints import Ints


def places_in(domain: Ints, values: Ints) -> Ints:
    """The index of each value in a sorted domain, or -1."""
    if not len(domain):
        return np.full(values.shape, -1)
    places = domain.searchsorted(values)
    return np.where(domain.take(places, mode="clip") == values, places, -1)


def shared_places(domain: Ints, values: Ints) -> Ints:
    """The indexes in `domain` of what is also in `values`. Both are sorted; the shorter sets the cost."""
    if len(domain) < len(values):
        return np.flatnonzero(values.take(values.searchsorted(domain), mode="clip") == domain)
    places = places_in(domain, values)
    return places[places >= 0]


def row_keys(rows: Ints) -> NDArray[Any]:
    """One sortable item a row. Sorting them brings together the rows that share a prefix."""
    return np.ascontiguousarray(rows).view(f"S{rows.shape[1] * rows.itemsize}").ravel()
