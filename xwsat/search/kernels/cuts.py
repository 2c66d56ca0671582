"""Whether the open vertices of a graph hang together firmly, by Tarjan's search for cut vertices.

`mesh` is a `memory.Mesh`, which describes each field.
"""

from typing import Any

from xwsat.search.kernels.jit import kernel
from xwsat.search.kernels.memory import DEGREE


@kernel
def is_firm(mesh: Any) -> int:
    """Whether the open vertices are connected, and none of them parts two or more from two or more."""
    open_count = 0
    for vertex in range(mesh.vertex_count):
        mesh.reached[vertex] = 0
        if not mesh.closed[vertex]:
            open_count += 1
            mesh.stack[0] = vertex  # any open vertex will do for the root
    if not open_count:
        return 0
    seen = 1
    _enter(mesh, mesh.stack[0], seen)
    top = 0
    while True:
        vertex = mesh.stack[top]
        if mesh.tried[vertex] < DEGREE:
            other = mesh.neighbours[vertex * DEGREE + mesh.tried[vertex]]
            mesh.tried[vertex] += 1
            if mesh.closed[other]:
                continue
            if mesh.reached[other]:
                mesh.low[vertex] = min(mesh.low[vertex], mesh.reached[other])
            else:
                seen += 1
                top += 1
                mesh.stack[top] = other
                _enter(mesh, other, seen)
        elif top == 0:
            return int(seen == open_count)
        else:
            top -= 1
            above = mesh.stack[top]
            mesh.sizes[above] += mesh.sizes[vertex]
            mesh.low[above] = min(mesh.low[above], mesh.low[vertex])
            if mesh.low[vertex] >= mesh.reached[above] and 1 < mesh.sizes[vertex] < open_count - 2:
                return 0


@kernel
def _enter(mesh: Any, vertex: int, number: int) -> None:
    mesh.reached[vertex] = number
    mesh.low[vertex] = number
    mesh.sizes[vertex] = 1
    mesh.tried[vertex] = 0


@kernel
def find_cuts(mesh: Any, candidate_count: int, sure_count: int) -> int:
    """Closes each candidate in turn, and marks it as `cutting` if the graph is then not firm.

    Each of the first `sure_count` stays closed for the later tests, unless it is marked. A candidate that
    lies beside a closed vertex is skipped.
    """
    for vertex in range(mesh.vertex_count):
        mesh.closed[vertex] = 0
        mesh.cutting[vertex] = 0
    for index in range(candidate_count):
        vertex = mesh.candidates[index]
        if not _beside_closed(mesh, vertex):
            mesh.closed[vertex] = 1
            firm = is_firm(mesh)
            mesh.cutting[vertex] = 1 - firm
            mesh.closed[vertex] = firm if index < sure_count else 0
    return 0


@kernel
def _beside_closed(mesh: Any, vertex: int) -> bool:
    closed = 0
    for edge in range(vertex * DEGREE, (vertex + 1) * DEGREE):
        closed += mesh.closed[mesh.neighbours[edge]]
    return closed > 0
