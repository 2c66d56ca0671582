"""Which open squares and rectangles a word list can fill."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from xwsat import values
from xwsat.compiler import compile_problem
from xwsat.diagnosis.conflicts import PRESOLVE, by_propagation
from xwsat.errors import InputError
from xwsat.puzzle.grid import MAX_SIDE, Grid
from xwsat.puzzle.problem import Problem
from xwsat.puzzle.requirements import Requirements
from xwsat.puzzle.wordlist import WordList
from xwsat.settings import Settings
from xwsat.tasks.fill import fill
from xwsat.tasks.result import Result, arguments
from xwsat.watch import Watch

RowsAndColumns = tuple[int, int]  # rows and columns

FIRST_TURN = 4.0  # seconds
GROWTH = 4


@dataclass(frozen=True)
class Square:
    size: RowsAndColumns
    result: Result

    @property
    def name(self) -> str:
        return f"{self.size[0]}x{self.size[1]}"


def sizes_for(
    words: WordList, *, rectangles: bool = False, first_row: str | None = None
) -> list[RowsAndColumns]:
    """The sizes to try, largest first. Without a first row, a rectangle stands for its transpose too."""
    longest = max((length for length, each in words.by_length.items() if len(each.rows)), default=0)
    sides = range(min(longest, MAX_SIDE), 1, -1)
    if first_row is not None:
        sizes = [(height, len(first_row)) for height in (sides if rectangles else [len(first_row)])]
    else:
        sizes = [(height, width) for width in sides for height in sides if height <= width]
        sizes = [(height, width) for height, width in sizes if rectangles or height == width]
    if not sizes:
        raise InputError("the list has no word of two letters or more")
    return sorted(sizes, key=math.prod, reverse=True)


def squares(
    words: WordList,
    sizes: Sequence[RowsAndColumns] | None = None,
    requirements: Requirements | None = None,
    settings: Settings | None = None,
    watch: Watch | None = None,
    *,
    first_row: str | None = None,
) -> Iterator[Square]:
    """Each size's verdict as it is reached, and then the sizes left undecided.

    The sizes take turns, which grow longer each round, so that a hard one does not hold up the rest.
    """
    settings, watch = arguments(settings, watch)
    words = values.instance(words, "words", WordList)
    requirements = values.instance(requirements or Requirements(), "requirements", Requirements)
    if sizes is not None:
        sizes = [
            (values.whole(a, "a side"), values.whole(b, "a side")) for a, b in values.pairs(sizes, "sizes")
        ]
    if first_row is not None:
        first_row = words.folded(values.text(first_row, "first_row"))
    pending = {
        size: Problem(_grid(size, first_row), words, requirements)
        for size in (sizes_for(words, first_row=first_row) if sizes is None else sizes)
    }
    # Most of the large sizes fail at once, and should take no share of the time.
    refuted = {
        size
        for size, problem in pending.items()
        if not watch.expired and by_propagation(compile_problem(problem).model)
    }
    turn = FIRST_TURN
    while pending:
        waiting = len(pending.keys() - refuted)
        for size in list(pending):
            result = Result(status="unknown")
            if size in refuted:
                result = Result(status="unfillable", decided_by=PRESOLVE)
            elif not watch.expired:
                watch.report(f"{size[0]}x{size[1]}")
                share = watch.within(min(turn, watch.remaining / waiting))
                result = fill(pending[size], settings, watch if len(pending) == 1 else share)
                waiting -= 1
            if result.status != "unknown":
                del pending[size]
                yield Square(size, result)
        if watch.expired:
            break
        turn *= GROWTH
    yield from (Square(size, Result(status="unknown")) for size in pending)


def _grid(size: RowsAndColumns, first_row: str | None) -> Grid:
    if min(size) < 2:
        raise InputError(f"a square or rectangle has 2 or more rows and columns, not {size[0]}x{size[1]}")
    grid = Grid.open(*size)
    return grid if first_row is None else grid.with_entry(grid.slots[0], first_row)
