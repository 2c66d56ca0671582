"""One worker's search: the commission as it was asked for, and then each alternative, in turns."""

from collections.abc import Iterator, Sequence

from xwsat.settings import Settings
from xwsat.tasks.design.commission import Commission
from xwsat.tasks.design.designer import Designer, Step

TURN = 5.0  # effort, for a 15x15: about two patterns


def search(
    commissions: Sequence[Commission], settings: Settings, densest: bool, worker: int
) -> Iterator[tuple[int, Step]]:
    """Each step, with its commission's number. Ends when every commission is exhausted."""
    designers: dict[int, Designer] = {}
    left = list(range(len(commissions)))
    while left:
        # Every worker begins with the first, and leaves a grid with no symmetry to the last.
        last = [number for number in left[1:] if commissions[number].style.symmetry == "none"]
        between = [number for number in left[1:] if number not in last]
        shift = worker % (len(between) or 1)
        for number in [left[0], *between[shift:], *between[:shift], *last]:
            if number not in designers:
                designers[number] = Designer(commissions[number], settings, worker, densest)
            designer = designers[number]
            until = designer.spent + TURN * designer.scale
            # Once a commission has given a design, more of the same are the quickest to come by.
            while number in left and (designer.spent < until or designer.best):
                yield number, designer.step()
                if designer.finished:
                    left.remove(number)
