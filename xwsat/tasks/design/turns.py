"""One worker's search: the commission as it was asked for, and then each alternative, in turns."""

from collections.abc import Iterator, Sequence
from itertools import count

from xwsat.search.settings import Settings
from xwsat.tasks.design.commission import Commission
from xwsat.tasks.design.designer import Designer, Step

TURN = 6.0  # effort, for a 15x15: about three patterns


def search(
    commissions: Sequence[Commission], settings: Settings, densest: bool, worker: int
) -> Iterator[tuple[int, Step]]:
    """Each step, and the number of its commission. Ends when all are exhausted."""
    designers: dict[int, Designer] = {}
    left = list(range(len(commissions)))
    for lap in count():
        # A grid with no symmetry is easy and unwanted, so it sits out the first lap.
        ready = [n for n in left if lap or not n or commissions[n].style.symmetry != "none"]
        # Every worker begins with the first; after that they spread out.
        shift = 1 + worker % max(1, len(ready) - 1)
        for number in [*ready[:1], *ready[shift:], *ready[1:shift]]:
            if number not in designers:
                designers[number] = Designer(commissions[number], settings, worker, densest)
            designer = designers[number]
            until = designer.spent + TURN * designer.scale
            # Once a commission has given a design, more of the same are the quickest to come by.
            while number in left and (designer.spent < until or designer.best):
                yield number, designer.step()
                if designer.finished:
                    left.remove(number)
        if not left:
            return
