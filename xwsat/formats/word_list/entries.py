"""What the reader makes of a file: entries, and notes on whatever is not read as it stands."""

from collections.abc import Callable, Iterable
from itertools import compress
from typing import Literal, NamedTuple

Row = tuple[int, str, str]  # the line number, the word and the score, as written


class Note(NamedTuple):
    line: int
    text: str
    action: Literal["skipped", "changed", "kept"]
    reason: str
    warns: bool = True
    of_file: bool = False  # it holds for the whole file, and the line is an example


Report = Callable[[Note], None]


class Entries(NamedTuple):
    """Some of a file's entries, as columns. A score of NaN is one that was not given."""

    lines: list[int]
    written: list[str]
    words: list[str]
    scores: list[float]

    def where(self, chosen: Iterable[bool]) -> "Entries":
        marks = list(chosen)
        return Entries._make(list(compress(column, marks)) for column in self)
