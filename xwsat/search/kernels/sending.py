"""The last step of belief propagation, which rankings and dives share."""

from typing import Any

from xwsat.search.kernels import lanes
from xwsat.search.kernels.jit import kernel
from xwsat.search.kernels.memory import LANES, LEAST_WEIGHT, TINY


@kernel
def publish(space: Any, column: int, edge: int, width: int, floor: float, damping: float) -> None:
    """The edge's message is what its rows tell, divided by what it heard, and scaled to a largest of 1.

    `floor` is added to it, and the share `damping` of the old message stays. `space` is a Memory or a Lists.
    Both have `heard` and `told`, with `width` numbers to a column, and `messages`, with as many to an edge.
    """
    most = lanes.spread(LEAST_WEIGHT)
    for cell in range(column * width, (column + 1) * width, LANES):
        heard = lanes.greater(lanes.load(space.heard, cell), lanes.spread(TINY))
        message = lanes.divided(lanes.load(space.told, cell), heard)
        lanes.store(space.told, cell, message)
        most = lanes.greater(most, message)
    scale = lanes.spread(lanes.greatest(most))
    for value in range(0, width, LANES):
        scaled = lanes.divided(lanes.load(space.told, column * width + value), scale)
        fresh = lanes.times(lanes.plus(scaled, lanes.spread(floor)), lanes.spread(1 - damping))
        old = lanes.times(lanes.load(space.messages, edge * width + value), lanes.spread(damping))
        lanes.store(space.messages, edge * width + value, lanes.plus(fresh, old))
