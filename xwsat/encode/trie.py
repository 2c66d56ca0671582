"""The trie of a table's rows, and the decision diagram that it reduces to.

The rows are distinct, there is one at least, and those that share a prefix adjoin.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from xwsat.encode.arrays import row_keys
from xwsat.model.constraints import Ints


class Level(NamedTuple):
    """The edges of one column. The nodes of each level are numbered from 0."""

    column: int
    nodes: int  # that the edges leave
    source: Ints
    value: Ints
    target: Ints


def common_prefixes(rows: Ints) -> Ints:
    """The length of the prefix that each row shares with the one before; -1 for the first."""
    return np.concatenate([[-1], (rows[1:] != rows[:-1]).argmax(axis=1)])


def diagram(rows: Ints) -> Iterator[Level]:
    """The reduced diagram, from the last column to the first. It has one root and one end."""
    shared, width = common_prefixes(rows), int(rows.max()) + 1
    below = np.zeros(len(rows), np.intp)  # for each row, the node that its path reaches after the column
    for column in reversed(range(rows.shape[1])):
        node = (shared < column).cumsum() - 1
        edges = (shared <= column).nonzero()[0]  # a row for each edge of the trie
        merged, first = _merge(node[edges], below[edges] * width + rows[edges, column])
        edges = edges[first[merged[node[edges]]] == node[edges]]
        yield Level(column, len(first), merged[node[edges]], rows[edges, column], below[edges])
        below = merged[node]


def _merge(nodes: Ints, edges: Ints) -> tuple[Ints, Ints]:
    """Numbers the nodes so that those with the same edges agree; gives also the first node of each number."""
    rank = np.arange(len(nodes)) - nodes.searchsorted(nodes)
    signatures = np.full((nodes[-1] + 1, rank.max() + 1), -1, np.min_scalar_type(-edges.max() - 1))
    signatures[nodes, rank] = edges
    _, first, merged = np.unique(row_keys(signatures), return_index=True, return_inverse=True)
    return merged, first
